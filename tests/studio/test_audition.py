"""The Audition view in a real browser, judged by what the engine puts out."""

import pytest
from playwright.sync_api import expect

from tests.rig import dc
from tests.studio.playing import Game, until

expect.set_options(timeout=30_000)

TEXT = """
    parameter power { range = 0..1, default = 1 }
    state_group mood { calm, tense, transition = 0 s }
    attenuation near { volume by distance { 0 m: 0 dB, 10 m: -96 dB } }
    bus sfx
    sound hum "a.wav" {
        bus = sfx, loop = forever, attenuation = near
        volume by power { 0: -96 dB, 1: 0 dB }
        when mood is tense { volume = -20 dB }
    }
    sound `<b>drone</b>` "b.wav" { loop = forever }
    event go { play hum }
"""
SIGNALS = {"a": dc(480, 0.4), "b": dc(480, 0.1)}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def audition(page, heard):
    press(page, "Play go")
    heard.wait_for(0.4)
    expect(page.locator(".voice")).to_have_text("humsfx0.0 dB")
    expect(page.get_by_role("group", name="Bus sfx").locator(".peak")).to_have_text("-8.0")
    expect(page.locator(".emitter footer")).to_contain_text("go uses near")

    page.get_by_role("slider", name="power").fill("0.5")
    heard.wait_for(0.2)
    press(page, "tense")
    heard.wait_for(0.02)
    press(page, "calm")

    # The attenuation's 10 m reach all but a margin of the pad.
    box = page.locator(".emitter canvas").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + (min(box["width"], box["height"]) / 2 - 14) / 1.08 / 2, y, steps=3)
    page.mouse.up()
    expect(page.locator(".emitter footer")).to_contain_text("5.0 m  ·  90°  ·  -6.0 dB")
    until(lambda: heard.samples()[-1] == pytest.approx(0.1, abs=0.002))

    press(page, "Mute sfx")
    heard.wait_for(0)
    expect(page.locator(".voice")).to_contain_text("muted")
    press(page, "1 muted")
    until(lambda: heard.samples()[-1] > 0.09)
    press(page, "Stop go")
    heard.wait_for(0)
    expect(page.locator(".post")).to_have_count(0)


def test_an_event_is_auditioned_in_the_studio(player, project, visit, ears):
    project(TEXT, **SIGNALS)
    page = visit("audition")
    audition(page, ears(until(lambda: player.engine)))


def test_an_event_is_auditioned_in_an_attached_game(player, project, visit, ears, tmp_path):
    project("")
    with Game(tmp_path, TEXT, **SIGNALS) as game:
        page, heard = visit("audition"), ears(game.engine)
        page.locator(".player-tools .source").click()
        page.locator(".choice", has_text=str(game.banks)).click()
        audition(page, heard)

        game.engine.post_event("go")
        expect(page.locator(".post .badge")).to_have_text("game")
        press(page, "Mute master")
        heard.wait_for(0)
        page.locator(".player-tools .source").click()
        page.locator(".choice", has_text="Its own engine").click()
        heard.wait_for(0.2)


def test_the_project_view_plays_and_solos_an_object_that_no_event_plays(player, project, visit, ears):
    project(TEXT, **SIGNALS)
    player.post("go")
    page, heard = visit(), ears(player.engine)
    page.get_by_role("treeitem", name="<b>drone</b>").click()
    expect(page.locator(".inspector h2")).to_have_text("<b>drone</b>")
    page.keyboard.press("Space")
    heard.wait_for(0.5)
    page.locator(".inspector").get_by_role("button", name="Solo <b>drone</b>").click()
    heard.wait_for(0.1)
    page.get_by_title("Stop what the studio plays").click()
    heard.wait_for(0)


def test_a_project_with_errors_says_so_and_plays_once_it_is_mended(player, project, visit):
    project("event go { play nothing_at_all }")
    page = visit("audition")
    expect(page.locator(".audition-view .banner")).to_contain_text("The project has errors")
    project(TEXT, **SIGNALS)
    expect(page.get_by_role("button", name="Play go")).to_be_visible()
    expect(page.locator(".audition-view .banner")).to_be_hidden()


def test_graphs_read_the_surroundings_that_are_set_by_hand(project, visit, player, ears):
    text = """graph g {
        let side = wall(left)
        let walled = side.material is metal and side.angle < -80 deg and wall(nearest).distance < 3 m
        let gain = 0.1 + select(is_first_person, 0.1, 0) + select(is_inside, 0.2, 0) + select(walled, 0.4, 0)
        wave("a.wav", start: on_start, stop: on_stop, loop: true, gain: gain)
    }"""
    project(text, a=dc(480, 0.5))
    page = visit("graph")
    press(page, "Surroundings, for graphs")
    page.get_by_label("First person").check()
    expect(page.get_by_title("Surroundings")).to_have_attribute("aria-pressed", "true")
    player.post("g")
    heard = ears(player.engine)
    heard.wait_for(0.1)
    page.get_by_label("Inside").check()
    heard.wait_for(0.2)
    page.get_by_label("left wall").select_option("metal")
    page.get_by_label("left distance").fill("2")
    page.keyboard.press("Enter")
    heard.wait_for(0.4)
    player.set_first_person(False)
    player.set_surroundings(False, {})
    heard.wait_for(0.05)

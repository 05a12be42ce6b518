"""The graph editor in a real browser."""

import numpy as np
import pytest
from playwright.sync_api import expect

import akpy
from tests.rig import dc, open_engine, play
from tests.studio.playing import Game

TEXT = """\
event go { play g }
graph g {
    # Half as loud.
    let quiet = 0.25 * 2  # a factor
    let swell = sine_lfo(40 Hz, amplitude: 0.1, offset: quiet)
    let body = wave("a.wav", rate: 1)
    output(oscillator(300 Hz) * swell, gain: 0)
}
"""


def node(page, id_):
    return page.locator(f'[data-node="{id_}"]')


def pin(page, id_, side, name):
    return node(page, id_).locator(f'.pin.{side}[data-pin="{name}"]')


def point_at(page, locator):
    expect(locator).to_be_visible()
    box = locator.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=2)


def pull(page, start, *way):
    """Drag a wire over each of `way`, and keep hold of it."""
    point_at(page, start)
    page.mouse.down()
    for each in way:
        point_at(page, each)


def heard(file, banks):
    akpy.build(file.parent, banks)
    with open_engine(banks) as engine:
        return play(engine, 2048)


def test_a_new_wire_changes_the_text_and_the_sound(project, visit, tmp_path):
    file = project(TEXT, a=dc(4800))
    assert heard(file, tmp_path)[1000] == pytest.approx(0.5, abs=1e-3)
    page = visit("graph")

    pull(page, pin(page, "quiet", "out", "value"), node(page, "body"), pin(page, "body", "in", "gain"))
    expect(pin(page, "body", "in", "gain")).to_contain_class("fits")
    expect(pin(page, "body", "in", "start")).not_to_contain_class("fits")
    page.mouse.up()

    expect(page.locator(".graph-view .text")).to_contain_text("gain: quiet")
    assert file.read_text() == TEXT.replace("rate: 1", "rate: 1, gain: quiet")
    assert heard(file, tmp_path)[1000] == pytest.approx(0.25, abs=1e-3)


def test_a_cycle_is_refused_and_a_wire_comes_off(project, visit):
    file, page = project(TEXT, a=dc(4800)), visit("graph")
    pull(page, pin(page, "swell", "out", "value"), node(page, "body"), pin(page, "quiet", "in", "a"))
    expect(page.locator(".reason")).to_contain_text("cycle: quiet → swell → quiet")
    point_at(page, page.locator(".trail"))
    page.mouse.up()
    assert file.read_text() == TEXT

    pull(page, pin(page, "swell", "in", "offset"), page.locator(".trail"))
    page.mouse.up()
    expect(node(page, "quiet")).to_contain_class("has-warning")
    assert file.read_text() == TEXT.replace(", offset: quiet", "")


def test_a_collapse_sounds_the_same_opens_and_is_undone(project, visit, tmp_path):
    text = TEXT.replace("gain: 0)", "gain: 1)")
    file, page = project(text, a=dc(4800, 0.1)), visit("graph")
    before = heard(file, tmp_path)
    assert np.ptp(before[500:]) > 0.8

    node(page, "swell").locator("header").click()
    for other in ("quiet", "body"):
        node(page, other).locator("header").click(modifiers=["Shift"])
    page.keyboard.press("Control+g")
    page.keyboard.type("<b>pulse\n")
    expect(node(page, "quiet")).to_have_count(0)
    assert "let swell = `<b>pulse`()" in file.read_text()
    np.testing.assert_array_equal(heard(file, tmp_path), before)

    node(page, "swell").locator("header").dblclick()
    expect(page.locator(".trail")).to_have_text("g<b>pulse")
    expect(node(page, "quiet")).to_be_visible()

    page.keyboard.press("Control+z")
    expect(page.locator(".trail")).to_have_text("g")
    assert file.read_text() == text


def test_the_palette_adds_a_node_whose_constants_and_name_are_edited(project, visit):
    file, page = project(TEXT, a=dc(4800)), visit("graph")
    text = page.locator(".graph-view .text")
    pull(page, pin(page, "body", "in", "start"))
    box = page.locator(".board").bounding_box()
    page.mouse.move(box["x"] + 20, box["y"] + 20, steps=2)
    page.mouse.up()
    page.keyboard.type("tim\n")
    expect(text).to_contain_text("start: timer(1 s)")

    interval = node(page, "body[start]").get_by_label("interval")
    interval.fill("3 Hz")
    interval.press("Enter")
    expect(page.locator(".toast")).to_contain_text("takes a time")
    expect(interval).to_have_value("1 s")
    interval.fill("250 ms")
    interval.press("ArrowUp")
    expect(text).to_contain_text("timer(251 ms)")
    interval.press("Enter")
    page.keyboard.press("F2")
    page.keyboard.type("clock\n")
    expect(node(page, "clock")).to_contain_class("selected")
    wanted = 'let clock = timer(251 ms)\n    let body = wave("a.wav", rate: 1, start: clock)'
    assert file.read_text() == TEXT.replace('let body = wave("a.wav", rate: 1)', wanted)


def test_a_name_that_is_half_typed_outlasts_a_redraw(project, visit):
    file, page = project(TEXT, a=dc(4800)), visit("graph")
    node(page, "body").get_by_text("body", exact=True).click()
    page.keyboard.press("F2")
    page.keyboard.type("tor")
    file.write_text(TEXT.replace("Half as loud", "Edited elsewhere"))
    expect(page.locator(".graph-view .text")).to_contain_text("Edited elsewhere")
    page.keyboard.type("so\n")
    expect(node(page, "torso")).to_contain_class("selected")


#: The first play may have to compile.
PATIENCE = 60_000


def test_a_probe_is_scrubbed_step_by_step(project, visit, player):
    project("""graph g {
        input each = 1, let tick = timer(100 ms), probe(total, counter(tick) * each), done when time > 250 ms
    }""")
    page = visit("graph")
    step, total = page.locator(".step"), page.locator(".lane", has_text="total").locator("output")
    on_wire = pin(page, "tick", "out", "tick")
    page.get_by_label("each", exact=True).fill("2")
    node(page, "tick").locator("header").click()
    page.keyboard.press("Space")
    expect(step).to_contain_text("step 47 ", timeout=PATIENCE)
    expect(total).to_have_text("6")

    # The third tick is at frame 9600, which is frame 128 of step 37.
    page.keyboard.press("Shift+ArrowLeft")
    expect(step).to_contain_text("step 37 ")
    expect(on_wire).to_have_text("frame 128")
    page.keyboard.press("ArrowLeft")
    expect(total).to_have_text("4")
    expect(on_wire).to_have_text("")
    page.locator(".chart canvas").click(position={"x": 5, "y": 40})
    expect(total).to_have_text("2")


METER = "event go { play g }\ngraph g { input x = 1, let y = x * 2, probe(y), done when on_stop }"


def test_a_playing_graph_follows_its_inputs_its_edits_and_a_stop(project, visit, player):
    project(METER)
    page = visit("graph")
    value = pin(page, "y", "out", "value")
    page.get_by_role("button", name="Play", exact=True).click()
    expect(value).to_have_text("2", timeout=PATIENCE)
    for field, text, wanted in (
        (page.get_by_label("x", exact=True), "3", "6"),
        (node(page, "y").get_by_label("b"), "5", "15"),
    ):
        field.fill(text)
        field.press("Enter")
        expect(value).to_have_text(wanted, timeout=PATIENCE)
    page.locator(".graph-view").get_by_role("button", name="Stop", exact=True).click()
    expect(pin(page, "`done`[value]", "out", "value")).to_have_text("frame 0")


def test_what_an_attached_game_plays_is_recorded(project, visit, player, tmp_path):
    project(METER)
    with Game(tmp_path, METER) as game:
        player.attach(next(each["id"] for each in player.games() if str(game.banks) in each["banks"]))
        page = visit("graph")
        page.get_by_label("Record, whoever").click()
        game.engine.post_event("go", inputs={"x": 4})
        expect(pin(page, "y", "out", "value")).to_have_text("8", timeout=PATIENCE)

"""The Profiler view: what the server sends, and the page in a real browser."""

import numpy as np
import pytest
from playwright.sync_api import expect

import akpy
import playdead
from akpy.studio.views import profiler
from akpy.studio.views.profiler.layers import Window, bars, curve
from tests.profiler.analysis.scenes import Scene, build, shoot
from tests.studio.link import call, reply

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def banks(tmp_path_factory):
    return build(tmp_path_factory.mktemp("scenes"))


@pytest.fixture
def root(project, server):
    yield project("").parent
    profiler.give(server.studio, [])
    server.studio.player.detach()


def layers_of(server, name, start, end):
    capture = call(server, "profiler.open", source=f"project:{name}")
    keys = [lane["key"] for lane in capture["lanes"]]
    return call(server, "profiler.lanes", id=capture["id"], keys=keys, start=start, end=end, columns=1000)


def test_columns_keep_every_peak():
    random = np.random.default_rng(1)
    times = np.sort(np.concatenate([random.uniform(3, 40, 5000), random.uniform(60, 80, 5000)]))
    values = random.integers(-9999, 9999, len(times)).astype(float)
    layer = curve(Window(0, 100, 100), times, values, 90)
    for column in range(100):
        inside = (times < column + 1) & (np.append(times[1:], 90) > column)
        expected = (values[inside].min(), values[inside].max()) if inside.any() else (None, None)
        assert (layer["low"][column], layer["high"][column]) == expected


def test_too_many_bars_become_a_count_for_each_column():
    starts, ends = np.array([0.5, 0.6, 2.5]), np.array([1.5, 0.7, 2.6])
    assert bars(Window(0, 4, 4), starts, ends, None)["counts"].tolist() == [2, 1, 1, 0]


def test_voices_are_bars_that_are_real_virtual_or_stolen(root, server, banks):
    scene = Scene(banks, root / "run.akcap")
    scene.boy.set_rtpc("nearness", 1)
    scene.boy.post_event("hum")
    scene.boy.post_event("shot")
    scene.wait(0.5)
    scene.boy.set_position((0, 0, 20))
    scene.boy.set_rtpc("nearness", 0, over=1)
    scene.boy.post_event("shot")
    scene.wait(1.5)
    scene.end()
    lanes = layers_of(server, "run.akcap", 0, 2)

    def shapes(bus):
        [layer] = lanes[f"Voices/on {bus}"]
        return [
            (round(each["start"], 1), round(each["end"], 1), each["isHollow"], "cap" in each)
            for each in layer["bars"]
        ]

    assert shapes("sfx") == [(0, 0.5, False, False), (0.5, 1, True, False)]
    assert shapes("master") == [(0, 0.5, False, True), (0.5, 1.5, False, False)]
    [glide] = lanes["Parameters/nearness · boy"]
    assert np.interp([0.25, 1, 1.75], glide["times"], glide["values"]) == pytest.approx([1, 0.5, 0], abs=0.01)


def test_breaths_are_drawn_against_steps(root, server, tmp_path):
    text = """switch_group dog_direction { inhale, exhale }
        switch pant by dog_direction { case inhale: "short.wav", case exhale: "long.wav" }
        event dog { play pant }"""
    scene = Scene(build(tmp_path, text), root / "run.akcap")
    voice = playdead.VoiceSequencer(scene.boy, "dog")
    voice.start()
    voice.intensity_clamp = (20, 60)
    voice.footstep("right")
    scene.engine.note("stamina", 0.5)
    for _ in range(10):
        voice.update(0.1)
        scene.wait(0.1)
    scene.end()
    lanes = layers_of(server, "run.akcap", 0, 1)
    breaths, steps = lanes["Breathing · boy/breaths and steps"]
    assert [(bar["label"], bar["row"]) for bar in breaths["bars"]] == [("inhale", 0), ("exhale", 1)]
    assert breaths["bars"][1]["start"] - breaths["bars"][0]["start"] == pytest.approx(0.1)
    assert [mark["label"] for mark in steps["marks"]] == ["right foot"]
    assert [layer["values"] for layer in lanes["Breathing · boy/intensity and its clamp"][1:]] == [[20], [60]]
    assert [key for key in lanes if key.startswith("Game/")] == ["Game/stamina"]


def test_only_captures_within_the_project_are_listed_and_read(root, server, banks, tmp_path):
    shoot(banks, tmp_path / "outside.akcap", 1)
    shoot(banks, root / "any name", 1)
    (root / "link.akcap").symlink_to(tmp_path / "outside.akcap")
    (root / "other.akcap").write_text("no capture")
    assert [each["name"] for each in call(server, "profiler.sources") if each["place"] == "Project"] == [
        "any name"
    ]
    for source, words in (
        ("project:link.akcap", "outside"),
        (f"given:{tmp_path}/outside.akcap", "not a path"),
    ):
        assert words in reply(server, "profiler.open", source=source)["error"]


def test_two_captures_are_compared(root, visit, banks, tmp_path):
    shoot(banks, root / "before.akcap", 2)
    shoot(banks, tmp_path / "after.akcap", 6, "wide")
    page = visit("profiler")
    page.get_by_label("Capture A", exact=True).select_option("project:before.akcap")
    expect(page.locator(".findings")).to_contain_text("Costliest sounds")
    page.locator(".picker input").nth(1).set_input_files(tmp_path / "after.akcap")

    def cells(title):
        return page.locator(
            ".findings section", has=page.get_by_role("heading", name=title, exact=True)
        ).locator("td")

    expect(cells("Stolen voices")).to_have_text(["shot", "1", "5", "+4"])
    expect(cells("Plays of sounds, only in B")).to_have_text(["wide", "1"])
    # The last shot of A ends at 1.6 s, and that of B at 2 s.
    box = page.locator(".lanes canvas").bounding_box()
    page.mouse.move(box["x"] + box["width"] * 1.95 / 3, box["y"] + 40)
    expect(page.locator(".lane-name", has_text="real voices").locator(".lane-value span")).to_have_text(
        ["0", "1"]
    )


def test_a_post_is_explained_from_its_bar_and_from_the_log(root, server, visit, banks, tmp_path):
    scene = Scene(banks, tmp_path / "run.akcap")
    enemy = scene.engine.game_object("<img src=x>")
    enemy.post_event("shot")
    scene.wait(0.5)
    enemy.set_switch("surface", "water")
    enemy.post_event("step")
    scene.wait(0.5)
    scene.end()
    profiler.give(server.studio, [scene.path])
    page = visit("profiler")
    expect(page.locator(".lane-value").first).not_to_be_empty()
    lane = page.locator(".lane-name", has_text="on master").bounding_box()
    page.mouse.click(lane["x"] + lane["width"] + 100, lane["y"] + 10)
    expect(page.locator(".findings")).to_contain_text("The game posted shot on <img src=x>.")

    page.get_by_label("Filter the log").fill("no case")
    expect(page.locator(".log .list-row")).to_have_count(1)
    page.locator(".log .list-row").click()
    expect(page.locator(".findings")).to_contain_text(
        "The switch footstep has no case when surface is water."
    )
    assert page.locator(".profiler-view img").count() == 0


def test_a_cut_off_capture_opens_and_says_where_it_ends(root, visit, banks):
    scene = Scene(banks, root / "crash.akcap")
    scene.boy.post_event("shot")
    scene.wait(2)
    scene.engine._core.director.syncs.recorder.writer.flush()
    size = scene.path.stat().st_size
    scene.wait(1)
    scene.end()
    scene.path.write_bytes(scene.path.read_bytes()[: size + 20])
    page = visit("profiler")
    page.get_by_label("Capture A", exact=True).select_option("project:crash.akcap")
    expect(page.locator(".notes")).to_contain_text(
        f"crash.akcap ends at 2.0 s: the chunk at byte {size} is cut off"
    )
    expect(page.locator(".log")).to_contain_text("shot started on the bus master")


def test_a_running_game_is_followed_until_it_ends(root, server, visit, banks):
    with akpy.Engine(banks, device="none", allow_studio=True) as game:
        game.load_bank("main")
        [found] = [each for each in server.studio.player.games() if each["banks"] == str(banks)]
        page = visit("profiler")
        page.get_by_label("Capture A", exact=True).select_option(f"game:{found['id']}")
        follow = page.get_by_role("button", name="Follow")
        expect(follow).to_have_attribute("aria-pressed", "true")
        game.post_event("shot")
        game.update()
        expect(page.locator(".log")).to_contain_text("shot started on the bus master")
    expect(page.locator(".notes")).to_contain_text("has ended")
    expect(follow).to_be_hidden()
    expect(page.locator(".lane-name", has_text="on master")).to_be_visible()

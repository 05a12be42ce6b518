import numpy as np
import pytest

from tests.rig import DECLICK, SHAPES, hear, largest_step, plateaus, play, runs, steps

SCENE = """
switch_group ground { grass, metal }
bus world { bus near }
bus ui
random family { sound a "a.wav" { loop = forever, bus = near } }
sound b "b.wav" { loop = forever, bus = world }
sound c "c.wav" { loop = forever, bus = ui }
event go { play a, play b, play c }
event only_c { play c }
"""


@pytest.fixture
def make_scene(make_engine):
    """Give an engine with an event for each keyword, which holds the actions."""

    def make(block_size=256, more="", **events):
        text = "\n".join(f"event {name} {{ {actions} }}" for name, actions in events.items())
        return make_engine(f"{SCENE}{more}\n{text}", **steps(100), block_size=block_size)

    return make


def level(engine, event):
    return round(float(play(engine, 1024, event)[-1]), 3)


@pytest.mark.parametrize("verb", ["stop", "pause", "break"])
@pytest.mark.parametrize(
    ("target", "left"),
    [
        ("a", 0.6),
        ("family", 0.6),
        ("bus near", 0.6),
        ("bus world", 0.4),
        ("bus master", 0),
        ("all", 0),
        ("all { except = family }", 0.1),
        ("all { except = bus world }", 0.3),
        ("all { except = bus ui, except = b }", 0.6),
    ],
)
def test_an_action_reaches_its_target_and_all_below_it(make_scene, verb, target, left):
    engine = make_scene(act=f"{verb} {target}", again=f"resume {target}")
    assert level(engine, "go") == 0.7
    assert level(engine, "act") == left
    assert level(engine, "again") == (0.7 if verb == "pause" else left)


@pytest.mark.parametrize("verb", ["stop", "pause", "break"])
@pytest.mark.parametrize(("scope", "left"), [("", 0.4), ("scope = object", 0.4), ("scope = global", 0)])
def test_an_action_keeps_to_the_posting_object_unless_it_is_global(make_scene, verb, scope, left):
    engine = make_scene(act=f"{verb} c {{ {scope} }}")
    engine.game_object().post_event("only_c")
    assert level(engine, "only_c") == 0.8
    assert level(engine, "act") == left


def test_a_stop_on_a_container_reaches_what_it_used_by_name_and_no_other_play(make_scene):
    engine = make_scene(more="random user { c }", use="play user", one="stop user", both="stop c")
    assert [level(engine, event) for event in ("use", "only_c", "one", "use", "both")] == [
        0.4,
        0.8,
        0.4,
        0.8,
        0,
    ]


@pytest.mark.parametrize("block_size", [64, 256, 1024])
@pytest.mark.parametrize("delay", [0, 1, 101])
@pytest.mark.parametrize("verb", ["play", "stop", "pause", "resume"])
def test_a_fade_begins_on_the_frame_where_the_delay_ends(make_scene, verb, delay, block_size):
    engine = make_scene(block_size, act=f"{verb} c {{ delay = {delay} ms, fade = 20 ms }}", hold="pause c")
    for event in {"play": [], "resume": ["only_c", "hold"]}.get(verb, ["only_c"]):
        play(engine, 2048, event)
    levels = [0, 0.4] if verb in ("play", "resume") else [0.4, 0]
    expected = np.interp(np.arange(8000), [48 * delay, 48 * delay + 960], levels)
    assert np.abs(play(engine, 8000, "act") - expected).max() < 1e-6


@pytest.mark.parametrize("block_size", [64, 4096])
@pytest.mark.parametrize(("verb", "rise"), [("stop", 0), ("stop", 1024), ("pause", 0)])
def test_a_short_delay_lets_the_play_of_the_same_event_be_heard(make_scene, verb, rise, block_size):
    actions = f"play c {{ fade = {rise / 48} ms }}, {verb} c {{ delay = 32 ms, fade = 10 ms }}"
    frames = np.arange(4096)
    expected = np.interp(frames, [1536, 2016], [0.4, 0]) * (np.minimum(frames / rise, 1) if rise else 1)
    assert np.abs(play(make_scene(block_size, act=actions), 4096, "act") - expected).max() < 1e-6


def test_an_actions_fade_follows_its_shape(make_scene):
    engine = make_scene(rise="play c { fade = 10 ms exp3 }", fall="stop c { fade = 10 ms sine }")
    assert play(engine, 512, "rise")[[120, 240, 360]] / 0.4 == pytest.approx(SHAPES["exp3"], abs=1e-4)
    assert 1 - play(engine, 512, "fall")[[120, 240, 360]] / 0.4 == pytest.approx(SHAPES["sine"], abs=1e-4)


@pytest.mark.known_fault
@pytest.mark.parametrize("block_size", [64, 256, 1024])
def test_pause_resume_and_stop_never_click(make_scene, block_size):
    engine = make_scene(block_size, hold="pause c", release="resume c", halt="stop c")
    pieces = [play(engine, 1024, event) for event in ("only_c", "hold", "release", "halt")]
    assert plateaus(np.concatenate(pieces)) == [0.4, 0, 0.4, 0]
    assert largest_step(np.concatenate(pieces)) < 0.002
    assert not pieces[1][DECLICK:].any()
    assert not pieces[3][DECLICK:].any()


def test_a_second_stop_can_only_hasten_the_first(make_scene):
    engine = make_scene(
        rise="play c { fade = 1 s }",
        slow="stop c { fade = 1 s }",
        slower="stop c { fade = 9 s }",
        now="stop c",
    )
    pieces = [play(engine, 12_288, event) for event in ("rise", "slow", "slower", "now")]
    assert pieces[2][-1] == pytest.approx(0.4 * 0.256 * (1 - 0.512), abs=1e-4)
    assert largest_step(np.concatenate(pieces)) < 0.0003
    assert not pieces[3][DECLICK:].any()


@pytest.mark.known_fault
def test_pauses_are_counted_and_a_surplus_resume_is_forgotten(make_scene):
    engine = make_scene(hold="pause c", release="resume c")
    events = ["only_c", "hold", "hold", "release", "release", "release", "hold"]
    assert [level(engine, event) for event in events] == [0.4, 0, 0, 0, 0.4, 0.4, 0]


@pytest.mark.known_fault
def test_resume_all_leaves_what_was_paused_by_itself(make_scene):
    engine = make_scene(one="pause a", menu="pause all", back="resume all")
    assert [level(engine, event) for event in ("go", "one", "menu", "back")] == [0.7, 0.6, 0, 0.6]


def test_a_resume_undoes_its_pause_though_the_container_moved_on_in_the_fade(make_scene):
    more = 'sequence run { sound first "a.wav" { loop = 6 }, b, continuous = true }'
    engine = make_scene(
        more=more, run="play run", hold="pause first { fade = 15 ms }", release="resume first"
    )
    play(engine, 256, "run")
    assert [level(engine, event) for event in ("hold", "release")] == [0, 0.2]


def test_a_pause_holds_a_delayed_play_and_a_stop_cancels_it(make_scene):
    engine = make_scene(later="play c { delay = 10 ms }", hold="pause c", release="resume c", halt="stop c")
    play(engine, 256, "later")
    assert not play(engine, 1024, "hold").any()
    assert runs(play(engine, 1024, "release")) == [(0, 224), (0.4, 800)]
    play(engine, 256, "later")
    assert level(engine, "halt") == 0
    assert engine.stats().instances == 0


def test_pause_all_holds_the_delayed_actions_of_other_events(make_scene):
    engine = make_scene(brief="play c, stop c { delay = 50 ms }", menu="pause all", back="resume all")
    play(engine, 1024, "brief")
    play(engine, 10_240, "menu")
    assert np.flatnonzero(play(engine, 4000, "back") > 0.3999)[-1] == 2400 - 1024


@pytest.mark.parametrize(
    ("actions", "expected"),
    [
        ("play c, stop c", [0]),
        ("stop c, play c", [0.4]),
        ("play c { delay = 10 ms }, stop c", [0, 0.4]),
        ("play c { delay = 10 ms }, stop c { delay = 10 ms }", [0]),
        ("stop all { delay = 10 ms }, play c { delay = 10 ms }, play a", [0.1, 0.4]),
        ("play c, pause all { delay = 10 ms }, resume all { delay = 30 ms }", [0.4, 0, 0.4]),
    ],
)
def test_actions_run_in_order_of_delay_and_then_as_written(make_scene, actions, expected):
    assert plateaus(play(make_scene(act=actions), 3000, "act")) == expected


def test_an_event_lasts_until_its_last_action_which_its_handle_can_cancel(make_scene):
    engine, ends = make_scene(later="set ground = metal { delay = 100 ms }"), []
    kept, cancelled = engine.game_object(), engine.game_object()
    kept.post_event("later", on_end=ends.append)
    playing = cancelled.post_event("later", on_end=ends.append)
    hear(engine, 4096)
    assert kept.get_switch("ground") == "grass"
    playing.stop()
    hear(engine, 1024)
    assert [thing.get_switch("ground") for thing in (kept, cancelled)] == ["metal", "grass"]
    assert [end.frame for end in ends] == [4096, 4800]


def test_probability_and_a_range_of_delays_are_drawn_for_each_post(make_scene):
    engine = make_scene(
        more='sound tick "a.wav"', maybe="play tick { probability = 25 %, delay = 1 ms .. 3 ms }"
    )
    posts = [play(engine, 256, "maybe") for _ in range(1000)]
    delays = [np.argmax(samples) for samples in posts if samples.any()]
    assert len(delays) == pytest.approx(250, abs=40)
    assert 48 <= min(delays) < 55
    assert 137 < max(delays) <= 144
    assert engine.stats().instances == 0

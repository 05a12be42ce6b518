"""Random containers and sequences in continuous play."""

import numpy as np
import pytest

from tests.engine.stress import render_without_director
from tests.rig import RATE, Wav, hear, largest_step, plateaus, play, runs, steps, tone

#: From one start to the next, of sounds that last 960 frames.
SPACINGS = {"": 960, "delay = 10 ms": 1440, "crossfade = 5 ms": 720, "trigger_rate = 25 ms": 1200}


def project(declaration):
    sounds = "\n".join(f'sound {name} "{name}.wav"' for name in "abc")
    events = (f"event {verb}_{name} {{ {verb} {name} }}" for verb in ("stop", "break") for name in "xab")
    return "\n".join([sounds, declaration, "event go { play x }", *events])


def sequence(items):
    return project(f"sequence x {{ continuous = true, {items} }}")


def starts_of(engine, frames):
    starts = []
    play(engine, frames, on_start=starts.append)
    return [(start.sound, start.frame) for start in starts]


def names_of(engine, frames):
    return "".join(name for name, _ in starts_of(engine, frames))


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        ("a, b, c", "abc"),
        ("a, b, loop = 3", "ababab"),
        ("a, b, c, ping_pong = true, loop = 3", "abcbabc"),
        ("nothing, a, nothing, nothing, b, nothing", "ab"),
        ("a, sequence { b, c }, loop = 3", "abacab"),
        ("nothing, loop = 5", ""),
    ],
)
def test_one_play_runs_through_a_sequence_and_ends(make_engine, items, expected):
    engine = make_engine(sequence(items), **steps(100))
    assert starts_of(engine, 1000) == [(name, 100 * index) for index, name in enumerate(expected)]
    assert engine.stats().instances == 0


def test_a_random_pass_picks_as_many_times_as_there_are_children(make_engine):
    engine = make_engine(
        project("random x { a, b, c, continuous = true, loop = 2, shuffle = true }"), **steps(9)
    )
    plays = {names_of(engine, 256) for _ in range(30)}
    assert len(plays) > 5
    assert all(sorted(names[:3]) == sorted(names[3:]) == list("abc") for names in plays)


@pytest.mark.known_fault
@pytest.mark.parametrize("block_size", [64, 256, 1024])
@pytest.mark.parametrize(
    ("properties", "rate"),
    [
        ("", 48_000),
        ("", 44_100),
        ("pitch = 3 st", 48_000),
        ("pitch by p { 0: -5 st, 100: 14 st }, lowpass = 2 kHz", 44_100),
    ],
)
def test_a_split_tone_joins_up_as_if_it_were_whole(make_engine, properties, rate, block_size):
    text = f"""parameter p
    sequence parts {{ "a.wav", "b.wav", "c.wav", continuous = true\n{properties} }}
    sound whole "whole.wav" {{ {properties} }}
    event parts {{ play parts }}
    event whole {{ play whole }}"""
    source = tone(20_000, rate=rate)
    parts = dict(zip("abc", np.split(source, [10_007, 10_010]), strict=True), whole=source)
    engine = make_engine(
        text, **{name: Wav(part, rate) for name, part in parts.items()}, block_size=block_size
    )
    heard = []
    for event in ("parts", "whole"):
        engine.set_rtpc("p", 0)
        engine.set_rtpc("p", 100, over=0.4)
        heard.append(play(engine, 30_720, event))
    assert heard[1].any()
    assert np.abs(heard[0] - heard[1]).max() < 1e-4


def test_a_gapless_join_ramps_a_difference_of_level(make_engine):
    samples = play(make_engine(sequence('a, "a.wav" { volume = 12.0412 dB }'), **steps(1100)), 2200)
    assert plateaus(samples) == [0.1, 0.4]
    assert largest_step(samples) < 0.002


def test_sounds_of_other_layouts_and_buses_follow_without_a_gap(make_engine):
    text = "bus other\n" + sequence('a, "wide.wav", "b.wav" { bus = other }')
    engine = make_engine(text, **steps(100), wide=np.full((100, 2), np.sqrt(0.5) * 0.7))
    assert runs(play(engine, 400)) == [(0.1, 100), (0.7, 100), (0.2, 100), (0, 100)]


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        ("a, b, delay = 1 ms", [(0.1, 100), (0, 48), (0.2, 100)]),
        ("a, nothing, b, delay = 1 ms", [(0.1, 100), (0, 96), (0.2, 100)]),
        ("a, b, trigger_rate = 1 ms", [(0.1, 48), (0.3, 52), (0.2, 48)]),
        ("a, nothing, b, trigger_rate = 2 ms", [(0.1, 100), (0, 92), (0.2, 100)]),
    ],
)
def test_delays_and_trigger_rates_are_exact(make_engine, items, expected):
    assert runs(play(make_engine(sequence(items), **steps(100)), 1000))[:-1] == expected


def test_a_range_of_delays_is_drawn_for_each_gap(make_engine):
    starts = starts_of(make_engine(sequence("a, loop = 200, delay = 1 ms .. 3 ms"), **steps(100)), RATE)
    gaps = np.diff([frame for _, frame in starts]) - 100
    assert 48 <= gaps.min() < 55
    assert 137 < gaps.max() <= 144


@pytest.mark.parametrize(("kind", "curve"), [("", lambda t: np.sin(t * np.pi / 2)), ("linear", lambda t: t)])
@pytest.mark.parametrize(("time", "overlap"), [("10 ms", 480), ("1 s", 1000)])
def test_a_crossfade_overlaps_by_at_most_half_the_outgoing_sound(make_engine, kind, curve, time, overlap):
    engine = make_engine(sequence(f"a, b, crossfade = {time} {kind}"), **steps(2000))
    share = np.clip((np.arange(4000 - overlap) - 2000 + overlap) / overlap, 0, 1)
    expected = np.pad(0.1 * curve(1 - share) + 0.2 * curve(share), (0, overlap))
    assert play(engine, 4000) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("inner", SPACINGS)
@pytest.mark.parametrize("outer", SPACINGS)
def test_nested_containers_each_keep_their_own_transition(make_engine, outer, inner):
    engine = make_engine(
        sequence(f"c, sequence {{ a, b, continuous = true\n{inner} }}, c\n{outer}"), **steps(960)
    )
    first = SPACINGS[outer]
    second = first + SPACINGS[inner]
    last = first + SPACINGS[outer] if "trigger" in outer else second + SPACINGS[outer]
    if "crossfade" in outer and "trigger" in inner:
        last = second + 960
    assert sorted(starts_of(engine, 6000)) == [("a", first), ("b", second), ("c", 0), ("c", last)]
    assert engine.stats().instances == 0


@pytest.mark.parametrize("transition", SPACINGS)
@pytest.mark.parametrize("child", ["a", "sequence { a, a, continuous = true }", "nothing, random { a }"])
def test_three_seconds_play_on_while_the_director_is_stalled(make_engine, transition, child):
    text = sequence(f"{child}, loop = forever, pitch = 0 st .. 2 st\n{transition}")
    stalled, directed = (make_engine(text, **steps(960)) for _ in range(2))
    for engine in (stalled, directed):
        play(engine, 10_240)
    assert np.array_equal(render_without_director(stalled, 3 * RATE)[:, 0], hear(directed, 3 * RATE))
    assert stalled.stats().real_voices + stalled.stats().virtual_voices <= 3


def test_a_container_that_ran_dry_carries_on_afterwards(make_engine):
    engine = make_engine(sequence("a, b, loop = forever"), **steps(4800))
    play(engine, 0)
    assert not render_without_director(engine, 10 * RATE)[-RATE:].any()
    assert hear(engine, 5 * RATE).all()


@pytest.mark.parametrize(("restart", "expected"), [("true", "abc"), ("false", "c")])
def test_restart_says_where_an_interrupted_sequence_begins_again(make_engine, restart, expected):
    engine = make_engine(sequence(f"a, b, c, restart = {restart}"), **steps(1000))
    play(engine, 1280)
    engine.post_event("stop_x")
    assert names_of(engine, 4000) == expected
    assert names_of(engine, 4000) == "abc"


def test_each_game_object_has_its_own_place_in_a_continuous_sequence(make_engine):
    engine = make_engine(sequence("a, b, c, restart = false"), **steps(1000))
    thing = engine.game_object()
    thing.post_event("go")
    hear(engine, 256)
    thing.stop_all()
    assert names_of(engine, 4000) == "abc"


@pytest.mark.parametrize("transition", SPACINGS)
def test_break_lets_the_present_item_finish(make_engine, transition):
    engine, calls = make_engine(sequence(f"a, b, c, loop = forever\n{transition}"), **steps(960)), []
    play(engine, 256, on_start=calls.append, on_end=calls.append)
    samples = play(engine, 5000, "break_x")
    assert [call.frame for call in calls] == [0, 960]
    assert runs(samples) == [(0.1, 704), (0, 4296)]


def test_break_on_a_looping_child_lets_the_container_go_on(make_engine):
    engine = make_engine(sequence("a, b").replace('"a.wav"', '"a.wav" { loop = forever }'), **steps(100))
    play(engine, 256)
    assert runs(play(engine, 200, "break_a")) == [(0.1, 44), (0.2, 100), (0, 56)]


@pytest.mark.parametrize(("verb", "expected"), [("break", 960), ("stop", 512)])
def test_leaving_an_inner_container_lets_the_outer_one_go_on(make_engine, verb, expected):
    text = sequence("sequence inner { a, b, continuous = true, loop = forever }, c")
    engine, starts = make_engine(f"{text}\nevent leave {{ {verb} inner }}", **steps(960)), []
    play(engine, 256, on_start=starts.append)
    play(engine, 3000, "leave")
    assert [(start.sound, start.frame) for start in starts] == [("a", 0), ("c", expected)]


def test_a_stop_on_a_child_ends_that_item_only(make_engine):
    engine = make_engine(sequence("a, b, a"), **steps(1000))
    play(engine, 256)
    assert runs(play(engine, 3000, "stop_a")[256:]) == [(0.2, 1000), (0.1, 1000), (0, 744)]


def test_a_child_that_is_stopped_before_its_start_is_skipped(make_engine):
    engine, starts = make_engine(sequence("a, b"), **steps(1000)), []
    engine.post_event("go", on_start=starts.append)
    assert runs(play(engine, 2000, "stop_a")) == [(0.2, 1000), (0, 1000)]
    assert [start.sound for start in starts] == ["b"]


@pytest.mark.parametrize("transition", ["", "crossfade = 5 ms linear", "trigger_rate = 20 ms"])
def test_a_stop_fades_over_all_the_items_that_it_spans(make_engine, transition):
    engine = make_engine(sequence(f"a, loop = forever\n{transition}"), **steps(960))
    playing = engine.post_event("go")
    hear(engine, 256)
    playing.stop(0.1)
    assert hear(engine, 6000) == pytest.approx(np.interp(np.arange(6000), [0, 4800], [0.1, 0]), abs=1e-5)
    assert playing.done


def test_a_container_takes_one_voice_for_each_sound_that_plays(make_engine):
    engine = make_engine(sequence("a, loop = forever, delay = 0 s"), **steps(100))
    play(engine, 256)
    assert engine.stats().real_voices == 1

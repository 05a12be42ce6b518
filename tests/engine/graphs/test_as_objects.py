"""A graph is an audio object like any other, but for how it stops."""

import gc
import weakref

import numpy as np
import pytest

from akpy.engine.graphs.track import graphs_in
from akpy.mixer.runs import Workshop
from tests.rig import (
    RATE,
    dc,
    fit_tone,
    free_voice_slots,
    hear,
    largest_step,
    plateaus,
    play,
    runs,
    steps,
    tone,
)

SOUNDS = steps(2048)
GRAPHS = """
graph engine {
    wave("a.wav", loop: true, stop: on_stop)
    done when wave("b.wav", start: on_stop).all_voices_done
}
graph once { done when wave("c.wav").all_voices_done }
event halt { stop g }
event halt_all { stop all }
event go { play g }
"""
PLAIN = GRAPHS + "random g { engine }"

SOFT_STOPS = {
    "handle": lambda engine, car, playing: playing.stop(),
    "action": lambda engine, car, playing: car.post_event("halt"),
    "close": lambda engine, car, playing: car.close(),
}
HARD_STOPS = {
    "fade": lambda engine, car, playing: playing.stop(0.01),
    "stop_all": lambda engine, car, playing: engine.stop_all(),
    "action": lambda engine, car, playing: car.post_event("halt_all"),
    "unload": lambda engine, car, playing: engine.unload_bank("main"),
    "paused": lambda engine, car, playing: (playing.pause(), playing.stop()),
}
CONTAINERS = [
    "random g { engine }",
    'blend g { engine, "c.wav" { loop = forever, volume = -96 dB } }',
    "sequence g { engine, once, continuous = true, loop = forever }",
    "switch_group s { x, y }\nswitch g by s { continuous = true, case x: engine }",
]


def after_stop(engine, stop):
    car, ends = engine.game_object(), []
    playing = car.post_event("go", on_end=ends.append)
    assert runs(hear(engine, 5120)) == [(0.1, 5120)]
    stop(engine, car, playing)
    samples = hear(engine, 5120)
    assert len(ends) == 1 and engine.stats().instances == 0
    return samples, ends[0].frame - 5120


@pytest.mark.parametrize(
    ("container", "how"),
    [*((each, "handle") for each in CONTAINERS), *((CONTAINERS[1], x) for x in SOFT_STOPS)],
)
def test_a_stop_lets_the_tail_play(make_engine, container, how):
    samples, end = after_stop(make_engine(GRAPHS + container, **SOUNDS), SOFT_STOPS[how])
    assert runs(samples[256:]) == [(0.2, 2048 - 256), (0, 5120 - 2048)] and end == 2048


@pytest.mark.parametrize("how", HARD_STOPS)
def test_these_end_it_regardless(make_engine, how):
    samples, end = after_stop(make_engine(PLAIN, **SOUNDS), HARD_STOPS[how])
    assert samples.max() <= 0.1001 and largest_step(samples) < 0.001
    assert not samples[480:].any() and end <= 512


def test_a_stop_before_the_start_cancels_it(make_engine):
    engine = make_engine(PLAIN, **SOUNDS)
    posts = [engine.post_event("go"), engine.post_event("go", at=RATE)]
    for playing in posts:
        playing.stop()
    assert not hear(engine, 1024).any() and all(playing.done for playing in posts)


def test_without_done_it_ends_once_stopped_and_silent(make_engine):
    text = """
        graph g { wave("a.wav"), wave("b.wav", loop: true, gain: envelope(stop: on_stop, release: 0.1)) }
        event go { play g }
    """
    engine = make_engine(text, **SOUNDS)
    playing = engine.post_event("go")
    hear(engine, 5120)
    playing.stop()
    assert hear(engine, 4096)[2400] == pytest.approx(0.1, abs=0.005) and not playing.done
    hear(engine, 2048)
    assert playing.done


@pytest.mark.parametrize("fade", [0, 0.001])
def test_a_signal_ends_without_a_click(make_engine, fade):
    text = "graph g { output(oscillator(100 Hz).sine), done when is_stopping }\nevent go { play g }"
    engine = make_engine(text, sample_rate=96_000)
    playing = engine.post_event("go", at=100)
    before = hear(engine, 5120)
    playing.stop(fade)
    after = hear(engine, 2048)
    assert largest_step(np.concatenate([before, after])) < 0.008 and not after[700:].any() and playing.done


def test_a_signal_without_done_ends_once_it_has_died_away(make_engine):
    text = "graph g { output(noise().white, envelope(stop: on_stop, release: 0.1)) }\nevent go { play g }"
    engine = make_engine(text)
    playing = engine.post_event("go")
    hear(engine, 1024)
    playing.stop()
    assert hear(engine, 4608)[-100:].any() and not playing.done
    assert not hear(engine, 1536)[512:].any() and playing.done


def test_a_container_cannot_spin_on_a_graph_that_is_done_at_once(make_engine):
    text = 'sequence g { graph { done when true }, "a.wav", continuous = true, loop = forever }'
    samples = play(make_engine(text + "\nevent go { play g }", a=dc(1)), 1100)
    assert np.flatnonzero(samples).tolist() == [256, 512, 768, 1024]


def test_graphs_follow_each_other_and_sounds(make_engine):
    text = GRAPHS + 'sequence g { "a.wav", once, "b.wav", once, continuous = true }'
    samples = play(make_engine(text, **SOUNDS), 9000)
    assert runs(samples) == [(0.1, 2048), (0.4, 2048), (0.2, 2048), (0.4, 2048), (0, 808)]


def test_a_switch_that_changes_lets_the_tail_play(make_engine):
    engine = make_engine(GRAPHS + CONTAINERS[3], **SOUNDS)
    play(engine, 1024)
    engine.set_switch("s", "y")
    assert plateaus(hear(engine, 4096)) == [0.2, 0]


def test_a_pause_holds_its_time(make_engine):
    engine = make_engine('graph g { wave("a.wav", timer(0.1)) }\nevent go { play g }', a=dc(1))
    playing = engine.post_event("go")
    hear(engine, 1024)
    playing.pause()
    assert not hear(engine, 256 + 10_240).any()
    playing.resume()
    assert np.flatnonzero(hear(engine, 9000)).tolist() == [4800 - 1280, 9600 - 1280]


def test_it_inherits_and_has_a_bus_sends_and_effects(make_engine):
    text = """
        bus low { volume = -20 dB }
        aux_bus room
        group all {
            volume = -6 dB, pitch = 12 st, bus = low, send room { volume = -20 dB }
            distortion { mode = hard, drive = 0 dB, gain = -12 dB }
            graph g { wave("a.wav", timer(0.1), gain: 0.5) }
        }
        event go { play g }
    """
    samples = play(make_engine(text, a=tone(19_200)), 2 * RATE)
    assert fit_tone(samples[RATE : RATE + 4000], 960)[0] == pytest.approx(10 ** (-18 / 20) * 0.1, rel=0.01)


SPACE = """
attenuation near { volume by distance { 0 m: 0 dB, 10 m: -96 dB } }
graph g { attenuation = near, wave("a.wav", timer(0.1)), output(oscillator(100 Hz).sine, 0.1) }
event go { play g }
"""


def test_it_runs_on_while_it_is_virtual(make_engine):
    engine = make_engine(SPACE, a=dc(1), channels=2)
    source = engine.game_object()
    source.set_position((50, 0, 0))
    source.post_event("go")
    assert not hear(engine, 10_240).any() and engine.stats().virtual_voices == 1
    source.set_position((5, 0, 0))
    left, right = hear(engine, 5000).T
    assert not left.any() and np.flatnonzero(np.abs(np.diff(right)) > 0.002).tolist() == [4159, 4160]
    assert fit_tone(right[1000:4000], 100)[0] == pytest.approx(0.05, rel=0.01)


def test_a_limit_counts_graphs_and_stealing_ends_them(make_engine):
    text = """
        graph g { limit = 2, wave("a.wav", timer(10 ms)), wave("b.wav", on_stop) }
        event go { play g }
    """
    engine = make_engine(text, a=dc(1920, 0.01), b=dc(999))
    first, second = engine.post_event("go"), engine.post_event("go", at=100)
    assert hear(engine, 5120)[-1] == pytest.approx(0.08) and not (first.done or second.done)
    third = engine.post_event("go")
    assert hear(engine, 5120)[-1] == pytest.approx(0.08)
    assert first.done != second.done and not third.done


def test_a_limit_within_a_graph_counts_its_voices(make_engine):
    text = 'sound s "a.wav" { limit = 2 }\ngraph g { wave(s, timer(0.1)) }\nevent go { play g }'
    engine = make_engine(text, a=dc(RATE, 0.1))
    playing = engine.post_event("go")
    assert plateaus(hear(engine, RATE), 1000)[:3] == [0.1, 0.2, 0.2] and not playing.done


def test_priority_decides_who_is_mixed(make_engine):
    text = """
        graph g { priority = 80, wave("a.wav") }
        sound s "b.wav"
        event go { play g, play s }
    """
    assert plateaus(play(make_engine(text, max_voices=1, **SOUNDS), 2000)) == [0.1]


def test_nothing_is_left_behind(make_engine):
    engine = make_engine(GRAPHS + "blend g { engine, once, graph { output(noise().white, 0.1) } }", **SOUNDS)
    director = engine._core.director
    gc.disable()
    try:
        posts = [engine.post_event("go", at=37 * index) for index in range(50)]
        hear(engine, 3000)
        wirings = [
            weakref.ref(track.wirings[0]) for post in posts for track in graphs_in(post._instance.tracks)
        ]
        engine.unload_bank("main")
        hear(engine, 3000)
        assert len(wirings) >= 100 and not any(wiring() for wiring in wirings)
    finally:
        gc.enable()
    workshop = Workshop.from_address(director.mixer.state.graphs)
    assert (workshop.first, workshop.notes_in_use, director.stage.subjects) == (0, 0, {})
    assert free_voice_slots(director.mixer) == director.mixer.voice_slots
    assert engine.stats().media_bytes == 0

import numpy as np
import pytest

from akpy.engine.monitoring.loudness import Loudness
from akpy.mixer.taps import Cause, Change
from tests.rig import RATE, dc, hear, noise, play, tone

START, REAL, VIRTUAL, KILL, END = Change


def monitor_of(engine):
    return engine._core.director.monitor


def story(engine, entries):
    sounds = monitor_of(engine).labels.sounds
    return [(sounds[e["tag"]].path[-1], e["change"], e["cause"], e["frame"]) for e in entries]


def test_a_voice_tells_of_its_start_and_end_with_its_post_and_level(make_engine):
    text = """
        bus sfx { volume = -20 dB }
        sequence run { sound a "a.wav" { volume = -6 dB }, sound b "a.wav", continuous = true, bus = sfx }
        event go { play run }"""
    engine = make_engine(text, a=dc(1000))
    tap = monitor_of(engine).open(changes=True)
    playing = engine.post_event("go", at=100)
    hear(engine, 4000)
    changes = tap.read().changes
    assert story(engine, changes) == [
        *(("a", START, 0, 100), ("a", END, 0, 1100)),
        *(("b", START, 0, 1100), ("b", END, 0, 2100)),
    ]
    assert list(changes["voice"]) == [1, 1, 2, 2]
    assert set(changes["playing_id"]) == {playing.id}
    assert changes["level"][::2] == pytest.approx([0.0501, 0.1], abs=1e-4)
    assert monitor_of(engine).labels.sounds[changes["tag"][0]] == (("run", "a"), ("sfx", "master"))


def test_a_voice_says_why_it_is_virtual(make_engine):
    text = """
        parameter x { range = 0..1, default = 1 }
        bus sfx { limit = 1, over_limit = virtual }
        sound a "a.wav" { loop = forever, bus = sfx, volume by x { 0: -96 dB, 1: 0 dB } }
        sound b "a.wav" { bus = sfx, priority = 90 }
        event go { play a }
        event shout { play b }"""
    engine = make_engine(text, a=dc(300))
    tap = monitor_of(engine).open(changes=True)
    playing = engine.post_event("go")
    for act in (
        *(
            lambda: engine.set_rtpc("x", 0),
            lambda: engine.set_rtpc("x", 1),
            lambda: engine.post_event("shout"),
        ),
        *(playing.pause, playing.resume, lambda: playing.seek(0), playing.stop, lambda: None),
    ):
        hear(engine, 1024)
        act()
    changes = tap.read().changes
    changes = changes[changes["voice"] == 1]
    assert [told[1:3] for told in story(engine, changes)] == [
        *((START, 0), (VIRTUAL, Cause.THRESHOLD), (REAL, 0), (VIRTUAL, Cause.LIMIT), (REAL, 0)),
        *((VIRTUAL, Cause.PAUSE), (REAL, 0), (END, Cause.STOP)),
    ]
    assert list(changes["frame"][1:4]) == [1024, 2048, 3072]
    assert monitor_of(engine).labels.limits[changes["limit"][3]].name == "sfx"


@pytest.mark.parametrize(
    ("rules", "voices", "cause"),
    [("limit = 1", 8, Cause.LIMIT), ("when_inaudible = kill", 1, Cause.MAX_VOICES)],
)
def test_a_stolen_voice_says_what_took_its_place(make_engine, rules, voices, cause):
    text = f'sound a "a.wav" {{ {rules} }}\nevent go {{ play a }}'
    engine = make_engine(text, a=dc(9000), max_voices=voices)
    tap = monitor_of(engine).open(changes=True)
    play(engine, 512)
    play(engine, 1024)
    changes = tap.read().changes
    assert story(engine, changes[changes["voice"] == 1]) == [
        *(("a", START, 0, 0), ("a", KILL, cause, 512), ("a", END, Cause.STOP, 768))
    ]


def test_a_voice_that_is_killed_unheard_or_by_its_graph_says_so(make_engine):
    text = """
        sound quiet "a.wav" { volume = -90 dB, when_inaudible = kill }
        graph flood { wave("a.wav", start: timer(6 ms), gain: 0.01) }
        event go { play quiet, play flood }"""
    engine = make_engine(text, a=dc(RATE), on_error=lambda error: None)
    tap = monitor_of(engine).open(changes=True)
    play(engine, RATE // 2)
    changes = tap.read().changes
    assert next(told[1:3] for told in story(engine, changes) if told[0] == "quiet") == (KILL, Cause.THRESHOLD)
    assert set(changes["cause"][changes["change"] == KILL]) == {Cause.THRESHOLD, Cause.GRAPH}


def test_the_voices_of_graphs_and_music_are_told_of_and_counted(make_engine):
    text = """
        sound a "a.wav"
        graph gun { wave(a, start: on_start) }
        segment tune "a.wav" { tempo = 120 bpm, meter = 4/4 }
        event go { play gun, play tune }"""
    engine = make_engine(text, a=dc(6000))
    tap = monitor_of(engine).open(changes=True, census=0.1)
    play(engine, 10_000)
    taken, sounds = tap.read(), monitor_of(engine).labels.sounds
    told = {(sounds[e["tag"]].path[0], e["change"], e["frame"]) for e in taken.changes}
    assert told == {(name, *each) for name in ("gun", "tune") for each in ((START, 0), (END, 6000))}
    assert [bool(voice) for voice in taken.census["voice"]] == [False, True, True, False, True, True, False]


def test_taps_change_no_sample_and_no_notice(make_engine, tmp_path):
    text = """
        random wind { "a.wav", "b.wav", continuous = true, loop = forever, pitch = -3 st .. 3 st, limit = 2 }
        event go { play wind }"""
    results = []
    for is_tapped in (False, True):
        engine = make_engine(text, a=noise(3000), b=noise(2000, seed=1))
        if is_tapped:
            monitor_of(engine).open(changes=True, meters=True, powers=True, census=0.01)
            monitor_of(engine).record(tmp_path / "out.wav")
        samples = np.concatenate([play(engine, 30_001) for _ in range(4)])
        results.append((samples.tobytes(), engine._core.director.mixer.notices_read))
    assert results[0] == results[1]


def test_changes_that_find_no_room_are_counted(make_engine):
    engine = make_engine('sound a "a.wav"\nevent go { play a }', a=dc(100))
    tap = monitor_of(engine).open(changes=True)
    monitor_of(engine)._tapes["changes"]._tape.size = 4
    ends = []
    for _ in range(5):
        engine.post_event("go", on_end=ends.append)
    hear(engine, 512)
    taken = tap.read()
    assert (len(taken.changes), taken.lost, len(ends)) == (4, 6, 5)


def test_each_bus_is_metered_after_its_volume_and_no_peak_is_missed(make_engine):
    signal = np.column_stack([tone(RATE), np.zeros(RATE)])
    signal[12_345, 1] = -0.9
    text = 'bus sfx { volume = -20 dB }\nbus idle\nsound a "a.wav" { bus = sfx }\nevent go { play a }'
    engine = make_engine(text, a=signal, channels=2)
    monitor = monitor_of(engine)
    tap = monitor.open(meters=True)
    # With room for so few, the meters have to hold what they have seen.
    monitor._tapes["levels"]._tape.size = 2
    monitor._tapes["levels"]._bytes = monitor._tapes["levels"]._bytes[:2]
    play(engine, RATE + 30_000)
    taken, names = tap.read(), monitor.bus_names()
    assert {names[bus] for bus in taken.levels["bus"]} == {"sfx", "master"}
    levels = taken.levels[[names[bus] == "sfx" for bus in taken.levels["bus"]]]
    assert levels["peak"].max(axis=0)[:2] == pytest.approx([0.05, 0.09], rel=1e-4)
    assert levels["rms"][0, 0] == pytest.approx(0.05 / np.sqrt(2), rel=0.01)
    loads = taken.loads
    assert loads["frames"].sum() == loads["frame"][-1] > RATE
    assert (loads["mean"] > 0).all() and (loads["worst"] >= loads["mean"]).all()


def measure(make_engine, signal, **options):
    engine = make_engine('sound a "a.wav"\nevent go { play a }', a=signal, **{"channels": 2, **options})
    tap, loudness = monitor_of(engine).open(powers=True), Loudness()
    play(engine, len(signal) * engine.sample_rate // RATE)
    loudness.add(tap.read().powers["power"])
    return loudness


def stereo_tones(*parts):
    return np.concatenate([tone(RATE * seconds, 1000, amplitude=10 ** (db / 20)) for db, seconds in parts])[
        :, None
    ].repeat(2, axis=1)


@pytest.mark.parametrize("rate", [44_100, 48_000])
def test_loudness_of_a_tone_is_that_of_ebu_tech_3341(make_engine, rate):
    loudness = measure(make_engine, stereo_tones((-23, 4)), sample_rate=rate)
    assert [loudness.momentary, loudness.short_term, loudness.integrated] == pytest.approx(
        [-23] * 3, abs=0.05
    )


def test_integrated_loudness_leaves_out_what_is_below_its_gates(make_engine):
    loudness = measure(make_engine, stereo_tones((-72, 3), (-36, 2), (-23, 20), (-36, 2), (-72, 3)))
    assert loudness.integrated == pytest.approx(-23, abs=0.1)
    assert loudness.short_term == pytest.approx(-72, abs=0.2)


@pytest.mark.parametrize(("hz", "expected"), [(997, -3.01), (20, -16.98), (10_000, 0.34)])
def test_loudness_is_k_weighted(make_engine, hz, expected):
    """The figures are the response of the standard's own coefficients, to a full-scale sine."""
    loudness = measure(make_engine, tone(RATE, hz, amplitude=1.0), channels=1)
    assert loudness.momentary == pytest.approx(expected, abs=0.03)

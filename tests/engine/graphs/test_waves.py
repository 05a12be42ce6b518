from collections import Counter

import numpy as np
import pytest

from tests.rig import CENTRE, RATE, Wav, dc, fit_tone, hear, largest_step, noise, play, rms, runs, steps, tone

CLICK = np.array([0.5])
BLOCK_SIZES = [64, 256, 400, 1024]


def graph(body, others=""):
    return f"{others}\ngraph g {{\n{body}\n}}\nevent go {{ play g }}"


def onsets(samples):
    return np.flatnonzero(samples).tolist()


@pytest.mark.parametrize("block_size", BLOCK_SIZES)
def test_an_automatic_rifle_fires_on_exact_frames(make_engine, block_size):
    engine = make_engine(graph('wave("a.wav", start: timer(1 s / 11))'), a=CLICK, block_size=block_size)
    samples = play(engine, 3 * RATE, at=333)
    assert onsets(samples) == [333 + round(shot * RATE / 11) for shot in range(33)]
    assert set(samples[samples != 0]) == {0.5}


def test_the_samples_depend_neither_on_the_block_size_nor_on_the_splits(make_engine):
    text = graph("""
        wave("a.wav", start: timer(37 ms), gain: 0.5 + sine_lfo(7 Hz, 0.4), delay: random_range(0, 0.02))
        output(oscillator(300 Hz).sine, 0.1 + sine_lfo(3 Hz, 0.05))
    """)
    whole = play(make_engine(text, a=noise(5000)), 20_000, at=77)
    assert rms(whole) > 0.1
    for block_size in (64, 400, 1024):
        engine = make_engine(text, a=noise(5000), block_size=block_size)
        engine.post_event("go", at=77)
        parts = [hear(engine, frames) for frames in (1, 999, 7000, 12_000)]
        assert np.abs(np.concatenate(parts) - whole).max() < 1e-5


def test_the_siren(make_engine):
    text = """
        parameter intensity { range = 0..100, default = 40 }
        graph siren {
            priority = 60
            let wobble = sine_lfo(frequency: 3 Hz, amplitude: 2)
            let body = wave("siren.wav", start: on_start, stop: on_stop,
                            gain: db_to_linear(intensity / 10 - 10), rate: semitones_to_ratio(wobble))
            done when body.all_voices_done
        }
        event go { play siren }
    """
    engine, ends = make_engine(text, siren=tone(3 * RATE, 1000)), []
    playing = engine.post_event("go", on_end=ends.append)
    samples = hear(engine, RATE).astype(float)
    rises = np.flatnonzero((samples[:-1] < 0) & (samples[1:] >= 0))
    crossings = rises - samples[rises] / (samples[rises + 1] - samples[rises])
    semitones = 12 * np.log2(RATE / np.diff(crossings) / 1000)
    # Each step's rate is reached at its end.
    expected = 2 * np.sin(2 * np.pi * 3 * ((crossings[1:] + crossings[:-1]) / 2 - 256) / RATE)
    assert np.abs(semitones - expected)[10:].max() < 0.02
    assert np.abs(samples).max() == pytest.approx(0.5 * 10 ** (-6 / 20), rel=0.002)

    engine.set_rtpc("intensity", 100)
    assert np.abs(hear(engine, 4800)[1000:]).max() == pytest.approx(0.5, rel=0.002)
    playing.stop()
    tail = hear(engine, 4800)
    assert not tail[768:].any() and largest_step(tail) < 0.08
    assert len(ends) == 1 and playing.done


def test_voices_overlap_wait_and_stop(make_engine):
    body = 'wave("a.wav", start: timer(1000 / 48000), delay: 100 / 48000, stop: timer(0.1, repeat: false))'
    levels = runs(play(make_engine(graph(body), a=dc(2500, 0.1)), 5500))
    assert levels[:6] == [(0, 100), (0.1, 1000), (0.2, 1000), (0.3, 500), (0.2, 500), (0.3, 500)]
    assert levels[-2:] == [(0, 5100 - 4800 - 256), (0.1, 400)]


@pytest.mark.parametrize("storage", ["codec = pcm", "codec = flac", "codec = flac, stream = true"])
def test_a_wave_can_loop_a_sound_that_does_not(make_engine, storage):
    source = np.round(noise(20 * RATE + 7) * 32768) / 32768
    text = graph(f'{storage}, input again = true, wave("a.wav", loop: again)')
    engine = make_engine(text, a=Wav((source * 32768).astype(np.int16), subtype="PCM_16"))
    assert np.array_equal(play(engine, 2 * len(source) + 9), np.tile(source, 3)[: 2 * len(source) + 9])
    assert engine.stats().starved == 0
    engine.stop_all()
    hear(engine, 1000)
    start = engine.frame + 5
    samples = play(engine, len(source) + 1000, at=start, inputs={"again": False})
    assert np.array_equal(np.trim_zeros(samples), source)


def test_streamed_voices_overlap(make_engine):
    source = (noise(12 * RATE) * 16384).astype(np.int16)
    text = graph('codec = flac, stream = true, wave("a.wav", start: timer(5 s))')
    engine = make_engine(text, a=Wav(source, subtype="PCM_16"))
    expected = np.zeros(32 * RATE)
    for start in range(0, 20 * RATE, 5 * RATE):
        expected[start : start + len(source)] += source / 32768
    assert np.abs(play(engine, 20 * RATE) - expected[: 20 * RATE]).max() < 1e-6
    assert engine.stats().starved == 0


def test_the_low_pass_and_the_gain_follow_their_wires_without_a_click(make_engine):
    text = graph('input hz = 20000, input level = 1, wave("a.wav", loop: true, lowpass: hz, gain: level)')
    engine = make_engine(text, a=tone(4800))
    playing = engine.post_event("go")
    parts = [hear(engine, 5120)]
    for name, value in (("hz", 480), ("level", 0.1)):
        playing.set_input(name, value)
        parts.append(hear(engine, 5120))
    levels = [fit_tone(part[2000:], 480)[0] for part in parts]
    assert levels == pytest.approx([0.5, 0.5 * CENTRE, 0.05 * CENTRE], rel=0.01)
    assert largest_step(np.concatenate(parts)) < 0.034


@pytest.mark.parametrize(
    ("channels", "angle", "powers"),
    [
        (2, 0, [0.5, 0.5]),
        (2, 90, [0, 1]),
        (2, -30, [0.75, 0.25]),
        (6, 0, [0, 0, 1, 0, 0, 0]),
        (6, -30, [1, 0, 0, 0, 0, 0]),
        (6, 180, [0, 0, 0, 0, 0.5, 0.5]),
        (8, 90, [0, 0, 0, 0, 0, 0, 0, 1]),
    ],
)
def test_an_angle_places_a_voice_round_the_listener(make_engine, channels, angle, powers):
    engine = make_engine(graph(f'wave("a.wav", angle: {angle} deg)'), a=dc(999), channels=channels)
    assert (play(engine, 100)[50] / 0.5) ** 2 == pytest.approx(powers, abs=1e-4)


def test_each_voice_keeps_its_side_when_the_next_one_starts(make_engine):
    body = 'let shot = timer(0.1), wave("a.wav", start: shot, angle: select(counter(shot) == 1, -90, 90))'
    samples = play(make_engine(graph(body), a=dc(RATE), channels=2), 9000)
    assert samples[[4000, 8000]] == pytest.approx(np.array([[0.5, 0], [0.5, 0.5]]), abs=1e-4)


@pytest.mark.parametrize(
    ("pins", "side"),
    [("", 1), (", distance: 1 m", 0), (", enabled: where < 0", 0)],
    ids=["free", "wall", "off"],
)
def test_the_newest_voice_follows_its_angle_unless_it_is_a_reaction(make_engine, pins, side):
    body = f'input where = -90 deg, wave("a.wav", angle: where{pins})'
    engine = make_engine(graph(body), a=dc(RATE), channels=2)
    playing = engine.post_event("go")
    before = hear(engine, 1024)
    playing.set_input("where", 90)
    samples = np.concatenate([before, hear(engine, 1024)])
    assert samples[[1000, 2000]] == pytest.approx(0.5 * np.eye(2)[[0, side]], abs=1e-4)
    assert largest_step(samples[1000:]) < 0.002


def picks(make_engine, rules, shots, **options):
    text = graph("wave(pool, start: timer(10 ms))", f"random pool {{ {rules} }}")
    return play(make_engine(text, **steps(10), **options), 480 * shots)[::480].astype(float).round(3)


def test_a_shuffle_takes_each_sound_once_in_a_pass(make_engine):
    levels = picks(make_engine, '"?.wav", shuffle = true', 300)
    assert (np.sort(levels.reshape(-1, 3)) == [0.1, 0.2, 0.4]).all()
    assert np.diff(levels).all() and len({tuple(each) for each in levels.reshape(-1, 3)}) == 6


def test_weights_count_and_the_seed_decides(make_engine):
    rules = '"a.wav" { weight = 60 }, "b.wav" { weight = 30 }, nothing { weight = 10 }, avoid_repeat = 0'
    levels = picks(make_engine, rules, 2000)
    counts = Counter(levels)
    assert [counts[level] / 2000 for level in (0.1, 0.2, 0)] == pytest.approx([0.6, 0.3, 0.1], abs=0.035)
    assert np.array_equal(picks(make_engine, rules, 50), levels[:50])
    assert not np.array_equal(picks(make_engine, rules, 50, seed=2), levels[:50])


def test_repeats_are_avoided_from_post_to_post(make_engine):
    pool = 'random pool { "?.wav", avoid_repeat = 2 }'
    engine = make_engine(graph("done when wave(pool).all_voices_done", pool), **steps(10))
    levels = [round(float(play(engine, 512)[0]), 3) for _ in range(12)]
    assert levels == 4 * levels[:3] and sorted(levels[:3]) == [0.1, 0.2, 0.4]


def test_ranges_are_drawn_for_each_voice(make_engine):
    levels = picks(make_engine, 'volume = -12 dB .. -6 dB, "c.wav" { volume = -6 dB .. 0 dB }', 300)
    decibels = 20 * np.log10(levels / 0.4)
    assert -18.1 < decibels.min() < -16.5 and -7.5 < decibels.max() < -5.9
    assert decibels.std() == pytest.approx(6 / np.sqrt(6), rel=0.15)


def test_a_sounds_own_delay_and_offset_hold(make_engine):
    sound = 'sound s "a.wav" { initial_delay = 10 ms, start_offset = 1 ms }'
    samples = play(make_engine(graph("wave(s)", sound), a=noise(100)), 1000)
    assert np.array_equal(samples[480:532], noise(100)[48:]) and len(onsets(samples)) == 52


def test_the_duration_is_known_before_the_start(make_engine):
    body = 'let late = wave("a.wav", start: on_stop), wave("b.wav", delay: late.duration)'
    assert onsets(play(make_engine(graph(body), a=dc(1234), b=CLICK), 2000)) == [1234]


def test_each_voice_reports_its_start_and_markers(make_engine):
    engine = make_engine(
        graph('wave("a.wav", start: timer(0.1), rate: 2)'), a=Wav(dc(960), markers=[(200, "m")])
    )
    starts, markers = [], []
    play(engine, 9000, on_start=starts.append, on_marker=markers.append)
    assert [(each.frame, each.sound, each.duration) for each in starts] == [
        (frame, "a.wav", pytest.approx(0.01)) for frame in (0, 4800)
    ]
    assert [(each.frame, each.name) for each in markers] == [(100, "m"), (4900, "m")]


@pytest.mark.parametrize("block_size", [64, 400])
def test_a_signal_is_a_voice_that_no_pitch_bends(make_engine, block_size):
    text = graph("volume = -6 dB, pitch = 3 st, output(oscillator(480 Hz).sine, 0.5)")
    starts = []
    samples = play(make_engine(text, block_size=block_size), 9000, at=123, on_start=starts.append)
    assert [(each.frame, each.sound, each.duration) for each in starts] == [(123, "g", np.inf)]
    level, rest = fit_tone(samples[123:], 480)
    assert level == pytest.approx(0.5 * 10 ** (-6 / 20), rel=1e-3) and np.abs(rest).max() < 1e-3
    assert not samples[:123].any()

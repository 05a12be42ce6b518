import numpy as np
import pytest

from tests.rig import RATE, Wav, dc, hear, largest_step, noise, rms, tone

RAMP = np.arange(1000) / 1000


def looped(properties):
    return f'sound s "s.wav" {{ {properties} }}\nevent go {{ play s }}\nevent enough {{ break s }}'


@pytest.mark.known_fault
@pytest.mark.parametrize("block_size", [64, 256, 1024])
def test_a_loop_equals_its_tiled_source(make_engine, block_size):
    engine = make_engine(looped("loop = 100"), s=tone(4800), block_size=block_size)
    engine.post_event("go")
    samples = hear(engine, 481_000)
    assert np.abs(samples[:480_000] - np.tile(tone(4800), 100)).max() < 1e-5
    assert not samples[480_000:].any()


@pytest.mark.known_fault
def test_a_loop_at_speed_one_and_a_half_has_no_click(make_engine):
    engine = make_engine(looped("loop = forever, pitch = 701.955 cents"), s=tone(4800))
    engine.post_event("go")
    samples = hear(engine, 320_000)
    assert largest_step(samples) < 0.049
    assert np.abs(samples[100:48_000] - tone(48_000, 720)[100:]).max() < 1e-3


def test_a_region_plays_head_then_passes_then_tail(make_engine):
    engine = make_engine(looped("loop = 3, loop_region = 5 ms .. 10 ms"), s=RAMP)
    ends = []
    engine.post_event("go", on_end=ends.append)
    expected = np.concatenate([RAMP[:240], np.tile(RAMP[240:480], 3), RAMP[480:], np.zeros(100)])
    assert hear(engine, len(expected)) == pytest.approx(expected, abs=1e-7)
    assert [end.frame for end in ends] == [1480]


@pytest.mark.parametrize(
    ("properties", "expected"), [("", [(0, 1000)]), ("loop = 2", [(0, 300), (100, 1000)])]
)
def test_the_files_own_loop_applies_only_when_loop_is_set(make_engine, properties, expected):
    engine = make_engine(looped(properties), s=Wav(RAMP, loop=(100, 300)))
    engine.post_event("go")
    expected = np.concatenate([RAMP[first:end] for first, end in expected] + [np.zeros(100)])
    assert hear(engine, len(expected)) == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("frames", [1, 2, 7, 100])
@pytest.mark.parametrize("pitch", [0, 5, 30])
def test_a_loop_shorter_than_the_resamplers_window_keeps_its_level(make_engine, frames, pitch):
    engine = make_engine(looped(f"loop = forever, pitch = {pitch} st"), s=dc(frames))
    engine.post_event("go")
    assert hear(engine, 2000)[100:] == pytest.approx(0.5, abs=1e-5)


@pytest.mark.parametrize("region", ["", ", loop_region = 50 ms .. 190.5 ms"])
def test_a_crossfade_removes_the_click_of_a_bad_loop(make_engine, region):
    source = tone(10_025)
    bad = make_engine(looped(f"loop = forever{region}"), s=source)
    good = make_engine(looped(f"loop = forever, loop_crossfade = 20 ms{region}"), s=source)
    bad.post_event("go")
    good.post_event("go")
    assert largest_step(hear(bad, RATE)) > 0.2
    assert largest_step(hear(good, RATE)) < 0.036


@pytest.mark.parametrize(("start", "period"), [(100, 9600), (0, 14_400 - 2400)])
def test_a_crossfade_keeps_the_loops_length_if_audio_comes_before_it(make_engine, start, period):
    properties = f"loop = forever, loop_crossfade = 50 ms, loop_region = {start} ms .. 300 ms"
    engine = make_engine(looped(properties), s=noise(20_000))
    engine.post_event("go")
    samples = hear(engine, RATE)
    assert np.array_equal(samples[14_400 : 14_400 + period], samples[14_400 + period : 14_400 + 2 * period])
    assert rms(samples[12_600:13_800]) == pytest.approx(rms(samples[:10_000]), rel=0.06)


def test_break_finishes_the_pass_and_plays_the_tail(make_engine):
    engine = make_engine(looped("loop = forever, loop_region = 5 ms .. 10 ms"), s=RAMP)
    playing = engine.post_event("go")
    before = hear(engine, 512)
    engine.post_event("enough")
    expected = np.concatenate([RAMP[:480], RAMP[240:], np.zeros(296)])
    assert np.concatenate([before, hear(engine, 1024)]) == pytest.approx(expected, abs=1e-7)
    assert playing.done

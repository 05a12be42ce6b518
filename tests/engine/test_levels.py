import numpy as np
import pytest

from tests.rig import CENTRE, RATE, Wav, dc, hear, largest_step, noise, play

PLAIN = 'sound s "s.wav"\nevent go { play s }'
H = CENTRE


def sound(properties):
    return f'parameter p\nsound s "s.wav" {{ {properties} }}\nevent go {{ play s }}'


@pytest.mark.parametrize("block_size", [16, 256, 272, 1024])
def test_a_stereo_sound_passes_unchanged_with_no_delay(make_engine, block_size):
    source = noise(3001, 2)
    samples = play(make_engine(PLAIN, s=source, channels=2, block_size=block_size), 4000)
    assert samples.dtype == np.float32
    assert np.array_equal(samples[:3001], source)
    assert not samples[3001:].any()


def test_a_mono_sound_is_3_db_down_in_each_channel(make_engine):
    source = noise(1000)
    samples = play(make_engine(PLAIN, s=source, channels=2), 1000)
    assert samples == pytest.approx(np.outer(source, [H, H]), abs=1e-7)


def test_16_bit_samples_are_exact_and_stay_16_bit(make_engine):
    source = np.concatenate([[-32768, 32767], np.arange(-500, 501) * 60]).astype(np.int16)
    engine = make_engine(PLAIN, s=Wav(source, subtype="PCM_16"))
    assert np.array_equal(play(engine, len(source)), source / 32768)
    assert engine.stats().media_bytes == 2 * len(source)


@pytest.mark.parametrize(
    "gains",
    [
        pytest.param([[H], [H]], id="stereo to mono"),
        pytest.param([[H, H, 0, 0, 0, 0]], id="mono to 5.1"),
        pytest.param(np.eye(2, 4), id="stereo to quad"),
        pytest.param([[H], [H], [1], [0], [0.5], [0.5]], id="5.1 to mono"),
        pytest.param([[1, 0], [0, 1], [H, H], [0, 0], [H, 0], [0, H]], id="5.1 to stereo"),
        pytest.param([*np.eye(2, 4), [H, H, 0, 0], [0] * 4, *np.eye(2, 4, 2)], id="5.1 to quad"),
        pytest.param(np.eye(6), id="5.1 to 5.1"),
        pytest.param(np.eye(6, 8), id="5.1 to 7.1"),
    ],
)
def test_channels_reach_the_outputs_as_itu_bs_775_says(make_engine, gains):
    gains = np.array(gains)
    source = noise(500, len(gains))
    samples = play(make_engine(PLAIN, s=source, channels=gains.shape[1]), 500)
    assert samples.reshape(500, -1) == pytest.approx(source @ gains, abs=1e-6)


@pytest.mark.parametrize(("volume", "gain"), [(-6, 0.501187), (6, 1.995262), (-95, 1.77828e-5), (-96, 0)])
def test_volume_is_in_decibels_down_to_silence(make_engine, volume, gain):
    samples = play(make_engine(sound(f"volume = {volume} dB"), s=dc(100), volume_threshold=-96), 100)
    assert samples == pytest.approx(0.5 * gain, rel=1e-5, abs=0)


def test_the_mix_is_a_plain_sum_and_what_is_over_full_scale_is_counted(make_engine):
    engine = make_engine(PLAIN, s=dc(100))
    for _ in range(3):
        engine.post_event("go")
    assert hear(engine, 100) == pytest.approx(1.5)
    assert engine.stats().clipped == 100


@pytest.mark.parametrize(
    ("pan", "gains"), [(-100, (1, 0)), (-50, (0.92388, 0.38268)), (0, (H, H)), (100, (0, 1))]
)
def test_a_mono_sound_pans_at_constant_power(make_engine, pan, gains):
    samples = play(make_engine(sound(f"pan = {pan} %"), s=dc(100), channels=2), 100)
    assert samples == pytest.approx(np.outer(dc(100), gains), abs=1e-5)


@pytest.mark.parametrize(("pan", "gains"), [(-100, (1, 0)), (50, (0.5412, 1))])
def test_pan_is_a_balance_control_for_a_stereo_sound(make_engine, pan, gains):
    source = noise(100, 2)
    samples = play(make_engine(sound(f"pan = {pan} %"), s=source, channels=2), 100)
    assert samples == pytest.approx(source * gains, abs=1e-5)


@pytest.mark.known_fault
@pytest.mark.parametrize("block_size", [64, 256, 1024])
@pytest.mark.parametrize(
    "text",
    [
        sound("loop = forever, volume by p { 0: -96 dB, 100: 0 dB }"),
        sound("loop = forever, pan by p { 0: -100 %, 100: 100 % }"),
        sound("loop = forever, bus = b") + "\nbus b { volume by p { 0: -96 dB, 100: 0 dB } }",
    ],
    ids=["volume", "pan", "bus"],
)
def test_a_sweep_in_60_updates_has_no_steps(make_engine, text, block_size):
    engine = make_engine(text, s=dc(1000), channels=2, block_size=block_size)
    pieces = [play(engine, RATE // 60)]
    for update in range(1, 61):
        engine.set_rtpc("p", 100 * update / 60)
        pieces.append(hear(engine, RATE // 60))
    right = np.concatenate([*pieces, hear(engine, 2048)])[:, 1]
    assert right[0] == 0
    assert right[-1] > 0.35
    assert largest_step(right) < 0.0005


@pytest.mark.known_fault
@pytest.mark.parametrize("bus", ["", ", bus = b"])
def test_a_quiet_sound_starts_at_its_true_level_in_a_loud_ones_slot(make_engine, bus):
    curve = "volume by p { 0: 0 dB, 100: -20 dB }"
    engine = make_engine(sound(bus[2:] or curve) + f"\nbus b {{ {curve} }}", s=dc(100))
    assert play(engine, 1024)[0] == 0.5
    engine.set_rtpc("p", 100)
    assert play(engine, 100) == pytest.approx(0.05)


@pytest.mark.parametrize("channels", [None, 2])
@pytest.mark.parametrize("more", ["", "pitch = -2 st", "lowpass = 3 kHz", "pitch = -1 st, highpass = 1 kHz"])
def test_a_16_bit_file_and_its_copy_in_floats_give_the_same_samples(make_engine, channels, more):
    ints = (noise(5000, channels) * 32768).astype(np.int16)
    text = f'sound s "s.wav" {{ loop = 3, pan = 20 %, fade_in = 10 ms\n{more} }}\nevent go {{ play s }}'
    renders = []
    for file in (Wav(ints, subtype="PCM_16"), Wav(ints / 32768)):
        engine = make_engine(text, s=file, channels=2)
        engine.post_event("go", at=100)
        renders.append(hear(engine, 16_000))
    assert renders[0][15_000].all()
    assert np.abs(renders[0] - renders[1]).max() <= (1e-6 if "pitch" in more else 0)

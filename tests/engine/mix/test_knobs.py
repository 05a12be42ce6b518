import numpy as np
import pytest

from akpy.model.effects import KNOBS, EffectKind, Unit
from tests.engine.mix.desk import BLOCK_SIZES, click_in, gain, on_bus, on_sound
from tests.rig import dc, hear, play, rms, tone

SYNCS = """
parameter p { range = 0..1 }
parameter level { range = -48..0 }
state_group mood { calm, tense, transition = 0 s }
lfo sway { frequency = 6 Hz, wave = square, scope = global }
"""

#: An effect with room for one more knob, the knob, and two values that sound different.
MOVES = [
    ("eq {{ lowpass {{ {} }} }}", "frequency", "20 Hz", "20 kHz"),
    ("eq {{ peak {{ frequency = 500 Hz, {} }} }}", "gain", "-24 dB", "12 dB"),
    ("eq {{ bandpass {{ {} }} }}", "q", "0.3", "10"),
    ("compressor {{ attack = 0 s, {} }}", "threshold", "0 dB", "-30 dB"),
    ("compressor {{ attack = 0 s, {} }}", "ratio", "1", "20"),
    ("compressor {{ attack = 0 s, threshold = -6 dB, {} }}", "knee", "0 dB", "48 dB"),
    ("compressor {{ {} }}", "attack", "2 s", "1 ms"),
    ("compressor {{ {} }}", "release", "0 s", "1 s"),
    ("compressor {{ {} }}", "gain", "-96 dB", "12 dB"),
    ("limiter {{ {} }}", "ceiling", "0 dB", "-20 dB"),
    ("delay {{ {} }}", "time", "5 ms", "31 ms"),
    ("delay {{ time = 10 ms, {} }}", "feedback", "0 %", "90 %"),
    ("delay {{ time = 10 ms, {} }}", "lowpass", "10 Hz", "20 kHz"),
    ("delay {{ time = 10 ms, {} }}", "wet", "-96 dB", "6 dB"),
    ("delay {{ time = 10 ms, {} }}", "dry", "-96 dB", "6 dB"),
    ("distortion {{ {} }}", "drive", "0 dB", "12 dB"),
    ("distortion {{ {} }}", "gain", "-96 dB", "0 dB"),
    ("distortion {{ {} }}", "mix", "0 %", "100 %"),
    ("reverb {{ {} }}", "decay", "100 ms", "10 s"),
    ("reverb {{ decay = 400 ms, {} }}", "damping", "0 %", "95 %"),
    ("reverb {{ {} }}", "wet", "-96 dB", "6 dB"),
    ("reverb {{ {} }}", "dry", "-96 dB", "6 dB"),
    ("gain {{ {} }}", "volume", "-96 dB", "6 dB"),
    ("gain {{ volume = -20 dB, {} }}", "bypassed", "false", "true"),
    ("pitch_shifter {{ {} }}", "pitch", "-24 st", "24 st"),
    ("pitch_shifter {{ pitch = 3 st, {} }}", "wet", "-96 dB", "6 dB"),
    ("pitch_shifter {{ pitch = 3 st, {} }}", "dry", "-96 dB", "6 dB"),
    ("flanger {{ {} }}", "time", "0 s", "100 ms"),
    ("flanger {{ {} }}", "depth", "0 %", "100 %"),
    ("flanger {{ {} }}", "frequency", "0.01 Hz", "20 Hz"),
    ("flanger {{ {} }}", "feedback", "-95 %", "95 %"),
    ("flanger {{ {} }}", "wet", "-96 dB", "6 dB"),
    ("flanger {{ {} }}", "dry", "-96 dB", "6 dB"),
    ("tremolo {{ mode = square, {} }}", "depth", "0 %", "100 %"),
    ("tremolo {{ {} }}", "frequency", "0.01 Hz", "1 kHz"),
]

SWELL = tone(30_000, 470) * np.minimum(np.arange(30_000) / 2000, 1)


@pytest.mark.parametrize(("driver", "block_size"), [("p", 64), ("mood", 256), ("sway", 1024)])
@pytest.mark.parametrize(("effect", "knob", "low", "high"), MOVES)
def test_every_knob_jumps_without_a_click(make_engine, effect, knob, low, high, driver, block_size):
    moved = f"{knob} by {driver} {{ 0: {low}, 1: {high} }}"
    if driver == "mood":
        moved = f"{knob} = {low}, when mood is tense {{ {knob} = {high} }}"
    still = f'sound t "s.wav" {{ {effect.format(f"{knob} = {low}")} }}\nevent still {{ play t }}'
    engine = make_engine(SYNCS + on_bus(effect.format(moved)) + still, s=SWELL, block_size=block_size)
    engine.post_event("go")
    parts = []
    for step in range(4):
        engine.set_rtpc("p", step % 2)
        engine.set_state("mood", ("calm", "tense")[step % 2])
        parts.append(hear(engine, 5120))
    samples = np.concatenate(parts)
    assert click_in(samples) < 0.008

    engine.stop_all()
    engine.bus("b").set_volume(0)
    hear(engine, 1024)
    assert rms(samples - play(engine, len(samples), "still")) > 0.002


def written(spec, value):
    return f"{value * 100:g} %" if spec.unit is Unit.SHARE else f"{value:g} {spec.unit.value}"


@pytest.mark.known_fault
@pytest.mark.parametrize("kind", EffectKind)
@pytest.mark.parametrize("rate", [8000, 48_000])
def test_knobs_at_their_limits_give_finite_sound_and_leave_a_sibling_bus_alone(make_engine, kind, rate):
    specs = KNOBS[kind]
    settings = [
        {name: value}
        for name, spec in specs.items()
        for value in sorted({spec.low, spec.high, min(max(0, spec.low), spec.high)})
    ]
    settings += [{name: getattr(spec, end) for name, spec in specs.items()} for end in ("low", "high")]
    text = SYNCS + 'bus other\nsound t "s.wav" { bus = other, pan = 100 % }\nevent go { play t }\n'
    for index, setting in enumerate(settings):
        knobs = ", ".join(f"{name} = {written(specs[name], value)}" for name, value in setting.items())
        if kind is EffectKind.METER:
            text += f"parameter m{index} {{ range = -48..0 }}\n"
            knobs += f", parameter = m{index}"
        effect = f"eq {{ peak {{ {knobs} }} }}" if kind is EffectKind.EQ else f"{kind.value} {{ {knobs} }}"
        text += f"bus b{index} {{ {effect} }}\n"
        text += f'sound s{index} "s.wav" {{ bus = b{index} }}\nevent e{index} {{ play s{index} }}\n'
    engine = make_engine(text, s=SWELL, sample_rate=rate, channels=2)
    alone = play(engine, 32_768)
    engine.post_event("go")
    for index in range(len(settings)):
        engine.post_event(f"e{index}")
        engine.bus(f"b{index}").set_volume(0)
    assert np.array_equal(hear(engine, 32_768), alone)
    for index in range(len(settings)):
        engine.post_event(f"e{index}")
        engine.bus(f"b{index}").set_volume(1)
    assert 0.1 < np.abs(hear(engine, 16_384)).max() < 1e4
    assert engine.stats().contained == 0


def test_a_curve_and_a_state_add_their_differences_from_the_fixed_value(make_engine):
    knob = "gain = -6 dB, gain by p { 0: -6 dB, 1: -10 dB }, when mood is tense { gain = -9 dB }"
    engine = make_engine(SYNCS + on_bus(f"compressor {{ ratio = 1, {knob} }}"), s=dc(100, 1.0))
    engine.set_rtpc("p", 1)
    engine.set_state("mood", "tense")
    assert play(engine, 100) == pytest.approx(gain(-13))


def test_a_knob_on_a_sound_follows_its_game_object(make_engine):
    text = SYNCS + on_sound("compressor { ratio = 1, gain by p { 0: 0 dB, 1: -20 dB } }")
    engine = make_engine(text, s=dc(100))
    quiet = engine.game_object()
    quiet.set_rtpc("p", 1)
    quiet.post_event("go")
    assert play(engine, 100) == pytest.approx(0.55)


def test_a_knob_on_a_sound_follows_a_value_that_its_post_is_given_later(make_engine):
    text = SYNCS + on_sound("compressor { ratio = 1, gain by p { 0: 0 dB, 1: -20 dB } }")
    engine = make_engine(text, s=dc(5000))
    playing = engine.post_event("go")
    play(engine, 512)
    playing.set_rtpc("p", 1)
    assert hear(engine, 1024)[-1] == pytest.approx(0.55)


SWITCHES = "event off { bypass bus b }\nevent on { unbypass bus b }\n"
EFFECTS = [
    "eq { lowpass { frequency = 200 Hz } }",
    "compressor { ratio = 10 }",
    "limiter { ceiling = -12 dB }",
    "delay { time = 31 ms }",
    "distortion { drive = 9 dB }",
    "reverb { wet = 0 dB }",
    "gain { volume = -6 dB }",
    "pitch_shifter { pitch = 5 st }",
    "flanger { feedback = 50 % }",
    "tremolo { frequency = 30 Hz }",
]


@pytest.mark.parametrize("block_size", BLOCK_SIZES[:2])
@pytest.mark.parametrize("effect", EFFECTS)
def test_bypass_is_exact_and_does_not_click_however_soon_it_is_undone(make_engine, effect, block_size):
    engine = make_engine(on_bus(effect) + SWITCHES, s=SWELL, block_size=block_size)
    steps = ("go", 4096), ("off", 2048), ("on", 4096), ("off", 128), ("on", 128), ("off", 128), ("on", 8192)
    samples = np.concatenate([play(engine, frames, event) for event, frames in steps])
    assert click_in(samples) < 0.003
    assert samples[4400:6144] == pytest.approx(SWELL[4400:6144], abs=1e-7)
    assert rms(samples[-2000:] - SWELL[: len(samples)][-2000:]) > 0.02


@pytest.mark.parametrize("place", [on_bus, on_sound])
@pytest.mark.parametrize(
    "effect",
    ["gain {{ volume = -20 dB, {} }}", "eq {{ low_shelf {{ gain = -20 dB }}, {} }}", "effect cut {{ {} }}"],
)
def test_bypass_follows_a_curve_in_steps_and_a_state(make_engine, place, effect):
    switch = "bypassed by p { 0: false, 0.8: true }, when mood is tense { bypassed = true }"
    text = SYNCS + "gain cut { volume = -20 dB, bypassed = true }\n" + place(effect.format(switch))
    engine = make_engine(text, s=dc(20_000))
    engine.post_event("go")
    for p, mood, level in (0, "calm", 0.05), (0.79, "calm", 0.05), (0.8, "calm", 0.5), (0, "tense", 0.5):
        engine.set_rtpc("p", p)
        engine.set_state("mood", mood)
        assert hear(engine, 2048)[-1] == pytest.approx(level, rel=1e-4)


def test_an_action_overrides_a_bypass_curve_until_it_is_reset(make_engine):
    text = SYNCS + on_bus("gain { volume = -20 dB, bypassed by p { 0: true, 1: false } }") + SWITCHES
    engine = make_engine(text + "event back { reset bypass bus b }", s=dc(20_000))
    assert [play(engine, 1024, event)[-1] for event in ("go", "on", "back")] == pytest.approx(
        [0.5, 0.05, 0.5]
    )


def test_an_effect_that_starts_bypassed_is_switched_on_by_name_for_one_game_object(make_engine):
    effects = (
        "compressor a { ratio = 1, gain = -20 dB, bypassed = true }, compressor { ratio = 1, gain = -6 dB }"
    )
    engine = make_engine(on_sound(effects) + "event on { unbypass s { effect = a } }", s=dc(5000))
    engine.game_object().post_event("go")
    assert play(engine, 512)[0] == pytest.approx(gain(-6))
    assert play(engine, 512, "on")[-1] == pytest.approx(0.55 * gain(-6))

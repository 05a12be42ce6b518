import ctypes
import os
import subprocess
import sys

import numpy as np
import pytest

from akpy.mixer.chains import Chain, Effect, Line
from akpy.mixer.routes import Bus
from tests.engine.mix.desk import BLOCK_SIZES, impulse, on_bus, on_sound
from tests.rig import RATE, build_project, dc, hear, largest_step, noise, play, rms, tone

ECHO = "delay { time = 50 ms, feedback = 50 %, wet = 0 dB }"
ENDLESS = "delay { time = 10 ms, feedback = 100 %, wet = 0 dB }"


def echoed(source, frames):
    samples = np.pad(source, (0, frames)).astype(float)
    for repeat in range(1, frames // 2400 + 1):
        samples[2400 * repeat :][: len(source)] += source * 0.5 ** (repeat - 1)
    return samples[:frames]


@pytest.mark.parametrize("block_size", BLOCK_SIZES)
@pytest.mark.parametrize("place", [on_bus, on_sound])
def test_a_tail_rings_out_after_the_end_and_then_all_is_zero(make_engine, place, block_size):
    engine, ends = make_engine(place(ECHO), s=noise(1000), block_size=block_size), []
    samples = play(engine, 2 * RATE, on_end=ends.append)
    assert np.abs(samples - echoed(noise(1000), 2 * RATE)).max() < 2e-6
    assert not samples[60_000:].any()
    assert [end.frame for end in ends] == [1000]
    assert not engine._core.director.stage.ringing


def test_an_idle_bus_does_no_work(make_engine):
    engine = make_engine(
        on_bus(f"eq {{ lowpass {{ q = 9 }} }}, {ECHO}, reverb {{ decay = 500 ms }}"), s=impulse()
    )
    bus = Bus.from_address(engine._core.director.buses.addresses["b"])
    chain = Chain.from_address(bus.chain)
    hear(engine, 1024)
    assert not bus.was_used
    play(engine, RATE // 2)
    assert bus.was_used
    assert chain.is_awake
    hear(engine, 3 * RATE)
    before = bytes(chain)
    assert not hear(engine, RATE).any()
    assert not bus.was_used
    assert bytes(chain) == before


def test_a_tail_that_was_bypassed_never_comes_back(make_engine):
    text = on_bus(ECHO) + "event off { bypass bus b }\nevent on { unbypass bus b }"
    engine = make_engine(text, s=noise(1000))
    first = play(engine, 5120)
    play(engine, 25_600, "off")
    play(engine, 256, "on")
    assert np.array_equal(play(engine, 5120), first)


def test_a_tail_that_was_turned_down_never_comes_back(make_engine):
    text = "parameter p { range = 0..1, default = 1 }\n"
    engine = make_engine(
        text + on_bus("reverb { decay = 9 s, wet by p { 0: -96 dB, 1: 0 dB } }"), s=noise(1000)
    )
    first = play(engine, 5120)
    engine.set_rtpc("p", 0)
    hear(engine, 25_600)
    engine.set_rtpc("p", 1)
    assert np.abs(play(engine, 5120) - first).max() < 1e-6


def test_each_play_has_effects_of_its_own(make_engine):
    engine = make_engine(on_sound("distortion { mode = hard, drive = 20 dB }, volume = -20 dB"), s=dc(500))
    engine.post_event("go")
    assert play(engine, 500) == pytest.approx(0.2)


def test_the_nearest_effects_replace_those_above(make_engine):
    text = """group g {
        compressor { ratio = 1, gain = -20 dB }
        sound a "s.wav"
        sound b "s.wav" { compressor { ratio = 1, gain = -40 dB } }
        sound c "s.wav" { effects = none }
    }
    event a { play a }, event b { play b }, event c { play c }"""
    engine = make_engine(text, s=dc(100))
    assert [play(engine, 512, name)[0] for name in "abc"] == pytest.approx([0.05, 0.005, 0.5])


def test_effects_run_on_over_a_gapless_join(make_engine):
    text = f'sequence s {{ "a.wav", "b.wav", continuous = true, {ECHO} }}\nevent go {{ play s }}'
    engine = make_engine(text, a=noise(6000)[:3333], b=noise(6000)[3333:])
    assert np.abs(play(engine, 20_000) - echoed(noise(6000), 20_000)).max() < 1e-6


def test_a_pause_holds_the_effects_too(make_engine):
    engine = make_engine(on_sound(ECHO), s=noise(20_000))
    playing = engine.post_event("go")
    hear(engine, 5120)
    playing.pause()
    assert not hear(engine, 10_240)[256:].any()
    playing.resume()
    assert np.abs(hear(engine, 8000) - echoed(noise(20_000), 13_376)[5376:])[256:].max() < 1e-6


def test_echoes_carry_on_over_a_seek(make_engine):
    engine = make_engine(on_sound(ECHO), s=np.pad(noise(500), (0, RATE)))
    playing = engine.post_event("go")
    hear(engine, 1024)
    playing.seek(0.5)
    assert np.abs(hear(engine, 8000) - echoed(noise(500), 9024)[1024:]).max() < 1e-6


def test_a_voice_comes_back_from_virtual_without_its_old_echoes(make_engine):
    text = "parameter p { range = 0..1 }\n" + on_sound(f"{ECHO}, volume by p {{ 0: 0 dB, 1: -96 dB }}")
    engine = make_engine(text, s=np.pad(noise(500), (0, 3 * RATE)))
    assert play(engine, 1024).any()
    engine.set_rtpc("p", 1)
    hear(engine, 2 * RATE)
    engine.set_rtpc("p", 0)
    assert not hear(engine, 8000).any()
    assert engine.stats().real_voices == 1


def test_a_stop_cuts_the_tail_without_a_click(make_engine):
    engine = make_engine(on_sound(ECHO), s=tone(RATE))
    playing = engine.post_event("go")
    before = hear(engine, 5120)
    playing.stop()
    after = hear(engine, 5120)
    assert largest_step(np.concatenate([before, after])) < 1.1 * largest_step(before)
    assert not after[256:].any()
    assert not engine._core.director.stage.ringing


@pytest.mark.parametrize(("fade", "frames"), [(0, 256), (0.1, 4800)])
def test_stop_all_fades_the_tails_of_sounds_that_have_ended(make_engine, fade, frames):
    engine = make_engine(on_sound(ENDLESS), s=dc(480))
    one, other = engine.game_object(), engine.game_object()
    one.post_event("go")
    other.post_event("go")
    hear(engine, 2048)
    ramp = 0.5 * np.maximum(1 - np.arange(5120) / frames, 0)
    one.stop_all(fade)
    assert hear(engine, 5120) == pytest.approx(0.5 + ramp, abs=1e-5)
    engine.stop_all(fade)
    assert hear(engine, 5120) == pytest.approx(ramp, abs=1e-5)
    assert not engine._core.director.stage.ringing


def test_tails_never_take_the_place_of_new_sounds(make_engine):
    text = on_sound(ENDLESS) + 'sound t "t.wav"\nevent plain { play t }'
    engine = make_engine(text, s=impulse(level=1e-3), t=dc(256), max_voices=2)
    for _ in range(200):
        play(engine, 256)
    assert len(engine._core.director.stage.ringing) < 24
    assert play(engine, 256, "plain").min() > 0.49


@pytest.mark.parametrize("place", [on_bus, on_sound])
def test_a_runaway_is_contained_and_counted(make_engine, place):
    text = place("delay { time = 1 ms, feedback = 100 %, wet = 24 dB }")
    engine = make_engine(text + 'sound t "t.wav"\nevent plain { play t }', s=dc(2048, 500.0), t=tone(9000))
    engine.post_event("plain")
    assert np.abs(play(engine, 9000) - tone(9000)).max() < 1e-6
    assert engine.stats().contained == 8


def test_a_nan_costs_its_bus_one_slice_and_its_tail(make_engine):
    engine = make_engine(
        on_bus("reverb { wet = 0 dB }") + 'sound t "t.wav"\nevent plain { play t }',
        s=noise(256),
        t=tone(RATE),
    )
    first = play(engine, 4096)
    chain = Chain.from_address(Bus.from_address(engine._core.director.buses.addresses["b"]).chain)
    Effect.from_address(chain.effects).tank[0] = np.nan
    assert np.abs(play(engine, RATE + 128, "plain")[:RATE] - tone(RATE)).max() < 1e-7
    assert engine.stats().contained == 1
    assert np.abs(play(engine, 4096) - first).max() < 1e-6


@pytest.mark.parametrize("effect", ["pitch_shifter { pitch = 19 st }", "flanger { feedback = 90 % }"])
def test_a_nan_in_a_line_is_cleared_and_the_sound_goes_on(make_engine, effect):
    engine = make_engine(on_bus(effect), s=tone(RATE))
    play(engine, 4096)
    chain = Chain.from_address(Bus.from_address(engine._core.director.buses.addresses["b"]).chain)
    line = Line.from_address(Effect.from_address(chain.effects).lines)
    ctypes.memset(line.samples, 0xFF, 4 * line.length)
    samples = hear(engine, 8192)
    assert np.isfinite(samples).all()
    assert rms(samples[-2048:]) > 0.05
    assert engine.stats().contained == 1


UNLOADING = """
import gc, sys
from pathlib import Path
import numpy as np
from tests.rig import hear, open_engine

engine = open_engine(Path(sys.argv[1]))
thing = engine.game_object()
thing.set_rtpc("p", 1)
thing.post_event("go", position=(0, 0, 1))
hear(engine, 2048)
if sys.argv[2] == "unload":
    thing.close()
    del thing
    engine.unload_bank("main")
engine.update()
gc.collect()
samples = np.concatenate([hear(engine, 4800) for _ in range(30)])
assert not engine._core.director.stage.ringing
np.save(sys.argv[3], samples)
"""


def test_a_tail_outlives_its_bank_and_its_game_object(tmp_path):
    syncs = (
        "parameter p { range = 0..1 }\nparameter far { builtin = distance }\nlfo sway { frequency = 3 Hz }\n"
    )
    knobs = (
        "wet by p { 0: -9 dB, 1: 0 dB }, decay by far { 0: 1 s, 9: 2 s }, damping by sway { 0: 0 %, 1: 60 % }"
    )
    banks = build_project(tmp_path, syncs + on_sound(f"reverb {{ {knobs} }}"), s=noise(1000))
    for mode in ("keep", "unload"):
        # This allocator overwrites what is freed.
        environment = {**os.environ, "PYTHONMALLOC": "debug", "PYTHONPATH": os.pathsep.join(sys.path)}
        subprocess.run(
            [sys.executable, "-c", UNLOADING, banks, mode, tmp_path / mode], env=environment, check=True
        )
    kept, unloaded = (np.load(tmp_path / f"{mode}.npy") for mode in ("keep", "unload"))
    assert rms(kept[:4800]) > 0.01
    assert np.array_equal(kept, unloaded)

"""The mixer as it is compiled for other processors of this family: its speed, and its samples.

Each build runs in a process of its own, and the first run of each has to compile.
"""

import os
import pickle
import platform
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import attrs
import numpy as np
from llvmlite.binding import get_host_cpu_features
from numpy.typing import NDArray

import akpy
from benchmarks import openal
from benchmarks.figures import Figure
from benchmarks.projects import RATE, built, noises

AVX2 = {"NUMBA_CPU_NAME": "x86-64-v3", "NUMBA_CPU_FEATURES": "+avx2"}
GENERIC = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}

SCENE = """
parameter mood { range = 0..1 }
attenuation field {
    volume by distance { 1 m: 0 dB, 60 m: -30 dB }
    lowpass by distance { 1 m: 20 kHz, 60 m: 300 Hz }
    doppler = 100 %
}
aux_bus hall { reverb { decay = 2 s } }
bus world {
    eq { low_shelf { frequency = 200 Hz, gain = 4 dB }, peak { frequency = 2 kHz, gain = -6 dB, q = 2 } }
    compressor { threshold = -24 dB, ratio = 3 }
    limiter { ceiling = -3 dB }
}
sound still "0.wav" { loop = forever, bus = world }
sound bent "1.wav" {
    loop = forever, bus = world, highpass = 80 Hz
    pitch by mood { 0: -12 st, 1: 19 st }
    lowpass by mood { 0: 200 Hz, 1: 12 kHz }
}
sound rough "2.wav" {
    loop = forever, volume = -9 dB
    distortion { drive by mood { 0: 0 dB, 1: 18 dB } }
    pitch_shifter { pitch = -5 st }
    delay { time = 80 ms }
}
random passer {
    "3.wav" { fade_in = 50 ms, fade_out = 200 ms }
    pitch = -3 st .. 3 st, bus = world, attenuation = field, send hall = -6 dB
}
graph siren {
    let wobble = sine_lfo(frequency: 3 Hz, amplitude: 2)
    wave("0.wav", loop: true, gain: 0.5 * smooth(mood), rate: semitones_to_ratio(wobble))
}
event scene { play still, play bent, play rough, play siren }
event passer { play passer }
"""
_SECONDS, _GAME_FRAME = 10, 800

_CHILD = """
import importlib, pathlib, pickle, sys
from benchmarks import openal
openal.load_library()
module, function, path = sys.argv[1:]
result = getattr(importlib.import_module(module), function)()
pathlib.Path(path).write_bytes(pickle.dumps(list(result)))
"""


def measure() -> Iterator[Figure]:
    if platform.machine().lower() not in ("x86_64", "amd64") or not get_host_cpu_features().get("avx2"):
        print("  this processor has no AVX2, so it cannot run that build")
    elif not openal.load_library():
        print(f"  {openal.MISSING}")
    else:
        for figure in _call_in(AVX2, "benchmarks.mixing", "beside_openal"):
            yield attrs.evolve(figure, name=f"AVX2 only, {figure.name}")

    native = np.concatenate(list(render_scene()))
    generic = np.concatenate(_call_in(GENERIC, __name__, "render_scene"))
    yield Figure("the scene's peak", float(np.abs(native).max()), "of full scale", at_least=0.5)
    difference = float(np.abs(generic - native).max())
    yield Figure("a generic build's largest difference", difference, "of full scale", at_most=1e-5)


def render_scene() -> Iterator[NDArray[np.float32]]:
    loud = [samples * np.int16(8) for samples in noises(4, RATE)]
    with built(SCENE, loud) as banks, akpy.Engine(banks, offline=True, seed=1) as engine:
        engine.load_bank("main")
        passers = [engine.game_object() for _ in range(20)]
        engine.post_event("scene")
        for frame in range(_SECONDS * RATE // _GAME_FRAME):
            if frame % 120 == 0:
                engine.set_rtpc("mood", 1 - frame // 120 % 2, 1.5)
            for n, passer in enumerate(passers):
                passer.set_position((frame / 10 - 3 * n, 0.0, n - 9.5))
            if frame % 3 == 0:
                passers[frame % len(passers)].post_event("passer")
            engine.update()
            yield engine.render(_GAME_FRAME)


def _call_in(build: dict[str, str], module: str, generator: str) -> list[Any]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "result")
        subprocess.run(
            [sys.executable, "-c", _CHILD, module, generator, path], env=os.environ | build, check=True
        )
        return list(pickle.loads(path.read_bytes()))

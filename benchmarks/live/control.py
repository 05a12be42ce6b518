"""`python -m benchmarks.live.control` plays a sine from a bare native callback, as akpy's is."""

import sys
from typing import Any

import numba
import numpy as np
import sounddevice
from numba.types import CPointer, float32, int64, intc, ulong, voidptr

from benchmarks.live.tone import HERTZ
from benchmarks.projects import RATE

#: The engine's defaults.
BLOCK, LATENCY = 256, 0.04


def fill(_: Any, output: Any, frames: int, times: Any, flags: int, position: Any) -> int:
    for frame in range(frames):
        position[0] = (position[0] + HERTZ) % RATE
        output[2 * frame] = output[2 * frame + 1] = 0.3 * np.sin(2 * np.pi * position[0] / RATE)
    return 0


def main() -> None:
    """Say when it plays, and go on until the input is closed."""
    callback = numba.cfunc(intc(voidptr, CPointer(float32), ulong, voidptr, ulong, CPointer(int64)))(fill)
    position = sounddevice._ffi.new("int64_t *")
    with sounddevice._StreamBase(
        "output",
        samplerate=RATE,
        blocksize=BLOCK,
        channels=2,
        dtype="float32",
        latency=LATENCY,
        callback=callback.address,
        userdata=position,
        wrap_callback=None,
    ):
        print("playing", flush=True)
        sys.stdin.read()


if __name__ == "__main__":
    main()

"""pygame.mixer as a peer, mixing into a file through SDL's disk driver, as fast as it can."""

import math
import os
import statistics
import tempfile
import time
from pathlib import Path
from unittest import mock

import numpy as np
import pygame

from benchmarks.loops import BLOCK, SOUNDS, Loops
from benchmarks.projects import RATE
from benchmarks.sink import wait_until

VERSION = ".".join(map(str, pygame.mixer.get_sdl_mixer_version()))

_FRAME_BYTES = 4  # 16-bit stereo, which is pygame's default and its fastest
_VOLUME = 0.5  # so that the sum is not clipped
_ROUNDS = 9


def cost_of(loops: Loops) -> float:
    """Return the CPU time of SDL's thread, in ns a voice and frame, less what it takes to write silence."""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "mix.raw")
        settings = {"SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILE": str(output), "SDL_DISKAUDIODELAY": "0"}
        with mock.patch.dict(os.environ, settings):
            pygame.mixer.init(RATE, -16, 2, BLOCK, allowedchanges=0)
        try:
            pygame.mixer.set_num_channels(loops.count)
            idle = _nanoseconds_a_frame(output)
            _play(loops, output)
            busy = _nanoseconds_a_frame(output)
        finally:
            pygame.mixer.quit()
        mix = np.fromfile(output, np.int16)[-8 * RATE :]
    # Noises add up by their power.
    voices_heard = mix.var() / (_VOLUME**2 * np.var(loops.sounds))
    if not math.isclose(voices_heard, loops.count, rel_tol=0.1):
        raise RuntimeError(f"pygame's mix has the power of {voices_heard:.0f} voices, not of {loops.count}")
    return (busy - idle) / loops.count


def _play(loops: Loops, output: Path) -> None:
    sounds = [pygame.mixer.Sound(buffer=samples.repeat(2).tobytes()) for samples in loops.sounds]
    for n in range(loops.count):
        if n % SOUNDS == 0:
            # A sound cannot start at an offset, and two plays of it must not be in step.
            _let_run(output, 10 * BLOCK)
        sounds[n % SOUNDS].set_volume(_VOLUME)
        pygame.mixer.Channel(n).play(sounds[n % SOUNDS], loops=-1)


def _let_run(output: Path, frames: int) -> int:
    """Return how many frames were written, which is at least `frames`."""
    start = output.stat().st_size
    wait_until(lambda: output.stat().st_size >= start + frames * _FRAME_BYTES, "SDL to mix")
    return (output.stat().st_size - start) // _FRAME_BYTES


def _nanoseconds_a_frame(output: Path) -> float:
    def of_other_threads() -> int:
        return time.process_time_ns() - time.thread_time_ns()

    times = []
    for _ in range(_ROUNDS):
        start = of_other_threads()
        frames = _let_run(output, 2 * RATE)
        times.append((of_other_threads() - start) / frames)
    return statistics.median(times)

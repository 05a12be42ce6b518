"""The same crowd of looping voices, for akpy and for OpenAL Soft."""

import contextlib
import statistics
import time
from collections.abc import Callable, Iterator, Sequence

import numpy as np

import akpy
from benchmarks import openal
from benchmarks.projects import RATE, built, noises

VOICES, BLOCK = 256, 256
SOUNDS = 64

#: The unit of `costs`.
COST = "ns a voice and frame"

_ROUNDS = 40
_VOICE_BLOCKS_PER_ROUND = 100 * VOICES

Render = Callable[[int], object]


class Loops:
    """Mono 16-bit noises of a second, each voice from a place and, if pitched, at a pitch of its own."""

    def __init__(self, count: int = VOICES, is_pitched: bool = False, is_filtered: bool = False) -> None:
        self.count, self.sounds = count, noises(SOUNDS, RATE)
        random = np.random.default_rng(1)
        self._offsets = random.integers(0, RATE, count).tolist()
        self._pitches = (random.uniform(-3, 3, count) * is_pitched).tolist()
        self._is_filtered = is_filtered

    @contextlib.contextmanager
    def engine(self) -> Iterator[akpy.Engine]:
        lowpass = "lowpass = 5 kHz" if self._is_filtered else ""
        text = "".join(
            f'sound s{n} "{n % SOUNDS}.wav" {{ loop = forever, start_offset = {offset / RATE:.6f} s\n'
            f"pitch = {pitch:.6f} st\n{lowpass} }}\nevent e{n} {{ play s{n} }}\n"
            for n, (offset, pitch) in enumerate(zip(self._offsets, self._pitches, strict=True))
        )
        with (
            built(text, self.sounds) as banks,
            akpy.Engine(banks, offline=True, block_size=BLOCK, max_voices=self.count) as engine,
        ):
            engine.load_bank("main")
            yield engine

    def post(self, engine: akpy.Engine) -> None:
        for n in range(self.count):
            engine.game_object().post_event(f"e{n}")
        engine.update()

    def check(self, engine: akpy.Engine) -> None:
        if engine.stats().real_voices != self.count or not engine.render(BLOCK).any():
            raise RuntimeError("akpy's voices are not playing")

    @contextlib.contextmanager
    def playing(self) -> Iterator[Render]:
        with self.engine() as engine:
            self.post(engine)
            yield engine.render
            self.check(engine)

    @contextlib.contextmanager
    def peer(self) -> Iterator[openal.OpenAL]:
        with contextlib.closing(openal.OpenAL(RATE, self.count, BLOCK)) as peer:
            self._buffers = [peer.add_buffer(samples.tobytes()) for samples in self.sounds]
            yield peer

    def play(self, peer: openal.OpenAL) -> None:
        for n, (offset, pitch) in enumerate(zip(self._offsets, self._pitches, strict=True)):
            peer.play_loop(self._buffers[n % SOUNDS], offset, pitch, self._is_filtered)

    def check_peer(self, peer: openal.OpenAL) -> None:
        if peer.count_playing() != self.count or not any(peer.block):
            raise RuntimeError("OpenAL Soft's voices are not playing")


def costs(players: Sequence[tuple[Render, int]]) -> list[float]:
    """Return the median CPU cost of each renderer, which plays so many voices.

    They take turns, so that a busy moment of the machine slows them all.
    """
    rounds = [[_cost(*player) for player in players] for _ in range(_ROUNDS)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def _cost(render: Render, voices: int) -> float:
    blocks = min(max(_VOICE_BLOCKS_PER_ROUND // voices, 25), 400)
    start = time.thread_time_ns()
    for _ in range(blocks):
        render(BLOCK)
    return (time.thread_time_ns() - start) / (blocks * BLOCK * voices)

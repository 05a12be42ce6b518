"""3D sound: moving voices with a reverb beside OpenAL Soft, a crowd of virtual voices, and moving a crowd."""

import statistics
import time
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

import akpy
from benchmarks import openal
from benchmarks.figures import Figure
from benchmarks.projects import RATE, built, noises

TEXT = """
attenuation field { volume by distance { 1 m: 0 dB, 100 m: -96 dB } }
aux_bus hall { reverb { decay = 1.5 s } }
random hum { "*.wav" { loop = forever, start_offset = 0 s .. 0.9 s }, attenuation = field, send hall = -6 dB }
event hum { play hum }
"""
VOICES, VIRTUAL_VOICES, EMITTERS = 256, 10_000, 1000
SOUNDS, BLOCK = 64, 256

#: A game frame is three blocks, so 62.5 of them make a second.
BLOCKS_PER_FRAME = 3
ROUNDS, FRAMES_PER_ROUND = 30, 30


def measure() -> Iterator[Figure]:
    sounds = noises(SOUNDS, RATE)
    with built(TEXT, sounds) as banks:
        with akpy.Engine(banks, offline=True, block_size=BLOCK) as engine:
            yield from _moving_voices(engine, sounds)
        with akpy.Engine(banks, offline=True, block_size=BLOCK) as engine:
            yield _virtual_voices(engine)
        with akpy.Engine(banks, offline=True, block_size=BLOCK) as engine:
            yield _moving_emitters(engine)


def _circling(count: int, frame: int, nearest: float = 2.0) -> NDArray[np.float64]:
    radii = nearest + np.linspace(0, 40, count)
    angles = np.arange(count) + frame * 0.01
    return np.column_stack([radii * np.sin(angles), np.zeros(count), radii * np.cos(angles)])


def _crowd(engine: akpy.Engine, count: int, nearest: float = 2.0) -> list[akpy.GameObject]:
    engine.load_bank("main")
    crowd = [engine.game_object() for _ in range(count)]
    engine.set_positions(crowd, _circling(count, 0, nearest))
    for member in crowd:
        member.post_event("hum")
    engine.update()
    engine.render(BLOCK)
    return crowd


def _seconds_a_frame(move: Callable[[int], None], render: Callable[[int], object], first: int) -> float:
    """Return the mean CPU time that a game frame spends in `render`."""
    total = 0.0
    for frame in range(first, first + FRAMES_PER_ROUND):
        move(frame)
        start = time.thread_time()
        for _ in range(BLOCKS_PER_FRAME):
            render(BLOCK)
        total += time.thread_time() - start
    return total / FRAMES_PER_ROUND


def _moving_voices(engine: akpy.Engine, sounds: list[NDArray[np.int16]]) -> Iterator[Figure]:
    """Only rendering is timed, as OpenAL's calls to move sources would be slowed by ctypes."""
    crowd = _crowd(engine, VOICES)

    def move(frame: int) -> None:
        engine.set_positions(crowd, _circling(VOICES, frame))
        engine.update()

    players: list[tuple[Callable[[int], None], Callable[[int], object]]] = [(move, engine.render)]
    if openal.load_library():
        peer = openal.OpenAL(RATE, VOICES, BLOCK)
        buffers, reverb = [peer.add_buffer(samples.tobytes()) for samples in sounds], peer.add_reverb()
        sources = [peer.play_loop(buffers[n % SOUNDS], n * 167, reverb=reverb) for n in range(VOICES)]
        players.append((lambda frame: peer.move(sources, _circling(VOICES, frame).tolist()), peer.render))

    rounds = [[_seconds_a_frame(*player, n * FRAMES_PER_ROUND) for player in players] for n in range(ROUNDS)]
    own, *peers = (
        statistics.median(times) * 1e9 / (BLOCKS_PER_FRAME * BLOCK * VOICES)
        for times in zip(*rounds, strict=True)
    )
    if engine.stats().real_voices != VOICES:
        raise RuntimeError("the voices are not playing")
    yield Figure("moving, with a reverb send: akpy", own, "ns a voice and frame")
    if peers:
        yield Figure("moving, with a reverb send: OpenAL Soft", peers[0], "ns a voice and frame")
        yield Figure(
            "moving, with a reverb send: akpy's speed", peers[0] / own, "times OpenAL Soft's", at_least=2
        )
        peer.close()


def _virtual_voices(engine: akpy.Engine) -> Figure:
    """The listener moves in every game frame, so that every distance changes."""
    _crowd(engine, VIRTUAL_VOICES, nearest=200)

    def move(frame: int) -> None:
        engine.listener.set_position((frame * 0.01, 0.0, 0.0))
        engine.update()

    seconds = statistics.median(
        _seconds_a_frame(move, engine.render, n * FRAMES_PER_ROUND) for n in range(ROUNDS)
    )
    if engine.stats().virtual_voices != VIRTUAL_VOICES:
        raise RuntimeError("the voices are not virtual")
    share = seconds * RATE / (BLOCKS_PER_FRAME * BLOCK)
    return Figure(f"{VIRTUAL_VOICES:,} virtual voices", 100 * share, "% of a core", at_most=10)


def _moving_emitters(engine: akpy.Engine) -> Figure:
    crowd, times = _crowd(engine, EMITTERS), []
    for frame in range(ROUNDS * FRAMES_PER_ROUND):
        places = _circling(EMITTERS, frame)
        start = time.thread_time()
        engine.set_positions(crowd, places)
        engine.update()
        times.append(time.thread_time() - start)
        engine.render(BLOCKS_PER_FRAME * BLOCK)
    return Figure(
        f"moving {EMITTERS:,} emitters, with update()", statistics.median(times) * 1e3, "ms", at_most=0.3
    )

"""What posting costs the game, and how many one-shots a second the engine carries."""

import statistics
import time
from collections.abc import Callable, Iterator

import akpy
from benchmarks.figures import Figure
from benchmarks.projects import RATE, built, noises

#: A footstep, as games have them: a switch, a random pick, a drawn pitch and a curve.
TEXT = """
switch_group surface { grass, metal }
parameter force { default = 100 }
bus foley
switch step by surface {
    bus = foley
    pitch = -1 st .. 1 st
    volume by force { 0: -12 dB, 100: 0 dB }
    case grass: random { "[0-3].wav" }
    case metal: random { "[4-7].wav" }
}
event step { play step }
"""

#: At 20,000 events a second, 800 of these sound at once.
SOUND_FRAMES = RATE // 25
GAME_OBJECTS = 100
FRAME_RATE = 50
SECONDS = 5
TARGET_RATE = 20_000
#: Enough for every sound to be mixed, also when a late game catches up.
VOICES = 4096


def measure() -> Iterator[Figure]:
    with built(TEXT, noises(8, SOUND_FRAMES)) as banks:
        with akpy.Engine(banks, offline=True, max_voices=VOICES) as engine:
            posting, directing, mixing = _play_offline(engine)
        yield Figure("post_event", posting * 1e6, "µs", at_most=10)
        yield Figure("update, for each post", directing * 1e6, "µs")
        yield Figure("mixing and ending, for each post", mixing * 1e6, "µs")
        capacity = 1 / (posting + directing + mixing)
        yield Figure(
            "one-shots that one core carries, mixing included", capacity, "a second", at_least=TARGET_RATE
        )
        with akpy.Engine(banks, device="none", max_voices=VOICES) as engine:
            share, late = _play_live(engine)
        yield Figure(
            f"{TARGET_RATE:,} a second in real time: posts that were heard", 100 * share, "%", at_least=100
        )
        yield Figure(
            f"{TARGET_RATE:,} a second in real time: lag after {SECONDS} s", late * 1e3, "ms", at_most=20
        )


def _post_a_frame(
    objects: list[akpy.GameObject], on_end: Callable[[akpy.EndInfo], object] | None = None
) -> None:
    for index in range(TARGET_RATE // FRAME_RATE):
        objects[index % GAME_OBJECTS].post_event("step", on_end=on_end)


def _prepare(engine: akpy.Engine) -> list[akpy.GameObject]:
    engine.load_bank("main")
    return [engine.game_object() for _ in range(GAME_OBJECTS)]


def _play_offline(engine: akpy.Engine) -> tuple[float, float, float]:
    """Return the mean seconds for each post in `post_event`, `update` and `render`, of the median second."""
    objects = _prepare(engine)
    seconds = []
    for _ in range(SECONDS):
        posting = directing = mixing = 0.0
        for _ in range(FRAME_RATE):
            start = time.perf_counter()
            _post_a_frame(objects)
            posted = time.perf_counter()
            engine.update()
            updated = time.perf_counter()
            engine.render(RATE // FRAME_RATE)
            posting += posted - start
            directing += updated - posted
            mixing += time.perf_counter() - updated
        seconds.append((posting, directing, mixing))
    posting, directing, mixing = (
        statistics.median(part) / TARGET_RATE for part in zip(*seconds, strict=True)
    )
    return posting, directing, mixing


def _play_live(engine: akpy.Engine) -> tuple[float, float]:
    """Return the share of the posts that were mixed to their end, and how far the game fell behind."""
    objects = _prepare(engine)
    ends: set[int] = set()
    start, virtual = time.perf_counter(), 0
    for frame in range(SECONDS * FRAME_RATE):
        time.sleep(max(start + frame / FRAME_RATE - time.perf_counter(), 0))
        _post_a_frame(objects, lambda info: ends.add(info.playing_id))
        engine.update()
        virtual += engine.stats().virtual_voices
    late = max(time.perf_counter() - start - SECONDS, 0)
    engine.post_event("step").wait()
    time.sleep(0.1)
    engine.update()
    return (len(ends) - engine.stats().stolen_voices - virtual) / (SECONDS * TARGET_RATE), late

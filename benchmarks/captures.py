"""What a capture costs: the engine's CPU time, the size of two hours, and the time to open those."""

import io
import multiprocessing
import tempfile
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, redirect_stdout
from pathlib import Path

import numpy as np

import akpy
from akpy.capture.kinds import KINDS
from akpy.capture.reader import read_capture
from benchmarks.figures import Figure
from benchmarks.projects import RATE, built, noises
from demos.boy.game import Game
from demos.boy.script import scene as script
from demos.journal import Journal

PROJECT = Path(__file__).parent.parent / "authoring" / "boy"
FRAME_RATE = 60
LIVE_SECONDS, OFFLINE_SECONDS = 25, 60

HOURS = 2

OBJECTS, LOOPS, POSTS_A_FRAME = 200, 200, 3
HEAVY = """
switch_group surface { grass, metal }
parameter speed { range = 0..10 }
attenuation far { volume by distance { 0 m: 0 dB, 200 m: -96 dB } }
bus beds, bus steps
sound hum "0.wav" { loop = forever, bus = beds, attenuation = far, pitch = -3 st .. 3 st, lowpass = 5 kHz }
switch step by surface {
    bus = steps, attenuation = far, pitch by speed { 0: -1 st, 10: 1 st }
    case grass: random { "1.wav", "2.wav" }, case metal: random { "3.wav", "4.wav" }
}
event hum { play hum }
event step { play step }
"""

#: Plays one frame of a game at each step, but for `update()`.
Scene = Callable[[akpy.Engine], Generator[object, None, None]]


def the_boy(engine: akpy.Engine) -> Generator[object, None, None]:
    """His demo, again and again."""
    while True:
        with closing(Game(engine, Journal(engine))) as game:
            for controls in script(game):
                game.update(controls, 1 / FRAME_RATE)
                yield None
        engine.stop_all()


def a_heavy_scene(engine: akpy.Engine) -> Generator[object, None, None]:
    engine.load_bank("main")
    random = np.random.default_rng(1)
    things, places = [engine.game_object() for _ in range(OBJECTS)], random.uniform(-40, 40, (OBJECTS, 3))
    for thing in things[:LOOPS]:
        thing.post_event("hum")
    while True:
        places += random.uniform(-0.05, 0.05, places.shape)
        engine.set_positions(things, places)
        for index in random.integers(OBJECTS, size=POSTS_A_FRAME).tolist():
            things[index].set_switch("surface", ("grass", "metal")[index % 2])
            things[index].set_rtpc("speed", index % 10)
            things[index].post_event("step")
        yield None


class Run:
    def __init__(self, banks: Path, scene: Scene, capture: Path | None, is_live: bool) -> None:
        self.engine = akpy.Engine(banks, offline=not is_live, device="none", seed=1, capture=capture)
        self._frames, self._is_live = scene(self.engine), is_live

    def close(self) -> None:
        self._frames.close()
        self.engine.close()

    def play_a_second(self) -> float:
        """Return the CPU seconds of all threads, less the game's own. A chunk is written, as it would be."""
        engine, in_game, began = self.engine, 0.0, time.process_time()
        for _ in range(FRAME_RATE):
            start = time.thread_time()
            next(self._frames)
            in_game += time.thread_time() - start
            engine.update()
            time.sleep(1 / FRAME_RATE) if self._is_live else engine.render(RATE // FRAME_RATE)
        if (recorder := engine._core.director.syncs.recorder) and not self._is_live:
            recorder.writer.flush()
        return time.process_time() - began - in_game


def _play_live(banks: Path, scene: Scene, capture: Path | None) -> list[float]:
    with redirect_stdout(io.StringIO()), closing(Run(banks, scene, capture, True)) as run:
        return [run.play_a_second() for _ in range(LIVE_SECONDS)]


def added_time(banks: Path, scene: Scene, path: Path, is_live: bool) -> float:
    """Return the percent. So that a busy moment slows both, the runs are side by side, or take turns."""
    if is_live:
        with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
            seconds = list(zip(*pool.map(_play_live, [banks] * 2, [scene] * 2, (None, path)), strict=True))
    else:
        runs = [Run(banks, scene, capture, is_live) for capture in (None, path)]
        with closing(runs[0]), closing(runs[1]):
            seconds = [tuple(run.play_a_second() for run in runs) for _ in range(OFFLINE_SECONDS)]
    # The first second loads the banks.
    plain, captured = np.sum(seconds[1:], axis=0)
    return 100 * float(captured / plain - 1)


def _figures(folder: Path) -> Iterator[Figure]:
    banks, path = folder / "banks", folder / "run.akcap"
    akpy.build(PROJECT, banks)
    with built(HEAVY, noises(1, RATE) + noises(4, RATE // 4)) as heavy:
        for name, its_banks, scene in (("the boy", banks, the_boy), ("a heavy scene", heavy, a_heavy_scene)):
            for manner, is_live in (("live", True), ("offline", False)):
                percent = added_time(its_banks, scene, path, is_live)
                yield Figure(f"{name}, {manner}: CPU time that a capture adds", percent, "%", at_most=5)

    with closing(Run(banks, the_boy, path, is_live=False)) as run:
        for _ in range(HOURS * 3600):
            run.play_a_second()
    yield Figure("two hours of the boy: size", path.stat().st_size / 1e6, "MB", at_most=100)
    start = time.perf_counter()
    capture = read_capture(path)
    yield Figure("two hours of the boy: opening", time.perf_counter() - start, "s", at_most=3)
    for kind in KINDS:
        capture.table(kind.name)
    yield Figure(
        "two hours of the boy: with every table unpacked", time.perf_counter() - start, "s", at_most=3
    )


def measure() -> Iterator[Figure]:
    # The demo prints its captions.
    with tempfile.TemporaryDirectory() as folder:
        figures = _figures(Path(folder))
        while True:
            with redirect_stdout(io.StringIO()):
                figure = next(figures, None)
            if figure is None:
                return
            yield figure

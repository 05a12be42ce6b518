"""How many planted glitches the finder finds, how many it imagines, and how fast it scans."""

import io
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

from akpy.cli.demo import demo
from akpy.profiler.glitches import KINDS, Glitch, Recording, scan
from benchmarks.figures import Figure

Audio = NDArray[np.float32]

ROOT = Path(__file__).parent.parent
RECORDINGS = ROOT.parent / "shared" / "recordings"
SEEDS = (101, 102, 103)
BLOCK = 256

#: A block is audible if it and the blocks on either side each reach this RMS level, over all channels.
AUDIBLE = 10 ** (-60 / 20)


def _drop(audio: Audio, frame: int) -> None:
    audio[frame : frame + BLOCK] = 0


def _repeat(audio: Audio, frame: int) -> None:
    audio[frame : frame + BLOCK] = audio[frame - BLOCK : frame]


def _spike(audio: Audio, frame: int) -> None:
    audio[frame] -= np.copysign(0.1, audio[frame])


#: The kind that each fault should be reported as, and how it is made.
FAULTS: dict[str, tuple[str, Callable[[Audio, int], None]]] = {
    "dropouts": ("dropout", _drop),
    "repeats": ("repeat", _repeat),
    "spikes of -20 dBFS": ("click", _spike),
}


def glitches_in(audio: Audio, rate: int, folder: Path) -> list[Glitch]:
    soundfile.write(folder / "planted.wav", audio, rate, "FLOAT")
    with Recording(folder / "planted.wav") as recording:
        return scan(recording)


def audible_places(audio: Audio, rate: int, random: np.random.Generator) -> list[int]:
    """Draw a place in each quarter of a second, and keep those that are audible and not too close."""
    slots = np.arange(0, len(audio), rate // 4)
    places: list[int] = []
    for frame in (slots + random.integers(rate // 4, size=len(slots))).tolist():
        if BLOCK <= frame <= len(audio) - 2 * BLOCK and (not places or frame - places[-1] > rate // 10):
            power = np.mean(np.square(audio[frame - BLOCK : frame + 2 * BLOCK]).reshape(3, -1), axis=1)
            if power.min() >= AUDIBLE**2:
                places.append(frame)
    return places


def recall(paths: Sequence[Path], fault: str, seeds: Sequence[int], folder: Path) -> tuple[int, int]:
    """Return how many faults were found, as the right kind and within 16 frames, and how many planted."""
    kind, plant = FAULTS[fault]
    found = planted = 0
    for index, path in enumerate(paths):
        clean, rate = soundfile.read(path, dtype="float32", always_2d=True)
        for seed in seeds:
            audio, places = clean.copy(), audible_places(clean, rate, np.random.default_rng([seed, index]))
            for frame in places:
                plant(audio, frame)
            starts = np.array([each.frame for each in glitches_in(audio, rate, folder) if each.kind == kind])
            found += sum(bool(np.any(np.abs(starts - frame) <= 16)) for frame in places)
            planted += len(places)
    return found, planted


def real_recordings() -> list[Path]:
    return sorted(path for path in RECORDINGS.glob("*/*") if path.suffix in (".wav", ".flac", ".ogg", ".mp3"))


def _renders(folder: Path) -> Iterator[Path]:
    for name in sorted(path.parent.name for path in (ROOT / "demos").glob("*/game.py")):
        for seed in SEEDS:
            path = folder / f"{name}-{seed}.wav"
            with redirect_stdout(io.StringIO()):
                demo.main([name, "--seed", str(seed), "--out", str(path)], standalone_mode=False)
            yield path


def _judge(name: str, paths: Sequence[Path], folder: Path, is_clean: bool) -> Iterator[Figure]:
    for fault in FAULTS:
        found, planted = recall(paths, fault, SEEDS, folder)
        target = 99 if fault == "dropouts" else -np.inf
        yield Figure(f"{name}: {fault} found, of {planted:,}", 100 * found / planted, "%", at_least=target)
    counts: Counter[str] = Counter()
    minutes = 0.0
    for path in paths:
        with Recording(path) as recording:
            counts.update(glitch.kind for glitch in scan(recording))
            minutes += recording.position / recording.rate / 60
    for kind in KINDS:
        most = 0 if is_clean and kind in ("dropout", "click") else np.inf
        yield Figure(f"{name}: {kind} in {minutes:.1f} untouched minutes", counts[kind], "", at_most=most)


def _seconds_for_an_hour(render: Path, folder: Path) -> float:
    audio, rate = soundfile.read(render, dtype="float32")
    with soundfile.SoundFile(folder / "hour.wav", "w", rate, 2, "PCM_24") as file:
        while file.frames < 3600 * rate:
            file.write(audio[: 3600 * rate - file.frames])
    start = time.perf_counter()
    with Recording(folder / "hour.wav") as recording:
        scan(recording)
    return time.perf_counter() - start


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        renders = list(_renders(folder))
        yield from _judge("demos", renders, folder, is_clean=True)
        if recordings := real_recordings():
            yield from _judge("recordings", recordings, folder, is_clean=False)
        seconds = _seconds_for_an_hour(renders[0], folder)
        yield Figure("scanning an hour of stereo at 48 kHz", seconds, "s", at_most=30)

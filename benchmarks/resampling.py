"""The quality of the resampler, on rendered tones."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

import akpy
from benchmarks.figures import Figure
from benchmarks.projects import RATE

_AMPLITUDE = 0.5


def measure() -> Iterator[Figure]:
    for rate in 48_000, 44_100, 22_050:
        for hertz in 1000, 8000:
            tone, noise = _split(_played(hertz, 1, rate), hertz * 2 ** (1 / 12))
            yield Figure(
                f"{rate} Hz, a semitone up: signal to noise at {hertz} Hz", _db(tone) - _db(noise), "dB"
            )
        tone, _ = _split(_played(10_000, 1, rate), 10_000 * 2 ** (1 / 12))
        yield Figure(f"{rate} Hz, a semitone up: level of 10000 Hz", _db(tone), "dB")
        if rate > 30_000:
            yield Figure(f"{rate} Hz, an octave up: left of 15000 Hz", _db(_played(15_000, 12, rate)), "dB")


def _played(hertz: int, semitones: int, rate: int) -> NDArray[np.float64]:
    with tempfile.TemporaryDirectory() as name:
        folder, tone = Path(name), _AMPLITUDE * np.sin(2 * np.pi * hertz * np.arange(rate) / rate)
        soundfile.write(folder / "s.wav", tone, rate, "FLOAT")
        text = f'sound s "s.wav" {{ pitch = {semitones} st }}\nevent go {{ play s }}'
        (folder / "tone.ak").write_text(text, encoding="utf-8")
        akpy.build(folder, folder / "banks")
        with akpy.Engine(folder / "banks", offline=True, channels=1) as engine:
            engine.load_bank("main")
            engine.post_event("go")
            engine.update()
            return engine.render(RATE // 10)[200:, 0].astype(np.float64)


def _split(samples: NDArray[np.float64], hertz: float) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return the sine that fits best, and the rest."""
    angles = 2 * np.pi * hertz * np.arange(len(samples)) / RATE
    basis = np.column_stack([np.sin(angles), np.cos(angles)])
    tone = basis @ np.linalg.lstsq(basis, samples)[0]
    return tone, samples - tone


def _db(samples: NDArray[np.float64]) -> float:
    """Against the file's tone."""
    return float(10 * np.log10(2 * np.mean(samples**2) / _AMPLITUDE**2))

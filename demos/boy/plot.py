"""`--plot`: the sound of a run, and below it what the feet and the voice did."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from .. import plot
from ..journal import Journal
from ..output import Trace
from ..plot import AMBER, FAINT, INK, PANEL, WATER, Readings


def draw_plot(path: Path, samples: NDArray[np.float32], rate: int, journal: Journal) -> None:
    readings, heights = plot.readings_of(journal), [1, 3.6, 1, 1.1, 1.5, 1.7]
    with plot.sheet(path, "The boy's scene", heights, len(samples) / rate, journal) as panels:
        wave, spectrum, steps, breaths, phase, intensity = panels
        plot.draw_waveform(wave, samples, rate)
        plot.draw_spectrogram(spectrum, samples, rate, 150, (-104, -45))
        _draw_steps(steps, journal.trace, readings)
        plot.draw_breaths(breaths, journal.trace.entries("breath"))
        _draw_phase_error(phase, readings)
        plot.draw_intensity(intensity, readings, (0.17, 0))


def _draw_steps(axes: Axes, trace: Trace, readings: Readings) -> None:
    wetness = 2 * readings["wetness"] - 1
    axes.fill_between(readings["time"], -1, wetness, color=WATER, alpha=0.3, linewidth=0, label="wetness")
    for foot, low in (("right", 0.08), ("left", -0.8)):
        times = [step["time"] for step in trace.entries("footstep") if step["foot"] == foot]
        axes.vlines(times, low, low + 0.72, color=INK, linewidth=1.2)
    for kind, marker, height in (("jump", "^", 0.45), ("land", "v", -0.45)):
        times = [entry["time"] for entry in trace.entries(kind)]
        axes.plot(times, [height] * len(times), marker, color=AMBER, label=kind)
    axes.set(ylabel="steps", ylim=(-1, 1))
    axes.set_yticks([-0.45, 0.45], ["left", "right"])
    axes.legend(loc="center right", labelspacing=0.1, borderaxespad=0.1, handlelength=1.2)


def _draw_phase_error(axes: Axes, readings: Readings) -> None:
    error = readings["phase_error"].copy()
    # Where it wraps round, no line should cross the panel.
    error[1:][np.abs(np.diff(error)) > 0.5] = np.nan
    axes.axhline(0, color=FAINT, linewidth=0.6)
    axes.plot(readings["time"], error, color=AMBER, linewidth=2, label="run cycle less breath, while he runs")
    axes.set(ylabel="phase error", ylim=(-0.58, 0.58), yticks=[-0.5, 0, 0.5])
    axes.legend(loc="upper center", facecolor=PANEL, edgecolor=PANEL, framealpha=1, frameon=True)

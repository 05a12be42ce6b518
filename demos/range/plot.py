"""`--plot`: the sound of a run, and below it what the graphs did."""

from itertools import pairwise
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from .. import plot
from ..output import Trace
from ..plot import AMBER, FAINT, INK, WATER
from .journal import RangeLog
from .level import MATERIALS

_TAILS = ("inside", "wall", "open")
_CALLS = {"song": ("o", INK), "wings": ("^", WATER), "alarm": ("x", AMBER)}

#: Shots that are further apart, in seconds, are of different bursts.
_PAUSE = 0.5


def draw_plot(path: Path, samples: NDArray[np.float32], rate: int, journal: RangeLog) -> None:
    seconds, trace = len(samples) / rate, journal.trace
    with plot.sheet(path, "The range", [1.3, 3.6, 1.3, 0.9, 1.4, 0.9], seconds, journal, MATERIALS) as panels:
        wave, spectrum, rifle, tails, reactions, birds = panels
        plot.draw_waveform(wave, samples, rate)
        plot.draw_spectrogram(spectrum, samples, rate, 101, (-106, -38))
        _draw_rate_of_fire(rifle, trace)
        _draw_tails(tails, trace)
        _draw_reactions(reactions, trace)
        _draw_birds(birds, trace)


def _draw_rate_of_fire(axes: Axes, trace: Trace) -> None:
    for shooter, colour in (("player", INK), ("comrade", AMBER)):
        times = _times(trace, "shot", shooter=shooter)
        rounds = [(time, 60 / (time - before)) for before, time in pairwise(times) if time - before < _PAUSE]
        axes.plot(*np.reshape(rounds, (-1, 2)).T, ".", color=colour, markersize=4, label=shooter)
    axes.set(ylabel="rounds/min", ylim=(120, 760), yticks=[200, 400, 640])
    axes.legend(loc="lower left", ncols=2, handletextpad=0, columnspacing=0.8)


def _draw_tails(axes: Axes, trace: Trace) -> None:
    for row, place in enumerate(_TAILS):
        for length, width, colour in (("short", 0.5, FAINT), ("long", 1.5, INK)):
            spans = [(time, width) for time in _times(trace, "tail", place=place, length=length)]
            axes.broken_barh(spans, (row - 0.25, 0.5), color=colour, label=None if row else length)
    axes.set(ylabel="tails", ylim=(-0.6, len(_TAILS) - 0.4))
    axes.set_yticks(range(len(_TAILS)), _TAILS)
    axes.legend(loc="lower left", ncols=2, borderaxespad=0.1, handlelength=1.2)


def _draw_reactions(axes: Axes, trace: Trace) -> None:
    for row, (material, colour) in enumerate(MATERIALS.items()):
        axes.vlines(_times(trace, "reaction", material=material), row - 0.38, row + 0.38, color=colour, lw=1)
    axes.set(ylabel="MADDER", ylim=(len(MATERIALS) - 0.4, -0.6))
    axes.set_yticks(range(len(MATERIALS)), list(MATERIALS))


def _draw_birds(axes: Axes, trace: Trace) -> None:
    for call, (marker, colour) in _CALLS.items():
        calls = [(entry["time"], entry["bird"]) for entry in trace.entries("bird") if entry["call"] == call]
        axes.plot(*np.reshape(calls, (-1, 2)).T, marker, color=colour, markersize=4.5, label=call)
    axes.set(ylabel="birds", ylim=(-0.7, 2.7), yticks=[])
    axes.legend(loc="center right", labelspacing=0, borderaxespad=0.1, handletextpad=0)


def _times(trace: Trace, kind: str, **wanted: str) -> list[float]:
    return [entry["time"] for entry in trace.entries(kind) if wanted.items() <= entry.items()]

"""`--plot`: the sound of a run, and below it what the score, the boy and his voice did."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from .. import plot
from ..journal import EMOTIONS, Journal
from ..output import Entry, Trace
from ..plot import AMBER, FAINT, INK, PANEL, WATER

_RED = EMOTIONS["frantic"]
_SECTIONS = {"approach": "#39424d", "waves": "#5a4344", "door": "#5c5a45", "shelter": "#3b5a4d"}


def draw_plot(path: Path, samples: NDArray[np.float32], rate: int, journal: Journal) -> None:
    seconds, trace = len(samples) / rate, journal.trace
    with plot.sheet(path, "The shockwave", [1.2, 3.6, 1.5, 1.1, 1, 1.4], seconds, journal) as panels:
        wave, spectrum, score, boy, breaths, intensity = panels
        plot.draw_waveform(wave, samples, rate)
        plot.draw_spectrogram(spectrum, samples, rate, 30, (-104, -30))
        _draw_score(score, trace, seconds)
        _draw_boy(boy, trace, seconds)
        plot.draw_breaths(breaths, trace.entries("breath"))
        plot.draw_intensity(intensity, plot.readings_of(journal), (0.8, 0.55))


def _draw_score(axes: Axes, trace: Trace, seconds: float) -> None:
    for section, start, end in _spans(trace.entries("section"), seconds):
        axes.axvspan(start, end, ymax=0.4, color=_SECTIONS.get(section["name"], FAINT), linewidth=0)
        axes.text(start + 0.2, 0.2, section["name"], va="center", clip_on=True)
    axes.vlines(_times(trace.entries("bar")), 0, 0.4, color=FAINT, linewidth=0.8)
    swells = [cue for cue in trace.entries("cue") if cue["name"] == "swell"]
    for entries, marker, colour, label in (
        (swells, ">", FAINT, "swell"),
        (trace.entries("blast"), "D", AMBER, "blast"),
        (trace.entries("trigger"), "o", WATER, "trigger"),
    ):
        axes.plot(_times(entries), [0.7] * len(entries), marker, color=colour, label=label)
    axes.set(ylabel="score", ylim=(0, 1))
    axes.set_yticks([0.2, 0.7], ["bars", "cues"])
    axes.legend(loc="upper right", ncols=3, handletextpad=0, columnspacing=0.8)


def _draw_boy(axes: Axes, trace: Trace, seconds: float) -> None:
    changes = sorted(trace.entries("cover") + trace.entries("death"), key=lambda entry: entry["time"])
    spans = [(start, end - start) for entry, start, end in _spans(changes, seconds) if entry.get("exposed")]
    axes.broken_barh(spans, (0, 1), color=_RED, alpha=0.35, linewidth=0, label="in the open")
    steps = _spans(trace.entries("scene"), seconds)
    loads = [(start, end - start) for entry, start, end in steps if entry["step"] == "load"]
    axes.broken_barh(loads, (0, 1), color=FAINT, alpha=0.35, linewidth=0, label="loading")
    axes.vlines(_times(trace.entries("footstep")), 0.3, 0.7, color=INK, linewidth=1)
    deaths = _times(trace.entries("death"))
    axes.plot(deaths, [0.5] * len(deaths), "X", color=_RED, markersize=11, markeredgecolor=PANEL)
    axes.set(ylabel="steps", ylim=(0, 1), yticks=[])
    axes.legend(loc="center right", labelspacing=0.1, borderaxespad=0.1, handlelength=1.2)


def _times(entries: list[Entry]) -> list[float]:
    return [entry["time"] for entry in entries]


def _spans(entries: list[Entry], seconds: float) -> list[tuple[Entry, float, float]]:
    """Each lasts until the next."""
    times = _times(entries)
    return list(zip(entries, times, [*times[1:], seconds], strict=False))

"""What the demos' plots share: the sheet, and the panels of the sound and the voice."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter
from scipy.signal import spectrogram

from .journal import EMOTIONS, Journal, Log, Reading
from .output import Entry, replacing

Readings = dict[str, NDArray[np.float64]]

_PAPER, PANEL, INK, FAINT = "#14171b", "#1b1f25", "#dde2e8", "#8b949f"
WATER, AMBER = "#4fc3dd", "#f0c36a"
_LEVELS = LinearSegmentedColormap.from_list(
    "levels", ["#0b0d10", "#1f2c3c", "#4d6c8a", "#d8b98a", "#fffaf0"], N=40
)
_STYLE: dict[Any, Any] = {
    "font.size": 11,
    "figure.facecolor": _PAPER,
    "axes.facecolor": PANEL,
    "axes.linewidth": 0,
    "axes.labelcolor": INK,
    "text.color": INK,
    "xtick.color": FAINT,
    "ytick.color": FAINT,
    "ytick.labelsize": 9.5,
    "ytick.major.size": 0,
    "legend.frameon": False,
    "legend.fontsize": 10,
}


@contextmanager
def sheet(
    path: Path,
    title: str,
    heights: Sequence[float],
    seconds: float,
    journal: Log,
    legend: Mapping[str, str] = EMOTIONS,
) -> Iterator[list[Axes]]:
    """Yield panels on one time axis, and then mark the stages on them and write the file."""
    with matplotlib.rc_context(_STYLE):
        figure = Figure(figsize=(14, 8.6), dpi=100)
        layout = {"left": 0.075, "right": 0.985, "top": 0.885, "bottom": 0.06, "hspace": 0.09}
        panels = list(figure.subplots(len(heights), sharex=True, height_ratios=heights, gridspec_kw=layout))
        yield panels
        _draw_stages(panels, journal.trace.entries("stage"), seconds)
        for panel in panels[:-1]:
            panel.tick_params(bottom=False)
        panels[-1].set(xlim=(0, seconds), xlabel="seconds")
        figure.align_ylabels()
        figure.text(layout["left"], 0.962, title, size=16, weight="bold")
        patches = [Patch(color=colour, label=name) for name, colour in legend.items()]
        figure.legend(handles=patches, ncols=len(patches), loc="upper right", bbox_to_anchor=(0.99, 0.995))
        with replacing(path) as file:
            figure.savefig(file, format="png")


def readings_of(journal: Journal) -> Readings:
    columns = np.reshape(journal.readings, (-1, len(Reading._fields))).T
    return dict(zip(Reading._fields, columns, strict=True))


def draw_waveform(axes: Axes, samples: NDArray[np.float32], rate: int) -> None:
    starts = np.arange(0, len(samples), max(len(samples) // 2600, 1))
    lows = np.minimum.reduceat(samples.min(axis=1), starts)
    highs = np.maximum.reduceat(samples.max(axis=1), starts)
    axes.fill_between(starts / rate, lows, highs, color=INK, linewidth=0.4)
    limit = max(1.1 * np.abs(samples).max(), 0.55)
    axes.set(ylabel="sound", ylim=(-limit, limit), yticks=[-0.4, 0, 0.4])


def draw_spectrogram(
    axes: Axes, samples: NDArray[np.float32], rate: int, lowest_hz: float, span_db: tuple[float, float]
) -> None:
    # Low notes need a longer window to be told apart.
    size = 2048 if lowest_hz > 100 else 8192
    hertz, times, power = spectrogram(samples.mean(axis=1), rate, "hann", size, noverlap=size - 1024)
    # Bands of equal width in octaves, each the mean of the bins that it holds.
    edges = np.unique(np.searchsorted(hertz, np.geomspace(lowest_hz, 16_000, 150)))
    bands = np.add.reduceat(power[: edges[-1]], edges[:-1]) / np.diff(edges)[:, None]
    # Breath is noise, whose speckle would hide its shape.
    bands = gaussian_filter(bands, 0.8)
    spans = np.linspace(times[0], times[-1], len(times) + 1)
    axes.pcolormesh(spans, hertz[edges] / 1000, 10 * np.log10(bands + 1e-20), cmap=_LEVELS).set_clim(span_db)
    axes.set(yscale="log", ylabel="spectrum, kHz")
    ticks = [tick for tick in (0.06, 0.12, 0.25, 0.5, 1, 2, 4, 8) if 1000 * tick > lowest_hz]
    axes.set_yticks(ticks, map(str, ticks))
    axes.minorticks_off()


def draw_breaths(axes: Axes, breaths: list[Entry]) -> None:
    for index, breath in enumerate(breaths):
        following = breaths[index + 1]["time"] if index + 1 < len(breaths) else np.inf
        length = min(breath["duration"], following - breath["time"])
        height = 0.8 if breath["direction"] == "inhale" else -0.8
        colour = EMOTIONS.get(breath["emotion"], INK)
        axes.bar(breath["time"], height, length, align="edge", color=colour, edgecolor=PANEL, linewidth=0.6)
    axes.set(ylabel="breaths", ylim=(-1, 1))
    axes.set_yticks([-0.4, 0.4], ["out", "in"])


def draw_intensity(axes: Axes, readings: Readings, legend_at: tuple[float, float]) -> None:
    time, lowest, highest = readings["time"], readings["lowest"], readings["highest"]
    style: dict[str, Any] = {"color": FAINT, "alpha": 0.3, "linewidth": 0}
    axes.fill_between(time, 0, lowest, label="ruled out by the clamp", **style)
    axes.fill_between(time, highest, 100, **style)
    axes.plot(time, readings["intensity"], color=INK, linewidth=1.8)
    axes.set(ylabel="intensity", ylim=(-3, 103), yticks=[0, 50, 100])
    axes.legend(loc="lower left", bbox_to_anchor=legend_at, facecolor=PANEL, edgecolor=PANEL, frameon=True)


def _draw_stages(panels: list[Axes], stages: list[Entry], seconds: float) -> None:
    """Labels take turns in two rows, as some stages are narrower than their names."""
    top = panels[0]
    for index, stage in enumerate(stages):
        start, end = stage["time"], stages[index + 1]["time"] if index + 1 < len(stages) else seconds
        for panel in panels:
            panel.axvline(start, color=FAINT, linewidth=0.6, alpha=0.45)
        row, place = 1.08 + 0.4 * (index % 2), top.get_xaxis_transform()
        top.plot([start, end], [row, row], color=FAINT, transform=place, clip_on=False, solid_capstyle="butt")
        top.text((start + end) / 2, row + 0.05, stage["name"], transform=place, ha="center", va="bottom")

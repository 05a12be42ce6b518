"""Draws where the glitches are, and the waveform and spectrogram round some of them."""

from itertools import zip_longest
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator
from numpy.lib.stride_tricks import sliding_window_view
from scipy.signal.windows import blackmanharris

from akpy.model.errors import AkError
from akpy.profiler.glitches.recording import Recording
from akpy.profiler.glitches.scan import KINDS, Glitch, time_text
from akpy.profiler.glitches.track import Samples
from akpy.replacing import replacing

_MOST_DRAWN, _COLUMNS = 12, 3
_WIDTH_INCHES, _HEAD_INCHES, _ROW_INCHES = 14, 2.1, 3.5

#: Of a longer glitch, only the start is drawn.
_LONGEST_SECONDS = 0.5

_INK, _FAINT = "#dde2e8", "#8b949f"
_COLOURS = dict(zip(KINDS, ("#4fc3dd", "#f0c36a", "#b79cf2", "#f2766b"), strict=True))
_LEVELS = LinearSegmentedColormap.from_list("levels", ["#0b0d10", "#1f2c3c", "#4d6c8a", "#d8b98a", "#fffaf0"])
_STYLE: dict[Any, Any] = {
    "font.size": 9.5,
    "figure.facecolor": "#14171b",
    "axes.facecolor": "#1b1f25",
    "axes.linewidth": 0,
    "axes.labelcolor": _FAINT,
    "text.color": _INK,
    "text.parse_math": False,
    "xtick.color": _FAINT,
    "ytick.color": _FAINT,
    "ytick.major.size": 0,
}


def draw(path: Path, recording: Recording, glitches: list[Glitch]) -> None:
    drawn = _chosen(glitches)
    rows = -(-len(drawn) // _COLUMNS)
    height = _HEAD_INCHES + rows * _ROW_INCHES
    with matplotlib.rc_context(_STYLE):
        figure = Figure(figsize=(_WIDTH_INCHES, height), dpi=100)

        def panel(left: float, top: float, width: float, depth: float) -> Axes:
            box = (left / _WIDTH_INCHES, 1 - (top + depth) / height, width / _WIDTH_INCHES, depth / height)
            return figure.add_axes(box)

        overview = panel(0.9, 0.65, 12.8, 1.0)
        _draw_overview(overview, recording, glitches, len(drawn))
        pitch = 13.5 / min(max(len(drawn), 1), _COLUMNS)
        for index, glitch in enumerate(drawn):
            left, top = 0.9 + pitch * (index % _COLUMNS), _HEAD_INCHES + _ROW_INCHES * (index // _COLUMNS)
            panels = panel(left, top + 0.35, pitch - 0.7, 1.05), panel(left, top + 1.72, pitch - 0.7, 1.35)
            _draw_glitch(*panels, recording, glitch)
        _save(figure, path)


def _chosen(glitches: list[Glitch]) -> list[Glitch]:
    """The kinds take turns, each with its longest first, so that a flood of one hides no other."""
    queues = [sorted((it for it in glitches if it.kind == kind), key=lambda it: -it.frames) for kind in KINDS]
    return sorted([glitch for turn in zip_longest(*queues) for glitch in turn if glitch][:_MOST_DRAWN])


def _draw_overview(axes: Axes, recording: Recording, glitches: list[Glitch], drawn: int) -> None:
    seconds = max(recording.frames, 1) / recording.rate
    for row, kind in enumerate(KINDS):
        spans = np.reshape([(it.frame, it.frames) for it in glitches if it.kind == kind], (-1, 2))
        bars = [(start, length) for start, length in spans / recording.rate]
        axes.broken_barh(bars, (row - 0.36, 0.72), color=_COLOURS[kind], linewidth=1.5)
    axes.set(xlim=(0, seconds), ylim=(len(KINDS) - 0.4, -0.6))
    axes.set_yticks(range(len(KINDS)), KINDS)
    for label, colour in zip(axes.get_yticklabels(), _COLOURS.values(), strict=True):
        label.set_color(colour)
    unit = 60 if seconds > 600 else 1
    ticks = unit * np.asarray(MaxNLocator(10, steps=[1, 2, 5, 10]).tick_values(0, seconds / unit))
    axes.set_xticks(ticks[ticks <= seconds])
    digits = slice(None if seconds < 10 else -4)
    axes.xaxis.set_major_formatter(FuncFormatter(lambda x, _: time_text(round(1000 * x), 1000)[digits]))
    axes.set_title(recording.path.name, loc="left", size=15, weight="bold", pad=12)
    count = {0: "no glitches", 1: "1 glitch"}.get(len(glitches), f"{len(glitches):,} glitches")
    axes.set_title(count + (f", {drawn} of them drawn" if drawn < len(glitches) else ""), loc="right", pad=12)


def _draw_glitch(wave: Axes, spectrum: Axes, recording: Recording, glitch: Glitch) -> None:
    rate, colour = recording.rate, _COLOURS[glitch.kind]
    frames = min(glitch.frames, round(_LONGEST_SECONDS * rate))
    near, far = max(3 * frames // 2, 64), max(2 * frames, rate // 10, 1024)
    start = max(glitch.frame - far, 0)
    samples = np.zeros(frames + 2 * far, np.float32)
    heard = recording.read(glitch.frame + frames + far - start, start)[glitch.channels[0]]
    samples[start - glitch.frame + far :][: len(heard)] = heard
    milliseconds = (np.arange(len(samples)) - far) * 1000 / rate
    samples[~np.isfinite(samples)] = np.nan

    shown, inside = slice(far - near, far + frames + near), slice(far - 1, far + frames + 1)
    wave.axvspan(0, milliseconds[far + frames], color=colour, alpha=0.16, linewidth=0)
    wave.plot(milliseconds[shown], samples[shown], color=_INK, linewidth=0.8)
    wave.plot(milliseconds[inside], samples[inside], color=colour, linewidth=1.3)
    wave.margins(x=0, y=0.1)
    wave.locator_params(axis="y", nbins=4)
    wave.set_title(
        f"{glitch.kind} at {time_text(glitch.frame, rate)}", loc="left", color=colour, weight="bold"
    )
    channel = f", channel {glitch.channels[0] + 1}" if len(glitch.channels) < recording.channels else ""
    length = (
        f"{1000 * glitch.frames / rate:.3g} ms" if glitch.frames < rate else f"{glitch.frames / rate:.1f} s"
    )
    wave.set_title(length + channel, loc="right", color=_FAINT, size=9.5)
    _draw_spectrogram(spectrum, np.nan_to_num(samples).clip(-4, 4), rate, milliseconds[0])
    for axes in (wave, spectrum):
        axes.xaxis.set_major_locator(MaxNLocator(6, prune="both"))
        axes.xaxis.set_major_formatter(FuncFormatter(lambda x, _: f"{x:g}" if x else "0 ms"))


def _draw_spectrogram(axes: Axes, samples: Samples, rate: int, first_millisecond: float) -> None:
    # A short window and a linear scale turn a leap into a line from bottom to top.
    size = max(rate // 250, 32)
    window = blackmanharris(size)
    pieces = sliding_window_view(samples, size)[:: max(len(samples) // 600, 1)] * window
    levels = 20 * np.log10(np.abs(np.fft.rfft(pieces, 2 * size)).T / window.sum() + 1e-7)
    left, right = (first_millisecond + 1000 * frame / rate for frame in (size / 2, len(samples) - size / 2))
    image = axes.imshow(levels, _LEVELS, aspect="auto", origin="lower", extent=(left, right, 0, rate / 2000))
    image.set_clim(levels.max() - 90, levels.max())
    axes.set_ylabel("kHz")


def _save(figure: Figure, path: Path) -> None:
    try:
        with replacing(path) as draft:
            figure.savefig(draft, format="png")
    except OSError as error:
        cause = error.strerror or error
        raise AkError(f"cannot write {path}: {cause}; name a file in a writable folder with room") from None

"""`akpy glitches`."""

import json
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from akpy.cli.extras import needing_extra
from akpy.cli.paths import PATH
from akpy.cli.terminal import frame_progress
from akpy.cli.wording import counted
from akpy.model.errors import AkError

if TYPE_CHECKING:
    from akpy.profiler.glitches import Glitch, Recording


@click.command()
@click.argument("path", metavar="F.wav", type=PATH)
@click.option("--json", "as_json", is_flag=True, help="Print a list of {kind, frame, frames}.")
@click.option("--plot", metavar="F.png", type=PATH, help="Draw the glitches. Needs the extra `plot`.")
def glitches(path: Path, as_json: bool, plot: Path | None) -> None:
    """Find dropouts, clicks, repeated blocks and clipping in a recording."""
    from akpy.profiler.glitches import Recording, scan

    draw = _drawer(plot) if plot else None
    with Recording(path) as recording:
        if recording.is_unfinished:
            click.echo(f"warning: {path} holds more audio than its header says; all of it is read", err=True)
        with frame_progress("Scanning", recording.frames) as progress:
            found = scan(recording, progress)
        if as_json:
            rows = [json.dumps({"kind": it.kind, "frame": it.frame, "frames": it.frames}) for it in found]
            click.echo("[" + ",\n ".join(rows) + "]")
        else:
            for glitch in found:
                click.echo(_line(glitch, recording))
            click.echo(_summary(found, recording))
        if plot and draw:
            draw(plot, recording, found)


def _drawer(plot: Path) -> "Callable[[Path, Recording, list[Glitch]], None]":
    """Refuse now what would otherwise fail after the scan."""
    if plot.suffix.lower() != ".png":
        raise AkError(f"{plot} would be a PNG file; give it a name that ends in .png")
    if plot.is_dir() or not plot.parent.is_dir():
        raise AkError(f"cannot write {plot}; name a file in a folder that exists")
    with needing_extra("plot", "--plot"):
        from akpy.profiler.glitches.plot import draw
    return draw


def _line(glitch: "Glitch", recording: "Recording") -> str:
    from akpy.profiler.glitches import time_text

    place = f"{counted(glitch.frames, 'frame')} from frame {glitch.frame:,}"
    if len(glitch.channels) < recording.channels:
        numbers = ", ".join(str(channel + 1) for channel in glitch.channels)
        place += f", in {'channel' if len(glitch.channels) == 1 else 'channels'} {numbers}"
    milliseconds = 1000 * glitch.frames / recording.rate
    return f"{time_text(glitch.frame, recording.rate)}  {glitch.kind:<8} {milliseconds:>8.2f} ms  {place}"


def _summary(found: "list[Glitch]", recording: "Recording") -> str:
    from akpy.profiler.glitches import KINDS, time_text

    counts = Counter(glitch.kind for glitch in found)
    nouns = {"clipping": ("stretch of clipping", "stretches of clipping")}
    parts = [counted(counts[kind], *nouns.get(kind, (kind,))) for kind in KINDS if counts[kind]]
    audio = f"{counted(recording.channels, 'channel')}, {recording.rate:,} Hz"
    length = time_text(recording.frames, recording.rate)
    return f"{recording.path} ({length}, {audio}): {', '.join(parts) or 'no glitches'}"

"""`akpy capture`."""

import json
import math
from collections.abc import Generator, Iterable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from akpy.cli.nodes import nodes_option
from akpy.cli.paths import PATH
from akpy.cli.terminal import frame_progress
from akpy.model.errors import AkError

if TYPE_CHECKING:
    from akpy.profiler.analysis.report import Report
    from akpy.profiler.analysis.run import Run
    from akpy.profiler.analysis.tables import Table
    from akpy.profiler.replay import Replay, Samples


_json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, with no list cut short.")
_top_option = click.option(
    "--top", metavar="N", type=click.IntRange(1), default=10, help="Rows of each list, 10 by default."
)


@click.group()
def capture() -> None:
    """Report on, compare and replay captures."""


@capture.command()
@click.argument("path", metavar="F", type=PATH)
@_top_option
@_json_option
def report(path: Path, top: int, as_json: bool) -> None:
    """Show peaks, faults, and the sounds to look at."""
    from akpy.profiler.analysis.report import report_tables

    found = _read(path)[1]
    if as_json:
        _print_json(found)
    else:
        _print_tables(report_tables(found, top))


@capture.command()
@click.argument("a", type=PATH)
@click.argument("b", type=PATH)
@_top_option
@_json_option
def compare(a: Path, b: Path, top: int, as_json: bool) -> None:
    """Show what changed from A to B, largest differences first."""
    from akpy.profiler.analysis import comparison

    first, second = _read(a), _read(b)
    changes = comparison.compare(first, second)
    for damage in filter(None, (first[1].damage, second[1].damage)):
        click.echo(f"warning: {damage}", err=True)
    if as_json:
        _print_json(changes)
    else:
        click.echo(f"A is {a}\nB is {b}\n")
        _print_tables(comparison.comparison_tables(changes, top))


@capture.command()
@click.argument("path", metavar="F", type=PATH)
@click.option("-o", "--out", metavar="OUT.wav", type=PATH, required=True, help="The WAV file to write.")
@click.option("--banks", metavar="DIR", type=PATH, help="The banks to play, by default the captured folder.")
@click.option(
    "--seconds", metavar="S", type=click.FloatRange(0, 1e9, min_open=True), help="Stop after S seconds."
)
@click.option("--capture", "again", metavar="F2", type=PATH, help="Capture the replay, to compare it with F.")
@nodes_option
@click.option("--json", "as_json", is_flag=True, help="Print the outcome as JSON.")
def replay(
    path: Path, out: Path, banks: Path | None, seconds: float | None, again: Path | None, as_json: bool
) -> None:
    """Render the run again, exactly or against changed banks."""
    from akpy.capture.reader import read_capture
    from akpy.cli.wavfile import MOST_BYTES, write_wav
    from akpy.profiler.analysis.tables import clock_text
    from akpy.profiler.replay import Replay

    run = Replay(read_capture(path), banks, capture_to=again)
    if out.resolve() in (path.resolve(), again and again.resolve()):
        raise AkError(f"{out} is the capture; give the WAV file another name")
    rate = run.sample_rate
    frames = min(run.frames, round(seconds * rate)) if seconds and math.isfinite(seconds) else run.frames
    if frames > (most := MOST_BYTES // (4 * run.channels)):
        raise AkError(f"{out} would pass the 4 GiB that a WAV file holds; give --seconds {most // rate}")
    with closing(_rendered(run, frames)) as blocks:
        frames = write_wav(out, blocks, rate, run.channels)
    is_exact = not (run.calls_only or run.doubts)
    if as_json:
        outcome = {"frames": frames, "sample_rate": rate, "is_exact": is_exact, "calls_only": run.calls_only}
        _print_json({"out": str(out), **outcome, "doubts": run.doubts, "warnings": run.warnings})
        return
    for warning in (*run.doubts, *run.warnings):
        click.echo(f"warning: {warning}", err=True)
    what = (
        "the captured samples"
        if is_exact
        else "a new mix of the game's calls"
        if run.calls_only
        else "the captured run"
    )
    click.echo(f"Wrote {out}: {clock_text(frames / rate)} of {what}.")


def _rendered(run: "Replay", frames: int) -> "Generator[Samples, None, None]":
    done = 0
    with frame_progress("Replaying", frames) as progress:
        for block in run.render():
            yield block[: frames - done]
            if (done := done + len(block)) > frames:
                return
            progress(done)


def _read(path: Path) -> "tuple[Run, Report]":
    from akpy.capture.reader import read_capture
    from akpy.profiler.analysis.report import report_of
    from akpy.profiler.analysis.run import Run

    run = Run(read_capture(path))
    return run, report_of(run)


def _print_tables(tables: "Iterable[Table]") -> None:
    click.echo("\n\n".join(table.text() for table in tables))


def _print_json(value: Any) -> None:
    import attrs

    def finite(_: object, __: object, each: object) -> object:
        return None if isinstance(each, float) and not math.isfinite(each) else each

    click.echo(json.dumps(value, indent=1, default=lambda each: attrs.asdict(each, value_serializer=finite)))

"""What the commands show on standard error: diagnostics and progress."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import click

from akpy.cli.wording import counted
from akpy.model.errors import Diagnostic


def report(diagnostics: Sequence[Diagnostic]) -> None:
    for diagnostic in diagnostics:
        click.echo(str(diagnostic), err=True)
    severities = [diagnostic.severity for diagnostic in diagnostics]
    counts = [counted(severities.count(severity), severity) for severity in sorted(set(severities))]
    if counts:
        click.echo(f"{', '.join(counts)}.", err=True)


@contextmanager
def progress_bar(
    first_stage: str = "Reading the project",
) -> Iterator[Callable[[str, int, int], None] | None]:
    """Give a function of the stage, the count done and the total. In a log there is none."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(first_stage, total=None)
        yield lambda stage, done, total: bar.update(task, description=stage, completed=done, total=total)


@contextmanager
def frame_progress(stage: str, frames: int) -> Iterator[Callable[[int], None]]:
    """Give a function of the frames done, which shows whole per cents."""
    with progress_bar(stage) as progress:
        yield lambda done: progress(stage, 100 * done // max(frames, 1), 100) if progress else None

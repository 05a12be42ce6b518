"""`akpy check` and `akpy build`."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import click

from akpy.cli.nodes import nodes_option
from akpy.cli.wording import counted, size_text
from akpy.model.errors import AkError, Diagnostic, ProjectError


@click.command()
@click.argument("project", metavar="DIR", type=click.Path(path_type=Path, readable=False))
@nodes_option
def check(project: Path) -> None:
    """Report every error and warning, and write nothing."""
    from akpy import builder

    with progress_bar() as progress:
        diagnostics = builder.check(project, progress=progress)
    if any(diagnostic.severity == "error" for diagnostic in diagnostics):
        raise ProjectError(diagnostics)
    report(diagnostics)
    click.echo(f"{project} has no errors.")


@click.command()
@click.argument("project", metavar="DIR", type=click.Path(path_type=Path, readable=False))
@click.option(
    "-o",
    "--out",
    metavar="OUT",
    required=True,
    type=click.Path(path_type=Path, readable=False),
    help="The folder for the banks.",
)
@click.option("--watch", is_flag=True, help="Build again at each change, until Ctrl-C.")
@nodes_option
def build(project: Path, out: Path, watch: bool) -> None:
    """Build the banks, and their IDs as a Python module."""
    from akpy import builder

    if watch:
        with suppress(KeyboardInterrupt):
            _follow(project, out)
        return
    with progress_bar() as progress:
        result = builder.build(project, out, progress=progress)
    report(result.warnings)
    for path in result.written:
        click.echo(f"wrote {path} ({size_text(path.stat().st_size)})")
    for path in result.removed:
        click.echo(f"removed {path}")
    click.echo(f"{counted(len(result.written), 'file')} written, {len(result.up_to_date):,} up to date.")


def _follow(project: Path, out: Path) -> None:
    from akpy.bank.node_modules import node_files, run_again
    from akpy.builder.following import Follower

    with progress_bar() as progress:
        follower = Follower(project, out, also=node_files, on_also_changed=run_again, progress=progress)
    with closing(follower):
        click.echo(f"Watching {project}; Ctrl-C stops.")
        while True:
            try:
                result = follower.step()
            except AkError as error:
                if isinstance(error, ProjectError):
                    report(error.diagnostics)
                else:
                    click.echo(f"error: {error}", err=True)
                click.echo(f"{time.strftime('%X')} not built; {out} is as it was", err=True)
                continue
            if result:
                report(result.warnings)
                deeds = (("wrote", result.written), ("removed", result.removed))
                news = "; ".join(f"{verb} {_names(paths)}" for verb, paths in deeds if paths)
                click.echo(f"{time.strftime('%X')} {news or 'up to date'}")


def _names(paths: Sequence[Path]) -> str:
    return ", ".join(path.name for path in paths) if len(paths) <= 4 else counted(len(paths), "file")


def report(diagnostics: Sequence[Diagnostic]) -> None:
    for diagnostic in diagnostics:
        click.echo(str(diagnostic), err=True)
    severities = [diagnostic.severity for diagnostic in diagnostics]
    counts = [counted(severities.count(severity), severity) for severity in sorted(set(severities))]
    if counts:
        click.echo(f"{', '.join(counts)}.", err=True)


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None] | None]:
    """Give a build's `progress`, which draws on a terminal and stays out of logs."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Reading the project", total=None)
        yield lambda stage, done, total: bar.update(task, description=stage, completed=done, total=total)

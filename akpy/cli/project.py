"""`akpy check` and `akpy build`."""

import gc
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import click

from akpy.cli.nodes import nodes_option
from akpy.cli.paths import PATH
from akpy.cli.terminal import progress_bar, report
from akpy.cli.wording import counted, size_text
from akpy.model.collector import collector_paused
from akpy.model.errors import AkError, ProjectError, has_errors


@click.command()
@click.argument("project", metavar="DIR", type=PATH)
@nodes_option
def check(project: Path) -> None:
    """Report every error and warning, and write nothing."""
    with _last_work(), progress_bar() as progress:
        from akpy import builder

        diagnostics = builder.check(project, progress=progress)
    if has_errors(diagnostics):
        raise ProjectError(diagnostics)
    report(diagnostics)
    click.echo(f"{project} has no errors.")


@click.command()
@click.argument("project", metavar="DIR", type=PATH)
@click.option("-o", "--out", metavar="OUT", required=True, type=PATH, help="The folder for the banks.")
@click.option("--watch", is_flag=True, help="Build again at each change, until Ctrl-C.")
@nodes_option
def build(project: Path, out: Path, watch: bool) -> None:
    """Build the banks, and their IDs as a Python module."""
    if watch:
        with suppress(KeyboardInterrupt):
            _follow(project, out)
        return
    with _last_work(), progress_bar() as progress:
        from akpy import builder

        result = builder.build(project, out, on_progress=progress)
    report(result.warnings)
    for path in result.written:
        click.echo(f"wrote {path} ({size_text(path.stat().st_size)})")
    for path in result.removed:
        click.echo(f"removed {path}")
    click.echo(f"{counted(len(result.written), 'file')} written, {len(result.up_to_date):,} up to date.")


@contextmanager
def _last_work() -> Iterator[None]:
    """Checks and builds make no cycles, and what they keep need not be searched as the process ends."""
    with collector_paused():
        yield
        gc.freeze()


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

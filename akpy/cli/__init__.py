"""The `akpy` command. Each subcommand imports its heavy modules when it runs, so that all start quickly."""

import io
import sys
from collections.abc import Sequence
from typing import NoReturn

import click

from akpy.cli.capture import capture
from akpy.cli.demo import demo
from akpy.cli.doctor import doctor
from akpy.cli.fmt import fmt
from akpy.cli.glitches import glitches
from akpy.cli.graph import graph
from akpy.cli.inspect import inspect
from akpy.cli.lsp import lsp
from akpy.cli.new import new
from akpy.cli.play import play
from akpy.cli.project import build, check
from akpy.cli.studio import studio
from akpy.cli.terminal import report
from akpy.cli.wwise import import_wwise
from akpy.model.errors import AkError, ProjectError

_BAD_INPUT = 1
_INTERRUPTED = 130


@click.group(
    commands=[
        new,
        check,
        fmt,
        build,
        inspect,
        play,
        graph,
        doctor,
        demo,
        glitches,
        capture,
        studio,
        lsp,
        import_wwise,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="akpy-audio", message="akpy %(version)s")
def cli() -> None:
    """Game audio for Python: build .ak projects into banks, and play them."""


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Exit with 0 on success, 1 for a fault in the input, and 2 for a wrong call."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    sys.exit(_run(arguments))


def _run(arguments: Sequence[str] | None) -> int:
    try:
        return int(cli.main(arguments, prog_name="akpy", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except (click.Abort, KeyboardInterrupt):
        click.echo("Interrupted.", err=True)
        return _INTERRUPTED
    except ProjectError as error:
        report(error.diagnostics)
    except AkError as error:
        click.echo(f"error: {error}", err=True)
    except OSError as error:
        subject = f"{error.filename}: " if error.filename else ""
        click.echo(f"error: {subject}{error.strerror or error}", err=True)
    return _BAD_INPUT

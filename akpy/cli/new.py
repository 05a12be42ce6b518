"""`akpy new`."""

import os
import shlex
import subprocess
from pathlib import Path

import click

from akpy.cli.paths import PATH
from akpy.model.errors import AkError


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
def new(folder: Path) -> None:
    """Start a small project that builds and plays at once."""
    from akpy.cli.starter import write_starter

    if folder.exists() and not folder.is_dir():
        raise AkError(f"{folder} is a file; name a new or empty folder")
    if folder.exists() and any(folder.iterdir()):
        raise AkError(f"{folder} is not empty, and nothing in it was changed; name a new or empty folder")
    source = write_starter(folder)
    click.echo(f"Made {source} and its audio. Next:\n")
    for command in (
        ["play", folder, "hello"],
        ["play", folder, "step", "--switch", "surface=wood", "--repeat", "6", "--every", "0.4"],
        ["build", folder, "-o", folder.parent / "banks"],
    ):
        click.echo(f"  {_for_shell(['akpy', *map(str, command)])}")


def _for_shell(words: list[str]) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)

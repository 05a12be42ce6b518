"""The paths that the commands are given."""

import os
from pathlib import Path

import click

#: click checks nothing, as it would take a file that cannot be read for a wrong call, with status 2.
PATH = click.Path(path_type=Path, readable=False)


def refuse_shared_file(**outputs: Path | None) -> None:
    """`outputs` are the files to write, by the names of their options."""
    options: dict[str, str] = {}
    for option, path in outputs.items():
        if path and (first := options.setdefault(os.path.realpath(path), option)) != option:
            raise click.UsageError(f"--{first} and --{option} name the same file; give each its own")

"""`akpy fmt`."""

import difflib
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from akpy.cli.terminal import report
from akpy.cli.wording import counted
from akpy.model.errors import AkError, Diagnostic, ProjectError

_STANDARD_INPUT = "-"
_INPUT_NAME = "<stdin>"


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(readable=False))
@click.option("--check", is_flag=True, help="Write nothing; list what would change, and exit with 1 if any.")
@click.option("--diff", is_flag=True, help="Like --check, but show the changes.")
def fmt(paths: tuple[str, ...], check: bool, diff: bool) -> int:
    """Format .ak files, or all those in folders. The path - is standard input."""
    from akpy.dsl.formatting.files import format_bytes, replace_file
    from akpy.dsl.source import read_source

    if _STANDARD_INPUT in paths:
        if len(paths) > 1:
            raise click.UsageError("'-' stands for standard input, and takes no other path beside it")
        old = sys.stdin.buffer.read()
        new = format_bytes(old, _INPUT_NAME)
        if not (check or diff):
            click.echo(new, nl=False)
        elif new != old:
            _show(_INPUT_NAME, old, new, diff=diff)
            return 1
        return 0

    changed = unchanged = 0
    diagnostics: list[Diagnostic] = []
    faults: list[str] = []
    for path in _sources(paths, faults):
        try:
            old = read_source(path)
            new = format_bytes(old, str(path))
            if new != old and (check or diff):
                _show(str(path), old, new, diff=diff)
            elif new != old:
                replace_file(path, old, new)
                click.echo(f"formatted {path}")
        except ProjectError as error:
            diagnostics += error.diagnostics
        except AkError as error:
            faults.append(str(error))
        except OSError as error:
            faults.append(f"{path}: {error.strerror or error}")
        else:
            changed += new != old
            unchanged += new == old
    for fault in faults:
        click.echo(f"error: {fault}", err=True)
    report(diagnostics)
    deed = "would be formatted" if check or diff else "formatted"
    click.echo(f"{counted(changed, 'file')} {deed}, {unchanged:,} already in shape.", err=diff)
    return int(bool(faults or diagnostics or (changed and (check or diff))))


def _sources(paths: Sequence[str], faults: list[str]) -> Iterator[Path]:
    """Yield each file once, however many ways lead to it."""
    from akpy.dsl.disk import Disk

    found: dict[str, Path] = {}
    for path in map(Path, paths):
        try:
            if not path.exists():
                raise AkError(f"{path} does not exist")
            if not path.is_dir() and path.suffix.lower() != ".ak":
                raise AkError(f"{path} is not an .ak file; to format other text, pipe it into 'akpy fmt -'")
            for file in Disk(path).sources() if path.is_dir() else [path]:
                found.setdefault(os.path.realpath(file), file)
        except AkError as error:
            faults.append(str(error))
    yield from found.values()


def _show(name: str, old: bytes, new: bytes, *, diff: bool) -> None:
    from akpy.dsl.formatting.files import text_of

    if not diff:
        click.echo(f"would format {name}")
        return
    before, after = (
        text_of(data, name).encode(errors="surrogateescape").splitlines(keepends=True) for data in (old, new)
    )
    label = os.fsencode(name)
    for line in difflib.diff_bytes(difflib.unified_diff, before, after, label, label):
        click.echo(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n", nl=False)

"""`akpy import-wwise`."""

from collections import Counter
from pathlib import Path

import click

from akpy.cli.paths import PATH
from akpy.cli.terminal import progress_bar
from akpy.cli.wording import counted


@click.command("import-wwise")
@click.argument("project", metavar="PROJECT", type=PATH)
@click.option(
    "-o",
    "--out",
    metavar="DIR",
    required=True,
    type=PATH,
    help="A new or empty folder for the .ak files, their audio and the report.",
)
@click.option("--platform", metavar="NAME", help="Whose settings to take; Windows, or else the first.")
def import_wwise(project: Path, out: Path, platform: str | None) -> None:
    """Turn a Wwise project (.wproj) into .ak files."""
    from akpy.wwise.importer.report import Outcome
    from akpy.wwise.importer.steps import REPORT, import_project
    from akpy.wwise.importer.summary import headline

    with progress_bar() as progress:
        result = import_project(project, out, platform=platform, progress=progress)
    outcomes = Counter(note.outcome for note in result.notes)
    if missing := len({note.audio or note.item for note in result.notes if note.outcome is Outcome.MISSING}):
        click.echo(f"warning: placeholders stand for {counted(missing, 'missing audio file')}", err=True)
    click.echo(f"Wrote {counted(len(result.files), '.ak file')} to {out}. {headline(result.counts)}")
    click.echo(
        f"{out / REPORT} lists what was approximated ({outcomes[Outcome.APPROXIMATED]:,}) "
        f"and left out ({outcomes[Outcome.LEFT_OUT]:,})."
    )

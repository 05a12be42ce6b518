"""`akpy studio`."""

from contextlib import suppress
from pathlib import Path
from time import sleep

import click

from akpy.cli.extras import needing_extra
from akpy.cli.nodes import nodes_option
from akpy.cli.paths import PATH


@click.command()
@click.argument("project", metavar="DIR", type=PATH)
@click.option(
    "--audio",
    metavar="FOLDER",
    multiple=True,
    type=PATH,
    help="Also read the audio files in this folder outside the project.",
)
@nodes_option
@click.option(
    "--port", type=click.IntRange(0, 65_535), help="By default, the same at each run if it is free."
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option(
    "--capture",
    "captures",
    metavar="F",
    multiple=True,
    type=PATH,
    help="Open a capture in the Profiler view. Give two to compare them.",
)
def studio(
    project: Path, audio: tuple[Path, ...], port: int | None, no_browser: bool, captures: tuple[Path, ...]
) -> None:
    """Open the project in the studio, a local web page."""
    import threading
    import webbrowser

    from akpy.capture.reader import read_capture
    from akpy.studio.libraries import library_folders

    with needing_extra("studio", "the studio"):
        library_folders()
    from akpy.studio.server import Server
    from akpy.studio.views import profiler

    for path in captures:
        read_capture(path)
    with Server(project, port, audio) as server, suppress(KeyboardInterrupt):
        profiler.give(server.studio, [path.absolute() for path in captures])
        url = f"{server.url}#profiler" if captures else server.url
        click.echo(f"The studio is at {url}\nPress Ctrl-C to end it.")
        if not no_browser:
            # With some browsers the call lasts as long as their window.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        while True:
            sleep(3600)

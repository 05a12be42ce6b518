"""`akpy lsp`."""

import os
import sys
from importlib import import_module
from pathlib import Path

import click

from akpy.cli.extras import needing_extra
from akpy.cli.nodes import import_nodes
from akpy.cli.paths import PATH
from akpy.model.errors import AkError


@click.command()
@click.option("--stdio", is_flag=True, expose_value=False, help="Changes nothing; some editors pass it.")
@click.option(
    "--project",
    "projects",
    metavar="DIR",
    multiple=True,
    type=PATH,
    help="Take this folder as one project, whatever it holds.",
)
@click.option(
    "--nodes",
    metavar="MODULE",
    multiple=True,
    help="Import a module, or a .py file, that holds nodes for graphs.",
)
def lsp(projects: tuple[Path, ...], nodes: tuple[str, ...]) -> int:
    """Serve an editor over standard input and output, by the Language Server Protocol."""
    with needing_extra("lsp", "the language server"):
        import_module("pygls.lsp.server")
    for folder in projects:
        if not folder.is_dir():
            raise AkError(f"--project {folder}: there is no such folder; give one that holds .ak files")
    # Whatever a node, an extension or a decoder prints goes to standard error from here on.
    protocol = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    for module in nodes:
        import_nodes(module)

    from akpy.lsp.server import serve

    return serve(protocol, [Path(os.path.normpath(folder.absolute())) for folder in projects])

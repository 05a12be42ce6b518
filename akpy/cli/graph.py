"""`akpy graph`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from akpy.cli.nodes import nodes_option
from akpy.model.errors import AkError, ProjectError, nearest

if TYPE_CHECKING:
    from akpy.model.objects import AudioObject


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path, readable=False))
@click.argument("name")
@click.option("--cost", is_flag=True, help="Compile the graph, and measure the time that each node takes.")
@nodes_option
def graph(folder: Path, name: str, cost: bool) -> None:
    """Print what a graph's generated code does in each step, from a project or from built banks."""
    from akpy.graph.listing import listing
    from akpy.model.graphs import Graph

    objects = _objects_in(folder)
    graphs = {key: each for key, each in objects.items() if isinstance(each, Graph)}
    found = next((each for key, each in graphs.items() if key.lower() == name.lower()), None)
    if found is None:
        if name.lower() in map(str.lower, objects):
            raise AkError(f"{name!r} is not a graph; {_choice(list(graphs))}")
        guess = nearest(name, graphs)
        cure = f"did you mean {guess!r}?" if guess else _choice(list(graphs))
        raise AkError(f"{folder} has no graph named {name!r}; {cure}")
    if not cost:
        click.echo(listing(found), nl=False)
        return
    from akpy.graph.program import Program

    costs = Program(found).costs()
    click.echo(listing(found, costs), nl=False)
    click.echo(f"    # {sum(costs.values()) * 1e9:,.1f} ns in all")


def _choice(names: list[str]) -> str:
    if not names:
        return "there are no graphs here"
    return f"name one of {', '.join(names[:20])}{', ...' if len(names) > 20 else ''}"


def _objects_in(folder: Path) -> "dict[str, AudioObject]":
    from akpy.bank.reader import read_init, survey
    from akpy.model.project import INIT_BANK, Init

    init = folder / f"{INIT_BANK}.bnk"
    if init.exists() and not any(folder.glob("*.ak")):
        banks = (survey(folder / f"{bank.name}.bnk").structure for bank in read_init(init).banks)
        return {each.key: each for bank in banks if not isinstance(bank, Init) for each in bank.objects}
    from akpy.dsl import load_project

    loaded = load_project(folder)
    if any(diagnostic.severity == "error" for diagnostic in loaded.diagnostics):
        raise ProjectError(loaded.diagnostics)
    return dict(loaded.project.objects)

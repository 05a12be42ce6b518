"""`akpy graph`."""

from pathlib import Path

import click

from akpy.cli.nodes import nodes_option
from akpy.cli.paths import PATH


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.argument("name")
@click.option("--cost", is_flag=True, help="Compile the graph, and measure the time that each node takes.")
@nodes_option
def graph(folder: Path, name: str, cost: bool) -> None:
    """Print what a graph's generated code does in each step, from a project or from built banks."""
    from akpy.graph.listing import listing
    from akpy.graph.program import Program
    from akpy.standalone import find_graph

    found, _ = find_graph(folder, name)
    if not cost:
        click.echo(listing(found), nl=False)
        return
    costs = Program(found).costs()
    click.echo(listing(found, costs), nl=False)
    click.echo(f"    # {sum(costs.values()) * 1e9:,.1f} ns in all")

"""Loads a graph to run from Python, for uses other than sound."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from akpy.bank.editions import bank_path
from akpy.bank.faults import blaming
from akpy.bank.reader import check_belonging, read_head, read_init
from akpy.graph.runner import GraphRunner
from akpy.model.errors import AkError, ProjectError, nearest
from akpy.model.graphs import Graph
from akpy.model.objects import AudioObject
from akpy.model.project import INIT_BANK, Init

__all__ = ["GraphRunner", "load_graph"]


def load_graph(folder: str | os.PathLike[str], name: str, *, seed: int = 0, record: int = 0) -> GraphRunner:
    """Compile the graph `name` from a folder of built banks or from a project, and make an instance of it.

    `record` is how many of the latest steps to keep for `trace()`. No audio is read.
    """
    if not isinstance(folder, str | os.PathLike) or not isinstance(name, str):
        raise AkError(f"load_graph takes a folder and a graph's name, not {folder!r} and {name!r}")
    path = Path(folder)
    are_banks = bank_path(path, INIT_BANK).is_file()
    init, objects = _from_banks(path) if are_banks else _from_project(path)
    graphs = {key.lower(): each for key, each in objects.items() if isinstance(each, Graph)}
    if name.lower() not in graphs:
        hint = "; banks hold only the graphs that an event plays" if are_banks else ""
        if close := nearest(name, graphs):
            hint = f"; did you mean `{graphs[close].key}`?"
        raise AkError(f"{path} has no graph `{name}`{hint}")
    return GraphRunner(graphs[name.lower()], init, seed=seed, record=record)


def _from_banks(folder: Path) -> tuple[Init, Mapping[str, AudioObject]]:
    init = read_init(bank_path(folder, INIT_BANK))
    paths = (bank_path(folder, bank.name) for bank in init.banks)
    # A game may have only some of its banks installed.
    return init, {each.key: each for path in paths if path.exists() for each in _objects_in(path, init)}


def _objects_in(path: Path, init: Init) -> Iterator[AudioObject]:
    with blaming(path), path.open("rb") as file:
        _, contents, table = read_head(file)
        check_belonging(path, contents, table, init)
    return iter(contents.objects)


def _from_project(folder: Path) -> tuple[Init, Mapping[str, AudioObject]]:
    from akpy.dsl import load_project  # a game that has banks needs no parser

    loaded = load_project(folder)
    if any(diagnostic.severity == "error" for diagnostic in loaded.diagnostics):
        raise ProjectError(loaded.diagnostics)
    return loaded.project.init, loaded.project.objects

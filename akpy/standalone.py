"""Loads a graph to run from Python, for uses other than sound."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from akpy.bank.editions import Folder, holds_banks
from akpy.bank.faults import blaming
from akpy.bank.reader import check_place, read_head
from akpy.graph.runner import GraphRunner
from akpy.model.errors import AkError, ProjectError, has_errors, nearest
from akpy.model.graphs import Graph
from akpy.model.objects import AudioObject
from akpy.model.project import Init

__all__ = ["GraphRunner", "load_graph"]

_MOST_LISTED = 20


def load_graph(folder: str | os.PathLike[str], name: str, *, seed: int = 0, record: int = 0) -> GraphRunner:
    """Compile the graph `name` from a folder of built banks or from a project, and make an instance of it.

    `record` is how many of the latest steps to keep for `trace()`. No audio is read.
    """
    if not isinstance(folder, str | os.PathLike) or not isinstance(name, str):
        raise AkError(f"load_graph takes a folder and a graph's name, not {folder!r} and {name!r}")
    return GraphRunner(*find_graph(Path(folder), name), seed=seed, record=record)


def find_graph(folder: Path, name: str) -> tuple[Graph, Init]:
    """A graph from a bank is checked only when it is planned, so the nodes of the others are not needed."""
    are_banks = holds_banks(folder)
    init, objects = _from_banks(Folder(folder)) if are_banks else _from_project(folder)
    found = next((each for key, each in objects.items() if key.lower() == name.lower()), None)
    if isinstance(found, Graph):
        return found, init
    graphs = [key for key, each in objects.items() if isinstance(each, Graph)]
    listed = ", ".join(graphs[:_MOST_LISTED]) + (", ..." if len(graphs) > _MOST_LISTED else "")
    cure = f"name one of {listed}" if graphs else "there are no graphs here"
    if found:
        raise AkError(f"{name!r} is not a graph; {cure}")
    if guess := nearest(name, graphs):
        cure = f"did you mean {guess!r}?"
    elif are_banks:
        cure += " (banks hold only the graphs that an event plays)"
    raise AkError(f"{folder} has no graph named {name!r}; {cure}")


def _from_banks(banks: Folder) -> tuple[Init, Mapping[str, AudioObject]]:
    init = banks.init
    paths = (banks.path_of(bank.name) for bank in init.banks)
    # A game may have only some of its banks installed.
    return init, {each.key: each for path in paths if path.exists() for each in _objects_in(path, init)}


def _objects_in(path: Path, init: Init) -> Iterator[AudioObject]:
    with blaming(path), path.open("rb") as file:
        _, contents, _ = read_head(file)
        check_place(path, contents, init)
    return iter(contents.objects)


def _from_project(folder: Path) -> tuple[Init, Mapping[str, AudioObject]]:
    from akpy.dsl import load_project  # a game that has banks needs no parser

    loaded = load_project(folder)
    if has_errors(loaded.diagnostics):
        raise ProjectError(loaded.diagnostics)
    return loaded.project.init, loaded.project.objects

"""What a game would tell graphs of the place, set by hand."""

from collections.abc import Mapping
from typing import Any

from akpy.engine import arguments
from akpy.engine.graphs.surroundings import QUADRANTS, Wall
from akpy.model.errors import AkError
from akpy.model.graphs import Graph
from akpy.model.project import Project


def materials_in(project: Project) -> list[str]:
    """Return those that the graphs ask for."""
    graphs = (each for each in project.objects.values() if isinstance(each, Graph))
    return sorted({node.subject[0] for graph in graphs for node in graph.nodes if node.kind == "material"})


def walls_from(sides: Mapping[str, Mapping[str, Any]]) -> dict[str, Wall]:
    """`sides` have a `material` and a `distance` in metres. Each wall stands square to its side."""
    walls = {}
    for side, wall in sides.items():
        if side not in QUADRANTS:
            raise AkError(f"there is no side {side!r}; use {', '.join(QUADRANTS)}")
        distance = arguments.number(wall["distance"], "a wall's distance", 0, 1000)
        walls[side] = Wall(distance, (0, 90, 180, -90)[QUADRANTS.index(side)], str(wall["material"]))
    if walls:
        walls["nearest"] = min(walls.values(), key=lambda wall: wall.distance)
    return walls

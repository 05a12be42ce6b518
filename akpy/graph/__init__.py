"""Graph nodes and their compiler. These are the names that a module of nodes needs.

Importing them, looking up signatures and checking a graph loads neither numba nor llvmlite.
"""

from akpy.graph.pins import (
    NEVER,
    ON_START,
    Decibels,
    Degrees,
    Hertz,
    Metres,
    Random,
    Seconds,
    Semitones,
    Signal,
    TimeStep,
    Trigger,
)
from akpy.graph.registry import node

__all__ = [
    "NEVER",
    "ON_START",
    "Decibels",
    "Degrees",
    "Hertz",
    "Metres",
    "Random",
    "Seconds",
    "Semitones",
    "Signal",
    "TimeStep",
    "Trigger",
    "node",
]

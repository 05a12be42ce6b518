"""What the director prepares so that the mixer can start a graph's voices by itself."""

from __future__ import annotations

from akpy.mixer.layout import Ptr, Record, record
from akpy.mixer.levels import Node
from akpy.mixer.space import Reference


@record
class Deck(Record):
    """A random container's rules and history. It outlasts the graphs that pick from it."""

    weights: Ptr[float]
    last_picks: Ptr[int]  # for each child, the number of the pick that last took it, or 0
    avoided: int
    shuffles: bool

    picks: int
    passed: int  # the picks before the present pass of a shuffle


@record
class Spread(Record):
    """A random range of one level: in dB for gain, and otherwise as a node has it."""

    level: int
    low: float
    high: float


@record
class Template(Record):
    """A random container (`deck`), a sound (`items`), or else nothing."""

    delay_low: float  # of a sound, in frames: its own and its containers'
    delay_high: float
    deck: Deck
    children: Ptr[Reference]
    child_count: int

    items: Ptr[Reference]  # one for each of its wave's slots, or just one to copy if that has none
    node: Node
    spreads: Ptr[Spread]
    spread_count: int
    skip_low: float  # frames of the source
    skip_high: float
    repeats: int  # unless the wave asks for a loop
    seconds: float
    reports: bool  # whether it sends BEGUN
    successor: Template  # the same sound after a reload

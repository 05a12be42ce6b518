"""The game's own nodes."""

import math

from akpy.graph import Signal, node


@node
def overdrive(signal: Signal, drive: float = 2.0) -> Signal:
    """Round off the peaks."""
    return math.tanh(signal * drive)

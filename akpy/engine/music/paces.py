"""Builds the nodes whose gain is the speed of music."""

from ctypes import addressof

from akpy.engine.music.charts import arrangers_of
from akpy.engine.paths import Path
from akpy.engine.properties import NEUTRAL, Node, curve_of
from akpy.engine.scopes import Scope
from akpy.engine.syncs import Syncs
from akpy.mixer.levels import Level, Term


def pace_of(path: Path, syncs: Syncs, scope: Scope) -> Node:
    factor, terms, memory = 1.0, [], list[object]()
    for _, music in arrangers_of(path):
        speed = music.speed
        factor *= speed.factor
        for curve in speed.curves:
            value, record = syncs.value_of(scope, curve.parameter), curve_of(curve.points)
            terms.append(Term(Level.GAIN, addressof(value.cell), record))
            memory += [value, record]
        for group in dict.fromkeys(state.group for state in speed.states):
            factors = {state.state: state.factor for state in speed.states if state.group == group}
            terms.append(Term(Level.GAIN, addressof(syncs.state_offset(group, factors, 1.0).cell)))
    return Node(None, (factor, *NEUTRAL[1:]), terms, memory)

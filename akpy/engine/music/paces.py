"""The nodes whose gain is the speed of music."""

import math
from ctypes import addressof

from akpy.bank.contents import reached_from
from akpy.engine.music.charts import arrangers_of
from akpy.engine.paths import Path
from akpy.engine.properties import NEUTRAL, Node, curve_of
from akpy.engine.tracks import Track
from akpy.mixer.levels import Level, Term
from akpy.mixer.protocol import Op
from akpy.mixer.records import MAX_PACE
from akpy.model.music import Music, Speed


class Paces:
    """Has a node for each segment of one play, unless nothing that it may come to has a speed."""

    def __init__(self, score: Track, root: Path) -> None:
        self._syncs, self._instance, self._root = score.stage.syncs, score.instance, root
        self.is_paced = False
        self._nodes: dict[Path, Node] = {}
        #: The mixer may still read these.
        self._rebound: list[Node] = []
        self.revise()

    def revise(self) -> None:
        root = self._root
        self._rebound += self._nodes.values()
        self._nodes = {}
        objects = self._instance.event.bank.bank.objects
        definitions = (objects.get(key) for key in reached_from([root.definition.key], objects) | root.keys)
        speeds = [each.speed for each in definitions if isinstance(each, Music) and each.speed != Speed()]
        self.is_paced |= bool(speeds)
        #: The clock never runs faster.
        self.top_speed: float = min(math.prod(sorted(map(_most, speeds))), MAX_PACE)

    def of(self, path: Path) -> Node | None:
        if self.is_paced and path not in self._nodes:
            self._nodes[path] = self._make(path)
        return self._nodes.get(path)

    def rebind(self) -> None:
        """Follow the parameters of the post's new scope. The mixer goes on using the same nodes."""
        for path, node in self._nodes.items():
            self._rebound.append(new := self._make(path))
            if new.term_count:
                terms: int = new.terms  # type: ignore[assignment]
                self._syncs.mixer.send(Op.SET_TERMS, node, terms, count=new.term_count)

    def _make(self, path: Path) -> Node:
        factor, terms, memory = 1.0, [], list[object]()
        for _, music in arrangers_of(path):
            speed = music.speed
            factor *= speed.factor
            for curve in speed.curves:
                value = self._syncs.value_of(self._instance.scope, curve.parameter)
                record = curve_of(curve.points)
                terms.append(Term(Level.GAIN, addressof(value.cell), record))
                memory += [value, record]
            for group in dict.fromkeys(state.group for state in speed.states):
                factors = {state.state: state.factor for state in speed.states if state.group == group}
                terms.append(Term(Level.GAIN, addressof(self._syncs.state_offset(group, factors, 1.0).cell)))
        return Node(None, (factor, *NEUTRAL[1:]), terms, memory)


def _most(speed: Speed) -> float:
    curves = (max(point.y for point in curve.points) for curve in speed.curves)
    factors = speed.factor, *curves, *(state.factor for state in speed.states)
    return math.prod(max(factor, 1.0) for factor in factors)

"""Under which name the engine records each wire of a sheet."""

from akpy.dsl.graphs import tree
from akpy.dsl.graphs.reader import node_key
from akpy.graph.signatures import VALUE
from akpy.studio.views.graph.fitting import edge_feed
from akpy.studio.views.graph.library import Library
from akpy.studio.views.graph.sheet import Box, Feed, Form, Wire

#: Names that stand only for each other are an error, which must not hang the editor.
_MOST_HOPS = 200


class Tracing:
    """Of the graph that plays, or of one use of a graph within it."""

    def __init__(self, library: Library, key: str, outer: "tuple[Tracing, Box] | None" = None) -> None:
        self._library, self._outer, self._nodes = library, outer, library.graphs[key].nodes
        self.key, self.sheet = key, library.sheet(key)
        self._prefix: str = outer[0]._prefix_of(outer[1], key) if outer else ""
        self._names: dict[tuple[int, int], str] = {}
        for node in self._nodes:
            if place := library.loaded.places.get(node_key(key, node.name)):
                self._names[place.line, place.column] = node.name

    def within(self, box: Box) -> "Tracing | None":
        key = self._library.used_by(box)
        return Tracing(self._library, key, (self, box)) if key else None

    def name_of(self, feed: Feed | None) -> str | None:
        """Return `node.pin`, or None for what is a constant in the end."""
        tracing = self
        for _ in range(_MOST_HOPS):
            if not isinstance(feed, Wire):
                break
            box = feed.box
            if box.form is Form.VALUE:
                feed = box.feeds[VALUE]
            elif box.form is Form.INPUT and tracing._outer:
                tracing, use = tracing._outer
                feed = use.feeds.get((box.name or "").lower())
            elif inner := tracing.within(box):
                tracing, feed = inner, edge_feed(inner.sheet, feed.pin)
            else:
                node = tracing._node_of(box)
                return node and f"{tracing._prefix}{node}.{feed.pin}"
        return None

    def _node_of(self, box: Box) -> str | None:
        match box.origin or box.statement:
            case tree.Name() | tree.Test() if box.form is Form.READING:
                text = (box.subject or "").lower()
                return next((n.name for n in self._nodes if text in _spellings(n.name.lower())), None)
            case tree.Input(name=token) | tree.Operation(operator=token) | tree.Test(last=token):
                return self._names.get((token.line, token.column))
            case tree.Call(first=token):
                return self._names.get((token.line, token.column))
        return None

    def _prefix_of(self, use: Box, key: str) -> str:
        """All the copies of one use have its place, and are named `use/node`."""
        copy = self._node_of(use) or ""
        ends = (node.name for node in self._library.graphs[key].nodes if copy.endswith(f"/{node.name}"))
        return self._prefix + copy.removesuffix(max(ends, key=len, default=""))


def _spellings(reading: str) -> tuple[str, str]:
    kind, _, rest = reading.partition(" ")
    return reading, rest if kind in ("parameter", "switch", "state") else reading

"""A sheet as the page draws it."""

from collections.abc import Iterable

from akpy.dsl.graphs.arguments import REAL_TIME
from akpy.graph.pins import Pin
from akpy.model.errors import Diagnostic
from akpy.model.graphs import Type
from akpy.studio.core import Json
from akpy.studio.views.graph.fitting import Typing
from akpy.studio.views.graph.library import Library
from akpy.studio.views.graph.palette import graph_summary, group_of, summary_of
from akpy.studio.views.graph.phrases import SYMBOLS
from akpy.studio.views.graph.sheet import DEFAULT, Box, Form, Wire, made_up
from akpy.studio.views.graph.summaries import SUMMARIES
from akpy.studio.views.graph.tracing import Tracing
from akpy.studio.views.graph.writing import closing_brace

_EDGE_SUMMARIES = {
    Form.INPUT: "input:",
    Form.OUTPUT: "output:",
    Form.DONE: "done when",
    Form.VALUE: "let",
    Form.TEST: "is",
}


class Picture:
    def __init__(self, library: Library, tracing: Tracing) -> None:
        self._library, self._tracing, self._sheet = library, tracing, tracing.sheet
        self._ids, self._typing = self._sheet.ids(), Typing(self._sheet)
        document = self._sheet.document
        self._line = self._sheet.items[-1].first.line
        self._start = document.offset(self._line, 1)
        self._end = closing_brace(document.text, document.span(self._sheet.items[-1].first)[0]) + 1

    def draw(self, diagnostics: Iterable[Diagnostic]) -> Json:
        key, document = self._tracing.key, self._sheet.document
        path = self._library.loaded.places[key].path
        problems: dict[Box | None, list[Json]] = {}
        for each in diagnostics:
            if each.place.path == path and each.place.line <= len(document.lines):
                offset = document.offset(each.place.line, each.place.column)
                if self._start <= offset < self._end:
                    problem = {"severity": each.severity, "message": each.message}
                    problems.setdefault(self._blamed(offset, each.message), []).append(problem)
        return {
            "key": key,
            "summary": graph_summary(self._library, key),
            "path": document.path,
            "version": document.version,
            "line": self._line,
            "text": document.text[self._start : self._end],
            "nodes": [self._node(box) | {"problems": problems.get(box, [])} for box in self._ids],
            "problems": problems.get(None, []),
        }

    def _span(self, box: Box) -> tuple[int, int]:
        part = box.statement or box.origin
        assert part
        return self._sheet.span(part)

    def _blamed(self, offset: int, message: str) -> Box | None:
        """A wrong wire is reported where its source is written, but is the fault of the box that takes it."""
        around = [box for box in self._ids if self._span(box)[0] <= offset < self._span(box)[1]]
        around.sort(key=lambda box: self._span(box)[1] - self._span(box)[0])
        for box in around:
            for pin, expression in box.written.items():
                starts = (f"'{pin}' of", f"'{SYMBOLS.get(box.kind, box.kind)}' t")
                if self._sheet.span(expression)[0] == offset and message.lower().startswith(starts):
                    return box
        return around[0] if around else None

    def _node(self, box: Box) -> Json:
        signature, used = box.signature, self._library.used_by(box)
        if used:
            group, summary = "graph", graph_summary(self._library, used)
        elif box.form in _EDGE_SUMMARIES:
            group, summary = "edge", SUMMARIES[_EDGE_SUMMARIES[box.form]]
        else:
            is_known = signature.function is not made_up
            group, summary = (group_of(signature), summary_of(signature)) if is_known else ("unknown", "")
        asks = signature.subject.name.lower() if signature.subject and box.form is Form.CALL else None
        strays = [Pin(pin, None, default=0.0) for pin in box.feeds if not box.input(pin)]
        strays = [pin for pin in strays if pin.name != (DEFAULT if box.form is Form.INPUT else REAL_TIME)]
        return {
            "id": self._ids[box],
            "form": box.form,
            "kind": box.kind,
            "symbol": SYMBOLS.get(box.kind),
            "name": box.name,
            "group": group,
            "summary": summary,
            "graph": used,
            "asks": "material" if box.form is Form.TEST else asks,
            "subject": box.subject and box.subject.replace("`", "").strip('"'),
            "default": box.feeds.get(DEFAULT) if box.form is Form.INPUT else None,
            "realTime": box.feeds.get(REAL_TIME) == "true" if signature.takes_time_step or used else None,
            "points": box.points if signature.takes_points else None,
            "inputs": [self._input(box, pin) for pin in (*signature.inputs, *strays)],
            "outputs": [self._output(Wire(box, pin.name.lower())) for pin in signature.outputs],
            "span": [each - self._start for each in self._span(box)],
        }

    def _input(self, box: Box, pin: Pin) -> Json:
        feed, kind = box.feeds.get(pin.name.lower()), self._typing.taken_by(box, pin)
        return {
            "name": pin.name.lower(),
            "type": kind,
            "unit": pin.unit,
            "default": _default(pin, kind),
            "constant": feed if isinstance(feed, str) else None,
            "from": {"node": self._ids[feed.box], "pin": feed.pin} if isinstance(feed, Wire) else None,
        }

    def _output(self, wire: Wire) -> Json:
        kind, unit = self._typing.of(wire)
        return {"name": wire.pin, "type": kind, "unit": unit, "trace": self._tracing.name_of(wire)}


def _default(pin: Pin, kind: Type | None) -> str | None:
    if pin.default is None:
        return None
    if kind is Type.TRIGGER:
        return "on_start" if pin.follows_start else "every step" if pin.default else "never"
    if kind is Type.BOOLEAN:
        return "true" if pin.default else "false"
    return f"{pin.default:.5g} {pin.unit.value if pin.unit else ''}".strip()

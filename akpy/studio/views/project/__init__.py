"""The Project view: all that the project declares, its waveforms, and its curves."""

from collections.abc import Callable
from functools import lru_cache

from akpy.model.collector import collector_paused
from akpy.studio.core import Json, Studio
from akpy.studio.hub import Encoded
from akpy.studio.text import Edit
from akpy.studio.views.project.curves import WrittenCurve, curves_in
from akpy.studio.views.project.details import details_of
from akpy.studio.views.project.outline import Outline
from akpy.studio.views.project.sounds import sound_rows
from akpy.studio.views.project.waveforms import Waveforms


def attach(studio: Studio) -> None:
    calls = _Calls(studio)
    # Three threads, so that selecting waits for neither a long list nor a long file.
    studio.hub.serve("project", calls.outline)
    studio.hub.serve("project", calls.describe, calls.set_point, calls.add_point, calls.remove_point)
    studio.hub.serve("project", calls.peaks)


def _rows(outline: Outline) -> Encoded:
    return Encoded({"nodes": outline.rows(), "sounds": sound_rows(outline)})


class _Calls:
    def __init__(self, studio: Studio) -> None:
        self._workspace, self._documents = studio.workspace, studio.documents
        self._outline_of = lru_cache(1)(Outline)
        self._rows_of = lru_cache(1)(_rows)
        self._waveforms = Waveforms(studio.workspace.bounds)

    def outline(self) -> Encoded:
        with collector_paused():
            return self._rows_of(self._outline_of(self._workspace.snapshot))

    def describe(self, id: str) -> Json | None:
        """Return None for what is no longer there."""
        outline = self._outline_of(self._workspace.current())
        return details_of(outline, outline.nodes[id], self._documents) if id in outline.nodes else None

    def peaks(self, key: str, start: float, end: float, columns: int) -> list[Json]:
        return self._waveforms.peaks(self._workspace.snapshot, key, start, end, columns)

    def set_point(self, curve: Json, index: int, x: float, y: float, shape: str) -> Json:
        return self._edit(curve, "Change a point of", lambda written: written.set(index, x, y, shape))

    def add_point(self, curve: Json, x: float, y: float) -> Json:
        return self._edit(curve, "Add a point to", lambda written: written.add(x, y))

    def remove_point(self, curve: Json, index: int) -> Json:
        return self._edit(curve, "Remove a point from", lambda written: written.remove(index))

    def _edit(self, curve: Json, verb: str, change: Callable[[WrittenCurve], list[Edit]]) -> Json:
        """`curve` has the `path` and `version` of a file, and the curve's `number` in it."""
        document = self._documents.open(curve["path"], curve["version"])
        written = WrittenCurve(document, *curves_in(document)[curve["number"]])
        return {"version": self._documents.edit(document, change(written), f"{verb} {written.title}").version}

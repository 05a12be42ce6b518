"""What all views share, and the calls and topics of the frame around them."""

import importlib
import os
from collections.abc import Iterable
from contextlib import ExitStack
from typing import Any

from akpy.model.curves import Shape
from akpy.model.errors import Diagnostic
from akpy.studio.confinement import Bounds
from akpy.studio.documents import Documents
from akpy.studio.hub import Hub
from akpy.studio.player import Player
from akpy.studio.text import Document
from akpy.studio.views import VIEWS
from akpy.studio.workspace import Snapshot, Workspace

Json = dict[str, Any]

#: A page can show no more, and one slip can bring an error for every sound.
_MOST_PROBLEMS = 1000
_SHAPE_STEPS = 128


class Studio:
    def __init__(self, bounds: Bounds) -> None:
        self.root = bounds.root
        self.hub = Hub()
        self.workspace = Workspace(bounds)
        self.documents = Documents(self.root, self._on_step)
        #: What a view has to end when the studio does.
        self.closing = ExitStack()
        self.closing.callback(self.workspace.close)
        self.player = Player(self.hub, self.workspace)
        self.closing.callback(self.player.close)

        files = _Files(self)
        self.hub.serve("files", files.open, files.save, self.documents.undo, self.documents.redo)
        self.hub.serve("files", files.check)
        self.hub.publish("views", VIEWS)
        self.hub.publish("shapes", _shapes())
        self.hub.publish("history", self.documents.history())
        self.workspace.listeners.append(self._on_snapshot)
        for view in VIEWS:
            importlib.import_module(f"akpy.studio.views.{view.name}").attach(self)
        self.workspace.start()

    def close(self) -> None:
        self.hub.close()
        self.closing.close()

    def problems(self, diagnostics: Iterable[Diagnostic]) -> list[Json]:
        """Return diagnostics as the page takes them, errors first."""
        return [
            {
                "severity": each.severity,
                "message": each.message.replace(f"{self.root}{os.sep}", ""),
                "path": self.workspace.relative(each.place.path),
                "line": each.place.line,
                "column": each.place.column,
            }
            for each in sorted(diagnostics, key=lambda each: each.severity)[:_MOST_PROBLEMS]
        ]

    def _on_step(self, path: str) -> None:
        self.workspace.touch(path)
        self.hub.publish("history", self.documents.history())

    def _on_snapshot(self, snapshot: Snapshot) -> None:
        status = {
            "name": self.root.name,
            "revision": snapshot.revision,
            "files": {path: document.version for path, document in snapshot.documents.items()},
            "problems": self.problems(snapshot.diagnostics),
            "unread": snapshot.unread,
            "fault": snapshot.fault,
        }
        self.hub.publish("project", status)


class _Files:
    def __init__(self, studio: Studio) -> None:
        self._studio, self._documents = studio, studio.documents

    def open(self, path: str) -> Json:
        return _shown(self._documents.open(path))

    def save(self, path: str, version: str, text: str) -> Json:
        return _shown(self._documents.save(path, version, text))

    def check(self, drafts: dict[str, str]) -> list[Json]:
        if self._studio.workspace.current().fault:  # the page shows that already
            return []
        texts = {path: text.encode(errors="replace") for path, text in drafts.items()}
        return self._studio.problems(self._studio.workspace.check(texts)[1])


def _shapes() -> dict[str, list[float]]:
    """Return how far each shape of a curve has come, at even steps."""
    steps = [step / _SHAPE_STEPS for step in range(_SHAPE_STEPS + 1)]
    return {shape.name.lower(): list(map(shape.progress, steps)) for shape in Shape}


def _shown(document: Document) -> Json:
    return {"path": document.path, "version": document.version, "text": document.text}

"""The projects that an editor has open, and their diagnostics."""

import asyncio
import logging
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from lsprotocol import types
from pygls import uris
from pygls.lsp.server import LanguageServer

from akpy.dsl.syntax import Token
from akpy.lsp.project import Project, path_of
from akpy.lsp.roots import holds_sources, root_of
from akpy.model.errors import Diagnostic

_PAUSE_SECONDS = 0.15  # in the typing, before a check
_LOOK_SECONDS = 0.25

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}
_MARKED = re.compile(r'"[^"]*"?|`[^`]*`?|[-+]?[\d.]*\d(?: ?(?:%|[^\W\d]+))?|\w+|.?')

_logger = logging.getLogger("akpy")


def path_at(uri: str) -> Path | None:
    """Return None for what is no file."""
    path = uris.to_fs_path(uri)
    return Path(path) if path else None


class Workspace:
    """All of it runs on the server's event loop."""

    def __init__(self, server: LanguageServer, given: Iterable[Path]) -> None:
        self._server, self._given = server, list(given)
        self.projects: dict[Path, Project] = {}
        #: The open files, each with its URI as the editor spells it, and the root of its project.
        self._open: dict[Path, tuple[str, Path]] = {}
        self._shown: dict[Project, dict[str, list[types.Diagnostic]]] = {}
        self._timer: asyncio.TimerHandle | None = None

    @property
    def encoding(self) -> str:
        encoding = self._server.workspace.position_encoding or "utf-16"
        return encoding.value if isinstance(encoding, types.PositionEncodingKind) else encoding

    def arrange(self) -> None:
        """Keep the projects of the open files, and the editor's folders that are projects themselves."""
        own = [self._root_of(folder / "any.ak") for folder in self._folders() if holds_sources(folder)]
        roots = {*self._given, *own, *(root for _, root in self._open.values())}
        for root in self.projects.keys() - roots:
            self._publish(self.projects[root], ())
            del self._shown[self.projects[root]]
            self.projects.pop(root).close()
        for root in roots - self.projects.keys():
            self.projects[root] = Project(root, self.encoding, is_alone=root in self._open)
        self._check_in(0)

    def open(self, uri: str) -> None:
        if path := path_at(uri):
            root = self._root_of(path)
            self._open[path] = uri, root
            # Its project may have turned out to hold what seemed to be others.
            moved = [each for each, (_, old) in self._open.items() if root in old.parents and old != each]
            self._open.update((each, (self._open[each][0], self._root_of(each))) for each in moved)
            self.arrange()
            for each in (path, *moved):
                self.change(self._open[each][0])
            self._check_in(0)

    def change(self, uri: str) -> None:
        if found := self.find(uri):
            project, path = found
            project.edit(path, self._server.workspace.get_text_document(uri).source)
            self._check_in(_PAUSE_SECONDS)

    def close(self, uri: str) -> None:
        if (path := path_at(uri)) and path in self._open:
            self.projects[self._open.pop(path)[1]].edit(path, None)
            self.arrange()

    def end(self) -> None:
        if self._timer:
            self._timer.cancel()
        while self.projects:
            self.projects.popitem()[1].close()

    def find(self, uri: str) -> tuple[Project, Path] | None:
        path = path_at(uri)
        if path and path in self._open:
            return self.projects[self._open[path][1]], path
        return next(
            ((each, path) for each in self.projects.values() if path and path in each.disk.sources()), None
        )

    def at(self, uri: str, position: types.Position) -> tuple[Project, Path, int] | None:
        """Return the offset too, in a project that has caught up with the disk."""
        if found := self.find(uri):
            project, path = found
            project.look()
            return project, path, project.text(path).offset_at(position)
        return None

    def uri_of(self, path: Path) -> str:
        return self._open[path][0] if path in self._open else uris.from_fs_path(str(path)) or ""

    def location(self, project: Project, token: Token) -> types.Location:
        return types.Location(self.uri_of(path_of(token)), project.text(path_of(token)).range_of(token))

    def _folders(self) -> list[Path]:
        workspace = self._server.workspace
        named = [folder.uri for folder in workspace.folders.values()] or [workspace.root_uri or ""]
        return [path for uri in named if (path := path_at(uri))]

    def _root_of(self, path: Path) -> Path:
        if given := [folder for folder in self._given if folder in path.parents]:
            return max(given, key=lambda folder: len(folder.parts))
        known = (root for root, project in self.projects.items() if path in project.disk.sources())
        return min(known, key=lambda root: len(root.parts), default=None) or root_of(path, self._folders())

    def _check_in(self, seconds: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(seconds, self._check)

    def _check(self) -> None:
        for project in self.projects.values():
            try:
                if project.look():
                    self._publish(project, project.diagnose())
            except Exception:
                _logger.exception("akpy failed to check %s", project.disk.folder)
        self._check_in(_LOOK_SECONDS)

    def _publish(self, project: Project, diagnostics: Iterable[Diagnostic]) -> None:
        found: dict[str, list[types.Diagnostic]] = defaultdict(list)
        for each in diagnostics:
            path = Path(each.place.path)
            found[self.uri_of(path)].append(_marked(project, path, each))
        shown, self._shown[project] = self._shown.get(project, {}), dict(found)
        # An open file always gets an answer, so that the editor knows which of its versions is checked.
        opened = {self.uri_of(path) for path in project.disk.buffers}
        documents = self._server.workspace
        for uri in sorted({*shown, *found, *opened}, key=lambda uri: (uri in opened, uri in found, uri)):
            if uri in opened or found[uri] != shown.get(uri):
                version = documents.get_text_document(uri).version if uri in opened else None
                self._server.text_document_publish_diagnostics(
                    types.PublishDiagnosticsParams(uri, found[uri], version)
                )


def _marked(project: Project, path: Path, diagnostic: Diagnostic) -> types.Diagnostic:
    text, place = project.text(path), diagnostic.place
    word = _MARKED.match(place.text, place.column - 1)
    ends = (
        text.offset(place.line, column) for column in (place.column, word.end() + 1 if word else place.column)
    )
    return types.Diagnostic(
        text.range(*ends), diagnostic.message, _SEVERITIES[diagnostic.severity], source="akpy"
    )

"""What the page asks of the editor. All of it runs on one thread."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from akpy.dsl.names import written
from akpy.dsl.paths import AUDIO_SUFFIXES
from akpy.model.errors import AkError, Diagnostic
from akpy.studio.core import Json, Studio
from akpy.studio.text import Document, Edit
from akpy.studio.views.graph import palette
from akpy.studio.views.graph.editing import Editor, checked_name
from akpy.studio.views.graph.fitting import Fitting
from akpy.studio.views.graph.library import Library
from akpy.studio.views.graph.picture import Picture
from akpy.studio.views.graph.sheet import Box, Sheet, Wire
from akpy.studio.views.graph.tracing import Tracing
from akpy.studio.views.graph.writing import new_graph
from akpy.studio.workspace import Snapshot

_MOST_FILES = 5000


class Calls:
    def __init__(self, studio: Studio) -> None:
        self._studio = studio
        self._known: tuple[Snapshot, Library] | None = None

    def graphs(self) -> list[Json]:
        library = self._library()
        places, relative = library.loaded.places, self._studio.workspace.relative
        keys = sorted(library.graphs, key=lambda key: (places[key].path, places[key].line))
        return [{"key": key, "path": relative(places[key].path)} for key in keys]

    def draw(self, key: str, through: list[str]) -> Json:
        """Draw the graph `key`, or the one that is reached from it through the nodes of those ids."""
        library = self._library()
        library.sheet(key)
        tracing, trail = Tracing(library, key), [key]
        for id_ in through:
            use = next((box for box, each in tracing.sheet.ids().items() if each == id_), None)
            if not (inner := use and tracing.within(use)):
                break
            tracing = inner
            trail.append(inner.key)
        graph = library.graphs[key]
        probes = [
            {"label": n.subject[0], "trace": f"{n.name}.value"} for n in graph.nodes if n.kind == "probe"
        ]
        inputs = [{"name": e.name, "type": e.default.type, "value": e.default.value} for e in graph.inputs]
        assert self._known
        picture = Picture(library, tracing).draw(self._known[0].diagnostics)
        return picture | {"trail": trail, "probes": probes, "inputs": inputs}

    def choices(self, key: str) -> Json:
        library = self._library()
        folder = (self._studio.root / library.sheet(key).document.path).parent
        subjects = palette.subjects(library)
        subjects["object"] += sorted(islice(_audio_under(folder), _MOST_FILES))
        return {"entries": list(palette.entries(library, key)), "subjects": subjects}

    def fits(self, key: str, node: str, pin: str, is_output: bool) -> dict[str, dict[str, str | None]]:
        """For each pin that the other end of a wire could go to, return why it cannot, or None."""
        library = self._library()
        sheet = library.sheet(key)
        held, fitting = sheet.find(node), Fitting(sheet, library.needs)
        answers: dict[str, dict[str, str | None]] = {}
        for box, id_ in sheet.ids().items():
            for each in box.signature.inputs if is_output else box.signature.outputs:
                name = each.name.lower()
                ends = (Wire(held, pin), box, name) if is_output else (Wire(box, name), held, pin)
                answers.setdefault(id_, {})[name] = fitting.objection(*ends)
        return answers

    def edit(self, key: str, version: str, change: dict[str, Any]) -> Json:
        """Save one change. Return the ids that it has changed, and that of the node which it has made."""
        editor = Editor(self._library(), key)
        sheet, before = editor.sheet, editor.sheet.ids()
        if sheet.document.version != version:
            raise AkError(f"{sheet.document.path} has changed meanwhile; make the change again")
        label, made = _apply(editor, change)
        self._save(sheet.document, editor.edits(), f"{label} in {key}", may_break=change["do"] == "delete")
        after = sheet.ids()
        return {"ids": {id_: after.get(box) for box, id_ in before.items()}, "made": made and after.get(made)}

    def create(self, name: str, path: str) -> str:
        name = checked_name(name)
        if name.lower() in self._library().taken_names:
            raise AkError(f"there is already a node or an audio object named '{name}'; choose another name")
        document = self._studio.documents.open(path)
        text = document.text
        gap = "\n" * (2 - text[-2:].count("\n") if text.endswith("\n") else 2) if text else ""
        edit = Edit(len(text), len(text), gap + new_graph(name, ["done when on_stop"]))
        self._save(document, [edit], f"Add the graph {written(name)}")
        return name

    def _library(self) -> Library:
        snapshot, root = self._studio.workspace.current(), self._studio.root
        if not self._known or self._known[0] is not snapshot:
            documents = {str(root / path): document for path, document in snapshot.documents.items()}
            self._known = snapshot, Library(snapshot.loaded, documents)
        return self._known[1]

    def _save(self, document: Document, edits: list[Edit], label: str, *, may_break: bool = False) -> None:
        """Refuse what brings an error, since a watching engine would stop following the edits."""
        workspace = self._studio.workspace
        if not may_break:
            old = _errors(workspace.snapshot.diagnostics)
            new = _errors(workspace.check({document.path: document.edited(edits).data})[1])
            if new.total() >= old.total() and (fresh := new - old):
                raise AkError(next(iter(fresh)))
        self._studio.documents.edit(document, edits, label)


def _audio_under(folder: Path) -> Iterator[str]:
    """Leave out what is hidden, as a glob does."""
    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = (name for name in subfolders if not name.startswith("."))
        for name in names:
            if name.lower().endswith(AUDIO_SUFFIXES) and not name.startswith("."):
                yield Path(parent, name).relative_to(folder).as_posix()


def _errors(diagnostics: Iterable[Diagnostic]) -> Counter[str]:
    """Leave out the lines that a message cites, as an edit moves them."""
    return Counter(
        re.sub(r"( on line |\.ak:)\d+", "", e.message) for e in diagnostics if e.severity == "error"
    )


def _apply(editor: Editor, change: dict[str, Any]) -> tuple[str, Box | None]:
    """Return a label for the history, and the box that is new."""
    find = editor.sheet.find
    match change:
        case {"do": "add", "kind": str(kind), "subject": list(subject)}:
            held = change.get("joined")
            other = find(held["node"]) if held else None
            box = editor.add(kind, subject)
            if held and other:
                _join(editor, box, other, held["pin"], is_output=held["isOutput"])
            return f"Add {kind.rstrip(':')}", box
        case {"do": "wire", "source": str(source), "output": str(output), "node": str(node), "pin": str(pin)}:
            ends, left = (find(source), output, find(node), pin), change.get("leaving")
            if left:
                editor.unwire(find(left["node"]), left["pin"])
            editor.wire(*ends)
            return f"Wire {pin}", None
        case {"do": "unwire", "node": str(node), "pin": str(pin)}:
            editor.unwire(find(node), pin)
            return f"Unwire {pin}", None
        case {"do": "constant", "node": str(node), "pin": str(pin), "text": str(text)}:
            editor.set_constant(find(node), pin, text)
            return f"Set {pin}", None
        case {"do": "subject", "node": str(node), "text": str(text)}:
            editor.set_subject(find(node), text)
            return f"Choose {text}", None
        case {"do": "points", "node": str(node), "points": list(points)}:
            editor.set_points(find(node), points)
            return "Edit a curve", None
        case {"do": "rename", "node": str(node), "name": str(name)}:
            editor.rename(find(node), name)
            return f"Name {name}", None
        case {"do": "delete", "nodes": list(nodes)}:
            editor.delete(_all(editor.sheet, nodes))
            return "Delete", None
        case {"do": "collapse", "nodes": list(nodes), "name": str(name)}:
            return f"Collapse into {name}", editor.collapse(_all(editor.sheet, nodes), name)
    raise AkError(f"the graph editor has no change '{change.get('do')}' of that form")


def _all(sheet: Sheet, ids: list[str]) -> list[Box]:
    return [sheet.find(each) for each in ids]


def _join(editor: Editor, box: Box, other: Box, pin: str, *, is_output: bool) -> None:
    """Wire the first pin of a new box that fits."""
    reasons = []
    for each in box.signature.inputs if is_output else box.signature.outputs:
        name = each.name.lower()
        try:
            return editor.wire(other, pin, box, name) if is_output else editor.wire(box, name, other, pin)
        except AkError as error:
            reasons.append(str(error))
    raise AkError(reasons[0] if reasons else f"'{box.kind}' has no pin for this wire")

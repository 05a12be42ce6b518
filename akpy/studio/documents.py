"""Opening and saving the project's source files, with one history of undo for all views."""

import threading
from collections import deque
from collections.abc import Callable, Iterable
from pathlib import Path

from attrs import frozen

from akpy.dsl import saving
from akpy.model.errors import AkError
from akpy.studio.confinement import resolve
from akpy.studio.text import Document, Edit, version_of

_STEPS_KEPT = 200
_VERSIONS_KEPT = 64

#: The version of a file that does not exist.
MISSING = ""


class Conflict(AkError):
    """A file is no longer the version that a change was made for. Saving `text` over `version` settles it."""

    def __init__(self, wanted: Document, found: bytes | None) -> None:
        super().__init__(f"{wanted.path} has {'been deleted' if found is None else 'changed on disk'}")
        self.path, self.text = wanted.path, wanted.text
        self.version = _version(found)


@frozen
class _Step:
    label: str
    before: Document
    after: Document


class Documents:
    """Any thread may call it. `on_step` gets the path of each file that is written, or leaves the history."""

    def __init__(self, root: Path, on_step: Callable[[str], None] = lambda path: None) -> None:
        self._root, self._on_step = root, on_step
        self._lock = threading.RLock()
        self._known: dict[tuple[str, str], Document] = {}
        self._done: deque[_Step] = deque(maxlen=_STEPS_KEPT)
        self._undone: deque[_Step] = deque()

    def open(self, path: str, version: str | None = None) -> Document:
        """Return the file as it is, or the `version` of it that a page shows."""
        with self._lock:
            file = self._file(path)
            if known := self._known.get((path, version or MISSING)):
                return self.keep(known)
            if (data := _read(file, path)) is None:
                raise AkError(f"{path} does not exist")
            if version not in (None, version_of(data)):
                raise AkError(f"{path} has changed on disk; make the change again")
            return self.keep(self._known.get((path, version_of(data))) or Document(path, data))

    def keep(self, document: Document) -> Document:
        """Let `open` find a version that a page is about to show, also once the file has changed."""
        with self._lock:
            key = document.path, document.version
            self._known[key] = self._known.pop(key, document)
            if len(self._known) > _VERSIONS_KEPT:
                del self._known[next(iter(self._known))]
            return self._known[key]

    def edit(self, document: Document, edits: Iterable[Edit], label: str) -> Document:
        """Save `edits` as one step of undo, or raise `Conflict` if the file is no longer `document`."""
        return self._change(_Step(label, document, document.edited(edits)), document.version)

    def save(self, path: str, version: str, text: str, label: str = "Edit the text") -> Document:
        """Replace `version` of the file with `text`, or raise `Conflict`."""
        with self._lock:
            data = _read(self._file(path), path)
            if data is None:
                # A deleted file comes back with the encoding and the line ends that it had.
                data = next((each.data for each in reversed(self._known.values()) if each.path == path), b"")
            old = self._known.get((path, version)) or Document(path, data)
            return self._change(_Step(label, old, old.edited(old.edits_to(text))), version)

    def undo(self) -> str | None:
        """Take back the last step, and return its label."""
        return self._travel(self._done, self._undone)

    def redo(self) -> str | None:
        return self._travel(self._undone, self._done)

    def history(self) -> dict[str, str | None]:
        """Return the labels of the steps that `undo` and `redo` would take."""
        with self._lock:
            stacks = {"undo": self._done, "redo": self._undone}
            return {name: stack[-1].label if stack else None for name, stack in stacks.items()}

    def _change(self, step: _Step, version: str) -> Document:
        with self._lock:
            if step.after.version != version:
                self._write(step.after, version)
                self._done.append(step)
                self._undone.clear()
                self._on_step(step.after.path)
            return self.keep(step.after)

    def _travel(self, source: deque[_Step], destination: deque[_Step]) -> str | None:
        with self._lock:
            if not source:
                return None
            step = source[-1]
            try:
                self._write(step.before, step.after.version)
            except Conflict:
                # The user settles it, and the step must not bar the way to those before it.
                source.pop()
                self._on_step(step.after.path)
                raise
            source.pop()
            destination.append(_Step(step.label, step.after, self.keep(step.before)))
            self._on_step(step.before.path)
            return step.label

    def _write(self, document: Document, version: str) -> None:
        path, file = document.path, self._file(document.path)

        def expect_unchanged() -> None:
            if _version(found := _read(file, path)) != version:
                raise Conflict(document, found)

        try:
            saving.save(file, document.data, path, expect_unchanged)
        except OSError as error:
            raise AkError(f"cannot save {path}: {error.strerror or error}") from None

    def _file(self, path: str) -> Path:
        file = resolve(self._root, path)
        if file.suffix.lower() != ".ak" or any(part.startswith(".") for part in path.split("/")):
            raise AkError(f"{path} is not a source file of the project; the studio opens only .ak files")
        return file


def _version(data: bytes | None) -> str:
    return MISSING if data is None else version_of(data)


def _read(file: Path, path: str) -> bytes | None:
    try:
        return file.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise AkError(f"cannot read {path}: {error.strerror or error}") from None

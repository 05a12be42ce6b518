"""The errors that akpy raises, and the diagnostics that point into source files."""

import difflib
from collections.abc import Iterable, Sequence
from typing import Literal

from attrs import frozen


class AkError(Exception):
    """Every fault that akpy reports. The message says what is wrong, where, and how to mend it."""


@frozen
class Place:
    """A position in a source file. Lines and columns count from 1; `text` is the whole line."""

    path: str
    line: int
    column: int
    text: str


@frozen
class Diagnostic:
    severity: Literal["error", "warning"]
    message: str
    place: Place

    def __str__(self) -> str:
        place = self.place
        # Tabs are kept, so that the caret lines up however wide the terminal draws them.
        indent = "".join(char if char == "\t" else " " for char in place.text[: place.column - 1])
        heading = f"{place.path}:{place.line}:{place.column}: {self.severity}: {self.message}"
        return f"{heading}\n{place.text}\n{indent}^"


class ProjectError(AkError):
    """A project has errors. Carries every diagnostic of the run, warnings too."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__("\n".join(map(str, diagnostics)))
        self.diagnostics = tuple(diagnostics)


def has_errors(diagnostics: Iterable[Diagnostic]) -> bool:
    return any(diagnostic.severity == "error" for diagnostic in diagnostics)


def nearest(name: str, known: Iterable[str]) -> str | None:
    """Return the known name that `name` is most likely a misspelling of."""
    spellings = {candidate.lower(): candidate for candidate in known}
    matches = difflib.get_close_matches(name.lower(), spellings, n=1)
    return spellings[matches[0]] if matches else None

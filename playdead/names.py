"""Looks up the names that a game passes."""

import difflib
import logging
import unicodedata
from collections.abc import Iterable
from typing import Generic, TypeVar

import akpy

_MOST_LISTED = 12

_logger = logging.getLogger("akpy")

T = TypeVar("T")


class Index(Generic[T]):
    """Finds things of one kind as akpy does: by name in any letter case, or by ID.

    What a reload has removed is still found, with a warning the first time.
    """

    def __init__(self, noun: str, things: Iterable[tuple[str, T]] = ()) -> None:
        self._noun = noun
        #: By ID, all that there has ever been.
        self._known: dict[int, tuple[str, T]] = {}
        self._missed: set[str] = set()
        self.revise(things)

    @staticmethod
    def of_names(noun: str, names: Iterable[str]) -> "Index[str]":
        return Index(noun, ((name, name) for name in names))

    def revise(self, things: Iterable[tuple[str, T]]) -> None:
        self._things = dict(things)
        self._known |= {akpy.get_id(name): (name, thing) for name, thing in self._things.items()}
        self._missed -= self._things.keys()

    def last_known(self, name: str) -> T | None:
        found = self._known.get(akpy.get_id(name))
        return found[1] if found else None

    def __getitem__(self, name: str) -> T:
        try:
            return self._things[name]
        except (KeyError, TypeError):
            pass
        wanted = akpy.get_id(unicodedata.normalize("NFC", name)) if isinstance(name, str) else name
        try:
            known, thing = self._known[wanted]
        except (KeyError, TypeError):
            raise akpy.AkError(f"unknown {self._noun} {name!r}; {self._cure(str(name))}") from None
        if known not in self._things and known not in self._missed:
            self._missed.add(known)
            _logger.warning("a reload has removed the %s %r, which the game still uses", self._noun, known)
        return thing

    def _cure(self, name: str) -> str:
        if guesses := difflib.get_close_matches(name, self._things, n=1):
            return f"did you mean {guesses[0]!r}?"
        if 0 < len(self._things) <= _MOST_LISTED:
            return "use one of " + ", ".join(map(repr, self._things))
        return "declare it in the project and build the banks again"

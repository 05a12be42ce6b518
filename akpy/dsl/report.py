"""Collects the diagnostics of a run, leaving out those that only follow from another."""

from collections.abc import Collection, Iterable, Sequence
from types import TracebackType

from akpy.dsl.notes import CURSOR, Notes
from akpy.dsl.syntax import Token
from akpy.model.errors import Diagnostic, has_errors, nearest

#: Each suggestion is a search of all names, so thousands of errors in a large project go without.
_MAX_COMPARISONS = 300_000


class Fault(Exception):
    """Ends the reading of one item. Without a message, its cause has been reported already."""

    def __init__(self, token: Token, message: str | None = None) -> None:
        self.token = token
        self.message = message


class Report:
    """As a context manager, it records a `Fault` and lets the reading go on after the block."""

    def __init__(self, notes: Notes | None = None) -> None:
        self.notes = notes
        #: Set when a whole file could not be read: any name may be declared there.
        self.lacks_a_file = False
        #: How many items have been given up so far.
        self.faults = 0
        self._diagnostics: list[Diagnostic] = []
        self._unknown_names: list[tuple[str, Diagnostic]] = []
        self._excused: set[str] = set()
        self._comparisons = self._errors = 0

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, fault: BaseException | None, traceback: TracebackType | None) -> bool:
        if isinstance(fault, Fault) and fault.message:
            self.error(fault.token, fault.message)
        self.faults += isinstance(fault, Fault)
        return isinstance(fault, Fault)

    @property
    def has_errors(self) -> bool:
        return bool(self._unknown_names) or has_errors(self._diagnostics)

    @property
    def error_count(self) -> int:
        """Grows with each error that is found while reading. Those of the parser are not counted."""
        return self._errors + len(self._unknown_names)

    def add(self, diagnostics: Iterable[Diagnostic]) -> None:
        self._diagnostics.extend(diagnostics)

    def error(self, token: Token, message: str) -> None:
        if not token.muted:
            self._diagnostics.append(token.error(message))
            self._errors += 1

    def warning(self, token: Token, message: str) -> None:
        if not token.muted:
            self._diagnostics.append(Diagnostic("warning", message, token.place))

    def unknown_name(self, token: Token, message: str) -> Fault:
        """Record an error that is dropped again if the name turns out to be excused."""
        if not token.muted:
            self._unknown_names.append((token.text.lower(), token.error(message)))
        return Fault(token)

    def excuse(self, tokens: Iterable[Token]) -> None:
        """Note the names in text that was not understood, since it may have been meant to declare them."""
        self._excused.update(token.text.lower() for token in tokens)

    def offer(self, token: Token, words: Iterable[str]) -> None:
        """Tell an editor of words that would fit, where no message suggests them."""
        if self.notes:
            self.notes.offer(token.text, words)

    def nearest(self, name: str, known: Collection[str]) -> str | None:
        if self.notes and name == CURSOR:
            self.notes.offer(name, known)
            return None
        if len(known) > 50:
            self._comparisons += len(known)
            if self._comparisons > _MAX_COMPARISONS:
                return None
        return nearest(name, known)

    def suggest(self, name: str, known: Collection[str], otherwise: str) -> str:
        match = self.nearest(name, known)
        return f"did you mean '{match}'?" if match else otherwise

    def finish(self) -> tuple[Diagnostic, ...]:
        unknown = [] if self.lacks_a_file else self._unknown_names
        found = [*self._diagnostics, *(error for name, error in unknown if name not in self._excused)]
        return tuple(sorted(dict.fromkeys(found), key=lambda d: (d.place.path, d.place.line, d.place.column)))


def listed(words: Iterable[str], last: str = "or", most: int = 20) -> str:
    """Return `a, b or c`."""
    *others, final = words
    if len(others) >= most:
        return f"{', '.join(others[:most])}, ..."
    return f"{', '.join(others)} {last} {final}" if others else final


def route(names: Sequence[str]) -> str:
    """Return `a -> b -> a`, without the middle of a long way."""
    return " -> ".join(names if len(names) <= 8 else [*names[:4], "...", *names[-3:]])


def a(noun: str) -> str:
    return f"an {noun}" if noun[0] in "aeiou" else f"a {noun}"

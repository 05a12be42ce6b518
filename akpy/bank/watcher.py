"""What the watchers of a project and of built banks share: when to rebuild, and when to trust the result."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Generic, Self, TypeVar

from attrs import evolve, frozen

from akpy.bank.editions import Edition
from akpy.bank.lookout import Lookout
from akpy.model.errors import AkError, Diagnostic

E = TypeVar("E", bound=Edition)

Also = Callable[[], Iterable[Path]]
OnAlsoChanged = Callable[[list[Path]], None]

_SETTLE_SECONDS = 0.015
_MOST_SETTLING_ROUNDS = 6

#: How long the files must stay as they are before an error, or a loss, is taken to be meant.
DOUBT_SECONDS = 0.5
#: The same for a file that shows that it is still being written.
UNFINISHED_SECONDS = 2.0


@frozen
class Attempt(Generic[E]):
    result: E | AkError
    warnings: tuple[Diagnostic, ...] = ()
    patience: float = 0.0  # seconds to wait for a further change before the result counts


class Watcher(ABC, Generic[E]):
    """Call `poll` and `wait` from one thread at a time. `close` may come from any, and ends a `wait`.

    `also` gives further files to watch, and is asked at each `poll`. When some of them change,
    `on_also_changed` gets those before the rebuild, and may raise `AkError`. A new edition follows.
    """

    #: The last good edition.
    edition: E

    #: Whether `_attempt` sees for itself that a save is not complete, so that it need not wait for more.
    _tells_whole_files = False

    def __init__(self, folder: Path, also: Also, on_also_changed: OnAlsoChanged | None) -> None:
        #: Those that the last `poll` has brought, or before any, those of the first edition.
        self.warnings: tuple[Diagnostic, ...] = ()
        self._lookout = Lookout(folder)
        self._also, self._on_also_changed = also, on_also_changed
        self._also_texts: dict[Path, bytes] = {}
        self._also_fault: AkError | None = None
        self._held: Attempt[E] | None = None
        self._due = 0.0
        self._warned: set[tuple[str, str]] = set()
        self._reported: str | None = None
        self._owes_edition = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def poll(self) -> E | None:
        """Return a new edition if the files give one. The `AkError` of a broken save is raised once."""
        self.warnings = ()
        if self._lookout.closed.is_set():
            return None
        self._note_also()
        changed = self._settled()
        if (attempt := self._attempt_with_also(changed)) is not None:
            doubt = DOUBT_SECONDS if isinstance(attempt.result, AkError) else 0
            self._held, self._due = attempt, time.monotonic() + max(attempt.patience, doubt)
        if self._held is None or time.monotonic() < self._due:
            return None
        attempt, self._held, self._also_fault = self._held, None, None
        return self._deliver(attempt)

    def wait(self, timeout: float) -> None:
        """Return after `timeout` seconds, or as soon as `poll` may have news."""
        self._lookout.wait(min(timeout, self._due - time.monotonic()) if self._held else timeout)

    def close(self) -> None:
        """Stop watching. The editions stay readable."""
        self._lookout.close()

    @abstractmethod
    def _attempt(self, changed: set[Path], anew: bool) -> Attempt[E] | None:
        """Rebuild, or return None if nothing of consequence has changed and it is not to be done `anew`.

        It is called at every `poll`. If all comes out as it was, the result is the same edition.
        """

    def _start(self, first: Callable[[], Attempt[E]], may_be_broken: bool = False) -> None:
        try:
            self._note_also()
            attempt = first()
            if may_be_broken:
                self._held = attempt
            else:
                self._deliver(attempt)
        except BaseException:
            self.close()
            raise

    def _accept(self, edition: E) -> None:
        self.edition = edition

    def _deliver(self, attempt: Attempt[E]) -> E | None:
        result = attempt.result
        if isinstance(result, AkError):
            is_repeat, self._reported = self._reported == str(result), str(result)
            if is_repeat:
                return None
            raise result
        # Lines move with every edit, so they do not make a warning new.
        warned = {(each.place.path, each.message): each for each in attempt.warnings}
        self.warnings = tuple(each for key, each in warned.items() if key not in self._warned)
        self._warned = set(warned)
        is_news = self._owes_edition or self._reported or result is not getattr(self, "edition", None)
        self._owes_edition, self._reported = False, None
        self._accept(result)
        return result if is_news else None

    def _settled(self) -> set[Path]:
        """A save is often several steps, and several files."""
        changed = latest = self._lookout.take()
        if self._tells_whole_files and changed.isdisjoint(self._also_texts):
            return changed
        for _ in range(_MOST_SETTLING_ROUNDS):
            if not latest or self._lookout.closed.wait(_SETTLE_SECONDS):
                break
            latest = self._lookout.take_again(changed)
            changed = changed | latest
        return changed

    def _note_also(self) -> None:
        for path in self._also():
            if path not in self._also_texts:
                self._lookout.note(path)
                self._also_texts[path] = _text_of(path)

    def _attempt_with_also(self, changed: set[Path]) -> Attempt[E] | None:
        edited = []
        for path in sorted(changed & self._also_texts.keys()):
            self._lookout.note(path)
            # An empty or missing module is in the middle of a save, or else has nothing to offer.
            if (text := _text_of(path)) and text != self._also_texts[path]:
                self._also_texts[path] = text
                edited.append(path)
        if edited:
            self._owes_edition, self._also_fault = True, None
            try:
                if self._on_also_changed:
                    self._on_also_changed(edited)
            except AkError as error:
                self._also_fault = error
        attempt = self._attempt(changed, anew=bool(edited))
        return evolve(attempt, result=self._also_fault) if attempt and self._also_fault else attempt


def _text_of(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""

"""What did not come across as it was, with its place and the reason."""

from enum import Enum
from pathlib import PurePosixPath

from attrs import frozen

from akpy.wwise.importer.items import Item
from akpy.wwise.importer.markup import Element


class Outcome(Enum):
    LEFT_OUT = "Left out"
    MISSING = "Missing audio"
    APPROXIMATED = "Approximated"


@frozen
class Note:
    outcome: Outcome
    item: Item
    element: Element  # its place
    reason: str
    audio: PurePosixPath | None = None  # the placeholder, within the output folder


class Report:
    """A reason is a clause in lower case, with no full stop. Notes that share one are listed together."""

    def __init__(self) -> None:
        self.notes: dict[Note, None] = {}  # a set that keeps its order
        self.lost: set[Item] = set()
        self.dangling: set[Item] = set()

    def approximate(self, item: Item, reason: str) -> None:
        self._add(Outcome.APPROXIMATED, item, reason)

    def miss_audio(self, item: Item, reason: str, placeholder: PurePosixPath | None = None) -> None:
        self.notes[Note(Outcome.MISSING, item, item.element, reason, placeholder)] = None

    def dangle(self, action: Item, reason: str) -> None:
        """The action's target is gone, so it did nothing in Wwise either. It counts neither way."""
        self.dangling.add(action)
        self.approximate(action, reason)

    def leave_out(self, item: Item, reason: str) -> None:
        """The object does not count as imported, even if a placeholder has its name."""
        self.lost.add(item)
        self._add(Outcome.LEFT_OUT, item, reason)

    def leave_out_part(self, item: Item, reason: str, element: Element | None = None) -> None:
        """The object comes across without one of its settings."""
        self._add(Outcome.LEFT_OUT, item, reason, element)

    def _add(self, outcome: Outcome, item: Item, reason: str, element: Element | None = None) -> None:
        self.notes[Note(outcome, item, element or item.element, reason)] = None

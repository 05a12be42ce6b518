"""Gives numbers to sounds and limits, by which the mixer's taps speak of them."""

from collections.abc import Callable
from ctypes import addressof
from typing import NamedTuple

from akpy.engine.paths import Path
from akpy.mixer.taps import Hearing, Tag
from akpy.model.events import Target


class Label(NamedTuple):
    #: The keys of the objects that led to the sound, and last its own.
    path: tuple[str, ...]
    #: Its bus, and then those above it.
    buses: tuple[str, ...]


class Labels:
    """A number keeps its meaning as long as the engine, through reloads too. The lists only grow."""

    def __init__(self, hearing_of: Callable[[Label], Hearing]) -> None:
        self._hearing_of = hearing_of
        #: By number. Neither has a number 0.
        self.sounds: list[Label] = [Label((), ())]
        self.limits: list[Target | None] = [None]
        self.tags: dict[Label, Tag] = {}
        self._limit_numbers: dict[Target, int] = {}

    def tag_for(self, path: Path, buses: tuple[str, ...]) -> int:
        """Return the address of the tag."""
        label = Label(path.line, buses)
        tag = self.tags.get(label)
        if tag is None:
            tag = self.tags[label] = Tag(len(self.sounds), self._hearing_of(label))
            self.sounds.append(label)
        return addressof(tag)

    def number_limit(self, owner: Target) -> int:
        if owner not in self._limit_numbers:
            self._limit_numbers[owner] = len(self.limits)
            self.limits.append(owner)
        return self._limit_numbers[owner]

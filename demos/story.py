"""What the games have in common: a round of life, death and respawn, and the means to script it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator

import playdead

from .body import Controls
from .journal import Journal


class Story(ABC):
    """Call `update` in each frame, and `close` before the engine's."""

    character: playdead.Character

    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self.time = self.dt = 0.0
        self.is_loading = False
        #: From 0 to 1, as the picture fades out.
        self.darkness = 0.0
        self._story = self._lives()

    def update(self, controls: Controls, dt: float) -> None:
        self.time, self.dt = self.time + dt, dt
        next(self._story)

    def close(self) -> None:
        """End a load that is under way, as it holds the engine's updates."""
        self._story.close()

    def hold(self, seconds: float, controls: Controls) -> Iterator[Controls]:
        end = self.time + seconds
        return until(lambda: self.time >= end, controls)

    @abstractmethod
    def _lives(self) -> Generator[None, None, None]:
        """Each `yield` lets one frame pass."""

    def _fade_out(self, seconds: float) -> Iterator[None]:
        for share in self._over(seconds):
            self.darkness = share
            yield

    def _over(self, seconds: float) -> Iterator[float]:
        began = self.time
        while self.time - began < seconds:
            yield (self.time - began) / seconds

    def _wait(self, seconds: float) -> Iterator[None]:
        return (None for _ in self._over(seconds))


def until(is_done: Callable[[], bool], controls: Controls) -> Iterator[Controls]:
    while not is_done():
        yield controls

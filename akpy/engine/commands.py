"""The queue between the game's calls and the director."""

import itertools
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterator

from akpy.engine.director import CLOSED, Command, Director
from akpy.model.collector import collector_paused
from akpy.model.errors import AkError
from akpy.model.interrupts import Uninterrupted

MAX_WAITING = 1_000_000

#: Within so many commands the collector would run again and again. It would soon take their posts for old,
#: and each time that the old have grown by a quarter, it searches all the game's objects.
_LARGE_BATCH = 100


class CommandQueue:
    """Any thread may append to `waiting`, with no lock."""

    def __init__(self, director: Director) -> None:
        self.waiting: deque[Command] = deque()
        self.pauses = 0
        self.is_suspended = False
        #: What the game is told to call, if it forgets to commit.
        self.commit_call = "engine.update()"
        self._director = director
        self._waiting_since: int | None = None
        self._has_warned = False

    def insist(self, method: Callable[..., None], *values: object) -> None:
        """Queue a command however many wait. For those that finish what has already been done in part."""
        self.waiting.append((method, values))

    def commit(self) -> None:
        with self._director.lock:
            if self.pauses or self.is_suspended:
                self._director.direct()
                return
            self._waiting_since, count = None, len(self.waiting)
            if count < _LARGE_BATCH:
                self._director.direct(self._take(count) if count else ())
                return
            with Uninterrupted(), collector_paused():
                self._director.direct(self._take(count))

    def pause(self) -> None:
        with self._director.lock:
            self.commit()
            self.pauses += 1

    def resume(self) -> None:
        with self._director.lock:
            if self.pauses:
                self.pauses -= 1
                self.commit()

    def set_suspended(self, is_suspended: bool, switch_output: Callable[[], None]) -> None:
        """Hold commands or let them go, and call `switch_output` if that is a change."""
        with self._director.lock:
            if is_suspended != self.is_suspended:
                self.is_suspended, self._waiting_since = is_suspended, None
                switch_output()

    def withdraw(self, command: Command) -> None:
        """Refuse a post that another thread's `close` overtook, unless that is ending it with the rest."""
        with self._director.lock:
            if command in self.waiting.copy():
                self.waiting.remove(command)
                raise AkError(CLOSED)

    def refusal(self) -> AkError:
        """For a command that finds the queue full."""
        cure = f"call {self.commit_call} once in every game frame, and make fewer calls while it is paused"
        return AkError(f"{MAX_WAITING:,} commands are waiting, so no more are taken; {cure}")

    def warn_if_forgotten(self, since: int | None = None) -> None:
        """Warn once when commands have waited for a second of audio, counted from `since` at the latest."""
        if not self.waiting or self.pauses or self.is_suspended or self._has_warned:
            return
        state = self._director.mixer.state
        first_seen = self._waiting_since
        if first_seen is None:
            first_seen = self._waiting_since = state.next_block if since is None else since
        if state.next_block - first_seen >= state.sample_rate:
            self._has_warned = True
            message = (
                f"akpy commands have waited for a second; call {self.commit_call} once in every game frame"
            )
            if recorder := self._director.syncs.recorder:
                recorder.message("warning", message)
            is_game = threading.current_thread() is threading.main_thread()
            warnings.warn(message, RuntimeWarning, stacklevel=3 if is_game else 1)

    def _take(self, count: int) -> Iterator[Command]:
        return itertools.starmap(self.waiting.popleft, itertools.repeat((), count))

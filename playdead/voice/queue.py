"""The breaths that the engine has been given ahead of time, and what has become of them."""

import math
from collections import deque
from collections.abc import Callable
from functools import partial

from attrs import define, field

from akpy import GameObject, Playing, StartInfo
from playdead.voice.breath import Breath, BreathDirection, Cue
from playdead.voice.clock import Clock
from playdead.voice.syncs import Syncs

#: The fade of a breath that is cut off.
CUT_SECONDS = 0.04
#: A device mixes on while a stop is on its way, so a withdrawn breath may sound for about this long.
_RACE_SECONDS = 0.05


@define(eq=False)
class Post:
    """One breath in the engine. Times are the voice's clock's."""

    cue: Cue
    #: It starts no sooner than `at`, and no sooner than `leader` ends.
    at: float | None
    leader: Playing | None
    handle: Playing = field(init=False)
    start: float = math.inf
    end: float = math.inf
    is_heard: bool = False
    #: Whether it has had the last look before it starts.
    is_final: bool = False
    withdrawn: float | None = None
    #: A reload may have given it a longer sound than `end` says.
    may_run_over: bool = False

    def has_begun(self, now: float) -> bool:
        if self.handle.done:
            return True
        is_due = (self.at is None or self.at <= now) and (self.leader is None or self.leader.done)
        return is_due and self.handle.position() > 0


class BreathQueue:
    """`last` is the latest breath to have begun, and `waiting` are those to come."""

    def __init__(
        self,
        game_object: GameObject,
        event: str,
        syncs: Syncs,
        clock: Clock,
        on_breath: Callable[[Breath], None],
    ) -> None:
        self._game_object, self._event, self._syncs, self._clock = game_object, event, syncs, clock
        self._on_breath = on_breath
        self.before_last: Post | None = None
        self.last: Post | None = None
        self.waiting: deque[Post] = deque()
        #: Whether `waiting` was planned to follow some other breath than `last`.
        self.is_out_of_step = False
        self._paused: list[Playing] = []

    @property
    def next_direction(self) -> BreathDirection:
        before = self._tail()
        return "exhale" if before and before.cue.direction == "inhale" else "inhale"

    def append(self, cue: Cue, at: float | None = None, *, cuts_in: bool = False) -> Post:
        """Queue a breath. Unless it cuts in, it waits for the end of the one before it."""
        before = self._tail()
        self.waiting.append(self._post(cue, at, before.handle if before and not cuts_in else None))
        return self.waiting[-1]

    def replace_next(self, now: float, cue: Cue, at: float) -> Post:
        """Swap the next breath for one that cuts in. Those behind it must have times of their own."""
        self._withdraw(self.waiting[0], now)
        self.waiting[0] = self._post(cue, at, None)
        return self.waiting[0]

    def clear(self, now: float) -> None:
        # Latest first, so that containers take their picks back in order.
        while self.waiting:
            self._withdraw(self.waiting.pop(), now)
        self.is_out_of_step = False

    def fade_last(self, now: float, seconds: float) -> None:
        if self.last and self.last.withdrawn is None:
            self.last.handle.stop(seconds)
            self.last.withdrawn, self.last.end = now, min(self.last.end, now + seconds)

    def catch_up(self, now: float) -> None:
        """Find the breaths that have begun. Their callbacks only come later in the game's frame."""
        while self.waiting and self.waiting[0].has_begun(now):
            post = self.waiting.popleft()
            post.start = now - post.handle.position()
            self._take_as_last(post)

    def pause_stragglers(self) -> None:
        """Pause the breaths that were posted just after a pause, in the same commit."""
        for post in (self.last, *self.waiting):
            if post and not (post.handle.paused or post.handle.done or post.handle in self._paused):
                post.handle.pause()
                self._paused.append(post.handle)

    def resume_stragglers(self) -> None:
        while self._paused:
            self._paused.pop().resume()

    def _tail(self) -> Post | None:
        return self.waiting[-1] if self.waiting else self.last

    def _post(self, cue: Cue, at: float | None, leader: Playing | None) -> Post:
        post = Post(cue, at, leader)
        self._syncs.send(cue)
        frame = None if at is None else self._clock.frame_of(at)
        on_start = partial(self._started, post)
        post.handle = self._game_object.post_event(self._event, at=frame, after=leader, on_start=on_start)
        return post

    def _withdraw(self, post: Post, now: float) -> None:
        post.withdrawn = now
        post.handle.stop(CUT_SECONDS)

    def _take_as_last(self, post: Post) -> None:
        self.before_last, self.last = self.last, post

    def _started(self, post: Post, info: StartInfo) -> None:
        start = self._clock.time_of(info.frame)
        if post.is_heard:  # a further layer of the same breath
            post.end = max(post.end, start + info.duration)
            return
        if post in self.waiting:
            while (earlier := self.waiting.popleft()) is not post:
                self._withdraw(earlier, start)
            self._take_as_last(post)
        elif post.withdrawn is not None and post.start == math.inf:
            if start < post.withdrawn + _RACE_SECONDS:
                return
            # Its stop is held up, so the engine plays on from the queue that it had.
            self._take_as_last(post)
            self.is_out_of_step = True
        post.start, post.end, post.is_heard = start, min(post.end, start + info.duration), True
        cue = post.cue
        self._on_breath(
            Breath(cue.direction, info.frame, info.duration, cue.action, cue.emotion, cue.intensity)
        )

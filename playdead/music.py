"""Lets a game wait for a moment in the music."""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

import akpy
from playdead.checks import frame_time, number

#: How much further than a frame's `dt` the music may have gone: the two clocks differ, and it may play fast.
_SLACK = 0.1

#: Where a transition has cut a segment short is known only roughly, and a cue on the cut still counts.
_CUT_MARGIN = 0.01


class _Stretch(NamedTuple):
    """What has been heard of a segment, after `start` and up to `end`. `lap` was its count."""

    segment: akpy.SegmentInfo
    lap: int
    start: float
    end: float


class MusicWait:
    """Waits until the music of `playing` next passes a `time` from its segment's entry, or a `cue`.

    Only segments whose length is from `min_loop` to `max_loop` count. With `after`, it waits from the very
    moment that an earlier wait was for, so that a chain of waits misses nothing.
    """

    def __init__(
        self,
        playing: akpy.Playing,
        *,
        time: float | None = None,
        cue: str | int | None = None,
        timeout: float | None = None,
        min_loop: float = 0.0,
        max_loop: float | None = None,
        after: "MusicWait | None" = None,
    ) -> None:
        if not isinstance(playing, akpy.Playing):
            raise akpy.AkError(f"a wait needs the handle that post_event returned, not {playing!r}")
        if (time is None) == (cue is None):
            raise akpy.AkError("a wait is for a time or a cue; give one, as in time=5.95 or cue='blow'")
        if not isinstance(cue, str | int | None):
            raise akpy.AkError(f"the cue must be a name or its ID, not {cue!r}")
        self._playing = playing
        self._times = () if time is None else (_seconds(time, "time"),)
        self._cue = akpy.get_id(cue) if isinstance(cue, str) else cue
        self._time_left = math.inf if timeout is None else _seconds(timeout, "timeout")
        self._shortest = _seconds(min_loop, "min_loop")
        self._longest = math.inf if max_loop is None else _seconds(max_loop, "max_loop")
        if self._longest < self._shortest:
            raise akpy.AkError(f"no loop is from {min_loop} to {max_loop} s long; swap min_loop and max_loop")
        #: None while it waits.
        self.outcome: Literal["reached", "timeout", "stopped"] | None = None
        #: The seconds by which the moment, or the time-out, had passed when `update` saw it.
        self.late = 0.0
        #: The music up to which it has looked, and how far behind the present that was left.
        self._seen: _Stretch | None = None
        self._behind = 0.0
        if after and after.outcome == "reached" and after._playing is playing:
            self._seen, self._behind = after._seen, after.late
            self._time_left -= after.late
        elif now := playing.segment():
            self._seen = _Stretch(now, now.count, now.position, now.position)

    def update(self, dt: float) -> bool:
        """Call once in each frame. Return whether the wait is over, for whichever reason."""
        if self.outcome:
            return True
        dt = frame_time(dt)
        self._time_left -= dt
        if now := self._playing.segment():
            self._search(list(self._heard(now, self._behind + dt)))
        elif self._seen:
            self._fall_silent(self._seen, self._behind + dt)
        self._behind = 0.0
        if self.outcome is None and self._playing.done:
            self.outcome = "stopped"
        elif self.outcome is None and self._time_left <= 0:
            self.outcome, self.late = "timeout", -self._time_left
        return self.outcome is not None

    def _heard(self, now: akpy.SegmentInfo, dt: float) -> Iterator[_Stretch]:
        """Work out the way that the music has taken, of which only the two ends are known."""
        seen = self._seen
        if seen and seen.lap == now.count:
            yield _Stretch(now, now.count, seen.end, max(now.position, seen.end))
            return
        is_looping = False
        if seen:
            before, skipped = seen.segment, range(seen.lap + 1, now.count)
            is_looping = before.id == now.id
            spare = dt - len(skipped) * now.duration - now.position
            has_ended = is_looping or seen.end + spare + _SLACK >= before.duration
            yield seen._replace(
                start=seen.end, end=before.duration if has_ended else seen.end + max(spare, 0.0) + _CUT_MARGIN
            )
            # Segments that came and went within one frame are taken for laps of the present one.
            yield from (_Stretch(now, count, -math.inf, now.duration) for count in skipped)
        # A transition may have led into its middle.
        yield _Stretch(now, now.count, -math.inf if is_looping else now.position - dt - _SLACK, now.position)

    def _fall_silent(self, seen: _Stretch, dt: float) -> None:
        """The music has ended within this frame: at its exit, by a transition, or by a stop."""
        end = seen.segment.duration
        if seen.end + dt + _SLACK < end:
            end = seen.end if self._playing.done else seen.end + dt
        self._search([seen._replace(start=seen.end, end=end)])
        if self.outcome and self._seen:
            self.late = max(seen.end + dt - self._seen.end, 0.0)
        else:
            self._seen = None

    def _search(self, stretches: list[_Stretch]) -> None:
        self._seen = stretches[-1]
        for index, stretch in enumerate(stretches):
            passed = [time for time in self._moments(stretch.segment) if stretch.start < time <= stretch.end]
            if passed:
                since = sum(max(later.end - max(later.start, 0.0), 0.0) for later in stretches[index + 1 :])
                self.outcome, self.late = "reached", stretch.end - passed[0] + since
                self._seen = stretch._replace(end=passed[0])
                return

    def _moments(self, segment: akpy.SegmentInfo) -> tuple[float, ...]:
        if not self._shortest <= segment.duration <= self._longest:
            return ()
        return self._times or tuple(cue.position for cue in segment.cues if cue.id == self._cue)


def _seconds(value: float, what: str) -> float:
    if (seconds := number(value, what)) < 0:
        raise akpy.AkError(f"{what} must be 0 or more seconds, not {value!r}")
    return seconds

"""Decides which breaths come next and when, from a voice's start to its stop.

Switches are read when a breath is posted, and breaths are posted seconds ahead so that they outlast a
stall. Whenever the plan changes, the waiting ones are therefore withdrawn and posted anew.
"""

import math
from collections import deque
from collections.abc import Callable
from typing import Literal

from akpy import GameObject
from playdead.voice.breath import Breath, Cue
from playdead.voice.clock import Clock
from playdead.voice.manner import Manner
from playdead.voice.queue import CUT_SECONDS, BreathQueue, Post
from playdead.voice.rhythm import SHORTEST_BREATH_SECONDS, Rhythm
from playdead.voice.stride import Stride
from playdead.voice.syncs import Syncs

Mode = Literal["stopped", "continuous", "rhythmic", "holding"]

#: How much breathing is queued: a load of two seconds, and more to spare where lengths are only guessed.
_RESERVE_SECONDS, _RHYTHMIC_RESERVE_SECONDS = 2.6, 2.2
_GUESSED_BREATH_SECONDS = 0.4
_FEWEST_QUEUED, _MOST_QUEUED = 2, 32

#: How long before its start a breath gets a last look, and the one before it begins to yield.
_REVIEW_SECONDS = 0.1
_LONGEST_SLEEP_SECONDS = 0.5
#: How long a pause may go unnoticed. The beat can be off by this much after one.
_PAUSE_POLL_SECONDS = 0.04

#: A breath is posted with a forecast of its intensity. As posting anew is costly, a miss counts only at its
#: last look, and only across a round number, where projects change sounds. A leap counts at once.
_INTENSITY_BAND, _INTENSITY_LEAP = 5.0, 20.0
#: How far the queue may be off the beat before all of it is replaced, and not only the next breath.
_OFF_BEAT_SECONDS = 0.25


class Conductor:
    def __init__(
        self,
        game_object: GameObject,
        event: str,
        syncs: Syncs,
        manner: Manner,
        on_breath: Callable[[Breath], None],
    ) -> None:
        self._syncs, self._manner, self._on_breath = syncs, manner, on_breath
        self._engine = game_object.engine
        syncs.send(manner.cue("inhale"))
        self.clock = Clock(game_object, event)
        self.queue = BreathQueue(game_object, event, syncs, self.clock, self._heard)
        self.stride = Stride()
        self.rhythm: Rhythm | None = None
        #: The audio frame before which `advance` has nothing to do.
        self.idle_until = 0
        self._wake = self._last_alive = -math.inf
        self._is_holding = self._is_stale = False
        self._sudden: Literal["land", "exhale"] | None = None
        self._sudden_post: Post | None = None
        self._lengths: deque[float] = deque(maxlen=2)
        self._beat = 1
        self._counted: Post | None = None
        self._left_rhythm = (-math.inf, 0.0)  # when, and at which phase

    @property
    def mode(self) -> Mode:
        return "holding" if self._is_holding else "rhythmic" if self.rhythm else "continuous"

    def phase(self, now: float) -> float:
        if self.rhythm:
            return self.rhythm.phase(now) % 1
        last = self.queue.last
        if last is None:
            return 0.0
        since, phase = max((last.start, 0.0), self._left_rhythm)
        if now >= last.end:
            return 1.0
        return phase + (1 - phase) * max(now - since, 0.0) / (last.end - since) if last.end > since else 0.0

    def footstep(self, is_left: bool, is_running: bool) -> None:
        now = self.clock.read()
        if self._is_holding:
            return
        if not is_running or now > self.stride.expires:
            self._end_run(now)
        if is_running and self.stride.step(now, is_left) and self.stride.frequency:
            self.rhythm = self.rhythm or self._take_up_rhythm(now)
            if self.rhythm:
                self.rhythm.match(now, self.stride)
                self._wake_by(self.rhythm.time_of(self._beat) - _REVIEW_SECONDS)

    def interrupt(self, *, hold: bool = False, sudden: Literal["land", "exhale"] | None = None) -> None:
        """Leave the present pattern: to hold the breath, for a sudden exhale, or to breathe on calmly."""
        self._end_run(self.clock.read())
        self._is_holding, self._sudden, self._sudden_post = hold, sudden, None
        self._start_over()

    def close(self, *, cut: bool) -> None:
        now = self.clock.read()
        self.queue.catch_up(now)
        self.queue.clear(now)
        # A breath that has only just begun may have slipped past a stop from outside.
        if cut or (self.queue.last and self.queue.last.start >= self._last_alive - CUT_SECONDS):
            self.queue.fade_last(now, _REVIEW_SECONDS if cut else CUT_SECONDS)
        self.clock.close()

    def renew(self) -> None:
        """Outlive a stop that has been queued, but not yet committed."""
        self.clock.renew()
        self._start_over()

    def revise(self) -> None:
        """After a reload, let the present breath play on, and choose those behind it anew."""
        self._lengths.clear()
        if self.queue.last:
            self.queue.last.may_run_over = True
        # A reload ends the posts of a sound that it replaces, which must not pass for a stop from outside.
        self.renew()

    def rouse(self) -> None:
        """Have the plan looked over in the next update."""
        self.idle_until, self._wake = 0, -math.inf

    def advance(self) -> bool:
        """Do what is due. Return False if the voice has been stopped from outside."""
        clock = self.clock
        now = clock.read()
        if clock.witness.done:
            return False
        self.idle_until, self._last_alive = 0, now
        if clock.is_paused:
            self._freeze()
        elif now >= self._wake:
            # The next update looks again, as what is posted now may have slipped past a pause.
            if not self._is_out_of_reach(now):
                self._step(now)
        else:
            self.idle_until = clock.frame_of(min(self._wake, now + _PAUSE_POLL_SECONDS))
        return True

    def _is_out_of_reach(self, now: float) -> bool:
        """While updates are paused, a new plan would reach the breaths only after they have moved on."""
        if not self._engine.updates_paused:
            return False
        self.queue.catch_up(now)
        # A voice that has yet to be heard may plan, so that its first breath comes with the resume.
        return self.queue.last is not None

    def _freeze(self) -> None:
        self.queue.pause_stragglers()
        # A pause does not move the `at` of a post that still waits for another.
        self._is_stale |= self.rhythm is not None
        self.rouse()

    def _start_over(self) -> None:
        self._is_stale = True
        self.rouse()

    def _step(self, now: float) -> None:
        queue = self.queue
        queue.resume_stragglers()
        queue.catch_up(now)
        if self._sudden_post and self._sudden_post not in queue.waiting:
            self._sudden = self._sudden_post = None
        if self.stride.frequency and now > self.stride.expires:
            self._end_run(now)

        self._wake = now + _LONGEST_SLEEP_SECONDS
        if self.rhythm:
            self._wake_by(self.stride.expires)
        due = max(self._next_beat(self.rhythm), now) if self.rhythm else None
        if self._is_stale or queue.is_out_of_step or (queue.waiting and self._review(now, due)):
            queue.clear(now)
            self._is_stale = False
        self._fill(now, due)
        self._make_way(now)
        self._syncs.intensity.send(self._manner.stepped_intensity())

    def _heard(self, breath: Breath) -> None:
        self._lengths.append(breath.duration)
        self.rouse()
        if self.clock.witness.paused:
            self._freeze()
        self._on_breath(breath)

    def _wake_by(self, time: float) -> None:
        self._wake = min(self._wake, time)

    def _has_come(self, now: float, time: float) -> bool:
        """Return whether `time` has come, and if not, see that a step is taken when it does."""
        if now < time:
            self._wake_by(time)
        return now >= time

    def _take_up_rhythm(self, now: float) -> Rhythm | None:
        last, before = self.queue.last, self.queue.before_last
        if self._sudden or last is None:
            return None
        self._beat, self._counted = 1, last
        self._start_over()
        return Rhythm(now, self.phase(now), last.start - before.start if before else last.end - last.start)

    def _end_run(self, now: float) -> None:
        self.stride.end()
        if self.rhythm:
            self._left_rhythm = now, self.phase(now)
            self.rhythm = None
            self._start_over()

    def _next_beat(self, rhythm: Rhythm) -> float:
        last = self.queue.last
        assert last is not None
        if last is not self._counted:
            self._beat, self._counted = rhythm.beat_after(last.start), last
        return max(rhythm.time_of(self._beat), last.start + SHORTEST_BREATH_SECONDS)

    def _reflex(self) -> str | None:
        return "jump" if self._is_holding else "land" if self._sudden == "land" else None

    def _review(self, now: float, due: float | None) -> bool:
        """Look over the next breath, and put it on the beat. Return whether all must be posted anew."""
        post, last = self.queue.waiting[0], self.queue.last
        cue = self._manner.cue(post.cue.direction, self._reflex(), self._time_left(now))
        if not cue.has_mood_of(post.cue):
            self._lengths.clear()
            return True
        if due is not None and not post.is_final:
            return self._put_on_beat(now, due, cue)
        queued, (low, high) = post.cue.intensity, self._manner.clamp
        if abs(cue.intensity - queued) >= _INTENSITY_LEAP:
            self._lengths.clear()
            return True
        if post.is_final or last is None or not self._has_come(now, last.end - _REVIEW_SECONDS):
            return False
        post.is_final = True
        return cue.intensity // _INTENSITY_BAND != queued // _INTENSITY_BAND or not low <= queued <= high

    def _put_on_beat(self, now: float, due: float, cue: Cue) -> bool:
        at, *later = (post.at or 0.0 for post in self.queue.waiting)
        would_be_overtaken = bool(later) and later[0] < due + SHORTEST_BREATH_SECONDS
        if would_be_overtaken or abs(due - at) > _OFF_BEAT_SECONDS:
            return True
        if self._has_come(now, min(due, at) - _REVIEW_SECONDS):
            self.queue.replace_next(now, cue, due).is_final = self._has_come(now, due - 2 * _REVIEW_SECONDS)
        return False

    def _fill(self, now: float, due: float | None) -> None:
        if self._is_holding:
            self._draw_breath(now)
        elif self.rhythm and due is not None:
            self._fill_on_the_beat(now, due, 1 / self.rhythm.frequency)
        else:
            self._fill_end_to_end(now)

    def _draw_breath(self, now: float) -> None:
        last = self.queue.last
        if not self.queue.waiting and (last is None or last.cue.direction == "exhale"):
            at = max(now, last.start + SHORTEST_BREATH_SECONDS) if last else now
            self.queue.append(self._manner.cue("inhale", "jump"), at, cuts_in=True).is_final = True

    def _fill_on_the_beat(self, now: float, due: float, period: float) -> None:
        queue = self.queue
        if not queue.waiting:
            first = queue.append(self._manner.cue(queue.next_direction), due, cuts_in=True)
            first.is_final = self._has_come(now, due - _REVIEW_SECONDS)
        while (ahead := len(queue.waiting) * period) < _RHYTHMIC_RESERVE_SECONDS:
            # With a time of its own, a breath stays in place when the one before it is replaced.
            queue.append(self._manner.cue(queue.next_direction), due + ahead)

    def _fill_end_to_end(self, now: float) -> None:
        queue, manner, last = self.queue, self._manner, self.queue.last
        left, length = self._time_left(now), self._usual_length()
        wanted = min(max(_RESERVE_SECONDS / length, _FEWEST_QUEUED), _MOST_QUEUED)
        if not queue.waiting:
            if last and last.handle.done and not last.is_heard:
                wanted = _FEWEST_QUEUED  # The project may have no sound for this manner.
            if self._sudden:
                self._sudden_post = queue.append(manner.cue("exhale", self._reflex()), now, cuts_in=True)
            else:
                # A withdrawn breath that plays because its stop was held up is cut off when that arrives.
                at = last.start + SHORTEST_BREATH_SECONDS if last and last.withdrawn is not None else None
                queue.append(manner.cue(queue.next_direction, ahead=left), at)
            starts = last.end if last and not self._sudden else now
            queue.waiting[0].is_final = self._has_come(now, starts - _REVIEW_SECONDS)
        while len(queue.waiting) < wanted:
            queue.append(manner.cue(queue.next_direction, ahead=left + len(queue.waiting) * length))

    def _usual_length(self) -> float:
        lengths = self._lengths
        return max(sum(lengths) / 2 if len(lengths) == 2 else min([_GUESSED_BREATH_SECONDS, *lengths]), 1e-3)

    def _time_left(self, now: float) -> float:
        """Return the seconds for which the next breath will wait for the last, as far as that is known."""
        last = self.queue.last
        if last is None or last.end == math.inf or self.rhythm or self._sudden or self._is_holding:
            return 0.0
        return max(last.end - now, 0.0)

    def _make_way(self, now: float) -> None:
        """Fade out a breath that would still sound when the next one cuts in."""
        last, waiting = self.queue.last, self.queue.waiting
        at = waiting[0].at if waiting and waiting[0].is_final else None
        if last is None or at is None:
            return
        if (last.end > at or last.may_run_over) and self._has_come(now, at - _REVIEW_SECONDS):
            self.queue.fade_last(now, max(at - now, CUT_SECONDS))

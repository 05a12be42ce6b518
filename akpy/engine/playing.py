"""The handle of one post."""

import math
import time

from akpy.engine import arguments
from akpy.engine.catalog import Name
from akpy.engine.core import Core
from akpy.engine.graphs.inputs import check_input, set_input
from akpy.engine.graphs.watching import ProbeInfo, RecordingInfo, read_probe, read_recordings
from akpy.engine.instances import Instance
from akpy.engine.music.position import SegmentInfo
from akpy.model.errors import AkError

_POLL_SECONDS = 0.005


class Playing:
    """What `post_event` returns. Once the post is done, all calls on it do nothing."""

    __slots__ = ("_core", "_instance", "_owner")

    def __init__(self, core: Core, instance: Instance | None, owner: object) -> None:
        self._core, self._instance, self._owner = core, instance, owner

    def __repr__(self) -> str:
        return f"<Playing {self.id}{', done' if self.done else ''}>"

    @property
    def id(self) -> int:
        """Counts up from 1 in each engine. A post that failed has 0."""
        return self._instance.id if self._instance else 0

    @property
    def done(self) -> bool:
        """Whether all of the post is over."""
        return self._instance is None or self._instance.done or self._core.is_closed

    @property
    def paused(self) -> bool:
        """Whether all that the post plays is paused, by any means, as of the last commit."""
        return self._instance is not None and self._core.director.is_paused(self._instance)

    def stop(self, fade: float = 0.0) -> None:
        """Stop all that the post plays, and cancel what it has yet to do."""
        checked = arguments.fade(fade, "fade")
        if not self.done:
            self._core.send(self._core.director.stop, self._instance, checked, True)

    def pause(self) -> None:
        """Pauses are counted: each needs its own `resume`."""
        if not self.done:
            self._core.send(self._core.director.pause, self._instance)

    def resume(self) -> None:
        """End one pause."""
        if not self.done:
            self._core.send(self._core.director.resume, self._instance)

    def position(self) -> float:
        """Return the seconds from the start of the present sound, at its recorded speed. Loops wrap."""
        return self._core.director.position(self._instance) if self._instance else 0.0

    def segment(self) -> SegmentInfo | None:
        """Return the segment of music that is heard now and the position in it, or None if there is none."""
        return self._core.director.segment(self._instance) if self._instance else None

    def seek(self, seconds: float) -> None:
        """Jump within the present sound. Loop passes count, and a time past the end stops it."""
        seconds = min(arguments.number(seconds, "the time to seek", 0), 1e9)
        if not self.done:
            self._core.send(self._core.director.seek, self._instance, seconds)

    def set_rtpc(self, name: Name, value: float, over: float = 0.0) -> None:
        """Give a parameter a value for this post alone, which wins over its game object's."""
        core = self._core
        value, fade = arguments.number(value, f"the value of {name!r}"), arguments.fade(over, "over")
        parameter = core.settable(name)
        if parameter and not self.done:
            core.send(core.director.set_playing_parameter, self._instance, parameter, value, fade)

    def set_input(self, name: str, value: float = True) -> None:
        """Give an input of the post's graphs a value. True fires a trigger."""
        core, event = self._core, getattr(self._instance, "event", None)
        if event and not self.done and (checked := check_input(core, event, name, value)):
            core.send(set_input, core.director.syncs, self._instance, *checked)

    def probe(self, name: str) -> ProbeInfo | None:
        """Return a probe's value and its range since the last call, or None unless its graph runs."""
        return read_probe(self._core, self._instance, name) if self._instance else None

    def recordings(self) -> list[RecordingInfo]:
        """Return what each graph of the post has recorded in its debug form."""
        return read_recordings(self._core, self._instance) if self._instance else []

    def wait(self, timeout: float | None = None) -> bool:
        """Call `update()` until the post is done, or for `timeout` seconds. Return whether it is done."""
        core = self._core
        deadline = time.monotonic() + (math.inf if timeout is None else arguments.number(timeout, "timeout"))
        if core.offline:
            raise AkError(
                "wait() would never end offline, where only render() moves time; render until `done`"
            )
        while not core.is_closed:
            if core.queue.pauses:
                raise AkError("wait() cannot be used while updates are paused; call resume_updates() first")
            if core.queue.is_suspended:
                raise AkError("wait() would never end while the engine is suspended; call wake() first")
            was_done = self.done
            core.update()
            if was_done or (not self.done and time.monotonic() >= deadline):
                return was_done
            time.sleep(0.0 if self.done else _POLL_SECONDS)
        return True

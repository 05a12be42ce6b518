"""Runs an engine in real time: its output, and the thread that directs between the game's updates."""

import logging
import threading
from collections.abc import Callable

from akpy.engine.director import Director
from akpy.engine.output.device import DeviceOutput
from akpy.engine.output.silent import SilentOutput

_PERIOD_SECONDS = 0.01

_logger = logging.getLogger("akpy")


class LiveRunner:
    """`on_tick` is called on the thread after each round."""

    def __init__(
        self, director: Director, output: DeviceOutput | SilentOutput, on_tick: Callable[[], None]
    ) -> None:
        self._director, self._output, self._on_tick = director, output, on_tick
        self._offline_lead = director.stage.alarm_lead
        self._follow_latency()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="akpy director", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        try:
            if threading.current_thread() is not self._thread:
                # The collector may close a dropped engine while this thread holds the other's lock.
                self._thread.join(timeout=2.0)
        finally:
            self._output.close()

    def _run(self) -> None:
        while not self._closing.wait(_PERIOD_SECONDS):
            try:
                self._output.keep_running()
                self._follow_latency()
                self._director.direct()
                self._on_tick()
            except Exception:
                _logger.exception("akpy's director failed")

    def _follow_latency(self) -> None:
        """A device mixes ahead in bursts, and the thread may have to wait for the GIL."""
        lead = self._director.syncs.frames(self._output.latency + 2 * _PERIOD_SECONDS)
        if self._director.stage.alarm_lead != self._offline_lead + lead:
            with self._director.lock:
                self._director.stage.alarm_lead = self._offline_lead + lead
        self._director.stage.earshot.follow(self._output.latency)

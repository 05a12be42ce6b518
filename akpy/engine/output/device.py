"""Keeps the mixer on a device: through its loss and return, and while the game is suspended.

Any call into PortAudio may hang with its device. So after the first opening, all are made on a thread
that does nothing else, and the lock is never held across one.
"""

import logging
import threading
import time
from collections.abc import Callable

from akpy.engine.output import portaudio
from akpy.engine.output.affinity import Pin
from akpy.engine.output.choice import DeviceError
from akpy.engine.output.portaudio import Stream
from akpy.engine.output.silent import SilentOutput
from akpy.mixer.host import MixerHost

_WATCH_SECONDS = 0.05
_FADE_WATCH_SECONDS = 0.005
#: Looking for devices is costly, so the wait between two looks doubles from the first to the last.
_FIRST_RETRY_SECONDS = 0.25
_LAST_RETRY_SECONDS = 2.0
#: After a wake, time stands still for up to this long, so that no sound is lost while the device opens.
_WAKING_SECONDS = 1.0
_CLOSING_SECONDS = 1.0

_logger = logging.getLogger("akpy")


class DeviceOutput:
    """Time runs on the device if there is one, and else on a silent clock."""

    def __init__(
        self,
        mixer: MixerHost,
        wanted: str | int | None,
        latency: float,
        core: int | None,
        on_missing: Callable[[DeviceError], None],
        on_loss: Callable[[DeviceError], None],
    ) -> None:
        """`on_missing` is called here, and may raise. `on_loss` is called on another thread, once a loss."""
        self.latency = self._wanted_latency = latency
        self._mixer, self._wanted, self._on_loss = mixer, wanted, on_loss
        self._pin = Pin(core)
        self._clock = SilentOutput(mixer)
        self._lock = threading.RLock()
        self._stirred = threading.Event()
        self._stream: Stream | None = None
        self._retired: Stream | None = None
        self._is_suspended = self._is_closing = self._is_missing = False
        self._woken_at = 0.0
        self._retry_seconds = _FIRST_RETRY_SECONDS
        self._keeper = threading.Thread(target=self._keep, name="akpy device", daemon=True)
        try:
            self._open(level=mixer.state.declick)
        except DeviceError as error:
            self._is_missing = True
            on_missing(error)
            self._clock.restart()
        if portaudio.is_loaded():
            self._keeper.start()

    def keep_running(self) -> None:
        with self._lock:
            if self._stream or self._is_suspended or self._is_closing:
                return
            self._clock.keep_running()
            if time.monotonic() > self._woken_at + portaudio.HUNG_SECONDS:
                self._note_loss()

    def suspend(self) -> None:
        with self._lock:
            self._is_suspended = True
            self._steer()

    def wake(self) -> None:
        with self._lock:
            self._is_suspended = False
            self._woken_at = time.monotonic()
            self._clock.restart(0.0 if self._is_missing else _WAKING_SECONDS)
            self._steer()

    def close(self) -> None:
        """Fade out, and return once the device will not run the mixer again."""
        with self._lock:
            self._is_closing = True
            self._steer()
        # The collector may close a dropped engine on any thread.
        if self._keeper.is_alive() and self._keeper is not threading.current_thread():
            self._keeper.join(_CLOSING_SECONDS + 4 * self.latency)
        with self._lock:
            self._retire()
        if self._keeper.is_alive():
            portaudio.abandon(self._retired)

    @property
    def _is_resting(self) -> bool:
        return self._is_suspended or self._is_closing

    def _steer(self) -> None:
        if stream := self._stream:
            stream.port.state.slope = -1 if self._is_resting else 1
        self._stirred.set()

    @portaudio.thread_admitted()
    def _keep(self) -> None:
        while self._stream or self._retired or not self._is_closing:
            self._stirred.wait(self._pause())
            self._stirred.clear()
            try:
                self._attend()
            except Exception:
                _logger.exception("akpy failed to attend to its device")

    def _pause(self) -> float | None:
        if self._retired or (self._is_closing and not self._stream):
            return 0.0
        if self._stream:
            return _FADE_WATCH_SECONDS if self._is_resting else _WATCH_SECONDS
        if self._is_suspended:
            return None
        return self._retry_seconds if self._is_missing else 0.0

    def _attend(self) -> None:
        if self._stream:
            self._watch(self._stream)
        elif not self._is_resting:
            self._reopen()
        if self._retired:
            try:
                self._retired.close()
            finally:
                self._retired = None

    def _watch(self, stream: Stream) -> None:
        port = stream.port.state
        if port.thread and port.identify:
            port.identify = 0
            self._pin.apply(port.thread)
        is_alive = stream.is_alive()
        with self._lock:
            if not is_alive:
                self._retire()
                self._clock.restart()
                self._note_loss()
            elif self._is_resting and stream.has_faded_out:
                self._retire()
            elif self._is_missing and stream.is_steady:
                # Not sooner, or a device that opens and at once fails would be reported without end.
                self._is_missing, self._retry_seconds = False, _FIRST_RETRY_SECONDS

    def _reopen(self) -> None:
        was_missing, is_open = self._is_missing, False
        if was_missing:
            self._retry_seconds = min(2 * self._retry_seconds, _LAST_RETRY_SECONDS)
        try:
            self._open(level=0)
            is_open = True
        except DeviceError as error:
            _logger.debug("the audio device is still away: %s", error.problem)
        finally:
            if not is_open and not was_missing:
                with self._lock:
                    self._clock.restart()
                    self._note_loss()

    def _open(self, level: int) -> None:
        stream = Stream(self._mixer, self._wanted, self._wanted_latency)
        if isinstance(self._wanted, int):
            # Numbers shift as devices come and go.
            self._wanted = stream.device.full_name
        stream.port.state.level, stream.port.state.identify = level, self._pin.identify
        with self._lock:
            if self._is_resting:
                self._retired = stream
            else:
                self._stream, self.latency = stream, stream.latency
                stream.port.attach()

    def _retire(self) -> None:
        """Take the mixer from the device, which is then closed without the lock."""
        if stream := self._stream:
            stream.port.detach()
            self._stream, self._retired = None, stream

    def _note_loss(self) -> None:
        if not self._is_missing and not self._is_closing:
            self._is_missing = True
            problem = f"the audio device has stopped, at frame {self._mixer.state.next_block}."
            self._on_loss(DeviceError(problem, "The game runs on, and sound returns with the device."))

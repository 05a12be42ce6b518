"""Which frame of the mix is being heard."""

import math
import time

from akpy.mixer.host import MixerHost

#: The mixer is furthest ahead just after a device's callback. A peak of that lead holds for this long.
_WINDOW_SECONDS = 0.5

#: With no device, time is mixed in turns, and what is heard runs on between them.
_TURN_SECONDS = 0.02


class Earshot:
    """Offline, that is the next frame to be handed out. Live, it runs evenly between blocks."""

    def __init__(self, mixer: MixerHost) -> None:
        self._state = mixer.state
        self._latency: float | None = None
        self._window = 0
        self._peak = self._last_peak = -math.inf

    def follow(self, latency: float) -> None:
        """Call it often while the engine plays in real time. `latency` is the output's, in seconds."""
        self._latency = latency
        self.frame()

    def frame(self) -> float:
        state = self._state
        mixed = state.next_block - state.unread
        if self._latency is None:
            return mixed
        now = time.monotonic()
        window = int(now / _WINDOW_SECONDS)
        if window != self._window:
            self._last_peak = self._peak if window == self._window + 1 else -math.inf
            self._window, self._peak = window, -math.inf
        self._peak = max(self._peak, mixed - now * state.sample_rate)
        heard = (now - self._latency) * state.sample_rate + max(self._peak, self._last_peak)
        return min(heard, mixed + _TURN_SECONDS * state.sample_rate)

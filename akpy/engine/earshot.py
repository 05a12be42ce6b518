"""Which frame of the mix is being heard."""

import time
from collections import deque

from akpy.mixer.host import MixerHost

#: A device mixes in bursts, and its latency counts from where the mixer is least ahead of the wall clock.
#: Of this many looks at that lead, the lowest tenth are left out, as they may be of a burst that came late.
_LOOKS = 50

#: The share of a difference that each look makes up for, so that time never jumps.
_EASING = 0.1

#: With no device, time is mixed in turns, and what is heard runs on between them.
_TURN_SECONDS = 0.02


class Earshot:
    """Offline, that is the next frame to be handed out. Live, it runs evenly between blocks."""

    def __init__(self, mixer: MixerHost) -> None:
        self._state = mixer.state
        self._leads: deque[float] = deque(maxlen=_LOOKS)
        #: From the wall clock, in frames, to the frame that is heard.
        self._offset: float | None = None

    def follow(self, latency: float) -> None:
        """Call it every 10 ms while the engine plays in real time. `latency` is the output's, in seconds."""
        leads = self._leads
        leads.append(self._mixed() - (time.monotonic() + latency) * self._state.sample_rate)
        low = sorted(leads)[len(leads) // 10]
        self._offset = low if self._offset is None else self._offset + (low - self._offset) * _EASING

    def frame(self) -> float:
        if self._offset is None:
            return self._mixed()
        rate = self._state.sample_rate
        return min(time.monotonic() * rate + self._offset, self._mixed() + _TURN_SECONDS * rate)

    def _mixed(self) -> int:
        return self._state.next_block - self._state.unread

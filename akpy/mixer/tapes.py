"""Python's side of a tape, and the clock that the audio thread reads."""

import ctypes
import sys
import time
from ctypes import addressof
from typing import Any

import numpy as np
from numpy.typing import NDArray

from akpy.mixer.host import MixerHost
from akpy.mixer.taps import Clock, Tape, Taps


class TapeHost:
    """The tape of the field `name` of `Taps`. It needs no command, and one thread at a time may use it."""

    def __init__(self, mixer: MixerHost, name: str, entry: Any, size: int) -> None:
        self._library = mixer.library
        self._field = addressof(mixer.state.taps) + getattr(Taps, name).offset
        self.dtype = np.dtype(entry)
        memory = mixer.floats(size * self.dtype.itemsize // 4)
        self._bytes = np.ctypeslib.as_array(
            (ctypes.c_uint8 * (size * self.dtype.itemsize)).from_address(memory)
        )
        self._bytes = self._bytes.reshape(size, -1)
        self._tape = Tape.from_address(mixer.floats(ctypes.sizeof(Tape) // 4))
        self._tape.entries, self._tape.words, self._tape.size = memory, self.dtype.itemsize // 8, size  # type: ignore[assignment]
        self._mixer = mixer  # owns the memory
        self._read = 0
        self.is_on = False

    @property
    def lost(self) -> int:
        return self._tape.lost

    def switch(self, is_on: bool) -> None:
        if is_on and not self.is_on:
            self.read()
        self.is_on = is_on
        self._library.put_word(self._field, addressof(self._tape) if is_on else 0)

    def read(self) -> NDArray[Any]:
        """Return the entries that have come since the last call."""
        ring, size = self._tape.ring, self._tape.size
        written = self._library.get_word(addressof(ring.written))  # type: ignore[arg-type]
        first, count = self._read % size, written - self._read
        entries = np.concatenate(
            (self._bytes[first : first + count], self._bytes[: max(first + count - size, 0)])
        )
        self._read = written
        self._library.put_word(addressof(ring.read), written)  # type: ignore[arg-type]
        return np.frombuffer(entries, self.dtype)


def wind(clock: Clock) -> None:
    """Point `clock` at the system's steady clock, which is read without a system call or a lock."""
    if sys.platform == "win32":
        kernel32, rate = ctypes.WinDLL("kernel32"), ctypes.c_int64()
        kernel32.QueryPerformanceFrequency(ctypes.byref(rate))
        function, clock.argument = kernel32.QueryPerformanceCounter, addressof(clock.words)
        clock.seconds[0] = 1 / rate.value
    else:
        function, clock.argument = ctypes.CDLL(None).clock_gettime, time.CLOCK_MONOTONIC
        clock.seconds[0], clock.seconds[1] = 1.0, 1e-9
    clock.function = ctypes.cast(function, ctypes.c_void_p).value

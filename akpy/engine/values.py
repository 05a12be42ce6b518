"""Numbers that move."""

from __future__ import annotations

from collections.abc import Callable
from ctypes import addressof

from akpy.engine.shapes import Progress, table_address
from akpy.mixer.host import MixerHost
from akpy.mixer.levels import Cell
from akpy.mixer.protocol import Op
from akpy.model.curves import Shape

LINEAR: Progress = Shape.LINEAR.progress


class Value:
    """A cell of the mixer, with a copy of its ramp, so that the director can tell its value at any frame."""

    __slots__ = ("_begins", "_end", "_fallback", "_frames", "_is_set", "_progress", "_start", "cell")

    def __init__(self, value: float = 0.0, fallback: Value | None = None) -> None:
        """With a `fallback`, the value is that one's until it is set."""
        self._fallback = fallback
        self._is_set = fallback is None
        self._start = self._end = value
        self._begins = self._frames = 0
        self._progress = LINEAR
        self.cell: Cell = Cell(addressof(fallback.cell) if fallback else 0, self._is_set, (value, value))
        # A command may hold the cell alone, and it reads through to the fallback.
        self.cell.fallback_memory = fallback and fallback.cell

    @property
    def goal(self) -> float:
        return self._end

    @property
    def is_set(self) -> bool:
        """Whether it has been given a value in place of its fallback's."""
        return self._is_set and self._fallback is not None

    def at(self, frame: int) -> float:
        if self._fallback and not self._is_set:
            return self._fallback.at(frame)
        if frame >= self._begins + self._frames:
            return self._end
        if frame <= self._begins:
            return self._start
        return self._start + (self._end - self._start) * self._progress((frame - self._begins) / self._frames)

    def glide(
        self, mixer: MixerHost, value: float, now: int, begins: int, frames: int, progress: Progress = LINEAR
    ) -> None:
        """Move to `value` in the `frames` from `begins` on, from the value that it would have had then."""
        if frames or begins > now:
            self._start = self.at(begins)
            mixer.send_glide(self.cell, value, begins, frames, table_address(progress))
        else:
            self._start = value
            mixer.send_value(self.cell, value)
        self._end, self._begins, self._frames, self._progress = value, begins, frames, progress
        self._is_set = True

    def confine(self, mixer: MixerHost, low: float, high: float, default: float, now: int) -> None:
        """Fit a parameter's value into a new range. The last of its fallbacks is its default."""
        if self._is_set and not low <= self._end <= high:
            self.glide(mixer, min(max(self._end, low), high), now, now, 0)
        if self._fallback and not self._fallback._fallback:
            self._fallback.glide(mixer, default, now, now, 0)

    def unset(self, mixer: MixerHost) -> None:
        self._is_set = False
        mixer.send(Op.UNSET, self.cell)


class MeasuredValue(Value):
    """A value that the mixer works out, which the director has to ask `read` for."""

    __slots__ = ("_read",)

    def __init__(self, value: float, read: Callable[[Cell], float]) -> None:
        super().__init__(value)
        self._read = read

    def at(self, frame: int) -> float:
        return self._read(self.cell)

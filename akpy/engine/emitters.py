"""Where game objects and the listener are: from the game's axes and units to the mixer's."""

from __future__ import annotations

import functools
import operator
from collections.abc import Iterable, Mapping, Sequence
from ctypes import addressof
from typing import Any

import numpy as np
from numpy.typing import NDArray

from akpy.capture.kinds import LISTENER
from akpy.mixer import space
from akpy.mixer.host import MixerHost
from akpy.mixer.protocol import Op
from akpy.mixer.space import GAME_SENDS, Measure, Slot

Vector = tuple[float, float, float]

#: For each of the mixer's axes (right, up, ahead): which of the game's it is, and its sign.
AXES = {
    "y_up": ((0, 1, 2), (1.0, 1.0, 1.0)),
    "z_up": ((0, 2, 1), (1.0, 1.0, 1.0)),
    "screen": ((0, 1, 2), (1.0, -1.0, 1.0)),
}

#: The least and the most by which an emitter may scale the distances of attenuations.
RANGE_SCALES = 1e-6, 1e6

AHEAD, _UP, _RIGHT = (0.0, 0.0, 1.0), (0.0, 1.0, 0.0), (1.0, 0.0, 0.0)
_AT_REST = (0.0, 0.0, 0.0, *AHEAD, *_UP, *_RIGHT, 0.0, 0.0, 1.0, 1.0)


class Places:
    """Rows of positions that emitters share, so that moving thousands touches none of them."""

    __slots__ = ("is_deserted", "rows")

    def __init__(self, rows: Any) -> None:
        self.rows = rows
        self.is_deserted = False  # by at least one emitter


#: Stands for the rows of a spot that has its position in place of an index.
_ALONE = Places(())


class Spot:
    """One of those rows."""

    __slots__ = ("_row",)

    def __init__(self) -> None:
        # Replaced as one, since a thread may read while another writes.
        self._row: tuple[Places, Any] = _ALONE, (0.0, 0.0, 0.0)

    @property
    def place(self) -> Any:
        places, index = self._row
        return index if places is _ALONE else places.rows[index]

    def put_alone(self, place: Vector) -> None:
        self._row[0].is_deserted = True
        self._row = _ALONE, place

    def put(self, places: Places, index: int) -> None:
        self._row[0].is_deserted = True
        self._row = places, index


class Spots:
    """Spots that are set together."""

    def __init__(self, spots: list[Spot]) -> None:
        self._spots = spots
        self._places: Places | None = None

    def take(self, rows: NDArray[np.float64]) -> None:
        if self._places and not self._places.is_deserted:
            self._places.rows = rows
        else:
            self._places = places = Places(rows)
            for index, spot in enumerate(self._spots):
                spot.put(places, index)


class Emitter:
    """The mixer's record, and what has been committed, which the mixer may not have yet."""

    __slots__ = ("address", "committed", "facing", "number", "record", "said", "sends", "stored")

    def __init__(self) -> None:
        self.record = space.Emitter(0, _AT_REST)
        self.address = addressof(self.record)
        #: That of its game object.
        self.number = 0
        #: Where the game last put it, in its own axes and units. All else is the director's.
        self.said = Spot()
        #: In metres. It is kept up only if the space `is_measured`.
        self.committed = Spot()
        self.facing: tuple[Any, int] = (AHEAD,), 0
        self.stored: dict[int, float] = {}
        self.sends: Mapping[str, float] = {}

    def snapshot(self) -> space.Emitter:
        record = space.Emitter(0, (*self.committed.place, *_AT_REST[3:]))
        fronts, index = self.facing
        for slot, value in (*self.stored.items(), *enumerate(fronts[index], Slot.FRONT)):
            record.values[slot] = value
        return record


class Crowd:
    """Emitters that are moved together."""

    def __init__(self, emitters: list[Emitter]) -> None:
        self.emitters = emitters
        self.addresses = np.array([emitter.address for emitter in emitters], np.uintp)
        self.said = Spots([emitter.said for emitter in emitters])

    @functools.cached_property
    def numbers(self) -> NDArray[np.int32]:
        return np.array([emitter.number for emitter in self.emitters], np.int32)

    @functools.cached_property
    def committed(self) -> Spots:
        return Spots([emitter.committed for emitter in self.emitters])


class Space:
    """The first four methods only convert. The others are commands, or for the director."""

    def __init__(self, mixer: MixerHost, axes: str, units_per_metre: float) -> None:
        self._mixer, self.axes = mixer, axes
        self._order, self._signs = AXES[axes]
        self._scales = tuple(sign / units_per_metre for sign in self._signs)
        self._is_native = axes == "y_up" and units_per_metre == 1
        self.listener = Emitter()
        self.listener.number = LISTENER
        #: Whether the project has built-in parameters, for which `measure` must know where things are.
        self.is_measured = False
        mixer.state.listener = self.listener.address  # type: ignore[assignment]
        mixer.state.is_screen = axes == "screen"

    def to_metres(self, place: Sequence[float]) -> Vector:
        (x, y, z), scales = self._order, self._scales
        return place[x] * scales[0], place[y] * scales[1], place[z] * scales[2]

    def from_metres(self, metres: Iterable[float]) -> list[float]:
        place = dict(zip(self._order, map(operator.truediv, metres, self._scales), strict=True))
        return [place[axis] for axis in range(3)]

    def rows_to_metres(self, places: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.ascontiguousarray(places[:, self._order] * self._scales)

    def to_directions(self, rows: NDArray[np.float64]) -> NDArray[np.float64]:
        """Return vectors of length 1. None of `rows` may be zero."""
        rows = rows[:, self._order] * self._signs / np.abs(rows).max(axis=1, keepdims=True)
        return np.ascontiguousarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))

    def move(self, emitter: Emitter, place: Vector) -> None:
        x, y, z = metres = place if self._is_native else self.to_metres(place)
        self._mixer.send_place(emitter.record, x, y, z)
        if self.is_measured:
            emitter.committed.put_alone(metres)

    def turn(self, emitter: Emitter, front: NDArray[np.float64]) -> None:
        emitter.facing = (front,), 0
        self.store(emitter, dict(enumerate(front, Slot.FRONT)))

    def move_all(self, crowd: Crowd, places: NDArray[np.float64], fronts: NDArray[np.float64] | None) -> None:
        turns = 0 if fronts is None else fronts.ctypes.data
        self._mixer.keep((crowd, places, fronts))
        self._mixer.send(
            Op.MOVE, space.Moves(crowd.addresses.ctypes.data, len(places), places.ctypes.data, turns)
        )
        if self.is_measured:
            crowd.committed.take(places)
        for index, emitter in enumerate(() if fronts is None else crowd.emitters):
            emitter.facing = fronts, index

    def store(self, emitter: Emitter, values: Mapping[int, float]) -> None:
        emitter.stored.update(values)
        for slot, value in values.items():
            self._mixer.send(Op.STORE, emitter.record, count=slot, value=value)

    def set_sends(self, emitter: Emitter, gains: Mapping[str, float], addresses: Mapping[str, int]) -> None:
        emitter.sends = gains
        sends = [(addresses[bus], gain) for bus, gain in gains.items()] + [(0, 0.0)] * GAME_SENDS
        for slot, (bus, gain) in enumerate(sends[:GAME_SENDS], Slot.SEND):
            emitter.stored[slot] = gain
            self._mixer.send(Op.STORE, emitter.record, bus, count=slot, value=gain)

    def copy_at(self, original: Emitter, place: Vector, addresses: Mapping[str, int]) -> Emitter:
        """Return an emitter that stays at `place`, and otherwise is as `original` is now."""
        copy = Emitter()
        copy.committed.put_alone(self.to_metres(place))
        copy.facing, copy.stored = original.facing, dict(original.stored)
        copy.record.values = copy.snapshot().values
        copy.sends = original.sends
        for slot, bus in enumerate(original.sends):
            copy.record.send_buses[slot].to = addresses[bus]
        return copy

    def measure(self, emitter: Emitter, what: Measure) -> float:
        listener, source = self.listener.snapshot(), emitter.snapshot()
        return float(self._mixer.library.measure(addressof(listener), addressof(source), what))

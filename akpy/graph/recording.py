"""The ring in which a graph's debug form keeps every node's outputs of its latest steps."""

from __future__ import annotations

import ctypes
import threading
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from akpy.graph.plan import Plan, Result
from akpy.mixer.layout import Record, record
from akpy.model.errors import AkError, nearest
from akpy.model.graphs import Type

#: A row starts with the instance's tag and the number of its step.
LEADING_COLUMNS = 2


@record
class Ring(Record):
    """One thread at a time writes it, and never waits for a reader."""

    written: int  # rows so far; the next is being written to the slot after the last
    slots: int
    width: int
    rows: Any


def columns_of(plan: Plan) -> dict[Result, int]:
    pins = ((number, pin.name) for number, call in enumerate(plan.calls) for pin in call.signature.outputs)
    return {Result(*each): column for column, each in enumerate(pins, LEADING_COLUMNS)}


class Trace(Mapping[str, NDArray[Any]]):
    """Recorded steps, oldest first: an array for each `"node.pin"`, or `"node"` for its default output.

    A trigger is 0 or one more than its frame, and a signal is its peak in the step.
    """

    def __init__(self, plan: Plan, rows: NDArray[np.int64]) -> None:
        self.rows = rows
        self.tags, self.steps = rows[:, 0], rows[:, 1]
        self._columns: dict[str, tuple[int, Type]] = {}
        self._defaults: dict[str, str] = {}
        for result, column in columns_of(plan).items():
            call = plan.calls[result.call]
            if call.node is plan.graph.nodes[call.index]:
                name = f"{call.node.name}.{result.pin}"
                self._columns[name] = column, plan.type_of(result)
                if result.pin == call.signature.default_output:
                    self._defaults[call.node.name] = name

    def __getitem__(self, name: str) -> NDArray[Any]:
        if (found := self._columns.get(self._defaults.get(name, name))) is None:
            close = nearest(str(name), self._columns)
            raise _NoSuchPin(
                f"no output `{name}` is recorded" + (f"; did you mean `{close}`?" if close else "")
            )
        column, kind = found
        values = self.rows[:, column]
        if kind is Type.BOOLEAN:
            return values.astype(bool)
        return values.view(np.float64) if kind in (Type.NUMBER, Type.SIGNAL) else values

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)


class _NoSuchPin(AkError, KeyError):
    __str__ = AkError.__str__


class Recording:
    """Keep it for as long as an instance's header has its `address`. Instances of a program can share one."""

    def __init__(self, plan: Plan, steps: int) -> None:
        self._plan = plan
        self._rows = np.zeros((steps + 1, LEADING_COLUMNS + len(columns_of(plan))), np.int64)
        self._ring = Ring(0, *self._rows.shape, self._rows.ctypes.data)
        self.address = ctypes.addressof(self._ring)

    def read(self, tag: int | None = None) -> Trace:
        """Copy the steps that the ring holds, or only those of the instance with `tag`. Any thread may."""
        end = self._written()
        rows = self._rows.copy()
        # The rows that the writer has reached meanwhile may be torn.
        start = max(self._written() + 1 - len(rows), 0)
        rows = rows[np.arange(start, end) % len(rows)]
        return Trace(self._plan, rows if tag is None else rows[rows[:, 0] == tag])

    def _written(self) -> int:
        # Python has no fence, but taking and releasing a lock on both sides acts as one.
        lock = threading.Lock()
        with lock:
            pass
        with lock:
            written = self._ring.written
        with lock:
            return written

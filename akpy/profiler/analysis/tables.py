"""Findings in words, as the command line prints them and the studio shows them."""

import math
import textwrap
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from attrs import field, frozen

Item = TypeVar("Item")

_WIDTH = 100


@frozen
class Table:
    title: str
    #: The titles of the columns. Those of numbers, which stand to the right, begin with ">".
    columns: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    #: For each row, the time in seconds that it is about, if any.
    times: Sequence[float | None] = ()
    #: How many rows were left out.
    more: int = 0
    note: str = field(default="", kw_only=True)

    def text(self) -> str:
        titles = [column.removeprefix(">") for column in self.columns]
        rows = [titles] * bool(any(titles) and self.rows) + [list(map(_printable, row)) for row in self.rows]
        widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
        pads = [str.rjust if column.startswith(">") else str.ljust for column in self.columns]
        lines = ["  ".join(map(lambda pad, cell, width: pad(cell, width), pads, row, widths)) for row in rows]
        lines += [f"and {self.more:,} more"] * bool(self.more) + textwrap.wrap(self.note, _WIDTH)
        return "\n".join([self.title, *(f"  {line}".rstrip() for line in lines)])


def table(
    title: str,
    columns: Sequence[str],
    items: Sequence[Item],
    cells: Callable[[Item], Sequence[str]],
    most: int,
    *,
    note: str = "",
) -> Table:
    """Show the first `most` of `items`. Those with a `time` lead there."""
    shown = items[:most]
    times = [getattr(item, "time", None) for item in shown]
    rows = [cells(item) for item in shown]
    return Table(title, columns, rows, times, len(items) - len(shown), note=note if items else "None.")


def clock_text(seconds: float) -> str:
    whole, milliseconds = divmod(round(max(seconds, 0) * 1000), 1000)
    minutes = f"{whole // 3600}:{whole // 60 % 60:02}" if whole >= 3600 else str(whole // 60)
    return f"{minutes}:{whole % 60:02}.{milliseconds:03}"


def amount_text(value: float | None, unit: str = "") -> str:
    if value is None or value == -math.inf:
        return "silent" if unit == "dB" else "none"
    if unit == "bytes":
        return f"{value / 1e6:,.1f} MB" if abs(value) >= 1e6 else f"{value / 1e3:.1f} kB"
    if unit:
        return f"{value:,.{2 if unit == 's' else 1}f} {unit}"
    return f"{value:,.0f}" if float(value).is_integer() else f"{value:.4g}"


def listed(words: Iterable[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def _printable(cell: str) -> str:
    """A name from a capture is not to move a terminal's cursor."""
    return "".join(each if each.isprintable() else " " for each in cell)

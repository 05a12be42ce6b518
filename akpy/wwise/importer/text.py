"""`.ak` text as a tree of entries, and how its names and numbers are spelt."""

import re
from collections.abc import Iterable, Iterator

from attrs import Factory, define

from akpy.wwise.importer.items import Item

_BARE_NAME = re.compile(r"(?!(?i:and|or)$)[A-Za-z_][A-Za-z0-9_]*")  # those two join names in a case
_WIDEST_ONE_LINER = 100


@define(eq=False)
class Entry:
    """One item of the language: a declaration, a property, a case or an action."""

    head: str  # all before the braces, such as `sound wind "wind.wav"`; empty for a comment alone
    body: list["Entry"] = Factory(list)
    #: The objects that this stands for. They count as imported if it is in the final text.
    origins: list[Item] = Factory(list)
    comments: list[str] = Factory(list)  # they stand above it

    def walk(self) -> Iterator["Entry"]:
        yield self
        for entry in self.body:
            yield from entry.walk()


def declaration(item: Item, head: str, body: Iterable[Entry] = ()) -> Entry:
    """Return the entry for an object, with its notes as comments."""
    return Entry(head, list(body), [item], item.notes.splitlines())


def setting(name: str, value: str | bool) -> Entry:
    return Entry(f"{name} = {str(value).lower() if isinstance(value, bool) else value}")


def comment(text: str) -> Entry:
    return Entry("", comments=text.splitlines())


def spelt(name: str) -> str:
    return name if _BARE_NAME.fullmatch(name) else f"`{name}`"


def number(value: float, places: int = 3) -> str:
    text = f"{value:.{places}f}"
    text = text.rstrip("0").rstrip(".") if places else text
    return "0" if text == "-0" else text


def decibels(value: float) -> str:
    return f"{number(value, 2)} dB"


def pitch(cents: float) -> str:
    return f"{number(cents / 100)} st" if cents % 100 == 0 else f"{number(cents, 1)} cents"


def hertz(value: float) -> str:
    return (
        f"{number(value / 1000, 2)} kHz" if value >= 1000 else f"{number(value, 0 if value > 99 else 2)} Hz"
    )


def seconds(value: float) -> str:
    """To the microsecond, which keeps a position in a file on its frame."""
    return f"{number(value * 1000)} ms" if 0 < abs(value) < 1 else f"{number(value, 6)} s"


def percent(value: float) -> str:
    return f"{number(value, 2)} %"


def between(low: str, high: str) -> str:
    return low if low == high else f"{low} .. {high}"


def line_by_line(entries: Iterable[Entry]) -> Iterator[tuple[str, Entry]]:
    """Give text in which each line belongs to one entry, so that a fault can be traced to it."""
    for entry in entries:
        if entry.body:
            yield f"{entry.head} {{", entry
            yield from line_by_line(entry.body)
            yield "}", entry
        elif entry.head:
            yield entry.head, entry


def lay_out(entries: Iterable[Entry]) -> str:
    """Return the text, for the formatter to finish. What is short and flat takes one line."""
    lines: list[str] = []
    was_tall = False
    for entry in entries:
        own = _lines(entry)
        is_tall = len(own) > 1 or not entry.head
        lines += ([""] if lines and (is_tall or was_tall) else []) + own
        was_tall = is_tall
    return "".join(f"{line}\n" for line in lines)


def _lines(entry: Entry) -> list[str]:
    lines = [f"# {_printable(text)}".rstrip() for text in entry.comments]
    if not entry.body:
        return [*lines, entry.head] if entry.head else lines
    inner = [line for each in entry.body for line in _lines(each)]
    one_line = f"{entry.head} {{ {', '.join(inner)} }}"
    is_flat = len(inner) == len(entry.body) and not any(line.startswith("#") for line in inner)
    if is_flat and len(one_line) <= _WIDEST_ONE_LINER and (len(inner) == 1 or "{" not in "".join(inner)):
        return [*lines, one_line]
    return [*lines, f"{entry.head} {{", *(f"    {line}" for line in inner), "}"]


def _printable(text: str) -> str:
    return "".join(char if char.isprintable() else " " for char in text)

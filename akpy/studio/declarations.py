"""What a file declares, by its text alone, so that it is known also where there are errors."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from akpy.dsl.kinds import buses
from akpy.dsl.syntax import Item


class Declaration(NamedTuple):
    kind: str  # its first word
    name: str  # for what has none, such as `languages`, the kind
    path: str
    line: int  # of the name
    column: int
    parent: str | None = None  # of a bus


def declarations_in(path: str, items: Iterable[Item], parent: str | None = None) -> Iterator[Declaration]:
    """Yield what stands outside all braces, and the buses within buses."""
    for item in items:
        kind, name = item.word(0), item.head[:2][-1]
        if kind and kind != "use" and name.is_name and not item.link:
            yield Declaration(kind, name.text, path, name.line, name.column, parent)
            if kind in buses.WORDS:
                inner = (each for each in item.items if each.word(0) in buses.WORDS and len(each.head) > 1)
                yield from declarations_in(path, inner, name.text)

"""Tells the items of music apart by their form alone, as no word is reserved."""

from collections.abc import Iterable, Iterator

from attrs import evolve

from akpy.dsl.syntax import STRING, Item, Token

TRACK_WORDS = "random", "sequence", "switch"


def is_segment(item: Item) -> bool:
    """Say whether the block of a declaration can be a segment's."""
    return item.word(0) == "segment" or item.first.type == STRING


def as_track(item: Item) -> Item | None:
    """Return an item of a segment in the form `kind name ...`, if it is a track."""
    if item.link:
        return None
    if item.word(0) in TRACK_WORDS and item.word(1) == "track":
        return evolve(item, head=(item.first, *item.head[2:]))
    return item if item.word(0) == "track" else None


def is_take(item: Item) -> bool:
    """The block of a sound that is named `take` has no clips."""
    is_opening = item.word(0) == "take" and len(item.head) == 1 and not item.link
    return is_opening and any(not inner.link and not is_automation(inner) for inner in item.items)


def is_automation(item: Item) -> bool:
    return len(item.head) == 3 and (item.word(1), item.word(2)) == ("over", "time")


def starts_with(word: str, item: Item) -> bool:
    return item.word(0) == word and len(item.head) > 1


def as_bridge(item: Item) -> Item | None:
    """Return what follows `via`."""
    return evolve(item, head=item.head[1:]) if starts_with("via", item) else None


def cue_names(items: Iterable[Item]) -> Iterator[Token]:
    for item in items:
        if item.block:
            yield from cue_names(item.block)
        elif item.link and len(item.head) == 2 and item.word(0) == "cue" and item.head[1].is_name:
            yield item.head[1]

"""Settings that an object takes whole from above, unless it overrides them."""

from collections.abc import Callable, Iterator, Mapping

from akpy.wwise.importer.items import FOLDERS, Item
from akpy.wwise.importer.text import Entry, setting


def holders(item: Item) -> Iterator[Item]:
    """From the nearest up."""
    return (above for above in item.ancestors() if above.kind not in FOLDERS)


def deciding(item: Item, override: str) -> Item:
    """Return the object whose settings hold for `item`. `override` is the name of their flag."""
    return next(each for each in (item, *holders(item)) if each.flag(override) or each.holder is None)


def changes(own: Mapping[str, str], above: Mapping[str, str]) -> list[Entry]:
    return [setting(name, value) for name, value in own.items() if value != above.get(name)]


def overridden(
    item: Item, override: str, read: Callable[[Item], dict[str, str]], defaults: Mapping[str, str]
) -> list[Entry]:
    """Return those settings from `read` that differ from the ones above, or at the top from `defaults`."""
    own = read(item)  # also where they do not hold, as they are then no loss to report
    if deciding(item, override) is not item:
        return []
    return changes(own, read(deciding(item.holder, override)) if item.holder else defaults)

"""Settings that an object takes whole from above, unless it overrides them."""

from collections.abc import Callable, Mapping

from akpy.wwise.importer.items import Item
from akpy.wwise.importer.text import Entry, setting


def overrides(item: Item, override: str) -> bool:
    """Say whether an object's own settings of one group apply. `override` is the name of their flag."""
    return item.flag(override) or item.holder is None


def inherited_from(item: Item, override: str) -> Item | None:
    """Return the object whose settings `item` would have if it did not override them."""
    return deciding(item.holder, override) if item.holder else None


def deciding(item: Item, override: str) -> Item:
    """Return the object whose settings hold for `item`."""
    return next(each for each in (item, *item.holders()) if overrides(each, override))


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

"""What playlists and music switches share."""

from collections.abc import Iterable

from attrs import Factory, define

from akpy.wwise.importer.context import Context
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.music.clocks import clock_settings
from akpy.wwise.importer.music.outline import held_by
from akpy.wwise.importer.music.properties import properties_of
from akpy.wwise.importer.music.stingers import stingers
from akpy.wwise.importer.music.transitions import transitions
from akpy.wwise.importer.text import Entry, declaration


@define
class Container:
    """Declares each child where it is first used, and those that are never used in a group."""

    context: Context
    item: Item
    _declared: set[Item] = Factory(set)

    def use(self, child: Item) -> Entry:
        is_new = child not in self._declared
        self._declared.add(child)
        return (self.context.convert(child) if is_new else None) or Entry(self.context.name(child))

    def declaration(self, head: str, settings: Iterable[Entry], parts: Iterable[Entry]) -> Entry:
        context, item = self.context, self.item
        body = [*clock_settings(context, item), *settings, *properties_of(context, item), *parts]
        if spare := [self.use(child) for child in held_by(context, item) if child not in self._declared]:
            body.append(Entry("group", spare))
        return declaration(item, head, [*body, *transitions(context, item), *stingers(context, item)])

"""Banks. Wwise's hold rules, and akpy's the events that those come to."""

from collections.abc import Iterator

from akpy.wwise.importer import kinds
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.items import FOLDERS, Item
from akpy.wwise.importer.text import Entry, declaration

_EVENTS = 1  # the bit of a rule's filter; the others are for structures and media


def bank(context: Context, item: Item) -> Entry:
    if item.element.all("GameSyncExclusionList/*"):
        context.report.approximate(item, "it holds the sounds of all switches and states, and excludes none")
    item.skip("GameSyncExclusionList", "Fill", "Maximum")
    included = dict.fromkeys(_events(context, item, "ObjectInclusionList"))
    excluded = set(_events(context, item, "ObjectExclusionList"))
    events = [Entry(context.name(event)) for event in included if event not in excluded]
    return declaration(item, f"bank {context.name(item)}", events)


def _events(context: Context, bank: Item, rules: str) -> Iterator[Item]:
    for rule in bank.element.all(f"{rules}/ObjectRef"):
        named = context.project.meant_by(rule)
        if named is None:
            context.report.leave_out_part(bank, "one of its rules names what is not in the project", rule)
            continue
        meant = list(filter(context.has, named.members if named.kind in FOLDERS else [named]))
        events = [each for each in meant if kinds.SPACES.get(each.kind) == "event"]
        if len(events) < len(meant):
            context.report.approximate(
                bank, "it holds all that its events play, whatever its rules say of sounds"
            )
        if round(context.project.number(rule.get("Filter") or "7", rule)) & _EVENTS:
            yield from events

"""All that the view shows of the one thing that is selected."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from akpy.bank.contents import played_by
from akpy.dsl.report import Fault
from akpy.dsl.syntax import Item, Token
from akpy.model.objects import AudioObject, Sound, children_of
from akpy.studio.core import Json
from akpy.studio.documents import Documents
from akpy.studio.text import Document
from akpy.studio.views.project.curves import WrittenCurve, curves_in
from akpy.studio.views.project.outline import Node, Outline
from akpy.studio.views.project.sounds import sound_row
from akpy.studio.views.project.timelines import timeline_of

_MOST_LINKS = 60


def details_of(outline: Outline, node: Node, documents: Documents) -> Json:
    details = node.shown() | {"settings": [], "curves": [], "links": _links(outline, node)}
    if node.space == "object" and (definition := outline.objects.get(node.name)):
        timeline = timeline_of(outline.snapshot, definition)
        details["timeline"] = timeline and timeline.shown()
        if isinstance(definition, Sound):
            details["sound"] = sound_row(outline, definition)
    if node.place:
        path, line, column = node.place
        document = documents.keep(outline.snapshot.documents[path])
        details |= {"path": path, "version": document.version, "line": line, "column": column}
        if node.space != "file" and (item := _item_at(document.items, line, column)):
            details["settings"] = [_setting(document, each) for each in item.items if each.is_linked_by("=")]
            details["curves"] = list(_curves(outline, document, item))
    return details


def _item_at(items: Iterable[Item], line: int, column: int) -> Item | None:
    """Return the item that has the token at this place in its heading."""
    before = [item for item in items if (item.first.line, item.first.column) <= (line, column)]
    if not before:
        return None
    if any((token.line, token.column) == (line, column) for token in _heading(before[-1])):
        return before[-1]
    return _item_at(before[-1].items, line, column)


def _heading(item: Item) -> tuple[Token, ...]:
    return *item.head, *item.tail


def _setting(document: Document, item: Item) -> list[str]:
    return [document.text[slice(*document.span(part[0], part[-1]))] for part in (item.head, item.tail)]


def _curves(outline: Outline, document: Document, item: Item) -> Iterator[Json]:
    """Yield those of `item`, with its effects, sends and tracks, but not those of the objects in it."""

    def own(outer: Item, within: str) -> Iterator[tuple[Item, str]]:
        for inner in outer.items:
            if not any((document.path, t.line, t.column) in outline.origins for t in _heading(inner)):
                yield inner, within
                yield from own(inner, " ".join(token.text for token in inner.head))

    owned = dict(own(item, ""))
    parameters = {each.name.lower(): each for each in outline.snapshot.project.init.parameters}
    for number, (curve, knobs) in enumerate(curves_in(document)):
        if curve in owned:
            # One that has an error is mended in the text.
            with suppress(Fault):
                written = WrittenCurve(document, curve, knobs)
                yield written.shown(parameters) | {"number": number, "within": owned[curve]}


def _links(outline: Outline, node: Node) -> list[Json]:
    project, name = outline.snapshot.project, node.name
    groups: dict[str, list[str]] = {}
    if node.space == "object" and (definition := outline.objects.get(name)):
        groups["Plays"] = [f"object:{key}" for key in children_of(definition)]
        groups["Played by"] = outline.users.get(name, [])
        groups["Uses"] = list(_uses(definition))
    elif node.space == "event" and (event := project.events.get(name)):
        groups["Plays"] = [f"object:{key}" for key in played_by([event])]
        groups["Posts"] = [f"event:{posted}" for posted in event.posted]
        groups["In banks"] = [f"bank:{bank.name}" for bank in project.init.banks if name in bank.events]
    elif node.space == "bank":
        events = (event for bank in project.init.banks if bank.name == name for event in bank.events)
        groups["Events"] = [f"event:{event}" for event in events]
    elif node.space == "file":
        inside = (each for each in outline.nodes.values() if each.place and each.place[0] == name)
        groups["Declares"] = [each.id for each in inside if each is not node and each.label == each.name]
    else:
        groups["Used by"] = [
            f"object:{key}" for key, each in outline.objects.items() if node.id in _uses(each)
        ]
    links = []
    for title, ids in groups.items():
        if nodes := [outline.nodes[id_] for id_ in dict.fromkeys(ids) if id_ in outline.nodes]:
            links.append(
                {"title": title, "count": len(nodes), "nodes": [n.shown() for n in nodes[:_MOST_LINKS]]}
            )
    return links


def _uses(definition: AudioObject) -> Iterator[str]:
    """Yield the ids of what an object names, other than objects."""
    yield f"bus:{definition.bus or ''}"
    yield f"attenuation:{definition.attenuation or ''}"
    yield from (f"bus:{send.bus}" for send in definition.sends or ())
    for properties in (definition.properties, definition.dry_properties):
        yield from (f"parameter:{curve.parameter}" for curve in properties.curves)
        yield from (f"state_group:{offset.group}" for offset in properties.offsets)
    yield from (f"{group.kind.value}_group:{group.name}" for group in getattr(definition, "groups", ()))

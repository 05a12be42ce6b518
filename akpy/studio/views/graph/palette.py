"""All that can be added to a graph, and what its nodes can name."""

import inspect
from collections.abc import Iterator
from typing import Any

from akpy.graph.registry import known_nodes
from akpy.graph.signatures import SIDES, Signature, Subject
from akpy.model.graphs import Type
from akpy.model.waves import unfit_for_wave
from akpy.studio.views.graph.library import Library
from akpy.studio.views.graph.phrases import SYMBOLS
from akpy.studio.views.graph.sheet import SIGNATURES, Form
from akpy.studio.views.graph.summaries import SUMMARIES

#: By the module of a built-in node.
_GROUPS = {
    "sounds": "sound",
    "timing": "time",
    "shaping": "shape",
    "readings": "reading",
    "synthesis": "signal",
}
_BY_NAME = (Subject.INPUT, Subject.PARAMETER, Subject.SWITCH, Subject.STATE)


def group_of(signature: Signature) -> str:
    module = signature.function.__module__.rpartition(".")[2]
    return _GROUPS.get(module, module) if signature.is_built_in else "custom"


def summary_of(signature: Signature) -> str:
    if signature.is_built_in:
        return SUMMARIES.get(signature.name, "")
    return inspect.getdoc(signature.function) or ""


def graph_summary(library: Library, key: str) -> str:
    """Return the comment that stands straight above a graph."""
    sheet = library.sheet(key)
    lines, line = sheet.document.lines, sheet.items[-1].first.line - 1
    start = line
    while start and lines[start - 1].lstrip().startswith("#"):
        start -= 1
    return " ".join(each.strip("# \t") for each in lines[start:line])


def entries(library: Library, key: str) -> Iterator[dict[str, Any]]:
    """`kind` and `subject` are for `Editor.add`. Where an entry `asks`, the designer gives the subject."""
    kinds, init = known_nodes(), library.loaded.project.init
    first = ("sound", "custom", "time", "shape", "signal", "logic", "arithmetic", "reading")
    for signature in sorted(kinds.values(), key=lambda each: (*first, group_of(each)).index(group_of(each))):
        if signature.subject not in _BY_NAME:
            asks = signature.subject and signature.subject.name.lower()
            entry = _entry(signature.name, group_of(signature), summary_of(signature), signature)
            yield entry | {"asks": asks, "symbol": SYMBOLS.get(signature.name)}
    for other in sorted(library.graphs, key=str.lower):
        if used := library.kind(other, within=key):
            yield _entry(other, "graph", graph_summary(library, other), used)
    for parameter in init.parameters:
        summary = f"The game's parameter, from {parameter.minimum:g} to {parameter.maximum:g}."
        yield _entry(parameter.name, "game sync", summary, kinds["parameter"], parameter.name)
    for kind, groups in (("switch", init.switch_groups), ("state", init.state_groups)):
        for group in groups:
            for value in dict.fromkeys(group.values):
                title, summary = f"{group.name} is {value}", f"True while the {kind} has this value."
                yield _entry(title, "game sync", summary, kinds[f"{kind}_is"], group.name, value)
    for each in Type:
        entry = _entry(
            f"input: {each.value}", "edge", SUMMARIES["input:"], SIGNATURES[Form.VALUE], each.value
        )
        yield entry | {"kind": "input:", "takes": [], "gives": [each]}
    for kind, title, form in (
        ("output:", "output of the graph", Form.OUTPUT),
        ("done when", "done when", Form.DONE),
        ("let", "constant", Form.VALUE),
        ("is", "is material", Form.TEST),
    ):
        entry = _entry(title, "edge", SUMMARIES[kind], SIGNATURES[form])
        yield entry | {"kind": kind, "asks": "material" if form is Form.TEST else None}


def _entry(title: str, group: str, summary: str, signature: Signature, *subject: str) -> dict[str, Any]:
    def types(kinds: list[Type | None]) -> list[Type]:
        return [each for kind in kinds for each in ([kind] if kind else signature.choices)]

    return {
        "title": title,
        "kind": signature.name,
        "subject": subject,
        "group": group,
        "summary": summary,
        "takes": types([pin.type for pin in signature.inputs]),
        "gives": types([pin.type for pin in signature.outputs]),
    }


def subjects(library: Library) -> dict[str, list[str]]:
    """Return the names that are known for each kind of subject."""
    project = library.loaded.project
    named = [
        (node.kind, name)
        for graph in library.graphs.values()
        for node in graph.nodes
        for name in node.subject
    ]
    return {
        "object": [
            key for key in project.objects if "`" not in key and not unfit_for_wave(key, project.objects)
        ],
        "event": sorted(project.events, key=str.lower),
        "message": sorted({name for kind, name in named if kind in ("send", "receive")}),
        "material": sorted({name for kind, name in named if kind == "material"}),
        "side": list(SIDES),
    }

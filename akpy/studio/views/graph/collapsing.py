"""Moves some boxes into a graph of their own, and leaves one use of it in their place."""

from collections.abc import Iterable

from attrs import evolve

from akpy.dsl.graphs.ordering import in_order
from akpy.dsl.kinds.node import STORAGE
from akpy.graph.pins import Pin
from akpy.graph.signatures import VALUE
from akpy.model.errors import AkError
from akpy.model.graphs import Type
from akpy.studio.text import Edit
from akpy.studio.views.graph.fitting import Typing
from akpy.studio.views.graph.library import Library, signature_of
from akpy.studio.views.graph.phrases import Phrases
from akpy.studio.views.graph.reading import input_signature
from akpy.studio.views.graph.sheet import DEFAULT, SIGNATURES, Box, Form, Sheet, Wire, unused
from akpy.studio.views.graph.writing import (
    Lines,
    closing_brace,
    new_graph,
    settle,
    sources_of,
    statements_of,
    stem_of,
    words_in,
)


def collapse(library: Library, sheet: Sheet, boxes: Iterable[Box], name: str) -> tuple[Box, list[Box], Edit]:
    """Return the use, the boxes that have moved, and the edit that declares the new graph."""
    chosen = {box for box in boxes if not box.is_edge}
    if not chosen:
        raise AkError("select some nodes first; inputs, outputs and 'done when' stay in their graph")
    # A reading is the same in any graph, so it needs no input.
    chosen |= {
        w.box for box in chosen for _, w in box.wires() if w.box.form is Form.READING and not w.box.name
    }
    typing, moved = Typing(sheet), [box for box in sheet.boxes if box in chosen]
    inner = Sheet(sheet.document, sheet.items, list(moved))
    sheet.boxes = [box for box in sheet.boxes if box not in chosen]

    inputs = _make_inputs(inner, typing, words_in(inner) | library.parameters | {"real_time"})
    crossings = [(box, pin, wire) for box in sheet.boxes for pin, wire in box.wires() if wire.box in chosen]
    outputs = _make_outputs(inner, crossings)
    use = Box(Form.CALL, signature_of(name, inner))
    use.feeds = {(box.name or "").lower(): wire for wire, box in inputs.items()}
    for box, pin, wire in crossings:
        box.feeds[pin] = Wire(use, (outputs[wire].name or "").lower())
    if len(outputs) == 1:
        use.name = next(iter(outputs)).box.name  # so the lines that use it stay as they are
    sheet.boxes.append(use)

    remarked = _nest_outputs(inner)
    settle(inner, library.parameters, library.acts)
    text = sheet.document.text
    end = closing_brace(text, sheet.document.span(sheet.items[0].first)[0])
    end = (text + "\n").index("\n", end)
    declaration = new_graph(name, [*_storage(sheet, moved), *_lines(sheet, inner, remarked)])
    return use, moved, Edit(end, end, f"\n\n{declaration.rstrip()}")


def _make_inputs(inner: Sheet, typing: Typing, taken: set[str]) -> dict[Wire, Box]:
    inputs: dict[Wire, Box] = {}
    for box in list(inner.boxes):
        for pin, wire in list(box.wires()):
            if wire.box in inner.boxes:
                continue
            if wire not in inputs:
                name = unused(_name_of(wire, pin), taken)
                taken.add(name.lower())
                kind, unit = typing.of(wire)
                kind, base = kind or Type.NUMBER, typing.as_unit(unit)
                signature = input_signature(Pin(name, kind, base))
                inputs[wire] = Box(Form.INPUT, signature, name, None if kind is Type.NUMBER else kind.value)
                inputs[wire].feeds = {DEFAULT: f"0 {base.value}"} if base and kind is not Type.INTEGER else {}
            box.feeds[pin] = Wire(inputs[wire], VALUE)
    inner.boxes[:0] = inputs.values()
    return inputs


def _make_outputs(inner: Sheet, crossings: list[tuple[Box, str, Wire]]) -> dict[Wire, Box]:
    outputs: dict[Wire, Box] = {}
    for _, pin, wire in crossings:
        if wire not in outputs:
            name = unused(_name_of(wire, pin), {(box.name or "").lower() for box in outputs.values()})
            outputs[wire] = Box(Form.OUTPUT, SIGNATURES[Form.OUTPUT], name, feeds={VALUE: wire})
    inner.boxes += outputs.values()
    return outputs


def _name_of(wire: Wire, pin: str) -> str:
    """Name a wire that crosses the border for its source, or else for the pin that it feeds."""
    box = wire.box
    if not box.name:
        return pin if len(pin) > 1 and pin != VALUE else stem_of(box)
    return box.name if box.bound or wire.pin == box.signature.default_output else f"{box.name}_{wire.pin}"


def _nest_outputs(inner: Sheet) -> dict[Box, Box]:
    """Write `output a = f()` for `let a = f(), output a = a`. Return whose comments each output takes."""
    uses, remarked = inner.uses(), {}
    for output in inner.of_form(Form.OUTPUT):
        ((_, wire),) = output.wires()
        if wire.box.name == output.name and len(uses[wire.box]) == 1 and wire.box.form is not Form.VALUE:
            remarked[output] = evolve(wire.box)
            wire.box.name = wire.box.bound = None
    return remarked


def _lines(sheet: Sheet, inner: Sheet, remarked: dict[Box, Box]) -> Iterable[str]:
    phrases, standing = Phrases(inner), statements_of(inner)

    def lifted(box: Box) -> Iterable[tuple[Box, None]]:
        return ((each, None) for each in sources_of(box) if not each.statement)

    for box in in_order(standing, lifted, lambda *_: None):
        old = remarked.get(box, box)
        at = Lines(sheet, old) if old.statement else None
        yield from at.heading if at else ()
        remark = f"  {at.remark}" if at and at.is_alone and at.remark else ""
        yield phrases.statement(box) + remark


def _storage(sheet: Sheet, moved: list[Box]) -> Iterable[str]:
    """A wave's file is stored as the graph that names it says, so the new graph must say the same."""
    if not any(box.kind == "wave" and (box.subject or "").startswith('"') for box in moved):
        return []
    given = {each.word(0): each for item in sheet.items for each in item.items if each.is_linked_by("=")}
    spans = (
        sheet.document.span(item.first, item.tail[-1]) for word, item in given.items() if word in STORAGE
    )
    return [sheet.document.text[start:end] for start, end in spans]

"""Notes of what the names in a graph stand for."""

from collections.abc import Sequence

from akpy.dsl.context import Context
from akpy.dsl.graphs import tree
from akpy.dsl.graphs.drafts import DraftGraph
from akpy.dsl.notes import Symbol
from akpy.dsl.syntax import Token
from akpy.graph.signatures import Signature

_NOUNS = {tree.Let: "wire", tree.Input: "input", tree.Output: "output"}


def note_wire(context: Context, token: Token, wire: tree.Let | tree.Input | tree.Output) -> None:
    if notes := context.report.notes:
        notes.symbols[token] = Symbol(_NOUNS[type(wire)], wire.name.text, wire.name)


def note_call(
    context: Context, name: Token, called: Signature | DraftGraph, arguments: Sequence[tree.Argument] = ()
) -> None:
    if notes := context.report.notes:
        if isinstance(called, Signature):
            notes.nodes[name] = called
        else:
            context.objects.refer(name)
        for argument in arguments:
            if argument.label:
                note_pin(context, argument.label, called, tree.Input)


def note_pin(
    context: Context, token: Token, of: Signature | DraftGraph | None, side: type[tree.Input | tree.Output]
) -> None:
    notes = context.report.notes
    if notes and isinstance(of, Signature):
        if pin := of.input(token.text) if side is tree.Input else of.output(token.text):
            notes.pins[token] = pin
    elif notes and isinstance(of, DraftGraph):
        for wire in (each.statement for each in reversed(of.statements)):
            if isinstance(wire, side) and wire.name.text.lower() == token.text.lower():
                note_wire(context, token, wire)

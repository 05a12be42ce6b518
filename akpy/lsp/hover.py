"""What is said of the property, name, path or node under the pointer, in Markdown."""

import inspect
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import soundfile

from akpy.dsl.context import Context
from akpy.dsl.fields import Table
from akpy.dsl.kinds.space import ATTENUATED
from akpy.dsl.names import Names
from akpy.dsl.notes import CURSOR, Notes, Symbol
from akpy.dsl.paths import Files
from akpy.dsl.report import Fault, Report, a, listed
from akpy.dsl.syntax import STRING, WORD, Token
from akpy.dsl.values import PLAIN, Quantity
from akpy.graph.pins import Pin
from akpy.graph.signatures import Signature
from akpy.lsp.glossary import explain
from akpy.lsp.navigation import studied_at
from akpy.lsp.project import Project, path_of
from akpy.model.graphs import Type
from akpy.model.ids import get_id

_MOST_FILES = 12

#: The blocks whose properties can only be curves.
_CURVED = "attenuation", "obstruction", "occlusion"

_WITH_ID = {space.noun for space in vars(Context(Path())).values() if isinstance(space, Names)}


def hover(project: Project, path: Path, offset: int) -> tuple[Token, str] | None:
    found = studied_at(project, path, offset)
    if found is None:
        return None
    token, notes = found
    text = "\n\n".join(filter(None, _paragraphs(project, token, notes)))
    return (token, text) if text else None


def signature_text(signature: Signature) -> str:
    subject = [signature.subject.value] if signature.subject else []
    inputs = ", ".join((*subject, *map(_pin_text, signature.inputs)))
    outputs = ", ".join(map(_pin_text, signature.outputs))
    return f"{signature.name}({inputs}){' { points }' * signature.takes_points}{outputs and ' -> '}{outputs}"


def _paragraphs(project: Project, token: Token, notes: Notes) -> Iterator[str]:
    if token.type == STRING:
        yield from _of_path(project.disk.folder, token)
    elif token in notes.symbols:
        yield from _of_name(project.disk.folder, notes.symbols[token])
    elif token in notes.nodes:
        yield _code(signature_text(notes.nodes[token]))
        if not notes.nodes[token].is_built_in:
            yield inspect.getdoc(notes.nodes[token].function) or ""
    elif token in notes.pins:
        yield _code(_pin_text(notes.pins[token]))
    elif token in notes.blocks:
        block, table = notes.blocks[token]
        if token.word in table.readers:
            yield from _of_property(block.context, table, token, notes)
        elif table.noun in _CURVED and token.word in ATTENUATED:
            yield f"**{token.word}** of {a(table.noun)}"
            yield explain(table, token.word)[0]
            yield f"Takes a curve of {_quantity_text(ATTENUATED[token.word])}."


def _of_property(context: Context, table: Table, token: Token, notes: Notes) -> Iterator[str]:
    meaning, default = explain(table, token.word)
    yield f"**{token.word}** of {a(table.noun)}"
    yield meaning
    # The reader itself says what it takes, when it is given what it cannot.
    reader = table.readers[token.word]
    with suppress(Fault):
        reader(context, (token.stand_in(WORD, CURSOR),))
    nouns = (a(noun) if noun else f"`{word}`" for word, noun in notes.offers.items())
    if values := dict.fromkeys((*map(_quantity_text, notes.quantities), *nouns)):
        form = {"ranged": "; also `low .. high`", "span": ", written `low .. high`", "whole": "; no fraction"}
        yield f"Takes {listed(values)}{form.get(getattr(reader, '__name__', ''), '')}."
    yield default and f"Default: {default}."


def _quantity_text(quantity: Quantity) -> str:
    low = f" from {quantity.shown(quantity.low)}" if quantity.low > PLAIN.low else ""
    high = f" to {quantity.shown(quantity.high)}" if quantity.high < PLAIN.high else ""
    return f"{quantity.described()}{low and ','}{low}{high}"


def _of_name(folder: Path, symbol: Symbol) -> Iterator[str]:
    facts = [f"{symbol.noun} **{symbol.name}**"]
    if token := symbol.declaration:
        lines = token.source.lines
        yield _code(lines[token.line - 1].strip().removesuffix("{").rstrip())
        first = token.line - 1
        while first and lines[first - 1].lstrip().startswith("#"):
            first -= 1
        yield "\n".join(line.strip().lstrip("#").strip() for line in lines[first : token.line - 1])
        facts.append(f"`{path_of(token).relative_to(folder).as_posix()}:{token.line}`")
    if symbol.noun in _WITH_ID or symbol.noun.startswith("value of"):
        facts.append(f"ID {get_id(symbol.name)}")
    yield ", ".join(facts)


def _of_path(folder: Path, token: Token) -> Iterator[str]:
    try:
        files = Files(folder, Report()).find(token)
    except Fault:
        return
    if len(files) > 1:
        yield f"{len(files):,} files"
    yield "\n".join(f"- `{file}`: {_facts_of(folder / file)}" for file in files[:_MOST_FILES])


def _facts_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            info = soundfile.info(file)
    except (OSError, RuntimeError):
        return "cannot be read"
    channels = {1: "mono", 2: "stereo"}.get(info.channels, f"{info.channels} channels")
    return f"{round(info.duration, 3):g} s, {info.samplerate:,} Hz, {channels}"


def _pin_text(pin: Pin) -> str:
    unit = f" {pin.unit.value}" if pin.unit else ""
    text = f"{pin.name}: {pin.type.value}" if pin.type else pin.name
    if pin.default is None:
        return f"{text}{unit and ' in'}{unit}"
    words = {Type.BOOLEAN: ("false", "true"), Type.TRIGGER: ("never", "every step")}
    default = words[pin.type][bool(pin.default)] if pin.type in words else f"{pin.default:g}{unit}"
    return f"{text} = {'on_start' if pin.follows_start else default}"


def _code(text: str) -> str:
    return f"```ak\n{text}\n```"

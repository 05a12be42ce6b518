"""The inputs of a graph: their types, units and defaults."""

from akpy.dsl.context import Context
from akpy.dsl.graphs import tree
from akpy.dsl.graphs.drafts import Literal
from akpy.dsl.graphs.units import read_number
from akpy.dsl.report import Fault, a
from akpy.dsl.values import member
from akpy.graph.pins import Pin, Unit
from akpy.graph.signatures import fits
from akpy.model.graphs import Constant, Type

#: The constants that are written as words.
WORDS = {
    "true": Literal(Constant(1.0, Type.BOOLEAN)),
    "false": Literal(Constant(0.0, Type.BOOLEAN)),
    "never": Literal(Constant(0.0, Type.TRIGGER)),
}

_read_type = member(Type)


def read_input(context: Context, statement: tree.Input) -> tuple[Pin, str | None]:
    """Return the pin, and the unit of the default. After an error, the pin has no type and is not needed."""
    with context.report:
        return _read(context, statement)
    return Pin(statement.name.text, None, default=0.0), None


def _read(context: Context, statement: tree.Input) -> tuple[Pin, str | None]:
    name, written = statement.name.text, statement.default
    kind = _read_type(context, (statement.type,)) if statement.type else None
    if written is None:
        return Pin(name, kind or Type.NUMBER, default=0.0 if kind is Type.TRIGGER else None), None
    default = _read_default(written)
    value, given = default.constant.value, default.constant.type
    kind = kind or (Type.NUMBER if given is Type.INTEGER else given)
    if kind is not given and ({kind, given} & {Type.BOOLEAN, Type.TRIGGER} or not fits(value, kind)):
        cure = "remove it" if kind is Type.TRIGGER else "change it, or the type"
        raise Fault(written.first, f"this default is not {a(kind.value)}; {cure}")
    unit = next((each for each in Unit if each.value == default.unit), None)
    return Pin(name, kind, unit, value), unit.value if unit else None


def _read_default(written: tree.Expression) -> Literal:
    if isinstance(written, tree.Number):
        return read_number(written)
    if isinstance(written, tree.Name) and written.first.word in WORDS:
        return WORDS[written.first.word]
    message = "a default is fixed; write a number, true or false, or a type as in 'input fire: trigger'"
    raise Fault(written.first, None if isinstance(written, tree.Broken) else message)

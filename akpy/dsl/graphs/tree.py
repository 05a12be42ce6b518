"""The syntax tree of a graph's statements. Each part knows exactly where it starts and ends."""

from attrs import define, frozen

from akpy.dsl.syntax import Token


@frozen(eq=False)
class Part:
    first: Token
    last: Token

    @property
    def span(self) -> tuple[tuple[int, int], tuple[int, int]]:
        """The line and column of its first character, and those just past its last."""
        return (self.first.line, self.first.column), (self.last.line, self.last.end_column)


@frozen(eq=False)
class Number(Part):
    """`last` has the digits and the unit, and `first` is the sign if there is one."""


@frozen(eq=False)
class Text(Part):
    """A path in double quotes."""


@frozen(eq=False)
class Name(Part):
    """`last` is the name. In `parameter speed`, `first` is the word for its kind."""


@frozen(eq=False)
class Bracketed(Part):
    inner: "Expression"


@frozen(eq=False)
class Operation(Part):
    operator: Token
    operands: tuple["Expression", ...]


@frozen(eq=False)
class Pin(Part):
    """`wire.pin`, where `last` is the pin."""

    of: "Expression"


@frozen(eq=False)
class Test(Part):
    """`mood is tense`, where `last` is the value."""

    subject: "Expression"


@frozen(eq=False)
class Argument(Part):
    label: Token | None
    value: "Expression"


@frozen(eq=False)
class CurvePoint(Part):
    x: Number
    y: Number
    shape: Token | None


@frozen(eq=False)
class Call(Part):
    """`first` is the name of the node."""

    arguments: tuple[Argument, ...]
    points: tuple[CurvePoint, ...] | None = None


@frozen(eq=False)
class Broken(Part):
    """Text whose syntax error has been reported."""


Expression = Number | Text | Name | Bracketed | Operation | Pin | Test | Call | Broken


@frozen(eq=False)
class Let(Part):
    name: Token
    value: Expression


@frozen(eq=False)
class Output(Part):
    name: Token
    value: Expression


@frozen(eq=False)
class Input(Part):
    name: Token
    type: Token | None
    default: Expression | None


@frozen(eq=False)
class Done(Part):
    value: Expression


Statement = Let | Output | Input | Done | Call | Broken


@define(eq=False, kw_only=True)
class StatementToken(Token):
    """A whole statement, as the one token that the rest of the language sees of it."""

    statement: Statement
    tokens: tuple[Token, ...]
    has_error: bool

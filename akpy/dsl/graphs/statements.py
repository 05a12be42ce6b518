"""From the tokens of one statement to its tree.

    statement   let NAME = expression | output NAME = expression | done when expression
                | input NAME [: TYPE] [= expression] | call
    expression  operands joined by the operators of `LEVELS`, or `operand is [not] NAME`
    operand     (NUMBER | STRING | [KIND] NAME | call | "(" expression ")") ("." NAME)*
    call        NAME "(" ([NAME :] expression),* ")" ["{" (NUMBER : NUMBER [SHAPE]),* "}"]

It descends by hand, as words such as `and` are operators in one place and names in another.
"""

from akpy.dsl.graphs import tree
from akpy.dsl.graphs.slips import unbalanced, unexpected
from akpy.dsl.graphs.tree import Expression, Statement, StatementToken
from akpy.dsl.names import expect_name
from akpy.dsl.report import Fault
from akpy.dsl.syntax import CLOSE, COMMA, NEWLINE, NUMBER, OPEN, STATEMENT, STRING, Token
from akpy.model.errors import Diagnostic

#: Bounds the recursion of all that walks an expression.
MAX_NESTING = 48

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
KIND_WORDS = ("parameter", "switch", "state")

NOT, COMPARISON, SIGN = 3, 4, 7
LEVELS = {"or": 1, "and": 2, "+": 5, "-": 5, "*": 6, "/": 6} | dict.fromkeys((*COMPARISONS, "is"), COMPARISON)
_END = "END"


def parse_statement(tokens: list[Token], errors: list[Diagnostic]) -> StatementToken:
    parser, first, has_error = _Parser(tokens), tokens[0], False
    try:
        statement = parser.statement()
    except Fault as fault:
        cause = unbalanced(tokens, fault)
        errors.append(cause.token.error(cause.message or ""))
        statement, has_error = _remains(tokens), True
    place = first.source, first.line, first.column
    return StatementToken(
        STATEMENT, first.text, *place, statement=statement, tokens=tuple(tokens), has_error=has_error
    )


def _remains(tokens: list[Token]) -> Statement:
    """Keep the name that a faulty statement declares, so that its uses are no further errors."""
    first, broken = tokens[0], tree.Broken(tokens[0], tokens[-1])
    second = tokens[1] if len(tokens) > 1 else first
    if second.word == "=":
        return tree.Let(first, broken.last, first, broken)
    if second is first or not second.is_name or first.word not in ("let", "input", "output"):
        return broken
    if first.word == "input":
        return tree.Input(first, broken.last, second, None, broken)
    return (tree.Let if first.word == "let" else tree.Output)(first, broken.last, second, broken)


class _Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self._tokens = [token for token in tokens if token.type != NEWLINE]
        self._tokens += [tokens[-1].stand_in(_END)] * 3
        self._index = self._depth = 0

    def statement(self) -> Statement:
        statement = self._statement()
        if self._peek().type != _END:
            raise self._unexpected("an operator, or the end of the statement")
        return statement

    def _statement(self) -> Statement:
        first, second = self._peek(), self._peek(1)
        if second.word == "(" and first.word != "done":
            call = self._expression()
            if not isinstance(call, tree.Call):
                raise Fault(first, "nothing takes this value; name it, as in 'let name = ...'")
            return call
        self._take()
        if first.word == "done":
            if second.word != "when":
                raise Fault(
                    first, "expected 'done when' and a condition, as in 'done when body.all_voices_done'"
                )
            self._take()
            value = self._expression()
            return tree.Done(first, value.last, value)
        if second.word == "=":
            cure = f"to name a wire, write 'let {first.text} = ...'"
            raise Fault(first, f"a property takes a fixed value, not an expression; {cure}")
        name = expect_name(self._take(), "a wire")
        if first.word == "input":
            type_ = self._name("a type") if self._skip(":") else None
            default = self._expression() if self._skip("=") else None
            return tree.Input(first, self._peek(-1), name, type_, default)
        if not self._skip("="):
            raise self._unexpected("'='; a name with spaces or punctuation needs backticks")
        value = self._expression()
        return (tree.Let if first.word == "let" else tree.Output)(first, value.last, name, value)

    def _expression(self, floor: int = 1) -> Expression:
        """Read as far as the operators bind at least as tightly as `floor`."""
        depth = self._depth
        left, previous = self._prefixed(floor), 0
        while (level := LEVELS.get(self._peek().word, 0)) >= floor:
            operator = self._deeper(self._take())
            if level == previous == COMPARISON:
                raise Fault(operator, "comparisons cannot be chained; join two of them with 'and'")
            if operator.word == "is":
                left = self._test(left)
            else:
                right = self._expression(level + 1)
                left = tree.Operation(left.first, right.last, operator, (left, right))
            previous = level
        self._depth = depth
        return left

    def _test(self, subject: Expression) -> Expression:
        negation = self._take() if self._is_not() else None
        test = tree.Test(subject.first, self._name("a value"), subject)
        return tree.Operation(test.first, test.last, negation, (test,)) if negation else test

    def _prefixed(self, floor: int) -> Expression:
        token = self._peek()
        if self._is_not():
            self._deeper(self._take())
            operand = self._expression(max(floor, NOT))
        elif token.word in ("-", "+") and self._peek(1).type != NUMBER:
            self._deeper(self._take())
            operand = self._expression(SIGN)
        else:
            operand = self._operand()
            while self._peek().word == ".":
                self._deeper(self._take())
                operand = tree.Pin(operand.first, self._name("a pin"), operand)
            return operand
        return tree.Operation(token, operand.last, token, (operand,))

    def _is_not(self) -> bool:
        """Tell the operator from a wire that is named `not`."""
        following = self._peek(1)
        return self._peek().word == "not" and (
            self._is_plain_name(following) or following.type == NUMBER or following.word in ("(", "-")
        )

    def _operand(self) -> Expression:
        token = self._peek()
        if token.type == NUMBER or token.word in ("-", "+"):
            return self._number()
        if token.type == STRING:
            return tree.Text(token, self._take())
        if self._skip("("):
            self._deeper(token)
            inner = self._expression()
            if not self._skip(")"):
                raise self._unexpected("an operator or ')'")
            return tree.Bracketed(token, self._peek(-1), inner)
        if not token.is_name:
            raise self._unexpected("a value")
        self._take()
        if self._skip("("):
            return self._call(self._deeper(token))
        has_kind = token.word in KIND_WORDS and self._is_plain_name(self._peek())
        return tree.Name(token, self._take() if has_kind else token)

    def _call(self, name: Token) -> tree.Call:
        arguments = []
        while not self._skip(")"):
            first, label = self._peek(), None
            if first.is_name and self._peek(1).word == "=":
                raise Fault(self._peek(1), f"an argument takes a colon; write '{first.text}: value'")
            if first.is_name and self._peek(1).word == ":":
                label, _ = self._take(), self._take()
            value = self._expression()
            arguments.append(tree.Argument(first, value.last, label, value))
            if self._peek().type == COMMA:
                self._take()
            elif self._peek().word != ")":
                raise self._unexpected("a comma or ')'")
        points = self._points() if self._peek().type == OPEN else None
        return tree.Call(name, self._peek(-1), tuple(arguments), points)

    def _points(self) -> tuple[tree.CurvePoint, ...]:
        self._take()
        points = []
        while self._peek().type != CLOSE:
            x = self._number()
            if not self._skip(":"):
                raise self._unexpected("a colon, as in '{ 0: 1, 50: 0 }'")
            y = self._number()
            shape = self._take() if self._peek().is_name else None
            points.append(tree.CurvePoint(x.first, shape or y.last, x, y, shape))
            if self._peek().type == COMMA:
                self._take()
            elif self._peek().type != CLOSE and self._peek().line == self._peek(-1).line:
                raise self._unexpected("a comma or '}'")
        self._take()
        return tuple(points)

    def _number(self) -> tree.Number:
        first = self._peek()
        _ = self._skip("-") or self._skip("+")
        if self._peek().type != NUMBER:
            raise self._unexpected("a number")
        return tree.Number(first, self._take())

    def _name(self, of: str) -> Token:
        if self._peek().type in (NUMBER, STRING) or self._peek().is_name:
            return expect_name(self._take(), of)
        raise self._unexpected(f"the name of {of}")

    @staticmethod
    def _is_plain_name(token: Token) -> bool:
        return token.is_name and token.word not in LEVELS

    def _deeper(self, token: Token) -> Token:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise Fault(token, "this expression is too long or too deep; name parts of it with 'let'")
        return token

    def _peek(self, ahead: int = 0) -> Token:
        return self._tokens[self._index + ahead]

    def _take(self) -> Token:
        self._index += 1
        return self._peek(-1)

    def _skip(self, symbol: str) -> bool:
        is_there = self._peek().word == symbol
        self._index += is_there
        return is_there

    def _unexpected(self, expected: str) -> Fault:
        previous, token = self._peek(-1), self._peek()
        if token.type == _END:
            what, _, cure = expected.partition(";")
            return Fault(previous, f"expected {what} after {previous}{cure and ';'}{cure}")
        return unexpected(previous, token, self._peek(1), expected)

"""Names the cause of a syntax error in a statement."""

from akpy.dsl.report import Fault
from akpy.dsl.syntax import CLOSE, COMMA, NUMBER, OPEN, WORD, Token

#: What other languages write, with the cure.
_FOREIGN = {
    "&&": "write 'and'",
    "&": "write 'and'",
    "||": "write 'or'",
    "|": "write 'or'",
    "!": "write 'not'",
    "=": "to compare, write '=='",
    "**": "write 'power(base, exponent)'",
    "^": "write 'power(base, exponent)'",
    "?": "write 'select(condition, a, b)'",
    "if": "write 'select(condition, a, b)'",
    "..": "a graph draws from a range with 'random_range(low, high)'",
    ";": "statements are split by commas or new lines",
    "[": "expressions are grouped by parentheses",
}


def unexpected(previous: Token, token: Token, following: Token, expected: str) -> Fault:
    if token.type == "UNCLOSED":
        mark = "quote" if token.text[0] == '"' else "backtick"
        return Fault(token, f"a {mark} on this line is never closed; add the missing {token.text[0]}")
    if token.type == "ODD_STRING":
        return Fault(token, f'a path stands in straight double quotes: "{token.text[1:-1]}"')
    if token.type == "ODD_COMMENT":
        return Fault(token, f"a comment starts with '#', not with '{token.text[:2]}'")
    if previous.type == NUMBER and previous.text[-1].isdigit():
        if token.type == COMMA and following.type == NUMBER and following.column == token.column + 1:
            return Fault(previous, f"this number has a decimal comma; write {previous.text}.{following.text}")
        if token.type == WORD and token.line == previous.line and following.word not in (":", "(", "="):
            return Fault(token, f"{token} is not a unit; use s, ms, Hz, kHz, bpm, dB, st, cents, m, deg or %")
    if previous.text.endswith("%") and (token.type == NUMBER or token.is_name):
        return Fault(token, f"unexpected {token}; '%' is a unit, and a remainder is 'modulo(a, b)'")
    cure = _FOREIGN.get(token.word or token.text) if token.word or not token.is_name else None
    if token.text == "%":
        cure = "a remainder is 'modulo(a, b)'"
    shown = token if token.text.isprintable() else f"character U+{ord(token.text[0]):04X}"
    return Fault(token, f"unexpected {shown}; {cure or f'expected {expected}'}")


def unbalanced(tokens: list[Token], fault: Fault) -> Fault:
    """Return the bracket that has no partner, as that explains most other faults, or else `fault`."""
    opened: list[Token] = []
    for token in tokens:
        if token.type == "UNCLOSED":
            return unexpected(token, token, token, "")
        if token.word == "(" or token.type == OPEN:
            opened.append(token)
        elif token.word == ")" or token.type == CLOSE:
            if not opened:
                return Fault(token, f"this {token} closes nothing; remove it, or add the '(' before it")
            if opened[-1].text + token.text not in ("()", "{}"):
                break
            opened.pop()
    if not opened:
        return fault
    partner = "}" if opened[-1].type == OPEN else ")"
    return Fault(opened[-1], f"this {opened[-1]} is never closed; add the missing '{partner}'")

"""Writes a text again in a random layout, with numbered comments wherever one may stand."""

import itertools
import random
import re

from akpy.dsl.graphs.tree import StatementToken
from akpy.dsl.parser import parse_anew

_UNIT = re.compile(r"([-+\d.]+) (\D+)")


class Scrambler:
    """`breaks` is the chance of a new line where one may be. At 0, each declaration is one long line."""

    def __init__(self, seed, breaks):
        self._random, self._breaks, self._numbers = random.Random(seed), breaks, itertools.count()

    def scramble(self, text):
        items = parse_anew("", text.encode()).items
        return "".join(self._item(item) + self._line_end() for item in items)

    def _blank(self, least=""):
        return self._random.choice([least, least, " ", "   ", "\t"])

    def _comment(self):
        return f'{self._blank()}# note {next(self._numbers)} {{ " `' if self._random.random() < 0.3 else ""

    def _line_end(self):
        lines = range(self._random.choice([1, 1, 1, 2, 4]))
        return "".join(f"{self._comment()}\n" for _ in lines) + self._blank()

    def _either(self, on_one_line=""):
        return self._line_end() if self._random.random() < self._breaks else on_one_line + self._blank()

    def _token(self, token):
        if token.type == "NUMBER" and (parts := _UNIT.fullmatch(token.text)):
            return parts[1] + self._blank() + self._random.choice([str.lower, str.upper])(parts[2])
        mark = {"STRING": '"', "QUOTED": "`"}.get(token.type, "")
        return mark + token.text + mark

    def _phrase(self, tokens):
        text = self._token(tokens[0])
        for before, token in itertools.pairwise(tokens):
            text += self._blank("" if "SYMBOL" in (before.type, token.type) else " ") + self._token(token)
        return text

    def _statement(self, tokens):
        text, depth = self._token(tokens[0]), 0
        for before, token in itertools.pairwise(tokens):
            depth += (before.text in ("(", "{")) - (before.text in (")", "}"))
            if token.type == "NEWLINE":
                text += self._line_end()
            elif before.text in ("(", "{", ",", "*", "+", "=", "<") or (depth and token.text in (")", "}")):
                text += self._either() + self._token(token)
            else:
                text += self._blank("" if "SYMBOL" in (before.type, token.type) else " ") + self._token(token)
        return text

    def _item(self, item):
        if isinstance(item.first, StatementToken):
            return self._statement(item.first.tokens)
        text = self._phrase(item.head)
        if item.link:
            text += self._blank() + item.link.text + self._either() + self._phrase(item.tail)
        if item.block is not None:
            text += self._either() + "{" + self._either()
            for index, inner in enumerate(item.block):
                text += (self._random.choice(["", " ,"]) + self._either(", ") if index else "") + self._item(
                    inner
                )
            text += self._either() + "}"
        return text

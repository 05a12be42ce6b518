"""The text to be formatted: its syntax tree, and the comments and braces that the tree leaves out."""

import re
import unicodedata
from typing import NamedTuple

from akpy.dsl.parser import parse_anew
from akpy.dsl.source import LINE_END, NOT_TEXT, NotTextError, decode, uncomposed
from akpy.dsl.syntax import Token
from akpy.model.errors import Diagnostic, Place, ProjectError, has_errors

# In text that parses, only a path, a quoted name or a comment can hide a brace or a '#'.
_LANDMARKS = re.compile(r'"[^"]*"|`[^`]*`|(?P<comment>#.*)|(?P<brace>[{}])')


class Comment(NamedTuple):
    text: str
    column: int  # as drawn, from 0
    code: str  # what stands before it


class Original:
    """Raises `ProjectError` if the text does not parse."""

    def __init__(self, text: str, path: str) -> None:
        try:
            # With the mark, no text is taken for UTF-16.
            data = ("\ufeff" + text).encode(errors="surrogateescape")
            self.source = decode(path, data)[0]
        except NotTextError as error:
            raise not_text(path, str(error)) from None
        except UnicodeEncodeError:
            raise not_text(path) from None
        document = parse_anew(path, data)
        if has_errors(document.diagnostics):
            raise ProjectError(document.diagnostics)
        self.items = document.items
        self.lines = LINE_END.split(text)
        #: By line.
        self.comments: dict[int, Comment] = {}
        #: The line of each brace, in order.
        self.braces: list[int] = []
        for number, line in enumerate(self.lines, 1):
            for match in _LANDMARKS.finditer(line):
                if match.lastgroup == "brace":
                    self.braces.append(number)
                elif match.lastgroup == "comment":
                    code = line[: match.start()]
                    self.comments[number] = Comment(match[0].rstrip(), width(code.expandtabs(4)), code)

    def written(self, token: Token) -> str:
        """Return the very characters of a token, which the language has composed or decoded."""
        line = self.lines[token.line - 1]
        return line[uncomposed(line, token.column - 1) : uncomposed(line, token.end_column - 1)]

    def is_blank(self, line: int) -> bool:
        return not self.lines[line - 1].strip()


def not_text(path: str, message: str = NOT_TEXT) -> ProjectError:
    return ProjectError([Diagnostic("error", message, Place(path, 1, 1, ""))])


def width(text: str) -> int:
    """Return the columns that `text` takes in an editor."""
    if text.isascii():
        return len(text)
    drawn = (each for each in unicodedata.normalize("NFC", text) if not unicodedata.combining(each))
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in drawn)

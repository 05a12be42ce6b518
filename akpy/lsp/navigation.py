"""From a name to its declaration and its other uses."""

from pathlib import Path

from attrs import frozen

from akpy.dsl.notes import Notes, Symbol
from akpy.dsl.syntax import Item, Token
from akpy.lsp.project import Project
from akpy.model.errors import Diagnostic


@frozen
class Mentions:
    """All tokens of some spellings, whatever they mean. They hold until the project is next edited."""

    items: dict[Token, Item]  # the declaration that has each
    symbols: dict[Token, Symbol]
    diagnostics: tuple[Diagnostic, ...]

    @classmethod
    def of(cls, project: Project, *names: str) -> "Mentions":
        items = project.mentions(*names)
        notes, diagnostics = project.study(items.values())
        return cls(items, notes.symbols, diagnostics)

    def like(self, token: Token) -> list[Token]:
        """Return those that stand for the same thing as `token`."""
        symbol = self.symbols.get(token)
        return [each for each in self.items if symbol and self.symbols.get(each) == symbol]


def studied_at(project: Project, path: Path, offset: int) -> tuple[Token, Notes] | None:
    found = project.token_at(path, offset)
    if found is None:
        return None
    token, item = found
    notes, _ = project.study([item])
    # The effect that an action bypasses is known only from the declaration that has it.
    if item.word(0) == "event" and token.is_name and token not in notes.symbols.keys() | notes.blocks:
        notes, _ = project.study(project.mentions(token.text).values())
    return token, notes


def definition(project: Project, path: Path, offset: int) -> Token | None:
    found = studied_at(project, path, offset)
    symbol = found[1].symbols.get(found[0]) if found else None
    return symbol.declaration if symbol else None


def references(project: Project, path: Path, offset: int, *, with_declaration: bool) -> list[Token]:
    found = project.token_at(path, offset)
    if found is None or not found[0].is_name:
        return []
    mentions = Mentions.of(project, found[0].text)
    tokens = mentions.like(found[0])
    return [each for each in tokens if with_declaration or each is not mentions.symbols[each].declaration]

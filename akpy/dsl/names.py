"""Name spaces: what is declared, and what a name refers to."""

from collections.abc import Mapping
from typing import Any, Generic, TypeVar

from akpy.dsl.notes import Symbol
from akpy.dsl.report import Fault, Report, a, listed
from akpy.dsl.syntax import NUMBER, STRING, Phrase, Token
from akpy.model.ids import get_id

T = TypeVar("T")

MAX_NAME_LENGTH = 200


class Names(Generic[T]):
    """One name space. Names ignore letter case, and are given back as they were declared."""

    def __init__(self, noun: str, report: Report, *built_in: str) -> None:
        self.noun = noun
        self.report = report
        self.definitions: dict[str, T] = {}
        self.declarations: dict[str, Token] = {}
        self.spellings = {name.lower(): name for name in built_in}
        self._built_in = built_in
        self._by_id = {get_id(name): name for name in built_in}

    def declare(self, token: Token) -> None:
        name = self.spellings.setdefault(token.text.lower(), token.text)
        first = self.declarations.setdefault(name, token)
        rival = self._by_id.setdefault(get_id(name), name)
        if self.report.notes:
            self.refer(token)
        if first is not token:
            case = "" if first.text == token.text else " (names ignore letter case)"
            where = f"{first.source.path}:{first.line}"
            message = f"the {self.noun} {token} is already declared at {where}{case}; rename or remove one"
            self.report.error(token, message)
        elif rival != name:
            message = f"{token} has the same ID ({get_id(name)}) as the {self.noun} '{rival}'; rename one"
            self.report.error(token, message)
        elif not name.strip() or len(name) > MAX_NAME_LENGTH:
            self.report.error(token, f"a name must have from 1 to {MAX_NAME_LENGTH} characters")

    def define(self, token: Token, definition: T) -> None:
        """Keep what a declaration means, unless it is a duplicate."""
        if self.is_declared_by(token):
            self.definitions[self.spellings[token.text.lower()]] = definition

    def is_declared_by(self, token: Token) -> bool:
        return self.declarations.get(self.find(token) or "") is token

    def find(self, token: Token) -> str | None:
        return self.spellings.get(token.text.lower()) if token.is_name else None

    def refer(self, token: Token) -> str | None:
        """Like `find`, for a token that is known to mean a name of this space."""
        name = self.find(token)
        if name and (notes := self.report.notes):
            notes.symbols[token] = Symbol(
                self.noun, name, self.declarations.get(name), name in self._built_in
            )
        return name

    def with_id_of(self, name: str) -> str | None:
        return self._by_id.get(get_id(name))

    def means_built_in(self, token: Token, word: str) -> bool:
        """Say whether `token` is the language's own `word`, which a name of the project overrides."""
        return token.word == word and self.find(token) is None

    def in_order(self) -> list[T]:
        return [self.definitions[name] for name in sorted(self.definitions, key=str.lower)]


class Resolver:
    """Looks names up, and knows every name space so as to say when a name is of the wrong kind."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._spaces: list[Names[Any]] = []

    def new_space(self, noun: str, *built_in: str) -> Names[Any]:
        self._spaces.append(Names(noun, self._report, *built_in))
        return self._spaces[-1]

    def one(self, space: Names[Any], token: Token, *built_in: str) -> str:
        """Return the declared spelling. `built_in` are other words that the writer may have meant."""
        name = space.refer(expect_name(token, a(space.noun)))
        if name is None:
            raise self._unknown(token, [space], built_in)
        return name

    def among(self, spaces: Mapping[str, Names[Any]], phrase: Phrase, *built_in: str) -> tuple[str, str]:
        """Resolve `name` or `kind name`, where `spaces` has the word for each kind. Return both."""
        nouns = listed(space.noun for space in spaces.values())
        if len(phrase) > 1 and phrase[0].word in spaces:
            expect_end(phrase, 2)
            return phrase[0].word, self.one(spaces[phrase[0].word], phrase[1])
        token = expect_name(phrase[0], a(nouns))
        expect_end(phrase, 1)
        found = [(word, name) for word, space in spaces.items() if (name := space.find(token))]
        if not found:
            raise self._unknown(token, list(spaces.values()), built_in)
        if len(found) > 1:
            kinds = listed((a(spaces[word].noun) for word, _ in found), "and")
            forms = listed(f"'{word} {written(name)}'" for word, name in found)
            raise Fault(token, f"{token} is both {kinds}; write {forms}")
        if self._report.notes:
            spaces[found[0][0]].refer(token)
        return found[0]

    def _unknown(self, token: Token, spaces: list[Names[Any]], built_in: tuple[str, ...]) -> Fault:
        nouns = listed(space.noun for space in spaces)
        if notes := self._report.notes:
            for space in spaces:
                notes.offer(token.text, space.spellings.values(), space.noun)
        known = [name for space in spaces for name in space.spellings.values()]
        cure = f"use {listed(known)}" if known and spaces[0] not in self._spaces else "declare it first"
        other = next((space for space in self._spaces if space.find(token)), None)
        if other and spaces[0] in self._spaces:
            cure = f"that is the name of {a(other.noun)}"
        else:
            cure = self._report.suggest(token.text, [*known, *built_in], cure)
        return self._report.unknown_name(token, f"there is no {nouns} named {token}; {cure}")


def written(name: str) -> str:
    return name if name.isidentifier() else f"`{name}`"


def expect_name(token: Token, of: str) -> Token:
    if token.is_name:
        return token
    cure = {
        NUMBER: f"; a name that starts with a digit needs backticks: `{token.text}`",
        STRING: "; double quotes are for paths, and a name stands bare or in backticks",
    }.get(token.type, "")
    raise Fault(token, f"expected the name of {of}, not {token}{cure}")


def expect_end(phrase: Phrase, length: int) -> None:
    if len(phrase) > length:
        extra = phrase[length]
        spaces = extra.is_name and phrase[length - 1].is_name
        cure = ", and a name with spaces needs backticks" if spaces else ""
        raise Fault(extra, f"unexpected {extra}; items are split by commas or new lines{cure}")

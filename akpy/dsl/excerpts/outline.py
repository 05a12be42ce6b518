"""The outline of a project: where each declaration stands, and which names and files it has to do with.

It is plain data, which JSON can hold. Names stand as their IDs, so two that clash count as one.
"""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Literal, TypedDict

from akpy.dsl.graphs.tree import StatementToken
from akpy.dsl.kinds import KINDS, WORDS, buses, objects
from akpy.dsl.kinds.music.forms import cue_names
from akpy.dsl.splicing import tokens_of
from akpy.dsl.syntax import STRING, Item, Token
from akpy.model.ids import get_id

#: `shared` is the rest of what goes into the Init, and `foreign` has to do with an extension.
Role = Literal["object", "event", "bank", "bus", "attenuation", "shared", "foreign"]

_ROLES: dict[str, Role] = {
    **dict.fromkeys(WORDS, "shared"),
    **dict.fromkeys(objects.READERS, "object"),
    **dict.fromkeys(buses.WORDS, "bus"),
    "attenuation": "attenuation",
    "event": "event",
    "bank": "bank",
}

#: A graph that receives a message is checked against all that send one, so they share this name.
_MESSAGES = 2**32

_id_of = lru_cache(4096)(get_id)


class Declaration(TypedDict):
    role: Role
    digest: str  # of its passage, and of where it stands in that
    start: Sequence[int]  # line and column
    passage: Sequence[int]  # a range of lines, counted from 0, that can be parsed without the others
    declares: list[int]
    mentions: list[int]  # any word may be a name, and its own are among them
    cues: list[str]
    paths: dict[str, list[str]]  # the files that each path or glob stands for
    warnings: list[tuple[int, int, str, str]]  # lines below its start, column, message, text of the line


class SourceFile(TypedDict):
    digest: str  # empty if the file has to be parsed each time
    declarations: list[Declaration]


class Outline(TypedDict):
    files: dict[str, SourceFile]
    folders: dict[str, list[str]]
    banks: dict[str, Sequence[str]]  # the events of each
    #: A `Tally`. What an excerpt reads again counts again, so near a limit the whole is read and decides.
    tally: Sequence[int]


def bank_id(name: str) -> int:
    """Nothing refers to a bank, so its name is kept apart from all others."""
    return ~_id_of(name)


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def declarations_of(items: Sequence[Item], find: Callable[[Token], list[str]]) -> Iterator[Declaration]:
    """Outline the items of one file. `find` gives the files of a path."""
    cuts = [index for index, item in enumerate(items) if index == 0 or item.first.column == 1]
    for first, last in zip(cuts, [*cuts[1:], len(items)], strict=False):
        lines = items[first].first.source.lines
        top = items[first].first.line - 1
        end = items[last].first.line - 1 if last < len(items) else len(lines)
        text = digest_of("\n".join(lines[top:end]).encode())
        for index, item in enumerate(items[first:last]):
            yield _declaration(item, f"{text}{index}", (top, end), find)


def _declaration(
    item: Item, digest: str, passage: tuple[int, int], find: Callable[[Token], list[str]]
) -> Declaration:
    word, tokens = item.word(0), tokens_of(item)[1:]
    role = _ROLES.get(word, "foreign")
    names = [*item.head[1:2], *KINDS[word].inner_names(item)] if word in KINDS else []
    if role == "bank":
        declares, tokens = {bank_id(name.text) for name in names}, tokens[1:]
    else:
        declares = {_id_of(name.text) for name in names}
    statements = (token for token in tokens if isinstance(token, StatementToken))
    if any(token.text.lower() in ("send", "receive") for each in statements for token in each.tokens):
        declares.add(_MESSAGES)
    return Declaration(
        role=role,
        digest=digest,
        start=(item.first.line, item.first.column),
        passage=passage,
        declares=[*declares],
        mentions=[*declares.union(_id_of(token.text) for token in tokens if token.is_name)],
        cues=[token.text for token in cue_names([item])] if role == "object" else [],
        paths={token.text: find(token) for token in tokens if token.type == STRING},
        warnings=[],
    )

"""Reads a part of a project, and gives for it what a load of the whole would."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from pathlib import Path

from attrs import frozen

from akpy.dsl.context import Rest, Tally
from akpy.dsl.disk import Disk
from akpy.dsl.excerpts.changes import Changes, names_in
from akpy.dsl.excerpts.outline import Declaration, Outline, bank_id
from akpy.dsl.excerpts.reach import reach_of
from akpy.dsl.kinds import WORDS
from akpy.dsl.loader import Loaded, load_from
from akpy.dsl.parser import Document, parse, parse_anew
from akpy.dsl.source import NotTextError, decode
from akpy.model.errors import Diagnostic, Place, has_errors
from akpy.model.project import BankListing


@frozen
class Excerpt:
    #: Its Init is whole. Of the rest, it has at least what the banks need that are not `kept`.
    loaded: Loaded
    kept: frozenset[str]  # the banks that no edit has reached

    _disk: Disk
    _changes: Changes | None = None  # None where all was read
    #: By `id`, the declarations that were not read, and those that were but should mean what they did.
    _unread: frozenset[int] = frozenset()
    _unchanged: frozenset[int] = frozenset()

    @property
    def is_whole(self) -> bool:
        return self._changes is None

    def conclude(self, found: Sequence[Diagnostic]) -> tuple[tuple[Diagnostic, ...], Outline] | None:
        """Take the warnings for what was read, and return those of the whole project, and its outline.

        Return None if they show that an edit has reached further than the outline could tell.
        """
        changes = self._changes or Changes(self._disk, Outline(files={}, folders={}, banks={}, tally=()), ())
        of_files = {each for document in changes.parsed.values() for each in document.diagnostics}
        by_file = defaultdict(list)
        for warning in found:
            if warning not in of_files:
                by_file[warning.place.path].append(warning)
        warnings = list(found)
        for path, file in changes.files.items():
            declarations = file["declarations"]
            for each, own in zip(declarations, _shared_out(by_file[path], declarations), strict=True):
                if id(each) in self._unread and not own:
                    warnings += _warnings_of(each, path)
                elif id(each) not in self._unchanged and id(each) not in self._unread:
                    each["warnings"] = own
                elif own != list(map(tuple, each["warnings"])):
                    return None
        warnings.sort(key=lambda each: (each.place.path, each.place.line, each.place.column))
        folders = {str(folder): names_in(self._disk, folder) for folder in self._disk.folders}
        banks: dict[str, Sequence[str]] = {bank.name: bank.events for bank in self.loaded.project.init.banks}
        files = {} if _takes_our_words(self.loaded) else changes.files
        return tuple(warnings), Outline(files=files, folders=folders, banks=banks, tally=self.loaded.tally)


def read_whole(folder: Path) -> Excerpt:
    disk = Disk(folder)
    return Excerpt(load_from(disk, lambda path, data: parse(str(path), data)), frozenset(), disk)


def read_excerpt(
    folder: Path, last: Outline, same_audio: Container[str], wanted: Iterable[str]
) -> Excerpt | None:
    """Read the banks that edits have reached since `last`, which this uses up, and the `wanted` ones.

    Return None where only the whole will do, as to explain an error. The caller must see to it that the
    Init still has its fingerprint.
    """
    if not last["files"]:
        return None
    disk = Disk(folder)
    try:
        changes = Changes(disk, last, same_audio)
    except (OSError, NotTextError):
        return None
    before, now = (
        [each for file in files.values() for each in file["declarations"]]
        for files in (last["files"], changes.files)
    )
    reach = reach_of(before, now, changes.edited, set(map(bank_id, wanted)))
    needed = {id(now[index]) for index in reach.needed}

    def parser(path: Path, data: bytes) -> Document:
        chosen = [each for each in changes.files[str(path)]["declarations"] if id(each) in needed]
        document = changes.parsed.get(str(path)) or _parse_passages(str(path), data, chosen)
        starts = {tuple(each["start"]) for each in chosen}
        items = (item for item in document.items if (item.first.line, item.first.column) in starts)
        return Document(tuple(items), document.diagnostics)

    banks = last["banks"].items()
    kept = tuple(
        BankListing(name, tuple(events)) for name, events in banks if bank_id(name) not in reach.banks
    )
    rest = Rest(kept, reach.listed, [cue for each in now for cue in each["cues"]], Tally(*last["tally"]))
    loaded = load_from(disk, parser, rest=rest)
    if _takes_our_words(loaded) or has_errors(loaded.diagnostics):
        return None
    return Excerpt(
        loaded,
        frozenset(bank.name for bank in kept),
        disk,
        changes,
        unread=frozenset(map(id, now)) - needed,
        unchanged=frozenset(id(now[index]) for index in reach.needed - reach.changed)
        - set(map(id, changes.edited)),
    )


def _parse_passages(path: str, data: bytes, declarations: Sequence[Declaration]) -> Document:
    """The other lines are left blank, so that these keep their numbers."""
    if not declarations:
        return Document((), ())
    lines = decode(path, data)[0].lines
    kept = [""] * len(lines)
    for each in declarations:
        passage = slice(*each["passage"])
        kept[passage] = lines[passage]
    return parse_anew(path, "\n".join(kept).encode())


def _takes_our_words(loaded: Loaded) -> bool:
    """An extension may give a word of the language another meaning, which an outline would mistake."""
    return any(kind in WORDS for extension in loaded.extensions for kind in extension.kinds)


def _shared_out(
    warnings: Sequence[Diagnostic], declarations: Sequence[Declaration]
) -> list[list[tuple[int, int, str, str]]]:
    """Return the warnings of one file as each of its declarations keeps them."""
    shares: list[list[tuple[int, int, str, str]]] = [[] for _ in declarations]
    for warning in warnings:
        place = warning.place
        index = bisect_right(declarations, [place.line, place.column], key=lambda each: [*each["start"]]) - 1
        below = place.line - declarations[index]["start"][0]
        shares[index].append((below, place.column, warning.message, place.text))
    return shares


def _warnings_of(declaration: Declaration, path: str) -> Iterable[Diagnostic]:
    for below, column, message, text in declaration["warnings"]:
        yield Diagnostic("warning", message, Place(path, declaration["start"][0] + below, column, text))

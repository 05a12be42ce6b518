"""A container's children: declared where they are first used, as short as they can be written."""

import posixpath
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import groupby, takewhile

from akpy.dsl.paths import WILDCARD, folded_name, natural_order
from akpy.model.errors import AkError
from akpy.wwise.importer import kinds
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.sounds.audio import PLACEHOLDER_NOTE
from akpy.wwise.importer.sounds.originals import Originals
from akpy.wwise.importer.text import Entry

PLAYABLE = kinds.SOUNDS - {"ActorMixer"}


class Children:
    def __init__(self, context: Context, container: Item) -> None:
        self._context = context
        self._container = container
        playable = (each for each in container.members if each.kind in PLAYABLE and context.has(each))
        #: Those that are in the game.
        self.all = list(playable)
        self._waiting = dict.fromkeys(self.all)
        self._own = frozenset(self.all)
        self._uses: Counter[Item] = Counter()

    def among(self, items: Iterable[Item | None]) -> list[Item]:
        return [item for item in items if item and item in self._own]

    def expect(self, uses: Iterable[Item]) -> None:
        """Take note of each use to come, as a child with several needs its name."""
        self._uses.update(uses)

    def use(self, child: Item, *settings: Entry) -> Entry:
        """Return the child's declaration the first time, and then its name. `settings` are for this use."""
        entry = self._context.convert(child) if child in self._waiting else None
        self._waiting.pop(child, None)
        if entry is None:
            return Entry(self._context.name(child), list(settings))
        if entry.head.startswith("sound ") and not entry.body and not self._is_named(child):
            entry.head = entry.head[entry.head.rindex('"', 0, -1) :]
        entry.body[:0] = settings
        return entry

    def held(self) -> list[Entry]:
        """Return a group that declares the children that were not used, if there are any."""
        entries = [entry for entry in map(self._context.convert, self._waiting) if entry]
        return [Entry("group", entries)] if entries else []

    def _is_named(self, child: Item) -> bool:
        container, context = self._container, self._context
        others = (each for each in context.project.referrers(child) if container not in (each, each.parent))
        return self._uses[child] > 1 or any(map(context.has, others))


def with_globs(context: Context, entries: list[Entry], *, keeps_order: bool) -> Iterator[Entry]:
    """Make a glob of each run of bare paths that one can match, with no other file."""
    for folder, group in groupby(entries, key=_folder_if_bare):
        run = list(group)
        paths = [entry.head[1:-1] for entry in run] if folder is not None else []
        in_order = sorted(set(paths), key=natural_order)
        is_fit = len(paths) == len(in_order) > 1 and (paths == in_order or not keeps_order)
        if is_fit and (glob := _glob(context, paths)):
            notes = [PLACEHOLDER_NOTE] if any(entry.comments for entry in run) else []
            yield Entry(f'"{glob}"', [], [item for entry in run for item in entry.origins], notes)
        else:
            yield from run


def _folder_if_bare(entry: Entry) -> str | None:
    is_bare = entry.head.startswith('"') and not entry.body and entry.comments in ([], [PLACEHOLDER_NOTE])
    return posixpath.dirname(entry.head) if is_bare else None


def _glob(context: Context, paths: list[str]) -> str | None:
    pairs = zip(min(paths), max(paths), strict=False)
    prefix = "".join(char for char, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
    folder, stem = posixpath.split(prefix)
    is_hidden = any(posixpath.basename(path).startswith(".") for path in paths)
    if is_hidden or WILDCARD.search(stem) or not all(path.endswith(".wav") for path in paths):
        return None
    if any(len(path) < len(prefix) + len(".wav") for path in paths):
        return None
    names = context.single(_files).get(folded_name(posixpath.normpath(f"{context.file.parent}/{folder}")), [])
    for start in (stem.rstrip("0123456789"), stem):
        folded = folded_name(start)
        if bisect_left(names, folded + "\U0010ffff") - bisect_left(names, folded) == len(paths):
            return f"{folder}/{start}*.wav"
    return None


def _files(context: Context) -> dict[str, list[str]]:
    """Return the sorted names of all audio that the output could get, by folder and without letter case."""
    folders: dict[str, set[str]] = {}
    for item in context.project.items:
        if item.kind == "AudioFileSource" and context.has(item):
            with suppress(AkError):  # it is raised again if the source is used
                place = context.single(Originals).find(item).place
                folders.setdefault(folded_name(str(place.parent)), set()).add(folded_name(place.name))
    return {folder: sorted(names) for folder, names in folders.items()}

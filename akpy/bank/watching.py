"""Watching a folder of built banks, which another process builds anew."""

import os
import shutil
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

from attrs import field, frozen
from numpy.typing import NDArray

from akpy.bank.contents import Contents
from akpy.bank.drafts import Draft, check_draft
from akpy.bank.editions import STAGING_PREFIX, SWAPPING, Resident, bank_path, reusing_init
from akpy.bank.faults import REBUILD, blaming
from akpy.bank.held import HeldFile, InHeldFile
from akpy.bank.lookout import Stamp
from akpy.bank.media import Entry, read_samples
from akpy.bank.reader import HeadVersions, assemble, check_place, read_head, read_init
from akpy.bank.watcher import UNFINISHED_SECONDS, Also, Attempt, OnAlsoChanged, Watcher
from akpy.model.collector import collector_paused
from akpy.model.errors import AkError
from akpy.model.project import INIT_BANK, Bank, Init

_LONGEST_SWAP_SECONDS = 10  # after which the build is taken for killed
_RETRY_SECONDS = 0.01

# Windows cannot replace a file that is open.
_HOLDS_COPIES = os.name == "nt"


@frozen
class _HeldBank:
    path: Path
    stamp: Stamp | None
    media_start: int
    draft: Draft
    file: HeldFile = field(eq=False)
    versions: HeadVersions = field(eq=False)


@frozen(eq=False)
class HeldBanks:
    """An edition of built banks that lasts, whatever becomes of their files."""

    init: Init
    banks: Mapping[str, _HeldBank]

    def read(self, name: str, resident: Resident, language: str | None = None) -> Bank:
        if name not in self.banks:
            raise AkError(f"these banks have none named {name!r}; declare it, and {REBUILD}")
        bank = self.banks[name]
        start = bank.media_start

        def samples(entry: Entry) -> NDArray[Any]:
            with bank.file.at(start) as file:
                return read_samples(file, start, entry)

        def place(entry: Entry) -> InHeldFile:
            return InHeldFile(start + entry.offset, bank.file)

        with blaming(bank.path):
            return assemble(
                bank.draft.contents, bank.draft.entries, bank.path, samples, place, resident, language
            )


class BankWatcher(Watcher[HeldBanks]):
    _tells_whole_files = True

    def __init__(
        self,
        folder: str | os.PathLike[str],
        *,
        also: Also = tuple,
        on_also_changed: OnAlsoChanged | None = None,
    ) -> None:
        self._folder = Path(folder).absolute()
        self._last = HeldBanks(Init(), {})
        self._stale: set[Path] = set()
        self._init: tuple[Stamp | None, Init] = None, self._last.init  # as it was last read
        self._met_swap = False
        super().__init__(self._folder, also, on_also_changed)
        self._lookout.note(self._folder)
        self._start(self._first)

    def wait(self, timeout: float) -> None:
        super().wait(min(timeout, _RETRY_SECONDS) if self._met_swap else timeout)

    def _first(self) -> Attempt[HeldBanks]:
        while (attempt := self._attempt(set(), anew=True)) is None:
            time.sleep(_RETRY_SECONDS)
        return attempt

    def _attempt(self, changed: set[Path], anew: bool) -> Attempt[HeldBanks] | None:
        self._stale |= changed
        if bank_path(self._folder, INIT_BANK) in changed:
            self._init = None, self._last.init
        if not (changed or anew or self._met_swap):
            return None
        stamps: dict[Path, Stamp | None] = {}
        attempt: Attempt[HeldBanks]
        try:
            with collector_paused():
                attempt = Attempt(self._read(stamps))
        except AkError as error:
            # Another program may be copying the banks in, one by one.
            attempt = Attempt(error, patience=UNFINISHED_SECONDS)
        # In this order: a swap that overlapped the reading is either still going on, or has left its marks.
        self._met_swap = self._is_swapping() or any(Stamp.of(path) != was for path, was in stamps.items())
        if self._met_swap:
            self._held = None
            return None
        return attempt

    def _accept(self, edition: HeldBanks) -> None:
        super()._accept(edition)
        self._last = edition
        self._stale.clear()

    def _read(self, stamps: dict[Path, Stamp | None]) -> HeldBanks:
        def noted(name: str) -> Path:
            path = bank_path(self._folder, name)
            self._lookout.note(path)
            stamps[path] = Stamp.of(path)
            return path

        last, path = self._last, noted(INIT_BANK)
        if stamps[path] is None or stamps[path] != self._init[0]:
            self._init = stamps[path], reusing_init(last.init, read_init(path))
        init = self._init[1]
        banks = {}
        for listing in init.banks:
            path, old = noted(listing.name), last.banks.get(listing.name)
            with blaming(path):
                is_current = old and old.stamp == stamps[path] and path not in self._stale
                bank = banks[listing.name] = old if old and is_current else _hold(path, stamps[path], old)
                if bank is not old or init is not last.init:
                    check_place(path, contents := bank.draft.contents, init)
                    is_alike = old and init is last.init and _has_same_names(old.draft.contents, contents)
                    check_draft(bank.draft, init, old.draft if old and is_alike else None)
        return last if (init, banks) == (last.init, last.banks) else HeldBanks(init, banks)

    def _is_swapping(self) -> bool:
        marks = map(Stamp.of, self._folder.glob(f"{STAGING_PREFIX}*/{SWAPPING}"))
        return any(
            mark and abs(time.time() - mark.modified_ns / 1e9) < _LONGEST_SWAP_SECONDS for mark in marks
        )


def _hold(path: Path, stamp: Stamp | None, old: _HeldBank | None) -> _HeldBank:
    held = HeldFile(_copy_of(path) if _HOLDS_COPIES else path.open("rb"))
    versions = old.versions if old else HeadVersions()
    with held.at(0) as file:
        container, contents, table = read_head(file, versions)
    return _HeldBank(path, stamp, container.media_start, Draft(contents, table.by_key()), held, versions)


def _has_same_names(old: Contents, new: Contents) -> bool:
    """Only then is it enough to check what has changed, as the rules on names span the bank."""
    before, after = (([e.name for e in each.events], [o.key for o in each.objects]) for each in (old, new))
    return before == after


def _copy_of(path: Path) -> IO[bytes]:
    with path.open("rb") as file:
        copy = tempfile.TemporaryFile()  # noqa: SIM115
        shutil.copyfileobj(file, copy)
    copy.flush()
    return copy

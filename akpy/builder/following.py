"""`akpy build --watch`: keeps a folder of banks up to date with a project."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from akpy.bank.drafts import Draft
from akpy.bank.editions import bank_path
from akpy.bank.lookout import Stamp
from akpy.bank.media import Entry, Table, lay_out
from akpy.bank.reader import HeadVersions
from akpy.bank.watcher import Also, OnAlsoChanged
from akpy.bank.writer import media_area, next_head
from akpy.builder.audio import Progress, no_progress
from akpy.builder.edition import ProjectEdition
from akpy.builder.ids import IDS_MODULE, refuse_foreign_module
from akpy.builder.previous import PreviousBuild
from akpy.builder.publish import publish
from akpy.builder.staging import undo_killed_builds
from akpy.builder.steps import BuildResult, Output, explaining, is_up_to_date, shared_outputs
from akpy.builder.store import Store
from akpy.builder.watching import ProjectWatcher
from akpy.model.errors import AkError
from akpy.model.project import Init

_RETRY_SECONDS = 0.5


class Follower:
    def __init__(
        self,
        folder: Path,
        out: Path,
        *,
        also: Also = tuple,
        on_also_changed: OnAlsoChanged | None = None,
        progress: Progress | None = None,
    ) -> None:
        if not folder.is_dir():
            raise AkError(f"{folder} is no folder; give the folder that holds the .ak files")
        self._folder, self._out = folder, out
        with explaining(folder, out):
            refuse_foreign_module(out / IDS_MODULE)
            previous = PreviousBuild(out)
            self._store = Store(out, previous)
            self._store.leave_banks()
        #: The banks that are known to be whole, each with what it was written from, where that is known.
        self._whole: dict[Path, tuple[Stamp | None, Draft | None]] = {
            path: (Stamp.of(path), None) for path in previous.intact
        }
        self._writers: dict[Path, _BankWriter] = defaultdict(_BankWriter)
        self._shared: tuple[Init | None, list[Output]] = None, []
        self._listed = set(previous.dropped)
        self._unwritten: ProjectEdition | None = None
        self._write_fault: str | None = None
        self._watcher = ProjectWatcher(
            folder,
            also=also,
            on_also_changed=on_also_changed,
            store=self._store,
            progress=progress,
            may_be_broken=True,
        )

    def step(self) -> BuildResult | None:
        """Wait a moment, and build if anything has changed. A fault is raised once, and changes no bank."""
        self._watcher.wait(_RETRY_SECONDS)
        if edition := self._watcher.poll():
            self._unwritten, self._write_fault = edition, None
        if self._unwritten is None:
            return BuildResult(self._watcher.warnings, (), (), ()) if self._watcher.warnings else None
        try:
            with explaining(self._folder, self._out):
                result = self._write(self._unwritten)
        except AkError as error:
            # It is tried again and again: on Windows, a game that reads a bank keeps it from being replaced.
            is_repeat, self._write_fault = self._write_fault == str(error), str(error)
            if is_repeat:
                return None
            raise
        self._unwritten = None
        return result

    def close(self) -> None:
        self._watcher.close()
        self._store.close()

    def _write(self, edition: ProjectEdition) -> BuildResult:
        out = self._out
        refuse_foreign_module(out / IDS_MODULE)
        undo_killed_builds(out)
        drafts = {bank_path(out, name): draft for name, draft in edition.banks.items()}
        whole = {path: draft for path, (stamp, draft) in self._whole.items() if Stamp.of(path) == stamp}
        if self._shared[0] is not edition.init:
            self._shared = edition.init, shared_outputs(edition.init, out)
        shared = self._shared[1]
        outputs = [
            *self._banks({p: draft for p, draft in drafts.items() if whole.get(p) is not draft}),
            *shared,
        ]
        files = {item.path: item.content for item in outputs if not is_up_to_date(item, whole)}
        removed = publish(out, files, sorted(self._listed - drafts.keys()), no_progress)
        self._listed = set(drafts)
        self._whole = {path: (Stamp.of(path), draft) for path, draft in drafts.items()}
        up_to_date = tuple(path for path in (*drafts, *(item.path for item in shared)) if path not in files)
        return BuildResult(self._watcher.warnings, tuple(files), up_to_date, removed)

    def _banks(self, drafts: dict[Path, Draft]) -> Iterator[Output]:
        for path, draft in drafts.items():
            yield self._writers[path].output(path, draft, self._store)


class _BankWriter:
    """Keeps what it made of a bank's last version, as most of the next is the same."""

    def __init__(self) -> None:
        self._versions = HeadVersions()
        self._entries: Mapping[str, Entry] = {}
        self._table = Table(())

    def output(self, path: Path, draft: Draft, store: Store) -> Output:
        if draft.entries != self._entries:
            old, placed = self._entries, self._table.by_key()
            self._entries = draft.entries
            self._table = lay_out(placed[k] if old.get(k) is e else e for k, e in draft.entries.items())
        head = next_head(draft.contents, self._table, self._versions)
        return Output(path, head, media_area(self._table, store.samples))

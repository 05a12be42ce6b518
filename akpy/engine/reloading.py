"""Hot reload: watches a project or its banks, and hands each new edition to the director."""

import importlib
import logging
import threading
from collections import deque
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from akpy.bank.editions import Edition, Folder, bank_path
from akpy.engine.catalog import Reading
from akpy.engine.core import Core, taken_from
from akpy.engine.revision import revise
from akpy.model.errors import AkError
from akpy.model.project import INIT_BANK

if TYPE_CHECKING:
    from akpy.bank.watcher import Watcher

_LONGEST_WAIT_SECONDS = 0.25

_logger = logging.getLogger("akpy")


def open_banks(folder: Path) -> Edition:
    if folder.is_file():
        raise AkError(f"{folder} is a file; give the folder of the banks, and then call load_bank(name)")
    if not bank_path(folder, INIT_BANK).exists() and folder.is_dir() and any(folder.glob("*.ak")):
        cure = f"run `akpy build {folder} -o BANKS` first, or pass watch=True"
        raise AkError(f"{folder} is a project, not its banks; {cure}")
    return Folder(folder)


def open_watcher(folder: Path) -> "Watcher[Any]":
    """A game that watches built banks needs neither the language nor the builder."""
    from akpy.bank.node_modules import node_files, run_again
    from akpy.bank.watching import BankWatcher

    kind: Callable[..., Watcher[Any]] = BankWatcher
    if not bank_path(folder, INIT_BANK).exists() or any(folder.glob("*.ak")):
        kind = importlib.import_module("akpy.builder.watching").ProjectWatcher
    return kind(folder, also=node_files, on_also_changed=run_again)


class Reloader:
    """Live, it builds and reads on a thread of its own. Offline, `update()` does that."""

    def __init__(self, core: Core, watcher: "Watcher[Any]") -> None:
        self._core, self._watcher = core, watcher
        core.director.stage.is_watched = True
        self.count = 0
        self._ready: deque[tuple[Edition, Mapping[str, Reading]]] = deque(maxlen=1)
        self._faults: deque[AkError] = deque()
        self._is_closed = False
        #: Several threads may call `update`, and a watcher is for one at a time.
        self._lock = threading.RLock()
        self._log_warnings()
        if not core.offline:
            threading.Thread(target=self._run, name="akpy reloader", daemon=True).start()

    def update(self) -> None:
        """Queue the latest edition behind the game's commands, which were meant for the one before."""
        core = self._core
        with self._lock:
            if core.offline:
                self._look()
            # Commands that the game makes while they are held would still be for the old edition.
            if self._ready and not (core.queue.pauses or core.queue.is_suspended):
                core.queue.insist(self._apply, *self._ready.popleft())
        for fault in taken_from(self._faults):
            core.report_each_time(fault)

    def close(self) -> None:
        self._is_closed = True
        self._watcher.close()

    def _run(self) -> None:
        while not self._is_closed:
            try:
                self._look()
            except Exception:
                _logger.exception("akpy failed to reload")
            self._watcher.wait(_LONGEST_WAIT_SECONDS)

    def _look(self) -> None:
        try:
            if edition := self._watcher.poll():
                self._log_warnings()
                self._ready.append((edition, self._core.catalog.read_again(edition, {})))
        except AkError as error:
            self._faults.append(error.with_traceback(None))

    def _apply(self, edition: Edition, readings: Mapping[str, Reading]) -> None:
        catalog, director = self._core.catalog, self._core.director
        init = None if edition.init is catalog.init else edition.init
        try:
            with catalog.revising(edition, readings) as successors:
                for bank, successor in successors.items():
                    if successor is None:
                        director.unload(bank, frozenset(bank.events))
                revise(director, init, {old: new for old, new in successors.items() if new})
        except AkError as error:
            self._faults.append(error.with_traceback(None))
        else:
            self.count += 1

    def _log_warnings(self) -> None:
        for warning in self._watcher.warnings:
            _logger.warning("%s", warning)

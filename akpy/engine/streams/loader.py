"""Loads banks in the background."""

import functools
import threading
from collections import deque
from collections.abc import Callable

from akpy.engine.callbacks import LoadInfo
from akpy.engine.catalog import Catalog, Name, Reading, UnknownNameError
from akpy.engine.director import CLOSED, Director
from akpy.engine.streams.workers import Workers
from akpy.model.errors import AkError
from akpy.model.interrupts import Uninterrupted
from akpy.model.project import INIT_BANK

OnLoaded = Callable[[LoadInfo], object]


class _Load:
    def __init__(self, name: str, on_loaded: OnLoaded) -> None:
        self.name, self.on_loaded = name, on_loaded
        self.is_read = threading.Event()
        self.bank: Reading | None = None
        self.fault: AkError | None = None
        #: Why the game no longer wants the bank.
        self.cancellation: str | None = None

    def check(self) -> None:
        if self.cancellation:
            raise AkError(self.cancellation)


class Loader:
    """Reads banks one after the other on a thread of its own. `finish` hands them to the game."""

    def __init__(self, catalog: Catalog, director: Director) -> None:
        self._catalog, self._director = catalog, director
        self._workers = Workers("akpy loader", threads=1)
        self._lock = threading.RLock()
        self._is_closed = False
        self.pending: deque[_Load] = deque()

    def start(self, name: Name, on_loaded: OnLoaded) -> None:
        load = _Load(self._catalog.bank_name(name) or INIT_BANK, on_loaded)
        with self._lock, Uninterrupted():
            self._enlist(load)
            self._workers.submit(0, functools.partial(self._read, load, self._catalog.language))

    def refuse(self, name: Name, on_loaded: OnLoaded, error: UnknownNameError) -> None:
        """Call back in turn, though there is nothing to read."""
        load = _Load(str(name), on_loaded)
        load.cancellation = str(error)
        self._enlist(load)

    def cancel(self, name: Name) -> None:
        bank_name = self._catalog.bank_name(name)
        with self._lock:
            for load in list(self.pending):
                if load.name == bank_name:
                    load.cancellation = f"the bank {bank_name!r} was unloaded before it had loaded"

    def finish(self, wait: bool) -> None:
        """Add the banks that have been read, in the order of their calls, and make their callbacks due."""
        with self._lock, Uninterrupted():
            while self.pending:
                load = self.pending[0]
                if not load.cancellation and not load.is_read.wait(None if wait else 0):
                    return
                self.pending.popleft()
                error = AkError(load.cancellation) if load.cancellation else load.fault
                if error is None and load.bank:
                    self._catalog.add(load.bank)
                elif error and not load.cancellation:
                    self._director.stage.faults.append(error)
                info = LoadInfo(
                    self._director.mixer.state.next_block, load.name, error, bool(load.cancellation)
                )
                self._director.due.append((load.on_loaded, info))

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            for load in self.pending.copy():
                closed = f"the engine was closed before the bank {load.name!r} had loaded"
                load.cancellation = load.cancellation or closed
        self._workers.close()
        self.finish(wait=False)

    def _enlist(self, load: _Load) -> None:
        with self._lock:
            if self._is_closed:
                raise AkError(CLOSED)
            self.pending.append(load)

    def _read(self, load: _Load, language: str | None) -> None:
        try:
            load.check()
            load.bank = self._catalog.read(load.name, language, load.check)
        except Exception as error:
            # A new one, as the traceback would keep what has been read in memory.
            message = str(error) if isinstance(error, AkError) else f"{load.name}.bnk did not load: {error!r}"
            load.fault = AkError(message)
        finally:
            load.is_read.set()

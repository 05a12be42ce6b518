"""What an engine and its handles share: names, the command queue, the director and the error policy."""

import itertools
import logging
import threading
from collections import deque
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

from akpy.engine import arguments
from akpy.engine.catalog import Catalog, Name, Names
from akpy.engine.commands import MAX_WAITING, CommandQueue
from akpy.engine.director import CLOSED, Director
from akpy.engine.emitters import Crowd
from akpy.engine.scopes import Scope
from akpy.engine.streams.loader import Loader
from akpy.model.errors import AkError
from akpy.model.syncs import GroupKind, GroupRef, Parameter

if TYPE_CHECKING:
    from akpy.engine.link.server import Link
    from akpy.engine.live import LiveRunner
    from akpy.engine.reloading import Reloader

T = TypeVar("T")

_logger = logging.getLogger("akpy")

#: Bounds the memory of a game that makes up a new wrong name in every frame.
_MOST_REMEMBERED_ERRORS = 10_000


class Core:
    def __init__(
        self,
        catalog: Catalog,
        director: Director,
        offline: bool,
        on_error: Callable[[AkError], object] | None,
    ) -> None:
        self.catalog, self.director, self.offline = catalog, director, offline
        self.queue = CommandQueue(director)
        self.loader = Loader(catalog, director)
        self.playing_ids = itertools.count(1)
        self.is_closed = False
        #: Those of the engine's arguments that a replay needs.
        self.options: dict[str, Any] = {}
        self.listening_lock = threading.Lock()
        self.runner: LiveRunner | None = None
        self.reloader: Reloader | None = None
        self.link: Link | None = None
        self.crowds: deque[Crowd] = deque(maxlen=8)
        #: Faults from other threads, which `update` passes on.
        self.faults = director.stage.faults
        self._on_error = on_error
        self._reported: set[str] = set()

    def send(self, method: Callable[..., None], *values: Any) -> None:
        if self.is_closed:
            raise AkError(CLOSED)
        if len(self.queue.waiting) < MAX_WAITING:
            self.queue.waiting.append((method, values))
        else:
            self.report(self.queue.refusal())

    def check_open(self) -> None:
        if self.is_closed:
            raise AkError(CLOSED)

    def report(self, error: AkError) -> None:
        """Raise `error`, or hand it to the game's `on_error` if it has not had it before."""
        self.record_error(error)
        if self._on_error is None:
            raise error from None
        if str(error) not in self._reported and len(self._reported) < _MOST_REMEMBERED_ERRORS:
            self._reported.add(str(error))
            self._on_error(error)

    def report_each_time(self, error: AkError) -> None:
        """For a fault that the game cannot have caused, and that may be mended and made again."""
        self.record_error(error)
        self._on_error(error) if self._on_error else _logger.error("%s", error)

    def record_error(self, error: object) -> None:
        if recorder := self.director.syncs.recorder:
            recorder.message("error", str(error))

    def record_call(self, call: str, **arguments: Any) -> None:
        """For those that are no commands."""
        if recorder := self.director.syncs.recorder:
            recorder.call(call, **arguments)

    def find(self, names: Names[Any], name: Name) -> Any:
        """Return the thing that `name` means, or None once the fault has been reported."""
        found = names.get(name)
        if found is None:
            try:
                names[name]
            except AkError as error:
                self.report(error)
        return found

    def update(self) -> None:
        self.check_open()
        if self.reloader:
            self.reloader.update()
        self.queue.commit()
        if self.loader.pending:
            self.loader.finish(wait=self.offline)
        for fault in taken_from(self.faults) if self.faults else ():
            self.report(fault) if self._on_error else self.report_each_time(fault)
        self.run_callbacks()

    def run_callbacks(self) -> None:
        due = self.director.due
        for callback, info in taken_from(due) if due else ():
            try:
                callback(info)
            except Exception as error:
                self.record_error(f"the callback {getattr(callback, '__name__', '')} raised {error!r}")
                _logger.exception("the callback %r raised an exception", callback)

    def settable(self, name: Name) -> Parameter | None:
        parameter: Parameter | None = self.find(self.catalog.parameters, name)
        if parameter and parameter.builtin:
            self.report(
                AkError(f"{parameter.name!r} follows the {parameter.builtin.value}, so it cannot be set")
            )
            return None
        return parameter

    def set_rtpc(self, scope: Scope, name: Name, value: float, over: float) -> None:
        value = arguments.number(value, f"the value of {name!r}")
        fade = arguments.fade(over, "over")
        if parameter := self.settable(name):
            self.send(self.director.syncs.set_parameter, scope, parameter, value, fade)

    def reset_rtpc(self, scope: Scope, name: Name) -> None:
        if parameter := self.settable(name):
            self.send(self.director.syncs.reset_parameter, scope, parameter)

    def post_trigger(self, game_object: Scope | None, name: Name) -> None:
        if trigger := self.find(self.catalog.triggers, name):
            self.send(self.director.actions.trigger, game_object, trigger)

    def get_rtpc(self, scope: Scope, name: Name) -> float:
        parameter = self.find(self.catalog.parameters, name)
        with self.director.lock:
            return self._value_now(scope, parameter.name) if parameter else 0.0

    def _value_now(self, scope: Scope, name: str) -> float:
        return self.director.syncs.value_of(scope, name).at(self.director.mixer.state.next_block)

    def get_group(self, scope: Scope, kind: GroupKind, name: Name) -> str:
        groups = self.catalog.state_groups if kind is GroupKind.STATE else self.catalog.switch_groups
        found = self.find(groups, name)
        with self.director.lock:
            self.director.syncs.now = self.director.mixer.state.next_block
            if found and kind is GroupKind.SWITCH and not self.director.syncs.is_watching(found[0]):
                self.record_call("get_switch", game_object=scope.number, name=found[0].name)
            return self.director.syncs.read(scope, GroupRef(kind, found[0].name)) if found else ""


def taken_from(queue: deque[T]) -> Iterator[T]:
    """Take those that wait now, as each may bring about others without end. Other threads may take some."""
    for _ in range(len(queue)):
        try:
            first = queue.popleft()
        except IndexError:
            return
        yield first

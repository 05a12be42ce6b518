"""Follows the director, and writes what it does. Unless a method says otherwise, it runs under that lock."""

from __future__ import annotations

import datetime
import functools
import logging
import platform
import weakref
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from akpy.capture.kinds import NO_DETAILS
from akpy.capture.sheet import PACKERS, Sheet
from akpy.capture.writer import Listener, Writer
from akpy.engine.capturing.banks import digest_of, put_sounds
from akpy.engine.capturing.calls import Calls
from akpy.engine.capturing.choices import Choices
from akpy.engine.capturing.gauges import Gauges
from akpy.engine.capturing.probes import Probes, single
from akpy.engine.capturing.standing import put_standing
from akpy.engine.catalog import Reading
from akpy.engine.graphs.track import GraphTrack, graphs_in
from akpy.engine.instances import Instance
from akpy.engine.items import Item
from akpy.engine.scopes import Scope
from akpy.mixer.protocol import Report
from akpy.model.modulators import ModulatorScope
from akpy.model.project import INIT_BANK

if TYPE_CHECKING:
    from akpy.engine.core import Core
    from akpy.engine.director import Command, Notices

_APPLIED, _MARKER = int(Report.APPLIED), int(Report.MARKER)
_MOST_REMEMBERED_MESSAGES = 1000
_LOOKS_A_SECOND = 20

_logger = logging.getLogger("akpy")

_pack_turn, _pack_batch, _pack_reading = PACKERS["turn"], PACKERS["batch"], PACKERS["reading"]
_pack_post, _pack_parameter, _pack_switch = PACKERS["post"], PACKERS["parameter"], PACKERS["switch"]


@functools.cache
def this_build() -> dict[str, str]:
    """Return what, beside the banks, has to be the same for the same samples."""
    from importlib.metadata import PackageNotFoundError, version

    import llvmlite.binding as llvm

    try:
        number = version("akpy")
    except PackageNotFoundError:
        number = ""
    return {"version": number, "machine": f"{platform.system()} {llvm.get_host_cpu_name()}"}


class Recorder:
    """With no `path` it writes only for listeners, and may be made while the engine runs."""

    def __init__(self, core: Core, path: Path | None) -> None:
        director, catalog = core.director, core.catalog
        self._director, self._stage, self._syncs, self._catalog = (
            director,
            director.stage,
            director.syncs,
            catalog,
        )
        self._mixer, self._state = director.mixer, director.mixer.state
        started = datetime.datetime.now().astimezone().isoformat(timespec="seconds")
        header = {
            **this_build(),
            "started": started,
            "banks": str(catalog.folder.absolute()),
            "options": core.options,
        }
        self.writer = Writer(path, header, self._mixed, director.stage.faults.append)
        self.sheet = sheet = self.writer.sheet
        self._names, self._rows = sheet.names, sheet.rows
        self._posted, self._ended = sheet.names["posted"], sheet.names["ended"]
        self.calls, self.choices, self._gauges = Calls(director, sheet), Choices(sheet), Gauges(core, sheet)
        self.writer.on_turn = self._gauges.collect
        #: The items that this turn has queued.
        self.planned: list[Item] = []
        self._readings: list[bytes] = []
        self._applied = self._notices = self._commands = self._next_look = 0
        self._starved = self._state.starved
        self._probes = Probes(sheet)
        for instance in self._stage.instances.values():
            self._gauges.objects[instance.id] = instance.game_object.number
            self._probes.tracks |= dict.fromkeys(graphs_in(instance.tracks))
        self._messages: dict[str, int] = {}
        self._syncs.recorder, self._syncs.peek = self, self._peek
        catalog.on_load, catalog.on_reload = self._load, self._reload
        self._banks(sheet, "loaded", catalog.readings())
        for scope in self._syncs.game.family():
            if scope.kind is ModulatorScope.OBJECT:
                self._follow(scope)

    def close(self) -> None:
        """Not under the lock, as it waits for the disk."""
        with self._director.lock:
            self._syncs.recorder, self._syncs.peek = None, float
            self._catalog.on_load = self._catalog.on_reload = None
        self._gauges.close()
        self.writer.close()
        if self.writer.fault in self._stage.faults:
            # No `update` is left to pass it on.
            _logger.error("%s", self.writer.fault)

    def add_listener(self, listener: Listener) -> None:
        """Not under the lock, as it waits for the disk."""

        def tell(voices: bytes) -> None:
            sheet = Sheet(self._names)
            sheet.rows["voice"].append(voices)
            self.writer.tell(listener, sheet)

        def restate() -> Sheet:
            self._banks(sheet := Sheet(self._names), "loaded", self._catalog.readings())
            with self._director.lock:
                put_standing(self._director, [each.name for each in self._catalog.init.state_groups], sheet)
            self._gauges.list_voices(tell)
            return sheet

        self.writer.add_listener(listener, restate)

    def take_turn(self, commands: Iterable[Command], is_offline: bool) -> None:
        """Have the director take its turn, and write all that a replay needs to take the same."""
        director, mixer, state, syncs = self._director, self._mixer, self._state, self._syncs
        # Those so far were for the game's questions.
        (readings := self._readings).clear()
        self._notices = self._commands = late = 0
        is_unsettled, now, batch = syncs.unsettled_until >= 0, state.next_block, -1
        try:
            notices = () if state.notices_staged == mixer.notices_read else self.counted()
            director.take_turn(now, notices, commands and self._written(commands))
            if mixer.commit():
                batch = self._applied + mixer.batches_in_flight - 1
            if is_offline:
                early = self._notices
                mixer.drain()
                director.read_notices(() if state.notices_staged == mixer.notices_read else self.counted())
                late = self._notices - early
        finally:
            notice_count, command_count = self._notices, self._commands
            if notice_count or command_count or readings or is_unsettled or batch >= 0:
                if self.planned:
                    self._note_planned(now)
                if command_count > self._gauges.most_commands:
                    self._gauges.most_commands = command_count
                if readings:
                    self._rows["reading"] += readings
                lead, early = self._stage.alarm_lead, notice_count - late
                row = _pack_turn(now, lead, early, command_count, len(readings), late, batch, False)
                self._rows["turn"].append(row)
                self.calls.turn += 1
        if now >= self._next_look:
            self._look(now)

    def commit_between_turns(self, has_commands: bool) -> None:
        """Commit what streams need. `has_commands` says that the last turn left some of its own."""
        batch = self._applied + self._mixer.batches_in_flight - 1 if self._mixer.commit() else -1
        if has_commands:
            self._rows["turn"].append(_pack_turn(self._syncs.now, 0, 0, 0, 0, 0, batch, True))
            self.calls.turn += 1

    def counted(self) -> Notices:
        """Yield the mixer's notices. Markers are not counted, as they can be lost and decide nothing."""
        for notice in self._mixer.notices():
            if (report := notice[0]) == _APPLIED:
                self._rows["batch"].append(_pack_batch(notice[2]))
                self._applied += 1
            else:
                if report != _MARKER:
                    self._notices += 1
                yield notice

    def begin_post(self, instance: Instance) -> None:
        number = self._gauges.objects[instance.id] = instance.game_object.number
        event = self._names[instance.event.definition.name]
        self._rows["post"].append(_pack_post(self._syncs.now, instance.id, number, event, self._posted))

    def end_post(self, instance: Instance, frame: int) -> None:
        self._gauges.ended.append(instance.id)
        number, event = instance.game_object.number, self._names[instance.event.definition.name]
        self._rows["post"].append(_pack_post(frame, instance.id, number, event, self._ended))

    def switch(self, scope: Scope, group: str, value: str) -> None:
        names = self._names
        self._rows["switch"].append(_pack_switch(self._syncs.now, scope.number, names[group], names[value]))

    def silence(self, instance: Instance, subject: str, reason: str) -> None:
        self.sheet.put("silence", self._syncs.now, instance.id, subject, reason, "", "")

    def parameter(self, scope: Scope, name: str, value: float, frame: int, seconds: float) -> None:
        row = _pack_parameter(frame, scope.number, scope.playing, self._names[name], single(value), seconds)
        self._rows["parameter"].append(row)

    def game_object(self, scope: Scope) -> None:
        self.sheet.put("object", self._mixed(), scope.number, scope.label, "made")
        self._follow(scope)

    def call(self, call: str, **arguments: Any) -> None:
        """Write a call that acts at once. Any thread may."""
        self.calls.put(call, frame=self._mixed(), **arguments)

    def message(self, severity: str, text: str) -> None:
        """On any thread. One that comes again and again is written once a second."""
        frame, messages = self._mixed(), self._messages
        if frame >= messages.get(text, 0):
            if len(messages) >= _MOST_REMEMBERED_MESSAGES:
                messages.clear()
            messages[text] = frame + self._syncs.sample_rate
            self.sheet.put("message", frame, severity, self.sheet.details(text))

    def note(self, channel: str, value: float, frame: int | None, fields: Mapping[str, object]) -> None:
        """On any thread."""
        plain = {name: _plain(each) for name, each in fields.items()}
        details = self.sheet.details(plain) if plain else NO_DETAILS
        self.sheet.put("channel", self._mixed() if frame is None else frame, channel, value, details)

    def _mixed(self) -> int:
        return self._state.next_block

    def _peek(self, value: float) -> float:
        self._readings.append(_pack_reading(value))
        return float(value)

    def _written(self, commands: Iterable[Command]) -> Iterator[Command]:
        writers = self.calls.writers
        for command in commands:
            self._commands += 1
            if write := writers.get(command[0]):
                write(*command[1])
            else:
                self.calls.put(getattr(command[0], "__name__", "unknown").strip("_"))
            yield command

    def _note_planned(self, now: int) -> None:
        for item in self.planned:
            self.choices.note(item, now)
            if isinstance(item.track, GraphTrack):
                self._probes.tracks[item.track] = None
        self.planned.clear()

    def _look(self, now: int) -> None:
        """Write what no notice tells of."""
        self._next_look = now + self._syncs.sample_rate // _LOOKS_A_SECOND
        if self._state.starved != self._starved:
            self._starved = self._state.starved
            for item in self._director.streams.playing():
                self.sheet.put(
                    "stream", now, item.track.instance.id, item.clip.name if item.clip else "", "starved"
                )
        if self._probes.tracks:
            self._probes.look(now)

    def _load(self, reading: Reading) -> None:
        """On any thread, before the bank's events can be posted."""
        self.call(
            "load_bank", name=reading.bank.bank.name, text=reading.language or "", load=reading.bank.load
        )
        self._bank(self.sheet, "loaded", reading)

    def _reload(self, readings: Iterable[Reading]) -> None:
        self.choices.described.clear()
        self._banks(self.sheet, "reloaded", readings)

    def _banks(self, sheet: Sheet, change: str, readings: Iterable[Reading]) -> None:
        sheet.put("bank", self._mixed(), INIT_BANK, change, "", digest_of(self._catalog.folder, INIT_BANK))
        for reading in readings:
            self._bank(sheet, change, reading)

    def _bank(self, sheet: Sheet, change: str, reading: Reading) -> None:
        bank, frame = reading.bank.bank, self._mixed()
        sheet.put(
            "bank",
            frame,
            bank.name,
            change,
            reading.language or "",
            digest_of(self._catalog.folder, bank.name),
        )
        self._gauges.add_sounds(put_sounds(sheet, frame, bank))

    def _follow(self, scope: Scope) -> None:
        weakref.finalize(scope, _put_freed, weakref.ref(self), scope.number, scope.label).atexit = False


def _put_freed(reference: weakref.ref[Recorder], number: int, label: str) -> None:
    if recorder := reference():
        recorder.sheet.put("object", recorder._mixed(), number, label, "freed")


def _plain(value: Any) -> object:
    """Return what JSON can hold, and the game cannot change before it is written."""
    if hasattr(value, "item") and getattr(value, "ndim", None) == 0:
        value = value.item()
    return value if value is None or type(value) in (str, float, int, bool) else str(value)

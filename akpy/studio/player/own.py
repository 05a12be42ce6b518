"""The studio's own engine, which follows the project's files and can play all that they declare."""

import logging
import threading
from collections.abc import Callable, Mapping
from typing import Any

from attrs import evolve

from akpy.bank.contents import played_by, reached_from
from akpy.bank.node_modules import node_files, run_again
from akpy.builder.watching import ProjectWatcher
from akpy.dsl import Loaded
from akpy.dsl.loader import Reloader
from akpy.engine.engine import Engine
from akpy.engine.graphs.surroundings import Wall
from akpy.engine.link.console import Console
from akpy.engine.output.choice import DeviceError
from akpy.model.errors import AkError, ProjectError
from akpy.model.events import MAX_ACTIONS, Event, Play
from akpy.model.media import media_key, stored_sounds
from akpy.model.music import MusicTrack
from akpy.model.objects import Group, children_of
from akpy.model.project import BankListing, Project
from akpy.studio.confinement import AUDIO_OUTSIDE, Bounds, ConfinedDisk

_log = logging.getLogger("akpy")

_UPDATE_SECONDS = 0.01

#: The bank of all that no event plays. No project can declare this name.
_SPARE = "`audition"


class OwnEngine:
    """Has the `call` and `close` of a `Console`. `on_fault` gets what the user should know, on any thread."""

    def __init__(self, bounds: Bounds, options: Mapping[str, Any], on_fault: Callable[[str], None]) -> None:
        #: Why there is no sound, if there is no device.
        self.silence: str | None = None
        self._on_fault = on_fault
        try:
            self.engine = _Engine(bounds, on_error=self._on_error, **options)
        except ProjectError:
            raise AkError("the project has errors; mend them, and it can be played") from None
        try:
            self._load_banks()
            self._console = Console(self.engine._core)
        except BaseException:
            self.engine.close()
            raise
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="akpy-studio-engine", daemon=True)
        self._thread.start()

    def call(self, name: str, arguments: Mapping[str, Any]) -> tuple[Any, bytes]:
        return self._console.call(name, arguments)

    def set_surroundings(self, walls: Mapping[str, Wall], is_inside: bool) -> None:
        core = self.engine._core
        core.send(core.director.stage.graphs.surroundings.set, walls, is_inside)

    def close(self) -> None:
        self._closing.set()
        self._thread.join()
        self._console.close()
        self.engine.close()

    def _run(self) -> None:
        reloads = 0
        while not self._closing.wait(_UPDATE_SECONDS):
            try:
                self.engine.update()
                if reloads != self.engine.reloads:
                    reloads = self.engine.reloads
                    self._load_banks()
            except AkError as error:
                self._on_error(error)
            except Exception:
                _log.exception("the studio's engine failed")

    def _load_banks(self) -> None:
        for bank in self.engine._core.catalog.init.banks:
            self.engine.load_bank(bank.name)

    def _on_error(self, error: AkError) -> None:
        if isinstance(error, DeviceError):
            self.silence = str(error)
        elif not isinstance(error, ProjectError):  # the page shows those in the source
            self._on_fault(str(error))


class _Watcher(ProjectWatcher):
    def __init__(self, bounds: Bounds) -> None:
        self._bounds = bounds
        super().__init__(bounds.root, also=node_files, on_also_changed=run_again)

    def _load(self) -> Loaded:
        if not isinstance(self._disk, ConfinedDisk):
            self._disk = ConfinedDisk(self._bounds, self._lookout.note)
            self._reloader = Reloader(self._disk)
        return super()._load()

    def _completed(self, loaded: Loaded) -> Project:
        project, objects = loaded.project, loaded.project.objects
        if any(each.severity == "error" for each in loaded.diagnostics):
            return project
        played = reached_from(played_by(project.events.values()), objects)
        unplayed = {key for key, each in objects.items() if not isinstance(each, Group | MusicTrack)} - played
        unplayed -= {child for key in unplayed for child in children_of(objects[key])}
        plays = [Play(target=key) for key in sorted(unplayed)]
        events = {
            (name := f"{_SPARE} {first}"): Event(name, tuple(plays[first : first + MAX_ACTIONS]))
            for first in range(0, len(plays), MAX_ACTIONS)
        }
        init = evolve(project.init, banks=(*project.init.banks, BankListing(_SPARE, tuple(events))))
        return Project(init, objects, {**project.events, **events})

    def _read_audio(self, project: Project) -> None:
        for sound in stored_sounds(project.objects.values()):
            if sound.tone or media_key(sound.file, sound.storage) in self._audio.entries:
                continue
            if not self._bounds.has_audio(path := self._folder / sound.file):
                # It is watched, so that a file which takes the link's place is read.
                self._files[path] = sound.file
                self._lookout.note(path)
                raise AkError(f"{sound.file} {AUDIO_OUTSIDE}")
        super()._read_audio(project)


class _Engine(Engine):
    def __init__(self, bounds: Bounds, **options: Any) -> None:
        self._open_watcher = lambda folder: _Watcher(bounds)
        super().__init__(bounds.root, watch=True, **options)

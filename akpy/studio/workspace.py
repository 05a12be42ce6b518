"""Follows the project on disk, and gives what is understood of it, also while it has errors.

`ProjectWatcher` gives only what can be played, and holds errors back in case a save is half done.
"""

import logging
import re
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from attrs import Factory, evolve, frozen

from akpy.bank.lookout import Lookout
from akpy.bank.media import Entry
from akpy.builder.attachments import with_attachments
from akpy.builder.audio import Audio, no_progress, read_audio
from akpy.builder.diagnosis import diagnose
from akpy.dsl import Loaded
from akpy.dsl.loader import Reloader
from akpy.model.errors import AkError, Diagnostic, Place
from akpy.model.media import media_key, stored_sounds
from akpy.model.objects import AudioObject, Sound
from akpy.model.project import Init, Project
from akpy.studio.confinement import AUDIO_OUTSIDE, Bounds, ConfinedDisk
from akpy.studio.declarations import Declaration, declarations_in
from akpy.studio.text import Document

_log = logging.getLogger("akpy")

_TICK_SECONDS = 0.05
#: Audio is read so many sounds at a time, so that an edit need not wait for all of it.
_BATCH = 16
_PROGRESS_SECONDS = 4.0
#: After a load, audio waits for this share of its time, so that the views can show the project first.
_HEAD_START = 0.4

_NOTHING = Loaded(Project(Init(), {}, {}), (), {})
# Only a relative one: on Windows, even to resolve another can reach the network.
_PATH = re.compile(r'"(?![/\\])([^":\0]*)"')


@frozen(eq=False)
class Snapshot:
    """The project at one moment. Its paths are relative, but those in a `Place` need `Workspace.relative`."""

    root: Path
    revision: int = 0  # 0 until the project has first been read
    loaded: Loaded = _NOTHING
    diagnostics: tuple[Diagnostic, ...] = ()
    documents: Mapping[str, Document] = Factory(dict)  # by path
    declarations: tuple[Declaration, ...] = ()
    entries: Mapping[str, Entry] = Factory(dict)  # by `media_key`
    sizes: Mapping[str, int] = Factory(dict)  # of the audio files
    unread: int = 0  # the sounds whose audio is still to be read
    fault: str | None = None  # why there is no project at all

    @property
    def project(self) -> Project:
        return self.loaded.project

    def lineage(self, definition: AudioObject) -> list[AudioObject]:
        """Return an object, and then those that it is declared in."""
        found = [definition]
        while parent := self.project.objects.get(found[-1].parent or ""):
            found.append(parent)
        return found

    def entry_of(self, sound: Sound) -> Entry | None:
        return self.entries.get(media_key(sound.file, sound.storage))


class Workspace:
    """Any thread may call it. `listeners` get each new snapshot, on any thread, and must be quick."""

    def __init__(self, bounds: Bounds) -> None:
        self.bounds = bounds
        self.root = root = bounds.root
        self.snapshot = Snapshot(root)
        self.listeners: list[Callable[[Snapshot], None]] = []
        self._lookout = Lookout(root)
        self._disk = ConfinedDisk(bounds, self._lookout.note)
        self._reloader = Reloader(self._disk)
        self._audio = Audio({}, {})
        self._files: dict[Path, str] = {}  # each audio file that has been read, as `Sound.file`
        self._sizes: dict[str, int] = {}
        self._unread: list[Sound] = []
        self._touched: list[Path] = []
        self._told_at = self._read_from = 0.0
        self._lock = threading.Lock()
        self._thread = threading.Thread(target=self._follow, name="akpy-studio-workspace", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._lookout.close()

    def relative(self, path: str | Path) -> str:
        return Path(path).relative_to(self.root).as_posix()

    def touch(self, path: str) -> None:
        """Say that a source file has been written, without waiting for the system to."""
        self._touched.extend((self.root / path, (self.root / path).parent))

    def current(self) -> Snapshot:
        """Return a snapshot that has every save so far, which may take as long as loading the project."""
        if self._touched or not self.snapshot.revision:
            with self._lock:
                self._catch_up()
        return self.snapshot

    def check(self, drafts: Mapping[str, bytes]) -> tuple[Loaded, tuple[Diagnostic, ...]]:
        """Return what the project would be, and its faults, if these source files were saved."""
        with self._lock:
            self._catch_up()
            self._disk.drafts = {self.root / path: data for path, data in drafts.items()}
            try:
                loaded = self._load()
            finally:
                self._disk.drafts = {}
            if len(unread := self._unread_of(loaded)) <= _BATCH:
                self._read(unread)
            return loaded, self._diagnose(loaded)

    def _follow(self) -> None:
        while not self._lookout.closed.is_set():
            try:
                with self._lock:
                    self._catch_up()
                    self._read_on()
            except Exception as error:
                if self._lookout.closed.is_set():
                    return
                _log.exception("the studio could not read the project")
                self._unread = []
                self._tell(fault=f"akpy failed to read the project: {error!r}")
            self._lookout.closed.wait(0.001 if self._is_reading() else _TICK_SECONDS)

    def _catch_up(self) -> None:
        touched = self._touched[:]
        try:
            self._take_in(self._lookout.take() | set(touched))
        finally:
            # Only now, so that `current` waits for the load.
            del self._touched[: len(touched)]

    def _take_in(self, changed: set[Path]) -> None:
        stale = {self._files.pop(path) for path in changed & self._files.keys()}
        if stale:
            self._audio = Audio(
                {key: entry for key, entry in self._audio.entries.items() if entry.file not in stale},
                {file: fault for file, fault in self._audio.faults.items() if file not in stale},
            )
        if self._disk.refresh(changed) or stale or not self.snapshot.revision:
            self._reload()

    def _reload(self) -> None:
        began = time.monotonic()
        try:
            loaded, sources, fault = self._load(), self._disk.sources(), None
        except AkError as error:
            loaded, sources, fault = _NOTHING, [], str(error)
        documents, declarations = {}, list[Declaration]()
        for path in sources:
            with suppress(OSError, AkError):
                name, data = self.relative(path), self._disk.text(path)
                old = self.snapshot.documents.get(name)
                documents[name] = old if old and old.data == data else Document(name, data)
                # The next load moves these tokens, so the snapshot cannot keep them.
                declarations += declarations_in(name, self._reloader.parsed(path, data).items)
        self._unread = self._unread_of(loaded)
        if len(self._unread) <= _BATCH:
            self._read(self._unread)
            self._unread = []
        self._read_from = (now := time.monotonic()) + _HEAD_START * (now - began)
        self._tell(
            loaded=loaded,
            diagnostics=self._diagnose(loaded),
            documents=documents,
            declarations=tuple(declarations),
            fault=fault,
        )

    def _is_reading(self) -> bool:
        return bool(self._unread) and time.monotonic() >= self._read_from

    def _read_on(self) -> None:
        if not self._is_reading():
            return
        turn_ends = time.monotonic() + _TICK_SECONDS
        while self._unread and time.monotonic() < turn_ends:
            self._read(self._unread[:_BATCH])
            del self._unread[:_BATCH]
        if not self._unread or time.monotonic() > self._told_at + _PROGRESS_SECONDS:
            self._tell(diagnostics=self._diagnose(self.snapshot.loaded))

    def _tell(self, **changes: Any) -> None:
        self.snapshot = evolve(
            self.snapshot,
            revision=self.snapshot.revision + 1,
            entries=dict(self._audio.entries),
            sizes=dict(self._sizes),
            unread=len(self._unread),
            **changes,
        )
        self._told_at = time.monotonic()
        for listener in self.listeners:
            listener(self.snapshot)

    def _load(self) -> Loaded:
        loaded = with_attachments(self._reloader.load())
        links = (Place(str(link), 1, 1, "") for link in self._disk.links_out())
        unread = (Diagnostic("warning", f"this linked folder {AUDIO_OUTSIDE}", place) for place in links)
        return evolve(loaded, diagnostics=(*map(self._explained, loaded.diagnostics), *unread))

    def _explained(self, diagnostic: Diagnostic) -> Diagnostic:
        """A file outside the project is not missing, though it looks so from here."""
        place = diagnostic.place
        path = _PATH.match(place.text, place.column - 1)
        if path and not self.bounds.has(Path(place.path).parent / path[1].replace("\\", "/")):
            return evolve(diagnostic, message=f"{path[0]} {AUDIO_OUTSIDE}")
        return diagnostic

    def _unread_of(self, loaded: Loaded) -> list[Sound]:
        entries, faults = self._audio.entries, self._audio.faults
        sounds = stored_sounds(loaded.project.objects.values())
        return [s for s in sounds if media_key(s.file, s.storage) not in entries and s.file not in faults]

    def _diagnose(self, loaded: Loaded) -> tuple[Diagnostic, ...]:
        return loaded.diagnostics if self._unread_of(loaded) else diagnose(loaded, self._audio)

    def _read(self, sounds: list[Sound]) -> None:
        faults = self._audio.faults
        for file in {sound.file for sound in sounds if not sound.tone}:
            path = self.root / file
            self._files[path] = file
            self._lookout.note(path)
            if not self.bounds.has_audio(path):
                faults[file] = AUDIO_OUTSIDE
                continue
            with suppress(OSError):
                self._sizes[file] = path.stat().st_size
        read = read_audio(self.root, [s for s in sounds if s.file not in faults], None, no_progress)
        self._audio.entries.update(read.entries)
        faults.update(read.faults)

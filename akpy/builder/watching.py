"""Watching a project's folder, and rebuilding in memory only what a save has touched."""

import os
from pathlib import Path

from attrs import evolve

from akpy.bank.editions import reusing, reusing_init
from akpy.bank.faults import Damage
from akpy.bank.watcher import DOUBT_SECONDS, UNFINISHED_SECONDS, Also, Attempt, OnAlsoChanged, Watcher
from akpy.builder.attachments import with_attachments
from akpy.builder.audio import Audio, Progress, no_progress, read_audio
from akpy.builder.diagnosis import diagnose
from akpy.builder.edition import ProjectEdition, next_edition
from akpy.builder.store import Store
from akpy.dsl import Loaded
from akpy.dsl.disk import Disk
from akpy.dsl.loader import Reloader
from akpy.model.collector import collector_paused
from akpy.model.errors import AkError, ProjectError, has_errors
from akpy.model.media import media_key, stored_sounds
from akpy.model.project import Init, Project


class ProjectWatcher(Watcher[ProjectEdition]):
    """It writes nothing into the project's folder.

    With `may_be_broken` there is no `edition` at first, and the first `poll` gives it or raises.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str],
        *,
        also: Also = tuple,
        on_also_changed: OnAlsoChanged | None = None,
        store: Store | None = None,
        progress: Progress | None = None,
        may_be_broken: bool = False,
    ) -> None:
        # A game may change its working folder.
        self._folder = folder = Path(folder).absolute()
        super().__init__(folder, also, on_also_changed)
        self._disk = Disk(folder, self._lookout.note)
        self._reloader = Reloader(self._disk)
        self._loaded: Loaded | None = None
        self._audio = Audio({}, {})
        self._files: dict[Path, str] = {}  # each audio file that has been read, as `Sound.file`
        self._progress = progress

        # Of the last good edition.
        self._last = ProjectEdition(folder, Init(), {}, store or Store())
        self._project = Project(Init(), {}, {})
        self._texts: dict[Path, bytes] = {}
        # The audio files that have been read since then, and those that have changed.
        self._fresh: set[str] = set()
        self._forgotten: set[Path] = set()

        self._start(lambda: evolve(self._rebuild(), patience=0), may_be_broken)
        self._progress = None

    def _attempt(self, changed: set[Path], anew: bool) -> Attempt[ProjectEdition] | None:
        if self._disk.refresh(changed) or anew:
            self._loaded = None
        elif not changed & self._files.keys():
            return None
        self._forget(changed & self._files.keys())
        return self._rebuild()

    def _accept(self, edition: ProjectEdition) -> None:
        super()._accept(edition)
        assert self._loaded
        self._last, self._project = edition, self._loaded.project
        self._texts = {path: self._disk.text(path) for path in self._disk.sources()}
        self._fresh.clear()
        self._forgotten.clear()

    def _forget(self, paths: set[Path]) -> None:
        self._forgotten |= paths
        files, audio = {self._files.pop(path) for path in paths}, self._audio
        if files:
            self._audio = Audio(
                {key: entry for key, entry in audio.entries.items() if entry.file not in files},
                {file: fault for file, fault in audio.faults.items() if file not in files},
                audio.unfinished - files,
            )

    def _rebuild(self) -> Attempt[ProjectEdition]:
        result: ProjectEdition | AkError
        try:
            with collector_paused():
                loaded = self._loaded = self._loaded or self._load()
                self._read_audio(loaded.project)
                diagnostics = diagnose(loaded, self._audio)
                if has_errors(diagnostics):
                    raise ProjectError(diagnostics)
                result = next_edition(self._last, loaded.project, self._audio.entries)
            return Attempt(result, diagnostics, self._patience(is_broken=False))
        except AkError as error:
            result = error
        except Damage as damage:
            result = AkError(f"{self._folder} cannot be built: {damage}")
        except OSError as error:
            result = AkError(
                f"cannot keep the audio of {self._folder} in a temporary file: {error.strerror or error}; "
                "make room on that disk, and save again"
            )
        return Attempt(result, patience=self._patience(is_broken=True))

    def _load(self) -> Loaded:
        loaded = with_attachments(self._reloader.load())
        old, new = self._project, self._completed(loaded)
        project = Project(
            reusing_init(old.init, new.init),
            reusing(old.objects, new.objects.items()),
            reusing(old.events, new.events.items()),
        )
        return evolve(loaded, project=project)

    def _completed(self, loaded: Loaded) -> Project:
        """Return the project that is to be built. The studio adds to it."""
        return loaded.project

    def _read_audio(self, project: Project) -> None:
        audio = self._audio
        sounds = [
            sound
            for sound in stored_sounds(project.objects.values())
            if media_key(sound.file, sound.storage) not in audio.entries
        ]
        files = {sound.file for sound in sounds}
        for file in {sound.file for sound in sounds if not sound.tone}:
            if (path := self._folder / file) not in self._files:
                self._files[path] = file
                self._lookout.note(path)
        read = read_audio(self._folder, sounds, self._last.store, self._progress or no_progress)
        audio.entries.update(read.entries)
        # A file that could not be read is tried at every rebuild: an exporter may have had it locked.
        self._audio = Audio(audio.entries, read.faults, audio.unfinished | read.unfinished)
        self._fresh |= files
        self._audio.unfinished.update(e.file for e in read.entries.values() if e.flaws.incomplete)

    def _patience(self, is_broken: bool) -> float:
        """Say how long to wait for the rest of a save that may be half done."""
        if self._fresh & (self._audio.unfinished | self._audio.faults.keys()):
            return UNFINISHED_SECONDS
        patience = 0.0 if all(map(os.path.exists, self._forgotten)) else DOUBT_SECONDS
        for path, old in self._texts.items():
            new = self._disk.texts.get(path)
            if new is None:
                patience = DOUBT_SECONDS
            elif new is not old and _looks_cut_off(old, new):
                if is_broken or not new.strip():
                    return UNFINISHED_SECONDS
                patience = DOUBT_SECONDS
        return patience


def _looks_cut_off(old: bytes, new: bytes) -> bool:
    """Text that stops between two declarations is valid, and shows itself only by the end that it lacks."""
    old, new = old.rstrip(), new.rstrip()
    if len(new) >= len(old):
        return False
    if old.startswith(new):
        return True
    before, after = _headings(old), _headings(new)
    return len(after) < len(before) and before[-1] not in after


def _headings(text: bytes) -> list[list[bytes]]:
    """Return the first two words of each line that starts a declaration."""
    return [line.split()[:2] for line in text.splitlines() if line[:1].isalpha()]

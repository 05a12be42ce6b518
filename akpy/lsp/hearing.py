"""Reads a project's audio files in the background, for the faults that only they can show."""

import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from pathlib import Path

from akpy.builder.audio import Audio, read_audio
from akpy.model.media import media_key, stored_sounds
from akpy.model.project import Project

#: One more sound is read within this, so that the faults of the others do not flicker.
_PATIENCE_SECONDS = 0.1


class Hearing:
    """Only the reading itself runs on another thread."""

    def __init__(self, folder: Path, before_reading: Callable[[Path], None]) -> None:
        self._folder, self._before_reading = folder, before_reading
        self._audio = Audio({}, {})
        self._files: dict[Path, str] = {}  # as `Sound.file`
        self._stale: set[str] = set()
        self._worker = ThreadPoolExecutor(1, "akpy audio files")
        self._reading: Future[Audio] | None = None
        self._closed = threading.Event()

    @property
    def has_news(self) -> bool:
        return self._reading is not None and self._reading.done()

    def forget(self, paths: set[Path]) -> bool:
        """Say whether any of them had been read."""
        files = {self._files.pop(path) for path in paths & self._files.keys()}
        self._stale |= files
        return bool(files)

    def audio_of(self, project: Project) -> Audio | None:
        """Return None while some of it is still being read."""
        if not self._collect():
            return None
        audio = self._audio
        sounds = [
            sound
            for sound in stored_sounds(project.objects.values())
            if sound.file not in audio.faults and media_key(sound.file, sound.storage) not in audio.entries
        ]
        if sounds:
            for file in {sound.file for sound in sounds if not sound.tone}:
                self._files[self._folder / file] = file
                self._before_reading(self._folder / file)
            self._reading = self._worker.submit(read_audio, self._folder, sounds, None, self._go_on)
            wait([self._reading], _PATIENCE_SECONDS)
        return self._audio if self._collect() else None

    def close(self) -> None:
        self._closed.set()
        self._worker.shutdown(wait=False)

    def _collect(self) -> bool:
        if reading := self._reading:
            if not reading.done():
                return False
            self._reading = None
            self._audio.entries.update(reading.result().entries)
            self._audio.faults.update(reading.result().faults)
        if stale := self._stale:
            self._stale = set()
            self._audio = Audio(
                {key: entry for key, entry in self._audio.entries.items() if entry.file not in stale},
                {file: fault for file, fault in self._audio.faults.items() if file not in stale},
            )
        return True

    def _go_on(self, stage: str, done: int, total: int) -> None:
        if self._closed.is_set():
            raise CancelledError

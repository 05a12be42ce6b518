"""Where the view's captures come from: the project, the command line, an upload, or a running engine."""

import base64
import itertools
import os
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from attrs import define, field

from akpy.capture.chunks import MAGIC
from akpy.capture.reader import Capture, read_capture
from akpy.dsl.paths import AUDIO_SUFFIXES
from akpy.model.errors import AkError
from akpy.studio.confinement import is_inside, resolve
from akpy.studio.core import Json, Studio

#: Every page that shows the view watches it. It has the sources that the command line named.
TOPIC = "profiler given"

#: Files that are not looked into, as a project has thousands.
_OTHER_SUFFIXES = {".ak", ".bnk", ".py", *AUDIO_SUFFIXES}

_LARGEST_UPLOAD = 2**30
_MOST_UPLOADS = 4


@define
class _Upload:
    capture: Capture
    size: int
    missing: int


@define
class Feed:
    """The bytes of a running engine's capture. The player's thread adds to them, and None is their end."""

    pieces: deque[bytes | None] = field(factory=deque)
    stop: Callable[[], None] = lambda: None


class Sources:
    """A source is a place and a key, joined by a colon. Only `sources` may be called from another thread."""

    def __init__(self, studio: Studio) -> None:
        self._root, self._player, self._hub = studio.root, studio.player, studio.hub
        self._given: dict[str, Path] = {}
        self._uploads: dict[str, _Upload] = {}
        self._numbers = itertools.count(1)
        self._feed = Feed()
        self.give([])

    def give(self, paths: list[Path]) -> None:
        self._given = {f"given:{number}": path for number, path in enumerate(paths)}
        self._hub.publish(TOPIC, list(self._given))

    def sources(self) -> list[Json]:
        games = [
            (f"game:{game['id']}", f"{game['name']} (process {game['pid']})") for game in self._player.games()
        ]
        uploads = [(key, each) for key, each in list(self._uploads.items()) if not each.missing]
        return [
            *(
                {"source": key, "name": path.name, "place": "Command line"}
                for key, path in self._given.items()
            ),
            *self._in_project(),
            *(
                {"source": key, "name": each.capture.source, "size": each.size, "place": "Uploaded"}
                for key, each in uploads
            ),
            *(
                {"source": key, "name": name, "place": "Live"}
                for key, name in [*games, ("own:", "The studio's engine")]
            ),
        ]

    def begin_upload(self, name: str, size: int) -> str:
        """An upload stays in memory, so that nothing is written."""
        if size > _LARGEST_UPLOAD:
            raise AkError(f"{name} is too large to upload; name it with akpy studio DIR --capture F")
        source = f"upload:{next(self._numbers)}"
        self._uploads[source] = _Upload(Capture(str(name)), size, size)
        for old in list(self._uploads)[:-_MOST_UPLOADS]:
            del self._uploads[old]
        return source

    def upload(self, source: str, data: str) -> None:
        upload = self._upload(source)
        try:
            piece = base64.b64decode(data, validate=True)
        except ValueError:
            raise AkError(f"the upload of {upload.capture.source} is garbled; upload it again") from None
        if len(piece) > upload.missing:
            raise AkError(f"{upload.capture.source} grew while it was uploaded; upload it again")
        upload.capture.feed(piece)
        upload.missing -= len(piece)

    def open(self, source: str) -> tuple[Capture, Feed | None]:
        place, _, key = source.partition(":")
        if place in ("game", "own"):
            return self._listen(key)
        if place == "upload":
            capture = self._upload(source).capture
            capture.finish()
            return capture, None
        path = self._given.get(source) or resolve(self._root, key)
        if not path.is_file():
            raise AkError(f"{path.name} is not there, or is no plain file; choose another capture")
        capture = read_capture(path)
        name = path.name if source in self._given else key
        capture.source, capture.fault = name, capture.fault and capture.fault.replace(str(path), name, 1)
        return capture, None

    def _upload(self, source: str) -> _Upload:
        if source not in self._uploads:
            raise AkError("the studio no longer holds that capture; upload it again")
        return self._uploads[source]

    def _listen(self, game: str) -> tuple[Capture, Feed]:
        """Follow the player's engine, which the page has chosen, until no page is left to show it."""
        self._feed.stop()
        names = (each["name"] for each in self._player.games() if each["id"] == game)
        name = next(names, "the studio's engine")
        self._feed = feed = Feed()

        def on_bytes(piece: bytes | None) -> None:
            feed.pieces.append(piece)
            if piece and not self._hub.is_watched(TOPIC):
                feed.stop()

        feed.stop = self._player.stream_capture(on_bytes)
        return Capture(name), feed

    def _in_project(self) -> Iterator[Json]:
        for folder, folders, files in os.walk(self._root):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            for name in sorted(files):
                if os.path.splitext(name)[1].lower() in _OTHER_SUFFIXES:  # noqa: PTH122
                    continue
                path = Path(folder, name)
                if size := self._size_if_capture(path):
                    key = path.relative_to(self._root).as_posix()
                    yield {"source": f"project:{key}", "name": key, "size": size, "place": "Project"}

    def _size_if_capture(self, path: Path) -> int:
        with suppress(OSError):
            if is_inside(self._root, path) and path.is_file():
                with path.open("rb") as file:
                    return path.stat().st_size if file.read(len(MAGIC)) == MAGIC else 0
        return 0

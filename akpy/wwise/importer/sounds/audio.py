"""The audio of an `AudioFileSource`: a copy of its file, or else a placeholder."""

import math
import posixpath
from pathlib import Path, PurePosixPath

from attrs import frozen

from akpy.bank import placeholders
from akpy.bank.audio import Unreadable, decode, read_file
from akpy.model.media import MediaInfo
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.sounds.originals import Originals

LONGEST_PLACEHOLDER = 3600.0
PLACEHOLDER_NOTE = "PLACEHOLDER: the audio was missing. Copy the real file over the silent one."


@frozen
class Audio:
    place: PurePosixPath  # within the output folder
    path: str  # as the file that is being written names it, in its quotes
    #: A placeholder may yet grow, for another sound that wants more of it.
    info: MediaInfo
    is_placeholder: bool

    @property
    def seconds(self) -> float:
        return self.info.frames / self.info.rate


def audio_of(context: Context, source: Item, seconds: float = 1.0) -> Audio:
    """Have the file copied. Where that cannot be, report it, and have a placeholder of at least `seconds`."""
    original = context.single(Originals).find(source)
    found = context.single(_Measures).of(original.file)
    place, path = original.place, quoted(context, original.place)
    if original.file and isinstance(found, MediaInfo):
        context.assets[place] = original.file
        return Audio(place, path, found, is_placeholder=False)
    context.report.miss_audio(source, f"its file {found}", place)
    frames = math.ceil(min(max(seconds, 0.01), LONGEST_PLACEHOLDER) * placeholders.RATE)
    silence, known = placeholders.placeholder(frames), context.assets.get(place)
    if not isinstance(known, bytes) or len(known) < len(silence):
        context.assets[place] = silence
    return Audio(place, path, MediaInfo(placeholders.RATE, frames, ("FC",)), is_placeholder=True)


def quoted(context: Context, place: PurePosixPath) -> str:
    return f'"{posixpath.relpath(f"/{place}", f"/{context.file.parent}")}"'


class _Measures:
    """Decodes each file once, as only that shows whether a build can, and how long it is."""

    def __init__(self, context: Context) -> None:
        self._known: dict[Path | None, MediaInfo | str] = {None: "is not in the project"}

    def of(self, file: Path | None) -> MediaInfo | str:
        """Return what is wrong with a file that cannot be played."""
        if file and file not in self._known:
            self._known[file] = _measure(file)
        return self._known[file]


def _measure(file: Path) -> MediaInfo | str:
    try:
        return decode(read_file(file))[0].info if file.is_file() else "is not in the project"
    except Unreadable as fault:
        return str(fault)
    except OSError as error:
        return f"cannot be opened ({error.strerror})"
    except MemoryError:
        return "does not fit in memory"

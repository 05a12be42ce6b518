"""Where an audio file lies in the Wwise project, and where its copy goes."""

import posixpath
import re
import unicodedata
from functools import cache
from itertools import count
from pathlib import Path, PurePosixPath

from attrs import frozen

from akpy.dsl.paths import AUDIO_SUFFIXES, Listing, folded_name, list_folder
from akpy.model.errors import AkError
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.items import Item

_FOLDER = "Originals"
_MOST_FOLDERS = 40
_LONGEST_NAME = 240  # in bytes, which leaves room for a number and a suffix

_ROOTED = re.compile(r"/|[A-Za-z]:")
#: Windows forbids these, and among them are the ends of a path in `.ak` text and the wildcards.
_UNFIT = re.compile(r'[<>:"|?*]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))', re.IGNORECASE)


@frozen
class Original:
    file: Path | None  # None if it is missing
    place: PurePosixPath  # within the output folder


def language_of(source: Item) -> str:
    return source.element.text_of("Language") or "SFX"


class Originals:
    """Finds files as Windows does, in any letter case, and gives each a place that suits every system."""

    def __init__(self, context: Context) -> None:
        self._project = context.project
        self._listings: dict[Path, tuple[Listing, Listing]] = {}
        self._places: dict[tuple[PurePosixPath, str, bool], PurePosixPath] = {}
        self._taken: set[str] = set()
        self._is_inside = cache(self._project.is_inside)

    def find(self, source: Item) -> Original:
        parts = self._parts(source)
        file: Path | None = self._project.folder
        place = PurePosixPath(_FOLDER)
        for index, part in enumerate(parts):
            is_file = index == len(parts) - 1
            file = self._entry(file, part, is_file) if file else None
            if file and not self._is_inside(file):
                raise self._error(
                    source, f"{file} is a link that leads outside the project; put a copy in its place"
                )
            if index or is_file or folded_name(part) != folded_name(_FOLDER):
                place = self._place(place, file.name if file else part, is_file, exists=file is not None)
        return Original(file, place)

    def _parts(self, source: Item) -> list[str]:
        written, language = source.element.text_of("AudioFile"), language_of(source)
        path = written.replace("\\", "/") or "unnamed.wav"
        home = "SFX" if language == "SFX" else "Voices/" + language.replace("\\", "/")
        parts = posixpath.normpath(f"{_FOLDER}/{home}/{path}").split("/")
        cure = "import the file in Wwise, which copies it into the folder Originals"
        if _ROOTED.match(path) or parts[0] in (".", ".."):
            raise self._error(source, f'the audio file "{written[:200]}" lies outside the project; {cure}')
        if len(parts) > _MOST_FOLDERS:
            raise self._error(source, f"the audio file lies more than {_MOST_FOLDERS} folders deep; {cure}")
        return parts

    def _entry(self, folder: Path, name: str, is_file: bool) -> Path | None:
        if folder not in self._listings:
            self._listings[folder] = list_folder(folder)
        names = self._listings[folder][is_file].named(name)
        return folder / (name if name in names else names[0]) if names else None

    def _place(self, folder: PurePosixPath, name: str, is_file: bool, *, exists: bool) -> PurePosixPath:
        """Two names that a system could take for one get different places."""
        key = folder, name if exists else folded_name(name), is_file
        if key not in self._places:
            fit = PurePosixPath(_fit(name, is_file))
            names = (f"{fit.stem}_{number}{fit.suffix}" if number > 1 else fit for number in count(1))
            place = next(
                folder / each for each in names if folded_name(f"{folder}/{each}") not in self._taken
            )
            self._taken.add(folded_name(str(place)))
            self._places[key] = place
        return self._places[key]

    def _error(self, source: Item, message: str) -> AkError:
        return AkError(
            f"{self._project.place(source.element.first('AudioFile') or source.element)}: {message}"
        )


def _fit(name: str, is_file: bool) -> str:
    name = "".join(char if char.isprintable() else "_" for char in unicodedata.normalize("NFC", name))
    name = _UNFIT.sub("_", name.encode()[:_LONGEST_NAME].decode(errors="ignore"))
    # Under another suffix, such as `.ak`, it would not be taken for audio.
    return f"{name}.wav" if is_file and not name.lower().endswith(AUDIO_SUFFIXES) else name

"""What still holds of the last build's notes, and the notes of this one."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from akpy.bank.contents import fingerprint
from akpy.bank.editions import bank_path
from akpy.bank.media import Entry
from akpy.builder.ledger import AudioFile, Ledger, Notes, stamp_of
from akpy.dsl.excerpts.excerpt import Excerpt, read_excerpt
from akpy.dsl.excerpts.outline import Outline
from akpy.model.project import Init


class Recollection:
    def __init__(self, folder: Path, out: Path) -> None:
        self._folder, self._out = folder, out
        self._ledger = Ledger(folder, out)
        self._last = self._ledger.read()
        audio = self._last["audio"] if self._last else {}
        self._audio = {file: known for file, known in audio.items() if self._stamp(file) == known.stamp}
        self._stamps: dict[str, str | None] = {}

    def excerpt(self) -> Excerpt | None:
        """Return the part of the project that has to be built again, unless that is all of it."""
        if not (last := self._last):
            return None
        stamps = last["banks"].items()
        lost = [name for name, was in stamps if not was or stamp_of(bank_path(self._out, name)) != was]
        excerpt = read_excerpt(self._folder, last["outline"], self._audio, lost)
        fits = excerpt and fingerprint(excerpt.loaded.project.init).hex() == last["fingerprint"]
        return excerpt if fits else None

    def look_at(self, files: set[str]) -> tuple[dict[str, bytes], set[str]]:
        """Call it before `files` are read. Return the sources of the unchanged ones, and banks with them."""
        self._stamps = {file: self._stamp(file) for file in files - self._audio.keys()}
        known = {file: self._audio[file] for file in files & self._audio.keys()}
        sources = {file: bytes.fromhex(each.source) for file, each in known.items()}
        return sources, {each.bank for each in known.values()}

    def note(
        self,
        outline: Outline,
        init: Init,
        entries: Iterable[Entry],
        holders: Mapping[str, str],
        stamps: Mapping[str, str | None],
    ) -> None:
        """`stamps` are of the banks that were not kept, and `holders` gives one of those for each file."""
        audio = self._audio
        for entry in entries:
            known = audio.get(entry.file)
            if stamp := known.stamp if known else self._stamps[entry.file]:
                bank = holders.get(entry.file, known.bank if known else "")
                audio[entry.file] = AudioFile(stamp, entry.source.hex(), bank)
        every = {**(self._last["banks"] if self._last else {}), **stamps}
        banks = {listing.name: every[listing.name] for listing in init.banks}
        self._ledger.write(
            Notes(outline=outline, fingerprint=fingerprint(init).hex(), audio=audio, banks=banks)
        )

    def _stamp(self, file: str) -> str | None:
        return stamp_of(f"{self._folder}/{file}")

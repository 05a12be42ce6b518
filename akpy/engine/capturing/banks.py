"""Says which banks an engine has, and what they hold."""

import hashlib
from pathlib import Path

from akpy.bank.container import unpack
from akpy.bank.editions import bank_path
from akpy.bank.faults import blaming
from akpy.bank.reader import MEDIA_TABLE, STRUCTURE
from akpy.capture.sheet import Sheet
from akpy.model.errors import AkError
from akpy.model.media import InFile, Media, stored_sounds
from akpy.model.objects import label_of
from akpy.model.project import INIT_BANK, Bank


def digest_of(folder: Path, bank: str) -> str:
    """Return "" if there is no such file, as in a watched project. Its head has its audio's digests."""
    path = bank_path(folder, bank)
    try:
        with blaming(path), path.open("rb") as file:
            container = unpack(file)
            table = b"" if bank == INIT_BANK else container.chunk(MEDIA_TABLE)
            return hashlib.blake2b(container.chunk(STRUCTURE) + table, digest_size=8).hexdigest()
    except (AkError, ValueError):  # a capture may name a bank as no file can be named
        return ""


def put_sounds(sheet: Sheet, frame: int, bank: Bank) -> dict[str, str]:
    """Return what users call each sound, by its key."""
    labels = {}
    for sound in stored_sounds(bank.objects.values()):
        media = bank.media_of(sound)
        info, channels = media.info, len(media.info.speakers)
        width = (media.samples.dtype if isinstance(media, Media) else media.dtype).itemsize
        is_streamed = not isinstance(media, Media) and isinstance(media.stored, InFile)
        sizes = info.frames / info.rate, channels, info.frames * channels * width
        labels[sound.key] = label_of(sound)
        sheet.put("sound", frame, bank.name, label_of(sound), sound.file, *sizes, is_streamed)
    return labels

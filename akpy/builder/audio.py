"""Reading, making and encoding all the audio of a project."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from attrs import Factory, evolve, frozen

from akpy.bank import schema
from akpy.bank.audio import REVISION, Unreadable, decode, pack, synthesise, would_clip
from akpy.bank.media import Entry, describe, describe_packed
from akpy.builder.store import Store
from akpy.builder.workers import MemoryBudget, in_parallel
from akpy.model.media import MAX_RATE, media_key
from akpy.model.objects import Sound, Tone
from akpy.model.storage import Storage

#: Called with what is being done, how many of its steps are done, and how many there are.
Progress = Callable[[str, int, int], None]

_MEMORY_BYTES = 600 * 2**20

# About how many times its own size a file takes up while it is being decoded.
_GROWTH = {".wav": 5, ".aif": 5, ".aiff": 5, ".flac": 10}
_LOSSY_GROWTH = 50
_TONE_BYTES = 80 * MAX_RATE  # for each second


@frozen
class Audio:
    entries: dict[str, Entry]  # by `media_key`
    faults: dict[str, str]  # by `Sound.file`, for the files that have no entries
    unfinished: set[str] = Factory(set)  # the files whose header gives another size than they have


def no_progress(stage: str, done: int, total: int) -> None:
    pass


def read_audio(
    folder: Path,
    sounds: Iterable[Sound],
    store: Store | None,
    progress: Progress,
    sources: Mapping[str, bytes] | None = None,
) -> Audio:
    """Make what `store` does not know, and leave it there. Without a store nothing is encoded.

    `sources` has the `Entry.source` of files that are known to be unchanged.
    """
    users: dict[str, list[Sound]] = {}
    for sound in sorted(sounds, key=lambda sound: sound.file):
        users.setdefault(sound.file, []).append(sound)
    audio, budget = Audio({}, {}), MemoryBudget(_MEMORY_BYTES)

    def read(file: str) -> dict[str, Entry] | str:
        tone = users[file][0].tone
        ways = {media_key(file, sound.storage): sound.storage for sound in users[file]}
        if store and sources and file in sources:
            stored = {key: store.made_from(sources[file], storage) for key, storage in ways.items()}
            if all(stored.values()):
                return {key: evolve(entry, file=file) for key, entry in stored.items() if entry}
        try:
            with budget.reserve(round(tone.seconds * _TONE_BYTES) if tone else _memory_for(folder / file)):
                origin = tone or _bytes_of(folder / file)
                if isinstance(origin, bytes) and _belies_its_header(origin):
                    audio.unfinished.add(file)
                return _entries(file, origin, ways, store)
        except Unreadable as fault:
            return str(fault)
        except MemoryError:
            return "does not fit in memory; split it"

    progress("Reading audio", 0, len(users))
    with in_parallel(read, users) as results:
        for done, (file, result) in enumerate(zip(users, results, strict=True), 1):
            if isinstance(result, str):
                audio.faults[file] = result
            else:
                audio.entries.update(result)
            progress("Reading audio", done, len(users))
    return audio


def _entries(
    file: str, origin: Tone | bytes, ways: dict[str, Storage], store: Store | None
) -> dict[str, Entry]:
    hasher = hashlib.sha256(REVISION.to_bytes(4, "little"))
    hasher.update(schema.dumps(origin) if isinstance(origin, Tone) else origin)
    source = hasher.digest()
    entries, decoded = {}, None
    for key, storage in ways.items():
        if store and (known := store.made_from(source, storage)):
            entries[key] = evolve(known, file=file)
            continue
        media, flaws = decoded = decoded or (
            synthesise(origin) if isinstance(origin, Tone) else decode(origin)
        )
        flaws = evolve(flaws, clipped=would_clip(media, storage))
        if store and key != file:
            pieces = pack(media, storage)
            entries[key] = describe_packed(file, media, source, flaws, storage, pieces)
            store.add(entries[key], pieces)
        else:
            entries[key] = describe(file, media, source, flaws)
            if store:
                store.add(entries[key], [media.samples.data])
    return entries


def _belies_its_header(data: bytes) -> bool:
    """An exporter writes the size of a WAV or AIFF file either before the audio, or after it."""
    if data[:4] not in (b"RIFF", b"RIFX", b"FORM"):
        return False
    declared = 8 + int.from_bytes(data[4:8], "little" if data[:4] == b"RIFF" else "big")
    return abs(declared - len(data)) > 1  # programs disagree on the last pad byte


def _memory_for(path: Path) -> int:
    try:
        return path.stat().st_size * _GROWTH.get(path.suffix.lower(), _LOSSY_GROWTH)
    except OSError:
        return 0


def _bytes_of(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise Unreadable(f"cannot be opened: {error.strerror}; check the path and its permissions") from None

"""Reading, making and encoding all the audio of a project."""

import hashlib
import os
import threading
from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from attrs import Factory, evolve, frozen

from akpy.bank import schema
from akpy.bank.audio import REVISION, Unreadable, decode, pack, read_file, synthesise, would_clip
from akpy.bank.media import Entry, Flaws, describe, describe_packed, sketch
from akpy.builder.store import Store
from akpy.builder.workers import Batch, MemoryBudget, in_batches, in_parallel
from akpy.model.media import MAX_RATE, Media, media_key
from akpy.model.objects import Sound, Tone
from akpy.model.storage import Storage

#: Called with what is being done, how many of its steps are done, and how many there are.
Progress = Callable[[str, int, int], None]

_MEMORY_BYTES = 600 * 2**20
_BATCH_BYTES = 8 * 2**20

#: Checking a file that takes less memory is mostly Python, so two threads would only fight for the GIL.
_LIGHT_BYTES = 2**18

# About how many times its own size a file takes up while it is being decoded.
_GROWTH = {"wav": 5, "aif": 5, "aiff": 5, "flac": 10}
_LOSSY_GROWTH = 50
_TONE_BYTES = 80 * MAX_RATE  # for each second


@frozen
class Audio:
    entries: dict[str, Entry]  # by `media_key`
    faults: dict[str, str]  # by `Sound.file`, for the files that have no entries
    unfinished: set[str] = Factory(set)  # the files whose header gives another size than they have


class _Job(NamedTuple):
    file: str
    origin: Tone | str  # the whole path
    ways: dict[str, Storage]  # by `media_key`


def no_progress(stage: str, done: int, total: int) -> None:
    pass


def read_audio(
    folder: Path,
    sounds: Iterable[Sound],
    store: Store | None,
    progress: Progress,
    sources: Mapping[str, bytes] | None = None,
    *,
    digests: bool = True,
) -> Audio:
    """Make what `store` does not know, and leave it there. Without a store nothing is encoded.

    `sources` has the `Entry.source` of files that are known to be unchanged. Without `digests` the
    entries are good only for a diagnosis.
    """
    jobs: dict[str, _Job] = {}
    for sound in sounds:
        if sound.file not in jobs:
            jobs[sound.file] = _Job(sound.file, sound.tone or f"{folder}/{sound.file}", {})
        jobs[sound.file].ways[media_key(sound.file, sound.storage)] = sound.storage
    audio, budget, light_work = Audio({}, {}), MemoryBudget(_MEMORY_BYTES), threading.Lock()
    if store and sources:
        for file in jobs.keys() & sources.keys():
            stored = {key: store.made_from(sources[file], way) for key, way in jobs[file].ways.items()}
            if all(stored.values()):
                audio.entries.update(
                    (key, evolve(entry, file=file)) for key, entry in stored.items() if entry
                )
                del jobs[file]

    def read(batch: Batch[_Job]) -> int:
        is_light = not digests and batch.largest < _LIGHT_BYTES
        with light_work if is_light else nullcontext(), budget.reserve(batch.largest):
            for job in batch.items:
                try:
                    origin = job.origin if isinstance(job.origin, Tone) else _bytes_of(job.origin)
                    if isinstance(origin, bytes) and _belies_its_header(origin):
                        audio.unfinished.add(job.file)
                    audio.entries.update(_entries(job, origin, store) if digests else _sketches(job, origin))
                except Unreadable as fault:
                    audio.faults[job.file] = str(fault)
                except MemoryError:
                    audio.faults[job.file] = "does not fit in memory; split it"
        return len(batch.items)

    progress("Reading audio", 0, len(jobs))
    with in_parallel(read, in_batches(jobs.values(), _memory_for, _BATCH_BYTES)) as counts:
        for done in accumulate(counts):
            progress("Reading audio", done, len(jobs))
    return audio


def _entries(job: _Job, origin: Tone | bytes, store: Store | None) -> dict[str, Entry]:
    hasher = hashlib.sha256(REVISION.to_bytes(4, "little"))
    hasher.update(schema.dumps(origin) if isinstance(origin, Tone) else origin)
    source, file = hasher.digest(), job.file
    entries, decoded = {}, None
    for key, storage in job.ways.items():
        if store and (known := store.made_from(source, storage)):
            entries[key] = evolve(known, file=file)
            continue
        media, flaws = decoded = decoded or _decoded(origin)
        flaws = _as_stored(media, flaws, storage)
        if store and key != file:
            pieces = pack(media, storage)
            entries[key] = describe_packed(file, media, source, flaws, storage, pieces)
            store.add(entries[key], pieces)
        else:
            entries[key] = describe(file, media, source, flaws)
            if store:
                store.add(entries[key], [media.samples.data])
    return entries


def _sketches(job: _Job, origin: Tone | bytes) -> dict[str, Entry]:
    media, flaws = _decoded(origin)
    return {key: sketch(job.file, media, _as_stored(media, flaws, way)) for key, way in job.ways.items()}


def _decoded(origin: Tone | bytes) -> tuple[Media, Flaws]:
    return synthesise(origin) if isinstance(origin, Tone) else decode(origin)


def _as_stored(media: Media, flaws: Flaws, storage: Storage) -> Flaws:
    return evolve(flaws, clipped=True) if would_clip(media, storage) else flaws


def _belies_its_header(data: bytes) -> bool:
    """An exporter writes the size of a WAV or AIFF file either before the audio, or after it."""
    if data[:4] not in (b"RIFF", b"RIFX", b"FORM"):
        return False
    declared = 8 + int.from_bytes(data[4:8], "little" if data[:4] == b"RIFF" else "big")
    return abs(declared - len(data)) > 1  # programs disagree on the last pad byte


def _memory_for(job: _Job) -> int:
    if isinstance(job.origin, Tone):
        return round(job.origin.seconds * _TONE_BYTES)
    try:
        size = os.stat(job.origin).st_size  # noqa: PTH116 (making a Path takes longer than the call)
    except OSError:
        return 0
    return size * _GROWTH.get(job.file.rpartition(".")[2].lower(), _LOSSY_GROWTH)


def _bytes_of(path: str) -> bytes:
    try:
        return read_file(path)
    except OSError as error:
        raise Unreadable(f"cannot be opened: {error.strerror}; check the path and its permissions") from None

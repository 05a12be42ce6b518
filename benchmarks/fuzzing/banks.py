"""Banks with their fields, JSON, audio or bytes changed, and their checksums made valid again."""

import json
import struct
import zlib
from contextlib import suppress
from itertools import accumulate, pairwise
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from attrs import evolve

import akpy
from akpy.bank import schema
from akpy.bank.blocks import index_of
from akpy.bank.container import Kind, aligned, pack
from akpy.bank.contents import Contents, fingerprint
from akpy.bank.media import Entry, Table, _digest, lay_out
from akpy.bank.reader import MEDIA_TABLE, STRUCTURE, read_bank, read_init, survey
from akpy.bank.summary import summarise
from akpy.model.project import Init
from benchmarks.fuzzing import playing
from benchmarks.fuzzing.mutating import Donors, changed_bytes, changed_tree, count_of_changes
from benchmarks.fuzzing.projects import small_projects

warm_up = playing.warm_up


class Seed(NamedTuple):
    init: Init
    contents: Contents
    audio: list[tuple[Entry, bytes]]


def seeds(folder: Path, step: int) -> tuple[list[Seed], Donors]:
    found, bank = [], folder / "banks" / "main.bnk"
    for _ in small_projects(folder, step):
        with suppress(akpy.AkError):
            akpy.build(folder, bank.parent)
            read = survey(bank)
            area = bank.read_bytes()[read.container.media_start :]
            audio = [(each, area[each.offset : each.offset + each.size]) for each in read.table.entries]
            assert isinstance(read.structure, Contents)
            found.append(Seed(read_init(bank.with_stem("Init")), read.structure, audio))
    return found, Donors(tree for seed in found for tree in (seed.init, seed.contents))


def attempt(rng: Random, seeds: tuple[list[Seed], Donors], folder: Path) -> bool:
    (init, contents, audio), donors = rng.choice(seeds[0]), seeds[1]
    audio = list(audio)
    layer = rng.choice(("fields",) * 14 + ("audio",) * 2 + ("json", "json", "chunk", "file"))
    for _ in range(count_of_changes(rng) if layer in ("fields", "audio") else 0):
        if layer == "audio" and audio:
            index = rng.randrange(len(audio))
            audio[index] = _changed_audio(rng, *audio[index], donors)
        elif rng.random() < 0.25:
            init = changed_tree(rng, init, donors)
        else:
            contents = changed_tree(rng, contents, donors)
    try:
        table = lay_out(entry for entry, _ in audio)
        chunks = [
            schema.dumps(each) for each in (init, evolve(contents, fingerprint=fingerprint(init)), table)
        ]
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
        # No file can say this, so another change takes its place.
        return attempt(rng, seeds, folder)
    index = rng.randrange(3)
    if layer == "json":
        plain = changed_tree(rng, json.loads(chunks[index]), donors, keeps_types=False)
        chunks[index] = json.dumps(plain).encode()
    elif layer == "chunk":
        chunks[index] = changed_bytes(rng, chunks[index])
    files = _files(chunks, table, audio)
    if layer == "file":
        files[index % 2] = _resealed(changed_bytes(rng, files[index % 2]))
    (folder / "Init.bnk").write_bytes(files[0])
    (folder / "main.bnk").write_bytes(files[1])

    if rng.random() < 0.1:
        for name in "Init.bnk", "main.bnk":
            with suppress(akpy.AkError):
                json.dumps(summarise(folder / name))
    # An engine takes longer to make than most banks do to be refused.
    read_bank(folder / "main.bnk", read_init(folder / "Init.bnk"), {})
    playing.play(rng, folder)
    return True


def _changed_audio(rng: Random, entry: Entry, data: bytes, donors: Donors) -> tuple[Entry, bytes]:
    """Change what is said of it, or a piece of it, and make the size and the digests fit."""
    sizes = [size for size, _ in struct.iter_unpack("<II", entry.index)] or [len(data)]
    pieces = [data[start:end] for start, end in pairwise([0, *accumulate(sizes)])]
    changed: Any = entry
    if rng.random() < (0.3 if entry.index else 0.8):
        changed = evolve(entry, info=changed_tree(rng, entry.info, donors))
    else:
        index = rng.randrange(len(pieces))
        pieces[index] = changed_bytes(rng, pieces[index])
    if not entry.index and isinstance(changed.info.frames, int) and 0 < changed.info.frames < 5000:
        size = changed.info.frames * len(changed.info.speakers or ()) * entry.codec.dtype.itemsize
        pieces = [pieces[0][:size].ljust(size, b"\1")]
    with suppress(struct.error, TypeError):
        changed = evolve(changed, digest=_digest(entry.codec, changed.info, pieces))
    data = b"".join(pieces)
    return evolve(changed, size=len(data), index=entry.index and index_of(pieces)), data


def _files(chunks: list[bytes], table: Table, audio: list[tuple[Entry, bytes]]) -> list[bytes]:
    stored = {entry.digest: data.ljust(aligned(len(data)), b"\0") for entry, data in audio}
    head = pack(Kind.BANK, {STRUCTURE: chunks[1], MEDIA_TABLE: chunks[2]}, table.size)
    return [pack(Kind.INIT, {STRUCTURE: chunks[0]}), head + b"".join(stored.values())]


def _resealed(file: bytes) -> bytes:
    """Mend the checksums of the header, and of as many chunks as can be found."""
    data, start, end = bytearray(file), 0, 28
    while end + 4 <= len(data) and (start == 0 or data[start : start + 4].isalpha()):
        struct.pack_into("<I", data, end, zlib.crc32(data[start:end]))
        start = end + 4
        end = start + 12 + int.from_bytes(data[start + 4 : start + 12], "little")
    return bytes(data)

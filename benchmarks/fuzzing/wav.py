"""WAV files, with their chunks changed, moved and given wrong sizes."""

import io
import struct
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import soundfile

from akpy.bank.audio import decode
from akpy.bank.audio.chunks import Order, walk
from akpy.bank.faults import Damage
from akpy.bank.media import check_table, describe, lay_out
from benchmarks.fuzzing.mutating import INTEGERS, changed_bytes, changed_list, count_of_changes

_SUBTYPES = (
    *("PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE"),
    *("ULAW", "ALAW", "IMA_ADPCM", "MS_ADPCM", "GSM610", "G721_32"),
)


class Chunk(NamedTuple):
    tag: bytes
    body: bytes
    size: int | None = None  # if it lies


def wav_file(frames: int, channels: int = 1, rate: int = 48_000, codec: int = 1, bits: int = 16) -> bytes:
    """A sine with a marker and loop points."""
    sine = np.sin(np.arange(frames * channels) / 7) / 2
    samples = sine.astype("<f4") if codec == 3 else (sine * 32767).astype("<i2")
    block = channels * bits // 8
    form = Chunk(b"fmt ", struct.pack("<HHIIHH", codec, channels, rate, rate * block, block, bits))
    return _joined(b"RIFF", [form, Chunk(b"data", samples.tobytes()), *_notes(frames, "<")])


def seeds(folder: Path, step: int) -> list[tuple[bytes, list[Chunk]]]:
    files, sine = [], np.sin(np.arange(720) / 7) / 2
    for form, endian in ("WAV", "LITTLE"), ("WAV", "BIG"), ("WAVEX", "FILE"), ("RF64", "FILE"):
        for subtype in filter(lambda each: soundfile.check_format(form, each, endian), _SUBTYPES):
            for channels in (1,) if subtype[0] == "G" else (1, 2) if "AD" in subtype else (1, 2, 6):
                file = io.BytesIO()
                soundfile.write(file, sine.reshape(-1, channels), 44_100, subtype, endian, form)
                files.append(file.getvalue())
    found = []
    for data in files[::step]:
        order = _order(data[:4])
        # The chunk PEAK holds the time of writing.
        chunks = [
            Chunk(tag, bytes(body)) for tag, body, _ in walk(memoryview(data)[12:], order) if tag != b"PEAK"
        ]
        found.append((data[:4], chunks + _notes(120, order)))
    soundfile.write(file := io.BytesIO(), sine, 44_100, format="MP3")
    mp3 = Chunk(b"fmt ", struct.pack("<HHIIHH", 0x55, 1, 44_100, 16_000, 1, 0))
    return [*found, (b"RIFF", [mp3, Chunk(b"fact", struct.pack("<I", 720)), Chunk(b"data", file.getvalue())])]


def warm_up() -> None:
    decode(wav_file(100, rate=96_000))


def attempt(rng: Random, seeds: list[tuple[bytes, list[Chunk]]], folder: Path) -> bool:
    magic, chunks = rng.choice(seeds)
    chunks = list(chunks)
    for _ in range(count_of_changes(rng)):
        kind = rng.random()
        if kind < 0.2 or not chunks:
            chunks = changed_list(rng, chunks, rng.choice(seeds)[1])
            continue
        index = rng.choice((0, rng.randrange(len(chunks)), rng.randrange(len(chunks))))
        tag, body, _ = chunks[index]
        wrong_size = rng.choice((rng.choice(INTEGERS), len(body) + rng.randint(-9, 9)))
        chunks[index] = Chunk(tag, body, wrong_size) if kind < 0.35 else Chunk(tag, changed_bytes(rng, body))
    data = _joined(magic, chunks)
    data = changed_bytes(rng, data) if rng.random() < 0.15 else data
    (folder / "input.wav").write_bytes(data)
    media, flaws = decode(data)
    table = lay_out([describe("input.wav", media, b"", flaws)])
    try:
        check_table(table, table.size)
    except Damage as damage:
        raise AssertionError(f"a bank cannot hold what was decoded: {damage}") from None
    return True


def _notes(frames: int, order: Order) -> list[Chunk]:
    label = struct.pack(order + "4sII4s", b"labl", 8, 1, b"top")
    return [
        Chunk(b"cue ", struct.pack(order + "III4sIII", 1, 1, 0, b"data", 0, 0, frames // 2)),
        Chunk(b"LIST", b"adtl" + label),
        Chunk(b"smpl", struct.pack(order + "28xI4x6I", 1, 0, 0, frames // 4, frames - 2, 0, 0)),
    ]


def _order(magic: bytes) -> Order:
    return ">" if magic == b"RIFX" else "<"


def _joined(magic: bytes, chunks: list[Chunk]) -> bytes:
    def packed(tag: bytes, body: bytes, size: int | None) -> bytes:
        heading = struct.pack(_order(magic) + "4sI", tag, len(body) if size is None else size % 2**32)
        return heading + body + bytes(len(body) % 2)

    return packed(magic, b"WAVE" + b"".join(packed(*chunk) for chunk in chunks), None)

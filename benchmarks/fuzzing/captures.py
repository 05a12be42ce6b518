"""Captures with their rows, values, sections or bytes changed, and their checksums made valid again."""

from contextlib import closing, suppress
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np

import akpy
from akpy.capture import chunks
from akpy.capture.kinds import KINDS
from akpy.capture.reader import read_capture
from akpy.capture.sheet import DTYPES
from akpy.profiler.analysis.comparison import compare, comparison_tables
from akpy.profiler.analysis.log import Log
from akpy.profiler.analysis.report import report_of, report_tables
from akpy.profiler.analysis.run import Run
from akpy.profiler.analysis.story import story_of
from akpy.profiler.replay import Replay
from benchmarks.fuzzing import playing
from benchmarks.fuzzing.mutating import (
    NOT_FINITE,
    Donors,
    changed_bytes,
    changed_list,
    changed_tree,
    count_of_changes,
    other_number,
)
from benchmarks.fuzzing.projects import small_projects

_REPLAYED_SHARE = 0.15
_STUDIED_SHARE = 0.15
_MOST_REPLAYED_FRAMES = 30_000

warm_up = playing.warm_up


class Seed(NamedTuple):
    banks: Path
    frames: int
    #: By tag: the values of the header, the names and the details, and the rows of each kind.
    sections: dict[int, Any]


def seeds(folder: Path, step: int) -> list[Seed]:
    found = []
    for number, _ in enumerate(small_projects(folder, 3 * step)):
        banks = folder / str(number)
        with suppress(akpy.AkError):
            akpy.build(folder, banks)
            playing.play(Random(number), banks, turns=8, capture=folder / "run.akcap")
            capture = read_capture(folder / "run.akcap")
            details = [value for each in capture._details for value in chunks.unpack_values(each)]
            sections: dict[int, Any] = {chunks.HEADER: [capture.header], chunks.NAMES: capture.names}
            tables = {tag: capture.table(kind.name).copy() for tag, kind in enumerate(KINDS)}
            sections |= {chunks.DETAILS: details} | {tag: rows for tag, rows in tables.items() if len(rows)}
            found.append(Seed(banks, capture.frames, sections | {chunks.END: []}))
    return found


def attempt(rng: Random, seeds: list[Seed], folder: Path) -> bool:
    seed = rng.choice(seeds)
    (folder / "input.akcap").write_bytes(_file(rng, seed))
    capture = read_capture(folder / "input.akcap")
    if rng.random() < _REPLAYED_SHARE:
        with closing(Replay(capture, seed.banks, calls_only=rng.random() < 0.3).render()) as pieces:  # type: ignore[type-var]
            frames = 0
            for samples in pieces:
                assert np.isfinite(samples).all(), "a sample is not finite"
                if (frames := frames + len(samples)) > _MOST_REPLAYED_FRAMES:
                    break
        return capture.fault is None
    run = Run(capture)
    report = report_of(run)
    tables = report_tables(report, 10)
    if rng.random() < _STUDIED_SHARE:
        tables += comparison_tables(compare((run, report), (run, report)), 10)
        list(Log(run, ("calls", "syncs", "parameters", "posts", "voices", "game", "faults")).lines(0, 100))
        story_of(run, 1)
    for table in tables:
        table.text().encode()
    return capture.fault is None


def _file(rng: Random, seed: Seed) -> bytes:
    sections, frames = dict(seed.sections), seed.frames
    layer = rng.choice(("values",) * 16 + ("frames", "section", "section", "chunks"))
    for _ in range(count_of_changes(rng) if layer == "values" else 0):
        tag = rng.choice([*sections, chunks.DETAILS, chunks.HEADER, *[_CALLS] * 4])
        sections[tag] = _changed(rng, tag, sections[tag])
    packed = [
        chunks.pack_values(tag, 0, each)
        if isinstance(each, list)
        else chunks.pack_rows(tag, each.tobytes(), each.itemsize)
        for tag, each in sections.items()
    ]
    if layer == "frames":
        frames = (int(other_number(rng, frames)) + 2**63) % 2**64 - 2**63
    elif layer == "section":
        index = rng.randrange(len(packed))
        packed[index] = changed_bytes(rng, packed[index])
    parts = [chunks.pack_chunk(0, packed[:1]), chunks.pack_chunk(frames, packed[1:-1])]
    parts.append(chunks.pack_chunk(frames, packed[-1:]))
    if layer == "chunks":
        parts = changed_list(rng, parts, [*parts, changed_bytes(rng, parts[1])])
    return chunks.SIGNATURE.pack(chunks.MAGIC, chunks.VERSION) + b"".join(parts)


_CALLS = list(DTYPES).index("call")


def _changed(rng: Random, tag: int, section: Any) -> Any:
    if tag == chunks.HEADER and section and isinstance(section[0], dict) and rng.random() < 0.8:
        # Most of a header describes the tables.
        rest = {key: value for key, value in section[0].items() if key != "kinds"}
        return [changed_tree(rng, rest, Donors(), keeps_types=False) | {"kinds": section[0].get("kinds")}]
    if isinstance(section, list):
        return changed_tree(rng, section, Donors(), keeps_types=tag == chunks.NAMES)
    if rng.random() < 0.2 or not len(section):
        return section[changed_list(rng, range(len(section)))]
    section = section.copy()
    column = section[rng.choice(section.dtype.names)]
    index = rng.randrange(len(column))
    new = rng.choice((other_number(rng, column[index].item()), rng.choice(column), rng.randrange(40)))
    if column.dtype.kind == "f":
        with np.errstate(over="ignore"):
            column[index] = rng.choice((new, new, new, rng.choice(NOT_FINITE)))
    else:
        column[index] = np.array(int(new) % 2**64, np.uint64).astype(column.dtype)
    return section

"""Captures whose checksums are right and whose content is wrong."""

import math

import numpy as np
import pytest

from akpy import AkError
from akpy.capture import chunks
from akpy.capture.kinds import KINDS
from akpy.capture.reader import Capture, read_capture
from akpy.profiler.replay import Replay
from tests.rig import build_project, hear, open_engine

PROJECT = """
aux_bus hall
segment bar "a.wav" { tempo = 120 bpm }
playlist tune { bar, loop = forever }
event go { play tune }
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forged")
    banks = build_project(folder, PROJECT, a=np.full(4800, 0.25))
    with open_engine(banks, capture=folder / "run.akcap") as engine:
        hero = engine.game_object()
        hero.set_sends({"hall": 0.5})
        engine.set_positions([hero], [(1, 2, 3)])
        hero.post_event("go")
        hear(engine, 12_000)
    return read_capture(folder / "run.akcap")


def forged(run, rows=None, names=None, details=None, **options):
    """`rows` has a kind, a field, the indices of rows and their new value."""
    header = run.header | {"options": run.header["options"] | options}
    old_details = [value for section in run._details for value in chunks.unpack_values(section)]
    sections = [
        chunks.pack_values(chunks.NAMES, 0, [(names or {}).get(name, name) for name in run.names]),
        chunks.pack_values(chunks.DETAILS, 0, list(map(details or (lambda each: each), old_details))),
    ]
    for tag, kind in enumerate(KINDS):
        table = run.table(kind.name).copy()
        if rows and rows[0] == kind.name:
            table[rows[1]][rows[2]] = rows[3]
        sections.append(chunks.pack_rows(tag, table.tobytes(), table.itemsize))
    capture = Capture()
    capture.feed(chunks.SIGNATURE.pack(chunks.MAGIC, chunks.VERSION))
    capture.feed(chunks.pack_chunk(0, [chunks.pack_values(chunks.HEADER, 0, [header])]))
    capture.feed(chunks.pack_chunk(run.frames, [*sections, chunks.pack_values(chunks.END, 0, [])]))
    return capture


def replay_of(capture, caplog):
    """Return the warnings of a replay that plays the music, with no fault of the director."""
    replay = Replay(capture)
    assert np.concatenate(list(replay.render()))[:12_000] == pytest.approx(0.25, abs=1e-4)
    assert caplog.records == []
    return replay.warnings


@pytest.mark.parametrize("value", [math.inf, math.nan, 1e15, 1e300, -1e300])
@pytest.mark.parametrize("part", range(3), ids=["time", "since", "speed"])
def test_a_reading_that_no_clock_gave_is_passed_over(run, caplog, part, value):
    assert replay_of(forged(run, ("reading", "value", slice(part, None, 4), value)), caplog) == []


@pytest.mark.parametrize(("field", "value"), [("frame", 2**62), ("frame", -(2**62)), ("lead", 2**31 - 1)])
def test_a_turn_cannot_run_far_from_the_mixer(run, caplog, field, value):
    replay = Replay(forged(run, ("turn", field, slice(1, None), value)))
    assert len(np.concatenate(list(replay.render()))) == run.frames and caplog.records == []


@pytest.mark.parametrize(
    ("key", "value"), [("hall", 10**400), ("metres", [[10**400, 0, 0]])], ids=["gain", "place"]
)
def test_a_call_with_a_number_past_all_floats_is_skipped(run, caplog, key, value):
    capture = forged(run, details=lambda each: each | {key: value} if key in each else each)
    assert ["is skipped" in warning for warning in replay_of(capture, caplog)] == [True]


def test_a_bank_with_an_impossible_name_is_not_the_captured_one(run):
    assert "not the captured ones" in Replay(forged(run, names={"main": "ma\0in"})).doubts[0]


def test_a_header_with_an_impossible_rate_is_refused(run):
    with pytest.raises(AkError, match="it is no header"):
        forged(run, sample_rate=10**400)

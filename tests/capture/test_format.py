"""The bytes of a capture, whole, cut off and damaged."""

import random
import struct
import subprocess
import sys
import threading
import zlib

import numpy as np
import pytest

from akpy import AkError
from akpy.capture import chunks
from akpy.capture.kinds import KINDS
from akpy.capture.reader import Capture, read_capture
from akpy.capture.writer import Writer
from akpy.profiler.replay import Replay
from tests.capture.runs import fields
from tests.rig import RATE, build_project, dc, hear, open_engine, runs
from tests.shared import ROOT

HEADER = {"options": {"sample_rate": 100}}
GO = 'sound a "a.wav"\nevent go { play a }'


@pytest.fixture
def written(tmp_path):
    """Give the bytes of three seconds, with 50 switches in each, and where each chunk ends."""
    path, frame, ends = tmp_path / "run.akcap", 0, []
    writer = Writer(path, HEADER, lambda: frame, print)
    ends.append(path.stat().st_size)
    for second in range(3):
        with writer._lock:
            for number in range(50):
                writer.sheet.put("switch", 100 * second + number, number % 2, "größe", f"value {second}")
            details = writer.sheet.details({"places": np.full((2, 3), second / 3), "text": "\0\ud800"})
            writer.sheet.put("channel", 100 * second, "mine", second, details)
            frame += 100
            writer.flush()
        ends.append(path.stat().st_size)
    writer.close()
    return path.read_bytes(), ends


def capture_of(data, size=1 << 20):
    capture = Capture()
    for start in range(0, len(data), size):
        capture.feed(data[start : start + size])
        capture.table("switch")
    capture.finish()
    return capture


@pytest.mark.parametrize("size", [1, 77, 1 << 20])
def test_records_come_back_however_the_bytes_arrive(written, size):
    capture = capture_of(written[0], size)
    assert (capture.is_whole, capture.fault, capture.seconds) == (True, None, 3)
    assert capture.table("switch")["frame"].tolist() == [100 * s + n for s in range(3) for n in range(50)]
    assert fields(capture, "switch", "frame group value", start=147, end=202, object=1) == [
        (147, "größe", "value 1"),
        (149, "größe", "value 1"),
        (201, "größe", "value 2"),
    ]
    assert len(capture.table("switch", value="never seen")) == 0
    details = capture.rows("channel")[1]["details"]
    assert (details["places"].tolist(), details["text"]) == ([[1 / 3] * 3] * 2, "\0\ud800")


def test_any_cut_or_damaged_byte_leaves_the_chunks_before_it(written):
    data, ends = written
    for place in range(ends[0], len(data)):
        seconds = sum(end <= place for end in ends) - 1
        for bad in (data[:place], data[:place] + bytes([data[place] ^ 0x10]) + data[place + 1 :]):
            capture = Capture()
            capture.feed(bad[: ends[0]]), capture.feed(bad[ends[0] :]), capture.finish()
            assert (len(capture.table("switch")), capture.is_whole) == (50 * seconds, False)
            assert capture.fault.startswith(f"the capture ends at {seconds}.0 s: ")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is not a capture"),
        (b"RIFF" + bytes(40), "is not a capture"),
        (b"AKPYCAP\n\2\0\0\0", "has version 2 of the capture format; update akpy"),
        (b"AKPYCAP\n\1\0\0\0abc", "holds nothing that can be read"),
    ],
)
def test_other_files_are_refused(tmp_path, data, message):
    (tmp_path / "x.akcap").write_bytes(data)
    with pytest.raises(AkError, match=rf"x\.akcap {message}"):
        read_capture(tmp_path / "x.akcap")


def test_nonsense_with_a_true_checksum_is_read_or_refused(written):
    (data, ends), dice, outcomes = written, random.Random(1), set()
    for _ in range(300):
        start, end = dice.choice([(12, ends[0]), (ends[0], ends[1])])
        bad = bytearray(data)
        bad[dice.randrange(start + chunks.CHUNK.size, end)] = dice.randrange(256)
        struct.pack_into("<I", bad, start, zlib.crc32(bad[start + 4 : end]))
        try:
            capture = capture_of(bytes(bad))
            outcomes.add(sum(len(capture.rows(kind.name)) for kind in KINDS))
        except AkError:
            outcomes.add("refused")
    assert {"refused", 0, 153} <= outcomes


def test_kinds_and_fields_of_a_later_akpy_are_kept():
    kinds = {"dream": {"frame": "long"}, "batch": {"frame": "long", "size": "int"}}
    header = chunks.pack_values(chunks.HEADER, 0, [HEADER | {"kinds": kinds}])
    rows = chunks.pack_rows(1, struct.pack("<qi", 7, 9), 12), chunks.pack_values(0xFFFF, 0, [])
    capture = capture_of(b"AKPYCAP\n\1\0\0\0" + chunks.pack_chunk(0, [header]) + chunks.pack_chunk(0, rows))
    assert (capture.rows("batch"), capture.rows("voice")) == ([{"frame": 7, "size": 9}], [])


def test_a_disk_that_hangs_does_not_hold_up_the_game(tmp_path):
    with open_engine(build_project(tmp_path, GO, a=dc(256)), capture=tmp_path / "run.akcap") as engine:
        writer, entered, released = (
            engine._core.director.syncs.recorder.writer,
            threading.Event(),
            threading.Event(),
        )
        store = writer._store
        writer._store = lambda data: (entered.set(), released.wait(60), store(data))
        assert entered.wait(60)
        for _ in range(3):
            engine.post_event("go")
            assert hear(engine, 256 * 200)[0] == 0.5
        released.set()
    assert len(read_capture(tmp_path / "run.akcap").table("voice", change="started")) == 3


GAME = """
import sys, time, akpy
engine = akpy.Engine(sys.argv[1], device="none", capture=sys.argv[2])
engine.load_bank("main")
while engine.frame < 2 * 48_000:
    engine.post_event("go"), engine.update(), time.sleep(0.02)
print(engine.frame, flush=True)
time.sleep(60)
"""


def test_a_game_that_is_killed_leaves_all_but_its_last_second(tmp_path):
    banks, path = build_project(tmp_path, GO, a=dc(256)), tmp_path / "run.akcap"
    with subprocess.Popen([sys.executable, "-c", GAME, banks, path], stdout=subprocess.PIPE) as game:
        frame = int(game.stdout.readline())
        game.kill()
    capture = read_capture(path)
    # With some slack for a machine that is busy.
    assert capture.table("post")["frame"].max() > frame - 1.5 * RATE
    assert capture.fault.endswith("its engine was not closed")


def test_the_reference_capture_stays_readable_and_replays():
    """It is never written again: it shows that version 1 can still be read."""
    capture = read_capture(ROOT / "banks" / "reference" / "run.akcap")
    assert (capture.is_whole, capture.frames) == (True, 5120)
    assert fields(capture, "channel", "channel value details") == [("stamina", 0.5, {"gait": "walk"})]
    assert fields(capture, "silence", "playing subject reason") == [(2, "b", "probability")]
    assert fields(capture, "voice", "frame sound", change="started", object=2) == [(0, "b"), (1504, "a")]
    replay = Replay(capture, ROOT / "banks" / "reference" / "v1", calls_only=True)
    a, b = (0.125, 480), (0.25, 480)
    assert runs(np.concatenate(list(replay.render()))[:, 0]) == [
        b,
        (0, 1024),
        a,
        (0, 1116),
        a,
        b,
        a,
        b,
        (0, 100),
    ]
    assert (replay.warnings, any("banks" in doubt for doubt in replay.doubts)) == ([], False)

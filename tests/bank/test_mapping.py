"""Large banks are mapped, and a game outlives whatever becomes of their files."""

import gc
import os
import re
import shutil
import sys
import time
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

import akpy
from akpy.bank import mapping
from tests.builder.projects import load
from tests.rig import build_project, hear, noise, open_engine, play

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the mappings are read from /proc")

TEXT = 'sound long "long.wav"\nsound short "short.wav"\nevent go { play long }\nevent blip { play short }'
LONG, SHORT = noise(500_000), noise(1000, seed=1)


@pytest.fixture
def banks(tmp_path):
    return build_project(tmp_path, TEXT, long=LONG, short=SHORT)


def mapped_kb(banks):
    """Return how much of the bank is in memory, or None if it is not mapped."""
    pattern = rf"{re.escape(str(banks))}/main\.bnk.*\n(?:.*\n)*?Rss: +(\d+)"
    sizes = re.findall(pattern, Path("/proc/self/smaps").read_text())
    return sum(map(int, sizes)) if sizes else None


def test_loading_copies_no_samples_and_brings_all_into_memory(banks):
    tracemalloc.start()
    bank = load(banks, "main")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < LONG.nbytes / 4 < LONG.nbytes <= 1024 * mapped_kb(banks)
    np.testing.assert_array_equal(bank.media["long.wav"].samples[0], LONG)


def test_mapped_samples_are_verified(banks):
    data = bytearray((banks / "main.bnk").read_bytes())
    data[len(data) // 2] ^= 1
    (banks / "main.bnk").write_bytes(data)
    with pytest.raises(akpy.AkError, match=r"checksum of the audio 'long\.wav'"):
        load(banks, "main")


@pytest.mark.parametrize("how", ["copied over", "emptied", "rebuilt", "deleted"])
def test_a_sound_plays_on_when_its_bank_is(how, banks, tmp_path):
    with open_engine(banks) as engine:
        before = play(engine, 1024)
        assert mapped_kb(banks)
        if how == "copied over":
            other = build_project(tmp_path / "other", TEXT, long=-LONG, short=SHORT)
            shutil.copyfile(other / "main.bnk", banks / "main.bnk")
        elif how == "emptied":
            (banks / "main.bnk").write_bytes(b"")
        elif how == "rebuilt":
            build_project(tmp_path, TEXT, long=-LONG, short=SHORT)
        else:
            (banks / "main.bnk").unlink()
        np.testing.assert_array_equal(np.concatenate([before, hear(engine, len(LONG) - 1024)]), LONG)


def test_unloading_unmaps_once_the_mixer_has_let_go(banks):
    gc.collect()
    files = len(list(Path("/proc/self/fd").iterdir()))
    with open_engine(banks) as engine:
        play(engine, 1024)
        engine.unload_bank("main")
        engine.update()
        gc.collect()
        assert mapped_kb(banks)
        assert hear(engine, 4096)[:64].all()
        hear(engine, 256)
        deadline = time.monotonic() + 5
        while mapped_kb(banks) is not None:
            assert time.monotonic() < deadline
    assert len(list(Path("/proc/self/fd").iterdir())) <= files


@pytest.mark.filterwarnings("ignore:This process")
def test_a_forked_child_does_not_hold_up_the_writer_of_a_bank_that_is_unloaded(banks):
    bank = load(banks, "main")
    reading, writing = os.pipe()
    if not (child := os.fork()):
        os.close(writing)
        os._exit(len(os.read(reading, 1)))
    try:
        del bank
        deadline = time.monotonic() + 5
        while mapped_kb(banks) is not None:
            assert time.monotonic() < deadline
        # It raises where it would have to wait.
        os.close(os.open(banks / "main.bnk", os.O_WRONLY | os.O_NONBLOCK))
    finally:
        os.close(writing)
        os.close(reading)
        os.waitpid(child, 0)


def test_a_sound_that_outlasts_its_bank_holds_only_its_own_pages(banks):
    short = load(banks, "main").media["short.wav"].samples
    short.base.keep()
    assert mapped_kb(banks) <= 128
    np.testing.assert_array_equal(short[0], SHORT)


def test_pages_that_cannot_be_locked_are_brought_back(banks, monkeypatch):
    call = mapping.MappedFile._call
    monkeypatch.setattr(mapping.MappedFile, "_call", lambda *a: a[1] != "mlock" and call(*a))
    bank = load(banks, "main")
    file = bank.media["long.wav"].samples.base
    file.madvise(mapping.mmap.MADV_DONTNEED)
    file.keep()
    assert 1024 * mapped_kb(banks) >= LONG.nbytes


def test_a_bank_is_read_where_nothing_would_tell_of_a_writer(banks, monkeypatch):
    monkeypatch.setattr(mapping.leases, "take", lambda descriptor, thread: False)
    assert load(banks, "main").media["long.wav"].samples.flags.owndata
    monkeypatch.setattr(os, "access", lambda path, mode: False)
    assert not load(banks, "main").media["long.wav"].samples.flags.owndata


def test_a_bank_that_is_open_for_writing_is_read(banks):
    with (banks / "main.bnk").open("r+b"):
        assert load(banks, "main").media["long.wav"].samples.flags.owndata


def test_a_small_or_a_watched_bank_is_read(banks, tmp_path):
    small = build_project(tmp_path / "small", TEXT, long=SHORT, short=SHORT)
    with open_engine(small), open_engine(banks, watch=True):
        assert mapped_kb(small) is mapped_kb(banks) is None

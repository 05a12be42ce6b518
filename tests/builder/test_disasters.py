"""Builds that are killed, interrupted or out of room."""

import itertools
import os
import shutil
import signal
import sys

import pytest

import akpy
from akpy.builder.following import Follower
from tests.bank.audio_files import tone, wav
from tests.builder.projects import AUDIO, TWO_BANKS, make_project, snapshot
from tests.rig import hear

resource = pytest.importorskip("resource", reason="needs fork and limits")
pytestmark = pytest.mark.filterwarnings("ignore:This process")

#: Every file changes, one bank goes and one comes, and no old bank fits the new Init.
CHANGED = TWO_BANKS.replace("sfx", "nature").replace("bank cave", "bank mine")
OTHER_AUDIO = {name: wav(tone(4800, 300 + index)) for index, name in enumerate(AUDIO)}

_WRITES = {"os.mkdir", "os.link", "os.rename", "os.remove", "os.rmdir", "open"}


@pytest.fixture
def old(tmp_path):
    return make_project(tmp_path / "old")


@pytest.fixture
def new(tmp_path):
    return make_project(tmp_path / "new", CHANGED, OTHER_AUDIO)


def sound_of(banks):
    with akpy.Engine(banks, offline=True, seed=1) as engine:
        for listing in engine._core.catalog.init.banks:
            engine.load_bank(listing.name)
        engine.post_event("sing")
        engine.post_event("drop")
        return hear(engine, 512).tobytes()


def build_until(step, number, project, out):
    """Build in a child, which gets the signal `number` before its `step`th write. Say if it came to that."""
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, -signal.SIGKILL, signal.SIGINT)
        return status != 0
    steps, status = itertools.count(), 1

    def strike(event, arguments):
        is_write = event in _WRITES and (event != "open" or "w" in str(arguments[1]))
        if is_write and next(steps) == step:
            signal.raise_signal(number)

    try:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.addaudithook(strike)
        akpy.build(project, out)
        status = 0
    except KeyboardInterrupt:
        status = signal.SIGINT
    finally:
        os._exit(status)


@pytest.mark.parametrize(
    ("number", "stride"), [(signal.SIGKILL, 1), (signal.SIGINT, 3)], ids=["killed", "Ctrl-C"]
)
def test_a_build_that_ends_at_any_step_leaves_one_whole_set_and_the_next_tidies_up(
    old, new, tmp_path, number, stride
):
    akpy.build(old, tmp_path / "before")
    akpy.build(new, tmp_path / "after")
    sets, heard = {sound_of(tmp_path / name): name for name in ("before", "after")}, []
    for step in itertools.count(0, stride):
        out = shutil.copytree(tmp_path / "before", tmp_path / str(step))
        if not build_until(step, number, new, out):
            break
        heard.append(sets[sound_of(out)])
        akpy.build(new, out)
        assert snapshot(out) == snapshot(tmp_path / "after"), step
    assert [name for name, _ in itertools.groupby(heard)] == ["before", "after"]
    assert heard.count("before") > 15 / stride


def kill_at_the_init(project, out):
    """End a build once its banks are in place, and the Init is not."""
    if child := os.fork():
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
        return

    def strike(event, arguments):
        if event == "os.rename" and str(arguments[1]).endswith("Init.bnk"):
            signal.raise_signal(signal.SIGKILL)

    try:
        sys.addaudithook(strike)
        akpy.build(project, out)
    finally:
        os._exit(0)


def test_a_bank_that_a_killed_build_has_added_goes_again(old, new, tmp_path):
    akpy.build(old, out := tmp_path / "out")
    before = snapshot(out)
    kill_at_the_init(new, out)
    assert (out / "mine.bnk").exists()
    akpy.build(old, out)
    assert snapshot(out) == before


def test_a_watching_build_tidies_up_after_one_that_is_killed_meanwhile(old, new, tmp_path, request):
    akpy.build(old, out := tmp_path / "out")
    follower = Follower(make_project(tmp_path / "third", TWO_BANKS, OTHER_AUDIO), out)
    request.addfinalizer(follower.close)
    kill_at_the_init(new, out)
    assert any(follower.step() for _ in range(100))
    akpy.build(tmp_path / "third", tmp_path / "alone")
    assert sound_of(out) == sound_of(tmp_path / "alone")


def test_a_build_leaves_the_folder_of_one_that_still_runs_alone(old, new, tmp_path):
    def build_meanwhile(stage, done, total):
        if (stage, done) == ("Writing banks", 1):
            akpy.build(old, tmp_path / "out")

    akpy.build(old, tmp_path / "out")
    akpy.build(new, tmp_path / "out", on_progress=build_meanwhile)
    akpy.build(new, tmp_path / "alone")
    assert snapshot(tmp_path / "out") == snapshot(tmp_path / "alone")


@pytest.mark.parametrize("stage", ["Reading audio", "Writing banks"])
@pytest.mark.parametrize("room", [0, 100, 9000])
def test_a_disk_that_takes_no_more_leaves_the_old_banks_and_says_so(old, new, tmp_path, stage, room):
    def fill_the_disk(now, done, total):
        if now == stage:
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))

    akpy.build(old, out := tmp_path / "out")
    before, limits = snapshot(out), resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(akpy.AkError, match=r"cannot write the banks to .*out: File too large.*has room"):
        try:
            akpy.build(new, out, on_progress=fill_the_disk)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert snapshot(out) == before

import errno
import os
import shutil
import threading
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from attrs import evolve

from akpy import AkError
from akpy.bank.editions import SWAPPING, Folder
from akpy.builder import audio, build, build_loaded
from akpy.dsl import load_project
from akpy.model.events import Event, Play
from akpy.model.project import BankListing
from tests.bank.audio_files import as_int16, tone, wav
from tests.builder.projects import TWO_BANKS, load, make_project, names, snapshot

ALL_CHANGED = TWO_BANKS.replace("sfx", "effects").replace("bank cave", "bank mine")


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path / "forêt 森")


@pytest.fixture
def out(project, tmp_path):
    build(project, tmp_path / "out" / "bänke")
    return tmp_path / "out" / "bänke"


@pytest.fixture
def decoded(monkeypatch):
    files, decode = [], audio.decode
    monkeypatch.setattr(audio, "decode", lambda data: files.append(data) or decode(data))
    return files


def test_banks_hold_what_their_events_use_and_need_no_sources(project, out):
    shutil.rmtree(project)
    resident = {}
    forest, cave = load(out, "forest", resident), load(out, "cave", resident)
    assert sorted(snapshot(out)) == ["Init.bnk", "cave.bnk", "forest.bnk", "ids.py"]
    assert (sorted(forest.objects), sorted(cave.objects)) == (["bird", "step"], ["drip", "step"])
    assert np.array_equal(forest.media["audio/bird.wav"].samples[0], as_int16(tone(480, 900)))
    assert forest.media["audio/step.wav"].samples is cave.media["audio/step.wav"].samples


def test_a_declaring_parent_comes_along_without_its_other_children(project, out):
    text = """
    random animals { sound bird "audio/bird.wav", "audio/step.wav" }
    sound drip "audio/drip.wav"
    event sing { play bird, stop drip }
    """
    build(make_project(project, text), out)
    bank = load(out, "main")
    assert (sorted(bank.objects), list(bank.media)) == (["animals", "bird"], ["audio/bird.wav"])


def test_a_loaded_project_can_be_changed_before_it_is_built(project, tmp_path):
    loaded = load_project(project)
    init = evolve(loaded.project.init, banks=(BankListing("audition", ("listen",)),))
    changed = evolve(loaded.project, init=init, events={"listen": Event("listen", (Play(target="drip"),))})
    build_loaded(evolve(loaded, project=changed), project, tmp_path / "out")
    assert list(load(tmp_path / "out", "audition").objects) == ["drip"]


def test_a_copy_elsewhere_gives_the_same_bytes(project, out, tmp_path, monkeypatch):
    shutil.copytree(project, tmp_path / "copy", copy_function=shutil.copyfile)
    monkeypatch.chdir(tmp_path)
    build("copy", "again")
    assert snapshot(tmp_path / "again") == snapshot(out)


def test_an_unchanged_project_decodes_and_writes_nothing(project, out, decoded):
    before = {path: path.stat().st_mtime_ns for path in (out, *out.iterdir())}
    result = build(project, out)
    assert (result.written, len(result.up_to_date), decoded) == ((), 4, [])
    assert {path: path.stat().st_mtime_ns for path in before} == before


def test_a_bank_that_is_renamed_only_in_case_gets_the_new_spelling(project, out):
    (source,) = (path for path in project.rglob("*.ak") if "bank forest" in path.read_text())
    source.write_text(source.read_text().replace("bank forest", "bank Forest"))
    build(project, out)
    assert [path.name for path in out.iterdir() if path.name.lower() == "forest.bnk"] == ["Forest.bnk"]


@pytest.mark.skipif(os.name == "nt", reason="Windows tells no time of a file's last change")
def test_an_edit_of_the_same_size_and_time_is_noticed(project, out, decoded, tmp_path):
    bird, new = project / "audio/bird.wav", wav(tone(480, 901))
    before = bird.stat()
    bird.write_bytes(new)
    os.utime(bird, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert names(build(project, out).written) == ["forest.bnk"]
    assert decoded == [new]
    build(project, tmp_path / "clean")
    assert snapshot(out) == snapshot(tmp_path / "clean")


@pytest.mark.parametrize(
    ("old", "new", "written"),
    [
        ("-3 dB", "-6 dB", ["Init.bnk"]),
        ('"audio/drip.wav"', '"audio/drip.wav" { pitch = 1 st }', ["cave.bnk"]),
        ("play drip", "play bird", ["cave.bnk"]),
        ("bank cave", "# A comment\nbank cave", []),
    ],
)
def test_an_edit_to_the_text_rewrites_only_what_it_touches(project, out, decoded, old, new, written):
    assert names(build(make_project(project, TWO_BANKS.replace(old, new)), out).written) == written
    assert decoded == []


@pytest.mark.parametrize("file", ["Init.bnk", "cave.bnk", "ids.py"])
@pytest.mark.parametrize(
    "damage", [None, lambda data: data[:-1] + b"\1", lambda data: data[:-9], lambda data: data + b"\n"]
)
def test_a_damaged_or_deleted_output_is_rebuilt(project, out, file, damage):
    before = snapshot(out)
    (out / file).unlink()
    if damage:
        (out / file).write_bytes(damage(before[file]))
    assert names(build(project, out).written) == [file]
    assert snapshot(out) == before


def test_only_banks_that_the_project_dropped_are_removed(project, out, decoded):
    shutil.copy(out / "cave.bnk", out / "mine copy.bnk")
    result = build(make_project(project, TWO_BANKS.replace("bank cave", "bank mine")), out)
    assert (names(result.removed), decoded) == (["cave.bnk"], [])
    assert sorted(snapshot(out)) == ["Init.bnk", "forest.bnk", "ids.py", "mine copy.bnk", "mine.bnk"]


def test_errors_leave_the_old_banks_and_make_no_folder(project, out, tmp_path):
    before = snapshot(out)
    make_project(project, ALL_CHANGED, {"audio/bird.wav": b""})
    for folder in (out, tmp_path / "new"):
        with pytest.raises(AkError, match="is an empty file"):
            build(project, folder)
    assert snapshot(out) == before
    assert not (tmp_path / "new").exists()


def test_a_full_disk_leaves_the_old_banks(project, out, monkeypatch):
    before, calls = snapshot(out), []

    def fsync(descriptor):
        calls.append(descriptor)
        if len(calls) == 3:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(AkError, match=r"cannot write the banks to .*: No space left on device"):
        build(make_project(project, ALL_CHANGED), out)
    assert snapshot(out) == before


@pytest.mark.parametrize("locked", ["Init.bnk", "cave.bnk"])
def test_a_file_that_cannot_be_replaced_brings_the_others_back(project, out, monkeypatch, locked):
    before, replace = snapshot(out), Path.replace

    def replace_unless_locked(source, target):
        if source.name == locked:
            raise PermissionError(errno.EACCES, "In use")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", replace_unless_locked)
    with pytest.raises(AkError, match="held open by another program"):
        build(make_project(project, ALL_CHANGED), out)
    assert snapshot(out) == before


def test_an_old_bank_that_cannot_be_brought_back_is_kept_until_it_can(project, out, monkeypatch):
    before, replace = snapshot(out), Path.replace

    def replace_unless_locked(source, target):
        if (source.parent.name, source.name) in (("new", "Init.bnk"), (SWAPPING, "forest.bnk")):
            raise PermissionError(errno.EACCES, "In use")
        return replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", replace_unless_locked)
        for text in (ALL_CHANGED, TWO_BANKS):
            with pytest.raises(AkError, match="held open by another program"):
                build(make_project(project, text), out)
            assert Folder(out).read("forest", {}).events
    build(project, out)
    assert snapshot(out) == before


def test_a_backup_that_cannot_be_deleted_does_not_hide_a_newer_bank(project, out, tmp_path, monkeypatch):
    """So it goes on Windows with a read-only bank, which version control then replaces."""
    replace = Path.replace

    def replace_unless_read_only(source, target):
        if target.name == "forest.bnk":
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(source, target)

    build(make_project(project, ALL_CHANGED), tmp_path / "newer")
    with monkeypatch.context() as patch, pytest.raises(AkError, match="Access is denied"):
        patch.setattr(Path, "replace", replace_unless_read_only)
        patch.setattr(shutil, "rmtree", lambda path, ignore_errors: None)
        build(project, out)
    for path in (tmp_path / "newer").iterdir():
        shutil.copy(path, out / "synced")
        (out / "synced").replace(out / path.name)
    assert Folder(out).init == Folder(tmp_path / "newer").init
    assert Folder(out).read("forest", {}).events


def test_an_interruption_leaves_the_old_banks(project, out):
    def interrupt(stage, done, total):
        if (stage, done) == ("Writing banks", 2):
            raise KeyboardInterrupt

    before = snapshot(out)
    with pytest.raises(KeyboardInterrupt):
        build(make_project(project, ALL_CHANGED), out, on_progress=interrupt)
    assert snapshot(out) == before


def test_an_output_folder_that_is_a_file_is_named(project):
    with pytest.raises(AkError, match=r"cannot write the banks to .*main\.ak.*must be a folder"):
        build(project, project / "main.ak")


def test_progress_counts_up_on_the_callers_thread(project, tmp_path):
    calls = []
    build(
        project, tmp_path / "out", on_progress=lambda *call: calls.append((*call, threading.current_thread()))
    )
    stages = [("Reading audio", 3), ("Writing banks", 4)]
    here = threading.current_thread()
    assert calls == [(stage, done, total, here) for stage, total in stages for done in range(total + 1)]


def test_memory_does_not_grow_with_the_audio(tmp_path, monkeypatch):
    monkeypatch.setattr(audio, "_MEMORY_BYTES", 1)
    files = {f"{i}.wav": wav(np.full(250_000, i / 100)) for i in range(40)}
    project = make_project(
        tmp_path / "big", 'random all_of_it { "*.wav" }\nevent go { play all_of_it }', files
    )
    tracemalloc.start()
    build(project, tmp_path / "out")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < (tmp_path / "out/main.bnk").stat().st_size / 4

import os
import shutil
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from attrs import evolve

import akpy
from akpy.bank import lookout
from akpy.bank.blocks import BlockReader
from akpy.bank.drafts import check_draft
from akpy.bank.editions import Folder
from akpy.bank.faults import Damage
from akpy.builder import ProjectWatcher, watching
from akpy.engine.streams.decoder import Decoder
from akpy.model.errors import AkError, ProjectError
from tests.bank.audio_files import as_int16, riff, tone, wav
from tests.builder.projects import AUDIO, TWO_BANKS, make_project
from tests.builder.watching import news, stays_quiet
from tests.shared import ROOT

QUIETER = TWO_BANKS.replace("bus = sfx", "bus = sfx, volume = -6 dB")
OTHER = tone(480, 333)


@pytest.fixture(autouse=True)
def short_patience(monkeypatch):
    monkeypatch.setattr("akpy.bank.watcher.DOUBT_SECONDS", 0.05)
    monkeypatch.setattr(watching, "DOUBT_SECONDS", 0.05)
    monkeypatch.setattr(watching, "UNFINISHED_SECONDS", 0.1)


@pytest.fixture
def endless_patience(short_patience, monkeypatch):
    monkeypatch.setattr(watching, "DOUBT_SECONDS", 100)
    monkeypatch.setattr(watching, "UNFINISHED_SECONDS", 100)


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path / "project")


@pytest.fixture(params=["notified", "polling"])
def watcher(request, project, monkeypatch):
    if request.param == "polling":
        monkeypatch.setitem(sys.modules, "watchfiles._rust_notify", None)
    with ProjectWatcher(project) as watcher:
        yield watcher


def bird(edition):
    return edition.read("forest", {}).media["audio/bird.wav"].samples[0]


def test_an_edition_holds_what_a_build_gives_and_writes_nothing(tmp_path):
    project = shutil.copytree(ROOT / "banks/reference/v1-mix-project", tmp_path / "project")
    before = sorted(project.rglob("*"))
    akpy.build(project, tmp_path / "out")
    built = Folder(tmp_path / "out")
    with ProjectWatcher(project) as watcher:
        assert watcher.edition.init == built.init
    for listing in built.init.banks:
        for language in (None, *built.init.languages):
            ours, theirs = (each.read(listing.name, {}, language) for each in (watcher.edition, built))
            assert (ours.events, ours.objects) == (theirs.events, theirs.objects)
            assert ours.media.keys() == theirs.media.keys()
            for key, media in ours.media.items():
                pair = (media, theirs.media[key])
                a, b = (m.samples if hasattr(m, "samples") else BlockReader(m).raw(0) for m in pair)
                assert np.array_equal(a, b)
    assert sorted(project.rglob("*")) == before


def test_an_edit_changes_its_object_and_all_else_is_identical(watcher, project):
    resident, first = {}, watcher.edition
    old = first.read("forest", resident)
    (project / "main.ak").write_text(QUIETER)
    edition = news(watcher)
    new = edition.read("forest", resident)
    assert new.objects["bird"].properties != old.objects["bird"].properties
    assert edition.init is first.init
    assert new.objects["step"] is old.objects["step"]
    assert new.events[0] is old.events[0]
    assert all(new.media[key].samples is media.samples for key, media in old.media.items())
    stays_quiet(watcher)


def test_only_the_exported_file_is_read_again(watcher, project, monkeypatch):
    stays_quiet(watcher)
    read = []
    monkeypatch.setattr(
        "akpy.builder.audio._bytes_of", lambda path: read.append(Path(path).name) or Path(path).read_bytes()
    )
    first = watcher.edition
    (project / "audio/bird.wav").write_bytes(wav(OTHER))
    assert np.array_equal(bird(news(watcher)), as_int16(OTHER))
    assert np.array_equal(bird(first), as_int16(tone(480, 900)))
    assert set(read) == {"bird.wav"}


def test_an_edit_within_the_grain_of_the_clock_is_found(project, monkeypatch):
    real = lookout.Stamp.of
    monkeypatch.setitem(sys.modules, "watchfiles._rust_notify", None)
    monkeypatch.setattr(lookout.Stamp, "of", lambda path: real(path)._replace(modified_ns=0, changed_ns=0))
    monkeypatch.setattr(lookout.Stamp, "is_young", True)
    with ProjectWatcher(project) as watcher:
        (project / "audio/bird.wav").write_bytes(wav(OTHER))
        monkeypatch.setattr(lookout.Stamp, "is_young", False)
        assert np.array_equal(bird(news(watcher)), as_int16(OTHER))


def test_notifications_alone_find_a_file_outside_the_folder(tmp_path, monkeypatch):
    for name in ("_ROUND_WHILE_NOTIFIED", "_ROUND_WITHOUT_WAITING"):
        monkeypatch.setattr(lookout, name, 0)
    text = 'random any { "../library/*.wav" }\nevent go { play any }'
    project = make_project(tmp_path / "project", text, {"../library/a.wav": wav(tone(480))})
    with ProjectWatcher(project) as watcher:
        stays_quiet(watcher)
        (tmp_path / "library/a.wav").write_bytes(wav(OTHER))
        assert np.array_equal(
            news(watcher).read("main", {}).media["../library/a.wav"].samples[0], as_int16(OTHER)
        )
        (tmp_path / "library/b.wav").write_bytes(wav(OTHER))
        assert len(news(watcher).read("main", {}).media) == 2
        (tmp_path / "library/a.wav").unlink()
        assert list(news(watcher).read("main", {}).media) == ["../library/b.wav"]


def test_a_broken_save_is_reported_once_and_a_mended_one_follows(watcher, project):
    first = watcher.edition
    (project / "main.ak").write_text(TWO_BANKS.replace("play bird", "play birb"))
    with pytest.raises(ProjectError, match=r"main\.ak:6:19: error: .*did you mean 'bird'"):
        news(watcher)
    os.utime(project / "audio/bird.wav")
    stays_quiet(watcher, 0.2)
    assert watcher.edition is first
    (project / "main.ak").write_text(QUIETER)
    assert news(watcher) is watcher.edition is not first


def test_a_project_that_is_broken_at_the_start_raises(project):
    (project / "audio/bird.wav").write_bytes(b"junk")
    with pytest.raises(ProjectError, match="is not WAV"):
        ProjectWatcher(project)
    with pytest.raises(AkError, match="does not exist"):
        ProjectWatcher(project / "nowhere")


def test_half_written_text_gives_neither_an_edition_nor_an_error(endless_patience, watcher, project):
    for end in (0, QUIETER.index("drip.wav"), QUIETER.index("event sing"), QUIETER.index("bank cave")):
        (project / "main.ak").write_text(QUIETER[:end], newline="\n")
        stays_quiet(watcher, 0.15)
    (project / "main.ak").write_text(QUIETER)
    assert len(news(watcher).init.banks) == 2


def test_half_written_audio_gives_neither_an_edition_nor_an_error(endless_patience, watcher, project):
    whole = wav(OTHER)
    without_sizes = riff()[:12] + whole[12:40] + bytes(4) + whole[44:500]
    for part in (b"", whole[:20], whole[:500], without_sizes):
        (project / "audio/bird.wav").write_bytes(part)
        stays_quiet(watcher, 0.15)
    (project / "audio/bird.wav").write_bytes(whole)
    assert np.array_equal(bird(news(watcher)), as_int16(OTHER))
    assert watcher.warnings == ()


def test_audio_that_stays_cut_off_counts_in_the_end_and_warns_once(watcher, project):
    (project / "audio/bird.wav").write_bytes(wav(OTHER)[:244])
    assert len(bird(news(watcher))) == 100
    assert ["is cut off" in warning.message for warning in watcher.warnings] == [True]
    (project / "main.ak").write_text("\n" + QUIETER)
    news(watcher)
    assert watcher.warnings == ()


def test_saving_by_renaming_gives_one_edition(endless_patience, watcher, project):
    for name in ("main.ak.tmp", ".#main.ak", ".main.ak.swp", "4913"):
        (project / name).write_text("not { the language")
    (project / "other.ak").write_text("parameter rain { }")
    news(watcher)
    (project / "main.ak").rename(project / "main.ak~")
    stays_quiet(watcher)
    (project / "main.ak.tmp").write_text(QUIETER)
    (project / "main.ak.tmp").rename(project / "main.ak")
    assert len(news(watcher).init.banks) == 2
    (project / "main.ak~").unlink()
    stays_quiet(watcher)


def test_audio_that_is_away_during_its_save_counts_once_it_is_back(endless_patience, watcher, project):
    (project / "audio/bird.wav").rename(project / "audio/bird.wav.bak")
    stays_quiet(watcher)
    (project / "audio/bird.wav").write_bytes(wav(OTHER))
    assert np.array_equal(bird(news(watcher)), as_int16(OTHER))


def test_folders_may_come_move_and_go(watcher, project, tmp_path):
    make_project(tmp_path / "new/deep", 'sound x "x.wav"\nevent x { play x }', {"x.wav": wav(OTHER)})
    (tmp_path / "new").rename(project / "new")
    assert list(news(watcher).read("main", {}).media) == ["new/deep/x.wav"]
    (project / "new").rename(project / "moved")
    assert list(news(watcher).read("main", {}).media) == ["moved/deep/x.wav"]
    shutil.rmtree(project / "moved")
    assert [bank.name for bank in news(watcher).init.banks] == ["cave", "forest"]


def test_a_swapped_folder_of_audio_is_read_again(watcher, project, tmp_path):
    make_project(tmp_path / "other", files=AUDIO | {"audio/bird.wav": wav(OTHER)})
    stays_quiet(watcher)
    (project / "audio").rename(tmp_path / "old")
    (tmp_path / "other/audio").rename(project / "audio")
    assert np.array_equal(bird(news(watcher)), as_int16(OTHER))


def test_a_missing_file_may_be_supplied_later(watcher, project):
    (project / "main.ak").write_text(TWO_BANKS.replace("audio/drip", "more/drip"))
    with pytest.raises(ProjectError, match="cannot find"):
        news(watcher)
    shutil.copytree(project / "audio", project / "more")
    assert "more/drip.wav" in news(watcher).read("cave", {}).media


def test_an_old_stream_outlives_its_file_and_the_watcher(project):
    (project / "main.ak").write_text(TWO_BANKS.replace("bus = sfx", "stream = true"))
    with ProjectWatcher(project) as watcher:
        stream = watcher.edition.read("forest", {}).media["audio/bird.wav`pcm stream"]
        (project / "audio/bird.wav").write_bytes(wav(OTHER))
        assert news(watcher).read("forest", {}).media["audio/bird.wav`pcm stream"].digest != stream.digest
    del watcher
    assert np.array_equal(Decoder(stream).block(0)[0], as_int16(tone(480, 900)))


def test_a_changed_module_is_handed_over_once_and_gives_an_edition(project, tmp_path):
    module, calls = tmp_path / "nodes.py", []
    module.write_text("one")

    def changed(paths):
        calls.append(paths)
        if module.read_text() == "bad":
            raise AkError("the module is bad")

    with ProjectWatcher(project, also=lambda: [module], on_also_changed=changed) as watcher:
        module.write_text("bad")
        with pytest.raises(AkError, match="the module is bad"):
            news(watcher)
        for text in ("two", "six"):
            module.write_text(text)
            news(watcher)
        stays_quiet(watcher)
    assert calls == [[module]] * 3


def test_closing_ends_a_wait(watcher):
    stays_quiet(watcher)
    thread = threading.Thread(target=watcher.wait, args=(1000,), daemon=True)
    thread.start()
    watcher.close()
    thread.join(20)
    assert not thread.is_alive()


def test_the_rules_of_banks_hold_for_what_has_changed(project):
    with ProjectWatcher(project) as watcher:
        init, old = watcher.edition.init, watcher.edition.banks["forest"]
    bird, step = old.contents.objects
    for objects in ((evolve(bird, bus="none"), step), (bird, step, evolve(step, key="unused"))):
        with pytest.raises(Damage):
            check_draft(evolve(old, contents=evolve(old.contents, objects=objects)), init, old)

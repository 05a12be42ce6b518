import importlib
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import akpy
from akpy.bank import node_modules, watching
from akpy.bank.watching import BankWatcher
from akpy.engine.streams.decoder import Decoder
from akpy.graph.registry import forget_module, known_nodes
from akpy.model.errors import AkError
from tests.bank.audio_files import as_int16, tone, wav
from tests.builder.projects import TWO_BANKS, make_project
from tests.builder.watching import news, stays_quiet

STREAMED = TWO_BANKS.replace("bus = sfx", "stream = true")
OTHER = tone(480, 333)


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path / "project", STREAMED)


@pytest.fixture
def out(project, tmp_path):
    akpy.build(project, tmp_path / "out")
    return tmp_path / "out"


@pytest.fixture(params=["handles", "copies"])
def watcher(request, out, monkeypatch):
    if request.param == "copies":
        monkeypatch.setattr(watching, "_HOLDS_COPIES", True)
    with BankWatcher(out) as watcher:
        yield watcher


def test_a_rebuild_keeps_what_it_did_not_change_identical(watcher, project, out):
    resident, first = {}, watcher.edition
    old = first.read("cave", resident)
    (project / "audio/drip.wav").write_bytes(wav(OTHER))
    akpy.build(project, out)
    new = news(watcher).read("cave", resident)
    assert np.array_equal(new.media["audio/drip.wav"].samples[0], as_int16(OTHER))
    assert new.media["audio/step.wav"].samples is old.media["audio/step.wav"].samples
    assert new.objects["drip"] is old.objects["drip"]
    assert watcher.edition.init is first.init
    stays_quiet(watcher)


def test_an_old_edition_outlives_its_files(watcher, project, out):
    first = watcher.edition
    (project / "main.ak").write_text("parameter rain { }")
    akpy.build(project, out)
    assert news(watcher).init.banks == ()
    assert not (out / "forest.bnk").exists()
    stream = first.read("forest", {}).media["audio/bird.wav`pcm stream"]
    assert np.array_equal(Decoder(stream).block(0)[0], as_int16(tone(480, 900)))


def test_no_edition_comes_from_the_middle_of_a_swap(watcher, project, out, monkeypatch):
    replace, swapped = Path.replace, []

    def slowly(source, target):
        replace(source, target)
        if target.parent == out:
            swapped.append(target.name)
            stays_quiet(watcher)

    (project / "audio/step.wav").write_bytes(wav(OTHER))
    monkeypatch.setattr(Path, "replace", slowly)
    akpy.build(project, out)
    edition = news(watcher)
    assert swapped == ["cave.bnk", "forest.bnk"]
    for name in ("cave", "forest"):
        assert np.array_equal(edition.read(name, {}).media["audio/step.wav"].samples[0], as_int16(OTHER))


def test_a_missing_bank_is_reported_once(watcher, out, tmp_path, monkeypatch):
    monkeypatch.setattr(watching, "UNFINISHED_SECONDS", 0)
    monkeypatch.setattr("akpy.bank.watcher.DOUBT_SECONDS", 0)
    shutil.move(out / "cave.bnk", tmp_path)
    with pytest.raises(AkError, match=r"cave\.bnk does not exist"):
        news(watcher)
    stays_quiet(watcher)
    shutil.move(tmp_path / "cave.bnk", out)
    assert news(watcher).read("cave", {}).name == "cave"


def test_watching_banks_needs_no_tools(out):
    code = (
        "import sys; from akpy.bank.watching import BankWatcher; BankWatcher(sys.argv[1]).poll(); "
        "print(sys.modules.keys() & {'lark', 'scipy', 'akpy.builder'})"
    )
    assert subprocess.check_output([sys.executable, "-c", code, out], text=True).strip() == "set()"


def test_a_module_of_nodes_is_run_again_and_keeps_its_nodes_if_it_fails(tmp_path, monkeypatch, request):
    path = tmp_path / "watched_nodes.py"
    text = "from akpy.graph import node\n@node\ndef scaled(x: float) -> float:\n    return x * 2\n"
    path.write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(node_modules, "_modules", {})
    importlib.import_module(path.stem)
    request.addfinalizer(lambda: (forget_module(path.stem), sys.modules.pop(path.stem)))
    assert path in node_modules.node_files()

    path.write_text(text.replace("2", "3"))
    node_modules.run_again([path])
    assert known_nodes()["scaled"].function(1) == 3
    for ending, message in (("1 / 0", "ZeroDivisionError"), ("def", "SyntaxError")):
        path.write_text(text + ending)
        with pytest.raises(AkError, match=rf"watched_nodes\.py:5: {message}"):
            node_modules.run_again([path])
        assert known_nodes()["scaled"].function(1) == 3

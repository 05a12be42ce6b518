import re
import signal
import subprocess
import sys
import threading

import pytest

import akpy
from akpy.builder.following import Follower
from akpy.model.errors import AkError
from tests.bank.audio_files import tone, wav
from tests.builder.projects import TWO_BANKS, make_project, names, snapshot


def built(follower):
    return next(result for result in (follower.step() for _ in range(100)) if result)


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_watching_lasts_from_a_broken_start_to_ctrl_c(tmp_path):
    project, out = make_project(tmp_path / "project", TWO_BANKS + "event x { play y }"), tmp_path / "out"
    with subprocess.Popen(
        [sys.executable, "-m", "akpy", "build", project, "-o", out, "--watch"],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:

        def until(pattern):
            assert any(re.search(pattern, line) for line in process.stdout), pattern

        guard = threading.Timer(60, process.kill)
        guard.start()
        try:
            until("no audio object named 'y'")
            until("not built")
            (project / "main.ak").write_text(TWO_BANKS)
            until(r"wrote cave.bnk, forest.bnk, Init.bnk, ids.py$")
            before = snapshot(out)
            (project / "main.ak").write_text(TWO_BANKS.replace("-3 dB", "-3 Hz"))
            until("not built")
            assert snapshot(out) == before
            (project / "main.ak").write_text(TWO_BANKS.replace("-3 dB", "-4 dB"))
            until(r"wrote Init.bnk$")
            process.send_signal(signal.SIGINT)
            assert (process.stdout.read(), process.wait()) == ("", 0)
        finally:
            guard.cancel()
            process.kill()


def test_it_writes_only_what_changed_and_the_same_as_a_plain_build(tmp_path, request, monkeypatch):
    project = make_project(tmp_path / "project")
    out = project / "banks"
    akpy.build(project, out)
    with monkeypatch.context() as patch:
        patch.delattr("akpy.builder.audio.decode")
        follower = Follower(project, out)
    request.addfinalizer(follower.close)
    assert built(follower).written == ()

    (project / "audio/drip.wav").write_bytes(wav(tone(999)))
    assert names(built(follower).written) == ["cave.bnk"]
    (out / "forest.bnk").write_bytes(b"damaged")
    (project / "main.ak").write_text(TWO_BANKS.replace("bank cave", "bank mine"))
    result = built(follower)
    assert names(result.written) == ["Init.bnk", "forest.bnk", "ids.py", "mine.bnk"]
    assert names(result.removed) == ["cave.bnk"]
    # On Windows its scratch file has a name for as long as it is open.
    follower.close()
    akpy.build(project, tmp_path / "plain")
    assert snapshot(out) == snapshot(tmp_path / "plain")


def test_banks_that_cannot_be_written_are_reported_once_and_tried_again(tmp_path, request):
    (tmp_path / "out").write_text("in the way")
    follower = Follower(make_project(tmp_path / "project"), tmp_path / "out")
    request.addfinalizer(follower.close)
    with pytest.raises(AkError, match="cannot write the banks"):
        built(follower)
    assert follower.step() is None
    (tmp_path / "out").unlink()
    assert len(built(follower).written) == 4

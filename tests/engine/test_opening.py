"""An engine that fails to open leaves nothing behind, even while the game holds on to the error."""

import threading

import pytest

import akpy
from akpy.engine.link import server
from benchmarks.sink import wait_until
from tests.rig import build_project, dc


@pytest.mark.parametrize("options", [{"language": "elvish"}, {"allow_studio": True}], ids=["early", "late"])
def test_an_engine_that_fails_to_open_ends_its_threads_at_once(tmp_path, monkeypatch, options):
    def refuse(*_):
        raise akpy.AkError("cannot listen")

    monkeypatch.setattr(server, "Link", refuse)
    banks = build_project(tmp_path, 'sound a "a.wav"\nevent go { play a }', a=dc(100))
    before = set(threading.enumerate())
    with pytest.raises(akpy.AkError) as held:
        akpy.Engine(banks, device="none", capture=tmp_path / "run.akcap", watch=True, **options)
    wait_until(lambda: set(threading.enumerate()) <= before, "the threads to end", 3)
    assert held.match("elvish|cannot listen")

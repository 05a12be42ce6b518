import gc
import itertools
import os
import signal
import threading

import pytest

from tests.rig import Wav, build_project, open_engine

_ENGINE_OPTIONS = {
    "offline",
    "seed",
    "device",
    "sample_rate",
    "channels",
    "block_size",
    "max_voices",
    "volume_threshold",
    "on_error",
    "capture",
}


def pytest_configure():
    """A shell's background job ignores Ctrl-C, and the children that tests send it to would inherit that."""
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(items):
    """The longest tests go first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: item.path.parent.name != "system")


def pytest_collection_finish():
    """What is alive by now stays so, and each full collection would search it again."""
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def _no_waiting_for_the_disk():
    """Thousands of builds need not outlast a power cut."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", lambda descriptor: None)
        yield


@pytest.fixture
def make_engine(tmp_path):
    """Give `make_engine(text, NAME=signal, OPTION=value)`, which builds a project and opens it."""
    engines, numbers = [], itertools.count()

    def make(text, **keywords):
        options = {key: keywords.pop(key) for key in _ENGINE_OPTIONS & keywords.keys()}
        assert all(isinstance(signal, Wav) or hasattr(signal, "shape") for signal in keywords.values())
        banks = build_project(tmp_path / str(next(numbers)), text, **keywords)
        engines.append(open_engine(banks, **options))
        return engines[-1]

    yield make
    for engine in engines:
        engine.close()

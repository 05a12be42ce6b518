import sys

import pytest

from benchmarks.sink import PACKAGES, missing_tools, running_sink
from tests.device.fake import FakeSoundDevice


@pytest.fixture
def fake(monkeypatch):
    """Give `fake(*cards)`, which puts a `FakeSoundDevice` in the place of the real module."""

    def install(*cards):
        monkeypatch.setitem(sys.modules, "sounddevice", library := FakeSoundDevice(*cards))
        return library

    return install


@pytest.fixture
def sink():
    if missing := missing_tools():
        pytest.skip(f"needs {', '.join(missing)} (on Debian: {PACKAGES})")
    with running_sink() as sink:
        yield sink

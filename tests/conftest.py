import itertools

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

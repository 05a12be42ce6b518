import pytest

from akpy.wwise import AkSoundEngine


@pytest.fixture
def start(make_engine):
    """Give `start(text, ...)`, which puts the Wwise layer on top of a `make_engine` and returns that."""

    def make(text, **keywords):
        engine = make_engine(text, **keywords)
        assert AkSoundEngine.Init(engine) == 1
        return engine

    yield make
    AkSoundEngine.Term()

import pytest

from tests.profiler.analysis.scenes import Scene, build


@pytest.fixture(scope="session")
def banks(tmp_path_factory):
    return build(tmp_path_factory.mktemp("scenes"))


@pytest.fixture
def scene(banks, tmp_path):
    scene = Scene(banks, tmp_path / "run.akcap")
    yield scene
    scene.engine.close()

import itertools

import pytest

import akpy
from tests.rig import open_engine
from tests.wwise.importer.wwu import Import, write_project


@pytest.fixture
def imported(tmp_path):
    """Give `imported(*items, NAME=signal)`, which writes a Wwise project and returns its `Import`."""
    numbers = itertools.count()

    def make(*items, may_refuse=False, **keywords):
        folder = tmp_path / str(next(numbers))
        result = Import(write_project(folder / "wwise", *items, **keywords), folder / "project")
        assert may_refuse or "akpy refuses" not in result.report, result.report
        return result

    return make


@pytest.fixture
def engine_of():
    """Give `engine_of(an_import, **options)`, which builds it and opens it as `open_engine` does."""
    engines = []

    def make(result, **options):
        akpy.build(result.folder, result.folder.parent / "banks")
        engines.append(open_engine(result.folder.parent / "banks", **options))
        return engines[-1]

    yield make
    for engine in engines:
        engine.close()

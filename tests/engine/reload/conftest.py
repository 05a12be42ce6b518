import itertools

import pytest

from tests.engine.reload.desk import Desk


@pytest.fixture
def desk(tmp_path):
    """Give `desk(text, NAME=signal, OPTION=value)`, a project that an engine watches."""
    desks, numbers = [], itertools.count()

    def make(text, **keywords):
        desks.append(Desk(tmp_path / str(next(numbers)), text, **keywords))
        return desks[-1]

    yield make
    for each in desks:
        each.engine.close()

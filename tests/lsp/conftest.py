from contextlib import closing

import pytest

from tests.lsp.editor import Editor, Session


@pytest.fixture(scope="session")
def session():
    with closing(Session()) as session:
        yield session


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "my sounds é").mkdir()
    return tmp_path / "my sounds é"


@pytest.fixture
def editor(session, folder):
    editor = Editor(session, folder)
    yield editor
    editor.close_all()
    assert session.client.messages == []

import pytest

from akpy.dsl import load_project
from akpy.studio.text import Document
from akpy.studio.views.graph.editing import Editor
from akpy.studio.views.graph.library import Library
from tests.rig import Wav, tone


class Desk:
    """A project of one file and `a.wav`, whose graph `g` is edited without a server."""

    def __init__(self, folder, text):
        self.file = folder / "test.ak"
        Wav(tone(2400)).write(folder / "a.wav")
        self.load(text.encode())

    def load(self, data):
        self.file.write_bytes(data)
        self.loaded, self.document = load_project(self.file.parent), Document("test.ak", data)
        self.library = Library(self.loaded, {str(self.file): self.document})
        self.errors = [each.message for each in self.loaded.diagnostics if each.severity == "error"]

    def editor(self, key="g"):
        return Editor(self.library, key)

    def save(self, editor):
        self.load(self.document.edited(editor.edits()).data)
        return self.document.text

    def do(self, change, key="g"):
        """Run `change(editor, find)`, and return the new text."""
        editor = self.editor(key)
        change(editor, editor.sheet.find)
        text = self.save(editor)
        assert self.errors == [], text
        return text


@pytest.fixture
def desk(tmp_path):
    return lambda text: Desk(tmp_path, text)

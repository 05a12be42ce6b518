"""Edits keep every other byte, and no save goes over a change that was made meanwhile."""

import codecs
import os
import stat

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from akpy import AkError
from akpy.studio.documents import Conflict, Documents
from akpy.studio.text import Document, Edit

TEXT = "# café\nbus `é` { volume = -3 dB }\t# loud\n\nbus b\n"


@pytest.fixture
def file(tmp_path):
    (tmp_path / "a.ak").write_bytes(b"bus a\n")
    return tmp_path / "a.ak"


@pytest.fixture
def documents(file):
    return Documents(file.parent.resolve())


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (b"", "cp1252"),
        (b"", "utf-16-le"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (codecs.BOM_UTF32_BE, "utf-32-be"),
    ],
)
def test_an_edit_keeps_the_encoding_the_mark_and_the_line_ends(mark, encoding, end):
    def stored(text):
        return mark + text.replace("\n", end).encode(encoding)

    document = Document("a.ak", stored(TEXT))
    assert document.text == TEXT
    volume = document.span(document.items[0].items[0].tail[0])
    edited = document.edited([Edit(len(TEXT), len(TEXT), "bus `ü`\n"), Edit(*volume, "-12 dB")])
    assert edited.data == stored(TEXT.replace("-3", "-12") + "bus `ü`\n")


def test_mixed_line_ends_and_loose_accents_outlast_a_save_of_the_whole_text():
    data = "bus `e\u0301` { volume = 1 dB } # o\u0308\r\nbus b\nbus c { volume = 1 dB }\r".encode()
    document = Document("a.ak", data)
    edited = document.edited(document.edits_to(document.text.replace("1", "2")))
    assert edited.data == data.replace(b"1", b"2")


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text("ab \né😀", max_size=20), st.text("ab \né😀", max_size=20))
def test_the_edits_to_a_text_give_that_text(old, new):
    document = Document("a.ak", old.replace("\n", "\r\n").encode())
    assert document.edited(document.edits_to(new)).text == new


def test_edits_may_not_overlap():
    with pytest.raises(ValueError, match="overlaps"):
        Document("a.ak", b"bus a").edited([Edit(0, 3, ""), Edit(2, 4, "")])


def test_undo_and_redo_walk_through_the_saves(file, documents):
    second = documents.edit(documents.open("a.ak"), [Edit(4, 5, "b")], "Rename")
    documents.save("a.ak", second.version, "bus c\n")
    assert (documents.undo(), file.read_text()) == ("Edit the text", "bus b\n")
    assert (documents.undo(), file.read_text()) == ("Rename", "bus a\n")
    assert documents.undo() is None
    assert (documents.redo(), file.read_text()) == ("Rename", "bus b\n")
    documents.save("a.ak", second.version, "bus d\n")
    assert documents.history() == {"undo": "Edit the text", "redo": None}


def test_a_change_on_disk_is_overwritten_only_on_purpose_and_can_be_brought_back(file, documents):
    document = documents.open("a.ak")
    file.write_bytes(b"bus theirs\n")
    with pytest.raises(Conflict, match=r"a\.ak has changed on disk") as caught:
        documents.edit(document, [Edit(4, 5, "mine")], "Rename")
    assert file.read_text() == "bus theirs\n"
    documents.save(caught.value.path, caught.value.version, caught.value.text)
    assert file.read_text() == "bus mine\n"
    documents.undo()
    assert file.read_text() == "bus theirs\n"


def test_undo_spares_a_change_on_disk(file, documents):
    documents.save("a.ak", documents.open("a.ak").version, "bus b\n")
    file.write_bytes(b"bus theirs\n")
    with pytest.raises(Conflict):
        documents.undo()
    assert file.read_text() == "bus theirs\n"


def test_a_step_that_met_a_change_on_disk_does_not_bar_those_before_it(file, documents):
    documents.save("other.ak", "", "bus other", "First")
    documents.save("a.ak", documents.open("a.ak").version, "bus b\n")
    file.write_bytes(b"bus theirs\n")
    with pytest.raises(Conflict):
        documents.undo()
    assert documents.undo() == "First"


def test_a_deleted_file_comes_back_in_its_encoding(file, documents):
    file.write_bytes("bus a\r\n".encode("utf-16"))
    documents.open("a.ak")
    file.unlink()
    documents.save("a.ak", "", "bus b\n")
    assert file.read_bytes() == "bus b\r\n".encode("utf-16")


def test_a_deleted_file_comes_back_only_on_purpose(file, documents):
    version = documents.open("a.ak").version
    file.unlink()
    with pytest.raises(Conflict, match="has been deleted") as caught:
        documents.save("a.ak", version, "bus b\n")
    assert not file.exists()
    documents.save("a.ak", caught.value.version, "bus b\n")
    assert file.read_text() == "bus b\n"


def test_a_failed_save_leaves_the_file_and_nothing_else(file, documents, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(AkError, match=r"cannot save a\.ak: No space left"):
        documents.save("a.ak", documents.open("a.ak").version, "bus b\n")
    assert (list(file.parent.iterdir()), file.read_text()) == ([file], "bus a\n")


def test_a_save_keeps_the_permissions_and_respects_them(file, documents):
    file.chmod(0o640)
    mode = stat.S_IMODE(file.stat().st_mode)
    saved = documents.save("a.ak", documents.open("a.ak").version, "bus b\n")
    assert stat.S_IMODE(file.stat().st_mode) == mode
    file.chmod(0o440)
    with pytest.raises(AkError, match="read-only; check it out"):
        documents.save("a.ak", saved.version, "bus c\n")


@pytest.mark.parametrize(
    "path",
    [
        *("../out.ak", "sub/../../out.ak", "{outside}/out.ak", "link.ak", "linked/out.ak", "linked/new.ak"),
        *("..\\out.ak", "C:out.ak", "a.ak:stream", "a.ak.", "a.ak ", "NUL.ak", "con/a.ak"),
        *("notes.txt", "notes.ak", ".git/a.ak", "a\0.ak", ""),
    ],
)
def test_only_the_source_files_of_the_project_are_read_or_written(tmp_path, path):
    root = tmp_path.resolve() / "project"
    (root / "sub").mkdir(parents=True)
    for secret in (tmp_path / "out.ak", root / "notes.txt"):
        secret.write_text("bus secret")
    (root / "link.ak").symlink_to(tmp_path / "out.ak")
    (root / "notes.ak").symlink_to(root / "notes.txt")
    (root / "linked").symlink_to(tmp_path)
    path = path.format(outside=tmp_path.as_posix())
    refusal = "not a path within|lies outside|not a source file"
    with pytest.raises(AkError, match=refusal):
        Documents(root).open(path)
    with pytest.raises(AkError, match=refusal):
        Documents(root).save(path, "", "bus a")

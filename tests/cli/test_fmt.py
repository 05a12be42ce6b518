import io
import sys
from pathlib import Path

import pytest

from akpy.dsl.formatting.files import replace_file
from akpy.model.errors import AkError
from tests.cli.command import akpy
from tests.dsl.projects import write

UNTIDY, TIDY = "bus a{volume=-6db}#é\n", "bus a { volume = -6 dB }  #é\n"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links and modes")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, {"a.ak": UNTIDY, "sub/b.ak": TIDY, ".hidden/c.ak": UNTIDY, "notes.txt": UNTIDY})


def text_of(name):
    return Path(name).read_bytes().decode()


def test_a_folder_is_formatted_as_a_build_would_read_it(capsys):
    untouched = Path("sub/b.ak").stat().st_ino
    assert akpy(capsys, "fmt", ".", "a.ak") == (
        0,
        "formatted a.ak\n1 file formatted, 1 already in shape.\n",
        "",
    )
    assert [text_of(name) for name in ("a.ak", ".hidden/c.ak", "notes.txt")] == [TIDY, UNTIDY, UNTIDY]
    assert Path("sub/b.ak").stat().st_ino == untouched
    assert sorted(path.name for path in Path().iterdir()) == [".hidden", "a.ak", "notes.txt", "sub"]


def test_check_and_diff_write_nothing(capsys):
    status, out, _ = akpy(capsys, "fmt", "--check", ".")
    assert (status, out.splitlines()[:-1]) == (1, ["would format a.ak"])
    assert akpy(capsys, "fmt", "--diff", ".")[:2] == (1, f"--- a.ak\n+++ a.ak\n@@ -1 +1 @@\n-{UNTIDY}+{TIDY}")
    assert text_of("a.ak") == UNTIDY
    assert akpy(capsys, "fmt", "--check", "sub").status == 0


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (UNTIDY, [], (0, TIDY)),
        (TIDY, ["--check"], (0, "")),
        (UNTIDY, ["--check"], (1, "would format <stdin>\n")),
        ("bus {", [], (1, "")),
    ],
)
def test_standard_input(capsys, monkeypatch, text, options, expected):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert akpy(capsys, "fmt", *options, "-")[:2] == expected


def test_standard_input_stands_alone(capsys):
    assert akpy(capsys, "fmt", "-", "a.ak").status == 2


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        ("", "cp1252"),
        ("", "utf-16-le"),
        *(("\ufeff", f"utf-{each}") for each in ("8", "16-le", "16-be", "32-le", "32-be")),
    ],
)
def test_the_encoding_and_line_ends_stay(capsys, mark, encoding, line_end):
    old, new = ((mark + text.replace("\n", line_end)).encode(encoding) for text in (UNTIDY, TIDY))
    Path("a.ak").write_bytes(old)
    assert akpy(capsys, "fmt", "a.ak").status == 0
    assert Path("a.ak").read_bytes() == new


@posix
def test_links_and_permissions_stay(capsys):
    Path("sub/link.ak").symlink_to("../a.ak")
    Path("a.ak").chmod(0o640)
    assert akpy(capsys, "fmt", "sub").status == 0
    assert Path("sub/link.ak").is_symlink()
    assert (text_of("a.ak"), Path("a.ak").stat().st_mode & 0o777) == (TIDY, 0o640)


def test_faulty_files_are_reported_and_the_others_are_done(capsys):
    faulty = {"0.ak": "bus  b {\n", "1.ak": "\0\1\2\0\0\0", "2.ak": UNTIDY, "notes.txt": UNTIDY}
    write(Path(), faulty)
    Path("2.ak").chmod(0o444)
    status, _, err = akpy(capsys, "fmt", "gone", "notes.txt", ".")
    assert status == 1
    assert (
        "0.ak:1:8: error: this '{' is never closed; add a '}' after its last item\nbus  b {\n       ^" in err
    )
    for words in (
        "1.ak:1:1: error: this file is not plain",
        "2.ak is read-only",
        "gone does not",
        "not an .ak",
    ):
        assert words in err
    assert {name: text_of(name) for name in faulty} == faulty
    assert text_of("a.ak") == TIDY


def test_a_save_in_between_is_not_overwritten():
    with pytest.raises(AkError, match="was saved while"):
        replace_file(Path("a.ak"), b"what it held before", b"new")
    assert text_of("a.ak") == UNTIDY

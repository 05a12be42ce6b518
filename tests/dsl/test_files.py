"""Source files and paths, as editors and systems really store them."""

import unicodedata
from pathlib import Path

import pytest

from akpy.dsl import load_project
from akpy.dsl.parser import parse
from akpy.model.errors import AkError
from tests.dsl.projects import clean, load, only, write

TEXT = 'sound café "rue/été 1.wav" {  # €\n    volume = -3 dB\n}\n'
AUDIO = ["rue/été 1.wav"]


def files_of(project, key="r"):
    return [project.objects[child].file for child in project.objects[key].children]


@pytest.mark.parametrize(
    "data",
    [
        *(TEXT.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        *(TEXT.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n")),
        TEXT.replace("    ", "\t"),
        TEXT.replace(" = ", "\u00a0=\u200b"),
        TEXT.replace("/", "\\"),
        TEXT.replace("/", "\\\\"),
        TEXT.replace('"rue', '"./rue'),
        TEXT + "\x1a",
        unicodedata.normalize("NFD", TEXT),
    ],
    ids=lambda data: "",
)
def test_the_way_a_file_is_saved_changes_nothing(tmp_path, data):
    assert clean(tmp_path, data, audio=AUDIO) == clean(tmp_path, TEXT, audio=AUDIO)


def test_windows_1252_works_with_a_warning(tmp_path):
    loaded = load(tmp_path, TEXT.encode("cp1252"), AUDIO)
    assert "Windows-1252" in only(loaded, "warning").message
    assert loaded.project.objects["café"].file == AUDIO[0]


@pytest.mark.parametrize(
    "data", [b"{\\rtf1\\ansi bus b}", b"PK\3\4\0\0\0\0\0", b"bus \0b  # cut", TEXT.encode("utf-16")[:-1]]
)
def test_a_file_that_is_not_text_is_one_error(tmp_path, data):
    write(tmp_path, {"other.ak": "event e { stop b }"})
    assert "save it as plain text" in only(load(tmp_path, data)).message


def test_globs_sort_naturally_and_skip_what_is_hidden_or_not_audio(tmp_path):
    audio = ["x/s10.wav", "x/s2.wav", "x/S3.flac", "x/._s1.wav", "x/Thumbs.db", "x/deep/s1.wav"]
    project = clean(tmp_path, 'random r { "x/*" }\nrandom all { "x/**/*.wav" }', audio=audio)
    assert files_of(project) == ["x/s2.wav", "x/S3.flac", "x/s10.wav"]
    assert files_of(project, "all") == ["x/deep/s1.wav", "x/s2.wav", "x/s10.wav"]


def test_real_names_may_hold_glob_characters(tmp_path):
    audio = ["[old]/take [1].wav", "[old]/take 1.wav", "o/take 1.wav"]
    project = clean(tmp_path, 'random r { "[old]/take [1].wav", "[old]/* [1].wav" }', audio=audio)
    assert files_of(project) == [audio[0]] * 2


def test_a_decomposed_accent_on_disk_matches_and_keeps_its_spelling(tmp_path):
    name = unicodedata.normalize("NFD", "été.wav")
    assert files_of(clean(tmp_path, 'random r { "été.wav", "é*.wav" }', audio=[name])) == [name] * 2


@pytest.mark.parametrize("path", ["audio/hit.wav", "Audio/*.wav"])
def test_another_letter_case_works_with_a_warning(tmp_path, path):
    loaded = load(tmp_path, f'sound s "{path}"', ["Audio/Hit.WAV"])
    assert "letter case" in only(loaded, "warning").message
    assert loaded.project.objects["s"].file == "Audio/Hit.WAV"


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("audio/big hitt.wav", 'did you mean "big hit.wav"?'),
        ("big hit.wav", 'did you mean "audio/big hit.wav"?'),
        ("audo/big hit.wav", 'no folder "audo"; did you mean "audio"?'),
        ("audio/big\u00a0hit.wav", "non-breaking"),
        ("audio/x*.wav", "matches no file"),
        ("audio", "is a folder"),
        ("C:\\audio\\a.wav", "relative to this .ak file"),
        ("", "is empty"),
    ],
)
def test_a_path_that_finds_nothing_says_why(tmp_path, path, message):
    assert message in only(load(tmp_path, f'sound s "{path}"', ["audio/big hit.wav"])).message


def test_paths_are_relative_to_their_file_and_may_leave_the_project(tmp_path, monkeypatch):
    text = 'random r { "a.wav", "../b.wav", "../../library/*.wav" }'
    write(tmp_path, {"p/sub/x.ak": text, "p/sub/a.wav": b"", "p/b.wav": b"", "library/c.wav": b""})
    monkeypatch.chdir(tmp_path)
    loaded = load_project(Path("p"))
    assert files_of(loaded.project) == ["sub/a.wav", "b.wav", "../library/c.wav"]
    assert loaded.places["r"].path == str(Path("p/sub/x.ak"))
    monkeypatch.chdir(tmp_path / "p")
    assert load_project(Path()).project == loaded.project


def test_hidden_sources_are_skipped(tmp_path):
    write(tmp_path, {"._main.ak": b"\0\5\26\7", ".git/old.ak": "bus b", "UPPER.AK": "bus c"})
    assert [bus.name for bus in clean(tmp_path, "bus b").init.buses] == ["master", "b", "c"]


def test_a_folder_without_a_project_raises(tmp_path):
    with pytest.raises(AkError, match="does not exist"):
        load_project(tmp_path / "absent")
    with pytest.raises(AkError, match="akpy new"):
        load_project(tmp_path)
    write(tmp_path, {"main.ak.txt": ""})
    with pytest.raises(AkError, match=r"take the \.txt off"):
        load_project(tmp_path)


def test_a_file_is_parsed_again_only_when_it_changes():
    first = parse("x.ak", b"bus a")
    assert parse("x.ak", b"bus a") is first
    assert parse("x.ak", b"bus b").items[0].head[1].text == "b"


def test_a_new_audio_file_is_seen_although_the_text_is_the_same(tmp_path):
    clean(tmp_path, 'random r { "*.wav" }', audio=["a.wav"])
    assert files_of(clean(tmp_path, 'random r { "*.wav" }', audio=["b.wav"])) == ["a.wav", "b.wav"]


def test_a_star_leaves_out_the_formats_that_cannot_be_read(tmp_path):
    project = clean(tmp_path, 'random all { "take_*" }', audio=("take_1.wav", "take_2.w64", "take_3.caf"))
    assert [project.objects[key].file for key in project.objects["all"].children] == ["take_1.wav"]

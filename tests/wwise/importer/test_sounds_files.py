"""How an import finds audio files, and what it does about those that it cannot have."""

import unicodedata

import pytest

import akpy
from akpy.builder import check
from tests.rig import Wav, dc, plateaus, play, runs
from tests.wwise.importer.wwu import Import, event, item, sound, source, write_project


def audio_files(result):
    return sorted(path.relative_to(result.folder).as_posix() for path in result.folder.rglob("*.wav"))


@pytest.mark.parametrize(
    ("written", "on_disk", "copy"),
    [
        ("STEPS\\Grass.WAV", "steps/grass.wav", "steps/grass.wav"),
        ("café.wav", unicodedata.normalize("NFD", "café.wav"), "café.wav"),
        ("take [1].wav", "take [1].wav", "take [1].wav"),
        ("unused\\..\\a.wav", "a.wav", "a.wav"),
        ("a.ak", "a.ak", "a.ak.wav"),
    ],
)
def test_a_file_is_found_as_windows_would(imported, engine_of, written, on_disk, copy):
    result = imported(sound("s", written), event("go", "s"), files={f"Originals/SFX/{on_disk}": Wav(dc(900))})
    assert audio_files(result) == [f"Originals/SFX/{copy}"]
    assert not check(result.folder)
    assert plateaus(play(engine_of(result), 600)) == [0.5]


def test_names_that_some_system_forbids_get_places_of_their_own(imported):
    names = ["a?.wav", "a*.wav", 'a".wav', "con.wav", "dot.\\x.wav", "b.wav", "B.WAV", "b.wav\\c.wav"]
    result = imported(*(sound(f"s{n}", name) for n, name in enumerate([*names, "x" * 300])))
    expected = ["_con", "a_", "a__2", "a__3", "b", "b_2.wav/c", "dot_/x", "x" * 240]
    found = [name for name in audio_files(result) if (result.folder / name).is_file()]
    assert found == [f"Originals/SFX/{name}.wav" for name in expected]


@pytest.mark.parametrize(
    ("path", "language"),
    [
        ("..\\..\\..\\a.wav", "SFX"),
        ("/a.wav", "SFX"),
        ("C:\\a.wav", "SFX"),
        ("\\\\server\\share\\a.wav", "SFX"),
        ("a.wav", "..\\..\\.."),
    ],
)
def test_a_path_that_leads_outside_is_refused(imported, tmp_path, path, language):
    with pytest.raises(
        akpy.AkError, match=r"Unit\.wwu:\d+: .* outside the project; import the file in Wwise"
    ):
        imported(item("Sound", "s", source(path, language)))
    assert not (tmp_path / "0" / "project").exists()


@pytest.mark.parametrize(("link", "target"), [("a.wav", "elsewhere/a.wav"), ("folder", "elsewhere")])
def test_a_link_that_leads_outside_is_refused(tmp_path, link, target):
    (tmp_path / "elsewhere").mkdir()
    Wav(dc(10)).write(tmp_path / "elsewhere" / "a.wav")
    project = write_project(tmp_path / "wwise", sound("a"), sound("s", "folder\\a.wav"), other=dc(10))
    try:
        (tmp_path / "wwise/Originals/SFX" / link).symlink_to(tmp_path / target)
    except OSError:
        pytest.skip("this system makes no links")
    with pytest.raises(akpy.AkError, match=r"Unit\.wwu:\d+: .* leads outside the project; put a copy"):
        Import(project, tmp_path / "out")


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (None, "is not in the project"),
        ("version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        ("no audio at all", "is not WAV"),
    ],
)
def test_the_real_file_mends_a_placeholder_with_its_trim(imported, engine_of, content, reason):
    long, short = (
        item("Sound", name, source("a.wav", TrimBegin=start, TrimEnd=start + 0.05))
        for name, start in [("long", 2), ("short", 0.1)]
    )
    result = imported(
        long, short, event("go", "long"), files={"Originals/SFX/a.wav": content} if content else {}
    )
    placeholder = result.folder / "Originals/SFX/a.wav"
    assert reason in result.report.partition("## Missing audio")[2]
    assert result.text.count("# PLACEHOLDER") == 2
    assert placeholder.stat().st_size < 4000
    assert not play(engine_of(result), 3000).any()
    warnings = check(result.folder)
    assert [(each.severity, "silent placeholder" in each.message) for each in warnings] == [
        ("warning", True)
    ] * 2

    Wav(dc(3 * 48_000)).write(placeholder)
    assert not check(result.folder)
    assert sum(length for level, length in runs(play(engine_of(result), 3000)) if level) == pytest.approx(
        2400, abs=2
    )

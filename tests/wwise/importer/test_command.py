"""`akpy import-wwise`, and what it refuses."""

import errno
import os
import shutil
import sys

import pytest

from akpy.cli import main
from tests.rig import dc
from tests.wwise.importer.wwu import event, guid, item, sound, work_unit, write_project

UNIT = "Things/Default Work Unit.wwu"


@pytest.fixture
def project(tmp_path):
    return write_project(tmp_path / "wwise", sound("a"), sound("b"), event("go", "a", "b"), a=dc(480))


@pytest.fixture
def run(capsys):
    def command(*arguments):
        with pytest.raises(SystemExit) as exit_info:
            main(list(map(str, arguments)))
        return exit_info.value.code, "".join(capsys.readouterr())

    return command


@pytest.fixture
def refusal(run, tmp_path):
    """Give the message of an import that fails, and that leaves all files as they were."""

    def message(source, out=tmp_path / "out", *options):
        before = snapshot(tmp_path)
        status, output = run("import-wwise", source, "-o", out, *options)
        assert status == 1, output
        assert snapshot(tmp_path) == before
        return output

    return message


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("by_folder", [False, True])
def test_an_import_warns_of_missing_audio_and_leaves_its_source_alone(run, project, tmp_path, by_folder):
    before = snapshot(project.parent)
    out = tmp_path / "new" / "out"
    if by_folder:
        out.mkdir(parents=True)
    status, output = run("import-wwise", project.parent if by_folder else project, "-o", out)
    assert status == 0
    assert "warning: placeholders stand for 1 missing audio file" in output
    assert "5 of 5 objects and actions came across (100 %)" in output
    assert sorted(path.name for path in out.iterdir()) == ["Originals", "Things", "import-report.md"]
    assert snapshot(project.parent) == before
    assert run("build", out, "-o", tmp_path / "banks")[0] == 0


def test_a_missing_file_is_counted_once_and_named_in_the_report(run, tmp_path):
    project = write_project(tmp_path / "wwise", sound("a", "wind.wav"), sound("b", "Wind.wav"))
    assert "for 1 missing audio file\n" in run("import-wwise", project, "-o", tmp_path / "out")[1]
    assert "of Sound b: `Originals/SFX/wind.wav`" in (tmp_path / "out" / "import-report.md").read_text()


def test_an_output_that_is_in_use_is_refused(refusal, project, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / ".keep").write_text("mine")
    assert "is not empty, and nothing in it was changed" in refusal(project, tmp_path / "mine")
    assert "is not empty" in refusal(project, tmp_path / "new" / ".." / "mine")
    assert "is a file" in refusal(project, tmp_path / "mine" / ".keep")
    assert "is inside the Wwise project" in refusal(project, project.parent / "out")


def test_a_full_disk_leaves_nothing_behind(refusal, project, monkeypatch):
    def full(*paths):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(shutil, "copyfile", full)
    assert "that has room" in refusal(project)


def test_what_is_no_project_is_refused(refusal, project, tmp_path):
    assert "does not exist" in refusal(tmp_path / "other.wproj")
    assert "is no Wwise project" in refusal(project.parent / UNIT)
    assert "holds no .wproj files" in refusal(project.parent / "Things")
    assert "no platform named 'Amiga'; use one of: Mac, Windows" in refusal(
        project, tmp_path / "out", "--platform", "Amiga"
    )


def test_a_project_file_without_its_folders_is_refused(refusal, project):
    (project.parent / UNIT).unlink()
    assert "holds no work units" in refusal(project)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_work_unit_whose_name_is_not_text_is_refused(refusal, project):
    (project.parent / UNIT).rename(project.parent / os.fsdecode(b"caf\xe9.wwu"))
    assert "rename the file" in refusal(project)


def _laughs():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    return f'<!DOCTYPE WwiseDocument [<!ENTITY e0 "ha">{entities}]>\n<WwiseDocument>&e9;</WwiseDocument>'


def _deep(depth):
    inner = ""
    for number in range(depth):
        inner = item("ActorMixer", f"level{number}", inner)
    return work_unit(inner)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<WwiseDocument>\n<Events>\n</WwiseDocument>", ":3:3: the XML is broken (mismatched tag); mend it"),
        ("", ":1:1: the XML is broken (no element found)"),
        ("<WwiseDocument>&what;</WwiseDocument>", ":1:16: the XML is broken (undefined entity)"),
        (_laughs(), "a DOCTYPE can declare entities, which akpy does not expand"),
        ('<!DOCTYPE a SYSTEM "game.wproj"><WwiseDocument/>', "a DOCTYPE can declare entities"),
        ('<?xml version="1.0" encoding="klingon"?><WwiseDocument/>', "save it as UTF-8"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "run `git lfs pull`"),
        ("<html/>", "not a document of Wwise's"),
        ("<WwiseDocument>" + "<a>" * 500, "nested more than 400 deep"),
        (_deep(150), "nested more than 100 deep"),
        (f"<WwiseDocument><AudioObjects>{sound('a')}</AudioObjects></WwiseDocument>", "in a later Wwise"),
        (work_unit(sound("a", Volume="loud")), "'loud' is not a number"),
        (work_unit(sound("a", Volume="nan")), "'nan' is not a number"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_work_unit_is_named_with_the_cure(refusal, project, content, message):
    (project.parent / UNIT).write_text(content)
    output = refusal(project)
    assert message in output and str(project.parent / UNIT) in output


@pytest.mark.parametrize("file", ["..\\..\\..\\secret.wav", "../../../secret.wav", "C:\\secret.wav", "{}"])
def test_audio_outside_the_project_is_refused(refusal, tmp_path, file):
    (tmp_path / "secret.wav").write_bytes(b"RIFF")
    output = refusal(write_project(tmp_path / "wwise", sound("a", file.format(tmp_path / "secret.wav"))))
    assert "outside the project" in output and "Default Work Unit.wwu:" in output


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege on Windows")
@pytest.mark.parametrize("link", ["Originals/SFX/b.wav", "Things/More.wwu", "Elsewhere"])
def test_a_link_out_of_the_project_is_refused(refusal, project, tmp_path, link):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside" / "file").write_text(work_unit())
    (project.parent / link).symlink_to(tmp_path / "outside" / ("file" if "." in link else ""))
    assert "outside the project" in refusal(project)


def test_work_units_that_hold_each_other_are_imported(run, tmp_path):
    def unit(name, other):
        stub = f'<WorkUnit Name="{other}" ID="{guid(other)}" PersistMode="Reference"/>'
        return work_unit(stub, event(f"in_{name}"), name=name, key=name, attributes='PersistMode="Nested"')

    files = {"Events/a.wwu": unit("a", "b"), "Events/b.wwu": unit("b", "a")}
    status, output = run(
        "import-wwise", write_project(tmp_path / "wwise", files=files), "-o", tmp_path / "out"
    )
    assert status == 0 and "2 of 2 objects" in output

"""However a project is laid out, formatting keeps its banks and comments, and is done after one pass."""

import re
import shutil
import wave

import pytest

import akpy
from akpy.dsl import load_project
from akpy.dsl.formatting import format_text
from tests.cli import command
from tests.dsl.formatting.scrambling import Scrambler
from tests.dsl.projects import audio_named_in
from tests.shared import ROOT, SHARED, needs_shared


def examples_in(page):
    return re.findall(r"^```ak\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


PAGES = [page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if examples_in(page)]
PROJECTS = sorted(
    {path.parent for top in ("authoring", "banks/reference") for path in ROOT.glob(f"{top}/*/*.ak")}
)


def formatted(text):
    once = format_text(text)
    assert format_text(once) == once
    assert re.findall(r"# note.*", once) == re.findall(r"# note.*", text)
    return once


def layouts(text):
    return [text, *(Scrambler(seed, breaks).scramble(text) for seed, breaks in enumerate((0, 0.15, 0.7)))]


def banks_of(project, out):
    akpy.build(project, out)
    return {path.relative_to(out): path.read_bytes() for path in out.rglob("*") if path.is_file()}


def check_project(folder, out):
    before = banks_of(folder, out)
    assert len(before) >= 2
    for path in folder.glob("*.ak"):
        path.write_text(formatted(Scrambler(1, 0.3).scramble(path.read_text("utf-8"))), "utf-8")
    assert banks_of(folder, out) == before


def check_example(folder, text):
    """Some examples lean on others. Those must keep their errors, and all that was understood."""

    def loaded(layout):
        (folder / "main.ak").write_text(layout, encoding="utf-8")
        result = load_project(folder)
        return result.project, sorted(re.sub(r"\d+", "", each.message) for each in result.diagnostics)

    for name in audio_named_in(text):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with wave.open(str(folder / name), "wb") as file:
            file.setparams((1, 2, 8000, 0, "NONE", ""))
            file.writeframes(bytes(2 * 8000 * 20))
    folder.mkdir(exist_ok=True)
    before = loaded(text)
    for layout in layouts(text):
        assert loaded(formatted(layout)) == before
    if not before[1]:
        (folder / "main.ak").write_text(text, encoding="utf-8")
        check_project(folder, folder / ".banks")


@pytest.fixture(scope="module")
def copies(tmp_path_factory):
    folder = tmp_path_factory.mktemp("copies")
    for top in {project.parent for project in PROJECTS}:
        shutil.copytree(top, folder / top.name)
    return folder


@pytest.mark.parametrize("project", PROJECTS, ids=lambda path: path.name)
def test_a_project_keeps_its_banks(project, copies, tmp_path):
    check_project(copies / project.parent.name / project.name, tmp_path)


def test_a_new_project_is_in_shape_and_keeps_its_banks(tmp_path, capsys):
    assert command.akpy(capsys, "new", tmp_path / "new").status == 0
    assert command.akpy(capsys, "fmt", "--check", tmp_path / "new").status == 0
    check_project(tmp_path / "new", tmp_path / "banks")


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.stem)
def test_the_examples_of_the_manual_keep_their_meaning(page, tmp_path):
    for number, text in enumerate(examples_in(page)):
        check_example(tmp_path / str(number), text)


@needs_shared("contract.md")
def test_the_promised_examples_keep_their_banks(tmp_path):
    language = (SHARED / "contract.md").read_text(encoding="utf-8").partition("## Python")[0]
    check_example(tmp_path, "".join(re.findall(r"^```\n(.*?)^```", language, re.S | re.M)))
    assert (tmp_path / ".banks/forest.bnk").exists()

"""Runs the examples of the manual, and holds it to the public names."""

import inspect
import re
import shlex
import shutil
from pathlib import Path

import pytest

import akpy
from akpy.cli import cli
from akpy.engine import assembly
from akpy.engine.output.silent import SilentOutput
from tests.cli import command
from tests.shared import ROOT, SHARED, needs_shared
from tests.system.children import warm_cache


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks_of(text):
    return re.findall(r"^```(\w*)\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


@pytest.fixture
def empty_folder(tmp_path, monkeypatch, caplog):
    """The examples run in a folder of their own, with every device replaced by "none"."""
    monkeypatch.setenv("AKPY_CACHE_DIR", warm_cache(tmp_path / "cache"))
    monkeypatch.setattr(assembly, "_open_output", lambda core, *_: SilentOutput(core.director.mixer))
    monkeypatch.chdir(tmp_path)
    yield
    # An exception in a callback is only logged.
    assert [record for record in caplog.get_records("call") if record.levelname == "ERROR"] == []


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkout")
    for project in {path.parent for path in (ROOT / "authoring").glob("*/*.ak")}:
        shutil.copytree(project, folder / "authoring" / project.name)
        akpy.build(project, folder / "banks" / project.name)
    return folder


@pytest.fixture
def checkout(empty_folder, built):
    shutil.copytree(built, Path(), dirs_exist_ok=True)


def run_commands(capsys, script):
    for line in script.splitlines():
        status, _, err = command.akpy(capsys, *shlex.split(line)[1:])
        assert (status, err) == (0, ""), line


def run_python(text):
    examples, names = [code for kind, code in blocks_of(text) if kind == "python"], {}
    assert examples
    for code in examples:
        exec(code, names)
        if isinstance(names.get("engine"), akpy.Engine):
            names["engine"].close()


@pytest.mark.parametrize("page", ["README.md", "docs/api.md", "docs/captures.md", "docs/hot-reload.md"])
def test_the_python_examples_run(checkout, page):
    run_python(text_of(page))


@needs_shared("contract.md")
def test_the_promised_python_examples_run(checkout, capsys):
    run_python((SHARED / "contract.md").read_text(encoding="utf-8"))
    assert capsys.readouterr().out.startswith("EndInfo(frame=")


def test_the_commands_of_the_manual_run(checkout, capsys):
    run_commands(capsys, "".join(code for kind, code in blocks_of(text_of("docs/cli.md")) if kind == "sh"))
    assert sorted(path.name for path in Path().glob("*.*")) == ["boy.json", "boy.wav", "wind.wav"]


def test_the_examples_of_storage_run(checkout, capsys):
    text = text_of("docs/storage.md")
    run_python(text)
    examples = dict(blocks_of(text))
    run_commands(capsys, examples["sh"])
    Path("authoring/forest/forest.ak").write_text(examples["ak"])
    assert akpy.build("authoring/forest", "banks/forest").warnings == ()


def test_the_readme_lists_every_page_of_the_manual():
    listed = re.findall(r"\(docs/([\w-]+\.md)\)", text_of("README.md").partition("## Manual")[2])
    assert sorted(listed) == sorted(page.name for page in ROOT.glob("docs/*.md"))


@pytest.mark.parametrize("name", akpy.__all__)
def test_every_public_name_member_and_parameter_is_documented(name):
    thing, text = getattr(akpy, name), text_of("docs/api.md") + text_of("docs/music-in-the-game.md")
    if inspect.isclass(thing):
        assert f"`{name}`" in text_of("docs/api.md")
        (text,) = re.findall(rf"^#+ `{name}`\n(.*?)(?=^#|\Z)", text, re.DOTALL | re.MULTILINE)
        members = {
            key: getattr(thing, key) for key in dir(thing) if key[0] != "_" and key not in dir(Exception)
        }
    else:
        members = {name: thing}
    functions = [member for member in members.values() if inspect.isfunction(member)]
    if name == "Engine":
        # Its `post_event` has the parameters of a game object's.
        functions = [thing.__init__, *set(functions) - {thing.post_event}]
    parameters = {word for function in functions for word in inspect.signature(function).parameters}
    documented = set(re.findall(r"\w+", " ".join(re.findall("`(.*?)`", text))))
    assert (members.keys() | parameters) - {"self"} - documented == set()


@pytest.mark.parametrize("name", cli.commands)
def test_every_command_and_option_is_documented(name):
    options = {flag for option in cli.commands[name].params for flag in option.opts if flag.startswith("--")}
    text = text_of("docs/cli.md")
    assert f"| `akpy {name}" in text
    assert options - set(re.findall(r"--[a-z-]+", text)) == set()

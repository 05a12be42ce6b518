"""Runs the examples of the pages for those who move over, and holds them to the public names."""

import importlib.util
import inspect
import re
import shutil
from pathlib import Path

import pytest

import akpy
from akpy import wwise
from akpy.wwise.constants import MEMBERS
from tests.rig import hear, tone
from tests.shared import ROOT
from tests.system.test_docs import blocks_of, empty_folder, run_python, text_of  # noqa: F401

pytestmark = pytest.mark.usefixtures("empty_folder")

# With no window there is no camera, so one is made.
WINDOWLESS = """None
from panda3d.core import loadPrcFileData
loadPrcFileData("", "audio-library-name null")
base = ShowBase(windowType="none")
base.camera = base.render.attachNewNode("camera")"""


def write_project(page):
    Path("sounds").mkdir()
    Path("sounds/sounds.ak").write_text(dict(blocks_of(text_of(page)))["ak"])


def test_the_examples_of_the_layer_run(capsys):
    text = text_of("docs/wwise.md")
    write_project("docs/wwise.md")
    akpy.build("sounds", "banks")
    run_python(text)
    assert capsys.readouterr().out == dict(blocks_of(text))["text"]


def test_every_name_call_and_parameter_of_the_layer_is_documented():
    calls = {name: getattr(wwise.AkSoundEngine, name) for name in dir(wwise.AkSoundEngine) if name[0] != "_"}
    parameters = {
        word for call in filter(callable, calls.values()) for word in inspect.signature(call).parameters
    }
    documented = set(re.findall(r"\w+", " ".join(re.findall("`(.*?)`", text_of("docs/wwise.md")))))
    names = (set(wwise.__all__) - set(MEMBERS)) | calls.keys() | parameters
    # These three gather other arguments.
    assert names - documented == {"more", "options", "place"}


@pytest.mark.parametrize(("library", "module"), [("pygame.mixer", "pygame"), ("Panda3D", "panda3d")])
def test_a_game_runs_before_and_after_its_move(monkeypatch, library, module):
    if not importlib.util.find_spec(module):
        pytest.skip(f"{module} is not installed")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    write_project("docs/migrating.md")
    shutil.copytree(ROOT / "authoring" / "forest" / "audio", "sounds/audio")
    section = text_of("docs/migrating.md").split(f"## From {library}")[1].split("\n## ")[0]
    before, after = (code for _, code in blocks_of(section))
    for code in before, after:
        exec(code.replace("ShowBase()", WINDOWLESS), names := {})
        if "base" in names:
            names["base"].destroy()
    assert names["feet"].position == {"pygame": (220, 240, 0), "panda3d": (3, 4, 0)}[module]
    names["engine"].close()


@pytest.mark.parametrize(("module", "kind"), [("pygame", "Vector2"), ("panda3d.core", "LPoint3f")])
def test_the_vectors_of_those_libraries_are_positions(start, module, kind):
    vector = getattr(pytest.importorskip(module), kind)
    text = "attenuation even { volume by distance { 0 m: 0 dB, 10 m: -96 dB } }"
    engine = start(text + '\nsound a "a.wav" { attenuation = even }\nevent a { play a }', a=tone(4800))
    place, own = vector(*(3, 4, 0)[: len(vector())]), engine.game_object()
    engine.set_positions([own], [place])
    own.post_event("a")
    assert wwise.AkSoundEngine.SetObjectPosition("boy", place, place) == 1
    wwise.AkSoundEngine.PostEvent("a", "boy")
    assert hear(engine, 4800).max() == pytest.approx(0.5, abs=1e-4)

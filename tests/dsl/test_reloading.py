"""A project that is loaded again from memory must be the one that a fresh load gives."""

import random
import shutil

import pytest

from akpy.dsl import load_project
from akpy.dsl.disk import Disk
from akpy.dsl.loader import Reloader
from akpy.graph.registry import forget_module, node
from tests.dsl.projects import EXAMPLES, audio_named_in, write
from tests.shared import ROOT

TEXT = """
parameter speed { range = 0 .. 10 }
switch_group floor { wood, stone }
bus sfx { volume = -3 dB }
aux_bus hall { }
sound a "a.wav" { bus = sfx, send hall }
random pick { a, sound b "b.wav" }
switch step by floor { case wood: a, case stone: b }
event go { play pick, set speed = 9 }
event again { post go, reset playlist pick }
sound alone "c.wav"
event last { play alone }
event british { play a }
graph inner { output x = time * 2 }
graph outer { wave(pick, gain: inner()), post_event(again) }
graph apart { wave("c*.wav") }
"""

MUSIC_AND_GRAPHS = {
    "segments.ak": """
segment calm { tempo = 120 bpm, exit = 1 bar, track { "a.wav" } }
segment loud { tempo = 130 bpm, exit = 3 bars, track { alone } }
""",
    "music.ak": """
state_group mood { easy, tense }
playlist tune { calm, loud }
music_switch score by mood {
    case easy: calm
    case tense: tune
}
event music { play score, post last }
""",
    "graphs.ak": """
graph level { output y = inner() + speed / 13 }
graph shot {
    wave(pick, gain: level())
    post_event(music)
}
blend both { shot, apart }
event fire { play both, stop score }
""",
}


class Project:
    def __init__(self, folder):
        self.folder, self.disk = folder, Disk(folder)
        self.reloader = Reloader(self.disk)
        self.first = self.reloader.load()

    def save(self, path, text):
        path.write_text(text, encoding="utf-8")
        self.disk.refresh([path, path.parent])
        again, fresh = self.reloader.load(), load_project(self.folder)
        assert again.diagnostics == fresh.diagnostics, text
        assert (again.project, again.places) == (fresh.project, fresh.places), text
        assert again.extensions == fresh.extensions, text
        return again


@pytest.fixture
def project(tmp_path):
    write(tmp_path, {"main.ak": TEXT, "a.wav": b"", "b.wav": b"", "c.wav": b""})
    project = Project(tmp_path)
    assert project.first.diagnostics == ()
    return project


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("0 .. 10", "0 .. 5"),
        ("wood, stone", "wood, rock"),
        ("bus sfx", "aux_bus sfx"),
        ("bus sfx", "bus SFX"),
        ("aux_bus hall", "bus hall"),
        ('sound a "a.wav" { bus = sfx, send hall }', "group a { }"),
        ("sound b ", "sound B "),
        ("sound b ", "sound alone "),
        ("random pick", "blend pick"),
        ("play pick", "post again"),
        ("event go", "event gone"),
        ("{ play alone }", "{ }"),
        ("time * 2", "time * 3"),
        ("aux_bus hall { }", "aux_bus hall { }\nparameter time"),
        ("output x = time * 2", "output x = on_stop"),
        ('sound b "b.wav"', "silence b"),
        ("gain: inner()", "gain: inner() / inner()"),
        ("event go {", "event bucconidae { }\nevent go {"),
    ],
)
def test_an_edit_reaches_the_declarations_that_depend_on_it(project, old, new):
    path = project.folder / "main.ak"
    edited = project.save(path, TEXT.replace(old, new))
    assert (edited.project, edited.diagnostics) != (project.first.project, ())
    project.save(path, "\n" + TEXT.replace(old, new))
    assert project.save(path, TEXT).project == project.first.project


def test_declarations_that_an_edit_does_not_reach_are_not_read_again(project):
    text = "# New\n" + TEXT.replace("-3 dB", "-4 dB")
    again = project.save(project.folder / "main.ak", text).project
    text = text.replace("a, sound b", "sound b")
    last = project.save(project.folder / "main.ak", text).project
    assert last.objects["alone"] is again.objects["alone"]
    assert last.events["last"] is again.events["last"]
    assert last.objects["apart"] is again.objects["apart"]


@pytest.mark.parametrize("line", ["event e { play nobody }", "event e { play = ", "event sound { }"])
def test_an_error_or_a_name_that_is_a_keyword_leaves_other_files_unread(project, line):
    path = project.folder / "other.ak"
    for text in (line, f"\n{line}", ""):
        objects = project.save(path, text).project.objects
        assert all(objects[key] is project.first.project.objects[key] for key in ("alone", "inner"))


def test_graphs_are_read_again_when_the_nodes_change(project):
    def time(offset: float) -> float:
        return offset

    path = project.folder / "main.ak"
    try:
        node(time)
        assert "is a node, not a wire" in project.save(path, TEXT).diagnostics[0].message
    finally:
        forget_module(__name__)
    assert project.save(path, TEXT).project == project.first.project


def edited(text, chance):
    lines = text.split("\n")
    at = chance.randrange(len(lines))
    words = lines[at].split(" ")
    spot = chance.randrange(len(words))
    match chance.randrange(7):
        case 0:
            del lines[at]
        case 1:
            lines.insert(at, chance.choice(["", "# note", chance.choice(lines)]))
        case 2:
            del lines[at:]
        case 3:
            lines[at] = lines[at].replace("1", "2").replace("3", "1")
        case 6:
            cut = chance.randint(0, len(lines[at]))
            lines[at] = lines[at][:cut] + chance.choice('{}(",=') + lines[at][cut:]
        case kind:
            words[spot] = words[spot].upper() if kind == 4 else chance.choice(text.split())
            lines[at] = " ".join(words)
    return "\n".join(lines)


def shake(folder, edits):
    project, chance, good = Project(folder), random.Random(1), {}
    for _ in range(edits):
        path = chance.choice(sorted(folder.glob("*.ak")))
        text = path.read_text(encoding="utf-8")
        good.setdefault(path, text)
        if not project.save(path, edited(text, chance)).diagnostics and path.read_text("utf-8").strip():
            good.clear()
        elif chance.random() < 0.7:  # or else the next edit meets a broken project
            while good:
                project.save(*good.popitem())


def test_random_edits_of_the_manuals_examples(tmp_path):
    for number, text in enumerate([TEXT, *EXAMPLES]):
        write(tmp_path / str(number), {"main.ak": text, **dict.fromkeys(audio_named_in(text), b"")})
        shake(tmp_path / str(number), 6)


def test_random_edits_of_a_project_with_an_extension(tmp_path):
    shake(shutil.copytree(ROOT / "banks/reference/v1-mix-project", tmp_path / "project"), 12)


def test_random_edits_of_music_and_graphs_that_use_each_other_across_files(tmp_path):
    write(tmp_path, {"main.ak": TEXT, **MUSIC_AND_GRAPHS, "a.wav": b"", "b.wav": b"", "c.wav": b""})
    assert load_project(tmp_path).diagnostics == ()
    shake(tmp_path, 50)

"""Each fault of a designer's is one error, on its line, with its cure."""

import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from akpy.builder.attachments import with_attachments
from akpy.dsl import load_project
from tests.dsl.projects import load, only, write
from tests.playdead.stage import FOLEY, SIGNALS, VOICE
from tests.playdead.test_scenes import WORLD

BASE = (
    FOLEY
    + VOICE
    + """
    character c {
        voice = v, surfaces = surface
        matrix {
            |     | walk | run |
            | any | tap  | tap |
        }
    }
    segment storm "wind.wav" { exit = 2 s, cue blow = 1 s }
    event prepare_spawn_p { play tap }, event spawn_p { play tap }
    event prepare_spawn_q { play tap }, event spawn_q { play tap }
    """
)

#: A `^` marks the place of the error.
IN_A_CHARACTER = [
    ("animation a { frames = 9, 0: matrix ^wlak }", "no matrix key named 'wlak'; did you mean 'walk'?"),
    ("animation a { frames = 9, 0: custom ^tapp }", "no event named 'tapp'; did you mean 'tap'?"),
    ("animation a { frames = 9, 0: ^custon tap }", "did you mean 'custom'?"),
    ("animation a { frames = 9, 0: ^custom }", "expected the name of an event"),
    ("animation a { frames = 9, ^10: custom tap }", "from 0 to 9"),
    ("animation a { frames = 9, loop = true, ^9: custom tap }", "is frame 0 again"),
    ("animation a { frames = 9, 0: ^footstep walk }", "needs its foot"),
    ("animation a { frames = 9, 0: footstep walk { foot = ^rigt } }", "did you mean 'right'?"),
    ("animation a { frames = 9, 0: matrix walk { ^foot = left } }", "has no property 'foot'"),
    ("animation a { frames = 9, layers = air or ^mud }", "expected ground, water or air"),
    ("animation a { frames = 9, ^custom tap }", "'frame: kind name'"),
    ("animation ^a { 0: custom tap }", "has no length"),
    ("animation a { frames = ^0 }", "out of range"),
    ("animation a { frames = 9 }, animation ^A { frames = 9 }", "already declared"),
    ("matrix {\n| | a | b |\n| any | tap | tap |\n^| a | tap |\n}", "has 2 cells, and the first has 3"),
    ("matrix {\n| | a |\n^| any | tap | |\n}", "remove the extra '|'"),
    ("matrix {\n| | a |\n^any | tap\n}", "a '|' before and after each"),
    ("matrix {\n^a\tb\n}\nanimation x { frames = 1, 0: matrix b }", "a '|' before and after each"),
    ("matrix {\n| ^a | b |\n| any | tap |\n}", "starts with an empty cell"),
    ("matrix {\n| | a |\n| any | ^tip |\n}", "no event named 'tip'"),
    ("matrix {\n| | a |\n| any | tap |\n| ^wlak | tap |\n}", "no matrix key named 'wlak'"),
    ("matrix {\n| | a |\n| any | tap |\n| ^any | tap |\n}", "already a row"),
    ("matrix {\n| | a |\n| any ^| |\n}", "has no default"),
    ("^matrix {\n| | a |\n| a | tap |\n}", "add a row that starts with '| any |'"),
    ("matrix {\n| | ^walk |\n| any | tap |\n}", "already declared"),
    ("matrix {\n| | a |\n^|---|---|\n| any | tap |\n}", "needs no line"),
    ("wetness { ^pudle: 100 % }", "did you mean 'puddle'?"),
    ("wetness { puddle: ^120 % }", "out of range"),
    ("wetness { parameter = ^damp }", "no parameter named 'damp'"),
    ("wetness { drying = ^0 s }", "out of range"),
    ("wetness, ^wetness", "keep one"),
    ("configuration a { emotion = ^afriad }", "did you mean 'afraid'?"),
    ("configuration a { emotion = calm -> ^sad after 1 s }", "use calm, afraid or angry"),
    ("configuration a { emotion = calm -> ^angry }", "'calm -> angry after 5 s'"),
    ("configuration a { theme = ^hooded }", "use bare or masked"),
    ("configuration a { action = ^swim }", "use normal or climb"),
    ("configuration a { clamp = ^80..20 }", "write '20 .. 80'"),
    ("configuration a { clamp = 0..10 -> ^9..1 over 1 s }", "write '1 .. 9'"),
    ("configuration a { clamp = 0..^101 }", "from 0 to 100"),
    ("configuration a { clamp = 0..10 -> ^0..20 }", "how long the morph takes"),
    ("configuration a { clamp = 0..10 ^over }", "expected a time"),
    ("configuration a { volume = ^3 dB }", "from -12 dB to 0 dB"),
    ("box ^a { emotion = calm }", "has no extent"),
    ("box a { x = ^2 m .. 1 m }", "from low to high"),
    ("box a { x = ^2 m }", "needs some width"),
    ("box a { x = ^1 .. 2 m }", "needs a unit"),
    ("box a { x = 1 m .. 2 m, ^on = exit, emotion = calm }", "need a 'kill_delay'"),
    ("box a { x = 1 m .. 2 m, apply = ^b }", "no configuration named 'b'"),
    ("box a { x = 1 m .. 2 m, send = ^b }", "no signal named 'b'"),
    ("box a { x = 1 m .. 2 m, scene = ^b }", "no scene named 'b'"),
    ("box a { x = 1 m .. 2 m, clamp by ^y { 0 %: 0..1, 9 %: 0..2 } }", "no ends along y"),
    ("box a { x = 1 m .. 2 m, clamp by x { 9 %: 0..1, ^0 %: 0..2 } }", "must rise"),
    ("box a { x = 1 m .. 2 m, clamp by x { 0 %: 0..1, 9 %: ^5..2 } }", "from low to high"),
    ("box a { x = 1 m .. 2 m, clamp = 0..5, ^clamp by x { 0 %: 0..1, 9 %: 0..2 } }", "already has a clamp"),
    ("state_machine m { state a { at cue ^blwo: a } }", "no cue named 'blwo'; did you mean 'blow'?"),
    ("state_machine ^m", "has no state"),
    ("state_machine m { state calm { on go: ^clam } }", "did you mean 'calm'?"),
    ("state_machine m { state a { on go: a, ^on go: a } }", "an earlier rule"),
    ("state_machine m { state a { after ^0 s: a } }", "out of range"),
    ("state_machine m { state a { at ^-1 s: a } }", "out of range"),
    ("state_machine m { state a { at 1 s: a, at 2 s: a, ^at 1000 ms: a } }", "an earlier rule"),
    ("^animaton a { frames = 9 }", "one of animation, matrix"),
]

ELSEWHERE = [
    (
        "character d { voice = ^tap, box a { x = 0 m .. 1 m, emotion = sad } }",
        "tap_direction { inhale, exhale }",
    ),
    ("character d { ^configuration a { emotion = calm } }", "has no voice to direct"),
    ("character d { animation a { frames = 1, 0: custom tap { ^voice = true } } }", "has no voice"),
    ("character d { wetness { ^puddle: 9 % } }", "has no surfaces"),
    ("character d { surfaces = ^effort }", "follows the parameter"),
    (
        "switch_group tap_direction { inhale, exhale }\n"
        "character d { voice = tap, configuration a { volume = ^0 dB } }",
        "declare the parameter 'tap_volume'",
    ),
    ("world w { scene s { savepoint p, start = ^wind } }", "no event named 'wind'"),
    ("world w { scene s { savepoint p, bank = ^cave } }", "no bank named 'cave'"),
    ("event spawn_r { play tap }, world w { scene s { savepoint ^r } }", "event named 'prepare_spawn_r'"),
    ("world w { scene s { savepoint p }, scene t { savepoint ^p } }", "already declared"),
    ("world w { scene ^s }", "add a place to spawn"),
    ("world ^w", "has no scene"),
]

CASES = [*((f"character c {{\n{text}\n}}", message) for text, message in IN_A_CHARACTER), *ELSEWHERE]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("language")
    names = [*SIGNALS, "drone", "wind", "birds", "grain"]
    write(path, {"base.ak": BASE, **{f"{name}.wav": b"" for name in names}})
    return path


@pytest.mark.parametrize(("text", "message"), CASES, ids=[message for _, message in CASES])
def test_a_fault_is_one_error_at_its_place(folder, text, message):
    text = f"use playdead\n{text}"
    error = only(load(folder, text.replace("^", ""), audio=()))
    before = text[: text.index("^")].split("\n")
    assert message in error.message
    assert (error.place.line, error.place.column) == (len(before), len(before[-1]) + 1)


def test_an_event_that_a_scene_cannot_post_is_a_warning(folder):
    text = """use playdead
        bank cave { tap }
        world w { scene s { savepoint p, bank = cave, stop = tap }, scene t { savepoint q, start = tap } }"""
    assert "loaded during the scene 't'" in only(load(folder, text, audio=()), "warning").message


@pytest.mark.parametrize(
    ("items", "cure"),
    [
        ("animation a { frames = 9, wet = true, 0: custom tap, 1: custom tap }", "'wetness { event = "),
        ("configuration a { clamp = 0..9 }, configuration b { clamp = 0..9 }", "'parameter tap_intensity {"),
        ("box a { x = 1 m .. 2 m, clamp by x { 0 %: 0..1, 9 %: 0..2 } }", "'parameter tap_intensity {"),
    ],
)
def test_a_setting_that_would_do_nothing_is_one_warning(folder, items, cure):
    text = "use playdead\nswitch_group tap_direction { inhale, exhale }\n"
    text += f"character d {{ voice = tap, {items} }}"
    assert cure in only(load(folder, text, audio=()), "warning").message


def test_the_data_do_not_depend_on_files_line_ends_or_tabs(tmp_path):
    parts = [
        "matrix {\n|     | a    | b    |\n| any | none | none |\n| a   |      | none |\n}",
        "animation y { frames = 1 }",
        "animation x { frames = 2, 0: matrix b }",
    ]
    files = [f"use playdead\ncharacter c {{\n{part}\n}}\n" for part in parts]
    write(tmp_path / "one", {"all.ak": "".join(files)})
    odd = (re.sub(" +", "\t", text).replace("\n", "\r\n") for text in reversed(files))
    write(tmp_path / "many", {f"{index}.ak": text for index, text in enumerate(odd)})
    (one,), (many,) = (load_project(tmp_path / name).extensions for name in ("one", "many"))
    assert one.record == many.record and len(one.record.characters[0].animations) == 2


SAMPLES = [
    re.findall(r"-?[\d.]*\d(?: ?(?:dB|m?s|m|%))?|\w+|\.\.|->|\S|\n", t.replace("^", "")) for t, _ in CASES
]
SAMPLES.append(re.findall(r'"[^"]*"|\d+(?: [m%])?|\w+|\.\.|\S|\n', WORLD))
PIECES = sorted({piece for sample in SAMPLES for piece in sample} | {"", "`any`", "forever", "exit"})


@settings(
    max_examples=120, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(
    sample=st.sampled_from(SAMPLES),
    edits=st.lists(st.tuples(st.integers(0, 999), st.integers(0, 2), st.sampled_from(PIECES)), max_size=3),
)
def test_no_damage_to_the_text_makes_the_extension_fail(folder, sample, edits):
    pieces = list(sample)
    for position, removed, piece in edits:
        start = position % len(pieces)
        pieces[start : start + removed] = [piece]
    loaded = with_attachments(load(folder, "use playdead\n" + " ".join(pieces), audio=()))
    assert [each.message for each in loaded.diagnostics if "the extension 'playdead'" in each.message] == []

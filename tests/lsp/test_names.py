"""Definition, references and rename."""

import os
import re
import shutil
from pathlib import Path

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from akpy.dsl import load_project
from tests.lsp.editor import applied, cut, offset_of, position_of
from tests.shared import ROOT

#: Without it, only a share of the names in `authoring` is renamed.
IS_THOROUGH = "AKPY_RENAME_ALL" in os.environ


def copy_without_audio(source, target):
    Path(target).write_bytes(Path(source).read_bytes() if source.endswith(".ak") else b"")


def renamed(editor, at, name):
    edit = editor.ask(types.TEXT_DOCUMENT_RENAME, types.RenameParams(**at, new_name=name))
    names = {editor.name(uri): edits for uri, edits in edit.changes.items()}
    return {name: applied(editor.text(name), edits) for name, edits in names.items()}


def test_definition_and_references_cross_files_and_ignore_case(editor):
    editor.save("b/tones.ak", "# step\r\ntone `🔔` {}, tone Step {}\r\n")
    at = editor.type("event step { play ST‸EP }\nrandom r { `step` }\nbank b { step }")
    found = editor.ask(types.TEXT_DOCUMENT_DEFINITION, types.DefinitionParams(**at))
    assert found == types.Location(
        editor.uri("b/tones.ak"), types.Range(types.Position(1, 19), types.Position(1, 23))
    )
    for with_declaration, expected in ((True, ["Step", "STEP", "`step`"]), (False, ["STEP", "`step`"])):
        params = types.ReferenceParams(**at, context=types.ReferenceContext(with_declaration))
        found = editor.ask(types.TEXT_DOCUMENT_REFERENCES, params)
        assert [cut(editor.text(editor.name(each.uri)), each.range) for each in found] == expected


@pytest.mark.parametrize(
    "marked",
    [
        '# x\nsound § "x.wav"\nevent x { play §, stop object § }\nbus x\nbank x { x }',
        "switch_group a { §, y }\nswitch_group b { x }\nevent e { set a = §, set b = x }\n"
        "switch s by a / b { case § or y / x: nothing }\ngraph g { output o = a is § }",
        "parameter p\nswitch_group a by p { 0: §, 1: y, 2: § }",
        "state_group m { §, y, transition § -> y = 1 s }\ntone x { when m is § { volume = 1 dB } }",
        "parameter §\ntone x { volume by § { 0: 0 dB } }\ngraph g { let x = 1, output o = x + parameter § }",
        "reverb §\ntone t { effect § }\nbus b { delay x }\n"
        "event e { bypass t { effect = § }, bypass b { effect = x } }",
        "tone t { delay § }\ntone u { delay x }\nevent e { bypass t { effect = § },"
        " bypass u { effect = x } }",
        "segment x { exit = 2 s, cue § = 1 s }\nsegment y { exit = 2 s, cue § = 1 s }\ntrigger t\n"
        "playlist p { x, y, stinger t: x { at = next_cue § } }",
        "tone x { marker § = 0 s, marker § = 1 ms }\ntone y { marker § = 0 s }",
        "event § { stop all }\nsegment x { exit = 2 s, post §, post § { at = 1 s } }",
        "switch_group g { a, b }\nswitch s by g { continuous = true, group { tone §, tone y }\n"
        "case a: § and y, case b: §, child § { restart = true } }",
        "graph g { let § = 1, output x = § * § }\ngraph h { let x = g().x, output o = x }",
        "graph g { input § = 1, output x = § }\ngraph h { output o = g(§: 2).x }",
        "graph g { input x = 1, output § = x }\ngraph h { let a = g(x: 2), output o = a.§ }",
        "graph § { output o = 1 }\ngraph h { output o = §() }\nevent x { play § }",
        "graph g { send(§, on_start) }\ngraph x { output o = receive(§) }",
        'languages { en, § }\nsound x "x.wav" { language § = "x.wav" }',
    ],
)
def test_a_rename_changes_all_that_means_the_same_and_nothing_else(editor, marked):
    editor.record("x.wav")
    first, *others = marked.split("§")
    for index in (0, len(others) - 1):
        at = editor.type(f"{'x'.join([first, *others[:index]])}‸x{'x'.join(others[index:])}")
        # Once it is checked, the server remembers declarations instead of reading them.
        editor.shows("main.ak")
        assert renamed(editor, at, "new name") == {"main.ak": marked.replace("§", "`new name`")}


@pytest.mark.parametrize(
    ("text", "name", "result"),
    [
        ("tone `a ‸b` {}\nevent e { play `A B` }", "c", "tone c {}\nevent e { play c }"),
        ("tone ‸a {}\nevent e { play a }", "A", "tone A {}\nevent e { play A }"),
        ("tone ‸a {}\nevent e { play a }", "`2 b`", "tone `2 b` {}\nevent e { play `2 b` }"),
        (
            "tone ‸a {}\nrandom r { a { weight = 2 } }",
            "track",
            "tone track {}\nrandom r { track { weight = 2 } }",
        ),
        ("tone ‸a {}\nevent e { play b }", "c", "tone c {}\nevent e { play b }"),
    ],
)
def test_a_new_name_is_written_as_it_must_be(editor, text, name, result):
    assert renamed(editor, editor.type(text), name) == {"main.ak": result}


@pytest.mark.parametrize(
    ("text", "name", "reason"),
    [
        ("tone ‸a {}\ntone b {}", "B", "at main.ak:2: .* already declared"),
        ("tone ‸a {}\nbus b\nevent e { stop b }", "b", "is both"),
        ("tone ‸a {}\nevent e { stop all }", "all", "main.ak:2 would then mean something else"),
        ("parameter p\ngraph g { let ‸a = 1, output o = a + p }", "p", "mean something else"),
        ("segment s { exit = 2 s, cue ‸a = 1 s, cue b = 1 s }", "b", "mean something else"),
        ("graph g {\n    let ‸a = 1\n    output o = a +\n}", "b", "main.ak:3 may hide a use"),
        ("bus ‸master {}", "main", "the language's own"),
        ("tone ‸a {}", "a`b", "no backtick"),
        ("tone ‸a {}", " ", "no backtick"),
        ("tone a { ‸volume = 1 dB }", "b", "no name here"),
    ],
)
def test_a_rename_that_would_change_the_meaning_is_refused(editor, text, name, reason):
    with pytest.raises(JsonRpcException, match=reason):
        renamed(editor, editor.type(text), name)


def test_prepare_gives_the_name_without_its_backticks(editor):
    def prepare(text):
        return editor.ask(types.TEXT_DOCUMENT_PREPARE_RENAME, types.PrepareRenameParams(**editor.type(text)))

    found = prepare("tone `a ‸b` {}")
    assert (found.placeholder, cut("tone `a b` {}", found.range)) == ("a b", "`a b`")
    assert prepare("to‸ne a {}") is None


@pytest.mark.parametrize("project", ["boy", "forest", "range", "shockwave"])
def test_renaming_any_name_of_a_real_project_leaves_it_clean(editor, project):
    shutil.copytree(ROOT / "authoring", editor.folder, dirs_exist_ok=True, copy_function=copy_without_audio)
    texts = {name: editor.text(name) for name in sorted(editor.names()) if name.startswith(f"{project}/")}
    words = [
        (name, word.start())
        for name, text in texts.items()
        for word in re.finditer(r'#.*|"[^"]*"|([^\W\d]\w*)', text)
        if word[1]
    ]
    documents = {name: editor.type(text, name)["text_document"] for name, text in texts.items()}
    done, count = set(), 0
    for name, offset in words[1 :: 1 if IS_THOROUGH else len(words) // 9]:
        at = {"text_document": documents[name], "position": position_of(texts[name], offset)}
        if (name, offset) in done:
            continue
        params = types.ReferenceParams(**at, context=types.ReferenceContext(True))
        uses = [
            (editor.name(each.uri), each.range) for each in editor.ask(types.TEXT_DOCUMENT_REFERENCES, params)
        ]
        done |= {(file, offset_of(texts[file], range_.start)) for file, range_ in uses}
        try:
            changed = renamed(editor, at, "new name") if uses else {}
        except JsonRpcException as refusal:
            # Only these may be refused: the built-in names, and those by which playdead finds others.
            old = cut(texts[uses[0][0]], uses[0][1])
            assert re.search("language's own|boy_voice|new name_|spawn_", refusal.message), old
            continue
        for file, text in changed.items():
            editor.save(file, text)
        if changed:
            count += 1
            assert sum(text.count("`new name`") for text in changed.values()) == len(uses)
            assert load_project(editor.folder / project).diagnostics == ()
        for file in changed:
            editor.save(file, texts[file])
    assert count

from lsprotocol import types

from akpy import builder
from tests.lsp.editor import cut


def test_the_diagnostics_are_those_of_check(editor):
    editor.record("a.wav")
    editor.save("noise.wav", "no audio")
    text = 'sound a "a.wav" { trim_start = 2 s }\nsound b "noise.wav" { volume = 900 dB }\nevent e {}\n'
    editor.save("main.ak", text)
    editor.type(text)
    expected = builder.check(editor.folder)
    found = editor.shows("main.ak", *(each.message for each in expected))
    assert [(each.range.start.line + 1, each.range.start.character + 1) for each in found] == [
        (each.place.line, each.place.column) for each in expected
    ]
    assert [cut(text, each.range) for each in found] == ['"a.wav"', '"noise.wav"', "900 dB", "e"]
    assert [each.severity for each in found[2:]] == [
        types.DiagnosticSeverity.Error,
        types.DiagnosticSeverity.Warning,
    ]


def test_unsaved_text_counts_in_other_files_until_it_is_closed(editor):
    editor.save("main.ak", "tone beep {}")
    editor.save("events.ak", "event e { play beep }")
    editor.type("tone boop {}")
    editor.shows("events.ak", "no audio object named 'beep'")
    editor.type("tone beep {}")
    editor.shows("events.ak")
    editor.type("")
    editor.shows("events.ak", "'beep'")
    editor.close("main.ak")
    editor.shows("events.ak")


def test_files_that_come_change_and_go_on_disk_count(editor):
    editor.type('sound s "s.wav" { trim_start = 1 s }\nevent e { play beep }')
    editor.shows("main.ak", "cannot find", "'beep'")
    editor.save("more/beep.ak", "tone beep { volume = 1 }")
    editor.record("s.wav", seconds=0.5)
    editor.shows("main.ak", 'in "s.wav"')
    editor.shows("more/beep.ak", "needs a unit")
    editor.record("s.wav", seconds=2)
    (editor.folder / "more/beep.ak").unlink()
    editor.shows("main.ak", "'beep'")
    editor.shows("more/beep.ak")


def test_places_are_counted_as_the_editor_does(editor):
    text = (
        "# a\u2028# b\r\ntone `🔔 e\u0301` {}\r\nevent e { play `🔔 é`, play `🔔 e\u0301`, play nosuch }\r\n"
    )
    editor.type(text)
    (found,) = editor.shows("main.ak", "'nosuch'")
    assert (found.range.start.line, cut(text, found.range)) == (2, "nosuch")


def test_folders_that_declare_the_same_names_are_separate_projects(editor):
    for name in ("one", "two"):
        editor.save(f"{name}/main.ak", f"tone beep {{}}\ntone {name} {{}}")
    editor.type("event e { play beep, play two }", "one/events/new.ak")
    editor.shows("one/events/new.ak", "'two'")
    assert editor.uri("two/main.ak") not in editor.client.diagnostics


def test_folders_that_need_each_other_are_one_project(editor):
    editor.save("objects/main.ak", "tone beep { volume = 1 }")
    editor.save("events/main.ak", "event e { play beep }")
    editor.type("event e { play beep }", "events/main.ak")
    editor.shows("objects/main.ak", "needs a unit")
    editor.shows("events/main.ak")


def test_a_file_outside_the_workspace_has_its_folder_as_project(editor):
    editor.save("../other/beep.ak", "tone beep {}")
    editor.folder = editor.folder.parent / "other"
    editor.type("event e { play beep, play boop }", "inner/main.ak")
    editor.shows("inner/main.ak", "'boop'")

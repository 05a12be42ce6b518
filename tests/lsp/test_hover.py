import sys

import pytest
from lsprotocol import types

from akpy.dsl.fields import Table
from akpy.dsl.kinds import blends, effects
from akpy.dsl.kinds.music import arranged, containers
from akpy.lsp.glossary import explain
from akpy.model.effects import KNOBS
from akpy.model.ids import get_id


def hover(editor, text):
    found = editor.ask(types.TEXT_DOCUMENT_HOVER, types.HoverParams(**editor.type(text)))
    return found and found.contents.value


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("tone t { pi‸tch = 1 st }", ["higher and faster", "st or cents, from -48 st to 48 st", "`0 st`"]),
        ("tone t { ‸frequency = 1 Hz }", ["from 1 Hz to 20000 Hz", "`440 Hz`"]),
        ("lfo l { frequency‸ = 1 Hz }", ["from 0 Hz to 50 Hz", "`1 Hz`"]),
        ("bus b { delay { ‸feedback = 1 % } }", ["from 0 % to 100 %", "Default: `30 %`"]),
        ("event e { limit = 1, ‸scope = object }", ["Default: `global`"]),
        ("bus b { eq { peak { ‸q = 1 } } }", ["Default: `0.707`"]),
        ("attenuation a { ‸spread by distance { 0 m: 0 % } }", ["all round", "from 0 % to 100 %"]),
        ("tone t { ‸codec = mp3 }", ["`pcm`, `flac`"]),
        ("tone t { ‸bus = master }", ["Takes a bus."]),
        ("use playdead\ncharacter c { wetness { ‸drying = 1 s } }", ["a time in s or ms"]),
        ("graph g { let a = ‸timer(1 s) }", ["timer(", ": number in s", "-> "]),
        ("tone t {}\ngraph g { wave(t, ‸start: on_stop) }", ["start: trigger = on_start"]),
        ("graph g {\n    # Twice.\n    let a = 2\n    output b = ‸a\n}", ["let a = 2", "Twice.", "wire"]),
    ],
)
def test_hover_explains(editor, text, parts):
    said = hover(editor, text)
    assert [part for part in parts if part not in said] == [], said


def test_a_name_shows_its_declaration_comment_and_id(editor):
    editor.save("more/other.ak", "# Not this.\n\n# A short beep,\n# for menus.\ntone Beep {\n}\n")
    assert hover(editor, "event e { play be‸ep }").split("\n\n") == [
        "```ak\ntone Beep\n```",
        "A short beep,\nfor menus.",
        f"audio object **Beep**, `more/other.ak:5`, ID {get_id('beep')}",
    ]


def test_a_path_shows_its_files(editor):
    editor.record("a1.wav", seconds=1.25, rate=22_050, channels=2)
    editor.save("a2.wav", "no audio")
    said = hover(editor, 'random r { "a‸*.wav" }')
    assert said == "2 files\n\n- `a1.wav`: 1.25 s, 22,050 Hz, stereo\n- `a2.wav`: cannot be read"


@pytest.mark.parametrize("text", ["# volume‸", 'sound s "no‸ne.wav"', "event e { play no‸ne }", "‸"])
def test_what_is_unknown_has_no_hover(editor, text):
    assert hover(editor, text) is None


def tables_in(value, depth=3):
    if isinstance(value, Table):
        yield value
    elif depth and isinstance(value, dict | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from tables_in(each, depth - 1)


def test_every_property_has_a_meaning():
    modules = [module for name, module in list(sys.modules.items()) if name.startswith("akpy.dsl.")]
    tables = [table for module in modules for each in vars(module).values() for table in tables_in(each)]
    # These are made only while a project is read.
    tables += [Table(word, {**KNOBS[kind], "mode": None}) for word, kind in effects.WORDS.items()]
    tables += [Table("child", {**blends._IN_TRACK, **arranged._STINGER, **containers._ENTRY})]
    assert {"sound", "bus", "'play' action", "transition", "timer"} <= {table.noun for table in tables}
    names = [(table, name) for table in tables for name in table.readers]
    names = [(Table("effect", {}) if name == "mode" else table, name) for table, name in names]
    lacking = {name for table, name in names if not explain(table, name)[0]}
    assert lacking == set(), "add these to akpy/lsp/glossary.py"

"""Holds the editors' files to the language. Python's `re` reads the grammar's patterns as Oniguruma does."""

import json
import re

import pytest

from akpy.dsl.formatting.spelling import UNITS
from akpy.dsl.kinds import WORDS
from akpy.model.curves import Shape
from tests.shared import ROOT

EXTENSION = ROOT / "editors/vscode"
GRAMMAR = json.loads((EXTENSION / "akpy.tmLanguage.json").read_text(encoding="utf-8"))
RULES = GRAMMAR["repository"]
VIM = (ROOT / "editors/nvim/syntax/akpy.vim").read_text(encoding="utf-8")


def first_choice(pattern):
    """Return the words of the first group that ignores case, where `bars?` is two."""
    words = re.search(r"\(\?i:(.*?)\)", pattern)[1].lower().split("|")
    return {form for word in words for form in (word.removesuffix("s?"), word.removesuffix("?"))}


def vim_list(name):
    return set(re.findall(r"\w+", re.search(rf"let s:{name} = split\('(.*?)'\)", VIM, re.S)[1].lower()))


SCANNED_UNITS = first_choice((ROOT / "akpy/dsl/grammar.lark").read_text("utf-8").partition("\nUNIT:")[2])


@pytest.mark.parametrize(
    ("rule", "words"),
    [("kind", set(WORDS)), ("number", SCANNED_UNITS), ("shape", {shape.name.lower() for shape in Shape})],
)
def test_both_editors_know_the_words_of_the_language(rule, words):
    assert first_choice(RULES[rule]["match"]) == words
    assert vim_list("units" if rule == "number" else f"{rule}s") == words


def test_the_formatter_spells_every_unit():
    assert {unit.lower() for unit in UNITS} == SCANNED_UNITS | {"%"}


@pytest.mark.parametrize(
    ("rule", "line", "captures"),
    [
        ("kind", "  case a: Random `b c` {", ("Random", "`b c`")),
        ("kind", "switch by surface {", ("switch", None)),
        ("kind", "delay = 1 s, except = bus ui, sound, sounds a", None),
        ("property", "play a { delay = 1 s }", ("delay",)),
        ("verb", "event a { stop wind }", ("event",)),
        ("verb", "    track { a }", ("track",)),
        ("verb", "wind and birds", None),
        ("number", "-1.5e3 ms", ("ms",)),
        ("number", "2 sine", (None,)),
    ],
)
def test_a_word_is_known_by_its_place(rule, line, captures):
    match = re.search(RULES[rule]["match"], line)
    assert (match and match.groups()) == captures


def test_the_extension_has_all_that_it_names():
    manifest = json.loads((EXTENSION / "package.json").read_text(encoding="utf-8"))
    (language,), (grammar,) = manifest["contributes"]["languages"], manifest["contributes"]["grammars"]
    assert (grammar["language"], grammar["scopeName"]) == (language["id"], GRAMMAR["scopeName"])
    for name in (manifest["main"], language["configuration"], grammar["path"]):
        assert (EXTENSION / name).is_file()
    assert set(re.findall(r'"include": "#(\w+)"', json.dumps(GRAMMAR))) == set(RULES)

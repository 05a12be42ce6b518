"""Runs the examples of the page on music in the game, and holds it to the public names."""

import re

import attrs
import pytest

import akpy
from tests.shared import ROOT

PAGE = (ROOT / "docs/music-in-the-game.md").read_text(encoding="utf-8")


def blocks(kind):
    return "".join(re.findall(rf"^```{kind}\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE))


def test_the_examples_print_what_the_page_says(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "music.ak").write_text(blocks("ak"))
    assert akpy.build(tmp_path, "banks").warnings == ()
    exec(blocks("python"), {})
    assert capsys.readouterr().out == blocks("text")


@pytest.mark.parametrize("name", ["BeatInfo", "CueInfo", "SegmentInfo"])
def test_every_member_is_documented(name):
    (section,) = re.findall(rf"^#+ `{name}`\n(.*?)(?=^#|\Z)", PAGE, re.DOTALL | re.MULTILINE)
    assert set(attrs.fields_dict(getattr(akpy, name))) <= set(re.findall(r"`(\w+)`", section))

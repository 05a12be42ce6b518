"""A project in the making is full of things with nothing in them. They build, load and play as silence."""

import pytest

from tests.dsl.projects import load
from tests.rig import dc, hear, plateaus, play

GROUPS = "switch_group g { a }\nparameter p\n"
EMPTY = [
    "random x",
    "sequence x { continuous = true }",
    "blend x { }",
    "blend x { track by p }",
    "switch x by g { }",
    "playlist x { loop = forever }",
    "segment x { tempo = 90 bpm }",
    "segment x { track { } }",
    "segment x { random track { } }",
    "segment x { switch track by g { } }",
]
ENDLESS = ["switch x by g { continuous = true }", "music_switch x by g"]


@pytest.mark.parametrize("text", EMPTY + ENDLESS)
def test_an_empty_object_gives_a_warning_and_silence(make_engine, tmp_path, text):
    assert [each.severity for each in load(tmp_path / "alone", GROUPS + text).diagnostics] == ["warning"]
    engine, ends = make_engine(f"{GROUPS}{text}\nevent go {{ play x }}"), []
    assert not play(engine, 1000, on_end=ends.append).any()
    assert len(ends) == (text in EMPTY)


def test_empty_events_banks_and_groups_load(make_engine, tmp_path):
    text = """
        parameter p
        switch_group bare { }
        switch_group driven by p { }
        state_group mood
        bank `hollow v1.2` { }
        event idle { }
        switch `Tür 1.b` by bare / driven / mood { case none / none / none: "a.wav" }
        event `öffne die.Tür` { play `Tür 1.b` }
    """
    engine, ends = make_engine(text, a=dc(500)), []
    assert (tmp_path / "0/banks/hollow v1.2.bnk").is_file()
    engine.load_bank("hollow v1.2")
    engine.post_event("idle", on_end=ends.append)
    assert not hear(engine, 500).any()
    assert len(ends) == 1
    assert plateaus(play(engine, 1000, "öffne die.Tür")) == [0.5, 0]

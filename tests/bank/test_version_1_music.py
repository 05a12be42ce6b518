"""Stored music must open for good. If one of these fails, mend the model or the reader, never the test."""

import pytest
from attrs import asdict

from akpy.bank.contents import contents_of
from akpy.model import events, music, project
from tests.bank import music_example
from tests.bank.test_version_1 import AIMED, NO_FADE
from tests.dsl.projects import clean

AT_ONCE = {"sync": "immediate", "cue": None}
FADES = {"fade_out": NO_FADE, "fade_out_offset": 0, "fade_in": NO_FADE, "fade_in_offset": 0}
JOIN = {"fades": FADES, "post_exit": True, "pre_entry": True}
ARRANGED = {
    "timing": dict.fromkeys(("tempo", "meter", "grid", "grid_offset")),
    "speed": {"factor": 1, "curves": (), "states": ()},
    "stingers": (),
}
DEFAULTS = [
    (project.Init(), {"triggers": ()}),
    (events.PostTrigger(trigger=""), AIMED),
    (music.Segment(key=""), {**ARRANGED, "tracks": (), "entry": 0, "exit": None, "cues": ()}),
    (music.MusicTrack(key="", takes=()), {"kind": "plain", "groups": (), "at": AT_ONCE, "fades": FADES}),
    (music.Take(), {"clips": (), "pattern": ()}),
    (music.MusicClip(""), {"at": 0, "automation": ()}),
    (music.Entry(""), {"loop": 1, "weight": 1}),
    (music.Playlist(key="", entries=()), {**ARRANGED, "is_random": False, "is_step": False, "loop": 1}),
    (music.Playlist(key="", entries=()), {"shuffle": False, "avoid_repeat": 1, "rules": ()}),
    (music.MusicSwitch(key="", groups=(), cases=()), {"otherwise": None, "rules": (), "restarts": False}),
    (music.Rule(), {"sources": (), "destinations": (), "at": {"sync": "exit", "cue": None}, "join": JOIN}),
    (
        music.Rule(),
        {"into": "entry", "into_cue": None, "jump": "start", "jump_segment": None, "bridge": None},
    ),
    (music.Bridge(""), {"join": JOIN}),
    (music.Stinger("", ""), {"at": AT_ONCE, "cooldown": 0, "carries_over": True}),
]


def test_stored_music_keeps_its_meaning(tmp_path):
    built = clean(tmp_path, music_example.TEXT)
    assert built.init == music_example.INIT
    assert contents_of(built, built.init.banks[0]) == music_example.CONTENTS


@pytest.mark.parametrize(("value", "defaults"), DEFAULTS, ids=lambda value: type(value).__name__)
def test_a_field_that_is_left_out_keeps_its_meaning(value, defaults):
    fields = asdict(value, value_serializer=lambda _, __, item: getattr(item, "value", item))
    assert {name: fields[name] for name in defaults} == defaults


@pytest.mark.parametrize(
    ("kinds", "stored"),
    [
        (music.Sync, "immediate next_beat next_bar next_grid next_cue next_named_cue exit"),
        (music.Into, "entry same_time cue named_cue last_exit"),
        (music.Jump, "start segment last_played next"),
        (music.TrackKind, "plain random sequence switch"),
    ],
)
def test_stored_choices_keep_their_meaning(kinds, stored):
    assert [kinds(word).name.lower() for word in stored.split()] == stored.split()

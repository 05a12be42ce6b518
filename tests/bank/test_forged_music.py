"""The rules for music."""

import json
from contextlib import suppress

import pytest
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st

from akpy import AkError, get_id
from akpy.bank import read_bank, read_init
from akpy.bank.contents import fingerprint
from akpy.bank.summary import summarise
from akpy.model.extents import extent_of
from akpy.model.music import Segment
from akpy.model.objects import SequenceContainer
from tests.bank.example import bank_file, init_file
from tests.bank.music_example import CONTENTS, INIT, MEDIA
from tests.bank.test_forged_banks import SEEDED, VALUES, places_in


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("forged") / "main.bnk"


def forged(path, edits):
    path.write_bytes(bank_file(edits, CONTENTS, MEDIA))
    return read_bank(path, INIT, {})


SWITCH, LIST, THEME, REST, TRACK, SOUND = (f"objects.{index}" for index in range(6))
RULE, CLIP = f"{SWITCH}.rules.0", f"{TRACK}.takes.0.clips.0"
PITCH = {"settings": [{"property": "pitch", "value": {}}]}
STINGER = {"trigger": "hit", "segment": "d_rest"}


@pytest.mark.parametrize(
    ("place", "value", "fault"),
    [
        ("events.0.actions.1.trigger", "miss", "unknown trigger 'miss'"),
        ("events.0.actions.1", {"$": "play", "target": "e_track"}, "the track 'e_track' is played"),
        (f"{REST}.posts", [{"event": "gone", "at": 0}], "posts the missing event 'gone'"),
        (f"{SOUND}.loop_spread", 1, "clip of unknown length"),
        (f"{SOUND}.marks", [{"name": "m", "at": -1}], "time out of range"),
        (f"{SWITCH}.otherwise", "f_clip", "child of the wrong kind"),
        (f"{SWITCH}.groups", [], "has no groups"),
        (f"{SWITCH}.cases.0.pattern", [], "does not match its groups"),
        (f"{SWITCH}.stingers", [STINGER, STINGER], "two stingers on one trigger"),
        (f"{SWITCH}.stingers.0.trigger", "miss", "unknown trigger"),
        (f"{SWITCH}.stingers.0.segment", "b_list", "stinger or a bridge that is no segment"),
        (f"{SWITCH}.stingers.0.cooldown", -1, "time out of range"),
        (f"{SWITCH}.properties", PITCH, "pitch in music"),
        (f"{SWITCH}.comeback", "resume", "comeback in music"),
        (f"{RULE}.bridge.segment", "b_list", "stinger or a bridge that is no segment"),
        (f"{RULE}.sources", ["a_score"], "'a_score', which is not in it"),
        (f"{RULE}.destinations", ["gone"], "'gone', which is not in it"),
        (f"{RULE}.jump_segment", "b_list", "no segment in it"),
        (f"{RULE}.jump_segment", None, "half a start"),
        (f"{RULE}.at.sync", "next_bar", "names a cue where none can stand"),
        (f"{RULE}.into", "same_time", "names a cue where none can stand"),
        (f"{RULE}.join.fades.fade_in_offset", -61, "offset out of range"),
        (f"{RULE}.bridge.join.fades.fade_in.seconds", 1e6, "fade out of range"),
        (f"{LIST}.entries.1.child", "e_track", "child of the wrong kind"),
        (f"{LIST}.entries.1.child", "b_list", "contains itself"),
        (f"{LIST}.entries.0.weight", 0, "weight that is not above 0"),
        (f"{LIST}.entries.0.loop", -1, "count out of range"),
        (f"{LIST}.rules.0.into", "same_time", "only a music switch"),
        (f"{LIST}.initial_delay", {"low": 1, "high": 1}, "part with an initial delay"),
        (f"{THEME}.timing.tempo", 0, "tempo out of range"),
        (f"{THEME}.timing.meter", [0, 4], "meter out of range"),
        (f"{THEME}.timing.meter", [4, 3], "meter out of range"),
        (f"{THEME}.timing.grid", 1e-9, "grid out of range"),
        (f"{THEME}.timing.grid_offset", -1, "grid out of range"),
        (f"{THEME}.speed.factor", 0, "speed out of range"),
        (f"{THEME}.speed.curves.0.points.0.y", 5, "speed out of range"),
        (f"{THEME}.speed.curves.0.points", [], "no points"),
        (f"{THEME}.speed.curves.0.parameter", "gone", "unknown parameter"),
        (f"{THEME}.speed.states.0.state", "gone", "unknown value"),
        (f"{THEME}.entry", -1, "position out of range"),
        (f"{THEME}.exit", 1e12, "position out of range"),
        (f"{THEME}.exit", 0.5, "cue outside it"),
        (f"{THEME}.cues.0.at", 0.1, "cue outside it"),
        (f"{THEME}.cues.0.at", 2.5, "a cue lies after its end"),
        (f"{THEME}.tracks", ["e_track", "e_track"], "track twice"),
        (f"{THEME}.tracks", ["e_track", "f_clip"], "a track that is none"),
        (f"{REST}.tracks", ["e_track"], "another's track"),
        (f"{REST}.exit", 0.001, "exit too soon"),
        (f"{REST}.exit", None, "neither tracks nor an exit"),
        (f"{TRACK}.kind", "plain", "several takes"),
        (f"{TRACK}.kind", "random", "no switch track"),
        (f"{TRACK}.takes.1.clips", [{"sound": "d_rest"}], "clip that is no sound"),
        (f"{TRACK}.takes.1.pattern", [["gone"]], "unknown value"),
        (f"{CLIP}.at", 1e7, "position out of range"),
        (f"{CLIP}.automation.0.property", "pitch", "pitch in music"),
        (f"{CLIP}.automation.0.points", [], "no points"),
        (f"{CLIP}.automation.0.points.0.y", 1000, "volume out of range"),
        (f"{SOUND}.loop", 0, "clip of unknown length"),
        (f"{SOUND}.loop", 2**31 - 1, "too long"),
        (f"{SOUND}.start_offset", {"high": 0.5}, "clip of unknown length"),
        (f"{SOUND}.properties", PITCH, "pitch in music"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_music_that_breaks_a_rule_is_refused(path, place, value, fault):
    with pytest.raises(AkError, match=f"is corrupt: .*{fault}"):
        forged(path, {place: value})


@pytest.mark.parametrize(
    ("edits", "fault"),
    [
        ({f"{THEME}.cues": [], f"{THEME}.entry": 2}, "too short"),
        ({f"{THEME}.cues": [], f"{THEME}.exit": 0.26, f"{CLIP}.at": 60}, "too long"),
        ({f"{LIST}.entries": [], f"{SWITCH}.otherwise": "c_theme", f"{LIST}.rules": []}, "has no children"),
        ({f"{TRACK}.takes": [], "events.0.actions.1": {"$": "play", "target": "f_clip"}}, "has no takes"),
    ],
)
def test_music_that_breaks_a_rule_in_several_places_is_refused(path, edits, fault):
    with pytest.raises(AkError, match=fault):
        forged(path, edits)


def test_an_ordinary_container_cannot_hold_a_track(path):
    holder = SequenceContainer(key="g_holder", children=("e_track",))
    contents = evolve(CONTENTS, objects=(*CONTENTS.objects, holder))
    path.write_bytes(bank_file({"events.0.actions.1": {"$": "play", "target": "g_holder"}}, contents, MEDIA))
    with pytest.raises(AkError, match="'g_holder' plays a track of music"):
        read_bank(path, INIT, {})


def test_triggers_tie_a_bank_to_its_init_and_are_distinct(path):
    assert fingerprint(evolve(INIT, triggers=("miss",))) != fingerprint(INIT)
    path.write_bytes(init_file({"triggers": ["hit", "HIT"]}, INIT))
    with pytest.raises(AkError, match="two triggers have the same name"):
        read_init(path)


def test_a_summary_shows_music(path):
    assert forged(path, {}).events == CONTENTS.events
    music = {each["name"]: each.get("music") for each in summarise(path)["objects"]}
    assert music["a_score"]["stingers"] == {"hit": "d_rest"}
    assert music["a_score"]["transitions"] == [
        "c_theme or nothing -> b_list at next_named_cue blow via d_rest"
    ]
    assert (music["b_list"]["order"], music["b_list"]["loop"]) == ("random", "forever")
    assert music["c_theme"]["cues"] == [{"name": "blow", "id": get_id("blow"), "at": 0.75}]
    assert music["e_track"] == {"track": "switch", "takes": [[{"sound": "f_clip", "at": 1}], []]}


@SEEDED
@given(places_in(CONTENTS), VALUES | st.sampled_from([each.key for each in CONTENTS.objects]))
def test_mangled_music_is_refused_or_can_be_laid_out(path, place, value):
    path.write_bytes(bank_file({place: value}, CONTENTS, MEDIA))
    with suppress(AkError):
        json.dumps(summarise(path))
    try:
        bank = read_bank(path, INIT, {})
    except AkError:
        return
    for segment in (each for each in bank.objects.values() if isinstance(each, Segment)):
        extent = extent_of(segment, bank.objects, lambda sound: bank.media[sound.file].info)
        assert 0 <= extent.start <= segment.entry < extent.exit <= extent.end <= 1e9

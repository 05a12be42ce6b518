"""The rules for buses, effects, space, modulators and the objects and actions that go with them."""

import json
from contextlib import suppress
from functools import reduce
from operator import getitem

import pytest
from attrs import evolve
from hypothesis import given

from akpy import AkError
from akpy.bank import read_bank, read_init, schema
from akpy.bank.contents import fingerprint
from akpy.model.effects import MAX_EFFECTS
from akpy.model.events import MAX_ACTIONS, MAX_POST_DEPTH, Event, Play, PostEvent
from akpy.model.objects import BlendContainer, Group, Layer, Silence, children_of
from akpy.model.project import BankListing, mixing_order
from tests.bank.example import bank_file, init_file
from tests.bank.mix_example import CONTENTS, INIT, MEDIA
from tests.bank.test_forged_banks import SEEDED, VALUES, places, places_in


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("forged") / "forest.bnk"


def forged_bank(path, edits):
    path.write_bytes(bank_file(edits, CONTENTS, MEDIA))
    return read_bank(path, INIT, {})


def forged_init(path, edits):
    path.write_bytes(init_file(edits, INIT))
    return read_init(path)


def test_the_example_itself_loads(path):
    assert forged_init(path, {}) == INIT
    assert forged_bank(path, {}).events == CONTENTS.events


GRIT = {"kind": "distortion", "name": "grit", "mode": "soft"}
METER = {"kind": "meter", "name": "m", "mode": "rms", "parameter": "level"}
SEND = {"bus": "a_hall"}
PITCH = {"settings": [{"property": "pitch", "value": {}}]}
BUS = {"kind": "bus", "name": "b_music"}


@pytest.mark.parametrize(
    ("place", "value", "fault"),
    [
        ("events.0.actions.0.target", "a_group", "holds an object that no event uses"),
        ("events.1.actions.1", {"$": "play", "target": "a_group"}, "the group 'a_group' is played"),
        ("events.0.limit", 0, "limit out of range"),
        ("events.1.actions.0.event", "steer", "'steer' posts itself"),
        ("events.1.actions.1.position", 1.5, "share out of range"),
        ("events.1.actions.2.target", None, "sets a property of everything"),
        ("events.1.actions.2.target", BUS, "other than volume on a bus"),
        ("events.1.actions.2.property", "highpass", "adds to a filter"),
        ("events.1.actions.5.parameter", "far", "sets the built-in parameter 'far'"),
        ("events.1.actions.5.parameter", "b_wobble", "unknown parameter 'b_wobble'"),
        ("events.1.actions.7.target", None, "mutes everything"),
        ("objects.0.bus", "a_hall", "plays on an auxiliary bus"),
        ("objects.0.limit.count", 0, "limit out of range"),
        ("objects.0.priority", 101, "priority out of range"),
        ("objects.0.sends", [SEND] * 5, "too many sends"),
        ("objects.0.sends", [SEND] * 2, "sends to a bus twice"),
        ("objects.0.sends.0.bus", "b_music", "is not auxiliary"),
        ("objects.0.sends.0.properties", PITCH, "a property other than volume"),
        ("objects.0.sends.0.properties.settings.0.value.high", 0, "has a random range"),
        ("objects.0.effects", [GRIT] * (MAX_EFFECTS + 1), "too many effects"),
        ("objects.0.effects.0", METER, "meter, which is for buses"),
        ("objects.0.effects.0.name", "", "effect with no name"),
        ("objects.0.effects.0.mode", None, "unknown distortion mode"),
        ("objects.0.effects.0.parameter", "level", "effect that is no meter"),
        ("objects.0.effects.0.knobs", [{"name": "mix", "value": 1}] * 2, "sets a knob twice"),
        ("objects.0.effects.0.knobs.0.value", 61, "the knob 'drive' out of range"),
        ("objects.0.effects.0.knobs.0.parameter", None, "half a curve"),
        ("objects.0.effects.0.knobs.0.points", [], "half a curve"),
        ("objects.1.layers.3.parameter", "b_wobble", "unknown parameter 'b_wobble'"),
        ("objects.1.layers.3.active.low", 1, "runs backwards"),
        ("objects.2.parent", "d_gap", "a sound holds 'c_line'"),
        ("objects.2.trim_end", 0.9, "does not fit its audio"),
        ("objects.2.translations.0.language", "en", "cannot be translated into 'en'"),
        ("objects.2.translations", [{"language": "de", "file": "b.wav"}] * 2, "a language twice"),
        ("objects.3.duration.low", 0, "is too short"),
        ("objects.5.trim_end", 1, "has times but no audio"),
        ("objects.5.tone", {}, "is external, but has audio"),
        ("objects.5.storage", {"quality": 2}, "quality out of range"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bank_that_breaks_a_rule_is_refused(path, place, value, fault):
    with pytest.raises(AkError, match=f"is corrupt: .*{fault}"):
        forged_bank(path, {place: value})


@pytest.mark.parametrize(
    ("place", "value", "fault"),
    [
        ("modulators.0.name", "LEVEL", "two parameters or modulators have the same name"),
        ("modulators.0.scope", "global", "too wide a scope"),
        ("modulators.1.frequency", 51, "frequency out of range"),
        ("modulators.1.frequency_spread", -1, "frequency out of range"),
        ("modulators.2.duration", 0, "time out of range"),
        ("parameters.0.smoothing", "slew", "built in, yet smoothed"),
        ("languages.1", "EN", "two languages"),
        ("attenuations.0.cone.inner", 21, "angles out of range or order"),
        ("attenuations.0.volume.0.x", -1, "point out of range"),
        ("attenuations.0.volume.0.x", 9, "do not rise"),
        ("occlusion.highpass.0.x", 2, "point out of range"),
        ("buses.0.is_auxiliary", True, "the master bus is auxiliary"),
        ("buses.0.sends", [SEND], "feeds itself"),
        ("buses.0.hdr", {}, "HDR under another"),
        ("buses.1.sends", [{"bus": "echo"}], "feeds itself"),
        ("buses.1.hdr", {}, "auxiliary, so it has no voices"),
        ("buses.1.effects.0.knobs.0.parameter", "a_swell", "needs a sound"),
        ("buses.1.effects.0.knobs.0.name", "size", "sets a knob twice"),
        ("buses.1.effects.0.knobs.0.name", "pre_delay", "out of range"),
        ("buses.1.effects.0.knobs.1.states", [{"group": "mood", "state": "calm", "value": 1}], "is fixed"),
        ("buses.2.voice_properties.settings.0.property", "pan", "a property other than volume, pitch"),
        ("buses.2.sends.0.properties.curves.0.parameter", "c_clock", "needs a sound"),
        ("buses.3.limit.per_object", True, "limit for each game object"),
        ("buses.3.ducks.0.bus", "master", "ducks its own sound"),
        ("buses.3.ducks.0.bus", "c_voice", "ducks its own sound"),
        ("buses.3.ducks", [{"bus": "b_music"}] * 2, "ducks a bus twice"),
        ("buses.3.effects.0.parameter", "far", "sets the built-in parameter"),
        ("buses.3.effects.0.parameter", None, "unknown parameter"),
        ("buses.3.hdr.ratio", 0, "ratio out of range"),
        ("buses.4.is_auxiliary", False, "lies under an auxiliary bus"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_an_init_that_breaks_a_rule_is_refused(path, place, value, fault):
    with pytest.raises(AkError, match=f"is corrupt: .*{fault}"):
        forged_init(path, {place: value})


def survivors(path, forge, value, kind, replacement):
    """Return the places of that kind of value at which the replacement goes unnoticed."""
    plain, found = json.loads(schema.dumps(value)), []
    for place in places(plain):
        steps = (int(step) if step.isdigit() else step for step in place.split("."))
        if type(reduce(getitem, steps, plain)) is kind:
            with suppress(AkError):
                forge(path, {place: replacement})
                found.append(place)
    return found


@pytest.mark.parametrize(("kind", "huge"), [(float, 1e31), (float, -1e31), (int, 2**31), (int, -(2**31))])
def test_every_number_has_bounds(path, kind, huge):
    assert survivors(path, forged_bank, CONTENTS, kind, huge) == []
    assert survivors(path, forged_init, INIT, kind, huge) == []


def test_every_name_is_checked_but_those_that_nothing_in_the_file_depends_on(path):
    assert survivors(path, forged_bank, CONTENTS, str, "gone") == [
        "events.1.actions.2.target.name",  # an object may be in another bank
        "events.1.actions.4.effect",
        "events.1.actions.6.target",
        "events.1.actions.7.target.name",
        "objects.0.effects.0.name",
    ]
    unchecked = survivors(path, forged_init, INIT, str, "gone")
    declarations = ("banks.", "languages.", "state_groups.0.values.0")
    assert [
        place for place in unchecked if not (place.endswith(".name") or place.startswith(declarations))
    ] == []


def read_with(path, events, objects):
    init = evolve(INIT, banks=(BankListing("forest", tuple(event.name for event in events)),))
    contents = evolve(CONTENTS, events=tuple(events), objects=tuple(objects))
    path.write_bytes(bank_file(contents=contents, media={}))
    return read_bank(path, init, {})


def test_blends_of_blends_cannot_multiply_without_bound(path):
    def doubling(times):
        blends = [BlendContainer(key=str(n), layers=(Layer(str(n + 1)),) * 2) for n in range(times)]
        return read_with(path, [Event("go", (Play(target="0"),))], [*blends, Silence(key=str(times))])

    assert len(doubling(12).objects) == 13
    with pytest.raises(AkError, match="too many sounds at once"):
        doubling(13)


def test_posts_are_bounded_in_count_and_depth(path):
    def chain(length, width):
        posts = [Event(str(n), (PostEvent(event=str(n + 1)),) * width) for n in range(length - 1)]
        return read_with(path, [*posts, Event(str(length - 1), ())], [])

    assert len(chain(MAX_POST_DEPTH, 1).events) == MAX_POST_DEPTH
    assert len(chain(2, MAX_ACTIONS).events) == 2
    with pytest.raises(AkError, match="posts too deeply"):
        chain(MAX_POST_DEPTH + 1, 1)
    with pytest.raises(AkError, match="too many actions"):
        chain(13, 2)


@pytest.mark.parametrize(
    "change",
    [
        {"languages": ("de", "en")},
        {"attenuations": ()},
        {"modulators": INIT.modulators[1:]},
        {"buses": tuple(evolve(bus, is_auxiliary=False) for bus in INIT.buses)},
    ],
    ids=lambda change: next(iter(change)),
)
def test_the_fingerprint_covers_what_banks_refer_to(change):
    assert fingerprint(evolve(INIT, **change)) != fingerprint(INIT)


def test_a_new_mix_keeps_the_fingerprint():
    buses = tuple(evolve(bus, effects=(), sends=(), ducks=()) for bus in INIT.buses)
    attenuations = tuple(evolve(each, volume=()) for each in INIT.attenuations)
    assert fingerprint(evolve(INIT, buses=buses, attenuations=attenuations)) == fingerprint(INIT)


@SEEDED
@given(places_in(CONTENTS), VALUES)
def test_a_mangled_bank_is_refused_or_whole(path, place, value):
    with suppress(AkError):
        objects = forged_bank(path, {place: value}).objects
        for definition in objects.values():
            assert not any(isinstance(objects[child], Group) for child in children_of(definition))


@SEEDED
@given(places_in(INIT), VALUES)
def test_a_mangled_init_is_refused_or_can_be_mixed(path, place, value):
    with suppress(AkError):
        buses = forged_init(path, {place: value}).buses
        assert sorted(mixing_order(buses)) == sorted(bus.name for bus in buses)

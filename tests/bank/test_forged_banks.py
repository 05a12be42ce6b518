"""Banks whose checksums are right and whose content is wrong."""

import json
from contextlib import suppress

import numpy as np
import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from akpy import AkError
from akpy.bank import read_bank, read_init, schema
from akpy.bank.summary import summarise
from akpy.model.media import region_of
from akpy.model.objects import MAX_DEPTH, SequenceContainer, Sound, children_of
from tests.bank.example import CONTENTS, INIT, MEDIA, bank_file, init_file, table_of


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("forged") / "forest.bnk"


def read(path, data):
    path.write_bytes(data)
    return read_bank(path, INIT, {})


@pytest.mark.parametrize(
    ("place", "value", "fault"),
    [
        ("objects.3.loop", True, "Contents.objects.loop must be a whole number"),
        ("objects.3.trim_end", float("nan"), "must be a finite number"),
        ("objects.3.trim_end", 10**400, "must be a finite number"),
        ("objects.3.colour", 1, "has the unknown field 'colour'"),
        ("objects.3", {"$": "sound", "key": "d_sound"}, "lacks the field 'file'"),
        ("objects.3.$", "symphony", "must be tagged as one of"),
        ("objects.3.trim_end", 1e308, "'d_sound' has a time out of range"),
        ("objects.3.trim_end", 2, "'d_sound' does not fit its audio"),
        ("objects.3.loop", -1, "count out of range"),
        ("objects.3.fade_in.shape", 9, "fade of constant shape"),
        ("objects.3.file", "c.wav", "its sounds and audio differ"),
        ("objects.3.parent", "gone", "the object 'gone' is missing"),
        ("objects.3.parent", "e_plain", "a sound holds 'd_sound'"),
        ("objects.0.parent", "b_random", "contains itself"),
        ("objects.1.children.1", "a_switch", "contains itself"),
        ("objects.1.children.1", "gone", "the object 'gone' is missing"),
        ("objects.1.weights", [1], "a weight for each child"),
        ("objects.1.weights.0", 0, "weight that is not above 0"),
        ("objects.1.continuous", {"transition": "trigger_rate"}, "triggers too fast"),
        ("objects.2.children", ["d_sound"], "an object that no event uses"),
        ("objects.0.bus", "ui", "names the unknown bus 'ui'"),
        ("objects.0.cases.0.pattern", [[]], "case that does not match its groups"),
        ("objects.0.cases.0.pattern.1", ["angry"], "unknown value 'angry' of 'mood'"),
        ("objects.0.groups.0.kind", "state", "unknown state group 'surface'"),
        ("objects.0.properties.settings.0.value.high", 49, "pitch out of range"),
        ("objects.0.properties.settings.0.value.high", -2, "range that runs backwards"),
        ("objects.0.properties.curves.0.parameter", "rain", "unknown parameter 'rain'"),
        ("objects.0.properties.curves.0.points", [], "curve with no points"),
        ("objects.0.properties.curves.0.points.1.x", 1, "points that do not rise"),
        ("objects.0.properties.offsets.0.state", "angry", "unknown value 'angry'"),
        ("events.0.actions.0.probability", 2, "'go' has a probability out of range"),
        ("events.0.actions.0.delay.low", -1, "time out of range"),
        ("events.1.actions.0.exceptions.0.name", "ui", "unknown bus 'ui'"),
        ("events.1.actions.2.value", "mud", "unknown value 'mud'"),
        ("events.1.actions.4.value", 1e300, "number out of range"),
        ("entries.0.offset", 64, "an offset in its media table is wrong"),
        ("entries.0.size", 2**40, "has the wrong size"),
        ("entries.0.codec", "adpcm", "must be one of pcm_int16, pcm_float32"),
        ("entries.0.codec", "vorbis", "has the wrong count of blocks"),
        ("entries.0.stream", True, "has the wrong count of blocks"),
        ("entries.0.info.frames", 2**40, "length out of range"),
        ("entries.0.info.rate", 96_000, "sample rate out of range"),
        ("entries.0.info.speakers", ["FL", "FL"], "invalid speakers"),
        ("entries.1.info.speakers", ["FL"], "invalid speakers"),
        ("entries.0.info.markers.1.frame", 100, "markers out of order or outside it"),
        ("entries.0.info.markers.1.frame", 4, "markers out of order or outside it"),
        ("entries.0.info.loop", [10, 101], "loop outside it"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bank_that_breaks_a_rule_is_refused(path, place, value, fault):
    with pytest.raises(AkError, match=f"is corrupt: .*{fault}"):
        read(path, bank_file({place: value}))


@pytest.mark.parametrize(
    ("place", "value", "fault"),
    [
        ("buses", [], "the first bus is not the master"),
        ("buses.0.parent", "sfx", "'master' does not follow its parent"),
        ("buses.1.parent", None, "'sfx' does not follow its parent"),
        ("buses.1.name", "MASTER", "two buses have the same name or ID"),
        ("buses.1.properties.settings.0.property", "pitch", "a property other than volume"),
        ("buses.1.properties.settings.0.value.high", 0, "has a random range"),
        ("switch_groups.0.values", [], "has no values"),
        ("switch_groups.1.thresholds", [0], "one threshold for each value"),
        ("switch_groups.1.thresholds", [5, 5], "do not rise"),
        ("switch_groups.1.parameter", "rain", "unknown parameter 'rain'"),
        ("state_groups.0.transitions.0.source", "angry", "unknown value 'angry'"),
        ("parameters.0.maximum", 1, "has an empty range"),
        ("parameters.0.default", 10, "default outside its range"),
        ("parameters.0.rise", -1, "negative smoothing"),
        ("banks.0.name", "../forest", "cannot be a file's name"),
        ("banks.0.name", "init", "cannot be a file's name"),
    ],
    ids=str,
)
def test_an_init_that_breaks_a_rule_is_refused(path, place, value, fault):
    path.write_bytes(init_file({place: value}))
    with pytest.raises(AkError, match=f"is corrupt: .*{fault}"):
        read_init(path)


def test_a_huge_length_is_refused_before_anything_is_allocated(path):
    with pytest.raises(AkError, match="does not match the size of the file"):
        read(path, bank_file({"entries.1.info.frames": 2**30, "entries.1.size": 2**32}))


@pytest.mark.parametrize("sample", [np.nan, np.inf, -np.inf])
def test_samples_that_are_not_finite_are_refused(path, sample):
    poisoned = evolve(MEDIA["b.wav"], samples=np.array([[0, sample, 0]], np.float32))
    with pytest.raises(AkError, match="not finite"):
        read(path, bank_file(media={**MEDIA, "b.wav": poisoned}))


def chain(depth):
    keys = ["a_switch", *map(str, range(depth - 1))]
    links = [SequenceContainer(key=key, children=(keys[i + 1],) * 2) for i, key in enumerate(keys[:-1])]
    contents = evolve(CONTENTS, objects=(*links, Sound(key=keys[-1], file="b.wav")))
    return bank_file(contents=contents, media={"b.wav": MEDIA["b.wav"]})


def test_nesting_is_allowed_up_to_its_limit(path):
    assert len(read(path, chain(MAX_DEPTH)).objects) == MAX_DEPTH
    for depth in (MAX_DEPTH + 1, 3000):
        with pytest.raises(AkError, match="too deeply"):
            read(path, chain(depth))


def places(plain, prefix=""):
    if isinstance(plain, dict | list):
        for step, item in plain.items() if isinstance(plain, dict) else enumerate(plain):
            yield f"{prefix}{step}"
            yield from places(item, f"{prefix}{step}.")


def places_in(*values):
    return st.sampled_from([place for value in values for place in places(json.loads(schema.dumps(value)))])


NAMES = st.sampled_from(
    ["", "\ud800", "sfx", "mood", "a.wav", "sound", *(item.key for item in CONTENTS.objects)]
)
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | NAMES
VALUES = SCALARS | st.lists(SCALARS, max_size=2) | st.dictionaries(NAMES, SCALARS, max_size=1)
SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=400)


@SEEDED
@given(places_in(CONTENTS, table_of(MEDIA)), VALUES)
def test_a_mangled_bank_is_refused_or_safe_to_play(path, place, value):
    path.write_bytes(bank_file({place: value}))
    with suppress(AkError):
        json.dumps(summarise(path))
    try:
        bank = read_bank(path, INIT, {})
    except AkError:
        return
    for definition in bank.objects.values():
        assert set(children_of(definition)) <= bank.objects.keys()
        if isinstance(definition, Sound):
            media = bank.media[definition.file]
            assert media.samples.shape == (len(media.info.speakers), media.info.frames)
            assert region_of(definition, media.info).end <= media.info.frames

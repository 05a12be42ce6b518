"""Version 1 must open for good. If one of these fails, mend the model or the reader, never the test."""

import json
import struct
import zlib
from pathlib import Path

import pytest
from attrs import asdict

from akpy.bank import schema
from akpy.bank.container import Kind, pack
from akpy.bank.contents import contents_of
from akpy.bank.media import Flaws
from akpy.model import (
    curves,
    effects,
    events,
    mixing,
    modulators,
    objects,
    project,
    properties,
    space,
    storage,
    syncs,
)
from akpy.model.media import MediaInfo
from tests.bank import mix_example
from tests.bank.example import CONTENTS, INIT, MEDIA, table_of
from tests.dsl.projects import clean

STORED = json.loads(Path(__file__).with_name("version_1.json").read_text())


@pytest.mark.parametrize(
    ("part", "value"), [("init", INIT), ("contents", CONTENTS), ("table", table_of(MEDIA))]
)
def test_stored_names_tags_and_digests_keep_their_meaning(part, value):
    assert schema.loads(type(value), json.dumps(STORED[part]).encode()) == value


def test_a_stored_mix_keeps_its_meaning(tmp_path):
    built = clean(tmp_path, mix_example.TEXT)
    assert built.init == mix_example.INIT
    assert contents_of(built, built.init.banks[0]) == mix_example.CONTENTS


def test_storage_is_stored_under_its_names():
    stored = b'{"codec":"opus","quality":0.25,"stream":true}'
    assert schema.loads(storage.Storage, stored) == storage.Storage(storage.Codec.OPUS, 0.25, True)


def test_a_knob_that_is_left_out_keeps_its_meaning():
    assert {
        kind.value: {name: spec.default for name, spec in specs.items()}
        for kind, specs in effects.KNOBS.items()
    } == {
        "eq": {"frequency": 1000, "gain": 0, "q": 0.5**0.5},
        "compressor": {"threshold": -20, "ratio": 4, "attack": 0.01, "release": 0.1, "knee": 0, "gain": 0},
        "limiter": {"ceiling": -1, "release": 0.1, "look_ahead": 0.005},
        "delay": {"time": 0.25, "feedback": 0.3, "lowpass": 20_000, "wet": -6, "dry": 0},
        "distortion": {"drive": 12, "gain": 0, "mix": 1},
        "reverb": {"decay": 1.5, "damping": 0.5, "pre_delay": 0, "size": 1, "wet": -6, "dry": 0},
        "meter": {"attack": 0, "release": 0.1, "hold": 0},
        "gain": {"volume": 0},
        "pitch_shifter": {"pitch": 0, "window": 0.04, "wet": 0, "dry": -96},
        "flanger": {
            **{"frequency": 0.5, "spread": 0, "depth": 0.5, "time": 0.005},
            **{"feedback": 0, "wet": -3, "dry": -3},
        },
        "tremolo": {"frequency": 5, "spread": 0, "depth": 0.5},
    }


NO_RANGE = {"low": 0, "high": 0}
NO_FADE = {"seconds": 0, "shape": 4}
NO_PROPERTIES = {"settings": (), "curves": (), "offsets": ()}
OBJECT = {"parent": None, "bus": None, "properties": NO_PROPERTIES}
FADES = {"fade_in": NO_FADE, "fade_out": NO_FADE}
ACTION = {"delay": NO_RANGE, "fade": NO_FADE}
STEPS = {**OBJECT, "scope": "global", "continuous": None}
NO_LOOP = {"loop": None, "loop_start": None, "loop_end": None, "loop_crossfade": 0}
PLAIN_BUS = {
    **{"properties": NO_PROPERTIES, "voice_properties": NO_PROPERTIES, "is_auxiliary": False},
    **{"sends": (), "effects": (), "ducks": (), "hdr": None, "limit": None},
    "dry_properties": NO_PROPERTIES,
}
INHERITED = "limit attenuation sends game_sends effects priority distance_priority when_inaudible comeback"
MUFFLING = {
    "volume": ({"x": 0, "y": 0, "shape": 4}, {"x": 1, "y": -12, "shape": 4}),
    "lowpass": ({"x": 0, "y": 20_000, "shape": 4}, {"x": 1, "y": 500, "shape": 4}),
    "highpass": (),
}
ENDING = {"stops": True, "scope": "playing"}
AIMED = {"delay": NO_RANGE, "scope": "object"}

DEFAULTS = [
    (curves.Point(0, 0), {"shape": 4}),
    (properties.Properties(), NO_PROPERTIES),
    (project.Init(), {"buses": ({"name": "master", "parent": None, **PLAIN_BUS},)}),
    (syncs.SwitchGroup("", ()), {"parameter": None, "thresholds": ()}),
    (syncs.StateGroup("", ()), {"seconds": 1, "transitions": ()}),
    (
        syncs.Parameter(""),
        {"minimum": 0, "maximum": 100, "default": 0, "smoothing": "none", "rise": 0, "fall": 0},
    ),
    (objects.Sound(key="", file=""), {**OBJECT, **FADES, **NO_LOOP}),
    (objects.Sound(key="", file=""), {"trim_start": 0, "trim_end": None, "start_offset": NO_RANGE}),
    (objects.Continuous(), {"transition": "gapless", "seconds": NO_RANGE, "loop": 1}),
    (
        objects.RandomContainer(key="", children=(), weights=()),
        {**STEPS, "shuffle": False, "avoid_repeat": 1},
    ),
    (objects.SequenceContainer(key="", children=()), {**STEPS, "ping_pong": False, "restart": True}),
    (objects.SwitchContainer(key="", groups=(), cases=()), {**FADES, "otherwise": None, "continuous": False}),
    (events.Play(target=""), {**ACTION, "probability": 1}),
    (events.Control(verb=events.Verb.STOP, target=None), {**ACTION, "exceptions": (), "scope": "object"}),
    (events.SetParameter(parameter="", value=0), {**ACTION, "scope": "object"}),
    (MediaInfo(1, 1, ()), {"markers": (), "loop": None}),
    (Flaws(), {"incomplete": False, "padded": False, "loop": None}),
    (project.Init(), {"obstruction": MUFFLING, "occlusion": MUFFLING, "languages": (), "modulators": ()}),
    (syncs.Parameter(""), {"builtin": None}),
    (objects.Group(key=""), {**OBJECT, **dict.fromkeys(INHERITED.split())}),
    (objects.Group(key=""), {"initial_delay": NO_RANGE, "ignores_parent_limits": False}),
    (objects.Sound(key="", file=""), {"tone": None, "translations": ()}),
    (objects.Sound(key="", file=""), {"storage": {"codec": "pcm", "quality": 0.5, "stream": False}}),
    (objects.Tone(), {"wave": "sine", "frequency": 440, "seconds": 1}),
    (objects.Tone(), {"colour": "white", "pulse_width": 0.5, "end_frequency": None, "sweep": "octaves"}),
    (objects.Group(key=""), {"dry_properties": NO_PROPERTIES}),
    (objects.Silence(key=""), {"duration": {"low": 1, "high": 1}}),
    (objects.Layer(""), {"properties": NO_PROPERTIES, "parameter": None, "active": NO_RANGE}),
    (objects.BlendContainer(key="", layers=()), {"continuous": False}),
    (mixing.Limit(1), {"per_object": False, "discards_newest": False, "kills": True}),
    (mixing.Send(""), {"properties": NO_PROPERTIES}),
    (mixing.Duck(""), {"volume": -6, "fade_out": {"seconds": 0.5, "shape": 4}, "recovery": 1}),
    (mixing.Duck(""), {"fade_in": {"seconds": 1, "shape": 4}}),
    (mixing.Hdr(), {"threshold": 0, "ratio": 100, "release": 0}),
    (effects.Knob("", 0), {"parameter": None, "points": (), "states": ()}),
    (
        effects.Effect(effects.EffectKind.EQ, ""),
        {"mode": None, "knobs": (), "bypassed": False, "parameter": None},
    ),
    (modulators.Lfo(""), {"frequency": 1, "depth": 1, "wave": "sine", "phase": 0, "pulse_width": 0.5}),
    (modulators.Lfo(""), {"attack": 0, "scope": "playing"}),
    (modulators.Envelope(""), {"attack": 0.2, "decay": 0.2, "sustain": 1, "release": 0.5}),
    (modulators.Envelope(""), {"sustain_time": None, **ENDING}),
    (modulators.Timer(""), {"duration": 1, "loop": 1, "delay": 0, **ENDING}),
    (space.Cone(), {"inner": 90, "outer": 245, "volume": -6, "lowpass": 20_000, "highpass": 0}),
    (space.Attenuation(""), {"volume": (), "send": (), "spread": (), "cone": None, "doppler": 0}),
    (events.Event("", ()), {"cooldown": 0, "limit": None, "scope": "global"}),
    (events.Seek(target=None, position=0), {**AIMED, "is_share": False, "to_marker": False}),
    (
        events.SetProperty(property=properties.Property.PAN, target=None, value=None),
        {**AIMED, "is_relative": False, "fade": NO_FADE},
    ),
    (events.Bypass(target=None, effect=None, bypassed=None), AIMED),
    (events.ResetParameter(parameter=""), AIMED),
    (events.ResetPlaylist(target=""), AIMED),
    (events.Seek(target=None, position=0), {"spread": 0}),
    (events.Control(verb=events.Verb.RESUME, target=None), {"ends_all_pauses": False}),
    (objects.Sound(key="", file=""), {"marks": (), "has_file_markers": True, "loop_spread": 0}),
    (objects.Continuous(), {"loop_spread": 0}),
    (objects.Member(""), {"fade_in": None, "fade_out": None, "restarts": False}),
    (objects.BlendContainer(key="", layers=()), {"is_case": False}),
    (modulators.Lfo(""), {"frequency_spread": 0, "phase_spread": 0}),
]


@pytest.mark.parametrize(("value", "defaults"), DEFAULTS, ids=lambda value: type(value).__name__)
def test_a_field_that_is_left_out_keeps_its_meaning(value, defaults):
    fields = asdict(value, value_serializer=lambda _, __, item: getattr(item, "value", item))
    assert {name: fields[name] for name in defaults} == defaults


def test_the_container_is_laid_out_as_documented():
    header = b"\x89AKB\r\n\x1a\n" + struct.pack("<I4sQI", 1, b"BANK", 64 + 128, 1)
    chunk = b"STRC" + struct.pack("<Q", 2) + b"{}"
    expected = b"".join(part + struct.pack("<I", zlib.crc32(part)) for part in (header, chunk))
    assert pack(Kind.BANK, {b"STRC": b"{}"}, media_size=128) == expected + bytes(14)

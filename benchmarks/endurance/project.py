"""A project of objects and events that are put together at random."""

import re
from random import Random

import numpy as np
from numpy.typing import NDArray

from benchmarks.wav import Wav

_SYNCS = """
languages { en, de }
switch_group ground { grass, metal, water }
state_group mood { calm, tense, transition = 30 ms }
parameter p { range = 0..100, default = 50 }
parameter q { range = 0..100, smoothing = slew, rise = 50 ms, fall = 20 ms }
switch_group gait by q { 0: idle, 30: walk, 70: run }
parameter range { builtin = distance }
parameter heard { range = -48..0 }
lfo sway { frequency = 9 Hz, scope = object }
lfo jitter { frequency = 30 Hz, wave = random, scope = sound }
envelope swell { attack = 5 ms, decay = 9 ms, sustain = 70 %, release = 20 ms }
timer fuse { duration = 60 ms, scope = sound }
attenuation room {
    volume by distance { 0 m: 0 dB, 30 m: -96 dB }, lowpass by distance { 0 m: 20 kHz, 30 m: 900 Hz }
    spread by distance { 0 m: 80 %, 9 m: 0 % }, cone { inner = 60 deg, outer = 200 deg }, doppler = 100 %
}
sound plain "e.wav"
event plain { play plain }
sound unheard "e.wav" { loop = forever, volume = -96 dB }
event unheard { play unheard }
aux_bus hall { reverb { decay = 50 ms } }
aux_bus echo { delay { time = 10 ms }, send hall = -9 dB }
bus world {
    volume by p { 0: -12 dB, 100: 0 dB }, hdr { threshold = -6 dB, release = 20 ms }
    bus near { when mood is tense { volume = -6 dB }, limit = 5, over_limit = virtual, compressor }
}
bus speech { meter { parameter = heard }, duck world { fade_out = 9 ms, recovery = 9 ms }, limit = 3 }
"""
_PROPERTIES = [
    "pitch = -12 st .. 30 st",
    "pitch by p { 0: -12 st, 100: 12 st }",
    "volume by q { 0: -96 dB, 100: 0 dB }",
    "lowpass by p { 0: 100 Hz, 100: 20 kHz }",
    "highpass = 50 Hz .. 2 kHz",
    "pan = -100 % .. 100 %",
    "when mood is tense { lowpass = 500 Hz, pitch = 3 st }",
    "bus = near",
    "bus = world",
    "bus = speech",
    "pitch by sway { 0: -1 st, 1: 1 st }",
    "pan by jitter { 0: -50 %, 1: 50 % }",
    "volume by swell { 0: -96 dB, 1: 0 dB }",
    "highpass by fuse { 0: 20 Hz, 1: 900 Hz }",
    "lowpass by range { 0: 20 kHz, 40: 300 Hz }",
    "volume by heard { -48: 0 dB, 0: -9 dB }",
    "initial_delay = 0 ms .. 20 ms",
    "attenuation = room, distance_priority = -30",
    "attenuation = room, game_sends = true",
    "send hall = -6 dB",
    "send echo { volume by jitter { 0: -96 dB, 1: 0 dB } }",
    "priority = 70",
    "limit = 2, limit_scope = object, discard = newest",
    "limit = 3, over_limit = virtual",
    "when_inaudible = kill_if_finite",
    "when_inaudible = play",
    "comeback = beginning",
    "comeback = resume",
]
_EFFECTS = [
    "delay { time = 7 ms, wet by p { 0: -20 dB, 100: -6 dB } }",
    "eq { peak { gain by jitter { 0: -6 dB, 1: 3 dB } } }, limiter",
    "reverb { decay = 40 ms, wet by range { 0: -20 dB, 40: -6 dB }, when mood is tense { decay = 20 ms } }",
]
_LASTING = [
    "set volume {} = -90 dB",
    "set pitch {} = 3 st",
    "set lowpass {} = 900 Hz",
    "reset volume {}",
    "reset pitch {}",
    "mute {}",
    "unmute {}",
    "unmute all",
    "reset volume all",
    "set volume bus near = -3 dB",
]
_SOUNDS = ["", "", "loop = forever", "loop = 3", "fade_out = 3 ms", "start_offset = 0 ms .. 0.01 ms"]
_STORAGE = [
    "",
    "codec = vorbis",
    "codec = flac",
    "codec = mp3, stream = true",
    "codec = opus, stream = true",
    "stream = true",
]
_RUNS = ["", ", crossfade = 0 ms .. 20 ms", ", delay = 0 ms .. 30 ms", ", trigger_rate = 40 ms .. 200 ms"]
_GROUPS = {"ground": ("grass", "metal"), "mood": ("tense",), "gait": ("idle", "run")}
_OBJECTS = 30
EVENTS = 60
BANKS = "b0", "b1", "main"


def noise(frames: int, *channels: int) -> NDArray[np.float32]:
    return np.random.default_rng(0).uniform(-0.5, 0.5, (frames, *channels)).astype(np.float32)


SIGNALS = {
    "a": Wav(noise(9000), markers=[(0, "first"), (4000, "middle")]),
    "b": Wav(noise(7001, 2), rate=44_100, subtype="PCM_16"),
    "c": Wav(noise(12_000, 6), markers=[(11_999, "last")]),
    "d": Wav(noise(3000), rate=8000, subtype="PCM_16"),
    "e": Wav(noise(5000)),
    # Longer than a head, and than what is decoded at load.
    "long": Wav(noise(250_000), subtype="PCM_16", markers=[(200_000, "late")]),
}


def project_text(seed: int, storage: str | None = None) -> str:
    """With `storage`, that takes the place of every codec and stream."""
    dice = Random(seed)
    objects = [_object(dice, index) for index in range(_OBJECTS)]
    events = [f"event e{index} {{ {_actions(dice, index)} }}" for index in range(EVENTS)]
    banks = [
        f"bank b{bank} {{ {', '.join(f'e{n}' for n in range(bank, EVENTS, bank + 2))} }}" for bank in (0, 1)
    ]
    group = ["group few { limit = 6, volume = -1 dB", *objects[::3], "}"]
    del objects[::3]
    text = "\n".join([_SYNCS, *group, *objects, *events, *banks])
    return re.sub(r"codec = \w+(, stream = true)?|stream = true", storage, text) if storage else text


def _object(dice: Random, index: int) -> str:
    properties = "\n".join({text.split()[0]: text for text in dice.sample(_PROPERTIES, 3)}.values())
    if index % 5 == 0:
        properties += "\n" + dice.choice(_EFFECTS)
    if index < 3:
        kind = ("external", "tone", "silence")[index]
        return f"{kind} o{index} {{ {properties}\n{'duration = 30 ms' if index else ''} }}"
    if index < 11:
        return _sound(dice, index, f"{properties}\n{dice.choice(_SOUNDS)}")

    def child() -> str:
        return "nothing" if dice.random() < 0.1 else f"o{dice.randrange(index)}"

    kind = dice.choice(["random", "sequence", "switch", "blend"])
    if kind == "blend":
        low, high, other = (f"o{number}" for number in dice.sample(range(index), 3))
        children = f"{low} {{ range = 0..60 }}, {high} {{ range = 20..90 }}"
        track = f"track by {dice.choice(['p', 'q', 'range'])} {{ {children} }}"
        return (
            f"blend o{index} {{ {properties}\n{dice.choice(['', 'continuous = true'])}\n{other}, {track} }}"
        )
    if kind == "switch":
        group = dice.choice(list(_GROUPS))
        cases = "\n".join(f"case {value}: {child()}" for value in _GROUPS[group])
        manner = dice.choice(["", "continuous = true", "continuous = true, fade_in = 9 ms, fade_out = 40 ms"])
        return f"switch o{index} by {group} {{ {properties}\n{manner}\n{cases}\nelse: {child()} }}"
    transition = dice.choice(_RUNS)
    passes = dice.choice(["1", "2"] if "trigger" in transition else ["1", "2", "forever"])
    manner = dice.choice(["", *[f"continuous = true, loop = {passes}{transition}"] * 3])
    return f"{kind} o{index} {{ {properties}\n{manner}\n{child()}, {child()}, {child()} }}"


def _sound(dice: Random, index: int, properties: str) -> str:
    if index % 3 == 0:
        storage = dice.choice(["stream = true", "codec = flac", "codec = vorbis, stream = true"])
        return f'sound o{index} "long.wav" {{ {properties}\n{storage} }}'
    own, german = dice.sample("abcde", 2)
    # MP3 has no more than two channels.
    storage = dice.choice([text for text in _STORAGE if "mp3" not in text or "c" not in (own, german)])
    return f'sound o{index} "{own}.wav" {{ {properties}\n{storage}\nlanguage de = "{german}.wav" }}'


def _rarer_action(dice: Random, index: int) -> str:
    target, scope = f"o{dice.randrange(_OBJECTS)}", dice.choice(["object", "global"])
    anything = dice.choice([target, "all", "few", "bus world"])
    choices = [
        f"{dice.choice(_LASTING).format(target)} {{ fade = 9 ms, delay = 0 ms .. 20 ms }}",
        f"{dice.choice(['mute', 'unmute', 'unmute'])} {dice.choice(['few', 'bus near'])}",
        f"{dice.choice(['bypass', 'unbypass'])} o{5 * dice.randrange(_OBJECTS // 5)} {{ scope = {scope} }}",
        f"seek {anything} {{ to = {dice.randrange(100)} %, scope = {scope} }}",
        f"release {anything} {{ scope = {scope} }}",
        f"reset parameter q {{ scope = {scope} }}",
        f"post e{dice.randrange(index)} {{ delay = 0 ms .. 20 ms }}" if index else "reset volume all",
    ]
    return dice.choice(choices)


def _actions(dice: Random, index: int) -> str:
    actions = dice.choice([[], [], [_rarer_action(dice, index)]])
    actions += dice.choice([[]] * 6 + [["cooldown = 20 ms"], ["limit = 2, scope = object"]])
    for _ in range(dice.choice([1, 1, 2, 4])):
        options = dice.choice([[], [], ["delay = 0 ms .. 40 ms"]])
        verb = dice.choice(["play"] * 7 + ["stop", "stop", "pause", "resume", "resume", "break", "set"])
        target = f"o{dice.randrange(_OBJECTS)}"
        if verb == "set":
            target = dice.choice(["ground = metal", "mood = tense", "mood = calm", "q = 80"])
        elif verb != "play":
            target = dice.choice([target, target, "all", "bus near"])
            options += dice.choice([[], ["scope = global"]])
            options += dice.choice([[], ["except = o3"]]) if target == "all" else []
        if verb not in ("set", "break"):
            options += dice.choice([[], ["fade = 30 ms sine"]])
        actions.append(f"{verb} {target} {{ {', '.join(options)} }}")
    return "\n".join(actions)

"""A designer who edits a project at random. Every version builds, and none of its audio has a step."""

import random

import numpy as np

from tests.rig import Wav

OBJECTS = [f"o{number}" for number in range(8)]
EVENTS = [f"e{number}" for number in range(5)]
ACTIONS = [f"act{number}" for number in range(4)]
GROUPS, INPUTS, BUSES = ["g0", "g1"], ["p0", "p1"], ["b0", "b1", "b2", "b3"]
VALUES, FILES, BANKS = ["x", "y", "z"], ["a", "b", "c"], ["main", "extra"]

_MUSIC = "segment", "playlist", "music_switch"
_KINDS = "sound", "sound", "random", "sequence", "switch", "blend", "graph", "graph", "silence", *_MUSIC
_EFFECTS = (
    "delay { time = 30 ms, wet = -12 dB }",
    "reverb { decay = 200 ms, wet = -30 dB }",
    "eq { lowpass { frequency = 900 Hz } }",
    "compressor { threshold = -18 dB, ratio = 2 }",
)


def swell(seed):
    dice = random.Random(seed)
    frames, channels = dice.choice([3000, 9000, 24_000, 60_000]), dice.choice([1, 1, 2])
    edge = np.minimum(np.arange(frames), np.arange(frames)[::-1])
    samples = np.tile(0.1 * np.minimum(edge / 1000, 1)[:, None], channels)
    markers = [(frames // 4 * (n + 1), f"m{n}") for n in range(dice.randrange(3))]
    return Wav(samples, dice.choice([48_000, 44_100]), dice.choice(["FLOAT", "PCM_16"]), markers)


class Designer:
    """Each aspect of each declaration has dice of its own, so an edit of one leaves most others alone."""

    def __init__(self, seed):
        self._seed, self._dice, self._editions = seed, random.Random(seed), {}

    def edit(self):
        """Return the audio files that are exported again."""
        dice, files = self._dice, {}
        for _ in range(dice.choice([1, 1, 2, 5])):
            key = dice.choice(list(self._editions))
            self._editions[key] += 1
        if dice.random() < 0.15:
            files[dice.choice(FILES)] = swell(dice.random())
        return files

    def text(self):
        self._groups, self._inputs, self._buses, self._objects = {}, {}, {}, {}
        reach = self._for("near").choice([9, 40])
        lines = [
            *map(self._input, INPUTS),
            *map(self._group, GROUPS),
            *map(self._bus, BUSES),
            f"attenuation near {{ volume by distance {{ 0 m: 0 dB, {reach} m: -96 dB }} }}",
            "trigger hit",
            "parameter loudness { range = -48..0 }",
            *map(self._object, OBJECTS),
            *map(self._event, EVENTS),
            *map(self._action, ACTIONS),
        ]
        extra = [
            name for key in EVENTS if self._for(key, "bank").random() < 0.3 and (name := self._name(key))
        ]
        lines += [f"bank extra {{ {', '.join(extra)} }}"] * bool(extra)
        return "\n".join([*filter(None, lines), "state_group last { line }\n"])

    def _for(self, *key):
        return random.Random(f"{self._seed} {key} {self._editions.setdefault(key, 0)}")

    def _name(self, name):
        """Return what it is called now, or None if it has been deleted."""
        return self._for(name, "name").choice([name] * 6 + [f"{name}_renamed", None])

    def _input(self, key):
        dice = self._for(key)
        kind, body = dice.choice(
            [
                *[("parameter", f"range = 0..{dice.choice([1, 2])}, default = 0.5")] * 3,
                ("parameter", "range = 0..1, smoothing = slew, rise = 50 ms"),
                ("parameter", "range = 0..20, builtin = distance"),
                ("lfo", f"frequency = 2 Hz, scope = {dice.choice(['sound', 'playing', 'object', 'global'])}"),
                ("envelope", f"attack = 50 ms, scope = {dice.choice(['sound', 'playing'])}"),
                ("timer", "duration = 700 ms"),
            ]
        )
        if not (name := self._name(key)):
            return None
        self._inputs[name] = "measured" if "builtin" in body else kind
        return f"{kind} {name} {{ {body} }}"

    def _group(self, key):
        dice, parameters = self._for(key), self._of(self._inputs, "parameter", "measured")
        values, kind = dice.sample(VALUES, dice.choice([2, 3])), dice.choice(["switch", "state", "driven"])
        if not (name := self._name(key)):
            return None
        self._groups[name] = kind if parameters or kind == "state" else "switch", values
        if self._groups[name][0] == "driven":
            steps = ", ".join(f"{index * 0.4:.1f}: {value}" for index, value in enumerate(values))
            return f"switch_group {name} by {parameters[0]} {{ {steps} }}"
        return f"{self._groups[name][0]}_group {name} {{ {', '.join(values)} }}"

    def _bus(self, key):
        dice, name = self._for(key), self._name(key)
        kind, others = self._for(key, "kind").choice(["bus", "bus", "aux_bus"]), self._of(self._buses, "bus")
        items = [f"volume = {self._for(key, 'level').choice([0, -6])} dB"]
        items += dice.sample(self._effects(), dice.choice([0, 0, 1, 2]))
        auxiliary, parameters = self._of(self._buses, "aux_bus"), self._of(self._inputs, "parameter")
        options = ["", "", *(f"send {each} = -9 dB" for each in auxiliary)]
        options += [f"volume by {each} {{ 0: -9 dB, 1: 0 dB }}" for each in parameters]
        if kind == "bus":
            options += ["limit = 3", "hdr { threshold = -3 dB }"]
            options += ["meter { parameter = loudness }"] * (key == BUSES[0])
            options += [f"duck {each} {{ volume = -9 dB, fade_out = 50 ms }}" for each in others]
        items.append(dice.choice(options))
        if not name:
            return None
        self._buses[name] = kind
        if kind == "bus" and dice.random() < 0.3:
            return f"bus over_{key} {{ {dice.choice(_EFFECTS)}, bus {name} {_braces(items)} }}"
        return f"{kind} {name} {_braces(items)}"

    def _effects(self):
        curves = (f"wet by {each} {{ 0: -30 dB, 1: -12 dB }}" for each in self._of(self._inputs, "parameter"))
        return [*_EFFECTS, *(f"delay {{ time = 10 ms, {curve} }}" for curve in curves)]

    def _properties(self, key, kind):
        dice = self._for(key, "properties")
        options = [
            ["volume = -3 dB", "volume = -6 dB .. 0 dB"],
            ["lowpass = 2 kHz", "pan = 50 %"],
            ["speed = 120 %"] if kind in _MUSIC else ["pitch = -2 st .. 2 st", "pitch = 3 st"],
            [f"bus = {each}" for each in self._of(self._buses, "bus")],
            [f"send {each} = -9 dB" for each in self._of(self._buses, "aux_bus")] + ["game_sends = true"],
            [f"volume by {each} {{ 0: -96 dB, 1: 0 dB }}" for each in self._inputs],
            [
                f"when {each} is {values[0]} {{ volume = -6 dB }}"
                for each, (of_kind, values) in self._groups.items()
                if of_kind == "state"
            ],
            ["attenuation = near", "volume by loudness { -48: 0 dB, 0: -6 dB }"],
            ["limit = 2", "limit = 1, over_limit = virtual", "when_inaudible = kill"],
            ["stream = true", "codec = flac"] * (kind != "silence"),
            self._effects(),
        ]
        return [dice.choice(each) for each in options if each and dice.random() < 0.2]

    def _object(self, key):
        kind, dice = self._for(key, "kind").choice(_KINDS), self._for(key, "body")
        if not self._groups and kind in ("switch", "music_switch"):
            kind = "sound"
        head, items = getattr(self, f"_{kind}")(dice)
        name = self._name(key) or (None if self._objects else key)
        items += self._properties(key, kind)
        if not name:
            return None
        self._objects[name] = kind
        text = f"{kind} {name} {head} {_braces(items)}"
        group = self._for(key, "group").choice([None, None, None, "volume = -2 dB", "limit = 3"])
        return f"group of_{key} {{ {group}\n {text} }}" if group else text

    def _child(self, dice, *kinds):
        path, named = _path(dice), self._of(self._objects, *kinds or _KINDS)
        options = [path, path, *named[-3:]] + [f"{path} {{ loop = forever }}"] * (not kinds)
        return options[int(dice.random() * len(options))]

    def _sound(self, dice):
        return _path(dice), [dice.choice(["", "loop = forever", "loop = forever", "loop = 3"])]

    def _silence(self, dice):
        return "", [f"duration = {dice.choice([20, 400])} ms"]

    def _sequence(self, dice):
        links = ["", "", "crossfade = 30 ms", "delay = 20 ms", "trigger_rate = 400 ms"]
        run = f"continuous = true, loop = {dice.choice(['forever', 'forever', 2])}, {dice.choice(links)}"
        count = dice.randint(1, 3)
        children = [_path(dice) if "trigger" in run else self._child(dice) for _ in range(count)]
        return "", [*children, dice.choice(["", run.rstrip(", "), run.rstrip(", ")])]

    _random = _sequence

    def _switch(self, dice, *kinds):
        group = dice.choice(list(self._groups))
        cases = [f"case {value}: {self._child(dice, *kinds)}" for value in self._groups[group][1][:2]]
        return f"by {group}", [
            *cases,
            "else: nothing",
            "" if kinds else dice.choice(["", "continuous = true"]),
        ]

    def _blend(self, dice):
        items = [self._child(dice) for _ in range(dice.randint(1, 2))]
        for each in self._of(self._inputs, "parameter")[: dice.randrange(2)]:
            items.append(f"track by {each} {{ {_path(dice)} {{ range = 0.3..1, loop = forever }} }}")
        return "", [*items, dice.choice(["", "continuous = true"])]

    def _graph(self, dice):
        gains = ["1", "0.5", "level", "sine_lfo(2 Hz, 0.4, 0.5)", "min(heard.value, 1)"]
        gains += [f"min({each}, 1)" for each in self._of(self._inputs, "parameter", "measured")]
        gains += [f"select({each} is {values[0]}, 1, 0.5)" for each, (_, values) in self._groups.items()]
        subjects = [_path(dice), _path(dice), '"*.wav"', *self._of(self._objects, "sound")[:1]]
        statements = [
            f"let hum = wave({dice.choice(subjects)}, loop: true, stop: on_stop, gain: {dice.choice(gains)})",
            f"let shot = wave({dice.choice(subjects[:3])}, timer(400 ms, stop: on_stop), delay: 30 ms)",
            f"let once = wave({_path(dice)}, gain: {dice.choice(gains)})",
            "output(oscillator(5 Hz).sine * envelope(stop: on_stop, attack: 50 ms).value, gain: 0.05)",
            "send(news, timer(100 ms), 0.7), probe(level)",
            "post_event(act0, timer(900 ms, wait_first: true))",
            "done when on_stop",
        ]
        return "", [
            "input level = 1",
            "let heard = receive(news)",
            *dice.sample(statements, dice.randint(1, 5)),
        ]

    def _segment(self, dice):
        tracks = [f"track {{ {_path(dice)} }}", f"random track {{ {_path(dice)}, {_path(dice)}, nothing }}"]
        tracks.append(
            f"track {{ {_path(dice)} {{ at = 99 ms, volume over time {{ 0 s: -9 dB, 1 s: 0 dB }} }} }}"
        )
        for each, (_, values) in self._groups.items():
            tracks.append(f"switch track by {each} {{ case {values[0]}: {_path(dice)}, else: nothing }}")
        timing = f"tempo = {dice.choice([200, 333])} bpm, entry = {dice.choice([0, 40])} ms, cue c = 60 ms"
        return "", [
            timing,
            f"exit = {dice.choice([100, 500, 1500])} ms",
            *dice.sample(tracks, dice.randint(1, 2)),
        ]

    def _playlist(self, dice):
        entries = [self._child(dice, "segment", "playlist") for _ in range(dice.randint(1, 3))]
        order = dice.choice(["", "order = random", "step = true"])
        return "", [*entries, order, f"loop = {dice.choice(['forever', 'forever', 2])}", self._stinger(dice)]

    def _music_switch(self, dice):
        head, items = self._switch(dice, *_MUSIC)
        rule = [
            f"at = {dice.choice(['immediate', 'next_beat', 'next_cue', 'exit'])}",
            dice.choice(["", "into = same_time", "start = last_played"]),
            dice.choice(["", "fade_in = 200 ms, fade_out = 200 ms, fade_out_offset = 200 ms"]),
            dice.choice(["", *(f"via {each}" for each in self._of(self._objects, "segment"))]),
        ]
        return head, [*items, f"transition any -> any {_braces(rule)}", self._stinger(dice)]

    def _stinger(self, dice):
        return dice.choice(["", *(f"stinger hit: {each}" for each in self._of(self._objects, "segment"))])

    def _event(self, key):
        dice = self._for(key)
        names = [name for name in self._objects if name[:2] >= dice.choice(OBJECTS[:6])] or list(
            self._objects
        )
        plays = [f"play {name}" for name in dice.sample(names, min(dice.choice([1, 1, 2]), len(names)))]
        plays[-1] += dice.choice(["", "", " { delay = 200 ms }", " { fade = 300 ms }"])
        return (name := self._name(key)) and f"event {name} {_braces(plays)}"

    def _action(self, key):
        dice = self._for(key)
        target = dice.choice([*self._objects, *(f"bus {each}" for each in self._of(self._buses, "bus"))])
        options = [f"{verb} {target}" for verb in ("stop", "break", "release", "mute", "unmute")]
        options += [f"set volume {target} = -6 dB", "trigger hit"]
        options += [f"post {name}" for name in map(self._name, EVENTS[:2]) if name and key != ACTIONS[0]]
        options += [f"reset playlist {name}" for name in self._of(self._objects, "random", "sequence")]
        options += [f"reset parameter {name}" for name in self._of(self._inputs, "parameter")]
        options += [f"set {name} = {dice.random():.2f}" for name in self._of(self._inputs, "parameter")]
        options += [f"set {name} = {of[1][-1]}" for name, of in self._groups.items() if of[0] != "driven"]
        return f"event {key} {{ {dice.choice(options)} {{ delay = {dice.choice([0, 300])} ms }} }}"

    @staticmethod
    def _of(declared, *kinds):
        return [name for name, kind in declared.items() if kind in kinds]


def _path(dice):
    return f'"{dice.choice(FILES)}.wav"'


def _braces(items):
    return "{ " + "\n    ".join(filter(None, items)) + " }"

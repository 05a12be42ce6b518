"""Counts what really happened in an engine, from the mixer's own taps."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np

import akpy
from akpy.mixer.taps import Cause, Change
from akpy.model.effects import EffectKind
from akpy.model.events import Control, Verb

#: A feature is heard if an audible voice came through an object whose declaration has the pattern.
_PATTERNS = {
    **{kind: f"^{kind} " for kind in ("random", "sequence", "switch", "blend", "tone", "external", "graph")},
    **{name: name for name in ("crossfade", "trigger_rate", "continuous", "vorbis", "opus", "mp3", "flac")},
    "stream": "stream = true",
    "attenuation": "attenuation =",
    "send": "send (hall|echo)|game_sends",
    "effect on an object": r"(delay|eq|reverb) \{",
    "parameter": "by [pq] ",
    "state": "when mood",
    "lfo": "by (sway|jitter)",
    "envelope": "by swell",
    "timer": "by fuse",
    "meter": "by heard",
    "music": "^music_switch",
    "transition segment": "^segment bridge",
    "stinger": "^segment sting",
    "MADDER": "^sound rattle",
    "post by a graph": "^sound bird",
    "playdead breath": "^switch breath",
    "playdead footstep": "^switch footfall",
    "playdead wetness": "^sound drip",
}
_BUSES = [f"through_{kind.value}" for kind in EffectKind if kind is not EffectKind.METER]
_ACTIONS = [
    *(verb.value for verb in Verb),
    *("SetSwitch", "SetState", "SetParameter", "ResetParameter", "SetProperty", "Seek", "Bypass"),
    *("ResetPlaylist", "PostTrigger"),
]
_TURNS = {
    "voices stolen by a limit": (Change.KILL, Cause.LIMIT),
    "voices gone virtual as inaudible": (Change.VIRTUAL, Cause.THRESHOLD),
    "voices gone virtual for max_voices": (Change.VIRTUAL, Cause.MAX_VOICES),
    "voices back from virtual": (Change.REAL, Cause.NONE),
}

#: All that a witness counts.
COUNTED = [
    *(f"voices: {name}" for name in _PATTERNS),
    *(f"levels: {bus}" for bus in _BUSES),
    *(f"actions: {name}" for name in _ACTIONS),
    *_TURNS,
    "voices begun ducked",
]

_AUDIBLE = 1e-3
_KINDS = "sound|random|sequence|switch|blend|tone|silence|external|graph|segment|music_switch"


class Witness:
    def __init__(self, engine: akpy.Engine, counts: Counter[str]) -> None:
        director = engine._core.director
        self._counts, self._labels = counts, director.monitor.labels.sounds
        self._tap = director.monitor.open(changes=True, meters=True)
        self._features: dict[str, set[str]] = {}
        run = director.actions.run

        def run_and_count(instance, action, order, frame):  # type: ignore[no-untyped-def]
            counts[
                f"actions: {action.verb.value if isinstance(action, Control) else type(action).__name__}"
            ] += 1
            run(instance, action, order, frame)

        vars(director.actions)["run"] = run_and_count

    def learn(self, text: str) -> None:
        """Take `text` for the project from now on."""
        self.read()
        for declaration in re.split(f"\n(?=(?:{_KINDS}|event|bus) \\w+ )", text):
            if head := re.match(f"(?:{_KINDS}) (\\w+)", declaration):
                found = {name for name, pattern in _PATTERNS.items() if re.search(pattern, declaration)}
                self._features[head[1]] = found

    def read(self) -> None:
        taken, counts = self._tap.read(), self._counts
        changes, levels = taken.changes, taken.levels
        for name, (change, cause) in _TURNS.items():
            counts[name] += int(np.sum((changes["change"] == change) & (changes["cause"] == cause)))
        is_real = (changes["change"] <= Change.REAL) & (changes["cause"] == Cause.NONE)
        for tag, gain in changes[is_real & (changes["level"] > _AUDIBLE)][["tag", "bus_gain"]].tolist():
            label = self._labels[tag]
            counts.update(f"voices: {name}" for name in self._features_of(label.path))
            counts["voices begun ducked"] += label.buses[0] == "ducked" and gain < 0.3
        loud = levels["bus"][levels["peak"].max(axis=1, initial=0) > _AUDIBLE]
        for bus in _BUSES:
            counts[f"levels: {bus}"] += int(np.sum(loud == akpy.get_id(bus)))

    def _features_of(self, path: Iterable[str]) -> set[str]:
        return {name for key in path for name in self._features.get(key, ())}

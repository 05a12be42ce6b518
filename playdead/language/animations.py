"""`animation`: a length, and the events on its frames."""

from collections.abc import Callable
from functools import partial
from typing import Any

from akpy.extensions import Block, Checker, Item, Names, Phrase
from playdead.data import FEET, GAITS, LAYERS, Animation, AnimationEvent, EventKind
from playdead.language.configurations import VoiceNames
from playdead.language.items import named, read_each

_DEFAULT_FPS = 30.0
_MOST_FRAMES = 1_000_000


def _read_layers(phrase: Phrase) -> tuple[str, ...]:
    chosen = {part.choice(*LAYERS) for part in phrase.split("or")}
    return tuple(layer for layer in LAYERS if layer in chosen)


_Readers = dict[str, Callable[[Phrase], object]]

#: An animation may set these for all its events.
_FLAGS: _Readers = {"layers": _read_layers, "audio": Phrase.flag, "wet": Phrase.flag, "voice": Phrase.flag}
_STEP: _Readers = {"foot": lambda phrase: phrase.choice(*FEET), "gait": lambda phrase: phrase.choice(*GAITS)}
_TIMING: _Readers = {
    "frames": lambda phrase: phrase.number(low=1, high=_MOST_FRAMES),
    "fps": lambda phrase: phrase.number(low=0.001, high=_MOST_FRAMES),
    "loop": Phrase.flag,
}


class AnimationReader:
    def __init__(self, checker: Checker, keys: Names, voice: VoiceNames, *, lacks_wetness: bool) -> None:
        self._checker, self._keys, self._voice = checker, keys, voice
        self._should_warn = lacks_wetness

    def read(self, declared: tuple[str, Item]) -> Animation:
        name, item = declared
        block = self._checker.block("animation", item.items, _TIMING | _FLAGS)
        if block.lacks("frames"):
            named(item).error("this animation has no length; add one, as in 'frames = 24'")
        block.refuse((row for row in block.others if row.link != ":"), "a property, or 'frame: kind name'")
        rows = (row for row in block.others if row.link == ":")
        events = read_each(self._checker, rows, partial(self._read_event, block))
        return Animation(
            name,
            block.values.get("frames", _MOST_FRAMES),
            block.values.get("fps", _DEFAULT_FPS),
            block.values.get("loop", False),
            tuple(sorted(events, key=lambda event: event.frame)),
        )

    def _read_event(self, animation: Block, row: Item) -> AnimationEvent | None:
        kind = EventKind(row.tail[0].choice(*(kind.value for kind in EventKind)))
        is_step = kind is EventKind.FOOTSTEP
        block = self._checker.block(f"{kind.value} event", row.items, _FLAGS | (_STEP if is_step else {}))
        block.refuse(block.others)
        values: dict[str, Any] = {name: animation.values[name] for name in _FLAGS if name in animation.values}
        values |= block.values

        frames = read_each(self._checker, [row.head], partial(_read_frame, animation))
        key = (self._checker.events if kind is EventKind.CUSTOM else self._keys).find(row.tail[1:])
        if values.get("voice"):
            self._voice.values("action", block.places.get("voice") or animation.places["voice"])
        if values.get("wet") and self._should_warn:
            self._should_warn = False
            place = block.places.get("wet") or animation.places["wet"]
            place.warning("this character has no wet layer to add; give it 'wetness { event = an_event }'")
        if is_step and block.lacks("foot"):
            raise row.tail.fault("a footstep needs its foot; add '{ foot = left }' or '{ foot = right }'")
        if is_step:
            values.setdefault("gait", key.lower() if key.lower() in GAITS else "walk")
        if not frames or (is_step and "foot" not in values):
            return None
        return AnimationEvent(frames[0], kind, key, **values)


def _read_frame(animation: Block, phrase: Phrase) -> float:
    length = animation.values.get("frames", _MOST_FRAMES)
    frame = phrase.number(low=0, high=length)
    if frame == length and animation.values.get("loop"):
        raise phrase.fault(f"in a loop, frame {frame:g} is frame 0 again; write 0")
    return frame

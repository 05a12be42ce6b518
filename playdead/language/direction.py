"""`configuration`, `state_machine` and `box`."""

from collections.abc import Callable, Mapping, Sequence

from attrs import evolve

from akpy.extensions import Block, Checker, Item, Names, Phrase
from playdead.data import AXES, Box, Configuration, Machine, Slope, Span, State, Transition
from playdead.language.configurations import VoiceNames, read_intensities, setting_readers
from playdead.language.items import (
    declare_each,
    expect_no_block,
    named,
    read_duration,
    read_each,
    sort_by_kind,
)

_RULES = ("on", "after", "at")
_A_RULE = "'on signal: state', 'after 5 s: state', 'at 5 s: state' or 'at cue name: state'"


class DirectionReader:
    """Reads the three kinds in the order of its methods, as each may name those before it."""

    def __init__(self, checker: Checker, voice: VoiceNames, scenes: Names) -> None:
        self._checker, self._voice, self._scenes = checker, voice, scenes
        self._settings = setting_readers(voice)
        self._names = checker.names("configuration")
        self._configurations: dict[str, Configuration] = {}
        self._signals = checker.names("signal")

    def read_configurations(self, items: Sequence[Item]) -> tuple[Configuration, ...]:
        for name, item in self._declare(self._names, items):
            block = self._checker.block("configuration", item.items, self._settings)
            block.refuse(block.others)
            self._configurations[name] = self._configuration(name, block)
        return tuple(self._configurations.values())

    def read_machines(self, items: Sequence[Item]) -> tuple[Machine, ...]:
        declared = self._declare(self._checker.names("state machine"), items)
        return tuple(read_each(self._checker, declared, lambda pair: self._machine(*pair)))

    def read_boxes(self, items: Sequence[Item]) -> tuple[Box, ...]:
        return tuple(self._box(*pair) for pair in self._declare(self._checker.names("box"), items))

    def _declare(self, names: Names, items: Sequence[Item]) -> list[tuple[str, Item]]:
        """Give them in order of name, so that nothing depends on how a character is split into files."""
        if items:
            self._voice.require(items[0].head)
        return sorted(declare_each(self._checker, names, items), key=lambda pair: pair[0].lower())

    def _block(self, noun: str, item: Item, readers: Mapping[str, Callable[[Phrase], object]]) -> Block:
        return self._checker.block(noun, item.items, {**readers, "apply": self._names.find, **self._settings})

    def _configuration(self, name: str, block: Block) -> Configuration:
        base = self._configurations.get(block.values.get("apply", ""), Configuration(name))
        return evolve(base, name=name, **{k: v for k, v in block.values.items() if k in self._settings})

    def _machine(self, name: str, item: Item) -> Machine:
        checker = self._checker
        block = checker.block("state machine", item.items, {})
        items = sort_by_kind(block, ["state", "on"], "'state name { ... }' or 'on signal: state'")
        names = checker.names("state")
        declared = declare_each(checker, names, items["state"])
        shared = self._transitions(items["on"], names)
        if not declared:
            raise named(item).fault("this state machine has no state; add one, as in 'state calm'")
        return Machine(name, tuple(self._state(*pair, names, shared) for pair in declared))

    def _state(self, name: str, item: Item, states: Names, shared: list[Transition]) -> State:
        block = self._block("state", item, {})
        items = sort_by_kind(block, _RULES, f"a setting, {_A_RULE}")
        own = self._transitions([rule for kind in _RULES for rule in items[kind]], states)
        return State(name, self._configuration(name, block), (*own, *shared))

    def _transitions(self, rules: Sequence[Item], states: Names) -> list[Transition]:
        found: dict[object, Transition] = {}
        for rule in rules:
            with self._checker.attempt():
                if rule.link != ":":
                    raise rule.head.fault(f"expected {_A_RULE}")
                expect_no_block(rule)
                cause = self._cause(rule.head)
                key = cause.signal, cause.music_time, cause.cue
                if key in found:
                    raise rule.head.fault("an earlier rule here would always be taken first; keep one")
                found[key] = evolve(cause, target=states.find(rule.tail))
        return list(found.values())

    def _cause(self, head: Phrase) -> Transition:
        """Return a transition that has no target yet."""
        cause = head[1:]
        if head.word == "on":
            return Transition("", signal=self._signals.get(cause.name()) or self._signals.declare(cause))
        if head.word == "after":
            return Transition("", seconds=read_duration(cause))
        if cause[:1].word == "cue":
            return Transition("", cue=self._checker.cues.find(cause[1:]).lower())
        return Transition("", music_time=cause.number("s", low=0))

    def _box(self, name: str, item: Item) -> Box:
        readers: dict[str, Callable[[Phrase], object]] = {
            **dict.fromkeys(AXES, _read_extent),
            "on": lambda phrase: phrase.choice("enter", "exit"),
            "send": self._signals.find,
            "scene": self._scenes.find,
        }
        block = self._block("box", item, readers)
        values, configuration = block.values, self._configuration(name, block)
        on_exit = values.get("on") == "exit"
        if all(map(block.lacks, AXES)):
            named(item).error("this box has no extent; add one, as in 'x = 10 m .. 14 m'")

        curves = sort_by_kind(block, ["clamp"], "a property, or 'clamp by x { ... }'")["clamp"]
        for curve in curves:
            with self._checker.attempt():
                if "clamp" in block.places or curve is not curves[0]:
                    raise curve.head.fault("this box already has a clamp; keep one")
                configuration = evolve(configuration, clamp=None, slope=self._slope(curve, block))

        if on_exit and block.lacks("kill_delay") and _needs_time(configuration):
            block.places["on"].error("an exit lasts no time, so its settings need a 'kill_delay'; add one")
        spans = values.get("x"), values.get("y"), values.get("z")
        return Box(name, spans, configuration, on_exit, values.get("send"), values.get("scene"))

    def _slope(self, curve: Item, box: Block) -> Slope | None:
        if curve.head[1].word != "by" or curve.link or len(curve.items) < 2:
            raise curve.head.fault("expected a form such as 'clamp by x { 0 %: 0..100, 100 %: 70..100 }'")
        axis = curve.head[2:].choice(*AXES)
        self._voice.expect_intensity(curve.head)
        if box.lacks(axis):
            raise curve.head[2].fault(f"this box has no ends along {axis}; add '{axis} = low .. high'")
        points: list[tuple[float, Span]] = []
        for row in curve.items:
            with self._checker.attempt():
                if row.link != ":":
                    raise row.head.fault("expected a share of the box and a clamp, as in '50 %: 20..80'")
                expect_no_block(row)
                share = row.head.number("%")
                if points and share <= points[-1][0]:
                    raise row.head.fault("the shares must rise; put them in order")
                points.append((share, read_intensities(row.tail)))
        if axis not in box.values or not points:
            return None
        low, high = box.values[axis]
        return Slope(AXES.index(axis), tuple((low + (high - low) * share, at) for share, at in points))


def _needs_time(configuration: Configuration) -> bool:
    """Say whether it has settings that last, and no kill delay for them to last through."""
    bare = Configuration(configuration.name, exhale=configuration.exhale, priority=configuration.priority)
    return configuration.kill_delay == 0 and configuration != bare


def _read_extent(phrase: Phrase) -> Span:
    low, high = phrase.range("m")
    if low == high:
        raise phrase.fault("a box needs some width; write 'low .. high', as in '10 m .. 10.1 m'")
    return low, high

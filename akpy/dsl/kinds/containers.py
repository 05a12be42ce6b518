"""Random containers and sequences, in step or continuous play."""

from collections.abc import Callable
from typing import Any

from akpy.dsl.context import Context
from akpy.dsl.fields import Block
from akpy.dsl.kinds.node import WEIGHT, Child, Node, Readers, loops_of, object_table, read_loop_range
from akpy.dsl.report import Fault
from akpy.dsl.syntax import Phrase
from akpy.dsl.values import (
    PLAIN,
    TIME,
    Quantity,
    Reader,
    choice,
    read_flag,
    read_scope,
    split_off_word,
)
from akpy.model.objects import Continuous, RandomContainer, SequenceContainer, Transition
from akpy.model.properties import Range

_Timing = tuple[Transition, Range]

_read_crossfade_kind = choice({"linear": Transition.CROSSFADE_LINEAR})


def _read_crossfade(context: Context, phrase: Phrase) -> _Timing:
    time, word = split_off_word(phrase)
    return _read_crossfade_kind(context, word) if word else Transition.CROSSFADE, TIME.ranged(context, time)


def _timing(transition: Transition, time: Quantity) -> Callable[[Context, Phrase], _Timing]:
    return lambda context, phrase: (transition, time.ranged(context, phrase))


_TRANSITIONS: dict[str, Reader[Any]] = {
    "crossfade": _read_crossfade,
    "delay": _timing(Transition.DELAY, TIME),
    "trigger_rate": _timing(Transition.TRIGGER_RATE, TIME.between(0.001, TIME.high)),
}
_PLAY = {"scope": read_scope, "continuous": read_flag, "loop": read_loop_range, **_TRANSITIONS}
_FLAGS = ("continuous", "shuffle", "ping_pong")
SOUND_CURES = dict.fromkeys(
    ("trim", "fade_in", "fade_out", "start_offset", "loop_region", "loop_crossfade"),
    'set it on the sounds, as in "step_*.wav" { ... }',
)

_RANDOM = object_table(
    "random container",
    {"shuffle": read_flag, "avoid_repeat": PLAIN.between(0, 999).whole, **_PLAY},
    **SOUND_CURES,
    **dict.fromkeys(("ping_pong", "restart"), "that is for a sequence"),
)
_SEQUENCE = object_table(
    "sequence",
    {"ping_pong": read_flag, "restart": read_flag, **_PLAY},
    **SOUND_CURES,
    **dict.fromkeys(("shuffle", "avoid_repeat"), "that is for a random container"),
)


def read_random(node: Node) -> list[Child]:
    block = node.read_block(_RANDOM)
    key = node.new_key("random")
    node.take_groups(block, key)
    children = read_list(node, block, key, WEIGHT) or [Child(None, node.label, {})]
    container = RandomContainer(
        key=key,
        children=tuple(child.key for child in children),
        weights=tuple(child.values.get("weight", 1.0) for child in children),
        continuous=_continuous(block),
        **node.shared,
        **block.pick("shuffle", "avoid_repeat", "scope"),
    )
    if len(set(container.weights)) > 1 and container.avoid_repeat >= len(children) - 1:
        cause = f"with 'avoid_repeat = {container.avoid_repeat}' the {len(children)} children take turns"
        cure = f"set 'avoid_repeat = {len(children) - 2}'"
        node.context.report.warning(node.label, f"{cause}, whatever their weights; {cure}")
    return [node.define(container, node.label)]


def read_sequence(node: Node) -> list[Child]:
    block = node.read_block(_SEQUENCE)
    key = node.new_key("sequence")
    node.take_groups(block, key)
    children = read_list(node, block, key, {}) or [Child(None, node.label, {})]
    block.require("continuous", "add 'continuous = true'", "restart")
    container = SequenceContainer(
        key=key,
        children=tuple(child.key for child in children),
        continuous=_continuous(block),
        **node.shared,
        **block.pick("ping_pong", "restart", "scope"),
    )
    return [node.define(container, node.label)]


def read_list(node: Node, block: Block, key: str, asked: Readers) -> list[Child]:
    """Read the children that a container lists."""
    node.expect_no_arguments()
    children = []
    for item in block.others:
        with node.context.report:
            if item.word(0) in _FLAGS and len(item.head) == 1 and not node.context.objects.find(item.first):
                block.failed.add(item.word(0))
                raise Fault(item.first, f"expected a value; write '{item.word(0)} = true'")
            children += node.children(item, key, asked)
    if not (block.others or block.failed or node.arguments):
        node.warn_of_emptiness("list paths or objects between its braces")
    return children


def _continuous(block: Block) -> Continuous | None:
    block.require("continuous", "add 'continuous = true', or loop the sounds themselves", "loop")
    block.require("continuous", "add 'continuous = true'", *_TRANSITIONS)
    block.at_most_one(*_TRANSITIONS)
    if not block.values.get("continuous"):
        return None
    if "scope" in block.values:
        message = "'scope' is only for step play, as continuous play has a history for each object; remove it"
        block.context.report.warning(block.tokens["scope"], message)
    timing = next(iter(block.pick(*_TRANSITIONS).values()), ())
    return Continuous(*timing, **loops_of(block))

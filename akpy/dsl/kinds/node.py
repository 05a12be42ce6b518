"""What the readers of all audio objects share."""

from collections.abc import Callable, Mapping
from typing import Any

from attrs import Factory, define, evolve, frozen

from akpy.dsl.context import Context
from akpy.dsl.fields import Block, Table, read_block
from akpy.dsl.kinds.effects import is_effect, read_chain
from akpy.dsl.kinds.mixing import CURES, LIMIT_SCOPE, LIMITING, is_auxiliary, limit_of, take_sends
from akpy.dsl.kinds.music.forms import is_automation
from akpy.dsl.kinds.properties import DRY, DRY_QUANTITIES, QUANTITIES, Drivers, take_drivers
from akpy.dsl.names import expect_end
from akpy.dsl.report import Fault
from akpy.dsl.syntax import STRING, Item, Phrase, Token, split
from akpy.dsl.values import (
    MAX_LOOPS,
    PERCENTAGE,
    PLAIN,
    TIME,
    Quantity,
    Reader,
    choice,
    member,
    read_flag,
    read_loop,
)
from akpy.model.mixing import Comeback, Inaudible
from akpy.model.music import Timing
from akpy.model.objects import AudioObject
from akpy.model.storage import Codec, Storage

Readers = Mapping[str, Reader[Any]]

WEIGHT: Readers = {"weight": PLAIN.between(0.001, 1_000_000).fixed}

#: For the properties that stand on a child, but are its container's business.
SEAT_CURES = {
    "weight": "only the children of a random container have a weight",
    **dict.fromkeys(("range", "blend_in", "blend_out"), "that is for a child in the track of a blend"),
}


def _read_bus(context: Context, phrase: Phrase) -> str:
    name = context.resolve.among({"bus": context.buses}, phrase)[1]
    if is_auxiliary(context, name):
        token = phrase[-1]
        raise Fault(token, f"{token} is an auxiliary bus, which takes only sends; write 'send {token.text}'")
    return name


def _read_attenuation(context: Context, phrase: Phrase) -> str:
    if len(phrase) == 1 and context.attenuations.means_built_in(phrase[0], "none"):
        return ""
    return context.resolve.among({"attenuation": context.attenuations}, phrase, "none")[1]


#: These go into the model under their own names.
_FIELDS: Readers = {
    "bus": _read_bus,
    "initial_delay": TIME.ranged,
    "attenuation": _read_attenuation,
    "sends": choice({"none": ()}),
    "game_sends": read_flag,
    "effects": choice({"none": ()}),
    "priority": PLAIN.between(0, 100).whole,
    "distance_priority": PLAIN.between(-100, 100).fixed,
    "when_inaudible": member(Inaudible),
    "comeback": member(Comeback),
}
STORAGE: Readers = {"codec": member(Codec), "quality": PERCENTAGE.fixed, "stream": read_flag}
_INHERITED: Readers = {
    **{word: quantity.ranged for word, quantity in QUANTITIES.items()},
    **{word: quantity.fixed for word, quantity in DRY_QUANTITIES.items()},
    **_FIELDS,
    **LIMITING,
    **LIMIT_SCOPE,
    "ignore_parent_limits": read_flag,
}


def object_table(noun: str, readers: Readers, **cures: str) -> Table:
    """Return the table of a kind of object, which has the inherited properties beside its own."""
    return Table(noun, {**readers, **_INHERITED, **STORAGE}, SEAT_CURES | CURES | cures)


def read_loop_range(context: Context, phrase: Phrase) -> int | range:
    """Read `forever`, a count or a range of counts."""
    ends = split(phrase, "..")
    if len(ends) == 1:
        return read_loop(context, phrase)
    if endless := next((token for token in phrase if token.word == "forever"), None):
        raise Fault(endless, "a range of loops has a count at each end, as in '2 .. 5'")
    counts = PLAIN.between(1, MAX_LOOPS)
    counts.ranged(context, phrase)
    low, high = (counts.whole(context, end) for end in ends)
    return range(low, high + 1)


def loops_of(block: Block) -> dict[str, Any]:
    """Return the model's arguments for a `loop` that may be a range."""
    counts = block.values.get("loop")
    if isinstance(counts, range):
        return {"loop": counts[-1], "loop_spread": len(counts) - 1}
    return block.pick("loop")


def holds_only_seat(item: Item) -> bool:
    """Say whether the block of `item` would suit an object that is used by name."""
    return all(inner.link and inner.word(0) in SEAT_CURES for inner in item.items)


@frozen
class Seat:
    """Where an object is written."""

    parent: str | None = None
    storage: Storage = Factory(Storage)
    is_child: bool = False  # of a container; a group has none
    #: The properties that the container reads from each child.
    asked: Readers = Factory(dict)
    #: The tempo and meter of the music whose braces hold it.
    timing: Timing = Factory(Timing)
    path_is: str = "sound"  # the kind of object that a path stands for


@frozen
class Child:
    key: str | None  # None is `nothing`
    token: Token
    values: Mapping[str, Any]  # of `Seat.asked`


@define
class Node:
    """An audio object while it is read."""

    context: Context
    item: Item
    name: Token | None
    #: What follows the kind and the name.
    arguments: Phrase
    seat: Seat
    #: Reads an item that stands for children. It is handed in because children are objects in their turn.
    read_children: Callable[[Context, Item, Seat], list[Child]]
    #: The model's arguments that every kind of object has, but for the key.
    shared: dict[str, Any] = Factory(dict)
    storage: Storage = Factory(Storage)
    drivers: Drivers = Factory(Drivers)
    _for_container: dict[str, Any] = Factory(dict)

    @property
    def label(self) -> Token:
        return self.name or self.item.first

    def expect_no_arguments(self) -> None:
        with self.context.report:
            expect_end(self.item.head, len(self.item.head) - len(self.arguments))

    def read_block(
        self,
        table: Table,
        *,
        lists_children: bool = True,
        quantities: Mapping[str, Quantity] = QUANTITIES,
        cures: Mapping[str, str] | None = None,
    ) -> Block:
        """Read what all objects have. The last two arguments are those of `take_drivers`."""
        # Effects go first, as `delay echo` would pass for a property that lacks its '='.
        effects = [
            item
            for item in self.item.items
            if is_effect(item) and not (lists_children and self._is_use(item))
        ]
        others = tuple(item for item in self.item.items if item not in effects)
        block = read_block(self.context, others, table.extended(self.seat.asked))
        self._for_container = block.pick(*self.seat.asked)
        self.storage = evolve(self.seat.storage, **block.pick(*STORAGE))
        self.drivers = take_drivers(block, {**quantities, **DRY_QUANTITIES}, cures=cures)
        self.shared = {
            "parent": self.seat.parent,
            "properties": self.drivers.properties(block),
            "dry_properties": self.drivers.properties(block, DRY),
            "limit": limit_of(block),
            "ignores_parent_limits": block.values.get("ignore_parent_limits", False),
            **block.pick(*_FIELDS),
        }
        for word, given in (("sends", take_sends(block)), ("effects", read_chain(self.context, effects))):
            if given and word in block.values:
                message = f"its own {word} already replace the inherited ones; remove '{word} = none'"
                self.context.report.error(block.tokens[word], message)
            if given:
                self.shared[word] = given
        return block

    def children(self, item: Item, key: str, asked: Readers) -> list[Child]:
        return self.read_children(self.context, item, Seat(key, self.storage, True, asked))

    def take_groups(self, block: Block, key: str, seat: Seat | None = None) -> None:
        """Read the groups in a container, which hold objects that it does not pick by itself."""
        for item in block.take(_is_group):
            with self.context.report:
                self.read_children(self.context, item, seat or Seat(key, self.storage))

    def warn_of_emptiness(self, cure: str) -> None:
        self.context.report.warning(self.label, f"{self.label} has nothing to play; {cure}")

    def new_key(self, stem: str) -> str:
        """Return the name, or a key from `stem` that stays the same when siblings come and go."""
        if self.name and self.context.objects.is_declared_by(self.name):
            return self.name.text
        key = f"{self.seat.parent or self.label.text}`{stem}"
        self.context.key_counts[key] += 1
        count = self.context.key_counts[key]
        return key if count == 1 else f"{key}`{count}"

    def define(self, definition: AudioObject, origin: Token) -> Child:
        self.context.objects.definitions[definition.key] = definition
        self.context.origins[definition.key] = origin
        return Child(definition.key, self.label, self._for_container)

    def _is_use(self, item: Item) -> bool:
        """Tell a child that the project has named `reverb` from the effect."""
        is_name = len(item.head) == 1 and bool(self.context.objects.find(item.first))
        return is_name and all(
            is_automation(inner) or (inner.link and inner.word(0) in (*SEAT_CURES, "loop", "at"))
            for inner in item.items
        )


def _is_group(item: Item) -> bool:
    """Tell `group { ... }` from the use of an object named `group`."""
    declares = len(item.head) > 1 or item.block == () or any(not inner.link for inner in item.items)
    return item.word(0) == "group" and not item.link and declares


def name_of(item: Item) -> Token | None:
    """Return the name in the declaration of an object, which is optional inside a container."""
    if len(item.head) < 2 or not item.head[1].is_name:
        return None
    follows_groups = item.word(0) in ("switch", "music_switch") and item.word(1) == "by"
    is_named_by = item.word(2) == "by" and len(item.head) > 3 and item.head[3].is_name
    return None if follows_groups and not is_named_by else item.head[1]


def node_of(
    context: Context, item: Item, seat: Seat, read_children: Callable[[Context, Item, Seat], list[Child]]
) -> Node:
    is_path = item.first.type == STRING
    name = None if is_path else name_of(item)
    arguments = item.head if is_path else item.head[2 if name else 1 :]
    return Node(context, item, name, arguments, seat, read_children)

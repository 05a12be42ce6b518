"""The ways to give a value: fixed, ranged, `by` a parameter or a modulator, or `when` in a state."""

from collections.abc import Mapping

from attrs import Factory, define

from akpy.dsl.context import Context
from akpy.dsl.fields import Block, Table, read_properties
from akpy.dsl.kinds.syncs import read_positions, read_value_name
from akpy.dsl.report import Fault, listed
from akpy.dsl.syntax import Item, Token
from akpy.dsl.values import FREQUENCY, LEVEL, PLAIN, Axis, Quantity, read_shape, split_off_word
from akpy.model.curves import Point, Shape
from akpy.model.modulators import Lfo
from akpy.model.properties import LIMITS, Curve, Properties, Property, Range, Setting, StateOffset
from akpy.model.syncs import GroupKind, GroupRef

#: By the word for each.
PROPERTIES = {each.value: each for each in Property}
QUANTITIES = {
    "volume": LEVEL.between(*LIMITS[Property.VOLUME]),
    "pitch": Quantity("a pitch", {"st": 1, "cents": 100}, *LIMITS[Property.PITCH]),
    "lowpass": FREQUENCY.between(*LIMITS[Property.LOWPASS]),
    "highpass": FREQUENCY.between(*LIMITS[Property.HIGHPASS]),
    "pan": Quantity("a pan", {"%": 100}, *LIMITS[Property.PAN]),
}

#: The volume of the way to the bus, or to the parent bus, which the sends do not get.
DRY = {"dry_volume": Property.VOLUME}
DRY_QUANTITIES = dict.fromkeys(DRY, QUANTITIES["volume"])

#: The axis of a curve by a modulator, or by an amount.
ZERO_TO_ONE = PLAIN.between(0, 1)


@define
class Drivers:
    """The curves and `when` blocks of one block. Each key starts with the word for what is driven."""

    curves: dict[tuple[str, str], tuple[Point, ...]] = Factory(dict)
    states: dict[tuple[str, str, str], float] = Factory(dict)

    def properties(self, block: Block, words: Mapping[str, Property] = PROPERTIES) -> Properties:
        """Return all that `block` says of the properties that are written as `words`."""
        settings = (
            Setting(words[word], value if isinstance(value, Range) else Range(value, value))
            for word, value in block.pick(*words).items()
        )
        curves = (
            Curve(words[word], source, points)
            for (word, source), points in self.curves.items()
            if word in words
        )
        offsets = (
            StateOffset(words[word], group, state, value)
            for (word, group, state), value in self.states.items()
            if word in words
        )
        return Properties(tuple(settings), tuple(curves), tuple(offsets))


def take_drivers(
    block: Block,
    quantities: Mapping[str, Quantity] = QUANTITIES,
    *,
    on_bus: bool = False,
    one_curve_each: bool = False,
    cures: Mapping[str, str] | None = None,
) -> Drivers:
    """Take the curves and `when` blocks out of `block.others`. `cures` are for what cannot be driven here."""
    context, drivers, cures = block.context, Drivers(), cures or {}
    for item in block.take(is_curve):
        with context.report:
            if item.word(0) in cures:
                raise Fault(item.first, f"{item.first} cannot follow a curve here; {cures[item.word(0)]}")
            source, points = _read_curve(context, item, quantities)
            if on_bus:
                expect_fit_for_bus(context, source, item.head[-1])
            for word, earlier in drivers.curves:
                if word == item.word(0) and (earlier == source or one_curve_each):
                    raise Fault(
                        item.first, f"there is already a curve of {item.first} by '{earlier}'; keep one"
                    )
            drivers.curves[item.word(0), source] = points
    for item in block.take(is_when):
        with context.report:
            for key, value in _read_when(context, item, quantities, cures).items():
                if key in drivers.states:
                    raise Fault(item.first, f"'{key[0]}' is already set for this state; keep one")
                drivers.states[key] = value
    return drivers


def is_curve(item: Item) -> bool:
    # Anything may be named `by`, and an unnamed switch starts with `switch by`.
    has_other_meaning = item.word(0) in (
        "switch",
        "music_switch",
        "sound",
        "segment",
        "case",
        "when",
        "track",
        "transition",
    )
    return item.word(1) == "by" and len(item.head) > 2 and not has_other_meaning


def is_when(item: Item) -> bool:
    return item.word(0) == "when" and len(item.head) > 1


def expect_fit_for_bus(context: Context, source: str, token: Token) -> None:
    modulator = context.modulators.definitions.get(source)
    if modulator is not None and not isinstance(modulator, Lfo):
        raise Fault(
            token, f"'{source}' starts with a sound, so a bus cannot follow it; use an lfo or a parameter"
        )


def driven_quantity(context: Context, item: Item, quantities: Mapping[str, Quantity]) -> Quantity:
    """Return what the points of the curve `item` are given in."""
    if item.word(0) not in quantities:
        cure = context.report.suggest(item.first.text, quantities, f"only {listed(quantities, 'and')} can")
        raise Fault(item.first, f"{item.first} cannot follow a curve here; {cure}")
    if item.link or not item.items:
        example = f"{item.word(0)} by {item.head[-1].text} {{ 0: ..., 100: ... }}"
        raise Fault(item.first, f"a curve needs points, as in '{example}'")
    return quantities[item.word(0)]


def read_points(
    context: Context, item: Item, quantity: Quantity, axis: Axis, parameter: str | None = None
) -> tuple[Point, ...]:
    points = []
    for x, row in read_positions(context, parameter, list(item.items), axis):
        with context.report:
            value, word = split_off_word(row.tail)
            y = quantity.fixed(context, value)
            points.append(Point(x, y, read_shape(context, word) if word else Shape.LINEAR))
            if word and row is item.items[-1]:
                message = (
                    "a shape on the last point has no effect; put it on the point that starts the stretch"
                )
                context.report.warning(word[0], message)
    if not points:
        raise Fault(item.first)
    return tuple(points)


def _read_curve(
    context: Context, item: Item, quantities: Mapping[str, Quantity]
) -> tuple[str, tuple[Point, ...]]:
    quantity = driven_quantity(context, item, quantities)
    by = item.head[2]
    if len(item.head) == 3 and all(
        names.means_built_in(by, "distance") for names in (context.parameters, context.modulators)
    ):
        cure = "move this curve into an attenuation, or declare 'parameter distance { builtin = distance }'"
        raise context.report.unknown_name(by, f"there is no parameter named {by}; {cure}")
    kind = source = None
    with context.report:
        kind, source = context.resolve.among(
            {"parameter": context.parameters, "modulator": context.modulators}, item.head[2:]
        )
    points = read_points(context, item, quantity, ZERO_TO_ONE if kind == "modulator" else PLAIN, source)
    if source is None:
        raise Fault(item.first)
    return source, points


def _read_when(
    context: Context, item: Item, quantities: Mapping[str, Quantity], cures: Mapping[str, str]
) -> dict[tuple[str, str, str], float]:
    table = Table("'when' block", {word: quantity.fixed for word, quantity in quantities.items()}, cures)
    block = read_properties(context, item, table)
    if len(item.head) < 4 or item.head[-2].word != "is" or item.link or not item.items:
        raise Fault(item.first, "expected a form such as 'when mood is tense { volume = -6 dB }'")
    _, group = context.resolve.among({"state": context.state_groups}, item.head[1:-2])
    state = read_value_name(context, GroupRef(GroupKind.STATE, group), item.head[-1])
    return {(word, group, state): value for word, value in block.values.items()}

"""Effects, written in a bus or an object or declared for reuse. The model's tables say what each takes."""

from collections.abc import Iterable, Mapping
from typing import Any

from attrs import evolve

from akpy.dsl.context import Context, Draft
from akpy.dsl.fields import Block, Table, expect_plain_heading, read_block, refuse_others
from akpy.dsl.kinds.properties import QUANTITIES, Drivers, expect_fit_for_bus, is_curve, take_drivers
from akpy.dsl.kinds.syncs import expect_settable, read_parameter_name
from akpy.dsl.names import expect_end
from akpy.dsl.notes import Notes, Symbol
from akpy.dsl.report import Fault, listed
from akpy.dsl.syntax import Item, Phrase, Token
from akpy.dsl.values import (
    ANGLE,
    FREQUENCY,
    LEVEL,
    PERCENTAGE,
    PLAIN,
    TIME,
    Quantity,
    Reader,
    choice,
    read_flag,
)
from akpy.model.curves import Shape
from akpy.model.effects import (
    BANDS_WITH_GAIN,
    BYPASS,
    KNOBS,
    MAX_EFFECTS,
    MODES,
    Effect,
    EffectKind,
    Knob,
    KnobSpec,
    KnobState,
    Unit,
)
from akpy.model.properties import SILENCE_DB

WORDS = {kind.value: kind for kind in EffectKind}

UNITS = {
    Unit.DECIBELS: LEVEL,
    Unit.HERTZ: FREQUENCY,
    Unit.SECONDS: TIME,
    Unit.SHARE: PERCENTAGE,
    Unit.SEMITONES: QUANTITIES["pitch"],
    Unit.DEGREES: ANGLE,
    Unit.PLAIN: PLAIN,
}

#: The dry sound reaches the mix by its own way, so an auxiliary bus returns only what the effect adds.
_ON_AUXILIARY = {"wet": 0.0, "dry": SILENCE_DB}


class _Flag(Quantity):
    """`true` or `false`, where a curve or a state wants a number."""

    def fixed(self, context: Context, phrase: Phrase) -> float:
        return float(read_flag(context, phrase))


_BYPASSED = {BYPASS: read_flag}
_SWITCH = {BYPASS: _Flag("true or false", {"": 1}, 0, 1)}
_USE = Table("effect that is used by name", _BYPASSED)
_EQ = Table(
    "equaliser",
    _BYPASSED,
    {name: f"it belongs to a band, as in 'peak {{ {name} = ... }}'" for name in KNOBS[EffectKind.EQ]},
)


def is_effect(item: Item) -> bool:
    if item.link or is_curve(item) or not all(token.is_name for token in item.head):
        return False
    return item.word(0) in WORDS or (item.word(0) == "effect" and len(item.head) > 1)


def read_shared_effect(context: Context, item: Item) -> None:
    context.effects.define(item.head[1], _read_draft(context, item))


def read_chain(
    context: Context, items: Iterable[Item], *, on_bus: bool = False, on_auxiliary: bool = False
) -> tuple[Effect, ...]:
    chain: list[Effect] = []
    spellings: dict[str, str] = {}
    for item in items:
        with context.report:
            draft = _read_use(context, item) if item.word(0) == "effect" else _read_draft(context, item)
            for part in draft.parts:
                _check_place(context, part, item.head[-1], on_bus)
                effect = evolve(part, name=spellings.setdefault(part.name.lower(), part.name))
                chain.append(_as_return(effect, draft.given) if on_auxiliary else effect)
                if notes := context.report.notes:
                    _note(notes, item, chain)
                if len(chain) == MAX_EFFECTS + 1:
                    message = (
                        f"there is room for {MAX_EFFECTS} effects and bands here; move some to a bus above"
                    )
                    context.report.error(item.first, message)
    return tuple(chain)


def _note(notes: Notes, item: Item, chain: list[Effect]) -> None:
    """Note the name of the last effect. Those of one name in a chain are one to a `bypass`."""
    effect, token = chain[-1], item.head[:2][-1]
    first = next(each for each in chain if each.name == effect.name)
    own = Symbol("effect", effect.name, token, is_built_in=token is item.first)
    symbol = notes.symbols.get(token, own) if first is effect else notes.effects[id(first)][1]
    notes.effects[id(effect)] = effect, symbol
    if token is not item.first:
        notes.symbols.setdefault(token, symbol)


def _check_place(context: Context, effect: Effect, token: Token, on_bus: bool) -> None:
    if effect.kind is EffectKind.METER and not on_bus:
        raise Fault(token, "a meter measures a bus; move it to the bus that this plays on")
    for knob in effect.knobs:
        if on_bus and knob.parameter:
            expect_fit_for_bus(context, knob.parameter, token)


def _as_return(effect: Effect, given: frozenset[str]) -> Effect:
    knobs = {knob.name: knob for knob in effect.knobs}
    for name, value in _ON_AUXILIARY.items():
        if name in KNOBS[effect.kind] and name not in given:
            knobs[name] = evolve(knobs.get(name, Knob(name, value)), value=value)
    return evolve(effect, knobs=tuple(knobs[name] for name in (*KNOBS[effect.kind], BYPASS) if name in knobs))


def _read_use(context: Context, item: Item) -> Draft:
    expect_plain_heading(context, item)
    block = read_block(context, item.items, _USE)
    switch = _take_switch(block)
    refuse_others(block, _USE)
    draft = context.effects.definitions.get(context.resolve.one(context.effects, item.head[1]), Draft(()))
    if not switch and not block.values:
        return draft
    return evolve(draft, parts=tuple(_switched(part, switch, block.values) for part in draft.parts))


def _switched(effect: Effect, switch: tuple[Knob, ...], values: Mapping[str, Any]) -> Effect:
    """Replace all that `effect` says of its bypass."""
    knobs = tuple(knob for knob in effect.knobs if knob.name != BYPASS)
    return evolve(effect, knobs=knobs + switch, bypassed=values.get(BYPASS, False))


def _take_switch(block: Block) -> tuple[Knob, ...]:
    return _switch_of(block, take_drivers(block, _SWITCH, one_curve_each=True))


def _switch_of(block: Block, drivers: Drivers) -> tuple[Knob, ...]:
    """Return the knob that moves the bypass, if anything does. Each point holds until the next."""
    knob = _knob_of(BYPASS, float(block.values.get(BYPASS, False)), drivers)
    steps = tuple(evolve(point, shape=Shape.CONSTANT) for point in knob.points)
    return (evolve(knob, points=steps),) if steps or knob.states else ()


def _knob_of(name: str, value: float, drivers: Drivers) -> Knob:
    curves = ((source, points) for (word, source), points in drivers.curves.items() if word == name)
    source, points = next(curves, (None, ()))
    states = (KnobState(*key[1:], each) for key, each in drivers.states.items() if key[0] == name)
    return Knob(name, value, source, points, tuple(states))


def _read_draft(context: Context, item: Item) -> Draft:
    kind = WORDS[item.word(0)]
    name = item.head[1].text if len(item.head) > 1 else kind.value
    expect_plain_heading(context, item)
    if kind is EffectKind.EQ:
        return Draft(_read_bands(context, item, name))
    options: dict[str, Reader[Any]] = dict(_BYPASSED)
    if kind in MODES:
        options["mode"] = choice({mode: mode for mode in MODES[kind]})
    if kind is EffectKind.METER:
        options["parameter"] = _read_metered
    block, knobs = _read_knobs(context, item, Table(kind.value, options), KNOBS[kind])
    if kind is EffectKind.METER and "parameter" not in {*block.values, *block.failed}:
        context.report.error(item.first, "a meter needs a parameter to set; add 'parameter = name'")
    mode = block.values.get("mode", MODES[kind][0] if kind in MODES else None)
    effect = Effect(kind, name, mode, knobs, **block.pick("bypassed", "parameter"))
    return Draft((effect,), frozenset(block.values))


def _read_bands(context: Context, item: Item, name: str) -> tuple[Effect, ...]:
    kind, bands = EffectKind.EQ, []
    block = read_block(context, item.items, _EQ)
    switch = _take_switch(block)
    if not block.others and not block.failed:
        message = "an equaliser needs a band, as in 'eq { peak { frequency = 1 kHz, gain = 3 dB } }'"
        context.report.error(item.first, message)
    for band in block.take(lambda inner: inner.word(0) in MODES[kind] and not inner.link):
        with context.report:
            expect_end(band.head, 1)
            mode, specs = band.word(0), dict(KNOBS[kind])
            if mode not in BANDS_WITH_GAIN:
                del specs["gain"]
            table = Table(f"{mode} band", {}, {"gain": f"only {listed(BANDS_WITH_GAIN, 'and')} have one"})
            _, knobs = _read_knobs(context, band, table, specs)
            bands.append(Effect(kind, name, mode, knobs + switch, **block.values))
    refuse_others(block, _EQ, f"a band: {listed(MODES[kind])}")
    return tuple(bands)


def _read_knobs(
    context: Context, item: Item, options: Table, specs: Mapping[str, KnobSpec]
) -> tuple[Block, tuple[Knob, ...]]:
    quantities: dict[str, Quantity] = {
        name: UNITS[spec.unit].between(spec.low, spec.high) for name, spec in specs.items()
    }
    table = options.extended({name: quantity.fixed for name, quantity in quantities.items()})
    block = read_block(context, item.items, table)
    movable = {name: quantities[name] for name, spec in specs.items() if not spec.is_fixed}
    drivers = take_drivers(
        block, {**movable, **(_SWITCH if BYPASS in table.readers else {})}, one_curve_each=True
    )
    refuse_others(block, table)
    knobs = (_knob_of(name, block.values.get(name, spec.default), drivers) for name, spec in specs.items())
    given = tuple(knob for knob in knobs if knob.name in block.values or knob.points or knob.states)
    return block, given + _switch_of(block, drivers)


def _read_metered(context: Context, phrase: Phrase) -> str:
    name = read_parameter_name(context, phrase)
    expect_settable(context, name, phrase[-1])
    if context.parameters.definitions[name].minimum >= 0:
        message = f"a meter gives a level in dB, and '{name}' cannot go below 0; give it 'range = -48..0'"
        context.report.warning(phrase[-1], message)
    return name

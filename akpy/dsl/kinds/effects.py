"""Effects, written in a bus or an object or declared for reuse. The model's tables say what each takes."""

from collections.abc import Iterable, Mapping
from typing import Any

from attrs import evolve

from akpy.dsl.context import Context, Draft
from akpy.dsl.fields import Block, Table, expect_plain_heading, read_block, read_properties, refuse_others
from akpy.dsl.kinds.properties import expect_fit_for_bus, is_curve, take_drivers
from akpy.dsl.kinds.syncs import expect_settable, read_parameter_name
from akpy.dsl.names import expect_end
from akpy.dsl.report import Fault, listed
from akpy.dsl.syntax import Item, Phrase, Token
from akpy.dsl.values import FREQUENCY, LEVEL, PERCENTAGE, PLAIN, TIME, Quantity, Reader, choice, read_flag
from akpy.model.effects import (
    BANDS_WITH_GAIN,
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
    Unit.PLAIN: PLAIN,
}

#: The dry sound reaches the mix by its own way, so an auxiliary bus returns only what the effect adds.
_ON_AUXILIARY = {"wet": 0.0, "dry": SILENCE_DB}

_BYPASSED = {"bypassed": read_flag}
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
                if len(chain) == MAX_EFFECTS + 1:
                    message = (
                        f"there is room for {MAX_EFFECTS} effects and bands here; move some to a bus above"
                    )
                    context.report.error(item.first, message)
    return tuple(chain)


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
    return evolve(effect, knobs=tuple(knobs[name] for name in KNOBS[effect.kind] if name in knobs))


def _read_use(context: Context, item: Item) -> Draft:
    expect_plain_heading(context, item)
    changes = read_properties(context, item, _USE).values
    draft = context.effects.definitions.get(context.resolve.one(context.effects, item.head[1]), Draft(()))
    return evolve(draft, parts=tuple(evolve(part, **changes) for part in draft.parts))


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
            bands.append(Effect(kind, name, mode, knobs, **block.values))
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
    drivers = take_drivers(block, movable, one_curve_each=True)
    refuse_others(block, table)
    curves = {name: (source, points) for (name, source), points in drivers.curves.items()}
    knobs = []
    for name, spec in specs.items():
        states = tuple(
            KnobState(group, state, value)
            for (word, group, state), value in drivers.states.items()
            if word == name
        )
        if name in block.values or name in curves or states:
            source, points = curves.get(name, (None, ()))
            knobs.append(Knob(name, block.values.get(name, spec.default), source, points, states))
    return block, tuple(knobs)


def _read_metered(context: Context, phrase: Phrase) -> str:
    name = read_parameter_name(context, phrase)
    expect_settable(context, name, phrase[-1])
    if context.parameters.definitions[name].minimum >= 0:
        message = f"a meter gives a level in dB, and '{name}' cannot go below 0; give it 'range = -48..0'"
        context.report.warning(phrase[-1], message)
    return name

"""The rules for buses, and for the sends, effects and limits that objects have too."""

from collections.abc import Sequence
from graphlib import CycleError

from akpy.bank.faults import Damage, require
from akpy.bank.rules.values import (
    MAX_COUNT,
    Declared,
    about,
    check_fades,
    check_names,
    check_points,
    check_properties,
    check_property,
    check_seconds,
    check_undrawn,
    check_within,
)
from akpy.model.effects import (
    BYPASS,
    BYPASS_SPEC,
    KNOBS,
    MAX_EFFECTS,
    MODES,
    Effect,
    EffectKind,
    Knob,
    KnobSpec,
)
from akpy.model.mixing import MAX_SENDS, Limit, Send
from akpy.model.project import MASTER_BUS, Bus, buses_above, mixing_order
from akpy.model.properties import SILENCE_DB, Properties, Property
from akpy.model.syncs import GroupKind

#: More than the braces of a project allow.
MAX_BUS_DEPTH = 128

_OF_EACH_VOICE = (Property.VOLUME, Property.PITCH, Property.LOWPASS, Property.HIGHPASS)


def check_buses(buses: Sequence[Bus], declared: Declared) -> None:
    check_names("buses", [bus.name for bus in buses])
    require(buses and buses[0].name.lower() == MASTER_BUS, "the first bus is not the master")
    require(not buses[0].is_auxiliary, "the master bus is auxiliary")
    depths: dict[str | None, int] = {}
    for bus in buses:
        with about("bus", bus.name):
            require(bus.parent in depths if depths else bus.parent is None, "does not follow its parent")
            depths[bus.name] = depths.get(bus.parent, 0) + 1
            require(depths[bus.name] <= MAX_BUS_DEPTH, "nests too deeply")
            _check_bus(bus, declared)
    try:
        mixing_order(buses)
    except CycleError as error:
        raise Damage(f"the bus {error.args[1][0]!r} feeds itself") from None


def check_limit(limit: Limit | None) -> None:
    if limit is not None:
        check_within("a limit", (1, MAX_COUNT), limit.count)


def check_sends(sends: Sequence[Send], declared: Declared, *, on_bus: bool) -> None:
    require(len(sends) <= MAX_SENDS, "has too many sends")
    require(len({send.bus for send in sends}) == len(sends), "sends to a bus twice")
    for send in sends:
        require(declared.require_bus(send.bus).is_auxiliary, f"sends to {send.bus!r}, which is not auxiliary")
        check_level(send.properties, declared, on_bus=on_bus)


def check_level(properties: Properties, declared: Declared, *, on_bus: bool) -> None:
    check_properties(properties, declared, on_bus=on_bus)
    check_undrawn(properties, [Property.VOLUME])


def check_effects(effects: Sequence[Effect], declared: Declared, *, on_bus: bool) -> None:
    require(len(effects) <= MAX_EFFECTS, "has too many effects")
    for effect in effects:
        kind, specs = effect.kind, KNOBS[effect.kind] | {BYPASS: BYPASS_SPEC}
        require(effect.name, "has an effect with no name")
        is_known = effect.mode in MODES.get(kind, (None,))
        require(is_known, f"has the unknown {kind.value} mode {effect.mode!r}")
        require(len({knob.name for knob in effect.knobs}) == len(effect.knobs), "sets a knob twice")
        for knob in effect.knobs:
            require(knob.name in specs, f"has the unknown {kind.value} knob {knob.name!r}")
            _check_knob(knob, specs[knob.name], declared, on_bus)
        if kind is EffectKind.METER:
            require(on_bus, "has a meter, which is for buses")
            declared.require_settable(effect.parameter or "")
        else:
            require(effect.parameter is None, "sets a parameter with an effect that is no meter")


def _check_knob(knob: Knob, spec: KnobSpec, declared: Declared, on_bus: bool) -> None:
    what, limits = f"the knob {knob.name!r}", (spec.low, spec.high)
    check_within(what, limits, knob.value, *(state.value for state in knob.states))
    check_points(what, limits, knob.points)
    require((knob.parameter is None) == (not knob.points), f"has half a curve on {what}")
    require(not (spec.is_fixed and (knob.points or knob.states)), f"moves {what}, which is fixed")
    if knob.parameter is not None:
        declared.require_input(knob.parameter, on_bus)
    for state in knob.states:
        declared.require_values(GroupKind.STATE, state.group, [state.state])


def _check_bus(bus: Bus, declared: Declared) -> None:
    check_level(bus.properties, declared, on_bus=True)
    check_level(bus.dry_properties, declared, on_bus=True)
    check_properties(bus.voice_properties, declared, on_bus=True)
    check_undrawn(bus.voice_properties, _OF_EACH_VOICE)
    check_sends(bus.sends, declared, on_bus=True)
    check_effects(bus.effects, declared, on_bus=True)
    check_limit(bus.limit)
    require(not (bus.limit and bus.limit.per_object), "has a limit for each game object")
    require(
        not (bus.is_auxiliary and (bus.ducks or bus.hdr or bus.limit)), "is auxiliary, so it has no voices"
    )

    above = [declared.buses[name] for name in buses_above(bus.name, declared.buses)]
    require(bus.is_auxiliary or not any(each.is_auxiliary for each in above), "lies under an auxiliary bus")
    require(len({duck.bus for duck in bus.ducks}) == len(bus.ducks), "ducks a bus twice")
    for duck in bus.ducks:
        require(declared.require_bus(duck.bus) not in (bus, *above), "ducks its own sound")
        check_within("a duck", (SILENCE_DB, 0), duck.volume)
        check_fades(duck.fade_out, duck.fade_in)
        check_seconds(duck.recovery)
    if hdr := bus.hdr:
        require(not any(each.hdr for each in above), "has HDR under another bus that has it")
        check_property(Property.VOLUME, hdr.threshold)
        check_within("a ratio", (1, 100), hdr.ratio)
        check_seconds(hdr.release)

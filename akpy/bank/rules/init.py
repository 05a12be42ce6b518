"""The rules for an Init."""

import re

from akpy.bank.faults import require
from akpy.bank.rules.mixing import check_buses
from akpy.bank.rules.values import (
    MAX_NUMBER,
    MAX_SECONDS,
    SHARE,
    Declared,
    about,
    check_count,
    check_curve,
    check_names,
    check_numbers,
    check_points,
    check_property,
    check_rising,
    check_seconds,
    check_within,
)
from akpy.model.modulators import MAX_LFO_HZ, MIN_TIMER_SECONDS, Envelope, Lfo, Modulator, ModulatorScope
from akpy.model.project import INIT_BANK, BankListing, Init
from akpy.model.properties import Property
from akpy.model.space import MAX_DOPPLER, Attenuation, Muffling
from akpy.model.syncs import GroupKind, Parameter, Smoothing, StateGroup, SwitchGroup


def check_init(init: Init) -> None:
    check_names("switch groups", [group.name for group in init.switch_groups])
    check_names("state groups", [group.name for group in init.state_groups])
    parameters = [parameter.name for parameter in init.parameters]
    check_names("parameters or modulators", parameters + [modulator.name for modulator in init.modulators])
    check_names("attenuations", [attenuation.name for attenuation in init.attenuations])
    check_names("languages", init.languages)
    check_names("triggers", init.triggers)
    declared = Declared(init)
    for switch_group in init.switch_groups:
        with about("switch group", switch_group.name):
            _check_switch_group(switch_group, declared)
        check_names(f"values of {switch_group.name!r}", list(set(switch_group.values)))
    for state_group in init.state_groups:
        with about("state group", state_group.name):
            _check_state_group(state_group, declared)
        check_names(f"values of {state_group.name!r}", state_group.values)
    for parameter in init.parameters:
        with about("parameter", parameter.name):
            _check_parameter(parameter)
    for modulator in init.modulators:
        with about("modulator", modulator.name):
            _check_modulator(modulator)
    for attenuation in init.attenuations:
        with about("attenuation", attenuation.name):
            _check_attenuation(attenuation)
    for name, muffling in (("obstruction", init.obstruction), ("occlusion", init.occlusion)):
        with about("setting", name):
            _check_muffling(muffling, 1)
    check_buses(init.buses, declared)
    _check_listings(init.banks)
    check_names("extensions", [attachment.name for attachment in init.attachments])


def _check_switch_group(group: SwitchGroup, declared: Declared) -> None:
    require(group.values, "has no values")
    if group.parameter is None:
        require(not group.thresholds, "has thresholds but no parameter")
        require(len(set(group.values)) == len(group.values), "has a value twice")
    else:
        declared.require_parameter(group.parameter)
        require(len(group.thresholds) == len(group.values), "does not have one threshold for each value")
        check_rising(group.thresholds)


def _check_state_group(group: StateGroup, declared: Declared) -> None:
    require(group.values, "has no values")
    check_seconds(group.seconds)
    for rule in group.transitions:
        states = [state for state in (rule.source, rule.destination) if state is not None]
        declared.require_values(GroupKind.STATE, group.name, states)
        check_seconds(rule.seconds)


def _check_parameter(parameter: Parameter) -> None:
    check_numbers(parameter.minimum, parameter.maximum, parameter.rise, parameter.fall)
    require(parameter.minimum < parameter.maximum, "has an empty range")
    require(parameter.minimum <= parameter.default <= parameter.maximum, "has a default outside its range")
    require(min(parameter.rise, parameter.fall) >= 0, "has negative smoothing")
    require(parameter.builtin is None or parameter.smoothing is Smoothing.NONE, "is built in, yet smoothed")


def _check_modulator(modulator: Modulator) -> None:
    if isinstance(modulator, Lfo):
        check_within("a frequency", (0, MAX_LFO_HZ), modulator.frequency, modulator.frequency_spread)
        check_within("a range of phases", (0, 2), modulator.phase_spread)
        check_within("a share", SHARE, modulator.depth, modulator.phase, modulator.pulse_width)
        check_seconds(modulator.attack)
        return
    require(modulator.scope in (ModulatorScope.SOUND, ModulatorScope.PLAYING), "has too wide a scope")
    if isinstance(modulator, Envelope):
        check_seconds(modulator.attack, modulator.decay, modulator.release, modulator.sustain_time)
        check_within("a share", SHARE, modulator.sustain)
    else:
        check_within("a time", (MIN_TIMER_SECONDS, MAX_SECONDS), modulator.duration)
        check_seconds(modulator.delay)
        check_count(modulator.loop)


def _check_attenuation(attenuation: Attenuation) -> None:
    _check_muffling(attenuation, MAX_NUMBER)
    check_curve(Property.VOLUME, attenuation.send)
    check_points("a spread", SHARE, attenuation.spread)
    check_within("a point", (0, MAX_NUMBER), *(point.x for point in (*attenuation.send, *attenuation.spread)))
    check_within("a Doppler factor", (0, MAX_DOPPLER), attenuation.doppler)
    if cone := attenuation.cone:
        require(0 <= cone.inner <= cone.outer <= 360, "has a cone with angles out of range or order")
        check_property(Property.VOLUME, cone.volume)
        check_property(Property.LOWPASS, cone.lowpass)
        check_property(Property.HIGHPASS, cone.highpass)


def _check_muffling(curves: Muffling | Attenuation, end: float) -> None:
    for kind, points in (
        (Property.VOLUME, curves.volume),
        (Property.LOWPASS, curves.lowpass),
        (Property.HIGHPASS, curves.highpass),
    ):
        check_curve(kind, points)
        check_within("a point", (0, end), *(point.x for point in points))


def _check_listings(listings: tuple[BankListing, ...]) -> None:
    check_names("banks", [listing.name for listing in listings])
    check_names("events", list({name for listing in listings for name in listing.events}))
    for listing in listings:
        with about("bank", listing.name):
            # Banks are opened and removed by this name, so it must not lead out of their folder.
            is_file_name = not re.search(r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]', listing.name)
            require(is_file_name and listing.name.lower() != INIT_BANK.lower(), "cannot be a file's name")
            require(len(set(listing.events)) == len(listing.events), "lists an event twice")

"""The rules for events and their actions."""

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

from akpy.bank.faults import Damage, require
from akpy.bank.rules.values import (
    MAX_COUNT,
    SHARE,
    Declared,
    check_fades,
    check_numbers,
    check_property,
    check_seconds,
    check_time_range,
    check_within,
)
from akpy.model.events import (
    MAX_ACTIONS,
    MAX_POST_DEPTH,
    Action,
    Bypass,
    Control,
    Event,
    Play,
    PostTrigger,
    ResetParameter,
    Seek,
    SetParameter,
    SetProperty,
    SetState,
    SetSwitch,
    Target,
    TargetKind,
    Verb,
)
from akpy.model.properties import Property
from akpy.model.syncs import GroupKind


def check_event(event: Event, declared: Declared) -> None:
    check_seconds(event.cooldown)
    check_within("a limit", (1, MAX_COUNT), event.limit)
    for action in event.actions:
        _check_action(action, declared)


def check_posts(events: Sequence[Event]) -> None:
    posted = {event.name: event.posted for event in events}
    counts = {event.name: len(event.actions) for event in events}
    depths: dict[str, int] = {}
    try:
        for name in TopologicalSorter(posted).static_order():
            require(name in posted, f"the event {name!r} is missing")
            counts[name] += sum(counts[each] for each in posted[name])
            depths[name] = 1 + max((depths[each] for each in posted[name]), default=0)
            require(counts[name] <= MAX_ACTIONS, f"the event {name!r} runs too many actions")
            require(depths[name] <= MAX_POST_DEPTH, f"the event {name!r} posts too deeply")
    except CycleError as error:
        raise Damage(f"the event {error.args[1][0]!r} posts itself") from None


def _check_action(action: Action, declared: Declared) -> None:
    check_time_range(action.delay)
    if isinstance(action, Play | Control | SetParameter | SetProperty):
        check_fades(action.fade)
    if isinstance(action, Control | Seek | SetProperty):
        _check_targets(declared, action.target, *action.exceptions)
    match action:
        case Play():
            check_within("a probability", SHARE, action.probability)
        case Control():
            require(action.verb is not Verb.MUTE or action.target, "mutes everything")
        case SetSwitch():
            declared.require_values(GroupKind.SWITCH, action.group, [action.value])
        case SetState():
            declared.require_values(GroupKind.STATE, action.group, [action.value])
        case SetParameter():
            declared.require_settable(action.parameter)
            check_numbers(action.value)
        case ResetParameter():
            declared.require_settable(action.parameter)
        case Seek():
            check_seconds(action.position, action.spread)
            require(
                not action.is_share or max(action.position, action.spread) <= 1, "has a share out of range"
            )
        case SetProperty():
            _check_set_property(action)
        case PostTrigger():
            declared.require_trigger(action.trigger)
        case Bypass():
            _check_targets(declared, action.target)


def _check_targets(declared: Declared, *targets: Target | None) -> None:
    # An object that is not played here may belong to another bank.
    for target in targets:
        if target is not None and target.kind is TargetKind.BUS:
            declared.require_bus(target.name)


def _check_set_property(action: SetProperty) -> None:
    check_property(action.property, action.value)
    if action.target is None:
        require(action.value is None, "sets a property of everything")
    elif action.target.kind is TargetKind.BUS:
        require(action.property is Property.VOLUME, "sets a property other than volume on a bus")
    is_filter = action.property in (Property.LOWPASS, Property.HIGHPASS)
    require(not (action.is_relative and is_filter), "adds to a filter")

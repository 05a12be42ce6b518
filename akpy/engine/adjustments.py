"""The actions whose effect lasts, also for later plays: set, reset, mute and bypass."""

from akpy.engine.effects import bypass_of
from akpy.engine.instances import Stage
from akpy.engine.properties import LEVEL_OF, NEUTRAL, Node, evenly
from akpy.engine.scopes import Scope
from akpy.engine.values import Value
from akpy.mixer.levels import Level
from akpy.model import objects
from akpy.model.events import Bypass, Control, SetProperty, Target, TargetKind, Verb


def adjust(stage: Stage, game_object: Scope, action: SetProperty | Control, frame: int) -> None:
    """Carry out a set or reset of a property, or a mute or unmute."""
    level = LEVEL_OF[action.property] if isinstance(action, SetProperty) else None
    syncs, frames = stage.syncs, stage.syncs.frames(action.fade.seconds)
    for value in _values(stage, game_object, action, level):
        if isinstance(action, Control):
            goal = float(action.verb is Verb.UNMUTE)
        elif level is None or action.value is None:
            goal = _at_rest(level)
        else:
            goal = evenly(level, action.value) + (value.goal if action.is_relative else 0.0)
        value.glide(stage.mixer, goal, syncs.now, max(frame, syncs.now), frames, action.fade.shape.progress)


def bypass(stage: Stage, game_object: Scope, action: Bypass, frame: int) -> None:
    syncs = stage.syncs
    holder = _holder(stage, game_object, action.target, action.scope)
    for owner, name in list(holder.bypassed):
        if owner == action.target and action.effect in (None, name):
            del holder.bypassed[owner, name]
    if action.bypassed is not None:
        holder.bypassed[action.target, action.effect] = action.bypassed
    for scope in holder.family():
        for key, cell in scope.bypass_cells.items():
            if key[0] == action.target:
                cell.glide(stage.mixer, bypass_of(scope, *key), syncs.now, max(frame, syncs.now), 0)


def adjust_buses_again(stage: Stage) -> None:
    """Add what actions have done so far to the nodes of buses that have been revised."""
    game = stage.syncs.game
    for target, values in game.adjustments.items():
        for level in values if target.kind is TargetKind.BUS else ():
            _attach(stage, game, target, level)


def _holder(stage: Stage, game_object: Scope, target: Target | None, scope: objects.Scope) -> Scope:
    is_global = scope is objects.Scope.GLOBAL or (target is not None and target.kind is TargetKind.BUS)
    return stage.syncs.game if is_global else game_object


def _at_rest(level: Level | None) -> float:
    return 1.0 if level is None else 0.0 if level is Level.GAIN else NEUTRAL[level]


def _values(
    stage: Stage, game_object: Scope, action: SetProperty | Control, level: Level | None
) -> list[Value]:
    """Return the values that the action moves. The first for a target is added to its nodes."""
    target = action.target
    holder = _holder(stage, game_object, target, action.scope)
    is_undoing = action.verb is Verb.UNMUTE if isinstance(action, Control) else action.value is None
    if is_undoing or target is None:
        # Done globally, it also undoes what was set for single game objects.
        return [
            values[level]
            for scope in holder.family()
            for each, values in scope.adjustments.items()
            if level in values and target in (None, each) and each not in action.exceptions
        ]
    values = holder.adjustments.setdefault(target, {})
    if level not in values:
        values[level] = Value(_at_rest(level))
        _attach(stage, holder, target, level)
    return [values[level]]


def _attach(stage: Stage, holder: Scope, target: Target, level: Level | None) -> None:
    value = holder.adjustments[target][level]
    for node in _nodes_of(stage, holder, target, is_mute=level is None):
        node.add_term(stage.mixer, level or Level.GAIN, value, in_decibels=level is Level.GAIN)


def _nodes_of(stage: Stage, holder: Scope, target: Target, is_mute: bool) -> list[Node]:
    if target.kind is TargetKind.OBJECT:
        pairs = (pair for scope in holder.family() for pair in scope.nodes.items())
        return [node for path, node in pairs if path.target == target]
    buses = stage.buses
    if not buses.has(target.name):
        return []
    strand = buses.strands[target.name]
    if not is_mute or strand.definition.is_auxiliary:
        return [strand.node]
    # Muting the mix would leave the sends of its voices sounding.
    below = (bus for bus in buses.definitions.values() if target.name in buses.lines[bus.name])
    return [strand.voice_node, *(buses.strands[bus.name].node for bus in below if bus.is_auxiliary)]

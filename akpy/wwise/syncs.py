"""The calls that set parameters, switches and states."""

from akpy.engine.catalog import Name
from akpy.engine.syncs import JUMP
from akpy.model.curves import Fade, Shape
from akpy.model.errors import AkError
from akpy.model.syncs import Parameter
from akpy.wwise.results import fade_of, finite
from akpy.wwise.session import Session, call


@call
def SetRTPCValue(
    session: Session,
    rtpc: Name,
    value: float,
    go: object = None,
    ms: float = 0,
    curve: int = Shape.LINEAR,
    bypassInterpolation: bool = False,
) -> None:
    """Without a game object, set the global value."""
    core, syncs = session.core, session.core.director.syncs
    parameter, scope = _settable(session, rtpc), session.objects.scope(go) or syncs.game
    core.send(syncs.set_parameter, scope, parameter, finite(value), _glide(ms, curve, bypassInterpolation))
    session.resets.pop((scope, parameter.name), None)


@call
def SetRTPCValueByPlayingID(
    session: Session,
    rtpc: Name,
    value: float,
    playingID: int,
    ms: float = 0,
    curve: int = Shape.LINEAR,
    bypassInterpolation: bool = False,
) -> None:
    change = _settable(session, rtpc), finite(value), _glide(ms, curve, bypassInterpolation)
    session.core.send(session.core.director.set_playing_parameter, session.instance(playingID), *change)


@call
def ResetRTPCValue(
    session: Session,
    rtpc: Name,
    go: object = None,
    ms: float = 0,
    curve: int = Shape.LINEAR,
    bypassInterpolation: bool = False,
) -> None:
    """Let a game object follow the global value again, or without one go back to the default."""
    core, syncs = session.core, session.core.director.syncs
    parameter, scope = _settable(session, rtpc), session.objects.scope(go) or syncs.game
    fade = fade_of(ms, curve)
    if fade.seconds:
        goal = core.get_rtpc(syncs.game, parameter.name) if scope.parent else parameter.default
        core.send(syncs.set_parameter, scope, parameter, goal, fade)
        session.resets[scope, parameter.name] = None, fade.seconds, goal
    else:
        core.send(syncs.reset_parameter, scope, parameter)
        session.resets.pop((scope, parameter.name), None)


def finish_resets(session: Session) -> None:
    """Before a commit, queue the removal of the values that have glided home."""
    core, syncs, now = session.core, session.core.director.syncs, session.engine.frame
    if core.queue.pauses or core.queue.is_suspended:
        return
    for key, (arrival, seconds, goal) in list(session.resets.items()):
        scope, name = key
        if arrival is None:
            session.resets[key] = now + syncs.frames(seconds), seconds, goal
        elif now >= arrival:
            session.resets.pop(key, None)
            value = scope.values.get(name)
            # An event may have set it since.
            if value and value.goal == goal:
                core.send(syncs.reset_parameter, scope, syncs.parameters[name])


@call
def SetSwitch(session: Session, group: Name, switch: Name, go: object = None) -> None:
    definition, values = session.core.catalog.switch_groups[group]
    if definition.parameter is not None:
        raise AkError(f"{definition.name!r} follows {definition.parameter!r}; use SetRTPCValue on that")
    session.objects[go].set_switch(definition.name, values[switch])


@call
def SetState(session: Session, group: Name, state: Name) -> None:
    definition, values = session.core.catalog.state_groups[group]
    session.engine.set_state(definition.name, values[state])


def _settable(session: Session, name: Name) -> Parameter:
    parameter = session.core.catalog.parameters[name]
    if parameter.builtin:
        raise AkError(f"{parameter.name!r} follows the {parameter.builtin.value}, so it cannot be set")
    return parameter


def _glide(ms: float, curve: int, bypasses: bool) -> Fade:
    fade = fade_of(ms, curve)
    return JUMP if bypasses and not fade.seconds else fade

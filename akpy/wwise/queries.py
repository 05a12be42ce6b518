"""The calls that answer through `out` arguments. Given none, they return the answers after the result."""

import logging
from collections.abc import Callable, Sequence
from typing import Any

from attrs import fields

from akpy.engine.catalog import Name
from akpy.engine.instances import Instance
from akpy.engine.values import MeasuredValue
from akpy.model.errors import AkError
from akpy.model.ids import get_id
from akpy.model.modulators import ModulatorScope
from akpy.wwise.callbacks import segment_info
from akpy.wwise.constants import AK_INVALID_PLAYING_ID, AK_INVALID_UNIQUE_ID, AKRESULT, AkCallbackType
from akpy.wwise.constants import AkQueryRTPCValue as ValueType
from akpy.wwise.results import FAULTS, Refusal, result_of
from akpy.wwise.session import Session, open_session
from akpy.wwise.structs import AkOut, AkSegmentInfo

_VALUE_TYPES = {
    ModulatorScope.GLOBAL: ValueType.RTPCValue_Global,
    ModulatorScope.OBJECT: ValueType.RTPCValue_GameObject,
    ModulatorScope.PLAYING: ValueType.RTPCValue_PlayingID,
}


def GetIDFromString(name: str) -> int:
    """This needs no engine."""
    try:
        return get_id(name)
    except AkError as error:
        result_of("GetIDFromString", error)
        return AK_INVALID_UNIQUE_ID


def GetRTPCValue(
    rtpc: Name,
    go: object = None,
    playingID: int = AK_INVALID_PLAYING_ID,
    value: AkOut | None = None,
    valueType: AkOut | int | None = None,
) -> Any:
    """Give the value as of the last `RenderAudio`, and whose it is. `valueType` is where to start looking."""

    def ask(session: Session) -> tuple[float, ValueType]:
        core, syncs = session.core, session.core.director.syncs
        parameter = core.catalog.parameters[rtpc]
        wanted = valueType.value if isinstance(valueType, AkOut) else valueType
        narrowest = ValueType.RTPCValue_PlayingID if wanted is None else ValueType(wanted)
        with core.director.lock:
            scope = session.objects.scope(go) or syncs.game
            if playingID:
                scope = session.instance(playingID).scope
            for each in scope.line():
                cell, whose = syncs.value_of(each, parameter.name), _VALUE_TYPES[each.kind]
                if whose <= narrowest and (cell.is_set or isinstance(cell, MeasuredValue)):
                    return cell.at(session.engine.frame), whose
        return parameter.default, ValueType.RTPCValue_Default

    outs = value, valueType if isinstance(valueType, AkOut) else None
    return _answer("GetRTPCValue", ask, outs, (0.0, ValueType.RTPCValue_Unavailable))


def GetSwitch(group: Name, go: object = None, switch: AkOut | None = None) -> Any:
    """Give the ID of the switch."""

    def ask(session: Session) -> tuple[int]:
        return (get_id(session.objects[go].get_switch(session.core.catalog.switch_groups[group][0].name)),)

    return _answer("GetSwitch", ask, [switch], [AK_INVALID_UNIQUE_ID])


def GetState(group: Name, state: AkOut | None = None) -> Any:
    """Give the ID of the state."""

    def ask(session: Session) -> tuple[int]:
        return (get_id(session.engine.get_state(session.core.catalog.state_groups[group][0].name)),)

    return _answer("GetState", ask, [state], [AK_INVALID_UNIQUE_ID])


def GetSourcePlayPosition(playingID: int, position: AkOut | None = None, extrapolate: bool = True) -> Any:
    """Give the milliseconds into the present sound."""

    def ask(session: Session) -> tuple[int]:
        director = session.core.director
        with director.lock:
            instance = _enabled(session, playingID, AkCallbackType.AK_EnableGetSourcePlayPosition)
            if instance.on_start and not director.is_sounding(instance):
                raise Refusal(AKRESULT.AK_Fail, f"no sound of {playingID} has begun", logging.DEBUG)
            return (round(1000 * director.position(instance)),)

    return _answer("GetSourcePlayPosition", ask, [None if isinstance(position, bool) else position], [0])


def GetPlayingSegmentInfo(playingID: int, info: AkSegmentInfo | None = None, extrapolate: bool = True) -> Any:
    """Fill in `info`. While no segment is active, all its fields are 0."""

    def ask(session: Session) -> tuple[AkSegmentInfo]:
        if not isinstance(info, AkSegmentInfo | bool | None):
            raise AkError(f"info must be an AkSegmentInfo, not {info!r}")
        instance = _enabled(session, playingID, AkCallbackType.AK_EnableGetMusicPlayPosition)
        return (segment_info(session.core.director.segment(instance)),)

    result, found = _answer("GetPlayingSegmentInfo", ask, [None], [AkSegmentInfo()])
    if info is None or isinstance(info, bool):
        return result, found
    for field in fields(AkSegmentInfo) if isinstance(info, AkSegmentInfo) else ():
        setattr(info, field.name, getattr(found, field.name))
    return result


def _enabled(session: Session, playing_id: int, flag: AkCallbackType) -> Instance:
    try:
        instance = session.instance(playing_id)
    except Refusal as refusal:
        raise Refusal(AKRESULT.AK_Fail, str(refusal), refusal.level) from None
    if (post := session.posts.get(playing_id)) and not post.has(flag):
        raise Refusal(AKRESULT.AK_Fail, f"post the event with the flag {flag.name}")
    return instance


def _answer(
    call: str, ask: Callable[[Session], Sequence[object]], outs: Sequence[object], failed: Sequence[object]
) -> Any:
    try:
        if not all(isinstance(out, AkOut | None) for out in outs):
            raise AkError("an out argument must be an AkOut, or be left out")
        result, answers = AKRESULT.AK_Success, ask(open_session())
    except FAULTS as error:
        result, answers = result_of(call, error), failed
    for out, answer in zip(outs, answers, strict=True):
        if isinstance(out, AkOut):
            out.value = answer
    return (result, *answers) if outs[0] is None else result

"""The calls for game objects, and for where they and the listener are."""

from collections.abc import Iterable, Mapping
from typing import Any

from akpy.engine import arguments
from akpy.engine.emitters import RANGE_SCALES
from akpy.engine.objects import MOST_GAIN, GameObject
from akpy.mixer.space import GAME_SENDS, Slot
from akpy.model.errors import AkError
from akpy.wwise.constants import AKRESULT, AkMultiPositionType
from akpy.wwise.results import Refusal, finite, first
from akpy.wwise.session import Session, call, is_global
from akpy.wwise.structs import AkAuxSendValue, AkTransform

_ONE_LISTENER = "akpy has one listener, the default one, and it hears every game object"


@call
def RegisterGameObj(session: Session, go: object, name: str | None = None) -> None:
    session.objects.register(go, name)


@call
def UnregisterGameObj(session: Session, go: object) -> None:
    """Its sounds play on where they are. Their playing IDs and global actions still reach them."""
    if is_global(go):
        raise AkError("give a game object, or call UnregisterAllGameObj")
    if session.objects.find(go) is session.listener:
        session.listener = None
    session.objects.forget(go)


@call
def UnregisterAllGameObj(session: Session) -> None:
    session.objects.clear()
    session.listener = None


@call
def SetObjectPosition(session: Session, go: object, *place: Any) -> None:
    """`place` is an `AkTransform`, or a position and maybe front and top, as vectors or as numbers."""
    _place(session, session.objects[go], place)


@call
def SetMultiplePositions(
    session: Session,
    go: object,
    positions: Iterable[Any],
    count: int | None = None,
    type: int = AkMultiPositionType.MultiPositionType_MultiDirections,
) -> None:
    places = first(positions, count)
    is_single = AkMultiPositionType(type) is AkMultiPositionType.MultiPositionType_SingleSource
    if not places or (len(places) > 1 and not is_single):
        raise Refusal(AKRESULT.AK_NotImplemented, "a game object has one position; use one object for each")
    _place(session, session.objects[go], (places[0],))


@call
def SetScalingFactor(session: Session, go: object, factor: float) -> None:
    """Scale the distances in the attenuations of its sounds, or for the listener of all sounds."""
    game_object = session.objects[go]
    game_object._store(Slot.SCALE, arguments.number(finite(factor), "the scaling factor", *RANGE_SCALES))
    session.scales[game_object] = float(factor)
    if game_object is session.listener:
        _scale_listener(session)


@call
def SetGameObjectAuxSendValues(
    session: Session, go: object, sends: Iterable[Any] | Mapping[Any, float] | None, count: int | None = None
) -> None:
    """Each send is an `AkAuxSendValue`, or a bus and a linear gain."""
    core, gains = session.core, {}
    for each in first(sends.items() if isinstance(sends, Mapping) else sends, count):
        send = each if isinstance(each, AkAuxSendValue) else AkAuxSendValue(*each)
        _check_listener(session, send.listenerID)
        gain = arguments.number(finite(send.fControlValue), "the gain of a send", 0, MOST_GAIN)
        gains[core.catalog.auxiliary_buses[send.auxBusID]] = gain
    if len(gains) > GAME_SENDS:
        raise AkError(f"a game object has at most {GAME_SENDS} sends, not {len(gains)}")
    core.send(core.director.set_sends, session.objects[go]._emitter, gains)


@call
def SetGameObjectOutputBusVolume(session: Session, emitter: object, listener: object, gain: float) -> None:
    _check_listener(session, listener)
    session.objects[emitter]._store(Slot.DRY, arguments.number(finite(gain), "the gain", 0, MOST_GAIN))


@call
def SetObjectObstructionAndOcclusion(
    session: Session, emitter: object, listener: object, obstruction: float, occlusion: float
) -> None:
    _check_listener(session, listener)
    amounts = [arguments.number(finite(each), "an amount", 0, 1) for each in (obstruction, occlusion)]
    session.objects[emitter].set_obstruction(amounts[0])
    session.objects[emitter].set_occlusion(amounts[1])


@call
def AddDefaultListener(session: Session, listener: object) -> None:
    _check_listener(session, listener)
    _listen_from(session, session.objects[listener])


@call
def RemoveDefaultListener(session: Session, listener: object) -> None:
    """Sound is still heard from where it was, until there is another."""
    if session.objects[listener] is session.listener:
        session.listener = None


@call
def SetDefaultListeners(session: Session, listeners: Iterable[object], count: int | None = None) -> None:
    listed = first(listeners, count)
    if len(listed) > 1:
        raise Refusal(AKRESULT.AK_NotImplemented, _ONE_LISTENER)
    if listed:
        _listen_from(session, session.objects[listed[0]])
    else:
        session.listener = None


@call
def AddListener(session: Session, emitter: object, listener: object) -> None:
    """Only the default listener, which hears it already."""
    _require_default(session, emitter, [listener])


@call
def SetListeners(
    session: Session, emitter: object, listeners: Iterable[object], count: int | None = None
) -> None:
    """Only the default listener, which hears it already."""
    _require_default(session, emitter, first(listeners, count))


@call
def RemoveListener(session: Session, emitter: object, listener: object) -> None:
    raise Refusal(AKRESULT.AK_NotImplemented, _ONE_LISTENER)


def follow_listener(session: Session) -> None:
    """Catch up with a listener that akpy's own calls have moved."""
    if (listener := session.listener) and listener.position != session.engine.listener.position:
        session.engine.listener.set_position(listener.position)


def _place(session: Session, game_object: GameObject, place: tuple[Any, ...]) -> None:
    if len(place) == 1 and isinstance(transform := place[0], AkTransform):
        place = transform.position, transform.orientationFront, transform.orientationTop
    elif place and not hasattr(place[0], "__len__"):
        place = tuple(place[start : start + 3] for start in range(0, len(place), 3))
    if not 1 <= len(place) <= 3:
        raise AkError("give an AkTransform, or a position and maybe front and top")
    position, front, top = (
        None if vector is None else tuple(map(finite, vector)) for vector in (*place, None, None)[:3]
    )
    position = arguments.position(position or ())
    if game_object is session.listener:
        session.engine.listener.set_position(position, front, top)
    game_object.set_position(position, front)
    if front is not None:
        session.orientations[game_object] = front, top


def _listen_from(session: Session, listener: GameObject) -> None:
    session.engine.listener.set_position(listener.position, *session.orientations.get(listener, ()))
    session.listener = listener
    _scale_listener(session)


def _scale_listener(session: Session) -> None:
    director, scale = session.core.director, session.listener and session.scales.get(session.listener)
    session.core.send(director.store, director.space.listener, {Slot.SCALE: scale or 1.0})


def _check_listener(session: Session, listener: object) -> None:
    """Until there is a default listener, any will do."""
    if not is_global(listener) and session.listener and session.objects[listener] is not session.listener:
        raise Refusal(AKRESULT.AK_NotImplemented, _ONE_LISTENER)


def _require_default(session: Session, emitter: object, listeners: list[object]) -> None:
    _, *found = (session.objects[each] for each in (emitter, *listeners))
    if found != [session.listener]:
        raise Refusal(AKRESULT.AK_NotImplemented, f"{_ONE_LISTENER}; use AddDefaultListener")

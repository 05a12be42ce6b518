"""The calls that post events and act on what they play."""

import numbers
import operator
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from akpy.engine import arguments
from akpy.engine.catalog import Name
from akpy.engine.externals import clips_for
from akpy.engine.instances import Instance
from akpy.engine.tracks import NO_FADE
from akpy.model.curves import Shape
from akpy.model.errors import AkError
from akpy.model.events import Control, Play, Seek, Target, TargetKind, Verb, with_posted
from akpy.wwise.callbacks import NEVER_CALLED, Callback, Post
from akpy.wwise.constants import AK_INVALID_PLAYING_ID, AKRESULT, AkActionOnEventType, AkCallbackType
from akpy.wwise.results import Refusal, fade_of, finite, first, logger
from akpy.wwise.session import Session, call, call_or, is_global, is_same
from akpy.wwise.structs import AkExternalSourceInfo

#: By `AkActionOnEventType`.
_VERBS = Verb.STOP, Verb.PAUSE, Verb.RESUME, Verb.BREAK, Verb.RELEASE

Externals = Iterable[AkExternalSourceInfo] | AkExternalSourceInfo | Mapping[Any, Any]


@call_or(AK_INVALID_PLAYING_ID)
def PostEvent(
    session: Session,
    event: Name,
    go: object = None,
    flags: int = 0,
    callback: Callback | None = None,
    cookie: object = None,
    nExternals: int | None = None,
    externals: Externals | None = None,
    playingID: int = AK_INVALID_PLAYING_ID,
) -> int:
    """Queue an event, and return its playing ID. That is 0 if it cannot be posted."""
    core, flags = session.core, operator.index(flags)
    if playingID:
        raise Refusal(AKRESULT.AK_NotImplemented, "use ExecuteActionOnPlayingID to act on one playing ID")
    if callback is not None and not callable(callback):
        raise AkError(f"the callback must be a function of (cookie, type, info), not {callback!r}")
    loaded, scope = core.catalog.event(event), session.objects[go]._scope
    sources = None if externals is None else _sources(externals, nExternals)
    clips = clips_for(sources, loaded.bank, *core.catalog.format) if sources else None
    if unheard := flags & NEVER_CALLED & ~session.has_warned_of:
        session.has_warned_of |= unheard
        logger.warning("PostEvent: akpy never calls back with %s", AkCallbackType(unheard).name)
    instance = Instance(next(core.playing_ids), loaded, scope, None, None, None)
    instance.sources = clips
    Post(session.posts, instance, go, flags, callback, cookie)
    core.send(core.director.actions.post, instance, 0, None)
    return instance.id


@call
def PostTrigger(session: Session, trigger: Name, go: object = None) -> None:
    session.core.post_trigger(session.objects.scope(go), session.core.catalog.triggers[trigger])


@call
def StopAll(session: Session, go: object = None) -> None:
    session.core.send(session.core.director.stop_all, session.objects.scope(go), NO_FADE)


@call
def StopPlayingID(session: Session, playingID: int, ms: float = 0, curve: int = Shape.LINEAR) -> None:
    fade = fade_of(ms, curve)
    session.core.send(session.core.director.stop, session.instance(playingID), fade, True)


@call
def ExecuteActionOnPlayingID(
    session: Session, action: int, playingID: int, ms: float = 0, curve: int = Shape.LINEAR
) -> None:
    core, director = session.core, session.core.director
    verb, fade = _VERBS[AkActionOnEventType(action)], fade_of(ms, curve)
    instance = session.instance(playingID)
    if verb is Verb.STOP:
        core.send(director.stop, instance, fade, True)
    elif verb in (Verb.PAUSE, Verb.RESUME):
        core.send(director.pause if verb is Verb.PAUSE else director.resume, instance, fade)
    else:
        core.send(director.actions.act, None, instance, Control(verb=verb, target=None))


@call
def ExecuteActionOnEvent(
    session: Session,
    event: Name,
    action: int,
    go: object = None,
    ms: float = 0,
    curve: int = Shape.LINEAR,
    playingID: int = AK_INVALID_PLAYING_ID,
) -> None:
    """Act on the objects that the event plays, whichever event has started them."""
    verb, fade = _VERBS[AkActionOnEventType(action)], fade_of(ms, curve)
    _act(session, event, go, playingID, lambda target: Control(verb=verb, target=target, fade=fade))


@call
def SeekOnEvent(
    session: Session,
    event: Name,
    go: object,
    position: float,
    toNearestMarker: bool = False,
    playingID: int = AK_INVALID_PLAYING_ID,
) -> None:
    """An int is milliseconds, and a float a share of the length from 0 to 1."""
    is_share, to_marker = not isinstance(position, numbers.Integral), bool(toNearestMarker)
    if is_share:
        amount = arguments.number(finite(position), "a float, which is a share of the length,", 0, 1)
    else:
        amount = min(max(position, 0) / 1000, 1e9)

    def seek(target: Target) -> Seek:
        return Seek(target=target, position=amount, is_share=is_share, to_marker=to_marker)

    _act(session, event, go, playingID, seek)


@call
def CancelEventCallback(session: Session, playingID: int) -> None:
    """No callback of the post runs from here on, not even one that is already due."""
    _cancel([session.posts.get(playingID)])


@call
def CancelEventCallbackCookie(session: Session, cookie: object) -> None:
    _cancel(post for post in list(session.posts.values()) if post.cookie is cookie or post.cookie == cookie)


@call
def CancelEventCallbackGameObject(session: Session, go: object) -> None:
    """It also reaches the posts of a game object that has been unregistered since."""
    found = session.objects.find(go)
    _cancel(
        post
        for post in list(session.posts.values())
        if is_global(go) or is_same(post.thing, go) or (found and post.game_object is found._scope)
    )


def _cancel(posts: Iterable[Post | None]) -> None:
    for post in filter(None, posts):
        post.callback = None


def _act(
    session: Session, event: Name, go: object, playing_id: int, make: Callable[[Target], Control | Seek]
) -> None:
    core = session.core
    loaded, scope = core.catalog.event(event), session.objects.scope(go)
    definition, bank = loaded.definition, loaded.bank
    instance = session.instance(playing_id) if playing_id else None
    events = (bank.events[name] for name in with_posted([definition.name], bank.events))
    keys = dict.fromkeys(each.target for event in events for each in event.actions if isinstance(each, Play))
    for key in keys:
        # One that lies under another would be paused twice.
        if not any(other != key and other in bank.path_to(key).keys for other in keys):
            core.send(core.director.actions.act, scope, instance, make(Target(TargetKind.OBJECT, key)))


def _sources(externals: Externals, count: int | None) -> Mapping[Any, Any]:
    if isinstance(externals, Mapping):
        return externals
    listed = first([externals] if isinstance(externals, AkExternalSourceInfo) else externals, count)
    if not all(isinstance(each, AkExternalSourceInfo) for each in listed):
        raise AkError(f"the external sources must be a list of AkExternalSourceInfo, not {externals!r}")
    return {each.iExternalSrcCookie: each.szFile or each.pInMemory for each in listed}

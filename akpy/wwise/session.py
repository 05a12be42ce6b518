"""What the static calls share between `Init` and `Term`, and the wrapper that hands it to them."""

import contextlib
import functools
import inspect
import logging
import numbers
from collections.abc import Callable, Hashable
from typing import Any, ClassVar, Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary, ref

from akpy.engine.engine import Engine
from akpy.engine.instances import Instance
from akpy.engine.monitoring.recording import OutputRecording
from akpy.engine.objects import GameObject
from akpy.engine.scopes import Scope
from akpy.model.errors import AkError
from akpy.wwise.callbacks import Post
from akpy.wwise.constants import AK_INVALID_GAME_OBJECT, AKRESULT
from akpy.wwise.results import FAULTS, Refusal, result_of

P = ParamSpec("P")
R = TypeVar("R")


class Session:
    current: ClassVar["Session | None"] = None

    def __init__(self, engine: Engine, owns_engine: bool) -> None:
        self.engine, self.core, self.owns_engine = engine, engine._core, owns_engine
        self.objects = Objects(engine)
        #: Those that have not ended, by playing ID.
        self.posts: dict[int, Post] = {}
        #: The game object that the engine's listener follows, and what it would take over from each.
        self.listener: GameObject | None = None
        self.orientations: WeakKeyDictionary[GameObject, tuple[Any, Any]] = WeakKeyDictionary()
        self.scales: WeakKeyDictionary[GameObject, float] = WeakKeyDictionary()
        #: The resets that glide, by scope and parameter: the frame of arrival once known, seconds and goal.
        self.resets: dict[tuple[Scope, str], tuple[int | None, float, float]] = {}
        #: Whether the game has loaded Init, which akpy itself always has.
        self.has_init = False
        #: What each `RenderAudio` mixes offline, and the part of a frame that is left over.
        self.frames_per_render = self.frames_owed = 0.0
        self.recording: OutputRecording | None = None
        self.has_warned_of = 0  # callback flags

    def instance(self, playing_id: int) -> Instance:
        """Return a post that has not ended, be it one of akpy's own calls that has been committed."""
        post = self.posts.get(playing_id)
        instance = post.instance if post else self.core.director.stage.instances.get(playing_id)
        if instance is None or instance.done:
            reason = f"nothing plays with the ID {playing_id!r}"
            raise Refusal(AKRESULT.AK_PlayingIDNotFound, reason, logging.DEBUG)
        return instance


class Objects:
    """Gives a game object of akpy for whatever a game uses as one."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        #: With each, what keeps its key valid: a weak reference to the game's thing, or else the thing.
        self._known: dict[Hashable, tuple[GameObject, object]] = {}

    def __getitem__(self, thing: object) -> GameObject:
        if found := self.find(thing):
            return found
        if is_global(thing):
            return self._engine._default
        if isinstance(thing, numbers.Integral):
            reason = f"the game object {thing} is unknown; call RegisterGameObj({thing}) first"
            raise Refusal(AKRESULT.AK_IDNotFound, reason)
        return self.register(thing, None)

    def find(self, thing: object) -> GameObject | None:
        if isinstance(thing, GameObject):
            if thing._core is not self._engine._core:
                raise AkError(f"{thing!r} belongs to another engine")
            thing._check_open()
            return thing
        known = self._known.get(_key_of(thing))
        return known[0] if known else None

    def scope(self, thing: object) -> Scope | None:
        """Return None for all game objects."""
        return None if is_global(thing) else self[thing]._scope

    def register(self, thing: object, name: str | None) -> GameObject:
        if is_global(thing):
            raise AkError(f"{thing!r} stands for all game objects; register another ID")
        if found := self.find(thing):
            return found
        key, holder = _key_of(thing), thing
        if key is not thing:
            with contextlib.suppress(TypeError):
                holder = ref(thing, lambda _: self._known.pop(key, None))
        made = self._engine.game_object(name or _label_of(thing))
        return self._known.setdefault(key, (made, holder))[0]

    def forget(self, thing: object) -> None:
        self._known.pop(_key_of(thing), None)

    def clear(self) -> None:
        self._known.clear()


def is_global(thing: object) -> bool:
    return thing is None or (isinstance(thing, numbers.Integral) and thing in (AK_INVALID_GAME_OBJECT, -1))


def is_same(thing: object, other: object) -> bool:
    return _key_of(thing) == _key_of(other)


def _key_of(thing: object) -> Hashable:
    """Things that are hashed by value are their own key, and all others go by identity."""
    return (Objects, id(thing)) if type(thing).__hash__ in (None, object.__hash__) else thing


def _label_of(thing: object) -> str:
    name = str(thing) if isinstance(thing, str | numbers.Integral) else getattr(thing, "name", None)
    return name if isinstance(name, str) else type(thing).__name__


def open_session() -> Session:
    session = Session.current
    if session is None or session.core.is_closed:
        raise Refusal(AKRESULT.AK_NotInitialized, "call AkSoundEngine.Init(banks) first")
    return session


def call(function: Callable[Concatenate[Session, P], AKRESULT | None]) -> Callable[P, AKRESULT]:
    """Make a call that returns a result code. A function that returns None has succeeded."""

    def run(*values: P.args, **named: P.kwargs) -> AKRESULT:
        try:
            result = function(open_session(), *values, **named)
        except FAULTS as error:
            return result_of(function.__name__, error)
        return AKRESULT.AK_Success if result is None else result

    return _named_as(function, run)


def call_or(failed: R) -> Callable[[Callable[Concatenate[Session, P], R]], Callable[P, R]]:
    """Make a call that returns a value of its own, or else `failed`."""

    def decorate(function: Callable[Concatenate[Session, P], R]) -> Callable[P, R]:
        def run(*values: P.args, **named: P.kwargs) -> R:
            try:
                return function(open_session(), *values, **named)
            except FAULTS as error:
                result_of(function.__name__, error)
                return failed

        return _named_as(function, run)

    return decorate


def _named_as(function: Callable[..., object], wrapper: Callable[P, R]) -> Callable[P, R]:
    functools.update_wrapper(wrapper, function)
    signature = inspect.signature(function)
    vars(wrapper)["__signature__"] = signature.replace(parameters=list(signature.parameters.values())[1:])
    return wrapper

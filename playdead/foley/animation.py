"""Animation events: sounds that are set on the frames of an animation."""

from collections.abc import Callable

from attrs import frozen

import akpy
from playdead.checks import callback, frame_time, number
from playdead.data import LAYERS, Animation, AnimationEvent, EventKind
from playdead.foley.matrix import Matrix
from playdead.foley.playhead import Playhead
from playdead.foley.wetness import Wetness
from playdead.library import Part
from playdead.names import Index
from playdead.voice import VoiceSequencer

_LAYERS = Index.of_names("layer", LAYERS)
_NO_ANIMATION = Animation("", 1, 1, loop=False, events=())

#: Beyond this, a float no longer tells where in a loop a move ends.
_MOST_FRAMES = 1e12


@frozen
class AnimationEventInfo:
    """What a listener gets. `sound` is the event that was posted, and `wetness` 0 unless the event is wet."""

    animation: str
    frame: float
    kind: str
    key: str
    foot: str | None
    gait: str | None
    layer: str
    sound: str | None
    wetness: float


class AnimationEvents(Part):
    """Follows a character's animations, and fires each event as its frame is passed."""

    _playhead: Playhead

    def __init__(
        self,
        game_object: akpy.GameObject,
        character: str,
        *,
        matrix: Matrix | None = None,
        wetness: Wetness | None = None,
        voice: VoiceSequencer | None = None,
        on_event: Callable[[AnimationEventInfo], object] | None = None,
    ) -> None:
        super().__init__(game_object, character)
        callback(on_event, "on_event")
        self.listeners = [on_event] if on_event else []
        self._matrix = matrix or Matrix(game_object, character)
        self._wetness, self._voice = wetness, voice
        self._layer = LAYERS[0]
        self._clock = 0.0
        self.stop()

    @property
    def name(self) -> str | None:
        return self._playhead.animation.name or None

    @property
    def frame(self) -> float:
        return self._playhead.frame

    @property
    def phase(self) -> float:
        """How far the animation has come, from 0 to 1."""
        return self._playhead.frame / self._playhead.animation.frames

    @property
    def speed(self) -> float:
        return self._speed

    @speed.setter
    def speed(self, speed: float) -> None:
        self._speed = number(speed, "an animation's speed")
        self._rate = min(max(self._speed * self._playhead.animation.fps, -_MOST_FRAMES), _MOST_FRAMES)

    @property
    def layer(self) -> str:
        return self._layer

    @layer.setter
    def layer(self, layer: str) -> None:
        self._layer = _LAYERS[layer]

    def play(self, name: str, *, speed: float = 1.0, blend: float = 0.0, frame: float | None = None) -> None:
        """Change to an animation. If it is playing already, it carries on, unless `frame` is given.

        From now on only this one fires. During a `blend`, in seconds, it does not repeat what the old one
        has just fired, and from one loop with footsteps to another it takes over the phase.
        """
        self._follow()
        animation, old = self._role.animations[name], self._playhead.animation
        if animation is not old or frame is not None:
            backwards, blend = number(speed, "an animation's speed") < 0, number(blend, "blend")
            if frame is None and blend > 0 and _is_gait(old) and _is_gait(animation):
                frame = self.phase * animation.frames
            elif frame is None:
                frame = animation.frames if backwards else 0.0
            self._playhead = Playhead(animation, number(frame, "frame"), backwards=backwards)
            self._begin_blend(blend)
        self.speed = speed

    def stop(self) -> None:
        self._playhead = Playhead(_NO_ANIMATION, 0.0, backwards=False)
        self._speed, self._rate = 1.0, 0.0
        self._last_foot: str | None = None
        self._fired_at: dict[str, float] = {}
        self._begin_blend(0.0)

    def update(self, dt: float) -> None:
        self._follow()
        self._pass(frame_time(dt))

    def advance(self, frames: float) -> None:
        """Move by a count of the animation's frames. A game with its own animator plays at speed 0."""
        self._follow()
        playhead = self._playhead
        if not (frames := min(max(number(frames, "frames"), -_MOST_FRAMES), _MOST_FRAMES)):
            return
        for event in playhead.move(frames):
            if self._layer in event.layers and not self._is_echo(event):
                self._fire(playhead.animation, event)

    def _pass(self, seconds: float) -> None:
        self._clock += seconds
        playhead = self._playhead
        frame = playhead.frame + seconds * self._rate
        if playhead.frame <= frame < playhead.clear_until:
            playhead.frame = frame
        elif seconds and self._rate:
            self.advance(seconds * self._rate)

    def _revise(self) -> None:
        super()._revise()
        if self.name:
            self._playhead.revise(self._role.animations[self.name])
            self.speed = self._speed

    def _begin_blend(self, seconds: float) -> None:
        self._blend_ends = self._clock + seconds
        self._echoes = {key for key, time in self._fired_at.items() if self._clock - time < seconds}
        self._echo_foot = self._last_foot

    def _is_echo(self, event: AnimationEvent) -> bool:
        if self._clock >= self._blend_ends:
            return False
        if event.foot:
            # Two gaits have different keys for one step, so it is known by its foot: feet take turns.
            foot, self._echo_foot = self._echo_foot, None
            return event.foot == foot
        is_echo = event.key in self._echoes
        self._echoes.discard(event.key)
        return is_echo

    def _fire(self, animation: Animation, event: AnimationEvent) -> None:
        if event.kind is not EventKind.CUSTOM:
            self._last_foot = event.foot
        self._fired_at[event.key] = self._clock

        sound = event.key if event.kind is EventKind.CUSTOM else self._matrix.choose(event.key)
        if sound and event.audio:
            self._attempt(self._game_object.post_event, sound)
        wetness = self._wetness if event.wet else None
        if sound and wetness:
            wetness.play_layer()

        if self._voice and event.voice:
            self._voice.hint_action(event.key)
        if self._voice and event.foot and event.gait:
            self._voice.footstep(event.foot, gait=event.gait)

        if self.listeners:
            place = animation.name, event.frame, event.kind.value, event.key, event.foot, event.gait
            heard = sound if event.audio else None, wetness.value if wetness else 0.0
            info = AnimationEventInfo(*place, self._layer, *heard)
            for listener in tuple(self.listeners):
                listener(info)


def _is_gait(animation: Animation) -> bool:
    return animation.loop and any(event.foot for event in animation.events)

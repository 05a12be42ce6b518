"""The voice, as a game sees it."""

from collections.abc import Callable

from akpy import AkError, GameObject
from playdead import checks
from playdead.data import FEET
from playdead.reloading import Follower, leave_out
from playdead.voice.breath import Breath
from playdead.voice.conductor import Conductor, Mode
from playdead.voice.exhaustion import ENGAGEMENT_EFFORTS, GAIT_EFFORTS, JUMP_EFFORT, Exhaustion
from playdead.voice.manner import Manner
from playdead.voice.syncs import Syncs

_RUNNING_GAITS = frozenset({"jog", "run", "sprint"})
_LONGEST_DT_SECONDS = 1e9


class VoiceSequencer(Follower):
    """Makes a game object breathe, by posting `event` once for each inhale and each exhale.

    `on_breath` is called within `engine.update()`, when a breath has begun.
    """

    def __init__(
        self, game_object: GameObject, event: str, *, on_breath: Callable[[Breath], object] | None = None
    ) -> None:
        checks.game_object(game_object)
        checks.callback(on_breath, "on_breath")
        self._game_object, self._event, self._on_breath = game_object, checks.name(event, "event"), on_breath
        super().__init__(game_object.engine)
        self._syncs = Syncs(game_object, event)
        self._manner = Manner(self._syncs)
        self._conductor: Conductor | None = None
        self._breath: Breath | None = None
        self._volume = 0.0
        # It should be breathing, but a reload has taken its event away.
        self._is_stranded = False

    def start(self) -> None:
        """Begin with an inhale. A voice that is breathing already goes on."""
        self._follow()
        if conductor := self._running():
            self._attempt(conductor.renew)
        else:
            self._is_stranded = not self._attempt(self._begin)

    def stop(self) -> None:
        """Fade out the present breath quickly, and breathe no more."""
        self._is_stranded = False
        self._close(cut=True)

    def reset(self) -> None:
        """Rest the body, for a respawn. Emotion, theme, override, clamp and volume stay as directed."""
        self._follow()
        manner = self._manner
        manner.exhaustion, manner.engagement, manner.action = Exhaustion(), "none", self._syncs.action.first
        if conductor := self._running():
            self._attempt(conductor.renew)
            conductor.interrupt()

    def update(self, dt: float) -> None:
        """Call once in each game frame, before `engine.update()`. `dt` is the game's time since the last."""
        try:
            is_sane = 0 < dt < _LONGEST_DT_SECONDS
        except TypeError:
            raise AkError(f"dt must be a number of seconds, not {dt!r}") from None
        conductor = self._conductor
        if is_sane and not (conductor and conductor.clock.is_paused):
            self._manner.exhaustion.elapsed += float(dt)
        if conductor and self._engine.frame >= conductor.idle_until:
            self._advance(conductor)
        elif self._is_stranded:
            self._follow()

    def footstep(self, foot: str, gait: str = "walk") -> None:
        """Call in the frame that posts the step's sound. Jogging, running and sprinting set the rhythm."""
        foot, gait = checks.one_of(foot, FEET, "foot"), checks.one_of(gait, GAIT_EFFORTS, "gait")
        self._manner.exhaustion.exert(GAIT_EFFORTS[gait])
        if self._conductor:
            self._conductor.footstep(foot == "left", gait in _RUNNING_GAITS)
        note, who = self._engine.note, self._game_object.name
        note("step", who=who, foot=foot, gait=gait)
        if self._conductor and self._conductor.rhythm:
            note("phase", self.phase_error, who=who)

    def jump(self) -> None:
        """Hold the breath until `land`: an inhale finishes, and an exhale gives way to a quick inhale."""
        self._manner.exhaustion.exert(JUMP_EFFORT)
        if self._conductor:
            self._conductor.interrupt(hold=True)
            self._advance(self._conductor)

    def land(self, impact: float = 0.0) -> None:
        """Breathe on, from an exhale of the action `land`. `impact` is clamped to 0..1."""
        self._follow()
        impact = min(max(checks.number(impact, "impact"), 0.0), 1.0)
        if self._conductor:
            self._syncs.impact.send(impact)
            self._conductor.interrupt(sudden="land")
            self._advance(self._conductor)

    def exhale_now(self) -> None:
        """Cut in with an exhale, also while the breath is held, and breathe on from there."""
        if self._conductor:
            self._conductor.interrupt(sudden="exhale")
            self._advance(self._conductor)

    def hint_action(self, key: str) -> None:
        """Take an animation's key as the action if the project has such a one, and else its first."""
        self._follow()
        actions, key = self._syncs.action, checks.name(key, "key")
        action = (actions.exists and actions.find(key)) or actions.first
        if action != self._manner.action:
            self.action = action

    @property
    def action(self) -> str:
        """What the character does, unless it is engaged, jumps or lands."""
        return self._manner.action

    @action.setter
    def action(self, value: str) -> None:
        self._follow()
        self._direct("action", self._syncs.action.check(value))

    @property
    def action_override(self) -> str | None:
        """The action of every breath, whatever the character does."""
        return self._manner.override

    @action_override.setter
    def action_override(self, value: str | None) -> None:
        self._follow()
        self._direct("override", None if value is None else self._syncs.action.check(value))

    @property
    def emotion(self) -> str:
        return self._manner.emotion

    @emotion.setter
    def emotion(self, value: str) -> None:
        self._follow()
        self._direct("emotion", self._syncs.emotion.check(value))
        self._syncs.emotion.send(self.emotion)

    @property
    def theme(self) -> str:
        return self._manner.theme

    @theme.setter
    def theme(self, value: str) -> None:
        self._follow()
        self._direct("theme", self._syncs.theme.check(value))
        self._syncs.theme.send(self.theme)

    @property
    def engagement(self) -> str:
        """`none`, or `passive` or `active` for the actions `engaged_passive` and `engaged_active`."""
        return self._manner.engagement

    @engagement.setter
    def engagement(self, value: str) -> None:
        self._direct("engagement", checks.one_of(value, ENGAGEMENT_EFFORTS, "engagement"))
        self._manner.exhaustion.work(ENGAGEMENT_EFFORTS[self.engagement])

    @property
    def intensity_clamp(self) -> tuple[float, float]:
        """The lowest and the highest intensity. Exhaustion goes on rising and falling beneath it."""
        return self._manner.clamp

    @intensity_clamp.setter
    def intensity_clamp(self, value: tuple[float, float]) -> None:
        low, high = clamp = checks.intensity_range(value)
        if clamp != self._manner.clamp:
            self._engine.note("clamp", who=self._game_object.name, low=low, high=high)
        self._direct("clamp", clamp)

    @property
    def volume(self) -> float:
        """In dB. It is heard through the project's curve on the parameter `EVENT_volume`."""
        return self._volume

    @volume.setter
    def volume(self, value: float) -> None:
        self._follow()
        self._volume = checks.number(value, "volume, in dB,")
        self._syncs.volume.send(self._volume)

    @property
    def intensity(self) -> float:
        """Exhaustion from 0 to 100, within the clamp."""
        return self._manner.intensity()

    @property
    def mode(self) -> Mode:
        conductor = self._conductor
        return conductor.mode if conductor and not conductor.clock.witness.done else "stopped"

    @property
    def breath(self) -> Breath | None:
        """The latest breath to have begun."""
        return self._breath

    @property
    def breath_phase(self) -> float:
        """From 0 at the start of a breath to 1 at the next. It stays at 1 while the breath is held."""
        conductor = self._conductor
        return conductor.phase(conductor.clock.read()) if conductor else 0.0

    @property
    def run_phase(self) -> float:
        """0 at the right footstep and 0.5 at the left. It is 0 outside rhythmic mode."""
        conductor = self._conductor
        return conductor.stride.phase(conductor.clock.read()) if conductor and conductor.rhythm else 0.0

    @property
    def phase_error(self) -> float:
        """The run phase less the breath phase, from -0.5 to 0.5. It is 0 outside rhythmic mode."""
        conductor = self._conductor
        if conductor is None or conductor.rhythm is None:
            return 0.0
        return conductor.rhythm.error(conductor.clock.read(), conductor.stride)

    def _begin(self) -> None:
        self._syncs.volume.send(self._volume)
        self._conductor = Conductor(self._game_object, self._event, self._syncs, self._manner, self._heard)
        self._advance(self._conductor)

    def _revise(self) -> None:
        syncs, manner = self._syncs, self._manner
        syncs.look_up(self._event)
        manner.action, manner.emotion = syncs.action.check(manner.action), syncs.emotion.check(manner.emotion)
        manner.theme = syncs.theme.check(manner.theme)
        if self._conductor:
            self._attempt(syncs.volume.send, self._volume)
            if not self._attempt(self._conductor.revise):
                self._is_stranded = True
                self._close(cut=False)
        elif self._is_stranded:
            self.start()

    def _recast(self, old: str, new: str) -> None:
        """Go over to the event that a reload has given the character, if this voice had the old one."""
        if old != new and self._event.lower() == old.lower():
            self._is_stranded |= self._running() is not None
            self._close(cut=True)
            self._event, self._reloads = new, self._engine.reloads
            self._revise()

    def _direct(self, setting: str, value: object) -> None:
        if getattr(self._manner, setting) != value:
            setattr(self._manner, setting, value)
            if self._conductor:
                self._conductor.rouse()

    def _running(self) -> Conductor | None:
        if self._conductor and self._conductor.clock.witness.done:
            self._close(cut=False)
        return self._conductor

    def _close(self, *, cut: bool) -> None:
        if conductor := self._conductor:
            self._conductor = None
            conductor.close(cut=cut)

    def _advance(self, conductor: Conductor) -> None:
        self._follow()
        if conductor is not self._conductor:
            return
        try:
            if not conductor.advance():
                self._close(cut=False)
        except AkError as error:  # the bank has been unloaded, the game object closed, or the event removed
            self._close(cut=False)
            if self._reloads:
                self._is_stranded = True
                leave_out(self._engine, error)

    def _heard(self, breath: Breath) -> None:
        self._breath = breath
        self._engine.note(
            "breath",
            breath.intensity,
            at=breath.frame,
            who=self._game_object.name,
            direction=breath.direction,
            duration=breath.duration,
            action=breath.action,
            emotion=breath.emotion,
        )
        if self._on_breath:
            self._on_breath(breath)

"""Keeps what happens for the trace and the plot, and tells the terminal."""

from typing import NamedTuple

import attrs
from rich.console import Console

import akpy
import playdead

from .output import Trace

#: One colour for each emotion, in the terminal, the plot and the window.
EMOTIONS = {"relaxed": "#6fb1d8", "frantic": "#ee6a5b", "afraid": "#b792e0", "relieved": "#7ccb9b"}

_HEADING = "   time  breath  emotion   action           intensity       mode"


class Reading(NamedTuple):
    """The voice in one game frame. The phase error is NaN outside rhythmic mode."""

    time: float
    intensity: float
    lowest: float
    highest: float
    phase_error: float
    wetness: float


class Log:
    def __init__(self, engine: akpy.Engine) -> None:
        self.trace = Trace(engine)
        self._engine = engine
        self._console = Console(highlight=False, markup=False, soft_wrap=True)

    def stage(self, name: str, title: str) -> None:
        self.trace.add("stage", name=name)
        self._console.print()
        self._say(title, "bold")

    def note(self, kind: str, text: str, frame: int | None = None, **details: object) -> None:
        self.trace.add(kind, frame, **details)
        self._say(f"- {kind}: {text}", frame=frame)

    def _say(self, text: str, style: str = "dim", frame: int | None = None) -> None:
        time = (self._engine.frame if frame is None else frame) / self._engine.sample_rate
        self._console.print(f"{time:5.1f} s  {text}", style=style)


class Journal(Log):
    """The log of a game with the boy in it."""

    def __init__(self, engine: akpy.Engine) -> None:
        super().__init__(engine)
        self.readings: list[Reading] = []
        self._console.print(_HEADING, style="dim")

    def scene(self, step: str, savepoint: str) -> None:
        self.trace.add("scene", step=step, savepoint=savepoint)
        self._say(f"- scene: {step}, savepoint {savepoint}")

    def direction(self, direction: playdead.Direction) -> None:
        self.trace.add("direction", **direction._asdict())
        self._say(f"- direction: {direction.source} {direction.name}")

    def land(self, impact: float) -> None:
        self.trace.add("land", impact=impact)
        self._say(f"- landing: impact {impact:.2f}")

    def animation_event(self, event: playdead.AnimationEventInfo) -> None:
        if event.foot:
            self.trace.add(
                "footstep", foot=event.foot, gait=event.gait, sound=event.sound, wetness=event.wetness
            )
        elif event.sound:
            self.trace.add("foley", key=event.key, sound=event.sound, wetness=event.wetness)

    def breath(self, breath: playdead.Breath, voice: playdead.VoiceSequencer) -> None:
        self.trace.add("breath", breath.frame, **attrs.asdict(breath))
        meter = "#" * round(breath.intensity / 10)
        error = f", phase error {voice.phase_error:+.2f}" if voice.mode == "rhythmic" else ""
        self._say(
            f"{breath.direction}  {breath.emotion:9} {breath.action:16} "
            f"{meter:.<10} {breath.intensity:3.0f}  {voice.mode}{error}",
            EMOTIONS.get(breath.emotion, ""),
            breath.frame,
        )

    def take_reading(self, character: playdead.Character) -> None:
        voice, unknown = character.voice, float("nan")
        levels = (voice.intensity, *voice.intensity_clamp) if character.is_alive else (unknown,) * 3
        error = voice.phase_error if voice.mode == "rhythmic" else unknown
        time = self._engine.frame / self._engine.sample_rate
        self.readings.append(Reading(time, *levels, error, character.wetness.value))

"""One breath: as it is asked for, and as it was heard."""

from typing import Literal, NamedTuple

from attrs import frozen

BreathDirection = Literal["inhale", "exhale"]


class Cue(NamedTuple):
    """All that chooses a breath's sound."""

    direction: BreathDirection
    action: str
    emotion: str
    theme: str
    intensity: float

    def has_mood_of(self, other: "Cue") -> bool:
        return self.action == other.action and self.emotion == other.emotion and self.theme == other.theme


@frozen
class Breath:
    """An inhale or an exhale began at `frame`. `duration` is its sound's, even if it has to yield."""

    direction: BreathDirection
    frame: int
    duration: float
    action: str
    emotion: str
    intensity: float

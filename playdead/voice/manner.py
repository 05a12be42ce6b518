"""How a character breathes at the moment, and so which sound each breath should have."""

from playdead.voice.breath import BreathDirection, Cue
from playdead.voice.exhaustion import Exhaustion
from playdead.voice.syncs import Syncs


class Manner:
    def __init__(self, syncs: Syncs) -> None:
        self._actions = syncs.action
        self.action, self.emotion, self.theme = syncs.action.first, syncs.emotion.first, syncs.theme.first
        self.engagement = "none"
        self.override: str | None = None
        self.clamp = (0.0, 100.0)
        self.exhaustion = Exhaustion()

    def intensity(self) -> float:
        low, high = self.clamp
        return min(max(self.exhaustion.level(), low), high)

    def stepped_intensity(self, ahead: float = 0.0) -> float:
        """Exhaustion never quite settles. In whole numbers it does, and so needs no more commands."""
        low, high = self.clamp
        return min(max(self.exhaustion.forecast(ahead) // 1, low), high)

    def cue(self, direction: BreathDirection, reflex: str | None = None, ahead: float = 0.0) -> Cue:
        """Return the cue for a breath `ahead` seconds from now.

        `reflex` is the action of a jump or a landing. An action that the project lacks is passed over.
        """
        action = (
            self.override
            or (reflex and self._actions.find(reflex))
            or (self.engagement != "none" and self._actions.find(f"engaged_{self.engagement}"))
            or self.action
        )
        return Cue(direction, action, self.emotion, self.theme, self.stepped_intensity(ahead))

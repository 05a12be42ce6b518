"""The audio systems of INSIDE, for any character in any game."""

from playdead.character import Character
from playdead.direction.director import Direction, VoiceDirector
from playdead.foley.animation import AnimationEventInfo, AnimationEvents
from playdead.foley.matrix import Matrix
from playdead.foley.wetness import Wetness
from playdead.music import MusicWait
from playdead.scenes import SceneChange
from playdead.voice import Breath, VoiceSequencer

__all__ = [
    "AnimationEventInfo",
    "AnimationEvents",
    "Breath",
    "Character",
    "Direction",
    "Matrix",
    "MusicWait",
    "SceneChange",
    "VoiceDirector",
    "VoiceSequencer",
    "Wetness",
]

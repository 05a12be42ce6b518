"""A character's breathing."""

from playdead.voice.breath import Breath as Breath
from playdead.voice.sequencer import VoiceSequencer as VoiceSequencer

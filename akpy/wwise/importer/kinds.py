"""Wwise's kinds of object, sorted by what they become."""

SOUNDS = frozenset({"ActorMixer", "Sound", "RandomSequenceContainer", "SwitchContainer", "BlendContainer"})
MUSIC = frozenset({"MusicSegment", "MusicPlaylistContainer", "MusicSwitchContainer"})
BUSES = frozenset({"Bus", "AuxBus"})
MODULATORS = frozenset({"ModulatorLfo", "ModulatorEnvelope", "ModulatorTime"})

#: akpy's name space for each kind that has a name there. The values of a group have one of their own.
SPACES = {
    **dict.fromkeys(SOUNDS | MUSIC | {"MusicTrack"}, "object"),
    **dict.fromkeys(BUSES, "bus"),
    **dict.fromkeys(MODULATORS | {"GameParameter"}, "parameter"),
    **dict.fromkeys(("Event", "DialogueEvent"), "event"),
    "SwitchGroup": "switch",
    "StateGroup": "state",
    "Trigger": "trigger",
    "Effect": "effect",
    "Attenuation": "attenuation",
    "SoundBank": "bank",
}
VALUES = frozenset({"Switch", "State"})

#: What the report counts. Sources, curves, cues, fades and the like are parts of these.
COUNTED = frozenset(
    {
        *SPACES,
        *VALUES,
        "Action",
        "RTPC",
        "BlendTrack",
        "MusicClip",
        "MusicClipMidi",
        "MusicStinger",
        "MotionBus",
    }
)

#: These serve Wwise's own windows, or its conversion and output, and describe no sound.
TOOLS = frozenset(
    {
        "AudioDevice",
        "ControlSurfaceSession",
        "Conversion",
        "MixingSession",
        "Query",
        "SoundcasterSession",
    }
)

"""Game-audio middleware for Python."""

import importlib
from typing import TYPE_CHECKING, Any

from akpy.model.errors import AkError
from akpy.model.ids import get_id

if TYPE_CHECKING:
    from akpy.builder import build
    from akpy.engine.callbacks import BeatInfo, CueInfo, EndInfo, LoadInfo, MarkerInfo, StartInfo
    from akpy.engine.engine import Engine
    from akpy.engine.graphs.watching import ProbeInfo, RecordingInfo
    from akpy.engine.madder import Madder
    from akpy.engine.monitoring.recording import OutputRecording
    from akpy.engine.music.position import SegmentInfo
    from akpy.engine.objects import Bus, GameObject
    from akpy.engine.placing import Listener
    from akpy.engine.playing import Playing
    from akpy.engine.stats import Stats
    from akpy.preparing import prepare

__all__ = [
    "AkError",
    "BeatInfo",
    "Bus",
    "CueInfo",
    "EndInfo",
    "Engine",
    "GameObject",
    "Listener",
    "LoadInfo",
    "Madder",
    "MarkerInfo",
    "OutputRecording",
    "Playing",
    "ProbeInfo",
    "RecordingInfo",
    "SegmentInfo",
    "StartInfo",
    "Stats",
    "build",
    "get_id",
    "prepare",
]

# Imported on first use: a game needs no builder, and `akpy check` no mixer.
_HOMES = {
    "build": "akpy.builder",
    "prepare": "akpy.preparing",
    **dict.fromkeys(
        ("BeatInfo", "CueInfo", "EndInfo", "LoadInfo", "MarkerInfo", "StartInfo"), "akpy.engine.callbacks"
    ),
    "Engine": "akpy.engine.engine",
    "Stats": "akpy.engine.stats",
    **dict.fromkeys(("Bus", "GameObject"), "akpy.engine.objects"),
    **dict.fromkeys(("ProbeInfo", "RecordingInfo"), "akpy.engine.graphs.watching"),
    "Madder": "akpy.engine.madder",
    "Listener": "akpy.engine.placing",
    "OutputRecording": "akpy.engine.monitoring.recording",
    "Playing": "akpy.engine.playing",
    "SegmentInfo": "akpy.engine.music.position",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'akpy' has no attribute {name!r}")
        globals()[name] = value = getattr(importlib.import_module(_HOMES[name]), name)
        return value


def __dir__() -> list[str]:
    return __all__

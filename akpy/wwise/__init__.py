"""For those who come from Wwise: its calls, and an importer for its projects."""

import importlib
from typing import TYPE_CHECKING, Any

from akpy.wwise.constants import (
    AK_DEFAULT_POOL_ID,
    AK_INVALID_GAME_OBJECT,
    AK_INVALID_PLAYING_ID,
    AK_INVALID_UNIQUE_ID,
    AKRESULT,
    AkActionOnEventType,
    AkCallbackType,
    AkCurveInterpolation,
    AkMultiPositionType,
    AkPreparationType,
    AkQueryRTPCValue,
)
from akpy.wwise.constants import MEMBERS as _MEMBERS
from akpy.wwise.structs import (
    AkAuxSendValue,
    AkCallbackInfo,
    AkDurationCallbackInfo,
    AkEventCallbackInfo,
    AkExternalSourceInfo,
    AkMarkerCallbackInfo,
    AkMusicSyncCallbackInfo,
    AkOut,
    AkSegmentInfo,
    AkTransform,
)

if TYPE_CHECKING:
    from akpy.wwise.sound_engine import AkCallbackManager, AkSoundEngine, AkUnitySoundEngine

__all__ = [
    "AKRESULT",
    "AK_DEFAULT_POOL_ID",
    "AK_INVALID_GAME_OBJECT",
    "AK_INVALID_PLAYING_ID",
    "AK_INVALID_UNIQUE_ID",
    "AkActionOnEventType",
    "AkAuxSendValue",
    "AkCallbackInfo",
    "AkCallbackManager",
    "AkCallbackType",
    "AkCurveInterpolation",
    "AkDurationCallbackInfo",
    "AkEventCallbackInfo",
    "AkExternalSourceInfo",
    "AkMarkerCallbackInfo",
    "AkMultiPositionType",
    "AkMusicSyncCallbackInfo",
    "AkOut",
    "AkPreparationType",
    "AkQueryRTPCValue",
    "AkSegmentInfo",
    "AkSoundEngine",
    "AkTransform",
    "AkUnitySoundEngine",
]
__all__ += _MEMBERS


def __getattr__(name: str) -> Any:
    """The calls are imported on first use, as the importer needs no engine."""
    if name not in __all__:
        raise AttributeError(f"module 'akpy.wwise' has no attribute {name!r}")
    home = _MEMBERS if name in _MEMBERS else vars(importlib.import_module("akpy.wwise.sound_engine"))
    globals()[name] = home[name]
    return home[name]


def __dir__() -> list[str]:
    return __all__

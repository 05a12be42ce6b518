"""What Wwise's calls take and its callbacks are given. Times are milliseconds, but where noted."""

import os
from collections.abc import Sequence
from typing import Any

from attrs import define, frozen

from akpy.wwise.constants import AkCallbackType


@define
class AkOut:
    """Stands for an `out` or `ref` argument. The call sets `value`."""

    value: Any = None


@define
class AkTransform:
    position: Sequence[float] = (0.0, 0.0, 0.0)
    orientationFront: Sequence[float] | None = None
    orientationTop: Sequence[float] | None = None

    def Set(self, *values: Any) -> None:
        """Take position, front and top, as three vectors or as nine numbers."""
        vectors = (values[:3], values[3:6], values[6:]) if len(values) == 9 else values
        self.position, self.orientationFront, self.orientationTop = vectors


@define
class AkAuxSendValue:
    auxBusID: str | int = 0
    fControlValue: float = 1.0
    listenerID: object = None


@define
class AkExternalSourceInfo:
    """The audio for one external sound, which the cookie names: a file, or else samples."""

    iExternalSrcCookie: str | int = 0
    szFile: str | os.PathLike[str] | None = None
    pInMemory: Any = None
    idCodec: int = 0  # not read, as a file says what it is


@define
class AkSegmentInfo:
    """The fields that start with `f` are seconds."""

    iCurrentPosition: int = 0
    iPreEntryDuration: int = 0
    iActiveDuration: int = 0
    iPostExitDuration: int = 0
    iRemainingLookAheadTime: int = 0
    fBeatDuration: float = 0.0
    fBarDuration: float = 0.0
    fGridDuration: float = 0.0
    fGridOffset: float = 0.0


@frozen
class AkCallbackInfo:
    """`gameObjID` is what the event was posted on, and `frame` the audio frame at which this happened."""

    pCookie: Any
    gameObjID: Any
    playingID: int
    frame: int


@frozen
class AkEventCallbackInfo(AkCallbackInfo):
    eventID: int


@frozen
class AkMarkerCallbackInfo(AkEventCallbackInfo):
    uIdentifier: int
    uPosition: int  # frames into the file
    strLabel: str
    cueHash: int


@frozen
class AkDurationCallbackInfo(AkEventCallbackInfo):
    fDuration: float
    fEstimatedDuration: float
    audioNodeID: int
    bStreaming: bool


@frozen
class AkMusicSyncCallbackInfo(AkEventCallbackInfo):
    musicSyncType: AkCallbackType
    segmentInfo: AkSegmentInfo
    userCueName: str
    cueHash: int

    @property
    def pszUserCueName(self) -> str:
        return self.userCueName

    def __getattr__(self, name: str) -> Any:
        """Unity spells `segmentInfo.fBeatDuration` as `segmentInfo_fBeatDuration`."""
        if name.startswith("segmentInfo_"):
            return getattr(self.segmentInfo, name.removeprefix("segmentInfo_"))
        raise AttributeError(f"AkMusicSyncCallbackInfo has no attribute {name!r}")

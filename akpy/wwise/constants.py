"""Wwise's enumerations and constants, with the numbers of its 2025.1 release."""

from enum import IntEnum, IntFlag

AK_INVALID_GAME_OBJECT = 2**64 - 1
AK_INVALID_PLAYING_ID = 0
AK_INVALID_UNIQUE_ID = 0
AK_DEFAULT_POOL_ID = -1


class AKRESULT(IntEnum):
    """Success is 1, and most failures are true as well, so compare with `AK_Success`."""

    AK_NotImplemented = 0
    AK_Success = 1
    AK_Fail = 2
    AK_PartialSuccess = 3
    AK_NotCompatible = 4
    AK_InvalidFile = 7
    AK_MaxReached = 9
    AK_InvalidID = 14
    AK_IDNotFound = 15
    AK_NoMoreData = 17
    AK_InvalidStateGroup = 20
    AK_InvalidLanguage = 22
    AK_InvalidParameter = 31
    AK_InsufficientMemory = 52
    AK_Cancelled = 53
    AK_UnknownBankID = 54
    AK_BankReadError = 56
    AK_WrongBankVersion = 64
    AK_FileNotFound = 66
    AK_BankAlreadyLoaded = 69
    AK_Busy = 77
    AK_CommandTooLarge = 81
    AK_PluginNotRegistered = 88
    AK_DuplicateUniqueID = 91
    AK_InitBankNotLoaded = 92
    AK_PlayingIDNotFound = 94
    AK_InvalidFloatValue = 95
    AK_FileFormatMismatch = 96
    AK_ResourceInUse = 99
    AK_InvalidBankType = 100
    AK_AlreadyInitialized = 101
    AK_NotInitialized = 102
    AK_FilePermissionError = 103


class AkCallbackType(IntFlag):
    AK_EndOfEvent = 0x1
    AK_EndOfDynamicSequenceItem = 0x2
    AK_Marker = 0x4
    AK_Duration = 0x8
    AK_SpeakerVolumeMatrix = 0x10
    AK_Starvation = 0x20
    AK_MusicPlaylistSelect = 0x40
    AK_MusicPlayStarted = 0x80
    AK_MusicSyncBeat = 0x100
    AK_MusicSyncBar = 0x200
    AK_MusicSyncEntry = 0x400
    AK_MusicSyncExit = 0x800
    AK_MusicSyncGrid = 0x1000
    AK_MusicSyncUserCue = 0x2000
    AK_MusicSyncPoint = 0x4000
    AK_MusicSyncAll = 0x7F00
    AK_MIDIEvent = 0x8000
    AK_DynamicSequenceSelect = 0x10000
    AK_CallbackBits = 0xFFFFF
    AK_EnableGetSourcePlayPosition = 0x100000
    AK_EnableGetMusicPlayPosition = 0x200000
    AK_EnableGetSourceStreamBuffering = 0x400000


class AkCurveInterpolation(IntEnum):
    AkCurveInterpolation_Log3 = 0
    AkCurveInterpolation_Sine = 1
    AkCurveInterpolation_Log1 = 2
    AkCurveInterpolation_InvSCurve = 3
    AkCurveInterpolation_Linear = 4
    AkCurveInterpolation_SCurve = 5
    AkCurveInterpolation_Exp1 = 6
    AkCurveInterpolation_SineRecip = 7
    AkCurveInterpolation_Exp3 = 8
    AkCurveInterpolation_Constant = 9


class AkActionOnEventType(IntEnum):
    AkActionOnEventType_Stop = 0
    AkActionOnEventType_Pause = 1
    AkActionOnEventType_Resume = 2
    AkActionOnEventType_Break = 3
    AkActionOnEventType_ReleaseEnvelope = 4


class AkQueryRTPCValue(IntEnum):
    RTPCValue_Default = 0
    RTPCValue_Global = 1
    RTPCValue_GameObject = 2
    RTPCValue_PlayingID = 3
    RTPCValue_Unavailable = 4


class AkMultiPositionType(IntEnum):
    MultiPositionType_SingleSource = 0
    MultiPositionType_MultiSources = 1
    MultiPositionType_MultiDirections = 2


class AkPreparationType(IntEnum):
    Preparation_Load = 0
    Preparation_Unload = 1
    Preparation_LoadAndDecode = 2


#: Every member by its name, as C++ code spells it.
MEMBERS: dict[str, int] = {
    **AKRESULT.__members__,
    **AkCallbackType.__members__,
    **AkCurveInterpolation.__members__,
    **AkActionOnEventType.__members__,
    **AkQueryRTPCValue.__members__,
    **AkMultiPositionType.__members__,
    **AkPreparationType.__members__,
}

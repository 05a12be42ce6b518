"""Wwise's calls as one static class, as its Unity integration has them."""

from akpy.wwise import banks, constants, events, queries, running, space, syncs


class AkSoundEngine:
    """Call `Init` first, and `RenderAudio` once in every game frame. A call that fails logs why."""

    AK_DEFAULT_POOL_ID = constants.AK_DEFAULT_POOL_ID
    AK_INVALID_GAME_OBJECT = constants.AK_INVALID_GAME_OBJECT
    AK_INVALID_PLAYING_ID = constants.AK_INVALID_PLAYING_ID
    AK_INVALID_UNIQUE_ID = constants.AK_INVALID_UNIQUE_ID

    Init = staticmethod(running.Init)
    IsInitialized = staticmethod(running.IsInitialized)
    Term = staticmethod(running.Term)
    GetEngine = staticmethod(running.GetEngine)
    RenderAudio = staticmethod(running.RenderAudio)
    SetOfflineRenderingFrameTime = staticmethod(running.SetOfflineRenderingFrameTime)
    StartOutputCapture = staticmethod(running.StartOutputCapture)
    StopOutputCapture = staticmethod(running.StopOutputCapture)
    Suspend = staticmethod(running.Suspend)
    WakeupFromSuspend = staticmethod(running.WakeupFromSuspend)
    SetRandomSeed = staticmethod(running.SetRandomSeed)
    SetVolumeThreshold = staticmethod(running.SetVolumeThreshold)
    SetMaxNumVoicesLimit = staticmethod(running.SetMaxNumVoicesLimit)

    LoadBank = staticmethod(banks.LoadBank)
    UnloadBank = staticmethod(banks.UnloadBank)
    ClearBanks = staticmethod(banks.ClearBanks)
    PrepareEvent = staticmethod(banks.PrepareEvent)
    SetCurrentLanguage = staticmethod(banks.SetCurrentLanguage)

    PostEvent = staticmethod(events.PostEvent)
    PostTrigger = staticmethod(events.PostTrigger)
    StopAll = staticmethod(events.StopAll)
    StopPlayingID = staticmethod(events.StopPlayingID)
    ExecuteActionOnPlayingID = staticmethod(events.ExecuteActionOnPlayingID)
    ExecuteActionOnEvent = staticmethod(events.ExecuteActionOnEvent)
    SeekOnEvent = staticmethod(events.SeekOnEvent)
    CancelEventCallback = staticmethod(events.CancelEventCallback)
    CancelEventCallbackCookie = staticmethod(events.CancelEventCallbackCookie)
    CancelEventCallbackGameObject = staticmethod(events.CancelEventCallbackGameObject)

    SetRTPCValue = staticmethod(syncs.SetRTPCValue)
    SetRTPCValueByPlayingID = staticmethod(syncs.SetRTPCValueByPlayingID)
    ResetRTPCValue = staticmethod(syncs.ResetRTPCValue)
    SetSwitch = staticmethod(syncs.SetSwitch)
    SetState = staticmethod(syncs.SetState)

    RegisterGameObj = staticmethod(space.RegisterGameObj)
    UnregisterGameObj = staticmethod(space.UnregisterGameObj)
    UnregisterAllGameObj = staticmethod(space.UnregisterAllGameObj)
    SetObjectPosition = staticmethod(space.SetObjectPosition)
    SetPosition = SetObjectPosition
    SetMultiplePositions = staticmethod(space.SetMultiplePositions)
    SetScalingFactor = staticmethod(space.SetScalingFactor)
    SetGameObjectAuxSendValues = staticmethod(space.SetGameObjectAuxSendValues)
    SetGameObjectOutputBusVolume = staticmethod(space.SetGameObjectOutputBusVolume)
    SetObjectObstructionAndOcclusion = staticmethod(space.SetObjectObstructionAndOcclusion)
    AddDefaultListener = staticmethod(space.AddDefaultListener)
    RemoveDefaultListener = staticmethod(space.RemoveDefaultListener)
    SetDefaultListeners = staticmethod(space.SetDefaultListeners)
    AddListener = staticmethod(space.AddListener)
    SetListeners = staticmethod(space.SetListeners)
    RemoveListener = staticmethod(space.RemoveListener)

    GetIDFromString = staticmethod(queries.GetIDFromString)
    GetRTPCValue = staticmethod(queries.GetRTPCValue)
    GetSwitch = staticmethod(queries.GetSwitch)
    GetState = staticmethod(queries.GetState)
    GetSourcePlayPosition = staticmethod(queries.GetSourcePlayPosition)
    GetPlayingSegmentInfo = staticmethod(queries.GetPlayingSegmentInfo)


#: Its name from Wwise 2024.1 on.
AkUnitySoundEngine = AkSoundEngine


class AkCallbackManager:
    PostCallbacks = staticmethod(running.PostCallbacks)

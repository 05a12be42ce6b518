"""The calls that start, drive and end the engine."""

import os
from pathlib import Path
from typing import Any, cast

from akpy.bank.editions import bank_path
from akpy.engine import arguments
from akpy.engine.engine import Engine
from akpy.model.errors import AkError
from akpy.model.project import INIT_BANK
from akpy.model.properties import SILENCE_DB
from akpy.wwise.banks import file_result
from akpy.wwise.constants import AKRESULT
from akpy.wwise.results import FAULTS, Refusal, finite, result_of
from akpy.wwise.session import Session, call, call_or
from akpy.wwise.space import follow_listener
from akpy.wwise.syncs import finish_resets


def Init(banks: str | os.PathLike[str] | Engine | None = None, **options: Any) -> AKRESULT:
    """Start on a folder of banks, with the options of `akpy.Engine`, or on top of an engine that runs."""
    try:
        if IsInitialized():
            raise Refusal(AKRESULT.AK_AlreadyInitialized, "call Term first")
        if banks is None:
            raise AkError("give the folder that holds Init.bnk, or an akpy.Engine")
        if not isinstance(banks, Engine):
            Session.current = Session(_open(banks, options), owns_engine=True)
        elif options:
            raise AkError("an engine has its options already; give them to akpy.Engine")
        else:
            banks._core.check_open()
            Session.current = Session(banks, owns_engine=False)
    except FAULTS as error:
        return result_of("Init", error)
    return AKRESULT.AK_Success


def IsInitialized() -> bool:
    return Session.current is not None and not Session.current.core.is_closed


def Term() -> None:
    """Close the engine, unless it was given to `Init`. Then it plays on, but calls no callbacks of posts."""
    if session := Session.current:
        if session.owns_engine:
            session.engine.close()
        for post in list(session.posts.values()):
            post.callback = None
        Session.current = None


@call_or(cast("Engine | None", None))
def GetEngine(session: Session) -> Engine | None:
    """Return the engine underneath, for akpy's own calls."""
    return session.engine


@call
def RenderAudio(session: Session, allowSyncRender: bool = True) -> None:
    """Commit the queued calls, and run the callbacks that are due."""
    follow_listener(session)
    if session.resets:
        finish_resets(session)
    session.engine.update()
    # A callback may have called `Term`.
    if session.frames_per_render and allowSyncRender and not session.core.is_closed:
        frames, session.frames_owed = divmod(session.frames_owed + session.frames_per_render + 1e-9, 1)
        session.engine.render(int(frames))
        session.core.run_callbacks()


@call
def PostCallbacks(session: Session) -> None:
    """Run the callbacks that are due, and commit nothing."""
    session.core.run_callbacks()


@call
def SetOfflineRenderingFrameTime(session: Session, seconds: float) -> None:
    """Have each `RenderAudio` mix this much."""
    if not session.core.offline:
        raise Refusal(AKRESULT.AK_NotCompatible, "this engine plays by itself; use Init(banks, offline=True)")
    seconds = arguments.number(finite(seconds), "the frame time, in seconds,", 0, 60)
    session.frames_per_render = seconds * session.engine.sample_rate


@call
def StartOutputCapture(session: Session, path: str | os.PathLike[str]) -> None:
    """Write the mix to a .wav or .flac file."""
    if session.recording:
        raise Refusal(AKRESULT.AK_Fail, "a capture is running; call StopOutputCapture first")
    session.recording = session.engine.record_output(path)


@call
def StopOutputCapture(session: Session) -> None:
    recording, session.recording = session.recording, None
    try:
        if recording:
            recording.close()
    except AkError as error:
        raise Refusal(AKRESULT.AK_Fail, str(error)) from None


@call
def Suspend(session: Session, renderAnyway: bool = False) -> None:
    if renderAnyway:
        reason = "time stops while akpy is suspended; to play on in silence, turn the master bus down"
        raise Refusal(AKRESULT.AK_NotImplemented, reason)
    session.engine.suspend()


@call
def WakeupFromSuspend(session: Session) -> None:
    session.engine.wake()


@call
def SetRandomSeed(session: Session, seed: int) -> None:
    """Seed the posts that follow."""
    seed = arguments.whole_number(seed, "the seed", 0, 2**32 - 1)
    session.core.send(session.core.director.actions.reseed, seed)


@call
def SetVolumeThreshold(session: Session, dB: float) -> None:
    decibels = max(arguments.number(finite(dB), "the threshold, in dB,", -96.3, 0), SILENCE_DB)
    session.core.send(session.core.director.set_volume_threshold, decibels)


@call
def SetMaxNumVoicesLimit(session: Session, count: int) -> None:
    count, most = arguments.whole_number(count, "the count", 1, 65_535), session.core.options["max_voices"]
    if count > most:
        raise AkError(f"the engine has memory for {most} voices; use Init(banks, max_voices={count})")
    session.core.send(session.core.director.set_max_voices, count)


def _open(banks: str | os.PathLike[str], options: dict[str, Any]) -> Engine:
    path = bank_path(Path(banks), INIT_BANK)
    try:
        engine = Engine(banks, **options)
    except AkError as error:
        raise Refusal(
            file_result(path) if str(path) in str(error) else AKRESULT.AK_Fail, str(error)
        ) from None
    engine._core.queue.commit_call = "AkSoundEngine.RenderAudio()"
    return engine

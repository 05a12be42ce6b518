"""Stop, pause and resume for tracks."""

from akpy.mixer.kernels.clocks import NEVER, offset_of, set_pace, time_at, watch
from akpy.mixer.kernels.dialect import copy, kernel
from akpy.mixer.kernels.ramps import aim, is_flat, is_over, value_at
from akpy.mixer.kernels.tree import gain_of, refresh
from akpy.mixer.layout import NULL, Ptr
from akpy.mixer.levels import Ramp
from akpy.mixer.records import MAX_PACE, MIN_PACE, Phase, Track
from akpy.mixer.state import Mixer


@kernel
def turn_dip(
    mixer: Mixer, track: Track, dip: Ramp, end: float, frame: int, frames: int, shape: Ptr[float]
) -> None:
    """Send a dip on the track's clock from where it is to `end`, never faster than a declick."""
    start = value_at(dip, time_at(mixer, track, 0))
    begins = time_at(mixer, track, max(frame - mixer.now, 0))
    if frames < mixer.declick:
        aim(dip, start, end, begins, mixer.declick * track.speed, NULL)
    else:
        aim(dip, start, end, begins, frames * track.speed, shape)


@kernel
def ends_sooner(mixer: Mixer, track: Track, dip: Ramp, frame: int, frames: int) -> bool:
    """Say whether a new fade out would beat the one that `dip` already is."""
    offset = max(frame - mixer.now, 0) + max(frames, mixer.declick)
    return not is_over(dip, time_at(mixer, track, offset))


@kernel
def cancel(mixer: Mixer, track: Track) -> None:
    """Stop at once. Only for a track that is silent."""
    track.stopping = True
    aim(track.fade, 1.0, 1.0, -NEVER, 0.0, NULL)
    if track.phase == Phase.RUNNING:
        watch(mixer, track)


@kernel
def stop(mixer: Mixer, track: Track, frame: int, frames: int, shape: Ptr[float]) -> None:
    track.stopped_in_pause = track.pausing
    if track.phase == Phase.WAITING or track.frozen:
        cancel(mixer, track)
    elif not track.stopping or ends_sooner(mixer, track, track.fade, frame, frames):
        track.stopping = True
        turn_dip(mixer, track, track.fade, 1.0, frame, frames, shape)
        watch(mixer, track)


@kernel
def stop_at(mixer: Mixer, track: Track, frame: int, frames: int, shape: Ptr[float]) -> None:
    """Hold a stop back until its frame is near, as the track may begin or fade in before then."""
    if frame <= mixer.now or track.leader:
        stop(mixer, track, frame, frames, shape)
    elif not track.stop_frame or frame + frames < track.stop_frame + track.stop_frames:
        track.stop_frame = frame
        track.stop_frames = frames
        track.stop_shape = shape


@kernel
def pause(mixer: Mixer, track: Track, frame: int, frames: int, shape: Ptr[float]) -> None:
    track.waking = False
    track.pausing = True
    if track.phase == Phase.WAITING and frame > mixer.now:
        aim(track.hush, 0.0, 1.0, frame, frames, shape)
    if track.phase == Phase.WAITING or track.frozen:
        return
    if not track.heard and frame <= mixer.now:
        set_pace(mixer, track, track.speed, True)
    else:
        turn_dip(mixer, track, track.hush, 1.0, frame, frames, shape)
    watch(mixer, track)


@kernel
def resume(mixer: Mixer, track: Track, frame: int, frames: int, shape: Ptr[float]) -> None:
    track.pausing = track.stopped_in_pause = False
    if track.phase == Phase.WAITING:
        aim(track.hush, 0.0, 0.0, 0.0, 0.0, NULL)
        return
    if track.frozen:
        track.waking = True
        track.wake_frame = frame
    # A track that was paused before its first sample starts as it would have, with no fade.
    if track.hush.end != 0.0:
        turn_dip(mixer, track, track.hush, 0.0, frame, frames, shape)
    watch(mixer, track)


@kernel
def speed_of(mixer: Mixer, track: Track) -> float:
    """Return the speed that the track should have now."""
    if not track.pace:
        return track.parent.speed if track.parent else track.speed if track.speed else 1.0
    refresh(mixer, track.pace)
    return max(MIN_PACE, min(gain_of(track.pace), MAX_PACE)) * (track.parent.speed if track.parent else 1.0)


@kernel
def fall_in_step(track: Track) -> None:
    parent = track.parent
    track.clock, track.since, track.speed = parent.clock, parent.since, parent.speed
    track.frozen = parent.frozen
    copy(track.hush, parent.hush)


@kernel
def leave(track: Track, time: float) -> None:
    begins = max(track.leave_at, time)
    if not track.stopping or not is_over(track.fade, begins + track.leave_frames):
        track.has_left = track.heard or not track.stopping
        track.stopping = True
        aim(track.fade, value_at(track.fade, time), 1.0, begins, track.leave_frames, track.leave_shape)
    track.leave_frames = 0


@kernel
def is_withdrawn(track: Track, time: float) -> bool:
    """Say whether the track is stopped by `time` with nothing heard, and so stays silent."""
    return track.stopping and not track.heard and not track.has_left and time >= track.fade.begins


@kernel
def update_transport(mixer: Mixer, track: Track) -> None:
    """Work out for this slice whether the track is frozen, fading or cut off. Its parent goes first."""
    parent, speed = track.parent, speed_of(mixer, track)
    if track.in_step:
        fall_in_step(track)
    elif speed != track.speed:
        set_pace(mixer, track, speed, track.frozen)
    time = time_at(mixer, track, 0)
    if track.waking and track.wake_frame < mixer.now + mixer.frames:
        track.waking = False
        set_pace(mixer, track, track.speed, False)
        wait = max(track.wake_frame - mixer.now, 0)
        if track.heard:
            track.hush.begins += wait * track.speed
        else:
            track.since += wait
    elif track.pausing and not track.frozen and is_over(track.hush, time):
        set_pace(mixer, track, track.speed, True)
        if track.stopped_in_pause:
            cancel(mixer, track)
    if track.stop_frame and track.stop_frame < mixer.now + mixer.frames:
        stop(mixer, track, track.stop_frame, track.stop_frames, track.stop_shape)
        track.stop_frame = 0
    if track.leave_frames and track.leave_at < time_at(mixer, track, mixer.frames):
        leave(track, time)

    track.cutoff = NEVER
    if track.stopping:
        if is_over(track.fade, time) or is_withdrawn(track, time):
            track.cutoff = 0
        else:
            track.cutoff = offset_of(mixer, track, track.fade.begins + track.fade.frames)
    track.fading = not (is_flat(track.fade, time) and is_flat(track.hush, time))
    if parent:
        track.cutoff = min(track.cutoff, parent.cutoff)
        track.fading = track.fading or parent.fading

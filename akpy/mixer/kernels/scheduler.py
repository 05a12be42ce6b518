"""Starts the items of tracks on their exact frames, and ends tracks that have nothing left."""

from akpy.mixer.kernels.clocks import (
    NEVER,
    enlist,
    let_go,
    offset_of,
    put_on_agenda,
    root_of,
    set_pace,
    time_at,
    watch,
)
from akpy.mixer.kernels.dialect import kernel
from akpy.mixer.kernels.graphs.running import free_notes, launch
from akpy.mixer.kernels.ramps import aim
from akpy.mixer.kernels.rings import notify, release
from akpy.mixer.kernels.transport import is_withdrawn, pause, speed_of, stop, update_transport
from akpy.mixer.kernels.voices import frames_left, has_room, pop_item, start_voice
from akpy.mixer.layout import NULL
from akpy.mixer.protocol import Report
from akpy.mixer.records import Link, Phase, Track
from akpy.mixer.state import ONE, Mixer, Voice


@kernel
def begin(mixer: Mixer, track: Track, offset: int) -> None:
    """Start the track's clock, so that it reads 0 at `offset`, or at its `not_before` if later."""
    track.phase = Phase.RUNNING
    track.leader = NULL
    track.speed = speed_of(mixer, track)
    track.since = mixer.now
    track.clock = -max(offset, track.not_before - mixer.now) * track.speed
    release(track.revision, 2)
    if track.pausing:
        frame, frames, shape = int(track.hush.begins), int(track.hush.frames), track.hush.shape
        aim(track.hush, 0.0, 0.0, 0.0, 0.0, NULL)
        pause(mixer, track, frame, frames, shape)
    track.ended_frame = mixer.now + offset
    watch(mixer, track)


@kernel
def finish(mixer: Mixer, track: Track, offset: int) -> None:
    track.phase = Phase.ENDED
    if track.graph:
        free_notes(mixer, track.graph)
    if track.frozen:
        # The modulators of its post's other plays may run by its clock.
        set_pace(mixer, track, track.speed, False)
    notify(mixer, track.notice, Report.ENDED, track, mixer.now + offset, 0.0)
    if track.parent:
        let_go(mixer, track.parent, offset)
    follower = track.first_follower
    while follower:
        begin(mixer, follower, offset)
        put_on_agenda(mixer, follower)
        follower = follower.next_follower


@kernel
def start_head(mixer: Mixer, track: Track, offset: int, fade: float) -> None:
    item = pop_item(mixer, track, offset)
    track.lead_voice = NULL
    if item.link == Link.AT:
        track.overshoot = max(track.started_at - item.gap, 0.0)
        if item.skipped > 0.0 or track.overshoot > 1.001 * track.speed:
            fade = mixer.declick * track.speed
        if item.node and not item.span:
            track.parent.next_pace = item.node
    if item.clip:
        if has_room(mixer):
            start_voice(mixer, track, item, offset, fade)
        else:
            mixer.stolen += 1
            stop(mixer, track, 0, 0, NULL)
            track.head = NULL
            track.open = False
        return

    if item.branch:
        track.busy += 1
        if fade > 0.0 and not item.branch.stopping:
            aim(item.branch.fade, 1.0, 0.0, 0.0, fade, item.rise)
        begin(mixer, item.branch, offset)
        put_on_agenda(mixer, item.branch)
    elif track.graph:
        launch(mixer, track.graph, offset)
    else:
        track.ended_at = max(track.ended_at, track.started_at)
        track.ended_frame = max(track.ended_frame, mixer.now + offset)
    if item.reports:
        report = Report.DROPPED if item.span else Report.BEGUN
        # A timed rest says by how many frames it is late.
        notify(mixer, item.first_notice, report, item, mixer.now + offset, track.overshoot / track.speed)


@kernel
def head_offset(mixer: Mixer, track: Track) -> int:
    """Return when the head of the queue starts, as far as that is known."""
    item = track.head
    if item.link == Link.AFTER_START:
        time = track.started_at + item.gap
    elif item.link == Link.AT:
        time = item.gap
    elif track.busy:
        return NEVER
    else:
        time = track.ended_at + (item.gap if item.link == Link.AFTER_END else 0.0)
    if is_withdrawn(track, time):
        return NEVER
    return offset_of(mixer, track, time)


@kernel
def attend(mixer: Mixer, track: Track) -> None:
    update_transport(mixer, track)
    while track.head:
        item = track.head
        offset = head_offset(mixer, track)
        if offset >= track.cutoff:
            break
        if item.lead and offset < mixer.frames + item.lead:
            item.lead = 0
            notify(mixer, item.first_notice, Report.ALARM, item, mixer.now + offset, 0.0)
        if offset >= mixer.frames:
            break
        start_head(mixer, track, offset, 0.0)

    if track.busy == 0:
        last_end = max(track.ended_frame - mixer.now, 0)
        if not track.head and not track.open:
            finish(mixer, track, last_end)
        elif track.cutoff <= mixer.frames:
            finish(mixer, track, max(track.cutoff, last_end))


@kernel
def work_agenda(mixer: Mixer) -> None:
    """Follow up what has just happened. One end can start a chain of others within a slice."""
    while mixer.first_on_agenda:
        track = mixer.first_on_agenda
        mixer.first_on_agenda = track.next_on_agenda
        track.on_agenda = False
        if track.phase == Phase.RUNNING:
            attend(mixer, track)


@kernel
def attend_watched(mixer: Mixer) -> None:
    track = mixer.first_watched
    while track:
        if track.phase == Phase.RUNNING:
            attend(mixer, track)
        track = track.next_watched
    work_agenda(mixer)


@kernel
def is_pending(track: Track) -> bool:
    """Say whether time alone will change the track. A head that waits for a voice's end is told of that."""
    if track.head and (track.head.link == Link.AFTER_START or not track.busy):
        return True
    if track.in_step or track.pace:
        return True
    return track.fading or track.stopping or track.waking or track.stop_frame > 0


@kernel
def prune_watched(mixer: Mixer) -> None:
    """Stop watching tracks that have ended, and families that simply play.

    Such a family stays linked behind its root, so that `watch` can bring it back with parents first.
    """
    track = mixer.first_watched
    mixer.first_watched = NULL
    while track:
        following = track.next_watched
        track.watched = False
        # Not sooner, as its children have already taken its speed for this slice.
        if track.next_pace:
            track.pace = track.next_pace
        track.next_watched = NULL
        if track.phase == Phase.RUNNING:
            root = root_of(track)
            if root == track and is_pending(track):
                enlist(mixer, track)
            elif root == track:
                root.last_at_rest = track
            elif root.watched or is_pending(track):
                watch(mixer, track)
            else:
                root.last_at_rest.next_watched = track
                root.last_at_rest = track
        track = following


@kernel
def start_crossfade_if_due(mixer: Mixer, voice: Voice) -> None:
    """Let the next item in, if this slice reaches the point from which the two overlap."""
    track = voice.track
    ratio = voice.step / ONE
    left = frames_left(voice) / ratio
    frames = min(track.head.gap / track.speed, (left + voice.played / ratio) / 2, left)
    if not left - frames < min(mixer.frames, track.cutoff) - voice.offset - 0.5:
        return
    offset = voice.offset + int(left - frames + 0.5)
    fade = (left - (offset - voice.offset)) * track.speed
    aim(voice.exit, 0.0, 1.0, time_at(mixer, track, offset), fade, track.head.fall)
    voice.exiting = voice.enveloped = True
    start_head(mixer, track, offset, fade)
    put_on_agenda(mixer, track)

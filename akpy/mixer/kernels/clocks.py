"""A track's clock, and the lists through which tracks get the scheduler's attention."""

import math

from akpy.mixer.kernels.dialect import kernel
from akpy.mixer.kernels.rings import release
from akpy.mixer.layout import NULL
from akpy.mixer.records import Track
from akpy.mixer.state import Mixer, Voice

#: An offset that lies beyond every slice.
NEVER = 1 << 60


@kernel
def time_at(mixer: Mixer, track: Track, offset: int) -> float:
    """Return the track's time at `offset` frames into this slice."""
    if track.frozen:
        return track.clock
    return track.clock + (mixer.now + offset - track.since) * track.speed


@kernel
def offset_of(mixer: Mixer, track: Track, time: float) -> int:
    """Return the first frame, counted from this slice, at which the track has reached `time`."""
    frames = (time - time_at(mixer, track, 0)) / track.speed
    if track.frozen or not frames < NEVER:
        return NEVER
    return math.ceil(max(frames - 1e-6, 0.0))


@kernel
def set_pace(mixer: Mixer, track: Track, speed: float, frozen: bool) -> None:
    release(track.revision, track.revision[0] + 1)
    track.clock = time_at(mixer, track, 0)
    track.since = mixer.now
    track.speed = speed
    track.frozen = frozen
    release(track.revision, track.revision[0] + 1)
    mixer.stirred += 1


@kernel
def rouse(voice: Voice) -> None:
    if voice:
        voice.seat.wake_frame = 0


@kernel
def root_of(track: Track) -> Track:
    while track.parent:
        track = track.parent
    return track


@kernel
def enlist(mixer: Mixer, track: Track) -> None:
    track.watched = True
    track.next_watched = NULL
    if mixer.first_watched:
        mixer.last_watched.next_watched = track
    else:
        mixer.first_watched = track
    mixer.last_watched = track


@kernel
def watch(mixer: Mixer, track: Track) -> None:
    """Have the scheduler look at the family of `track` in every slice, until nothing in it is pending."""
    if track.watched:
        return
    member = root_of(track)
    while member and not member.watched:
        following = member.next_watched
        enlist(mixer, member)
        rouse(member.lead_voice)
        member = following
    if not track.watched:
        enlist(mixer, track)


@kernel
def put_on_agenda(mixer: Mixer, track: Track) -> None:
    """Have the scheduler look at `track` within this slice."""
    if track.on_agenda:
        return
    track.on_agenda = True
    track.next_on_agenda = NULL
    if mixer.first_on_agenda:
        mixer.last_on_agenda.next_on_agenda = track
    else:
        mixer.first_on_agenda = track
    mixer.last_on_agenda = track


@kernel
def let_go(mixer: Mixer, track: Track, offset: int) -> None:
    """Note that one of the track's voices or children has ended at `offset`."""
    track.busy -= 1
    track.ended_at = max(track.ended_at, time_at(mixer, track, offset))
    track.ended_frame = max(track.ended_frame, mixer.now + offset)
    watch(mixer, track)
    put_on_agenda(mixer, track)

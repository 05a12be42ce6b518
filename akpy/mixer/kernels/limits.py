"""Decides which voices are mixed, when more want to be than their limits allow."""

from akpy.mixer.kernels.dialect import kernel
from akpy.mixer.kernels.tapping import tell
from akpy.mixer.kernels.transport import ends_sooner, stop, turn_dip, update_transport
from akpy.mixer.layout import NULL, Ptr
from akpy.mixer.records import Link, Track
from akpy.mixer.routes import Inaudible, Limit, Route
from akpy.mixer.state import RANKS, Mixer, Voice
from akpy.mixer.taps import Cause, Change


@kernel
def stop_voice(mixer: Mixer, voice: Voice, frame: int, frames: int, shape: Ptr[float]) -> None:
    if not voice.exiting or ends_sooner(mixer, voice.track, voice.exit, frame, frames):
        turn_dip(mixer, voice.track, voice.exit, 1.0, frame, frames, shape)
        voice.exiting = voice.enveloped = voice.is_stopped = True
        voice.seat.wake_frame = 0


@kernel
def dismiss(mixer: Mixer, voice: Voice, with_track: bool) -> None:
    """Fade a voice out as fast as can be done without a click."""
    is_rendered = mixer.rendered_seats > 0 and not voice.fresh
    frame = mixer.now + (mixer.frames if is_rendered else voice.offset * voice.track.heard)
    if with_track:
        stop(mixer, voice.track, frame, 0, NULL)
        update_transport(mixer, voice.track)
        mixer.has_killed = True
    else:
        stop_voice(mixer, voice, frame, 0, NULL)
    voice.is_spared = True
    voice.is_granted = bool(voice.strip)
    voice.seat.rank = -1
    voice.seat.wake_frame = 0


@kernel
def kill(mixer: Mixer, voice: Voice, is_stolen: bool) -> None:
    """End a voice. A container goes on only if its next item is some time away, or it would spin.

    A graph goes on without the voice of a wave, unless that `is_stolen` from the graph as a whole.
    """
    is_spare = bool(voice.item.template) and not is_stolen
    following = voice.track.head
    has_pause = bool(following) and following.link == Link.AFTER_END and following.gap > 0.0
    dismiss(mixer, voice, not (has_pause or voice.exiting or is_spare))


@kernel
def dies_unheard(voice: Voice) -> bool:
    behaviour = voice.item.route.when_inaudible
    is_finite = voice.repeats >= 0 and not voice.track.open
    return behaviour == Inaudible.KILL or (behaviour == Inaudible.KILL_IF_FINITE and is_finite)


@kernel
def limit_at(mixer: Mixer, limit: Limit) -> Limit:
    if limit.contest != mixer.contests:
        limit.contest, limit.count = mixer.contests, 0
    return limit


@kernel
def full_limit(mixer: Mixer, route: Route, count: int) -> Limit:
    for index in range(count):
        limit = limit_at(mixer, route.limits[index].to)
        if limit.count >= limit.most:
            return limit
    return NULL  # type: ignore[no-any-return]


@kernel
def rank_voices(mixer: Mixer) -> None:
    """Sort the voices that want to be mixed into `ranking`, winners first, by counting."""
    starts = mixer.rank_starts
    for rank in range(RANKS):
        starts[rank] = 0
    for index in range(mixer.seat_count):
        if mixer.roster[index].rank >= 0:
            starts[mixer.roster[index].rank] += 1
    total = 0
    for rank in range(RANKS - 1, -1, -1):
        # An odd rank is filled from its front, so oldest first, and an even one from its back.
        count = starts[rank]
        starts[rank] = total if rank & 1 else total + count - 1
        total += count
    for index in range(mixer.seat_count):
        seat = mixer.roster[index]
        if seat.rank >= 0:
            mixer.ranking[starts[seat.rank]].to = seat.voice
            starts[seat.rank] += 1 if seat.rank & 1 else -1


@kernel
def grant(voice: Voice) -> None:
    voice.is_granted = True
    voice.seat.wake_frame = 0


@kernel
def is_stopping(track: Track) -> bool:
    while track and not track.stopping:
        track = track.parent
    return bool(track)


@kernel
def judge(mixer: Mixer, voice: Voice, has_place: bool) -> bool:
    """Settle the fate of one voice, after all that rank higher. Return whether it takes a place."""
    track, route = voice.track, voice.item.route
    if track.cutoff <= mixer.declick + 1:
        return False
    # What is on its way out must not keep out the sound that replaces it.
    is_counted = not (voice.exiting or is_stopping(track))
    count = route.inner_limits if track.counted == mixer.contests else route.limit_count
    limit = full_limit(mixer, route, count) if is_counted else NULL
    if has_place and (not limit or (not limit.kills and route.when_inaudible == Inaudible.PLAY)):
        for index in range(count if is_counted else 0):
            limit_at(mixer, route.limits[index].to).count += 1
        if track.graph and is_counted:
            track.counted = mixer.contests
        grant(voice)
        return True
    voice.limit = limit.number if limit else 0
    if (limit and limit.kills) or dies_unheard(voice):
        mixer.stolen += 1
        tell(mixer, voice, Change.KILL, Cause.LIMIT if limit else Cause.MAX_VOICES, 0)
        kill(mixer, voice, not full_limit(mixer, route, route.inner_limits))
    else:
        voice.is_granted = False
        mixer.has_losers = True
    return False


@kernel
def contest(mixer: Mixer) -> None:
    mixer.is_contested = mixer.has_losers = False
    count, is_limited = 0, False
    for index in range(mixer.seat_count):
        seat = mixer.roster[index]
        count += seat.rank >= 0
        is_limited |= seat.rank >= 0 and seat.is_limited
    if count <= mixer.max_voices and not is_limited:
        for index in range(mixer.seat_count):
            if mixer.roster[index].rank >= 0:
                grant(mixer.roster[index].voice)
        return

    mixer.contests += 1
    rank_voices(mixer)
    places = mixer.max_voices
    for index in range(count):
        places -= judge(mixer, mixer.ranking[index].to, places > 0)

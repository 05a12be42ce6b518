"""A voice's life: its seat, its start, the item that it goes on to, and its end."""

import math

from akpy.mixer.kernels.assessing import assess, count_on_buses
from akpy.mixer.kernels.clocks import let_go, time_at, watch
from akpy.mixer.kernels.dialect import copy, kernel
from akpy.mixer.kernels.limits import stop_voice
from akpy.mixer.kernels.ramps import aim
from akpy.mixer.kernels.rings import notify
from akpy.mixer.kernels.strips import forget_history
from akpy.mixer.kernels.tapping import tell, why_virtual
from akpy.mixer.layout import NULL, Ptr
from akpy.mixer.protocol import Report
from akpy.mixer.records import Item, Link, Span, Track
from akpy.mixer.state import ONE, Mixer, Seat, Slab, Voice
from akpy.mixer.taps import Cause, Change


@kernel
def voice_of(item: Item) -> Voice:
    return item.voice  # type: ignore[no-any-return]


@kernel
def frames_left(voice: Voice) -> float:
    """Return the frames of the source that are still to play."""
    if voice.repeats < 0:
        return math.inf
    span = voice.span
    return span.frames + span.rest + voice.repeats * voice.item.clip.loop_frames - voice.position / ONE


@kernel
def enter_span(voice: Voice, span: Span, frame: int) -> None:
    """Go to `frame` of `span`, plus what the position has run past the span before."""
    voice.span = span
    voice.position += frame * ONE
    voice.next_marker = 0
    while voice.next_marker < span.marker_count and span.markers[voice.next_marker].offset < frame:
        voice.next_marker += 1


@kernel
def rewind(voice: Voice) -> None:
    """Go to where the voice's item starts."""
    item = voice.item
    item.playhead = item.span.origin + item.position
    enter_span(voice, item.span, item.position)
    voice.repeats = item.repeats
    voice.played = item.skipped
    voice.fade_out = item.clip.fade_out


@kernel
def take_item(mixer: Mixer, voice: Voice, item: Item) -> None:
    mixer.taps.voices += 1
    voice.serial, voice.told = mixer.taps.voices, -1
    voice.item = item
    item.voice = voice
    item.voice_count = 1
    rewind(voice)
    voice.checked = 0
    voice.stamp = -1
    assess(mixer, voice)


@kernel
def leave_item(mixer: Mixer, voice: Voice, offset: int) -> None:
    item = voice.item
    if mixer.taps.changes:
        is_stopped = voice.is_stopped or voice.track.cutoff <= offset
        tell(mixer, voice, Change.END, Cause.STOP * is_stopped, offset)
    if item.voice == voice:
        item.voice = NULL
    item.voice_count -= 1
    if item.voice_count == 0 and item.reports:
        notify(mixer, item.last_notice, Report.DONE, item, mixer.now + offset, 0.0)


@kernel
def announce(mixer: Mixer, voice: Voice, offset: int) -> None:
    """Note that the voice's item is heard from `offset` on."""
    voice.fresh = False
    track = voice.track
    while track and not track.heard:
        track.heard = True
        track = track.parent
    if mixer.taps.changes and (voice.strip or not voice.is_spared):
        voice.told = why_virtual(voice)
        tell(mixer, voice, Change.START, voice.told, offset)
    item = voice.item
    if item.reports:
        frames = frames_left(voice) * ONE / voice.step_target
        notify(mixer, item.first_notice, Report.BEGUN, item, mixer.now + offset, frames)


@kernel
def pop_item(mixer: Mixer, track: Track, offset: int) -> Item:
    item = track.head
    track.head = item.next
    track.next_ordinal = item.ordinal + 1
    track.started_at = time_at(mixer, track, offset)
    watch(mixer, track)
    return item


@kernel
def has_room(mixer: Mixer) -> bool:
    return bool(mixer.free_voices) and mixer.seat_count < mixer.roster_size


@kernel
def new_voice(mixer: Mixer) -> Voice:
    voice = mixer.free_voices
    mixer.free_voices = voice.next
    return voice


@kernel
def take_seat(mixer: Mixer, voice: Voice) -> None:
    seat = voice.seat = mixer.roster[mixer.seat_count]
    mixer.seat_count += 1
    seat.voice = voice
    seat.wake_frame = 0
    seat.rank = -1
    voice.serial = voice.limit = 0
    voice.is_stopped = False
    voice.track.busy += 1
    count_on_buses(mixer, voice.bus, 1)


@kernel
def start_voice(mixer: Mixer, track: Track, item: Item, offset: int, fade: float) -> None:
    """Start `item` at its true level, or rising over `fade` frames. There must be room."""
    voice = new_voice(mixer)
    voice.track = track
    voice.strip = NULL
    voice.bus = item.route.bus
    voice.channel_count = item.clip.channels
    voice.offset = offset
    voice.position = int(track.overshoot * item.clip.ratio * ONE)
    track.overshoot = 0.0
    voice.pitch, voice.pitch_ratio = 0.0, 1.0
    voice.fresh = voice.starts_at_level = True
    voice.joins_ramps = track.in_step and (track.heard or track.ended_frame < mixer.now)
    voice.exiting = voice.is_granted = voice.is_spared = voice.is_paused = voice.is_asleep = False
    voice.enveloped = fade > 0.0
    aim(voice.entry, 1.0, 0.0, time_at(mixer, track, offset), fade, item.rise)
    aim(voice.exit, 0.0, 0.0, 0.0, 0.0, NULL)
    take_seat(mixer, voice)
    track.lead_voice = voice
    take_item(mixer, voice, item)
    voice.step = voice.step_target


@kernel
def leads_into(voice: Voice, item: Item) -> bool:
    """Say whether `item`, which is queued on the voice's track, carries on from it without a seam."""
    if not item or item.link != Link.GAPLESS or not item.clip:
        return False
    if voice.track.lead_voice != voice or voice.exiting:
        return False
    if item.route.bus != voice.bus or item.chain != voice.item.chain:
        return False
    return item.clip.routing == voice.item.clip.routing


@kernel
def can_join(voice: Voice, item: Item) -> bool:
    """A virtual voice never runs on into an item, so that an audible one starts at its true level."""
    return bool(voice.strip) and leads_into(voice, item)


@kernel
def join(mixer: Mixer, voice: Voice, offset: int) -> None:
    """Run on into the track's next item, keeping phase, history and filter state."""
    old_ratio = voice.item.clip.ratio
    lag = voice.step / voice.step_target
    leave_item(mixer, voice, offset)
    item = pop_item(mixer, voice.track, offset)
    voice.position = int(voice.position * (item.clip.ratio / old_ratio))
    take_item(mixer, voice, item)
    voice.step = voice.step_target if lag == 1.0 else int(voice.step_target * lag)
    announce(mixer, voice, offset)


@kernel
def end_voice(mixer: Mixer, voice: Voice, offset: int) -> None:
    """Free a voice that has given up its strip."""
    leave_item(mixer, voice, offset)
    track = voice.track
    if track.lead_voice == voice:
        track.lead_voice = NULL
    let_go(mixer, track, offset)
    if not voice.is_paused:
        count_on_buses(mixer, voice.bus, -1)
    voice.seat.voice = NULL
    voice.seat.rank = -1
    mixer.vacant_seats += 1
    mixer.is_contested |= mixer.has_losers
    voice.next = mixer.free_voices
    mixer.free_voices = voice


@kernel
def close_ranks(mixer: Mixer, roster: Ptr[Seat]) -> None:
    """Move the voices to the front of `roster`, in their order. It may be the present one."""
    count = 0
    for index in range(mixer.seat_count):
        seat = mixer.roster[index]
        if seat.voice:
            if roster[count] != seat:
                roster[count] = seat
                seat.voice.seat = roster[count]
            count += 1
    mixer.roster, mixer.seat_count, mixer.vacant_seats = roster, count, 0


@kernel
def grow(mixer: Mixer, slab: Slab) -> None:
    slab.last.next = mixer.free_voices
    mixer.free_voices = slab.first
    close_ranks(mixer, slab.roster)
    mixer.roster_size, mixer.ranking = slab.roster_size, slab.ranking


@kernel
def break_loop(voice: Voice) -> None:
    unbroken = frames_left(voice)
    voice.repeats = 0
    if voice.fade_out:
        # The end has come nearer. The fade out goes on from the level that it has reached, but faster.
        left = frames_left(voice)
        voice.fade_out = min(voice.fade_out, left * max(voice.fade_out / unbroken, 1.0))


@kernel
def leave_ghost(mixer: Mixer, voice: Voice) -> None:
    """Make a copy of a mixed voice, which fades out."""
    ghost, strip = new_voice(mixer), mixer.free_strips
    mixer.free_strips = strip.next
    copy(ghost, voice)
    copy(strip, voice.strip)
    ghost.strip = strip
    ghost.is_spared = True
    take_seat(mixer, ghost)
    ghost.item.voice_count += 1
    stop_voice(mixer, ghost, 0, 0, NULL)


@kernel
def seek(mixer: Mixer, voice: Voice, span: Span, frame: int, repeats: int) -> None:
    track = voice.track
    if voice.strip and voice.strip.chain:
        # Effects run before any fade, and for one voice only, so the jump is smoothed on its way into them.
        voice.strip.mending = mixer.declick
        forget_history(voice.strip)
    elif voice.strip:
        if has_room(mixer) and mixer.free_strips:
            leave_ghost(mixer, voice)
        aim(voice.entry, 1.0, 0.0, time_at(mixer, track, 0), mixer.declick * track.speed, NULL)
        voice.enveloped = True
        forget_history(voice.strip)
    voice.is_asleep = False
    voice.seat.wake_frame = 0
    voice.position = 0
    enter_span(voice, span, frame)
    voice.repeats = repeats
    voice.item.playhead = span.origin + frame

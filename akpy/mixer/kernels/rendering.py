"""A voice's turn in one slice: it is mixed, or only keeps time, or ends."""

from akpy.mixer.kernels.assessing import assess
from akpy.mixer.kernels.clocks import offset_of, time_at
from akpy.mixer.kernels.dialect import kernel
from akpy.mixer.kernels.lanes import flush_lanes, let_ring, rows_for, send_to_lanes
from akpy.mixer.kernels.naps import WAKEFUL_VOICES, nap, wake
from akpy.mixer.kernels.ramps import apply_dip, is_flat
from akpy.mixer.kernels.scheduler import start_crossfade_if_due
from akpy.mixer.kernels.shortcut import is_plain, mix_plainly
from akpy.mixer.kernels.source import pull, silence_rows
from akpy.mixer.kernels.strips import aim_strip, free_strip, start_leaving, take_strip
from akpy.mixer.kernels.tapping import tell_state
from akpy.mixer.kernels.vectors import splat, store
from akpy.mixer.kernels.voices import announce, end_voice, leads_into, rewind
from akpy.mixer.layout import NULL, Ptr, f32
from akpy.mixer.records import Link
from akpy.mixer.routes import Comeback
from akpy.mixer.state import LANES, ONE, ROW, Mixer, Voice


@kernel
def draw_envelope(mixer: Mixer, voice: Voice, envelope: Ptr[f32]) -> None:
    """Multiply up every fade that reaches the voice."""
    frames, track = mixer.frames, voice.track
    for frame in range(0, frames, LANES):
        store(envelope + frame, splat(1.0))
    time = time_at(mixer, track, 0)
    for dip in (voice.entry, voice.exit, track.hush):
        apply_dip(envelope, frames, dip, time, track.speed)
    voice.enveloped = not (is_flat(voice.entry, time) and is_flat(voice.exit, time))
    while track:
        speed = 0.0 if track.frozen else track.speed
        apply_dip(envelope, frames, track.fade, time_at(mixer, track, 0), speed)
        track = track.parent


@kernel
def drop_strip(mixer: Mixer, voice: Voice) -> None:
    if voice.strip:
        free_strip(mixer, voice.strip)
        voice.strip = NULL


@kernel
def follow_grant(mixer: Mixer, voice: Voice) -> None:
    """Take a strip, or fade and give up the one that the voice has, as the last contest decided."""
    strip = voice.strip
    if not voice.is_granted:
        if strip and not strip.is_leaving:
            start_leaving(mixer, strip)
        elif strip and not strip.settling:
            drop_strip(mixer, voice)
    elif strip:
        if voice.is_unaimed or strip.is_leaving:
            aim_strip(mixer, voice)
    elif mixer.free_strips:
        if not voice.starts_at_level and voice.item.route.comeback == Comeback.BEGINNING:
            voice.position = 0
            rewind(voice)
        take_strip(mixer, voice)
    voice.starts_at_level = False


@kernel
def mix_voice(mixer: Mixer, voice: Voice, first: int, cutoff: int) -> int:
    """Return the offset at which the voice is over, or -1 if it goes on."""
    frames, strip = mixer.frames, voice.strip
    # If it joins another item, that one's sends may need lanes of their own.
    if voice.track.head and mixer.lane_count + 2 * strip.channel_count > LANES:
        flush_lanes(mixer)
    rows = rows_for(mixer, strip)
    last = min(frames, cutoff)
    ended = pull(mixer, voice, rows, first, last)
    if ended >= 0:
        last = ended
    if first or last < frames:
        silence_rows(rows, strip.channel_count, 0, first)
        silence_rows(rows, strip.channel_count, last, frames)
    # Having joined another item, it ramps to that one's levels over this slice.
    if voice.is_unaimed and voice.is_granted:
        aim_strip(mixer, voice)
    elif not voice.is_granted and not strip.is_leaving:
        start_leaving(mixer, strip)

    envelope = mixer.envelopes + mixer.lane_count * ROW
    if voice.track.fading or voice.enveloped:
        draw_envelope(mixer, voice, envelope)
    else:
        envelope = NULL
    is_over = ended >= 0 or cutoff <= frames
    if is_over:
        voice.strip = NULL
        strip.is_spent = cutoff <= frames or not (strip.is_filtered or bool(strip.chain))
        if not strip.is_spent:
            let_ring(mixer, strip, envelope[frames - 1] if envelope else 1.0)
    send_to_lanes(mixer, strip, envelope)
    return last if is_over else -1


@kernel
def render_voice(mixer: Mixer, voice: Voice, index: int) -> None:
    track, frames = voice.track, mixer.frames
    if voice.is_asleep:
        wake(mixer, voice)
    assess(mixer, voice)
    if mixer.taps.changes:
        tell_state(mixer, voice)
    first, cutoff = voice.offset, track.cutoff
    if voice.exiting:
        cutoff = min(cutoff, offset_of(mixer, track, voice.exit.begins + voice.exit.frames))
    if cutoff <= first or track.frozen:
        drop_strip(mixer, voice)
        if cutoff <= frames:
            end_voice(mixer, voice, min(max(cutoff, first), frames))
        else:
            mixer.virtual += 1
        return

    if voice.fresh:
        announce(mixer, voice, first)
    if not (voice.strip and voice.is_granted) or voice.is_unaimed or voice.strip.is_leaving:
        follow_grant(mixer, voice)
    keeps_time = bool(voice.strip) or voice.item.route.comeback == Comeback.ELAPSED
    is_lead = track.lead_voice == voice and not voice.exiting
    if track.head and track.head.link == Link.CROSSFADE and is_lead and keeps_time:
        start_crossfade_if_due(mixer, voice)
    voice.offset = 0

    ended = -1
    if voice.strip and not first and cutoff > frames and is_plain(mixer, voice):
        mix_plainly(mixer, voice)
    elif voice.strip:
        ended = mix_voice(mixer, voice, first, cutoff)
    else:
        if keeps_time:
            ended = pull(mixer, voice, mixer.rows, first, min(frames, cutoff))
        if ended >= 0 and leads_into(voice, track.head):
            track.overshoot = voice.position / ONE / voice.item.clip.ratio
        elif ended < 0 and cutoff <= frames:
            ended = cutoff
    if ended >= 0:
        end_voice(mixer, voice, ended)
        return

    if voice.bending:
        voice.bending = max(voice.bending - frames, 0)
        voice.step = voice.step if voice.bending else voice.step_target
    if voice.strip and voice.is_granted:
        mixer.real += not voice.is_spared and cutoff > frames + mixer.declick
    else:
        mixer.virtual += not voice.is_spared
        if mixer.virtual_voices > WAKEFUL_VOICES and not voice.strip:
            nap(mixer, voice, index, keeps_time)

"""A strip's way through one slice, once its rows are filled: effects, filters, envelope and gains.

Unfiltered strips are mixed at once. Filtered ones wait in lanes until 16 can be filtered together.
"""

from akpy.mixer.kernels.buses import clear, mix_channel, share_of
from akpy.mixer.kernels.dialect import kernel
from akpy.mixer.kernels.effects.chain import run_chain
from akpy.mixer.kernels.filters import filter_lanes
from akpy.mixer.kernels.ramps import apply_dip, value_at
from akpy.mixer.kernels.strips import free_strip, is_ringing, runs_chain, settle, start_leaving
from akpy.mixer.kernels.vectors import load, splat, store
from akpy.mixer.layout import NULL, Ptr, f32
from akpy.mixer.state import LANES, ROW, Lane, Mixer, Strip

#: Tails beyond `max_voices` and this many are faded, oldest first, so that strips never run out.
_SPARE_TAILS = 16


@kernel
def mix_lane(mixer: Mixer, lane: Lane, row: Ptr[f32]) -> None:
    strip, envelope = lane.strip, lane.envelope
    if envelope:
        for frame in range(0, mixer.frames, LANES):
            store(row + frame, load(row + frame) * load(envelope + frame))
    for slot in range(lane.path, 1 if strip.is_split and not lane.path else strip.outlet_count):
        mix_channel(mixer, strip.outlets[slot], lane.channel, row, strip.share)
    if lane.is_last:
        if strip.is_spent:
            free_strip(mixer, strip)
        elif strip.share:
            settle(mixer, strip, strip.share)


@kernel
def flush_lanes(mixer: Mixer) -> None:
    for index in range(mixer.lane_count, LANES):
        clear(mixer.rows + index * ROW, mixer.frames)
    for stage in range(2):
        filter_lanes(mixer, stage)
    for index in range(mixer.lane_count):
        mix_lane(mixer, mixer.lanes[index], mixer.rows + index * ROW)
    mixer.lane_count = 0


@kernel
def rows_for(mixer: Mixer, strip: Strip) -> Ptr[f32]:
    """Return the rows that the strip's source is to fill, having made room for all of its lanes."""
    if mixer.lane_count + (strip.channel_count << strip.is_split) > LANES:
        flush_lanes(mixer)
    return mixer.rows + mixer.lane_count * ROW


@kernel
def mend_jump(mixer: Mixer, strip: Strip, rows: Ptr[f32]) -> None:
    """After a seek, start each row from where it was, and let the difference run out."""
    first = max(strip.mending - mixer.declick, 0)
    for index in range(strip.channel_count):
        channel, row = strip.channels[index], rows + index * ROW
        if strip.mending >= mixer.declick:
            channel.jump = channel.last - row[first]
        for frame in range(first, min(strip.mending, mixer.frames)):
            row[frame] += channel.jump * (strip.mending - frame) / mixer.declick
        channel.last = row[mixer.frames - 1]
    strip.mending = max(strip.mending - mixer.frames, 0)


@kernel
def send_to_lanes(mixer: Mixer, strip: Strip, envelope: Ptr[f32]) -> None:
    """Mix the rows that have just been filled, or leave them in their lanes to be filtered."""
    first, channels = mixer.lane_count, strip.channel_count
    rows = mixer.rows + first * ROW
    if runs_chain(strip):
        mend_jump(mixer, strip, rows)
        run_chain(mixer, strip.chain, rows)
    count = channels
    if strip.is_split:
        count += channels
        for frame in range(0, channels * ROW, LANES):
            store(rows + (channels * ROW + frame), load(rows + frame))

    strip.share = share_of(mixer, strip.settling)
    is_filtered = strip.is_filtered
    for index in range(count):
        lane = mixer.lanes[first + index]
        lane.strip = strip
        lane.path = index >= channels
        lane.channel = strip.channels[index - lane.path * channels]
        lane.envelope = envelope
        lane.is_last = index == count - 1
        if not is_filtered:
            mix_lane(mixer, lane, rows + index * ROW)
    if is_filtered:
        mixer.lane_count += count


@kernel
def let_ring(mixer: Mixer, strip: Strip, level: float) -> None:
    """Keep a strip whose voice has ended. It has no track to fade with, so it stays at `level`."""
    strip.tail_level = level
    strip.next = mixer.first_ringing
    mixer.first_ringing = strip


@kernel
def is_hushed(mixer: Mixer, strip: Strip) -> bool:
    return runs_chain(strip) and value_at(strip.chain.hush.ramp, mixer.now) >= 1.0


@kernel
def tail_envelope(mixer: Mixer, strip: Strip) -> Ptr[f32]:
    envelope = mixer.envelopes + mixer.lane_count * ROW
    if not runs_chain(strip) or not strip.chain.hush.ramp.end:
        return NULL  # type: ignore[no-any-return]
    for frame in range(0, mixer.frames, LANES):
        store(envelope + frame, splat(1.0))
    apply_dip(envelope, mixer.frames, strip.chain.hush.ramp, mixer.now, 1.0)
    return envelope


@kernel
def ring_out(mixer: Mixer) -> None:
    strip, last, count = mixer.first_ringing, mixer.first_ringing, 0
    mixer.first_ringing = NULL
    while strip:
        following = strip.next
        if not is_ringing(strip) or is_hushed(mixer, strip) or (strip.is_leaving and not strip.settling):
            free_strip(mixer, strip)
        else:
            strip.next = NULL
            if count:
                last.next = strip
            else:
                mixer.first_ringing = strip
            last, count = strip, count + 1
            for slot in range(strip.outlet_count):
                strip.outlets[slot].gain *= strip.tail_level
                strip.outlets[slot].target *= strip.tail_level
            strip.tail_level = 1.0
            if count > mixer.max_voices + _SPARE_TAILS and not strip.is_leaving:
                start_leaving(mixer, strip)
            rows = rows_for(mixer, strip)
            for channel in range(strip.channel_count):
                clear(rows + channel * ROW, mixer.frames)
            send_to_lanes(mixer, strip, tail_envelope(mixer, strip))
        strip = following

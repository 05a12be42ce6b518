"""What buses do to the voices below them and to each other: shared levels, ducking and HDR."""

import math

from akpy.mixer.kernels.buses import bus_at, dry_gain
from akpy.mixer.kernels.clocks import time_at
from akpy.mixer.kernels.dialect import kernel
from akpy.mixer.kernels.effects.knobs import NEPERS
from akpy.mixer.kernels.ramps import value_at
from akpy.mixer.kernels.tree import gain_of, glide, refresh
from akpy.mixer.state import Mixer


@kernel
def assess_buses(mixer: Mixer) -> None:
    if mixer.buses_assessed == mixer.stirred:
        return
    mixer.buses_assessed = mixer.stirred
    for index in range(mixer.bus_count):
        bus = bus_at(mixer, index)
        parent = bus.parent
        refresh(mixer, bus.node)
        refresh(mixer, bus.voice_node)
        gain = gain_of(bus.node) * bus.slider
        dry = dry_gain(mixer, bus.dry.node)
        onward = dry * parent.reach if parent else 1.0
        for slot in range(bus.send_count):
            send = bus.sends[slot]
            refresh(mixer, send.node)
            onward = max(onward, gain_of(send.node) * send.bus.reach)
        reach = max(gain * onward, 1.0 if bus.is_metered else 0.0)
        slid = bus.slider * (parent.slid if parent else 1.0)
        to_hdr = gain * dry * parent.to_hdr if parent and parent.hdr else 1.0
        hdr_gain = math.exp(-bus.hdr.top * NEPERS) if bus.hdr else 1.0

        is_same = (
            reach == bus.reach and slid == bus.slid and to_hdr == bus.to_hdr and hdr_gain == bus.hdr_gain
        )
        if not is_same or bus.voice_node.revision != bus.voice_revision:
            bus.reach, bus.slid, bus.to_hdr, bus.hdr_gain = reach, slid, to_hdr, hdr_gain
            bus.voice_revision = bus.voice_node.revision
            bus.revision += 1


@kernel
def duck(mixer: Mixer) -> None:
    for index in range(mixer.bus_count):
        bus = bus_at(mixer, index)
        for slot in range(bus.duck_count):
            rule = bus.ducks[slot]
            if bus.voice_count and not rule.is_down:
                glide(mixer, rule.cell, rule.gain, mixer.now, rule.fade_out, rule.fade_out_shape)
            elif rule.is_down and not bus.voice_count and mixer.now - bus.quiet_since >= rule.recovery:
                glide(mixer, rule.cell, 1.0, mixer.now, rule.fade_in, rule.fade_in_shape)
            else:
                continue
            rule.is_down = not rule.is_down
            mixer.stirred += 1


@kernel
def move_hdr_windows(mixer: Mixer) -> bool:
    """Put the top of each window where its loudest voice asks, at once upwards. Return whether any moved."""
    for index in range(mixer.seat_count):
        seat = mixer.roster[index]
        if seat.voice and seat.wake_frame < mixer.now + mixer.frames:
            voice = seat.voice
            if voice.bus.hdr and not voice.is_paused:
                faded = 1.0 - value_at(voice.track.fade, time_at(mixer, voice.track, 0))
                voice.bus.hdr.loudest = max(voice.bus.hdr.loudest, voice.loudness * faded)

    has_moved = False
    for index in range(mixer.bus_count):
        bus = bus_at(mixer, index)
        hdr = bus.hdr
        if hdr and not (bus.parent and bus.parent.hdr):
            over = math.log(max(hdr.loudest, 1e-12)) / NEPERS - hdr.threshold
            top = hdr.threshold + max(over, 0.0) * hdr.slope
            if hdr.top > top + 1e-3 and hdr.release:
                top += (hdr.top - top) * math.exp(-mixer.frames / hdr.release)
            has_moved |= top != hdr.top
            hdr.top, hdr.loudest = top, 0.0
    mixer.stirred += has_moved
    return has_moved

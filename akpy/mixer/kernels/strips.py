"""Strips: a voice takes one to be mixed, aims it at its levels, and the strip ramps there."""

import math

from akpy.mixer.kernels.assessing import send_bus, send_gain, sends_of
from akpy.mixer.kernels.buses import towards
from akpy.mixer.kernels.dialect import kernel
from akpy.mixer.kernels.effects.chain import forget_all
from akpy.mixer.kernels.filters import warp_after
from akpy.mixer.kernels.panning import pan
from akpy.mixer.kernels.rings import release
from akpy.mixer.kernels.tree import gain_ratio_at
from akpy.mixer.layout import NULL
from akpy.mixer.levels import HIGHPASS_OFF_HZ, LOWPASS_OFF_HZ
from akpy.mixer.routes import Bus, Route
from akpy.mixer.state import FILTERS, ONE, OUTLETS, REACH, Filter, Mixer, Strip, Voice
from akpy.mixer.taps import Hearing

_HIGHEST_OCTAVE = math.log2(LOWPASS_OFF_HZ)
_LOWEST_OCTAVE = math.log2(HIGHPASS_OFF_HZ)


@kernel
def aim_filter(mixer: Mixer, state: Filter, octave: float, is_lowpass: bool) -> bool:
    """Return whether the targets changed, as the next two do."""
    octave = min(octave, _HIGHEST_OCTAVE) if octave > _LOWEST_OCTAVE else _LOWEST_OCTAVE
    if octave == state.octave:
        return False
    state.octave = octave
    state.wet_target = 1.0 if (octave < _HIGHEST_OCTAVE if is_lowpass else octave > _LOWEST_OCTAVE) else 0.0
    state.warp_target = math.tan(math.pi * min(2.0**octave / mixer.sample_rate, 0.49))
    return True


@kernel
def aim_filters(mixer: Mixer, voice: Voice) -> bool:
    strip, octaves = voice.strip, voice.octaves
    if (
        not strip.is_split
        and strip.outlet_count > 1
        and (octaves[0] != octaves[2] or octaves[1] != octaves[3])
    ):
        # The sends' own filters start as copies of those that they have shared so far.
        strip.is_split = True
        for stage in range(2):
            strip.filters[2 + stage] = strip.filters[stage]
        for index in range(strip.channel_count):
            for slot in range(FILTERS):
                strip.channels[index].memory[FILTERS + slot] = strip.channels[index].memory[slot]
    changed = False
    for slot in range(FILTERS if strip.is_split else 2):
        changed |= aim_filter(mixer, strip.filters[slot], octaves[slot], slot & 1 == 0)
        strip.is_filtered |= strip.filters[slot].wet_target > 0.0
    return changed


@kernel
def is_let_into(route: Route, bus: Bus) -> bool:
    """Mutes and solos act here alone, so that a voice keeps its place among the others."""
    hearing = route.tag.hearing if route.tag else 0
    return hearing == 0 or (hearing == Hearing.SIDELINED and bus.is_soloed != 0)


@kernel
def aim_outlets(voice: Voice) -> bool:
    strip, route = voice.strip, voice.item.route
    outlets = strip.outlets
    if outlets[0].bus != voice.bus:
        # It fades out of its old bus like a send that is gone.
        if strip.outlet_count < OUTLETS:
            outlets[strip.outlet_count] = outlets[0]
            strip.outlet_count += 1
            outlets[0].gain = outlets[0].target = 0.0
        outlets[0].bus = voice.bus
    for index in range(sends_of(route)):
        bus, slot = send_bus(route, index), 1
        while slot < strip.outlet_count and outlets[slot].bus != bus:
            slot += 1
        if bus and slot == OUTLETS:
            # It has to wait until an old send has faded.
            voice.is_unaimed = True
        elif bus and slot == strip.outlet_count:
            outlets[slot].bus, outlets[slot].gain, outlets[slot].target = bus, 0.0, 0.0
            strip.outlet_count += 1

    dry = voice.dry if is_let_into(route, voice.bus) else 0.0
    changed = outlets[0].target != dry
    outlets[0].target = dry
    for slot in range(1, strip.outlet_count):
        target = 0.0
        for index in range(sends_of(route)):
            if send_bus(route, index) == outlets[slot].bus and is_let_into(route, outlets[slot].bus):
                target += voice.wet * send_gain(route, index)
        changed |= target != outlets[slot].target
        outlets[slot].target = target
    return changed


@kernel
def aim_strip(mixer: Mixer, voice: Voice) -> None:
    voice.is_unaimed = voice.strip.is_leaving = False
    changed = aim_outlets(voice)
    changed |= aim_filters(mixer, voice)
    changed |= pan(mixer, voice)
    if changed:
        voice.strip.settling = mixer.declick


@kernel
def start_leaving(mixer: Mixer, strip: Strip) -> None:
    strip.is_leaving = True
    strip.settling = mixer.declick
    for slot in range(strip.outlet_count):
        strip.outlets[slot].target = 0.0


@kernel
def settle(mixer: Mixer, strip: Strip, share: float) -> None:
    """Take the strip `share` of the way to its targets. Once it is there, drop what it no longer needs."""
    strip.settling = 0 if share == 1.0 else strip.settling - mixer.frames
    for index in range(strip.channel_count):
        channel = strip.channels[index]
        for output in range(mixer.channels):
            channel.gain[output] = towards(channel.gain[output], channel.target[output], share)

    count = 0
    for slot in range(strip.outlet_count):
        outlet = strip.outlets[slot]
        outlet.gain = towards(outlet.gain, outlet.target, share)
        if slot == 0 or outlet.gain != 0.0 or outlet.target != 0.0:
            if count != slot:
                strip.outlets[count] = outlet
            count += 1
    strip.outlet_count = count

    strip.is_filtered = False
    for slot in range(FILTERS if strip.is_split else 2):
        state = strip.filters[slot]
        if state.warp != state.warp_target:
            state.warp = state.warp_target if share == 1.0 else warp_after(state, share)
        state.wet = towards(state.wet, state.wet_target, share)
        if state.wet != 0.0 or state.wet_target != 0.0:
            strip.is_filtered = True
        else:
            for index in range(strip.channel_count):
                strip.channels[index].memory[2 * slot] = strip.channels[index].memory[2 * slot + 1] = 0.0


@kernel
def forget_history(strip: Strip) -> None:
    for index in range(strip.channel_count):
        before = strip.channels[index].before
        for frame in range(REACH):
            before[frame] = 0.0


@kernel
def take_strip(mixer: Mixer, voice: Voice) -> None:
    """Give the voice a free strip, at its true level or rising to it."""
    strip = voice.strip = mixer.free_strips
    mixer.free_strips = strip.next
    strip.channel_count = voice.channel_count
    strip.is_split = strip.is_spent = False
    strip.outlet_count, strip.mending = 1, 0
    strip.outlets[0].bus = voice.bus
    strip.chain = voice.item.chain
    if strip.chain:
        strip.chain.owner = strip
        strip.chain.users[0] += 1
        # What its effects held when it went virtual is long past.
        if strip.chain.is_awake and not voice.starts_at_level:
            forget_all(strip.chain)
        # The voice's fade in comes after its effects, which would repeat an abrupt start.
        is_rising = not voice.starts_at_level or (voice.enveloped and not strip.chain.is_awake)
        if is_rising and (voice.played or voice.position >= ONE):
            strip.mending = mixer.declick + voice.offset
    forget_history(strip)
    for index in range(strip.channel_count):
        strip.channels[index].last = 0.0
        for slot in range(2 * FILTERS):
            strip.channels[index].memory[slot] = 0.0
    aim_strip(mixer, voice)
    settle(mixer, strip, 1.0)
    share = 1.0 if voice.starts_at_level else 0.0
    if voice.starts_at_level and voice.joins_ramps:
        frame = mixer.now + mixer.frames - 1 - mixer.declick
        share = gain_ratio_at(voice.item.node, frame) * gain_ratio_at(voice.bus.voice_node, frame)
    voice.joins_ramps = False
    if share != 1.0:
        strip.settling = mixer.declick
        for slot in range(strip.outlet_count):
            strip.outlets[slot].gain *= share


@kernel
def free_strip(mixer: Mixer, strip: Strip) -> None:
    chain = strip.chain
    if chain:
        if chain.owner == strip:
            chain.owner = NULL
        release(chain.users, chain.users[0] - 1)
    strip.next = mixer.free_strips
    mixer.free_strips = strip


@kernel
def runs_chain(strip: Strip) -> bool:
    """A voice that follows on without a gap takes over the chain, tail and all."""
    return bool(strip.chain) and strip.chain.owner == strip


@kernel
def is_ringing(strip: Strip) -> bool:
    if runs_chain(strip) and strip.chain.is_awake:
        return True
    for index in range(strip.channel_count):
        for slot in range(2 * FILTERS):
            if abs(strip.channels[index].memory[slot]) > 1e-7:
                return True
    return False

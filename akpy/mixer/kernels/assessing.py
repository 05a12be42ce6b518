"""Works out a voice's levels from its node, its bus and its place, and so whether it is audible."""

from akpy.mixer.kernels.buses import sliders_passed
from akpy.mixer.kernels.dialect import kernel
from akpy.mixer.kernels.geometry import (
    DRY,
    FRONT,
    OBSTRUCTION,
    OCCLUSION,
    SEND,
    degrees_off,
    distance_of,
    doppler_ratio,
    is_moving,
    offset_along,
    range_scale,
)
from akpy.mixer.kernels.limits import dies_unheard, dismiss, kill
from akpy.mixer.kernels.ramps import curve_at
from akpy.mixer.kernels.tapping import tell
from akpy.mixer.kernels.tree import gain_of, refresh
from akpy.mixer.levels import Level, Stops
from akpy.mixer.records import MAX_RATIO
from akpy.mixer.routes import Bus, Inaudible, Route
from akpy.mixer.space import GAME_SENDS, Muffling
from akpy.mixer.state import ONE, Mixer, Voice
from akpy.mixer.taps import Cause, Change

_PITCH, _LOWPASS, _HIGHPASS = map(int, (Level.PITCH, Level.LOWPASS, Level.HIGHPASS))
_MIN_RATIO = 1 / 1024


@kernel
def count_on_buses(mixer: Mixer, bus: Bus, change: int) -> None:
    while bus:
        bus.voice_count += change
        bus.quiet_since = mixer.now
        bus = bus.parent


@kernel
def sends_of(route: Route) -> int:
    """Return the number of sends: the authored ones, and then the game's slots, which may be empty."""
    return route.send_count + GAME_SENDS * route.game_sends


@kernel
def send_bus(route: Route, index: int) -> Bus:
    if index < route.send_count:
        return route.sends[index].bus
    return route.emitter.send_buses[index - route.send_count].to  # type: ignore[no-any-return]


@kernel
def send_gain(route: Route, index: int) -> float:
    """Return a send's gain, with the player's sliders that it would otherwise slip past."""
    if index < route.send_count:
        gain = gain_of(route.sends[index].node)
    else:
        gain = route.emitter.values[SEND + index - route.send_count]
    return gain if route.bus.slid == 1.0 else gain * sliders_passed(route.bus, send_bus(route, index))


@kernel
def muffle(voice: Voice, curves: Muffling, x: float, paths: int) -> float:
    """Close the filters of the dry path, or with `paths` 2 of the sends too. Return the gain."""
    for path in range(paths):
        octaves = voice.octaves + 2 * path
        octaves[0] = min(octaves[0], curve_at(curves.lowpass, x, octaves[0]))
        octaves[1] = max(octaves[1], curve_at(curves.highpass, x, octaves[1]))
    return curve_at(curves.gain, x, 1.0)


@kernel
def attenuate(mixer: Mixer, voice: Voice, distance: float) -> None:
    route = voice.item.route
    attenuation, emitter = route.attenuation, route.emitter
    scaled = distance / range_scale(mixer.listener, emitter)
    gain = muffle(voice, attenuation.distance, scaled, 2)
    voice.dry *= gain
    voice.wet *= curve_at(attenuation.send, scaled, gain)
    if attenuation.has_cone:
        degrees = degrees_off(-offset_along(mixer.listener, emitter, emitter.values + FRONT), distance)
        voice.dry *= muffle(voice, attenuation.cone, degrees, 1)


@kernel
def set_step(mixer: Mixer, voice: Voice, pitch: float, doppler: float) -> None:
    if voice.track.in_step:
        pitch, doppler = 0.0, 1.0
    if pitch != voice.pitch:
        voice.pitch, voice.pitch_ratio = pitch, 2.0 ** (pitch / 12.0)
    voice.speed = voice.track.speed
    ratio = voice.item.clip.ratio * voice.speed * voice.pitch_ratio * doppler
    if voice.item.is_signal:
        ratio = 1.0
    step = int((min(ratio, MAX_RATIO) if ratio > _MIN_RATIO else _MIN_RATIO) * ONE + 0.5)
    if voice.track.in_step:
        # The clock's speed has no ramp, and a voice that bent would fall behind it.
        voice.step = voice.step_target = step
    elif step != voice.step_target:
        voice.step_target, voice.bending = step, mixer.declick


@kernel
def weigh(mixer: Mixer, voice: Voice) -> float:
    """Set the voice's levels and step. Return its priority."""
    node, route = voice.item.node, voice.item.route
    bus, emitter, attenuation = voice.bus, route.emitter, route.attenuation
    own, shared = node.total, bus.voice_node.total
    voice.dry = voice.wet = gain_of(node) * gain_of(bus.voice_node)
    if route.dry:
        voice.dry *= gain_of(route.dry)
    voice.octaves[0] = voice.octaves[2] = min(own[_LOWPASS], shared[_LOWPASS])
    voice.octaves[1] = voice.octaves[3] = max(own[_HIGHPASS], shared[_HIGHPASS])
    priority, doppler = route.priority, 1.0
    if attenuation:
        distance = distance_of(mixer.listener, emitter)
        attenuate(mixer, voice, distance)
        reach = attenuation.max_distance * range_scale(mixer.listener, emitter)
        priority += route.distance_priority * min(distance / reach, 1.0)
        if attenuation.doppler:
            doppler = doppler_ratio(mixer, emitter, distance, attenuation.doppler)
    if emitter.values[OCCLUSION]:
        gain = muffle(voice, mixer.occlusion, emitter.values[OCCLUSION], 2)
        voice.dry, voice.wet = voice.dry * gain, voice.wet * gain
    if emitter.values[OBSTRUCTION]:
        voice.dry *= muffle(voice, mixer.obstruction, emitter.values[OBSTRUCTION], 1)
    voice.loudness = voice.dry * bus.to_hdr
    voice.dry *= emitter.values[DRY] * bus.hdr_gain
    voice.wet *= bus.hdr_gain
    voice.is_unaimed = True
    set_step(mixer, voice, own[_PITCH] + shared[_PITCH], doppler)
    return priority


@kernel
def is_audible(mixer: Mixer, voice: Voice) -> bool:
    route = voice.item.route
    if voice.dry * voice.bus.reach >= mixer.threshold:
        return True
    for index in range(sends_of(route)):
        bus = send_bus(route, index)
        if bus and voice.wet * send_gain(route, index) * bus.reach >= mixer.threshold:
            return True
    return False


@kernel
def set_rank(mixer: Mixer, voice: Voice, rank: int) -> None:
    if voice.is_spared:
        return
    seat, is_limited = voice.seat, voice.item.route.limit_count > 0
    is_new_item = not voice.played
    mixer.is_contested |= rank != seat.rank or (is_limited and is_new_item)
    seat.rank, seat.is_limited = rank, is_limited
    voice.is_granted &= rank >= 0


@kernel
def stamp_of(mixer: Mixer, voice: Voice) -> int:
    """Return a number that changes whenever anything that `weigh` reads has."""
    node, route = voice.item.node, voice.item.route
    refresh(mixer, node)
    stamp = node.revision + voice.bus.revision + route.emitter.revision + mixer.threshold_revision
    if route.dry:
        refresh(mixer, route.dry)
        stamp += route.dry.revision
    for index in range(route.send_count):
        refresh(mixer, route.sends[index].node)
        stamp += route.sends[index].node.revision
    for index in range(sends_of(route)):
        bus = send_bus(route, index)
        stamp += bus.revision << 24 if bus else 0
    if not route.attenuation:
        return 4 * stamp
    stamp = 4 * (stamp + mixer.listener.revision)
    if route.attenuation.doppler:
        movers = is_moving(mixer, route.emitter) + 2 * is_moving(mixer, mixer.listener)
        # Nothing says when they stop, so it has to keep looking.
        voice.checked *= movers == 0
        stamp += movers
    return stamp


@kernel
def reconsider(mixer: Mixer, voice: Voice) -> None:
    voice.checked = mixer.stirred
    if voice.bus != voice.item.route.bus:
        count_on_buses(mixer, voice.bus, voice.is_paused - 1)
        voice.bus = voice.item.route.bus
        count_on_buses(mixer, voice.bus, 1 - voice.is_paused)
        voice.stamp = -1
    if voice.track.frozen != voice.is_paused:
        voice.is_paused = voice.track.frozen
        count_on_buses(mixer, voice.bus, -1 if voice.is_paused else 1)
        voice.stamp = -1
        # The pause's own fade brings it back.
        voice.starts_at_level = True
    if voice.is_paused:
        set_rank(mixer, voice, -1)
        return

    stamp, node, route = stamp_of(mixer, voice), voice.item.node, voice.item.route
    if stamp != voice.stamp or voice.track.speed != voice.speed:
        voice.stamp = stamp
        priority = weigh(mixer, voice)
        if route.when_inaudible == Inaudible.PLAY or is_audible(mixer, voice):
            set_rank(mixer, voice, 2 * int(max(0.0, min(priority, 100.0)) + 0.5) + route.discards_newest)
        else:
            set_rank(mixer, voice, -1)
            # An envelope starts from silence, and an LFO passes through it.
            is_modulated = node.is_modulated or (bool(route.dry) and route.dry.is_modulated)
            if dies_unheard(voice) and not is_modulated and not voice.is_spared:
                tell(mixer, voice, Change.KILL, Cause.THRESHOLD, 0)
                kill(mixer, voice, False)
    if node.stops and not voice.is_spared:
        dismiss(mixer, voice, node.stops == Stops.TRACK)


@kernel
def assess(mixer: Mixer, voice: Voice) -> None:
    """Bring the voice's levels up to date. While nothing moves, this is one comparison."""
    if voice.checked != mixer.stirred:
        reconsider(mixer, voice)

"""Sets the gain from each channel of a strip to each output, at constant power."""

import math

from akpy.mixer.kernels.dialect import kernel
from akpy.mixer.kernels.geometry import FRONT, RIGHT, TOP, degrees_off, distance_of, offset_along, range_scale
from akpy.mixer.kernels.ramps import curve_at
from akpy.mixer.levels import MAX_CHANNELS, Level
from akpy.mixer.state import Mixer, Strip, Voice

_PAN = int(Level.PAN)

#: A sound spreads out as it comes this close, so that it cannot flip from side to side.
_HEAD_METRES = 0.5

#: On a screen, how far in front of it the listener is, as a share of the attenuation's reach.
_SCREEN_DEPTH = 0.25


@kernel
def set_target(strip: Strip, channel: int, output: int, gain: float) -> bool:
    targets = strip.channels[channel].target
    before = targets[output]
    targets[output] = gain
    return targets[output] != before


@kernel
def pan_flat(mixer: Mixer, voice: Voice) -> bool:
    strip, pan = voice.strip, voice.item.node.total[_PAN]
    left = right = 1.0
    if pan != 0.0:
        angle = (max(-1.0, min(pan, 1.0)) + 1.0) * math.pi / 4
        left = math.sqrt(2.0) * math.sin(math.pi / 2 - angle)
        right = math.sqrt(2.0) * math.sin(angle)
        if strip.channel_count > 1:
            left, right = min(left, 1.0), min(right, 1.0)

    changed = False
    routing = voice.item.clip.routing
    for output in range(mixer.channels):
        side = mixer.sides[output]
        gain = left if side < 0 else right if side > 0 else 1.0
        for channel in range(strip.channel_count):
            changed |= set_target(strip, channel, output, gain * routing[channel * MAX_CHANNELS + output])
    return changed


@kernel
def share_between_speakers(mixer: Mixer, azimuth: float) -> None:
    """Give the power of a point to the two speakers on either side of it."""
    speakers, count = mixer.speakers, mixer.speaker_count
    index = 0
    while index < count and speakers[index].azimuth <= azimuth:
        index += 1
    before, after = speakers[(index + count - 1) % count], speakers[index % count]
    way = (azimuth - before.azimuth) / (
        (after.azimuth - before.azimuth) + (0.0 if 0 < index < count else 360.0)
    )
    if index == 0:
        way += 360.0 / (after.azimuth - before.azimuth + 360.0)
    mixer.powers[after.output] = math.sin(way * math.pi / 2) ** 2
    mixer.powers[before.output] = 1.0 - mixer.powers[after.output]


@kernel
def pan_in_space(mixer: Mixer, voice: Voice) -> bool:
    strip, clip, route = voice.strip, voice.item.clip, voice.item.route
    listener, powers = mixer.listener.values, mixer.powers
    if voice.item.has_angle:
        angle = math.radians(voice.item.angle)
        right, ahead, length, spread = math.sin(angle), math.sin(math.pi / 2 - angle), 1.0, 0.0
    else:
        right = offset_along(mixer.listener, route.emitter, listener + RIGHT)
        up = offset_along(mixer.listener, route.emitter, listener + TOP)
        ahead = offset_along(mixer.listener, route.emitter, listener + FRONT)
        if mixer.is_screen:
            ahead += _SCREEN_DEPTH * route.attenuation.max_distance
        length = max(math.sqrt(right * right + up * up + ahead * ahead), 1e-9)
        scaled = distance_of(mixer.listener, route.emitter) / range_scale(mixer.listener, route.emitter)
        spread = curve_at(route.attenuation.spread, scaled, 0.0)
        spread = max(spread, 1.0 - length / _HEAD_METRES)

    for output in range(mixer.channels):
        powers[output] = 1.0 if mixer.channels == 1 else 0.0
    if mixer.channels == 2:
        powers[1] = max(0.0, min(0.5 + 0.5 * right / length, 1.0))
        powers[0] = 1.0 - powers[1]
    elif mixer.channels > 2:
        level = math.sqrt(right * right + ahead * ahead)
        spread = max(spread, 1.0 - level / length)
        azimuth = degrees_off(ahead, level)
        share_between_speakers(mixer, -azimuth if right < 0.0 else azimuth)

    # A point takes all channels folded into one. Spread out, each goes back to its own speaker.
    changed = False
    for output in range(mixer.channels):
        is_speaker = mixer.channels < 6 or output != 3
        for channel in range(strip.channel_count):
            row = channel * MAX_CHANNELS
            wide = (
                clip.routing[row + output] ** 2
                if strip.channel_count > 1
                else is_speaker / mixer.speaker_count
            )
            power = (1.0 - spread) * powers[output] * clip.folding[row] ** 2 + spread * wide
            changed |= set_target(strip, channel, output, math.sqrt(power))
    return changed


@kernel
def pan(mixer: Mixer, voice: Voice) -> bool:
    """Return whether the targets changed."""
    is_placed = bool(voice.item.route.attenuation) or voice.item.has_angle
    return pan_in_space(mixer, voice) if is_placed else pan_flat(mixer, voice)

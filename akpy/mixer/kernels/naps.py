"""Lets crowds of virtual voices skip turns. A turn is mostly cache misses, so there can be only so many."""

from akpy.mixer.kernels.clocks import time_at
from akpy.mixer.kernels.dialect import kernel
from akpy.mixer.kernels.geometry import distance_of, range_scale
from akpy.mixer.kernels.vectors import prefetch
from akpy.mixer.layout import NULL
from akpy.mixer.records import Link
from akpy.mixer.state import ONE, SLICE, Mixer, Voice

#: Up to this many virtual voices, each has a turn in every slice.
WAKEFUL_VOICES = 256

#: Beyond, a nap lasts this many slices, or more if there would be too many turns in each.
_NAP_SLICES = 4
_TURNS_PER_SLICE = 256
_SHORT_NAPS_UP_TO = _NAP_SLICES * _TURNS_PER_SLICE

#: A voice within its attenuation's reach is woken once it is this much nearer.
_NEARER = 0.95


@kernel
def wake(mixer: Mixer, voice: Voice) -> None:
    voice.is_asleep = False
    frames = int((time_at(mixer, voice.track, 0) - voice.slept_at) / voice.speed + 0.5)
    moved = min(frames * voice.step, voice.span.frames * ONE - 1 - voice.position)
    voice.position += moved
    voice.played += moved / ONE


@kernel
def nap(mixer: Mixer, voice: Voice, index: int, keeps_time: bool) -> None:
    """Skip the next turns of a virtual voice, but not one in which something has to happen."""
    item, span, seat, track = voice.item, voice.span, voice.seat, voice.track
    if voice.exiting or track.watched or voice.bending or item.node.is_modulated:
        return
    # A track can rouse only its lead voice, and that has to look out for the start of a crossfade.
    if track.lead_voice != voice or (track.head and track.head.link == Link.CROSSFADE):
        return
    if span.marker_count and item.reports_markers:
        return
    now, crowd = mixer.now + mixer.frames, mixer.virtual_voices
    slices = max(_NAP_SLICES, crowd // _TURNS_PER_SLICE)
    frames = (slices - 1 - (now // SLICE + index) % slices) * SLICE
    if keeps_time:
        frames = min(frames, (span.frames * ONE - 1 - voice.position) // voice.step)
        voice.is_asleep = True
        voice.slept_at = time_at(mixer, track, mixer.frames)
    seat.wake_frame = now + frames

    route = item.route
    seat.emitter = route.emitter if route.attenuation else NULL
    if route.attenuation:
        distance = distance_of(mixer.listener, route.emitter)
        reach = route.attenuation.max_distance * range_scale(mixer.listener, route.emitter)
        seat.wake_distance = reach if distance >= reach else _NEARER * distance


@kernel
def wake_the_approaching(mixer: Mixer) -> None:
    """End long naps early for voices that have come nearer. That takes a look at their emitters alone."""
    if mixer.virtual_voices <= _SHORT_NAPS_UP_TO:
        return
    ahead = 8 * _NAP_SLICES
    for index in range(mixer.now // SLICE % _NAP_SLICES, mixer.seat_count, _NAP_SLICES):
        seat = mixer.roster[index]
        if index + ahead < mixer.seat_count:
            prefetch(mixer.roster[index + ahead].emitter, 1)
        if seat.voice and seat.wake_frame > mixer.now and seat.emitter:
            seat.wake_frame *= distance_of(mixer.listener, seat.emitter) >= seat.wake_distance

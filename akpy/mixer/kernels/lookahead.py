"""Has the cache fetch what the next voices need, as the processor cannot foresee so many short reads.

A voice tells where its records are, and they tell where its samples are. So each is fetched a turn
before the next, and no step waits for memory.
"""

from ctypes import sizeof
from typing import Any

from akpy.mixer.kernels.dialect import kernel
from akpy.mixer.kernels.vectors import prefetch
from akpy.mixer.layout import NULL
from akpy.mixer.levels import Node
from akpy.mixer.records import Item, Span, Track
from akpy.mixer.routes import Route
from akpy.mixer.state import ROW, Channel, Mixer, Strip, Voice


def _bytes_up_to(field: Any) -> int:
    return int(field.offset + field.size)


#: How much of each record a steady voice reads.
_VOICE_BYTES, _ITEM_BYTES = _bytes_up_to(Voice.next), _bytes_up_to(Item.playhead)
_TRACK_BYTES, _SPAN_BYTES = _bytes_up_to(Track.cutoff), sizeof(Span)
_STRIP_BYTES, _CHANNEL_BYTES = _bytes_up_to(Strip.outlet_count), _bytes_up_to(Channel.memory)
_NODE_BYTES, _ROUTE_BYTES = sizeof(Node), sizeof(Route)


@kernel
def next_awake(mixer: Mixer, index: int) -> int:
    """Return the first seat after `index` that has a turn in this slice, or one past them all."""
    end = mixer.now + mixer.frames
    index += 1
    while index < mixer.seat_count and mixer.roster[index].wake_frame >= end:
        index += 1
    return index


@kernel
def voice_at(mixer: Mixer, index: int) -> Voice:
    return mixer.roster[index].voice if index < mixer.seat_count else NULL


@kernel
def fetch_records(voice: Voice) -> None:
    prefetch(voice.item, _ITEM_BYTES)
    prefetch(voice.track, _TRACK_BYTES)
    prefetch(voice.span, _SPAN_BYTES)
    if voice.strip:
        prefetch(voice.strip, _STRIP_BYTES)
        prefetch(voice.strip.channels, _CHANNEL_BYTES)


@kernel
def fetch_samples(voice: Voice) -> None:
    span, frames = voice.span, min(ROW * voice.step >> 32, 2 * ROW)
    for channel in range(voice.channel_count):
        first = channel * span.stride + (voice.position >> 32)
        if span.ints:
            prefetch(span.ints + first, 2 * frames)
        elif span.floats:
            prefetch(span.floats + first, 4 * frames)


@kernel
def look_ahead(mixer: Mixer, near: int, middle: int) -> int:
    """Prepare for the turns of the seats `near` and `middle`, and of the one after. Return that one."""
    far = next_awake(mixer, middle)
    prefetch(voice_at(mixer, far), _VOICE_BYTES)
    voice = voice_at(mixer, middle)
    if voice:
        fetch_records(voice)
    voice = voice_at(mixer, near)
    if voice and voice.checked != mixer.stirred:
        prefetch(voice.item.node, _NODE_BYTES)
        prefetch(voice.item.route, _ROUTE_BYTES)
    if voice and voice.strip:
        fetch_samples(voice)
    return far

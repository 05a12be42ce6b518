"""Gives a playing item another sound or other effects, at the same place and without a click."""

from akpy.mixer.kernels.clocks import time_at
from akpy.mixer.kernels.dialect import copy, kernel
from akpy.mixer.kernels.limits import stop_voice
from akpy.mixer.kernels.naps import wake
from akpy.mixer.kernels.ramps import aim
from akpy.mixer.kernels.rings import notify
from akpy.mixer.kernels.strips import free_strip
from akpy.mixer.kernels.voices import enter_span, has_room, new_voice, take_seat
from akpy.mixer.layout import NULL
from akpy.mixer.protocol import Report
from akpy.mixer.records import Item
from akpy.mixer.state import ONE, Mixer, Voice


@kernel
def trade(item: Item, other: Item) -> None:
    if item.clip != other.clip:
        item.clip, other.clip = other.clip, item.clip
        item.span, other.span = other.span, item.span
        item.position, other.position = other.position, item.position
    item.repeats, other.repeats = other.repeats, item.repeats
    item.node, other.node = other.node, item.node
    item.route, other.route = other.route, item.route
    item.chain, other.chain = other.chain, item.chain


@kernel
def carry_over(voice: Voice, scale: float) -> None:
    """Go to the same time of the new file. One that lies past its loop wraps, and past its end ends it."""
    clip, head = voice.item.clip, voice.item.span
    frames = max((voice.span.origin + voice.position / ONE) * scale - head.origin, 0.0)
    if frames >= head.frames and voice.repeats and clip.loop_frames:
        frames = max(head.frames - clip.loop_frames + int(frames - head.frames) % clip.loop_frames, 0)
    frame = min(int(frames), head.frames + head.rest)
    voice.position = 0 if scale != 1.0 else voice.position & ONE - 1
    enter_span(voice, head, frame)
    voice.item.playhead = head.origin + frame
    voice.played *= scale
    voice.fade_out = clip.fade_out
    voice.step = voice.step_target = int(voice.step * scale)


@kernel
def hand_strip_to_ghost(mixer: Mixer, voice: Voice, old: Item) -> None:
    ghost = new_voice(mixer)
    copy(ghost, voice)
    ghost.item, ghost.is_spared = old, True
    old.voice_count += 1
    take_seat(mixer, ghost)
    stop_voice(mixer, ghost, 0, 0, NULL)
    track = voice.track
    aim(voice.entry, 1.0, 0.0, time_at(mixer, track, 0), mixer.declick * track.speed, NULL)
    voice.enveloped = voice.starts_at_level = True


@kernel
def pass_on_ghosts(mixer: Mixer, item: Item, old: Item) -> None:
    """What a seek has left to fade out reads the old sound, and may outlast the item's own voice."""
    for index in range(mixer.seat_count):
        voice = mixer.roster[index].voice
        if voice and voice.item == item and voice != item.voice:
            voice.item = old
            old.voice_count += 1
            item.voice_count -= 1
    if item.voice_count == 0 and item.reports:
        notify(mixer, item.last_notice, Report.DONE, item, mixer.now, 0.0)


@kernel
def swap_in_voice(mixer: Mixer, voice: Voice, old: Item, keeps_repeats: bool) -> None:
    item = voice.item
    if voice.is_asleep:
        wake(mixer, voice)
    if voice.strip and has_room(mixer):
        hand_strip_to_ghost(mixer, voice, old)
    elif voice.strip:
        free_strip(mixer, voice.strip)
    voice.strip = NULL
    voice.channel_count = item.clip.channels
    voice.repeats = voice.repeats if keeps_repeats else item.repeats
    if item.clip != old.clip:
        carry_over(voice, item.clip.ratio / old.clip.ratio)
    voice.seat.wake_frame = 0
    voice.stamp = -1
    mixer.stirred += 1


@kernel
def swap(mixer: Mixer, item: Item, other: Item, keeps_repeats: bool) -> None:
    """`other` ends up with the old sound, and reports once that has faded."""
    if item.clip:
        trade(item, other)
        if keeps_repeats:
            item.repeats = other.repeats
        if item.voice_count > bool(item.voice):
            pass_on_ghosts(mixer, item, other)
        if item.voice:
            swap_in_voice(mixer, item.voice, other, keeps_repeats)
    else:
        # It has become a rest, but the feeder still looks at its span.
        item.span, item.position = other.span, other.position
    if other.voice_count == 0:
        notify(mixer, other.last_notice, Report.DROPPED, other, mixer.now, 0.0)

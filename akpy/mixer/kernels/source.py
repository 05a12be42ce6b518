"""Reads a voice's spans at its pitch, running on through loops and into the items that it joins."""

from akpy.mixer.kernels.dialect import kernel
from akpy.mixer.kernels.pages import as_ints, must_wait, read_pages, wait
from akpy.mixer.kernels.ramps import shaped
from akpy.mixer.kernels.resampler import band_for, frames_until, position_after, resample, resample_ints
from akpy.mixer.kernels.rings import stage
from akpy.mixer.kernels.vectors import HALF, load, load_ints, splat, store
from akpy.mixer.kernels.voices import can_join, enter_span, frames_left, join
from akpy.mixer.layout import NULL, Ptr, f32
from akpy.mixer.protocol import Report
from akpy.mixer.records import MAX_RATIO, Span
from akpy.mixer.state import INT16_SCALE, LANES, ONE, REACH, ROW, Mixer, Voice

_MAX_STEP = MAX_RATIO * ONE


@kernel
def read_span(target: Ptr[f32], span: Span, channel: int, start: int, count: int) -> None:
    """Copy frames as floats. Never reads past them, as they may end the media."""
    first = channel * span.stride + start
    ints, floats = span.ints + first, span.floats + first
    whole = count - count % LANES
    if span.ints:
        for frame in range(0, whole, LANES):
            store(target + frame, load_ints(ints + frame) * splat(INT16_SCALE))
        for frame in range(whole, count):
            target[frame] = ints[frame] * INT16_SCALE
    elif span.pages:
        read_pages(target, NULL, span, channel, start, count)
    else:
        for frame in range(0, whole, LANES):
            store(target + frame, load(floats + frame))
        for frame in range(whole, count):
            target[frame] = floats[frame]


@kernel
def gather(target: Ptr[f32], voice: Voice, channel: int, start: int, count: int) -> None:
    """Copy frames from `start` of the voice's span, reaching back before it and on past its end."""
    done = 0
    while start < 0 and done < count:
        target[done] = voice.strip.channels[channel].before[REACH + start]
        start, done = start + 1, done + 1

    span, repeats, item = voice.span, voice.repeats, voice.track.head
    while done < count:
        run = min(span.frames - start, count - done)
        read_span(target + done, span, channel, start, run)
        start, done = 0, done + run
        if done == count:
            break
        if span.again and repeats:
            span, repeats = span.again, repeats - 1
        elif span.next:
            span = span.next
        elif can_join(voice, item):
            span, start, repeats, item = item.span, item.position, item.repeats, item.next
        else:
            break
    for frame in range(done, count):
        target[frame] = 0.0


@kernel
def render_run(mixer: Mixer, voice: Voice, rows: Ptr[f32], frames: int, bend: int) -> None:
    """Write `frames` to each channel's row. Their positions all lie in the voice's span."""
    position, step = voice.position, voice.step
    start, fraction = position >> 32, position & ONE - 1
    if step == ONE and bend == 0 and fraction == 0:
        for channel in range(voice.channel_count):
            read_span(rows + channel * ROW, voice.span, channel, start, frames)
        return
    band = band_for(mixer, min(max(step, step + bend * frames), _MAX_STEP))
    count = (position_after(fraction, step, bend, frames - 1) >> 32) + band.taps + 1
    span, first = voice.span, start + 1 - band.taps // 2
    is_inside = first >= 0 and first + count <= span.frames and frames % HALF == 0
    for channel in range(voice.channel_count):
        row = rows + channel * ROW
        if is_inside and (span.ints or span.has_int_pages) and band.taps == LANES:
            window = span.ints + (channel * span.stride + first)
            if not span.ints:
                window = as_ints(mixer.window)
                read_pages(NULL, window, span, channel, first, count)
            resample_ints(row, frames, window, band, fraction, step, bend)
        else:
            gather(mixer.window, voice, channel, first, count)
            resample(row, frames, mixer.window, band, fraction, step, bend)


@kernel
def apply_clip_fades(mixer: Mixer, voice: Voice, rows: Ptr[f32], frames: int, bend: int) -> None:
    """Apply the sound's own fades. They go by frames of the source, so they hold at any pitch."""
    clip, step, played, left = voice.item.clip, voice.step, voice.played, frames_left(voice)
    is_rising = clip.fade_in > max(played, 0.0)
    is_falling = voice.fade_out > max(left - frames * MAX_RATIO, 0.0)
    if not is_rising and not is_falling:
        return
    gains = mixer.window
    shape, pace = clip.fade_in_shape, 1.0 / clip.fade_in
    for frame in range(frames):
        moved = position_after(0, step, bend, frame) / ONE
        gains[frame] = shaped(shape, (played + moved) * pace) if is_rising else 1.0
    shape, pace = clip.fade_out_shape, 1.0 / voice.fade_out
    for frame in range(frames if is_falling else 0):
        moved = position_after(0, step, bend, frame) / ONE
        gains[frame] *= 1.0 - shaped(shape, 1.0 - (left - moved) * pace)
    for channel in range(voice.channel_count):
        for frame in range(frames):
            rows[channel * ROW + frame] *= gains[frame]


@kernel
def report_markers(mixer: Mixer, voice: Voice, offset: int, frames: int, bend: int) -> None:
    span = voice.span
    end = position_after(voice.position, voice.step, bend, frames)
    while voice.next_marker < span.marker_count and span.markers[voice.next_marker].offset * ONE <= end:
        marker = span.markers[voice.next_marker]
        frame = (
            mixer.now + offset + frames_until(voice.position, voice.step, bend, marker.offset * ONE, frames)
        )
        subject = voice.item.template if voice.item.template else voice.item
        if mixer.first_unsent or not stage(mixer, Report.MARKER, subject, frame, marker.index):
            mixer.lost_markers += 1
        voice.next_marker += 1


@kernel
def leave_span(mixer: Mixer, voice: Voice, offset: int) -> bool:
    """Go on to what follows the voice's span. Return False if nothing does."""
    span = voice.span
    for channel in range(voice.channel_count if voice.strip else 0):
        gather(mixer.window, voice, channel, span.frames - REACH, REACH)
        before = voice.strip.channels[channel].before
        for frame in range(0, REACH, LANES):
            store(before + frame, load(mixer.window + frame))
    voice.position -= span.frames * ONE
    if span.again and voice.repeats:
        voice.repeats = max(voice.repeats - 1, -1)
        enter_span(voice, span.again, 0)
    elif span.next:
        enter_span(voice, span.next, 0)
    elif can_join(voice, voice.track.head) and offset < voice.track.cutoff:
        join(mixer, voice, offset)
        voice.step = min(voice.step, _MAX_STEP)
    else:
        return False
    return True


@kernel
def silence_rows(rows: Ptr[f32], channels: int, start: int, end: int) -> None:
    for channel in range(channels):
        for frame in range(start, end):
            rows[channel * ROW + frame] = 0.0


@kernel
def pull(mixer: Mixer, voice: Voice, rows: Ptr[f32], first: int, last: int) -> int:
    """Fill frames `first` to `last` of each row, or only keep time if the voice is virtual.

    Return the offset at which the source ended, or -1 if it has not.
    """
    offset = first
    while True:
        item, span = voice.item, voice.span
        is_starved = bool(span.pages) and must_wait(mixer, voice, last - offset)
        if is_starved:
            wait(mixer, voice, last)
            silence_rows(rows, voice.channel_count, offset, last)
            if not voice.track.in_step:
                return -1
        bend = 0
        if voice.step != voice.step_target:
            bend = int(
                (voice.step_target - voice.step) / max(voice.bending - offset, mixer.frames - offset, 1)
            )
        frames = frames_until(voice.position, voice.step, bend, span.frames * ONE, last - offset)
        if frames and voice.strip and not is_starved:
            render_run(mixer, voice, rows + offset, frames, bend)
            if item.clip.fade_in or voice.fade_out:
                apply_clip_fades(mixer, voice, rows + offset, frames, bend)
        if span.marker_count and item.reports_markers and item.voice == voice:
            report_markers(mixer, voice, offset, frames, bend)

        moved = position_after(0, voice.step, bend, frames)
        voice.position += moved
        voice.played += moved / ONE
        voice.step += bend * frames
        offset += frames
        if item.voice == voice:
            item.playhead = span.origin + voice.position / ONE
        if voice.position < span.frames * ONE:
            return -1
        if not leave_span(mixer, voice, offset):
            return offset

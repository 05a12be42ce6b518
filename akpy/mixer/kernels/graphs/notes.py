"""A wave's voices: starts them from templates, keeps them on the wires' levels, and stops them."""

import math

from akpy.mixer.kernels.assessing import assess
from akpy.mixer.kernels.clocks import offset_of, rouse
from akpy.mixer.kernels.dialect import copy, kernel
from akpy.mixer.kernels.graphs.picking import draw, pick
from akpy.mixer.kernels.limits import stop_voice
from akpy.mixer.kernels.rings import notify, stage
from akpy.mixer.kernels.tapping import tell
from akpy.mixer.kernels.tree import combine
from akpy.mixer.kernels.voices import frames_left, has_room, start_voice, voice_of
from akpy.mixer.layout import NULL
from akpy.mixer.levels import HIGHPASS_OFF_HZ, LOWPASS_OFF_HZ, Level
from akpy.mixer.protocol import Report
from akpy.mixer.records import Item
from akpy.mixer.runs import MOST_VOICES, Note, Run, Wave, Wiring, Workshop
from akpy.mixer.state import ONE, Mixer
from akpy.mixer.taps import Cause, Change
from akpy.mixer.templates import Template

_GAIN, _PITCH, _LOWPASS, _HIGHPASS, _PAN = map(int, Level)
_OPEN_LOWPASS, _OPEN_HIGHPASS = math.log2(LOWPASS_OFF_HZ), math.log2(HIGHPASS_OFF_HZ)
_LOG_2 = math.log(2)

#: The notes of a graph, with those that fade out to make room.
_MOST_NOTES = MOST_VOICES + 16


@kernel
def workshop_of(mixer: Mixer) -> Workshop:
    return mixer.graphs  # type: ignore[no-any-return]


@kernel
def report(mixer: Mixer, what: int, wiring: Wiring, frame: int, value: float) -> bool:
    """Send a notice if there is room, and none waits that it would overtake."""
    return not mixer.first_unsent and stage(mixer, what, wiring, frame, value)


@kernel
def leave_wiring(mixer: Mixer, wiring: Wiring) -> None:
    wiring.users -= 1
    if not wiring.users:
        notify(mixer, wiring.notice, Report.RETIRED, wiring, mixer.now, 0.0)


@kernel
def sweep_notes(mixer: Mixer, run: Run) -> None:
    """Free the notes that are over."""
    workshop, note, kept = workshop_of(mixer), run.notes, run.notes
    run.notes = NULL
    while note:
        following = note.next
        if note.is_waiting or note.item.voice_count:
            if run.notes:
                kept.next = note
            else:
                run.notes = note
            kept, note.next = note, NULL
        else:
            if note.wave:
                note.wave.port.voices -= 1
            leave_wiring(mixer, note.origin)
            leave_wiring(mixer, note.wiring)
            note.next, workshop.free_notes = workshop.free_notes, note
            workshop.notes_in_use -= 1
        note = following


@kernel
def stop_item(mixer: Mixer, run: Run, item: Item, time: float) -> None:
    if item.voice:
        stop_voice(mixer, item.voice, mixer.now + offset_of(mixer, run.track, time), 0, NULL)


@kernel
def stop_note(mixer: Mixer, run: Run, note: Note, time: float) -> None:
    if time < note.stops:
        note.stops = time
        note.is_waiting &= note.begins < time
        stop_item(mixer, run, note.item, time)


@kernel
def level_note(mixer: Mixer, note: Note) -> None:
    wave, node, voice = note.wave, note.node, voice_of(note.item)
    node.own[_GAIN] = note.gain * wave.gain
    node.own[_PITCH] = note.pitch + wave.pitch
    node.own[_LOWPASS] = min(note.lowpass, wave.octave)
    node.is_modulated = wave.is_modulated
    node.checked = 0
    # Older voices stay where they were, or a new start would drag them all along.
    if note.number == wave.starts:
        note.item.angle = wave.angle
    if voice:
        rouse(voice)
        voice.checked, voice.stamp = 0, -1
        assess(mixer, voice)


@kernel
def read_levels(wave: Wave) -> bool:
    """Return whether they have changed."""
    port = wave.port
    has_changed = port.gain != wave.gain or port.angle != wave.angle
    wave.gain, wave.angle = port.gain, port.angle
    if port.rate != wave.rate:
        wave.rate, wave.pitch, has_changed = port.rate, 12.0 * math.log(port.rate) / _LOG_2, True
    if port.lowpass != wave.lowpass:
        wave.lowpass, has_changed = port.lowpass, True
        wave.octave = math.log(port.lowpass) / _LOG_2 if port.lowpass < LOWPASS_OFF_HZ else _OPEN_LOWPASS
    return has_changed


@kernel
def make_room(mixer: Mixer, run: Run, wave: Wave, time: float) -> int:
    """Stop the wave's oldest voice if there are too many. Return the slot for a new one, or -1."""
    count = lasting = own = held = 0
    note = oldest = run.notes
    while note:
        count += 1
        lasting += note.stops > time
        if note.wave == wave:
            held |= 1 << note.slot
            if note.stops > time:
                oldest, own = note, own + 1
        note = note.next
    wiring = run.wiring
    if lasting >= MOST_VOICES and not wiring.has_flooded:
        index = 0
        while wiring.waves[index] != wave:
            index += 1
        wiring.has_flooded = report(mixer, Report.FLOODED, wiring, mixer.now, index)
    # One slot is kept for the voice that fades out.
    if own and (lasting >= MOST_VOICES or own == wave.slots - 1):
        if oldest.item.voice:
            tell(mixer, oldest.item.voice, Change.KILL, Cause.GRAPH, 0)
        stop_note(mixer, run, oldest, time)
        mixer.stolen += 1
    elif lasting >= MOST_VOICES:
        return -1
    if count >= _MOST_NOTES or not workshop_of(mixer).free_notes:
        return -1
    for _ in range(wave.slots):
        wave.next_slot = (wave.next_slot + 1) % wave.slots
        if not held >> wave.next_slot & 1:
            return wave.next_slot
    return -1 if wave.slots else 0


@kernel
def draw_levels(note: Note, template: Template, seed: int) -> None:
    node = note.node
    own = node.own
    own[_GAIN], own[_PITCH], own[_PAN] = 1.0, 0.0, 0.0
    own[_LOWPASS], own[_HIGHPASS] = _OPEN_LOWPASS, _OPEN_HIGHPASS
    for index in range(template.spread_count):
        spread = template.spreads[index]
        value = spread.low + (spread.high - spread.low) * draw(seed, 2 + index)
        combine(own, spread.level, 10.0 ** (value / 20.0) if spread.level == _GAIN else value)
    note.gain, note.pitch, note.lowpass = own[_GAIN], own[_PITCH], own[_LOWPASS]
    node.parent, node.stops = template.node, 0


@kernel
def seed_of(wave: Wave) -> int:
    """Return the seed of the wave's next start."""
    return int(draw(wave.seed, wave.starts) * ONE) * ONE + wave.seed


@kernel
def add_note(mixer: Mixer, run: Run, wave: Wave, time: float, loops: bool, rises: float) -> None:
    slot, seed, port = make_room(mixer, run, wave, time), seed_of(wave), wave.port
    if slot < 0:
        mixer.stolen += 1
        return
    template = pick(wave.template, seed, True)
    wave.starts += 1
    port.duration = template.seconds
    if not template.items:
        return

    workshop = workshop_of(mixer)
    note = workshop.free_notes
    workshop.free_notes, note.next, run.notes = note.next, run.notes, note
    workshop.notes_in_use += 1
    port.voices += 1
    run.wiring.users += 2
    note.origin = note.wiring = run.wiring
    note.wave, note.template, note.slot, note.number = wave, template, slot, wave.starts
    delay = template.delay_low + (template.delay_high - template.delay_low) * draw(seed, 0)
    note.begins = time + math.floor(port.delay * mixer.sample_rate + delay + 0.5)
    note.is_waiting, note.stops, note.rises, note.skipped = True, math.inf, rises, 0.0
    run.next_start = min(run.next_start, note.begins)

    note.item = template.items[slot].to
    if not wave.slots:
        copy(note.copy, note.item)
        note.item = note.copy
    item = note.item
    item.node, item.template, item.has_angle = note.node, template, port.has_angle
    item.repeats = -1 if loops else template.repeats
    if template.skip_high:
        skip = template.skip_low + (template.skip_high - template.skip_low) * draw(seed, 1)
        item.position = min(int(skip + 0.5), item.span.frames - 1)
    draw_levels(note, template, seed)
    note.gain *= port.start_gain
    level_note(mixer, note)


@kernel
def start_item(mixer: Mixer, run: Run, item: Item, time: float, rises: float) -> bool:
    """Start a voice if `time` is in this slice. Return whether it has to wait no longer."""
    offset = offset_of(mixer, run.track, time)
    if offset >= mixer.frames:
        run.next_start = min(run.next_start, time)
        return False
    if has_room(mixer) and offset < run.track.cutoff:
        start_voice(mixer, run.track, item, offset, rises)
    return True


@kernel
def start_due_voices(mixer: Mixer, run: Run) -> None:
    run.next_start = math.inf
    if run.signal_start < math.inf and start_item(mixer, run, run.wiring.signal, run.signal_start, 0.0):
        run.signal_start = math.inf
    note = run.notes
    while note:
        run.track.overshoot = note.skipped
        if note.is_waiting and start_item(mixer, run, note.item, note.begins, note.rises):
            note.is_waiting, voice = False, voice_of(note.item)
            if note.stops < math.inf:
                stop_item(mixer, run, note.item, note.stops)
            if voice and note.template.reports and not mixer.first_unsent:
                frames = frames_left(voice) * ONE / voice.step_target
                stage(mixer, Report.BEGUN, note.template, mixer.now + voice.offset, frames)
        note = note.next
    run.track.overshoot = 0.0


@kernel
def follow_wave(mixer: Mixer, run: Run, wave: Wave, time: float) -> None:
    """Do what the port asks after the step that begins at `time`."""
    port = wave.port
    has_changed, starts_first = read_levels(wave), port.start <= port.stop
    for turn in range(2):
        if port.start and starts_first == (turn == 0):
            add_note(mixer, run, wave, time + (port.start - 1), port.loop, 0.0)
        note = run.notes
        while note and (has_changed if turn else port.stop > 0):
            if note.wave == wave and turn:
                level_note(mixer, note)
            elif note.wave == wave:
                stop_note(mixer, run, note, time + (port.stop - 1))
            note = note.next

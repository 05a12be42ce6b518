"""Steps the graphs that play: fills their ports, calls their programs, and acts on the results.

A graph's steps count from its own first frame. Each is taken at the start of the round in which it
begins, so neither the block size nor the order of the graphs changes what they hear of each other.
"""

import math
from typing import Any

from llvmlite import ir

from akpy.mixer.kernels.clocks import let_go, offset_of, time_at
from akpy.mixer.kernels.dialect import kernel, primitive
from akpy.mixer.kernels.graphs.notes import (
    follow_wave,
    report,
    seed_of,
    start_due_voices,
    stop_item,
    stop_note,
    sweep_notes,
    workshop_of,
)
from akpy.mixer.kernels.graphs.picking import pick
from akpy.mixer.kernels.ramps import curve_at
from akpy.mixer.kernels.transport import cancel
from akpy.mixer.kernels.tree import read_cell
from akpy.mixer.kernels.vectors import load, prefetch, splat, store
from akpy.mixer.kernels.voices import voice_of
from akpy.mixer.layout import NULL, Ptr
from akpy.mixer.ports import STEP, GraphHeader
from akpy.mixer.protocol import Report
from akpy.mixer.runs import SIGNAL_FRAMES, Copy, Run, Wiring, Workshop
from akpy.mixer.state import LANES, Mixer

#: A gain or a sample below this, which is -96 dB, is silence.
_SILENCE = 1.6e-5


def _call(builder: Any, function: Any, header: Any) -> Any:
    kind = ir.FunctionType(ir.VoidType(), [header.type])
    return builder.call(builder.bitcast(function, kind.as_pointer()), [header])


@primitive(_call)
def call_program(function: Any, header: GraphHeader) -> None:
    """Take one step."""


@kernel
def copy_words(target: Ptr[int], source: Ptr[int], words: int) -> None:
    for index in range(words):
        target[index] = source[index]


@kernel
def make_copies(copies: Ptr[Copy], count: int) -> None:
    for index in range(count):
        copy_words(copies[index].target, copies[index].source, copies[index].words)


@kernel
def foresee_durations(wiring: Wiring) -> None:
    for index in range(wiring.wave_count):
        wave = wiring.waves[index]
        if not wave.starts:
            wave.port.duration = pick(wave.template, seed_of(wave), False).seconds


@kernel
def end_run(mixer: Mixer, run: Run, offset: int) -> None:
    """Take no more steps. The track ends with its last voice."""
    if not run.is_running:
        return
    workshop = workshop_of(mixer)
    run.is_running = False
    if run.previous:
        run.previous.next = run.next
    else:
        workshop.first = run.next
    if run.next:
        run.next.previous = run.previous
    else:
        workshop.last = run.previous
    let_go(mixer, run.track, offset)


@kernel
def free_notes(mixer: Mixer, run: Run) -> None:
    """Only once the track has ended."""
    note = run.notes
    while note:
        note.is_waiting = False
        note = note.next
    sweep_notes(mixer, run)


@kernel
def fill_ports(mixer: Mixer, run: Run, frame: int) -> None:
    wiring, header = run.wiring, run.wiring.header
    header.time_scale = workshop_of(mixer).time_scale.ramp.end
    if run.is_stop_due and run.stop_frame < frame + STEP:
        header.on_stop = max(run.stop_frame - frame, 0) + 1
        run.is_stop_due, run.is_stopped = False, True
    for index in range(wiring.reading_count):
        reading = wiring.readings[index]
        value = read_cell(mixer, reading.cell, frame)
        if reading.is_trigger:
            reading.port.value, reading.seen = value > reading.seen, value
        elif not math.isnan(value):
            reading.port.value = curve_at(reading.curve, value, value)
    make_copies(wiring.walls, wiring.wall_count)
    this_round = mixer.now // STEP
    for index in range(wiring.receive_count):
        message = wiring.receives[index]
        if message.topic.rounds[this_round & 1] == this_round + 1:
            message.port.trigger, message.port.value = 1, message.topic.values[this_round & 1]


@kernel
def pass_on_messages(mixer: Mixer, wiring: Wiring, frame: int) -> None:
    """Of the values that are sent under one name in one round, the greatest is received."""
    next_round = mixer.now // STEP + 1
    for index in range(wiring.send_count):
        port, topic, side = wiring.sends[index].port, wiring.sends[index].topic, next_round & 1
        if port.trigger and (topic.rounds[side] != next_round + 1 or port.value > topic.values[side]):
            topic.rounds[side], topic.values[side] = next_round + 1, port.value
    for index in range(wiring.post_count):
        if wiring.posts[index].port.trigger:
            report(mixer, Report.POSTED, wiring, frame + wiring.posts[index].port.trigger - 1, index)


@kernel
def write_signal(run: Run, time: float) -> None:
    """After a break, start from the last sample, and let the difference run out over the step."""
    wiring = run.wiring
    if not run.has_signal:
        run.has_signal = True
        run.signal_start, run.next_start = time, min(run.next_start, time)
    target, run.written = wiring.signal.span.floats + run.written, (run.written + STEP) % SIGNAL_FRAMES
    is_made = bool(wiring.audio) and not wiring.header.is_virtual
    run.zeros = 0 if is_made or run.last_sample else run.zeros + STEP
    if run.zeros > SIGNAL_FRAMES:
        return
    for frame in range(0, STEP, LANES):
        store(target + frame, load(wiring.audio.samples + frame) if is_made else splat(0.0))
    if run.is_broken or not is_made:
        jump = run.last_sample - target[0]
        for frame in range(STEP):
            target[frame] += jump * (1.0 - frame / STEP)
    run.last_sample, run.is_broken = target[STEP - 1] if is_made else 0.0, not is_made


@kernel
def is_silent(run: Run) -> bool:
    note = run.notes
    while note and (not note.wave or note.wave.gain < _SILENCE):
        note = note.next
    for frame in range(STEP if run.has_signal else 0):
        if abs(run.wiring.signal.span.floats[(run.written - STEP) % SIGNAL_FRAMES + frame]) >= _SILENCE:
            return False
    return not note


@kernel
def fade_out(mixer: Mixer, run: Run, time: float) -> None:
    run.is_done = True
    note = run.notes
    while note:
        stop_note(mixer, run, note, time)
        note = note.next
    if run.has_signal:
        run.signal_start = math.inf
        stop_item(mixer, run, run.wiring.signal, time)


@kernel
def take_step(mixer: Mixer, run: Run) -> None:
    wiring, header, time = run.wiring, run.wiring.header, run.next_step
    offset = offset_of(mixer, run.track, time)
    run.next_step += STEP
    if run.notes:
        sweep_notes(mixer, run)
    if run.has_signal:
        voice = voice_of(wiring.signal)
        header.is_virtual = bool(voice) and not (bool(voice.strip) or voice.is_granted or voice.fresh)
    fill_ports(mixer, run, mixer.now + offset)
    call_program(wiring.step, header)

    if header.fault and not wiring.has_faulted:
        wiring.has_faulted = report(mixer, Report.FAULTY, wiring, mixer.now, header.fault)
    if wiring.signal:
        write_signal(run, time)
    if not run.is_done:
        pass_on_messages(mixer, wiring, mixer.now + offset)
        for index in range(wiring.wave_count):
            wave = wiring.waves[index]
            if wave.port.voices or wave.port.start:
                follow_wave(mixer, run, wave, time)
        if header.done if wiring.has_done else run.is_stopped and is_silent(run):
            fade_out(mixer, run, time)
    # It lasts into a second round, so that no container can spin on it.
    if run.is_done and run.track.busy == 1 and run.next_start >= time and header.steps > 1:
        end_run(mixer, run, 0)


@kernel
def advance(mixer: Mixer, run: Run) -> None:
    track = run.track
    if not track.frozen and track.cutoff > 0:
        end_of_round = time_at(mixer, track, STEP - mixer.now % STEP)
        while run.next_step < end_of_round and run.is_running:
            take_step(mixer, run)
        if run.next_start < end_of_round and run.is_running:
            start_due_voices(mixer, run)
    if track.cutoff <= mixer.frames:
        end_run(mixer, run, track.cutoff)


@kernel
def launch(mixer: Mixer, run: Run, offset: int) -> None:
    workshop, track = workshop_of(mixer), run.track
    if run.is_stop_due and run.stop_frame <= mixer.now + offset:
        cancel(mixer, track)
        return
    track.busy += 1
    run.is_running, run.next_step = True, time_at(mixer, track, offset)
    run.next_start = run.signal_start = math.inf
    run.previous = workshop.last
    if run.previous:
        run.previous.next = run
    else:
        workshop.first = run
    workshop.last, run.next = run, NULL
    while track:
        track.heard = True
        track = track.parent
    foresee_durations(run.wiring)
    # The end of a voice has launched it, and the others' turn in this slice is over.
    if workshop.stepped_until > mixer.now:
        advance(mixer, run)


@kernel
def run_graphs(mixer: Mixer, workshop: Workshop) -> None:
    run = workshop.first
    while run:
        following = run.next
        if following:
            prefetch(following.next, 1)
            prefetch(following.wiring, 1)
        advance(mixer, run)
        run = following
    workshop.stepped_until = mixer.now + mixer.frames

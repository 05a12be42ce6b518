"""Carries out the commands for graphs."""

import math

from akpy.mixer.kernels.balance import assess_buses
from akpy.mixer.kernels.clocks import time_at
from akpy.mixer.kernels.dialect import copy, kernel
from akpy.mixer.kernels.graphs.notes import (
    add_note,
    leave_wiring,
    level_note,
    read_levels,
    stop_note,
    workshop_of,
)
from akpy.mixer.kernels.graphs.running import foresee_durations, make_copies
from akpy.mixer.layout import NULL
from akpy.mixer.protocol import Command, Op
from akpy.mixer.records import Item, Phase
from akpy.mixer.runs import Note, Run, Wiring
from akpy.mixer.state import Mixer


@kernel
def wind_down(mixer: Mixer, run: Run, frame: int) -> None:
    if not run.is_stopped and not (run.is_stop_due and run.stop_frame < frame):
        run.is_stop_due, run.stop_frame = True, max(frame, mixer.now)


@kernel
def reroute(item: Item, like: Item) -> None:
    item.route = like.route


@kernel
def carry_place(note: Note, old: Item) -> None:
    """Have a note start at the time of its file that `old` has reached."""
    item = note.item
    start = (item.span.origin + item.position) / item.clip.ratio
    note.skipped = max(old.playhead / old.clip.ratio - start, 0.0)


@kernel
def carry_note(mixer: Mixer, run: Run, note: Note, time: float) -> None:
    """Hand a note to the new wave. If that plays other audio, a loop gives way to it in a crossfade."""
    wave, template = note.wave.successor, note.template.successor
    note.wave = NULL
    if not wave or (not template and note.item.repeats < 0):
        is_lasting = note.stops == math.inf and (note.is_waiting or note.item.voice_count > 0)
        stop_note(mixer, run, note, time)
        if wave and is_lasting:
            wave.port.delay = 0.0
            newest = run.notes
            add_note(mixer, run, wave, max(time, note.begins), wave.port.loop, mixer.declick)
            # A stream has only its start at hand.
            if run.notes != newest and not note.is_waiting and not run.notes.item.span.pages:
                carry_place(run.notes, note.item)
        return
    if template:
        run.wiring.users += 1
        leave_wiring(mixer, note.wiring)
        note.wiring, note.template, note.node.parent = run.wiring, template, template.node
        note.item.template = template
        reroute(note.item, template.items[0].to)
    note.wave = wave
    wave.port.voices += 1
    level_note(mixer, note)


@kernel
def rewire(mixer: Mixer, run: Run, wiring: Wiring) -> None:
    # Its voices are assessed at once, and may have moved to a bus that is new.
    assess_buses(mixer)
    old, run.wiring = run.wiring, wiring
    make_copies(wiring.carried, wiring.carried_count)
    header = wiring.header
    header.on_start, header.steps = old.header.on_start, old.header.steps
    run.is_broken |= run.is_running and wiring.is_edited
    for index in range(old.wave_count):
        wave = old.waves[index].successor
        if wave and not header.on_start:
            has_angle = wave.port.has_angle
            copy(wave.port, old.waves[index].port)
            wave.starts, wave.port.voices, wave.port.has_angle = old.waves[index].starts, 0, has_angle
            read_levels(wave)
    note = run.notes
    while note:
        if note.wave:
            carry_note(mixer, run, note, time_at(mixer, run.track, 0))
        note = note.next
    foresee_durations(wiring)
    leave_wiring(mixer, old)


@kernel
def command_run(mixer: Mixer, run: Run, command: Command) -> None:
    if run.track.phase == Phase.ENDED:
        return
    if command.op == Op.WIND_DOWN:
        wind_down(mixer, run, command.frame)
    else:
        rewire(mixer, run, command.other)


@kernel
def add_notes(mixer: Mixer, first: Note, last: Note) -> None:
    workshop = workshop_of(mixer)
    last.next, workshop.free_notes = workshop.free_notes, first


@kernel
def command_graph(mixer: Mixer, command: Command) -> None:
    if command.op == Op.ADD_NOTES:
        add_notes(mixer, command.other, command.target)
    else:
        command_run(mixer, command.target, command)

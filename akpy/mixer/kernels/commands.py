"""Carries out batches of commands."""

from typing import Any

from akpy.mixer.kernels.clocks import set_pace, watch
from akpy.mixer.kernels.dialect import kernel
from akpy.mixer.kernels.geometry import SEND, move_emitter, move_emitters
from akpy.mixer.kernels.graphs.commands import command_graph
from akpy.mixer.kernels.limits import stop_voice
from akpy.mixer.kernels.modulators import release_envelope
from akpy.mixer.kernels.rings import next_batch, notify
from akpy.mixer.kernels.scheduler import begin
from akpy.mixer.kernels.swapping import swap
from akpy.mixer.kernels.transport import cancel, pause, resume, stop_at
from akpy.mixer.kernels.tree import glide
from akpy.mixer.kernels.voices import break_loop, grow, seek, voice_of
from akpy.mixer.layout import NULL, Ptr
from akpy.mixer.levels import Cell, Node, Term
from akpy.mixer.protocol import Command, Op, Report
from akpy.mixer.records import Item, Page, Phase, Track
from akpy.mixer.routes import Bus
from akpy.mixer.space import Emitter
from akpy.mixer.state import Mixer, Voice


@kernel
def begin_after(mixer: Mixer, track: Track, leader: Track) -> None:
    if leader and leader.phase != Phase.ENDED:
        track.leader = leader
        track.next_follower = leader.first_follower
        leader.first_follower = track
    else:
        begin(mixer, track, 0)


@kernel
def stop_following(mixer: Mixer, track: Track) -> None:
    """Begin a cancelled follower now, so that it ends now."""
    leader = track.leader
    if leader.first_follower == track:
        leader.first_follower = track.next_follower
    else:
        earlier = leader.first_follower
        while earlier.next_follower != track:
            earlier = earlier.next_follower
        earlier.next_follower = track.next_follower
    begin(mixer, track, 0)


@kernel
def drop(mixer: Mixer, item: Item) -> None:
    if item.reports:
        notify(mixer, item.last_notice, Report.DROPPED, item, mixer.now, 0.0)


@kernel
def queue(mixer: Mixer, track: Track, item: Item) -> None:
    if item.ordinal < track.next_ordinal:
        drop(mixer, item)
        return
    if track.head:
        # A track that Python made with an item has no tail yet.
        tail = track.tail if track.tail else track.head
        tail.next = item
    else:
        track.head = item
    track.tail = item


@kernel
def cut(mixer: Mixer, track: Track, ordinal: int) -> None:
    item = track.head
    if item and item.ordinal < ordinal:
        while item.next and item.next.ordinal < ordinal:
            item = item.next
        track.tail = item
        item = item.next
        track.tail.next = NULL
    else:
        track.head = NULL
    while item:
        drop(mixer, item)
        item = item.next


@kernel
def command_track(mixer: Mixer, track: Track, command: Command) -> None:
    if track.phase == Phase.ENDED:
        return
    op = command.op
    if op == Op.BEGIN:
        begin_after(mixer, track, command.other)
    elif op == Op.QUEUE:
        queue(mixer, track, command.other)
    elif op == Op.CUT:
        cut(mixer, track, command.count)
    elif op == Op.CLOSE:
        track.open = command.count != 0
    elif op == Op.STOP:
        stop_at(mixer, track, command.frame, command.count, command.other)
    elif op == Op.WITHDRAW:
        if not track.heard:
            cancel(mixer, track)
    elif op == Op.PAUSE:
        pause(mixer, track, command.frame, command.count, command.other)
    elif op == Op.RESUME:
        resume(mixer, track, command.frame, command.count, command.other)
    elif op == Op.SPEED:
        set_pace(mixer, track, command.value, track.frozen)
    elif op == Op.LEAVE:
        track.leave_at, track.leave_frames, track.leave_shape = command.value, command.count, command.other

    if track.leader and track.stopping:
        stop_following(mixer, track)
    if track.phase == Phase.RUNNING:
        watch(mixer, track)


@kernel
def reassess(mixer: Mixer, voice: Voice) -> None:
    if voice:
        voice.stamp = -1
        mixer.stirred += 1


@kernel
def command_item(mixer: Mixer, item: Item, command: Command) -> None:
    """The item may be queued, playing in a voice, or over."""
    op, voice = command.op, voice_of(item)
    if op == Op.REBIND:
        item.node = command.other
        reassess(mixer, voice)
    elif op == Op.REROUTE:
        item.route = command.other
        mixer.is_contested = True
        reassess(mixer, voice)
    elif op == Op.SWAP:
        swap(mixer, item, command.other, command.count != 0)
    elif op == Op.BREAK:
        item.repeats = 0
        if voice:
            break_loop(voice)
    elif op == Op.SEEK:
        if voice:
            seek(mixer, voice, command.other, command.frame, command.count)
        else:
            item.span = command.other
            item.position = command.frame
            item.repeats = command.count
    elif voice:
        stop_voice(mixer, voice, command.frame, command.count, command.other)
    elif item.voice_count == 0:
        # If it has yet to start, it becomes a rest, which its span tells from a true one.
        item.clip = NULL


@kernel
def unset(cell: Cell) -> None:
    cell.is_set = False


@kernel
def set_terms(node: Node, terms: Ptr[Term], count: int) -> None:
    node.terms, node.term_count = terms, count
    node.checked = 0


@kernel
def store_in(emitter: Emitter, slot: int, value: float, bus: Bus) -> None:
    emitter.values[slot] = value
    if slot >= SEND:
        emitter.send_buses[slot - SEND].to = bus
    emitter.revision += 1


@kernel
def slide(bus: Bus, value: float) -> None:
    bus.slider = value


@kernel
def as_floats(memory: Any) -> Ptr[float]:
    return memory  # type: ignore[no-any-return]


@kernel
def place_in(command: Any) -> Ptr[float]:
    return as_floats(command) + 2


@kernel
def as_words(memory: Any) -> Ptr[int]:
    return memory  # type: ignore[no-any-return]


@kernel
def command_levels(mixer: Mixer, command: Command) -> None:
    op, target = command.op, command.target
    mixer.stirred += 1
    if op == Op.GLIDE:
        glide(mixer, target, command.value, command.frame, command.count, command.other)
    elif op == Op.UNSET:
        unset(target)
    elif op == Op.SET_TERMS:
        set_terms(target, command.other, command.count)
    elif op == Op.RELEASE:
        release_envelope(mixer, target, command.frame)
    elif op == Op.MOVE:
        move_emitters(mixer, target)
    elif op == Op.PLACE:
        move_emitter(mixer, target, place_in(command), NULL)
    elif op == Op.PATCH:
        as_words(target)[command.count] = as_words(command)[2]
    elif op == Op.STORE:
        store_in(target, command.count, command.value, command.other)
    else:
        slide(target, command.value)


@kernel
def fill(page: Page, command: Command) -> None:
    page.samples, page.stride, page.is_lost = command.other, command.count, command.value != 0.0


@kernel
def take_batches(mixer: Mixer, budget: int) -> None:
    """Run whole batches until `budget` commands have been run. Call it only between blocks."""
    while budget > 0:
        batch = next_batch(mixer)
        if not batch:
            return
        for index in range(batch.count):
            command = batch.commands[index]
            if command.op == Op.GROW:
                grow(mixer, command.target)
            elif command.op == Op.PAGE:
                fill(command.target, command)
            elif command.op >= Op.WIND_DOWN:
                command_graph(mixer, command)
            elif command.op >= Op.GLIDE:
                command_levels(mixer, command)
            elif command.op >= Op.STOP_ITEM:
                command_item(mixer, command.target, command)
            else:
                command_track(mixer, command.target, command)
        budget -= batch.count + 1
        notify(mixer, batch.notice, Report.APPLIED, batch, mixer.now, 0.0)

"""Adds channels into buses, buses into their parents, and the master into the block."""

from akpy.mixer.kernels.dialect import kernel
from akpy.mixer.kernels.effects.chain import run_chain
from akpy.mixer.kernels.metering import meter_bus
from akpy.mixer.kernels.tree import gain_of, refresh
from akpy.mixer.kernels.vectors import counting, load, splat, store
from akpy.mixer.layout import Ptr, f32
from akpy.mixer.levels import Node
from akpy.mixer.routes import Bus
from akpy.mixer.state import LANES, ROW, Channel, Mixer, Outlet

_HUGE = 1e30


@kernel
def bus_at(mixer: Mixer, index: int) -> Bus:
    return mixer.buses[index].to  # type: ignore[no-any-return]


@kernel
def clear(row: Ptr[f32], frames: int) -> None:
    for frame in range(0, frames, LANES):
        store(row + frame, splat(0.0))


@kernel
def add_scaled(target: Ptr[f32], source: Ptr[f32], frames: int, start: float, end: float) -> None:
    """Add `source` with a gain that moves from `start`, to reach `end` on the last frame."""
    if start == end:
        gain = splat(end)
        for frame in range(0, frames, LANES):
            store(target + frame, load(target + frame) + load(source + frame) * gain)
        return
    slope = (end - start) / frames
    gain = splat(start) + counting() * splat(slope)
    for frame in range(0, frames, LANES):
        store(target + frame, load(target + frame) + load(source + frame) * gain)
        gain += splat(slope * LANES)


@kernel
def add_to_stereo(target: Ptr[f32], source: Ptr[f32], frames: int, left: f32, right: f32) -> None:
    for frame in range(0, frames, LANES):
        samples = load(source + frame)
        store(target + frame, load(target + frame) + samples * splat(left))
        store(target + (ROW + frame), load(target + (ROW + frame)) + samples * splat(right))


@kernel
def open_bus(mixer: Mixer, bus: Bus) -> None:
    """Clear a bus when it is first fed in a slice, so that an idle one costs nothing."""
    if not bus.used:
        bus.used = True
        for output in range(mixer.channels):
            clear(bus.buffer + output * ROW, mixer.frames)


@kernel
def share_of(mixer: Mixer, settling: int) -> float:
    """Return how much of the way to a target this slice covers, with `settling` frames to go."""
    return mixer.frames / max(settling, mixer.frames) if settling else 0.0


@kernel
def towards(value: float, target: float, share: float) -> float:
    return target if share == 1.0 else value + (target - value) * share


@kernel
def mix_channel(mixer: Mixer, outlet: Outlet, channel: Channel, row: Ptr[f32], share: float) -> None:
    bus, frames = outlet.bus, mixer.frames
    open_bus(mixer, bus)
    if mixer.channels == 2 and not share:
        add_to_stereo(bus.buffer, row, frames, channel.gain[0] * outlet.gain, channel.gain[1] * outlet.gain)
        return
    level = towards(outlet.gain, outlet.target, share)
    for output in range(mixer.channels):
        start = channel.gain[output] * outlet.gain
        end = towards(channel.gain[output], channel.target[output], share) * level
        if start != 0.0 or end != 0.0:
            add_scaled(bus.buffer + output * ROW, row, frames, start, end)


@kernel
def feed(mixer: Mixer, target: Bus, source: Bus, start: float, end: float) -> None:
    open_bus(mixer, target)
    for output in range(mixer.channels):
        add_scaled(target.buffer + output * ROW, source.buffer + output * ROW, mixer.frames, start, end)


@kernel
def sliders_passed(bus: Bus, target: Bus) -> float:
    """Return the gain of the player's sliders, from `bus` up, that a send to `target` would slip past."""
    gain = 1.0
    while bus and bus.slid != 1.0:
        other = target
        while other and other != bus:
            other = other.parent
        if other:
            break
        gain *= bus.slider
        bus = bus.parent
    return gain


@kernel
def dry_gain(mixer: Mixer, node: Node) -> float:
    if not node:
        return 1.0
    refresh(mixer, node)
    return gain_of(node)


@kernel
def finish_bus(mixer: Mixer, bus: Bus) -> float:
    """Run the bus's effects, move its gain and feed its sends. Return the gain at the start of the slice."""
    if bus.chain:
        run_chain(mixer, bus.chain, bus.buffer)
    refresh(mixer, bus.node)
    target = 0.0 if bus.is_muted else gain_of(bus.node) * bus.slider
    has_changed = target != bus.target
    for index in range(bus.send_count):
        send = bus.sends[index]
        refresh(mixer, send.node)
        level = gain_of(send.node) * sliders_passed(bus.parent, send.bus)
        has_changed |= level != send.target
        send.target = level
        send.gain = send.gain if bus.was_used else send.target
    bus.target = target
    if not bus.was_used:
        bus.gain, bus.settling = target, 0
    elif has_changed:
        bus.settling = mixer.declick

    start, share = bus.gain, share_of(mixer, bus.settling)
    bus.gain = towards(start, target, share)
    bus.settling = max(bus.settling - mixer.frames, 0)
    for index in range(bus.send_count):
        send = bus.sends[index]
        level = towards(send.gain, send.target, share)
        feed(mixer, send.bus, bus, start * send.gain, bus.gain * level)
        send.gain = level
    return start


@kernel
def feed_parent(mixer: Mixer, bus: Bus, start: float) -> None:
    step = mixer.frames / mixer.declick
    before = bus.withheld if bus.was_used else bus.is_withheld
    bus.withheld = min(before + step, 1.0) if bus.is_withheld else max(before - step, 0.0)
    dry, target = bus.dry, dry_gain(mixer, bus.dry.node)
    if not bus.was_used:
        dry.gain = target
    elif target != dry.target:
        bus.dry_settling = mixer.declick
    start *= dry.gain * (1.0 - before)
    dry.gain, dry.target = towards(dry.gain, target, share_of(mixer, bus.dry_settling)), target
    bus.dry_settling = max(bus.dry_settling - mixer.frames, 0)
    feed(mixer, bus.parent, bus, start, bus.gain * dry.gain * (1.0 - bus.withheld))


@kernel
def write_master(mixer: Mixer, target: Ptr[f32]) -> None:
    master = bus_at(mixer, 0)
    frames, channels = mixer.frames, mixer.channels
    if not master.used:
        clear(target, frames * channels)
        return
    start = finish_bus(mixer, master)
    row = mixer.rows
    clipped = 0
    for output in range(channels):
        clear(row, frames)
        add_scaled(row, master.buffer + output * ROW, frames, start, master.gain)
        for frame in range(frames):
            size = abs(row[frame])
            clipped += not size <= 1.0
            row[frame] = row[frame] if size < _HUGE else 0.0
        for frame in range(frames):
            target[frame * channels + output] = row[frame]
    mixer.clipped += clipped


@kernel
def mix_buses(mixer: Mixer, target: Ptr[f32]) -> None:
    for index in range(mixer.bus_count - 1, -1, -1):
        bus = bus_at(mixer, index)
        if bus.chain and bus.chain.is_awake:
            open_bus(mixer, bus)
        if index == 0:
            write_master(mixer, target)
        elif bus.used:
            start = finish_bus(mixer, bus)
            if mixer.taps.levels:
                meter_bus(mixer, bus, start)
            feed_parent(mixer, bus, start)
        bus.was_used = bus.used
        bus.used = False

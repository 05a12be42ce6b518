"""The property tree: cells feed the terms of nodes, and nodes build on their parents."""

from akpy.mixer.kernels.dialect import kernel
from akpy.mixer.kernels.geometry import measure
from akpy.mixer.kernels.modulators import modulate
from akpy.mixer.kernels.ramps import aim, curve_at, value_at
from akpy.mixer.layout import NULL, Ptr
from akpy.mixer.levels import LEVELS, SILENCE_DB, Cell, Level, Node, Term
from akpy.mixer.state import Mixer

_SILENCE = 10 ** (SILENCE_DB / 20) * (1 + 1e-9)


@kernel
def stir(mixer: Mixer, until: int) -> None:
    """Have nodes look at their cells in every slice up to the one that reaches `until`."""
    mixer.moving_until = max(mixer.moving_until, until)


@kernel
def read_cell(mixer: Mixer, cell: Cell, frame: int) -> float:
    while not cell.is_set:
        cell = cell.fallback
    if cell.modulator:
        stir(mixer, mixer.now + mixer.frames)
        return modulate(mixer, cell.modulator)
    if cell.emitter:
        return max(cell.low, min(measure(mixer.listener, cell.emitter, cell.measure), cell.high))
    return value_at(cell.ramp, frame)


@kernel
def glide(mixer: Mixer, cell: Cell, value: float, frame: int, frames: int, shape: Ptr[float]) -> None:
    begins = max(frame, mixer.now)
    aim(cell.ramp, read_cell(mixer, cell, begins), value, begins, frames, shape)
    cell.is_set = True
    stir(mixer, begins + frames)


@kernel
def evaluate(term: Term, x: float) -> float:
    if term.in_decibels:
        return 0.0 if x <= SILENCE_DB else float(10.0 ** (x / 20.0))
    return curve_at(term.curve, x, x)


@kernel
def combine(levels: Ptr[float], level: int, value: float) -> None:
    if level == Level.GAIN:
        levels[level] *= value
    elif level == Level.LOWPASS:
        levels[level] = min(levels[level], value)
    elif level == Level.HIGHPASS:
        levels[level] = max(levels[level], value)
    else:
        levels[level] += value


@kernel
def recompute(mixer: Mixer, node: Node) -> None:
    """Bring `node` up to date, given that its parent is."""
    is_new = node.checked == 0
    changed = is_new
    for index in range(node.term_count):
        term = node.terms[index]
        # Voices ramp to these levels over the slice, so they are the levels of its last frame.
        x = read_cell(mixer, term.cell, mixer.now + mixer.frames - 1)
        if term.cell.modulator:
            node.is_modulated = True
            node.stops = max(node.stops, term.cell.modulator.stops * term.cell.modulator.is_over)
        if is_new or x != term.input:
            term.input = x
            term.output = evaluate(term, x)
            changed = True
    parent = node.parent
    if parent:
        node.is_modulated |= parent.is_modulated
        node.stops = max(node.stops, parent.stops)
    if parent and parent.revision != node.parent_revision:
        node.parent_revision = parent.revision
        changed = True
    node.checked = mixer.stirred
    if not changed:
        return

    node.revision += 1
    for level in range(LEVELS):
        node.total[level] = node.own[level]
        if parent:
            combine(node.total, level, parent.total[level])
    for index in range(node.term_count):
        combine(node.total, node.terms[index].level, node.terms[index].output)


@kernel
def recompute_line(mixer: Mixer, node: Node) -> None:
    node.visitor = NULL
    while node.parent and node.parent.checked != mixer.stirred:
        node.parent.visitor = node
        node = node.parent
    while node:
        recompute(mixer, node)
        node = node.visitor


@kernel
def refresh(mixer: Mixer, node: Node) -> None:
    """Bring `node.total` up to date. While no cell moves, this is one comparison."""
    if node.checked != mixer.stirred:
        recompute_line(mixer, node)


@kernel
def gain_of(node: Node) -> float:
    gain = node.total[0]
    return min(gain, 1e6) if gain > _SILENCE else 0.0


@kernel
def gain_ratio_at(node: Node, frame: int) -> float:
    """Return the gain at a `frame` just past over the present one, as far as cells' ramps tell."""
    ratio = 1.0
    while node:
        for index in range(node.term_count):
            term = node.terms[index]
            cell = term.cell
            while not cell.is_set:
                cell = cell.fallback
            if term.level == Level.GAIN and term.output > 0.0 and not cell.modulator and not cell.emitter:
                x = cell.ramp.start if frame < cell.ramp.begins else value_at(cell.ramp, frame)
                ratio *= evaluate(term, x) / term.output
        node = node.parent
    return ratio

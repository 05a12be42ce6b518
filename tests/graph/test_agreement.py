"""Compiled graphs against the plain evaluation of the same nodes."""

import random
import sys

import pytest

from akpy.graph.checking import analyse
from akpy.graph.compiler.library import built_in_variants
from akpy.graph.pins import converts
from akpy.graph.program import Program
from akpy.graph.recording import columns_of
from akpy.graph.registry import built_in_nodes
from akpy.graph.signatures import SIDES, Subject
from akpy.mixer.ports import MessagePort, ValuePort, WallPort, WavePort
from akpy.model.curves import Point, Shape
from akpy.model.graphs import Constant, Type, Wire
from tests.graph.wiring import Instance, Wiring

VARIANTS = [
    variant
    for name, node in sorted(built_in_nodes().items())
    for variant in list(map(node.specialised, node.choices)) or [node]
    if name != "input"
]
CONTROL = [each for each in VARIANTS if not each.runs_per_frame]
PER_FRAME = [each for each in VARIANTS if each.runs_per_frame]
CONTROL_TYPES = (Type.NUMBER, Type.INTEGER, Type.BOOLEAN, Type.TRIGGER)


def random_constant(rng, kind):
    if kind in (Type.NUMBER, Type.SIGNAL):
        return Constant(
            rng.choice([0.0, 1.0, rng.uniform(-2, 2), rng.uniform(0, 0.03), rng.uniform(-900, 900)])
        )
    return Constant(rng.randint(-3, 5) if kind is Type.INTEGER else rng.randint(0, 1), kind)


def random_graph(rng, variants):
    """Wire one node of each variant, in a random order."""
    wiring = Wiring()
    wires = [
        (wiring.input(f"{kind.value}{number}", random_constant(rng, kind)), kind)
        for kind in CONTROL_TYPES
        for number in range(2)
    ]

    def source(kind, is_exact):
        fitting = [wire for wire, has in wires if has is kind or (converts(has, kind) and not is_exact)]
        return rng.choice(fitting) if fitting and rng.random() < 0.8 else random_constant(rng, kind)

    wires.append((wiring.add("noise"), Type.SIGNAL)) if any(
        each.runs_per_frame for each in variants
    ) else None
    for variant in rng.sample(variants, len(variants)):
        generic = [pin.name for pin in built_in_nodes()[variant.name].inputs if pin.type is None]
        pins = {
            pin.name: source(pin.type, is_exact=False)
            for pin in variant.inputs
            if pin.default is None or rng.random() < 0.7
        }
        if generic:
            kind = variant.input(generic[0]).type
            pins[generic[0]] = rng.choice([wire for wire, has in wires if has is kind])
        if variant.name == "delay":
            pins["initial"], pins["value"] = pins["value"], Wire(len(wiring.nodes) + 1, "value")
        subject = ["name"] * variant.subject.length if variant.subject else []
        xs = sorted(rng.uniform(-2, 2) for _ in range(5 * variant.takes_points))
        wire = wiring.add(
            variant.name,
            *([rng.choice(SIDES)] if variant.subject is Subject.SIDE else subject),
            points=[Point(x, rng.uniform(-1, 1), rng.choice(list(Shape))) for x in xs],
            real_time=rng.random() < 0.3,
            **pins,
        )
        if variant.name == "delay":
            condition = source(Type.BOOLEAN, is_exact=False)
            wiring.add("select", condition=condition, if_true=wire, if_false=source(kind, is_exact=True))
        wires += [(Wire(wire.node, pin.name), pin.type) for pin in variant.outputs]
    outputs = {f"out{number}": wire for number, (wire, _) in enumerate(rng.sample(wires, 5))}
    return wiring.graph(done=source(Type.BOOLEAN, is_exact=False), **outputs)


def disturb(instance, rng):
    """Fill all that the mixer may fill."""
    header = instance.header
    header.time_scale, header.seed = rng.choice([1.0, 1.0, 0.3, 0.0]), -12345
    header.on_stop, header.is_virtual = rng.choice([0, 0, 0, 77]), rng.random() < 0.2
    header.fault = 0
    for port in instance.program.ports:
        record = port.record.from_buffer(instance.memory, port.offset)
        if port.record is ValuePort:
            is_trigger = port.node.startswith("trigger")
            record.value = rng.choice(
                [0, 0, rng.randint(1, 256)] if is_trigger else [0, 1, rng.uniform(-5, 5)]
            )
        elif port.record is WallPort:
            record.present, record.distance, record.angle, record.material = True, rng.random(), 45.0, 7
        elif port.record is WavePort:
            record.voices, record.duration = rng.randint(0, 1), rng.random()
        elif port.record is MessagePort and port.kind == "receive":
            record.trigger, record.value = rng.choice([0, 9]), rng.random()


def check_agreement(seed, variants, steps):
    program = Program(random_graph(random.Random(seed), variants))
    plain, release, debug = (Instance(program, form) for form in ("plain", "release", "debug"))
    recording = program.record(1)
    for step in range(steps):
        for instance in (plain, release, debug):
            disturb(instance, random.Random(seed * 1000 + step))
            instance.header.recording = recording.address
            instance.step()
        assert bytes(release.memory) == bytes(plain.memory)
        assert bytes(debug.memory) == bytes(plain.memory)
        trace = recording.read()
        for result in columns_of(program.plan):
            name, expected = (
                f"{program.plan.calls[result.call].node.name}.{result.pin}",
                plain.results[result],
            )
            if program.plan.type_of(result) is Type.SIGNAL:
                expected = max(map(abs, expected))
            assert ":" in name or trace[name].tolist() == [expected], (step, name)


one_c_library = pytest.mark.skipif(
    sys.platform == "win32", reason="Python's exp and cos differ in the last bit"
)


@one_c_library
@pytest.mark.parametrize("seed", range(12))
def test_control_graphs_agree_to_the_bit(seed):
    check_agreement(seed, CONTROL, steps=12)


@one_c_library
@pytest.mark.parametrize("seed", range(4))
def test_graphs_with_signals_agree_to_the_bit(seed):
    check_agreement(seed, PER_FRAME + CONTROL[seed::4], steps=4)


def test_the_random_graphs_hold_every_compiled_variant():
    signatures = analyse(random_graph(random.Random(0), VARIANTS)).signatures
    assert set(built_in_variants()) - set(signatures) == set()

"""Each control node, compiled, against values that are worked out here."""

import math

import numpy as np
import pytest

from akpy import get_id
from akpy.graph.registry import known_nodes
from akpy.model.curves import Point, Shape
from akpy.model.graphs import Constant, Type, Wire
from tests.graph.wiring import NEVER, Instance, Wiring, pin

STEP = 256 / 48000
ALWAYS = Constant(1, Type.TRIGGER)


def run(kind, steps, fixed=None, output=None, setup=None, **inputs):
    """Feed one node. A dictionary is a trigger by step, and a list has a value for each step."""
    wiring = Wiring()
    pins = {
        name: wiring.input(name, NEVER if isinstance(each, dict) else each[0])
        for name, each in inputs.items()
    }
    wire = wiring.add(kind, **pins, **(fixed or {}))
    instance = Instance(wiring.graph(out=pin(wire, output) if output else wire))
    for name, value in (setup or {}).items():
        setattr(instance.header, name, value)
    return instance.run(steps, **inputs)["out"]


def frames_of(triggers):
    return [256 * step + trigger - 1 for step, trigger in enumerate(triggers) if trigger]


CASES = [
    ("add", (2, 3), 5),
    ("add", (2, 0.5), 2.5),
    ("subtract", (2.0, 3.5), -1.5),
    ("multiply", (-4, 3), -12),
    ("divide", (7, 2), 3.5),
    ("negate", (2.5,), -2.5),
    ("modulo", (-1, 3), 2),
    ("modulo", (7.5, 2.0), 1.5),
    ("power", (2.0, -3.0), 0.125),
    ("min", (2, -3), -3),
    ("max", (2.5, -3.0), 2.5),
    ("abs", (-3,), 3),
    ("clamp", (1.5,), 1.0),
    ("clamp", (-7, -2, 2), -2),
    ("floor", (-1.5,), -2),
    ("floor", (1e300,), 2**53),
    ("ceiling", (1.1,), 2),
    ("round", (2.5,), 3),
    ("sqrt", (2.25,), 1.5),
    ("exp", (1.0,), math.e),
    ("log", (math.e,), 1.0),
    ("sin", (math.pi / 6,), 0.5),
    ("cos", (math.pi / 3,), 0.5),
    ("map_range", (15.0, 10.0, 30.0, 100.0, 0.0), 75.0),
    ("map_range", (50.0, 10.0, 30.0), 1.0),
    ("blend", (10.0, 20.0, 0.25), 12.5),
    ("db_to_linear", (-20.0,), 0.1),
    ("db_to_linear", (-96.0,), 0.0),
    ("linear_to_db", (100.0,), 40.0),
    ("linear_to_db", (0.0,), -96.0),
    ("semitones_to_ratio", (-12.0,), 0.5),
    ("less", (1, 1), False),
    ("less_or_equal", (1, 1), True),
    ("greater", (1.5, 1), True),
    ("greater_or_equal", (0.5, 1), False),
    ("equal", (True, True), True),
    ("not_equal", (2, 2.0), False),
    ("and", (True, False), False),
    ("or", (True, False), True),
    ("xor", (True, True), False),
    ("not", (False,), True),
    ("select", (False, 1, 2.5), 2.5),
    ("select", (True, 1, 2), 1),
]


@pytest.mark.parametrize(("kind", "arguments", "expected"), CASES)
def test_a_formula(kind, arguments, expected):
    names = (each.name for each in known_nodes()[kind].inputs)
    (value,) = run(kind, 1, **{name: [each] for name, each in zip(names, arguments, strict=False)}).tolist()
    assert (type(value), value) == (type(expected), pytest.approx(expected, rel=1e-12))


def test_compare_gives_all_three_answers():
    answers = [
        run("compare", 3, {"b": 1.0}, name, a=[0.0, 1.0, 2.0]) for name in ("less", "equal", "greater")
    ]
    assert np.array_equal(answers, np.eye(3))


@pytest.mark.parametrize("shape", Shape)
def test_a_curve_follows_its_shape_and_holds_beyond_its_ends(shape):
    xs = np.linspace(-1, 7, 65).tolist()
    points = [Point(0, 5), Point(2, 10, shape), Point(6, -10)]
    expected = [
        np.interp(x, [0, 2], [5, 10]) if x < 2 else 10 - 20 * shape.progress((x - 2) / 4) if x < 6 else -10
        for x in xs
    ]
    assert run("curve", len(xs), {"points": points}, x=xs) == pytest.approx(expected, abs=1e-7)


def test_a_curve_can_jump_or_have_one_point():
    jump = [Point(0, 0), Point(1, 1), Point(1, 5), Point(2, 7)]
    assert run("curve", 3, {"points": jump}, x=[0.5, 1.0, 1.5]).tolist() == [0.5, 5, 6]
    assert run("curve", 2, {"points": [Point(1, 4)]}, x=[0.0, 2.0]).tolist() == [4, 4]


@pytest.mark.parametrize(("real_time", "speed"), [(False, 0.25), (True, 1)])
def test_slow_motion_slows_an_lfo_unless_it_keeps_real_time(real_time, speed):
    fixed = {"frequency": 3.0, "amplitude": 2.0, "offset": 1.0, "phase": 0.25, "real_time": real_time}
    expected = 1 + 2 * np.cos(2 * np.pi * 3 * speed * STEP * np.arange(400))
    assert run("sine_lfo", 400, fixed, setup={"time_scale": 0.25}) == pytest.approx(expected, abs=1e-8)


def test_time_adds_up_the_steps():
    assert run("time", 3, setup={"sample_rate": 25600}) == pytest.approx([0, 0.01, 0.02])
    assert run("time_step", 1, setup={"time_scale": 0.5}) == pytest.approx([STEP / 2])


@pytest.mark.parametrize(("rate", "interval"), [(48000, 0.1), (44100, 60 / 650), (48000, 1000.5 / 48000)])
def test_a_timer_ticks_on_the_nearest_frame_and_never_drifts(rate, interval):
    frames = frames_of(
        run("timer", 12000, {"interval": interval}, setup={"sample_rate": rate}, start={0: 78})
    )
    exact = 77 + np.arange(0, 12000 * 256 - 78, interval * rate)
    assert frames == np.floor(exact + 0.500001).tolist()


def test_a_timer_reads_its_interval_at_each_tick():
    intervals = [0.01] + [0.02] * 4 + [0.03] * 10
    assert frames_of(run("timer", 15, interval=intervals)) == [0, 480, 1440, 2880]


@pytest.mark.parametrize(("stop", "frames"), [(225, [0]), (226, [0, 480])])
def test_a_stop_cancels_the_ticks_from_its_own_frame_on(stop, frames):
    assert frames_of(run("timer", 9, {"interval": 0.01}, stop={1: stop})) == frames


def test_a_timer_that_is_started_and_stopped_at_once_stays_still():
    assert frames_of(run("timer", 9, {"interval": 0.01}, stop={0: 1})) == []


def test_a_timer_can_tick_once_or_wait_first_and_a_start_restarts_it():
    once = {"interval": 0.01, "repeat": False}
    assert frames_of(run("timer", 9, once, start={0: 11, 1: 1, 5: 1})) == [736, 1760]
    assert frames_of(run("timer", 1, {"interval": 0.001, "repeat": False})) == [48]
    assert frames_of(run("timer", 5, {"interval": 0.01, "wait_first": True})) == [480, 960]
    assert run("timer", 3, once, "is_running").tolist() == [True, False, False]


def test_a_timer_ticks_at_most_once_a_step_and_slows_with_time():
    assert frames_of(run("timer", 3, {"interval": 0.0})) == [0, 256, 512]
    assert frames_of(run("timer", 8, {"interval": 0.01}, setup={"time_scale": 0.5})) == [0, 960, 1920]


def test_a_timer_that_starts_in_frozen_time_still_gives_its_first_tick():
    assert frames_of(run("timer", 4, {"interval": 0.01}, setup={"time_scale": 0.0}, start={0: 9})) == [8]


def test_an_envelope_has_four_straight_stages():
    fixed = {"attack": 0.05, "decay": 0.1, "sustain": 0.4, "release": 0.2}
    times, stop = STEP * np.arange(1, 121), 60 * STEP + 100 / 48000
    expected = np.interp(times, [0, 0.05, 0.15, stop, stop + 0.2], [0, 1, 0.4, 0.4, 0])
    assert run("envelope", 120, fixed, stop={60: 101}) == pytest.approx(expected, abs=1e-9)
    assert np.array_equal(run("envelope", 120, fixed, "done", stop={60: 101}), times >= stop + 0.2)


def test_an_envelope_starts_again_from_where_it_is():
    values = run(
        "envelope", 40, {"attack": 10 * STEP, "release": 10 * STEP}, start={0: 1, 25: 1}, stop={20: 1}
    )
    assert values[[24, 25, 34]] == pytest.approx([0.5, 0.55, 1])


def test_smoothing_starts_at_its_input_and_follows_it():
    steps = [2.0] + [3.0] * 50
    assert run("smooth", 51, {"time": 0.05}, value=steps) == pytest.approx(
        3 - np.exp(-STEP * np.arange(51) / 0.05)
    )
    rates = {"rise": 0.4 / STEP, "fall": 1 / STEP}
    assert run("slew", 6, rates, value=[0.0, 1.0, 1.0, 1.0, -1.0, -1.0]) == pytest.approx(
        [0, 0.4, 0.8, 1, 0, -1]
    )


def test_random_numbers_are_uniform_and_depend_on_the_seed_and_the_name_alone():
    def draws(name, seed):
        return run("random_range", 4000, {"low": 2.0, "high": 4.0, "name": name}, setup={"seed": seed})

    first = draws("a", 1)
    assert np.histogram(first, 4, (2, 4))[0] == pytest.approx([1000] * 4, abs=90)
    assert np.array_equal(first, draws("a", 1))
    for other in (draws("b", 1), draws("a", 2), np.roll(first, 1)):
        assert abs(np.corrcoef(first, other)[0, 1]) < 0.06


def test_a_random_number_holds_until_its_trigger_and_chance_thins_triggers():
    assert np.flatnonzero(np.diff(run("random_range", 9, trigger={4: 1}))).tolist() == [3]
    assert run("chance", 4000, {"trigger": ALWAYS, "probability": 0.25}).sum() == pytest.approx(1000, abs=90)


def test_sample_and_hold_takes_its_first_value_and_then_one_for_each_trigger():
    assert run("sample_and_hold", 4, value=[5, 6, 7, 8], trigger={2: 9}).tolist() == [5, 5, 7, 7]


def test_a_counter_counts_wraps_and_resets():
    every = dict.fromkeys(range(6), 10)
    assert run("counter", 6, {"wrap": 3}, trigger=every).tolist() == [1, 2, 0, 1, 2, 0]
    assert run("counter", 6, trigger=every, reset={2: 5, 4: 20}).tolist() == [1, 2, 1, 2, 0, 1]


def test_the_tools_for_triggers_keep_their_frames():
    levels = [True, True, False, True]
    assert run("gate", 4, trigger={1: 7, 2: 8}, open=levels).tolist() == [0, 7, 0, 0]
    assert run("merge", 4, a={0: 9, 1: 9}, b={1: 4, 2: 5}).tolist() == [9, 4, 5, 0]
    assert run("rising_edge", 4, value=levels).tolist() == [1, 0, 0, 1]
    assert run("falling_edge", 4, value=levels).tolist() == [0, 0, 1, 0]
    assert run("changed", 4, value=levels).tolist() == [0, 0, 1, 1]
    assert run("latch", 5, set={1: 5, 3: 9}, reset={3: 2, 4: 1}).tolist() == [False, True, True, True, False]


def test_a_delay_closes_a_loop_and_takes_its_type_from_it():
    wiring = Wiring()
    before = wiring.add("delay", value=Wire(1, "value"), initial=8)
    wiring.add("divide", a=before, b=2)
    assert Instance(wiring.graph(out=before)).run(5)["out"].tolist() == [8, 4, 2, 1, 0.5]


def test_a_stop_fires_once_and_is_remembered():
    wiring = Wiring()
    instance = Instance(
        wiring.graph(**{kind: wiring.add(kind) for kind in ("on_start", "on_stop", "is_stopping")})
    )
    rows = [instance.step()]
    instance.header.on_stop = 40
    rows += [instance.step(), instance.step()]
    assert [list(row.values()) for row in rows] == [[1, 0, False], [0, 40, True], [0, 0, True]]


def test_a_wave_writes_its_port_and_is_done_when_its_voices_are():
    wiring = Wiring()
    start = wiring.input("shot", NEVER)
    wave = wiring.add("wave", "a", start=start, gain=99.0, rate=0.5, lowpass=800.0, delay=0.25, loop=True)
    instance = Instance(wiring.graph(done=wave, duration=pin(wave, "duration")))
    port, done = instance.port("wave"), []
    for shot, port.voices in [(0, 0), (31, 0), (0, 1), (0, 0)]:
        port.duration = 1.5
        assert (instance.step(shot=shot), port.start) == ({"duration": 1.5}, shot)
        done.append(instance.header.done)
    assert done == [False, False, False, True]
    assert (port.gain, port.rate, port.lowpass, port.delay, port.start_gain) == (16, 0.5, 800, 0.25, 1)
    assert (port.loop, port.has_angle) == (True, False)


@pytest.mark.parametrize(("material", "start"), [("Glass", 1), ("fence", 0)])
def test_a_wall_makes_its_material_sound_later_and_quieter_from_its_side(material, start):
    wiring = Wiring()
    wall = wiring.add("wall", "left")
    is_glass = wiring.add("equal", a=pin(wall, "material"), b=wiring.add("material", "glass"))
    wave = wiring.add("wave", "a", enabled=is_glass, distance=pin(wall, "distance"), angle=pin(wall, "angle"))
    instance = Instance(wiring.graph(done=wave))
    reading, port = instance.port("wall"), instance.port("wave")
    reading.present, reading.distance, reading.angle, reading.material = True, 8.0, 270.0, get_id(material)
    instance.step()
    assert (port.start, instance.header.done, port.has_angle) == (start, not start, True)
    assert (port.delay, port.start_gain, port.angle) == pytest.approx((16 / 343, 0.25, -90 * start))


def test_a_message_is_received_once_and_can_be_passed_on():
    wiring = Wiring()
    message = wiring.add("receive", "shot")
    wiring.add("send", "echo", trigger=message, value=pin(message, "value"))
    wiring.add("post_event", "scatter", trigger=message)
    instance = Instance(wiring.graph())
    instance.port("receive").trigger, instance.port("receive").value = 12, 0.5
    for trigger in (12, 0):
        instance.step()
        sent = instance.port("send")
        assert (sent.trigger, sent.value, instance.port("post_event").trigger) == (trigger, 0.5, trigger)


def test_a_probe_keeps_the_extremes_until_it_is_cleared():
    wiring = Wiring()
    instance = Instance(wiring.graph(out=wiring.add("probe", "level", value=wiring.input("x", 0.0))))
    port = instance.port("probe")
    instance.run(4, x=[3, 9, 2, 5])
    assert (port.value, port.minimum, port.maximum) == (5, 2, 9)
    port.count = 0
    instance.step(x=4)
    assert (port.minimum, port.maximum) == (4, 4)

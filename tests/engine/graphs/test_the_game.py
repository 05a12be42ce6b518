"""What graphs read from the game, and what the game reads from them."""

import math

import numpy as np
import pytest

import akpy
from tests.engine.graphs.rooms import BASES, caster, sweep
from tests.rig import RATE, build_project, dc, fit_tone, hear, open_engine, play, tone

SYNCS = """
parameter speed { range = 0..10, default = 1 }
switch_group surface { grass, metal }
switch_group pace by speed { 0: slow, 5: fast, 8: wild }
state_group mood { calm, tense }
event go { play g }
"""


@pytest.fixture
def meter(make_engine):
    """Give an engine whose level is the value of an expression."""

    def make(expression, statements="", **options):
        text = f'{SYNCS}\ngraph g {{\n{statements}\nwave("a.wav", loop: true, gain: {expression})\n}}'
        return make_engine(text, a=dc(512, 1 / 16), **options)

    return make


def level(engine):
    return round(float(hear(engine, 1024)[-1]) * 16, 4)


def test_inputs_come_with_the_post_and_from_the_handle(meter):
    engine = meter("a + n + select(b, 8, 0)", "input a = 0.5, input n: integer = 1, input B = false")
    playing = engine.post_event("go", inputs={"N": 2})
    assert hear(engine, 256)[0] * 16 == 2.5
    playing.set_input("b", True)
    playing.set_input("a", 0.25)
    assert level(engine) == 10.25


def test_a_trigger_fires_once_for_each_call(meter):
    engine = meter("counter(fire)", "input fire: trigger")
    playing = engine.post_event("go", inputs={"fire": True})
    assert [level(engine), level(engine)] == [1, 1]
    playing.set_input("fire")
    assert level(engine) == 2
    playing.set_input("fire", False)
    assert level(engine) == 2


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"amont": 1}, "the event 'go' has no input 'amont'; did you mean 'amount'"),
        ({"zzz": 1}, "use one of 'amount', 'n', 'b'"),
        ({"amount": math.nan}, "the number input 'amount' must be a finite number"),
        ({"amount": "1"}, "must be a finite number, not '1'"),
        ({"amount": True}, "must be a number, not True"),
        ({"n": 1.5}, "the integer input 'n' must be a whole number"),
        ({"b": 1}, "the boolean input 'b' must be True or False, not 1"),
        ({3: 1}, "must be given by its name"),
    ],
)
def test_a_wrong_input_raises_at_the_call(meter, inputs, message):
    engine = meter(
        "amount + n + select(b, 1, 0)", "input amount = 0.5, input n: integer = 1, input b = false"
    )
    with pytest.raises(akpy.AkError, match=message):
        engine.post_event("go", inputs=inputs)
    with pytest.raises(akpy.AkError, match=message):
        engine.post_event("go").set_input(*inputs.popitem())


def test_a_shipped_game_plays_on_after_an_unknown_input(meter):
    errors = []
    engine = meter("2", on_error=errors.append)
    engine.post_event("go", inputs={"x": 1})
    assert level(engine) == 2 and "it plays no graph with inputs" in str(errors[0])


def test_a_parameter_is_read_as_the_post_has_it(meter):
    engine = meter("speed")
    car = engine.game_object()
    playing, levels = car.post_event("go"), [level(engine)]
    for holder, value in ((engine, 2), (car, 3), (playing, 4), (engine, 5)):
        holder.set_rtpc("speed", value)
        levels.append(level(engine))
    assert levels == [1, 2, 3, 4, 4]


def test_switches_states_and_the_point_of_view_are_read(meter):
    engine = meter(
        "select(surface is metal, 1, 0) + select(mood is calm, 2, 0) + select(pace is fast, 4, 0)"
        " + select(is_first_person, 8, 0)"
    )
    car = engine.game_object()
    car.post_event("go")
    levels = []
    for change in (
        lambda: (engine.set_switch("surface", "metal"), engine.game_object().set_first_person(True)),
        lambda: car.set_switch("surface", "metal"),
        lambda: engine.set_state("mood", "tense"),
        lambda: car.set_rtpc("speed", 4.999),
        lambda: car.set_rtpc("speed", 5),
        lambda: car.set_rtpc("speed", 8),
        lambda: car.set_first_person(True),
    ):
        change()
        levels.append(level(engine))
    assert levels == [2, 3, 1, 1, 5, 1, 9]


def test_the_distance_is_in_metres(meter):
    engine = meter("distance_to_listener")
    engine.post_event("go", position=(3, 0, 4))
    assert level(engine) == 5
    engine.listener.set_position((3, 0, 2))
    assert level(engine) == 2


def test_slow_motion_stretches_timers_that_do_not_opt_out(make_engine):
    text = """
        graph g { wave("a.wav", timer(0.1)), wave("b.wav", timer(0.1, real_time: true), delay: 10 ms) }
        event go { play g }
    """
    engine = make_engine(text, a=dc(1, 0.25), b=dc(1, 0.5))
    engine.set_time_scale(0.25)
    samples = play(engine, 20_000)
    assert np.flatnonzero(samples == 0.25).tolist() == [0, 19_200]
    assert np.flatnonzero(samples == 0.5).tolist() == list(range(480, 20_000, 4800))
    with pytest.raises(akpy.AkError, match="the time scale must be from 0 to 16"):
        engine.set_time_scale(-1)


def test_a_wave_can_follow_slow_motion(make_engine):
    text = 'graph g { wave("a.wav", loop: true, rate: time_scale) }\nevent go { play g }'
    engine = make_engine(text, a=tone(4800, 1000))
    assert np.allclose(play(engine, 2400), tone(2400, 1000), atol=1e-4)
    engine.set_time_scale(0.25)
    amplitude, rest = fit_tone(hear(engine, 5824)[1024:], 250)
    assert amplitude == pytest.approx(tone(48, 1000).max(), rel=0.01) and np.abs(rest).max() < 1e-3


def test_an_absent_wall_is_far_away(meter):
    engine = meter("wall(nearest).distance / 1000")
    engine.post_event("go")
    assert level(engine) == 10
    madder = akpy.Madder(engine, caster("y_up", front=(5, "wood")))
    sweep(madder)
    assert level(engine) == 0.005
    madder.enabled = False
    madder.update()
    assert level(engine) == 10


def test_a_wave_does_not_wait_for_an_absent_wall(make_engine):
    text = """
        graph g { let echo = wave("a.wav", distance: wall(left).distance), done when echo.all_voices_done }
        event go { play g }
    """
    engine = make_engine(text, a=dc(512, 0.5))
    playing = engine.post_event("go")
    assert not hear(engine, 1024).any()
    engine.update()
    assert playing.done


def test_a_probe_has_the_range_since_it_was_last_read(meter):
    engine = meter("1", "let clock = time, probe(clock)")
    playing = engine.post_event("go")
    assert playing.probe("clock") is None
    step = 256 / RATE
    for first in (0, 10):
        hear(engine, 2560)
        info = playing.probe("Clock")
        assert (info.minimum, info.maximum) == pytest.approx((first * step, (first + 9) * step))
    assert playing.probe("clock") == akpy.ProbeInfo(info.maximum, info.maximum, info.maximum)
    with pytest.raises(akpy.AkError, match="unknown probe 'clok'; did you mean 'clock'"):
        playing.probe("clok")


def test_the_debug_form_records_while_it_is_on_and_sounds_the_same(meter):
    engine, plain = (meter("1 + wobble", "let wobble = sine_lfo(5 Hz)") for _ in range(2))
    playing, parts = engine.post_event("go"), []
    for is_on in (False, True, False):
        assert len(playing.recordings()) == (len(parts) == 2)
        engine.set_graph_debugging(is_on)
        parts.append(hear(engine, 2560))
    assert np.array_equal(np.concatenate(parts), play(plain, 3 * 2560))
    (recording,) = playing.recordings()
    assert (recording.graph, recording.steps.tolist()) == ("g", list(range(10, 20)))
    expected = np.sin(2 * np.pi * 5 * np.arange(10, 20) * 256 / RATE)
    assert recording.values["wobble"] == pytest.approx(expected, abs=1e-5)


PITCHES = {"glass": 4800, "fence": 2400, "wood": 1200, "stone": 600}
ROOM = {"front": (5, "glass"), "right": (5.4, "fence"), "back": (5.8, "wood"), "left": (5.6, "stone")}
SPEAKERS = {"front": [2], "right": [7], "back": [4, 5], "left": [6]}


@pytest.fixture(scope="module")
def shot_banks(tmp_path_factory):
    waves = "\n".join(
        f'wave("{material}.wav", enabled: wall({side}).material is {material}, '
        f"angle: wall({side}).angle, distance: wall({side}).distance)"
        for side in ROOM
        for material in PITCHES
    )
    text = f"""
        graph shot {{\n{waves}\n}}
        graph tail {{ wave("wood.wav", enabled: is_inside) }}
        event go {{ play shot }}
        event tail {{ play tail }}
    """
    sounds = {material: np.roll(tone(2400, hz), -2) for material, hz in PITCHES.items()}
    return build_project(tmp_path_factory.mktemp("shot"), text, **sounds)


@pytest.mark.parametrize(("axes", "scale"), [(axes, 1 + index) for index, axes in enumerate(BASES)])
def test_four_materials_sound_each_from_its_side_and_later_with_distance(shot_banks, axes, scale):
    engine = open_engine(shot_banks, channels=8, axes=axes, units_per_metre=100)
    walls = {side: (100 * scale * metres, material) for side, (metres, material) in ROOM.items()}
    sweep(akpy.Madder(engine, caster(axes, **walls)))
    samples = play(engine, 9600)
    for side, (metres, material) in ROOM.items():
        start = round(2 * scale * metres / 343 * RATE)
        heard = samples[:, SPEAKERS[side]].sum(axis=1) / np.sqrt(len(SPEAKERS[side]))
        assert np.flatnonzero(np.abs(heard) > 1e-4)[0] == start
        amplitude, rest = fit_tone(heard[start : start + 2400], PITCHES[material])
        assert amplitude == pytest.approx(0.5 * 2 / (scale * metres), rel=1e-3) and np.abs(rest).max() < 1e-4


def test_an_open_field_gives_none_and_nor_does_madder_when_it_is_off(shot_banks):
    engine = open_engine(shot_banks)
    sweep(akpy.Madder(engine, caster()))
    assert not play(engine, 9600).any() and not play(engine, 9600, "tail").any()
    madder = sweep(akpy.Madder(engine, caster(top=(3, "stone"), **ROOM)))
    assert play(engine, 9600).any() and play(engine, 9600, "tail").any()
    madder.enabled = False
    madder.update()
    assert not play(engine, 9600).any() and not play(engine, 9600, "tail").any()

"""Inheritance, ranges, curves and buses."""

import numpy as np
import pytest

from tests.rig import DECLICK, SHAPES, dc, decibels, hear, largest_step, plateaus, play, steps

FAMILY = """
bus quiet { volume = -20 dB }
bus loud { volume = 20 dB }
sound named "s.wav" { volume = -1 dB }
sound routed "s.wav" { bus = loud }
sequence outer {
    volume = -2 dB, bus = quiet
    random inner { volume = -4 dB, sound nested "s.wav" { volume = -8 dB } }
    named, routed
}
random other { volume = -16 dB, nested }
event outer { play outer }
event nested { play nested }
event named { play named }
event other { play other }
"""


def test_offsets_add_down_the_way_by_which_a_sound_was_reached(make_engine):
    engine = make_engine(FAMILY, s=dc(10, 1.0))
    events = ["outer", "outer", "outer", "nested", "named", "other"]
    levels = [decibels(play(engine, 512, event)[0]) for event in events]
    assert levels == pytest.approx([-34, -23, 18, -34, -1, -24], abs=1e-4)


@pytest.mark.parametrize(
    "text",
    [
        'blend c { volume = 40 dB, "s.wav" { volume = LOW } }',
        'sound c "s.wav" { volume = 40 dB, when mood is calm { volume = LOW } }',
        'sound c "s.wav" { volume = 40 dB, volume by p { 0: LOW, 100: 0 dB } }',
        'bus low { volume = LOW }\nsound c "s.wav" { bus = low, volume = 40 dB }',
    ],
)
@pytest.mark.parametrize(("low", "level"), [("-96 dB", 0), ("-95 dB", 10 ** (-55 / 20))])
def test_one_volume_of_silence_stays_silent_whatever_is_added(make_engine, text, low, level):
    text = f"parameter p\nstate_group mood {{ calm }}\nevent go {{ play c }}\n{text.replace('LOW', low)}"
    assert play(make_engine(text, s=dc(512, 1.0)), 512).max() == pytest.approx(level, rel=1e-4, abs=0)


def test_fixed_values_curves_and_states_of_all_levels_add(make_engine):
    text = """parameter p { default = 100 }
    state_group mood { calm }
    random r {
        pitch = 3 st, pan = 75 %, volume by p { 0: 0 dB, 100: -3 dB }
        "s.wav" {
            pitch by p { 0: 0 st, 100: 400 cents }
            volume = -1 dB, pan = 75 %
            when mood is calm { pitch = 5 st, volume = -2 dB }
        }
    }
    event go { play r }"""
    samples = play(make_engine(text, s=dc(1000, 1.0), channels=2), 1000)
    assert np.count_nonzero(samples, axis=0).tolist() == [0, 500]
    assert decibels(samples[250, 1]) == pytest.approx(-6, abs=1e-3)


def test_ranges_are_drawn_evenly_and_separately_for_each_play(make_engine):
    text = """random r { volume = -10 dB .. 0 dB, "s.wav" { volume = -10 dB .. 0 dB } }
    event go { play r }"""
    engine = make_engine(text, s=dc(10, 1.0))
    levels = np.array([decibels(play(engine, 256)[0]) for _ in range(1500)])
    assert -20 <= levels.min() < levels.max() <= 0
    assert levels.mean() == pytest.approx(-10, abs=0.4)
    assert levels.std() == pytest.approx(np.sqrt(2 * 100 / 12), rel=0.06)


@pytest.mark.parametrize(("transition", "draws"), [("", 1), (", delay = 0 s", 6)])
def test_only_a_gapless_container_keeps_its_draws_and_its_ancestors(make_engine, transition, draws):
    text = f"""random r {{
        volume = -10 dB .. 0 dB
        sequence {{ "s.wav", volume = -10 dB .. 0 dB, continuous = true, loop = 6{transition} }}
    }}
    event go {{ play r }}"""
    engine = make_engine(text, s=dc(1024))
    first, second = (set(play(engine, 8192)[700:6144:1024]) for _ in range(2))
    assert len(first) == len(second) == draws
    assert first != second


@pytest.mark.parametrize("shape", SHAPES)
def test_a_volume_curve_interpolates_amplitude_along_its_shape(make_engine, shape):
    text = f"""parameter p {{ range = 0..8 }}
    sound s "s.wav" {{ volume by p {{ 1: -96 dB {shape}, 5: 0 dB, 7: -6.0206 dB }} }}
    event go {{ play s }}"""
    engine, levels = make_engine(text, s=dc(10, 1.0)), []
    for value in range(9):
        engine.set_rtpc("p", value)
        levels.append(play(engine, 256)[0])
    assert levels == pytest.approx([0, 0, *SHAPES[shape], 1, 0.75, 0.5, 0.5], abs=1e-4)


BUSES = """
parameter p
state_group menu { closed, open, transition = 0 s }
bus master { volume = -6.0206 dB }
bus world {
    volume by p { 0: 0 dB, 100: -96 dB }
    when menu is open { volume = -20 dB }
    bus near { volume = 6.0206 dB }
}
sound a "a.wav" { loop = forever, bus = near }
sound c "c.wav" { loop = forever }
event go { play a, play c }
"""


def test_a_bus_feeds_its_parent_and_follows_global_values_only(make_engine):
    engine = make_engine(BUSES, **steps(100))
    thing = engine.game_object()
    thing.set_rtpc("p", 100)
    thing.post_event("go")
    pieces = [hear(engine, 1024)]
    engine.set_rtpc("p", 50)
    pieces.append(hear(engine, 1024))
    engine.set_state("menu", "open")
    pieces.append(hear(engine, 1024))
    assert plateaus(np.concatenate(pieces), 200) == [0.3, 0.25, 0.205]


@pytest.mark.parametrize(("bus", "level"), [("near", 0.225), ("World", 0.225), ("master", 0.075)])
def test_a_slider_scales_the_authored_mix_without_a_click(make_engine, bus, level):
    engine = make_engine(BUSES, **steps(100))
    before = play(engine, 256)
    engine.bus(bus).set_volume(0.25)
    samples = hear(engine, 1000)
    assert samples[DECLICK:] == pytest.approx(level, abs=1e-6)
    assert largest_step(np.concatenate([before, samples])) < 0.001


def test_a_slider_that_is_past_its_end_by_rounding_stands_at_the_end(make_engine):
    engine = make_engine(BUSES, **steps(100))
    engine.bus("master").set_volume(1.0000000000000002)
    engine.bus("master").set_volume(0.3 - 0.1 - 0.1 - 0.1)
    assert not play(engine, 1000).any()


def test_a_slider_at_zero_is_silent_from_the_first_sample(make_engine):
    engine = make_engine(BUSES, **steps(100))
    engine.bus("master").set_volume(0)
    assert not play(engine, 1000).any()

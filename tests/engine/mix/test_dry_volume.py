import numpy as np
import pytest

from tests.rig import dc, hear, largest_step, play

COMMON = """
parameter p { range = 0..1 }
state_group mood { calm, tense, transition = 0 s }
aux_bus hall
event go { play s }
"""
PLACES = [
    'sound s "s.wav" {{ send hall = -20 dB, {} }}',
    'group g {{ {}, sound s "s.wav" {{ send hall = -20 dB }} }}',
    'bus b {{ send hall = -20 dB, {} }}\nsound s "s.wav" {{ bus = b }}',
]


@pytest.mark.parametrize("place", PLACES)
def test_it_follows_curves_and_states_smoothly_and_leaves_the_sends_alone(make_engine, place):
    level = "dry_volume = -20 dB, dry_volume by p { 0: 0 dB, 1: -96 dB }"
    level += ", when mood is tense { dry_volume = 20 dB }"
    engine = make_engine(COMMON + place.format(level), s=dc(9000, 1.0))
    parts = [play(engine, 1024)]
    engine.set_state("mood", "tense")
    parts.append(hear(engine, 1024))
    engine.set_rtpc("p", 1)
    parts.append(hear(engine, 1024))
    assert [parts[0][0], parts[1][-1], parts[2][-1]] == pytest.approx([0.2, 1.1, 0.1])
    assert largest_step(np.concatenate(parts)) < 0.005


def test_it_adds_up_down_the_hierarchy_and_follows_the_game_object(make_engine):
    text = 'group g { dry_volume = -20 dB, sound s "s.wav" { dry_volume by p { 0: 0 dB, 1: -20 dB } } }'
    engine = make_engine(COMMON + text, s=dc(900, 1.0))
    far = engine.game_object()
    far.set_rtpc("p", 1)
    far.post_event("go")
    assert play(engine, 512) == pytest.approx(0.11)


@pytest.mark.parametrize(
    "text", ['sound s "s.wav" {{ {} }}', 'bus b {{ {} }}\nsound s "s.wav" {{ bus = b }}']
)
def test_a_voice_with_no_way_out_is_virtual_until_it_has_one(make_engine, text):
    engine = make_engine(COMMON + text.format("dry_volume by p { 0: -96 dB, 1: 0 dB }"), s=dc(9000))
    assert not play(engine, 1024).any()
    assert engine.stats().virtual_voices == 1
    engine.set_rtpc("p", 1)
    assert hear(engine, 2048)[-1] == pytest.approx(0.5)

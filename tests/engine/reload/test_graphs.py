import sys

import numpy as np
import pytest

from akpy.graph.registry import forget_module
from tests.rig import dc, largest_step, noise, plateaus, steps

GRAPH = 'graph g { wave("a.wav", start: on_start, loop: true, gain: GAIN) }\nevent go { play g }\n'

NODES = """
from akpy.graph import node

@node
def desk_level(value: float) -> float:
    return value * 1.0
"""


@pytest.fixture
def module(tmp_path, monkeypatch):
    path = tmp_path / "desk_nodes.py"
    path.write_text(NODES)
    monkeypatch.syspath_prepend(tmp_path)
    __import__(path.stem)
    yield path
    forget_module(path.stem)
    del sys.modules[path.stem]


def test_a_graph_is_rewired_while_its_loop_plays_on(desk):
    signal = noise(48_000)
    d = desk(GRAPH.replace("GAIN", "1"), a=signal)
    first = d.play(2560)
    d.edit("gain: 1", "gain: 0.25 * 2")
    gain = np.concatenate([first, d.hear(2560)]) / signal[:5120]
    assert plateaus(gain) == [1, 0.5] and largest_step(gain) < 0.003


def test_an_edited_node_is_heard_and_a_broken_one_is_not(desk, module):
    d = desk(GRAPH.replace("GAIN", "desk_level(1)"), a=dc(1000))
    d.play(512)
    module.write_text(NODES.replace("1.0", "0.50"))
    d.until(lambda: d.engine.reloads)
    assert plateaus(d.hear(1024))[-1] == 0.25
    module.write_text(NODES.replace("1.0", "("))
    d.until(lambda: d.errors)
    assert "desk_nodes.py" in str(d.errors[0]) and plateaus(d.hear(1024)) == [0.25]


def test_a_graphs_loop_carries_on_in_audio_that_is_exported_again(desk):
    old, new = noise(48_000, seed=1), noise(48_000, seed=2)
    d = desk("bus b\n" + GRAPH.replace("GAIN", "1").replace("wave", "bus = b, wave"), a=old)
    d.play(2560)
    d.edit("bus b", "bus b { distortion { mix = 0 % } }")
    assert np.allclose(d.hear(2560), old[2560:5120], atol=1e-5)
    d.save(a=new)
    assert np.allclose(d.hear(2560)[512:], new[5632:7680], atol=1e-5)


def test_a_new_loop_timer_and_envelope_start_but_no_new_one_shot(desk):
    d = desk(GRAPH.replace("GAIN", "1"), **steps(4800), tick=dc(1))
    d.play(2560)
    added = 'wave("b.wav", loop: true, gain: envelope().value), wave("c.wav"), wave("tick.wav", timer(0.1))'
    d.edit("graph g {", "graph g { " + added + "\n")
    heard = d.hear(10_240)
    assert plateaus(heard, 400) == [0.3] * 3 and np.flatnonzero(heard > 0.5).tolist() == [0, 4800, 9600]
    d.edit("graph g {", "graph g { priority = 9, ")
    assert np.flatnonzero(d.hear(4800) > 0.31).tolist() == [14_400 - 10_240]


def test_a_loop_that_is_added_to_a_stopping_graph_does_not_start(desk):
    d = desk('graph g { wave("a.wav") }\nevent go { play g }', **steps(4800))
    d.play(512)
    d.playing.stop()
    d.hear(512)
    d.edit("graph g {", 'graph g { wave("b.wav", loop: true, stop: on_stop), ')
    assert plateaus(d.hear(9600)) == [0.1, 0] and d.playing.done


def test_a_post_takes_inputs_after_its_event_has_lost_an_object(desk):
    graph = 'graph g { input level = 1, wave("a.wav", loop: true, gain: level), probe(level) }'
    d = desk(graph + '\nsound s "b.wav"\nevent go { play g, play s }\nevent keep { play g }', **steps(480))
    d.play(1024)
    d.save(graph + '\nsound t "b.wav"\nevent go { play t }\nevent keep { play g }')
    d.playing.set_input("level", 0.5)
    assert plateaus(d.hear(1024)) == [0.05] and not d.errors
    d.engine.post_event("go", inputs={"level": 1})
    assert "has no input 'level'" in str(d.errors[0])

"""Graphs on a real device."""

import pytest

from tests.device.listening import bad_frames, best_of_three, record_game, render_game
from tests.rig import RATE, build_project, noise

RIFLE = """
graph rifle {
    wave("a.wav", start: timer(random_range(20 ms, 40 ms)), gain: sine_lfo(1 Hz, 0.3, 0.5))
    output(filter(noise().pink, cutoff: sine_lfo(2 Hz, 300, 800)).bandpass, gain: 0.2)
}
event go { play rifle }
"""


@pytest.mark.device
@best_of_three
def test_a_graph_plays_on_while_the_game_holds_the_gil(sink, tmp_path):
    banks = build_project(tmp_path, RIFLE, a=noise(RATE // 4) / 8)
    recorded, findings = record_game(sink, "hold_the_gil", banks)
    assert findings["frames_without_python"] > 1.8 * RATE and findings["underruns"] == 0
    assert bad_frames(recorded, render_game(banks, 2.2)) == 0

"""Version 1 banks with music and graphs, which must play for good. Mend akpy, never the banks."""

import numpy as np
import pytest

from tests.rig import fit_tone, hear, open_engine, play, runs
from tests.shared import ROOT

BANKS = ROOT / "banks" / "reference" / "v1-music"

A, B, C = 0.125, 0.25, 0.5
BEAT = 7200


@pytest.fixture
def engine():
    with open_engine(BANKS) as engine:
        yield engine


def test_the_music_changes_on_the_bar_and_answers_a_trigger(engine):
    cues = []
    first = play(engine, 1024, "music", on_cue=cues.append)
    engine.set_state("mood", "tense")
    engine.post_event("hit")
    heard = np.concatenate([first, hear(engine, 8 * BEAT - 1024)])
    expected = np.zeros(8 * BEAT)
    for beat, level in [(0, A), (1, C), (2, A), (4, B), (6, C)]:
        expected[beat * BEAT :][:480] = level
    assert np.array_equal(heard, expected)
    assert [(cue.name, cue.frame) for cue in cues] == [("half", 2 * BEAT)]


def test_a_graph_fires_its_rounds_on_time(engine):
    heard = play(engine, 4800, "burst", inputs={"rounds": 2})
    assert runs(heard) == [(C / 4, 480), (0, 480), (C / 4, 480), (0, 3360)]
    assert engine.stats().instances == 0


def test_a_graph_makes_its_signal(engine):
    amplitude, rest = fit_tone(play(engine, 4800, "hum")[1000:], 480)
    assert amplitude == pytest.approx(0.25, abs=1e-4) and np.abs(rest).max() < 1e-4

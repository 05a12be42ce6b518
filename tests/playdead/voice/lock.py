"""Measures on rendered audio how the breath locks to the feet.

Breaths click in the left channel as they begin, and right footsteps in the right one.
`python -m tests.playdead.voice.lock` prints the worst of many runs.
"""

import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tests.playdead.voice.game import BARE, Game
from tests.rig import RATE, build_project

LOCK_SECONDS, HOLD_SECONDS, CHANGE_SECONDS = 8, 3, 5

#: The seconds of an inhale and an exhale.
LENGTHS = (0.3, 0.35), (0.67, 0.67), (1.1, 2.2)


class Lock(NamedTuple):
    """The worst distances from breath to right footstep, and the least between breaths, in seconds."""

    steady: float
    changing: float
    closest: float


def build_clicks(folder, inhale, exhale):
    def click(seconds, channel):
        samples = np.zeros((round(seconds * RATE), 2))
        samples[0, channel] = 0.5
        return samples

    text = BARE + 'sound step "step.wav"\nevent step { play step }'
    return build_project(folder, text, inhale=click(inhale, 0), exhale=click(exhale, 0), step=click(0.01, 1))


def measure(banks, fps, cadence, change, idle):
    """Stand for `idle` seconds, run, and once locked change the cadence by the factor `change`."""
    game = Game(banks, fps, step_event="step", channels=2)
    game.voice.start()
    game.play(idle)
    locked = game.time + LOCK_SECONDS
    turning = locked + HOLD_SECONDS
    game.play(
        LOCK_SECONDS + HOLD_SECONDS + CHANGE_SECONDS + 3,
        lambda time: cadence * (1 + (change - 1) * min(max((time - turning) / CHANGE_SECONDS, 0), 1)),
    )
    game.engine.close()
    breaths, steps = (np.flatnonzero(channel > 0.25) / RATE for channel in game.samples.T)
    # From the steps, so that a missing breath counts, and from the breaths, so that an extra one does.
    times = np.concatenate([steps, breaths])
    distances = np.abs(steps[:, None] - breaths)
    errors = np.concatenate([distances.min(axis=1), distances.min(axis=0)])
    steady = errors[(times >= locked) & (times < turning)]
    changing = errors[(times >= turning) & (times < game.time - 0.2)]
    return Lock(steady.max(), changing.max(), np.diff(breaths).min())


def main(runs=50):
    random = np.random.default_rng(1)
    with tempfile.TemporaryDirectory() as folder:
        projects = [build_clicks(Path(folder, str(n)), *lengths) for n, lengths in enumerate(LENGTHS)]
        for fps in 30, 60, 144:
            locks = [
                measure(banks, fps, random.uniform(2.6, 3.6), random.choice([0.9, 1.1]), random.uniform(0, 4))
                for banks in projects * runs
            ]
            (steady, changing, _), closest = 1e3 * np.max(locks, axis=0), min(each.closest for each in locks)
            print(f"{fps} fps: steady {steady:.0f} ms, changing {changing:.0f} ms, closest {closest:.2f} s")


if __name__ == "__main__":
    main()

"""Works out on paper what music should sound like, and plays it to a script."""

import numpy as np

from tests.rig import DECLICK, hear

#: A multiple of every block size in use, so a call that is made after some of these lands on their end.
TURN = 1024


class Sheet:
    """Gives signals and gains that are all `frames` long, to be multiplied and added."""

    def __init__(self, frames):
        self.frames = frames

    def put(self, signal, *starts):
        samples = np.zeros(self.frames)
        for start in starts:
            part = signal[max(-start, 0) : max(self.frames - start, 0)]
            samples[max(start, 0) :][: len(part)] += part
        return samples

    def rise(self, begins, frames=DECLICK):
        return np.clip((np.arange(self.frames) - begins) / frames, 0, 1)

    def fall(self, ends, frames=DECLICK):
        return 1 - self.rise(ends - frames, frames)


def perform(engine, frames, script):
    """Hear `frames` frames, calling each function of `script` on the frame that is its key."""
    parts, now = [], 0
    for frame in sorted(script):
        parts.append(hear(engine, frame - now))
        script[frame]()
        now = frame
    return np.concatenate([*parts, hear(engine, frames - now)])


def moods(engine, **turns):
    """Return a script that sets the state `mood` to each keyword after that many turns."""
    return {
        round(TURN * turn): lambda mood=mood: engine.set_state("mood", mood) for mood, turn in turns.items()
    }


def assert_same(heard, expected, tolerance=1e-5, what=""):
    wrong = np.flatnonzero(np.abs(heard - expected) > tolerance)
    first = wrong[:1]
    assert not len(wrong), f"{what} frames {wrong[0]} to {wrong[-1]}: {heard[first]} for {expected[first]}"


def click(frames, level=0.5):
    return np.eye(1, frames)[0] * level


def clicks_in(samples):
    return {int(frame): round(float(samples[frame]), 3) for frame in np.flatnonzero(np.abs(samples) > 1e-3)}


def frames_of(infos):
    return [info.frame for info in infos]

"""Runs an offline engine's mixer as a device would."""

import numpy as np


def render_without_director(engine, frames):
    """Mix as a device does: no notice is read, and nothing is planned."""
    mixer = engine._core.director.mixer
    samples = np.empty((frames, mixer.state.channels), np.float32)
    mixer.library.render(mixer.address, samples.ctypes.data, frames, 0)
    return samples


def lag_behind(engine, dice):
    """Have the mixer run as on a device: also between the director's look at the notices and its commit."""
    director = engine._core.director
    director._offline = False
    commit = director.mixer.commit

    def late_commit():
        render_without_director(engine, dice.choice([0, 0, 256, 2048]))
        commit()

    director.mixer.commit = late_commit

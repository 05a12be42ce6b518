"""Helps to capture a run, and to hold its replay against it."""

import numpy as np
import soundfile

from akpy.capture.reader import read_capture
from akpy.profiler.replay import Replay


def replayed(path, *arguments, **options):
    """Return the samples of a replay, and the replay."""
    replay = Replay(read_capture(path), *arguments, **options)
    return np.concatenate(list(replay.render())), replay


def assert_replays_as_recorded(path, recording):
    heard = soundfile.read(recording.path, dtype="float32", always_2d=True)[0]
    samples, replay = replayed(path)
    assert (replay.doubts, replay.warnings, recording.lost_frames) == ([], [], 0)
    assert np.abs(heard).max() > 0.01
    again = samples[recording.first_frame :]
    assert again.shape == heard.shape
    assert np.flatnonzero((again != heard).any(axis=1))[:1].tolist() == []


def fields(capture, kind, names, **equal):
    """Return a tuple of the fields `names` for each row."""
    return [tuple(row[name] for name in names.split()) for row in capture.rows(kind, **equal)]

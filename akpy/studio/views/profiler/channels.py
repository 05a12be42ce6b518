"""The lanes of the game's own channels."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from akpy.profiler.analysis import sentences
from akpy.profiler.analysis.run import Rows, Run
from akpy.studio.core import Json
from akpy.studio.views.profiler.breaths import drawn_channels
from akpy.studio.views.profiler.lane import THIN, Lane, curve_lane, scale_of
from akpy.studio.views.profiler.layers import marks
from akpy.studio.views.profiler.syncs import points_of


def channel_lanes(run: Run) -> Iterator[Lane]:
    channels = {run.name(name): rows for (name,), rows in run.split("channel", "channel").items()}
    for name in sorted(channels.keys() - drawn_channels(run)):
        rows = channels[name]
        if np.isnan(rows["value"]).all():
            yield _notes(run, name, rows)
        else:
            yield curve_lane(
                "Game", name, partial(points_of, run, rows), run.end, scale_of(rows["value"]), "pink"
            )


def _notes(run: Run, name: str, rows: Rows) -> Lane:
    times = run.times(rows)

    def describe(index: int) -> Json:
        [row] = run.capture.resolve("channel", rows[index : index + 1])
        return {"label": sentences.fields_text(row) or name}

    return Lane("Game", name, THIN, lambda window: [marks(window, times, describe, colour="pink")])

"""What a game is told of the music that it hears."""

from attrs import frozen

from akpy.engine.music.charts import Chart, Cue
from akpy.model.ids import get_id


@frozen
class SegmentInfo:
    """Times are seconds at the segment's own tempo, and `position` counts from its entry cue.

    `count` is 1 for the first segment of a play and rises with each that is entered, a repeat too.
    """

    name: str
    id: int
    count: int
    position: float
    duration: float
    pre_entry: float
    post_exit: float
    beat_duration: float
    bar_duration: float
    grid_duration: float
    grid_offset: float
    cues: tuple[Cue, ...]


def info_of(chart: Chart, count: int, position: float) -> SegmentInfo:
    lengths = chart.length, chart.pre_entry, chart.post_exit, chart.beat, chart.bar, chart.grid
    at, duration, pre, post, beat, bar, grid, offset = (
        frames / chart.rate for frames in (position, *lengths, chart.grid_offset)
    )
    return SegmentInfo(
        chart.name, get_id(chart.name), count, at, duration, pre, post, beat, bar, grid, offset, chart.cues
    )

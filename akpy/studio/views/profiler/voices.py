"""The lanes of posts and voices: a mark for each post, and on each bus a bar for each voice."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from akpy.profiler.analysis import sentences
from akpy.profiler.analysis.run import Rows, Run, grouped
from akpy.studio.core import Json
from akpy.studio.views.profiler.lane import THIN, Lane
from akpy.studio.views.profiler.layers import Window, bars, marks, rows_for

_ROW = 15
_TALLEST = 96


def voice_lanes(run: Run) -> Iterator[Lane]:
    yield _posts(run)
    by_bus = {run.name(bus): voices for (bus,), voices in grouped(run.voices, "bus").items()}
    for bus in sorted(by_bus):
        yield _voices(run, bus, by_bus[bus])


def _posts(run: Run) -> Lane:
    posts = run.ordered("post", change="posted")
    silences = run.capture.table("silence")
    dropped = silences["playing"][silences["reason"] != run.capture.index("cancelled")]
    times, is_dropped = run.times(posts), np.isin(posts["playing"], dropped)

    def describe(index: int) -> Json:
        _, playing, number, event = posts[["frame", "playing", "object", "event"]][index].item()
        mark = {"label": run.name(event), "note": f"on {run.object_name(number)}", "post": playing}
        if is_dropped[index]:
            mark |= {"colour": "error", "note": f"{mark['note']}; some of it made no sound"}
        return mark

    return Lane("Voices", "posts", THIN, lambda window: [marks(window, times, describe, colour="yellow")])


def _voices(run: Run, bus: str, voices: Rows) -> Lane:
    starts, ends = voices["start"].copy(), voices["end"].copy()
    at_once = np.arange(1, len(starts) + 1) - np.searchsorted(np.sort(ends), starts, "right")
    count = max(int(at_once.max()), 1)
    rows = cache(lambda: rows_for(starts, ends, count))

    def describe(index: int) -> list[Json]:
        """One bar for each stretch in which the voice was real, or virtual."""
        voice = voices[index]
        changes = list(run.capture.resolve("voice", run.changes[voice["first"] : voice["last"]]))
        shared = {
            "row": rows()[index],
            "label": changes[0]["sound"].rpartition("/")[2],
            "post": changes[0]["playing"],
        }
        found: list[Json] = []
        for row in changes:
            time, change = row["frame"] / run.rate, row["change"]
            if found and change != "stolen":
                found[-1]["end"] = time
            if change in ("started", "real", "virtual") or not found:
                is_virtual = bool(row["reason"]) and change != "real"
                found.append(
                    {**shared, "start": time, "isHollow": is_virtual, "note": sentences.change_text(row)}
                )
            if change == "stolen":
                found[-1] |= {"cap": "error", "note": sentences.change_text(row)}
        return found

    def layers(window: Window) -> list[Json]:
        return [bars(window, starts, ends, describe, colour="blue", rows=count)]

    return Lane("Voices", f"on {bus}", min(max(count * _ROW + 6, THIN), _TALLEST), layers)

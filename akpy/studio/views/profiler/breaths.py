"""The lanes of each character that `playdead` makes breathe: breaths against steps, phase and intensity."""

import itertools
import math
from collections.abc import Iterator
from functools import cache
from weakref import WeakKeyDictionary

import numpy as np

from akpy.capture.reader import Capture
from akpy.profiler.analysis.run import Run
from akpy.profiler.analysis.sentences import Row
from akpy.studio.core import Json
from akpy.studio.views.profiler.lane import CURVE, TALL, Lane, curve_lane
from akpy.studio.views.profiler.layers import Floats, Window, bars, curve, marks

#: For each of its channels, the fields that it has beside `who`.
_FIELDS: dict[str, dict[str, type | tuple[type, ...]]] = {
    "breath": {"direction": str, "duration": (int, float), "action": object, "emotion": object},
    "step": {"foot": str, "gait": str},
    "phase": {},
    "clamp": {"low": (int, float), "high": (int, float)},
}
_MOST_CHARACTERS = 8

#: A phase comes with each step of a run, so after this long the run is over.
_PHASE_SECONDS = 0.5

_Notes = dict[str, list[Row]]


class _Cast:
    """Details are slow to read, so those of a live capture are read only once."""

    def __init__(self) -> None:
        self.characters: dict[str, _Notes] = {}
        #: The channels in which the game has written something else too.
        self.shared: set[str] = set()
        self._read = 0

    def catch_up(self, capture: Capture) -> None:
        rows = capture.table("channel")[self._read :]
        self._read += len(rows)
        for row in capture.resolve(
            "channel", rows[np.isin(rows["channel"], list(map(capture.index, _FIELDS)))]
        ):
            channel, fields = row["channel"], row["details"] if isinstance(row["details"], dict) else {}
            wanted = {"who": str, **_FIELDS[channel]}
            if all(name in fields and isinstance(fields[name], kind) for name, kind in wanted.items()):
                notes = self.characters.setdefault(fields["who"], {name: [] for name in _FIELDS})
                notes[channel].append({**fields, "frame": row["frame"], "value": row["value"]})
            else:
                self.shared.add(channel)


_casts: WeakKeyDictionary[Capture, _Cast] = WeakKeyDictionary()


def _cast_of(run: Run) -> _Cast:
    cast = _casts.setdefault(run.capture, _Cast())
    cast.catch_up(run.capture)
    return cast


def drawn_channels(run: Run) -> set[str]:
    """Return the channels that need no other lane than these."""
    cast = _cast_of(run)
    return _FIELDS.keys() - cast.shared if len(cast.characters) <= _MOST_CHARACTERS else set()


def breath_lanes(run: Run) -> Iterator[Lane]:
    for who, notes in itertools.islice(_cast_of(run).characters.items(), _MOST_CHARACTERS):
        yield from _lanes(run, f"Breathing · {who}", notes)


def _lanes(run: Run, group: str, notes: _Notes) -> Iterator[Lane]:
    @cache
    def column(channel: str, field: str) -> Floats:
        notes[channel].sort(key=lambda note: note["frame"])
        return np.array([note[field] for note in notes[channel]], float)

    def times(channel: str) -> Floats:
        return column(channel, "frame") / run.rate

    def breath(index: int) -> list[Json]:
        note = notes["breath"][index]
        row = int(note["direction"] != "inhale")
        words = f"{note['action']}, {note['emotion']}, intensity {note['value']:.0f}"
        return [{"row": row, "label": note["direction"], "note": words, "colour": ("teal", "violet")[row]}]

    def step(index: int) -> Json:
        foot, gait = notes["step"][index]["foot"], notes["step"][index]["gait"]
        look = {"colour": "yellow", "isGuide": True} if foot == "right" else {"colour": "text-faint"}
        return {"label": f"{foot} foot", "short": foot[:1].upper(), "note": gait, **look}

    def rhythm(window: Window) -> list[Json]:
        starts = times("breath")
        ends = np.fmin(starts + column("breath", "duration"), np.append(starts[1:], math.inf))
        return [
            # Where they are too many for bars, they keep to one row, clear of the steps.
            bars(window, starts, ends, breath, colour="teal", rows=3) | {"isWhole": False},
            marks(window, times("step"), step, colour="yellow", rows=3, row=2),
        ]

    def phases() -> tuple[Floats, Floats]:
        at = times("phase")
        lasts = np.flatnonzero(np.diff(at, append=math.inf) > _PHASE_SECONDS)
        return np.insert(at, lasts + 1, at[lasts] + _PHASE_SECONDS), np.insert(
            column("phase", "value"), lasts + 1, np.nan
        )

    def intensity(window: Window) -> list[Json]:
        limits = (
            curve(window, times("clamp"), column("clamp", field), run.end, colour="text-faint", name=field)
            for field in ("low", "high")
        )
        return [
            curve(window, times("breath"), column("breath", "value"), run.end, colour="pink", isFilled=True),
            *limits,
        ]

    yield Lane(group, "breaths and steps", TALL, rhythm)
    yield curve_lane(group, "phase error", phases, run.end, (-0.5, 0.5), "yellow", is_filled=False)
    yield Lane(group, "intensity and its clamp", CURVE, intensity, 0, 100)

"""All records of a capture as one list of lines, in order of time. A line gets its words only when shown."""

import math
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from akpy.capture.kinds import KINDS
from akpy.profiler.analysis import sentences
from akpy.profiler.analysis.run import COUNTERS, Rows, Run
from akpy.profiler.analysis.sentences import Row

#: For each table, the kind of its lines. Lines of one frame stand in this order.
_KIND_OF = {
    "bank": "calls",
    "object": "calls",
    "call": "calls",
    "state": "syncs",
    "switch": "syncs",
    "parameter": "parameters",
    "post": "posts",
    "silence": "posts",
    "music": "posts",
    "voice": "voices",
    "channel": "game",
    "stream": "faults",
    "message": "faults",
    "status": "faults",
}
_TABLES = list(_KIND_OF)
_FIELDS = {kind.name: kind.fields for kind in KINDS}


@frozen
class Line:
    time: float
    kind: str
    what: str
    object: str
    text: str
    post: int | None


class Log:
    """A line is kept if each of `words` is in one of its names, its game object's name or its message."""

    def __init__(self, run: Run, kinds: Collection[str], words: Sequence[str] = ()) -> None:
        self._run, self._capture = run, run.capture
        places = [
            self._matching(table, words) if kind in kinds else np.empty(0, np.int64)
            for table, kind in _KIND_OF.items()
        ]
        frames = np.concatenate(
            [
                run.capture.table(table)["frame"][at] if len(at) else at
                for table, at in zip(_TABLES, places, strict=True)
            ]
        )
        order = np.argsort(frames, kind="stable")
        self._frames, self._places = frames[order], np.concatenate(places)[order]
        self._tables = np.repeat(np.arange(len(places), dtype=np.uint8), [len(at) for at in places])[order]

    def __len__(self) -> int:
        return len(self._frames)

    def index_at(self, time: float) -> int:
        """Return the index of the first line from `time` on."""
        return int(np.searchsorted(self._frames, min(time * self._run.rate - 0.5, 2**62)))

    def lines(self, first: int, end: int) -> Iterator[Line]:
        for number, place in zip(
            self._tables[first:end].tolist(), self._places[first:end].tolist(), strict=True
        ):
            table = _TABLES[number]
            [row] = self._capture.resolve(table, self._capture.table(table)[place : place + 1])
            what, text = self._words(table, row, place)
            time, name = row["frame"] / self._run.rate, self._run.object_name(row.get("object", 0))
            yield Line(time, _KIND_OF[table], what, name, text, row.get("playing") or None)

    def _matching(self, table: str, words: Sequence[str]) -> NDArray[np.int64]:
        rows, index = self._capture.table(table), self._capture.index
        if table == "status":
            is_kept = np.zeros(len(rows), bool)
            for counter, text in COUNTERS.items():
                if all(word in text for word in words):
                    is_kept |= self._run.steps(counter) > 0
            return np.flatnonzero(is_kept)
        only = {"post": "posted", "stream": "starved"}.get(table)
        is_kept = rows["change"] == index(only) if only else np.ones(len(rows), bool)
        for word in words:
            is_kept &= word in table or self._having(table, rows, word)
        return np.flatnonzero(is_kept)

    def _having(self, table: str, rows: Rows, word: str) -> NDArray[Any]:
        if table == "message":
            messages = self._capture.rows("message")
            return np.array([word in f"{row['severity']} {row['text']}".lower() for row in messages], bool)
        in_name = np.array([word in name.lower() for name in self._capture.names] + [False])
        fields = [field for field, code in _FIELDS[table].items() if code == "name" and field != "why"]
        tests = [in_name.take(rows[field], mode="clip") for field in fields]
        if table == "voice" and word in "virtual":
            tests.append((rows["change"] == self._capture.index("started")) & (rows["reason"] != 0))
        if "object" in _FIELDS[table]:
            numbers = np.unique(rows["object"]).tolist()
            tests.append(
                np.isin(rows["object"], [n for n in numbers if word in self._run.object_name(n).lower()])
            )
        return np.asarray(np.logical_or.reduce(tests))

    def _words(self, table: str, row: Row, place: int) -> tuple[str, str]:
        over = f" over {row['seconds']:.3g} s" if row.get("seconds") else ""
        match table:
            case "bank":
                return f"bank {row['change']}", row["bank"]
            case "object":
                return f"object {row['change']}", row["name"]
            case "call":
                return row["call"], _arguments(row)
            case "state" | "switch":
                return table, f"{row['group']} = {row['value']}{over}"
            case "parameter":
                value = "is reset" if math.isnan(row["value"]) else f"= {row['value']:.4g}{over}"
                return table, f"{row['name']} {value}"
            case "post":
                return table, row["event"]
            case "silence":
                return row["reason"], sentences.silence_text(row)
            case "music":
                return table, sentences.music_text(row)
            case "voice":
                return f"voice {row['change']}", sentences.change_text(row)
            case "channel":
                return row["channel"], sentences.fields_text(row)
            case "stream":
                return "starved", f"a stream starved while {row['sound']} played"
            case "message":
                return row["severity"], str(row["text"])
        before = self._capture.table(table)[max(place - 1, 0) : place]
        rises = {text: row[counter] - int(before[counter].sum()) for counter, text in COUNTERS.items()}
        return "engine", ", ".join(f"{text}: {count:,}" for text, count in rises.items() if count > 0)


def _arguments(row: Row) -> str:
    call, numbers = row["call"], [row["x"], row["y"], row["z"]]
    if call == "post_event" or row["details"] is not None:
        numbers = []
    elif call == "set_rtpc":
        over = f" over {row['y']:.3g} s" if row["y"] else ""
        return f"{row['name']} = {row['x']:.4g}{over}"
    elif call != "set_position" and not (row["y"] or row["z"]):
        # A zero is a value only for the calls that set a number.
        numbers = numbers[: bool(row["x"]) or (call.startswith("set_") and not row["text"])]
    return ", ".join([*filter(None, (row["name"], row["text"])), *(f"{each:.4g}" for each in numbers)])

"""Why a post played what it did, and why it cannot be heard, as far as the capture tells."""

from collections.abc import Iterator

import numpy as np
from attrs import frozen

from akpy.model.errors import AkError
from akpy.model.properties import SILENCE_DB
from akpy.profiler.analysis import sentences
from akpy.profiler.analysis.run import Rows, Run
from akpy.profiler.analysis.sentences import Row, level_text
from akpy.profiler.analysis.tables import clock_text, listed

#: A post can play for hours. Of each kind of record, only so many are told.
_MOST_RECORDS = 24

#: A voice that starts below this is easily lost in a mix.
_FAINT_DB = -40

#: A bus whose peak stays below this amplitude puts out nothing.
_SILENT = 1e-5
_SHORTEST_METERED_SECONDS = 0.1

_VERBS = {"stop": "stopped", "pause": "paused", "resume": "resumed"}


@frozen
class Line:
    time: float
    text: str


@frozen
class Story:
    event: str
    object: str
    played: list[Line]
    unheard: list[Line]


def story_of(run: Run, playing: int, near: float = 0.0) -> Story:
    """Of a long post, tell what happened nearest to the time `near`."""
    return _Teller(run, playing, near).tell()


class _Teller:
    def __init__(self, run: Run, playing: int, near: float) -> None:
        self._run, self._capture, self._playing, self._near = run, run.capture, playing, near * run.rate
        posts = run.capture.rows("post", playing=playing)
        if not posts:
            raise AkError(
                f"{run.capture.source} does not hold the post {playing}; it began before the capture"
            )
        self._post = posts[0]
        self._end = next((row["frame"] for row in posts if row["change"] == "ended"), None)
        self._is_abridged = False
        self._calls, self._choices, self._silences, self._changes = (
            self._rows(kind) for kind in ("call", "choice", "silence", "voice")
        )

    def tell(self) -> Story:
        played = [self._posting(), *self._chosen()]
        played += [self._line(row, sentences.music_text(row)) for row in self._rows("music")]
        starts = [row for row in self._changes if row["change"] == "started"]
        played += [self._line(row, sentences.change_text(row)) for row in starts if not row["reason"]]
        unheard = [self._line(row, sentences.silence_text(row)) for row in self._silences]
        unheard += [*self._stops(), *self._voices(), *self._streams()]
        played, unheard = (sorted(lines, key=lambda line: line.time) for lines in (played, unheard))
        if self._is_abridged:
            played.append(
                Line(
                    self._near / self._run.rate,
                    "This post is long; only what is nearest to this time is told.",
                )
            )
        unheard = unheard or [self._line(self._post, self._verdict(starts))]
        return Story(self._post["event"], self._run.object_name(self._post["object"]), played, unheard)

    def _rows(self, kind: str) -> list[Row]:
        rows = self._run.ordered(kind, playing=self._playing)
        if len(rows) > _MOST_RECORDS:
            self._is_abridged = True
            rows = rows[
                np.sort(np.argsort(np.abs(rows["frame"] - self._near), kind="stable")[:_MOST_RECORDS])
            ]
        return list(self._capture.resolve(kind, rows))

    def _line(self, row: Row, text: str) -> Line:
        # A name keeps its own case.
        is_word = text.split(" ", 1)[0] in ("the", "a")
        return Line(row["frame"] / self._run.rate, f"{text[0].upper() + text[1:] if is_word else text}.")

    def _latest(self, rows: Rows, frame: int) -> Rows:
        return rows[rows["frame"] <= frame][-1:]

    def _posting(self) -> Line:
        post = self._post
        calls = self._capture.rows("call", playing=self._playing, call="post_event")
        who = "a graph" if self._playing < 0 else "the game"
        text = f"{who} posted {post['event']} on {self._run.object_name(post['object']) or 'no game object'}"
        if calls and calls[0]["y"]:
            text += ", to follow another post"
        elif calls and calls[0]["x"] > post["frame"]:
            due = calls[0]["x"] / self._run.rate
            text += (
                ", to wait until it is stopped"
                if due > self._run.end + 3600
                else f", to start at {clock_text(due)}"
            )
        return self._line(post, text)

    def _chosen(self) -> Iterator[Line]:
        told: set[Line] = set()
        for row in self._choices:
            for step in sentences.steps_of(row):
                container = sentences.container_text(step)
                if step["reads"]:
                    reads = (
                        f"{group} as {value}{self._origin(group, value, row)}"
                        for group, value in step["reads"].items()
                    )
                    # One reading can lead to many sounds, as in music.
                    if (line := self._line(row, f"{container} read {listed(reads)}")) not in told:
                        told.add(line)
                        yield line
                if "pick" in step:
                    verb = "drew" if step.get("kind") == "random" else "went on to"
                    yield self._line(row, f"{container} {verb} number {step['pick']} of {step.get('of')}")
            yield self._line(row, f"{row['sound']} was chosen")

    def _origin(self, group: str, value: str, choice: Row) -> str:
        """Say when the group got that value. A default has no such time, nor has a parameter's value."""
        run = self._run
        for rows in (
            run.ordered("switch", group=group, object=choice["object"]),
            run.ordered("switch", group=group, object=0),
            run.ordered("state", group=group),
        ):
            rows = rows[rows["frame"] <= choice["frame"]]
            if len(rows) and run.name(rows["value"][-1]) == value:
                others = np.flatnonzero(rows["value"] != rows["value"][-1])
                return (
                    f" (set at {clock_text(rows['frame'][others[-1] + 1 if len(others) else 0] / run.rate)})"
                )
            # Within one update a group can have several values in turn.
            if np.any(rows["value"][rows["frame"] == choice["frame"]] == self._capture.index(value)):
                return f" (set at {clock_text(choice['frame'] / run.rate)})"
        return ""

    def _voices(self) -> Iterator[Line]:
        started, stolen = (
            set(self._capture.table("voice", playing=self._playing, change=change)["voice"].tolist())
            for change in ("started", "stolen")
        )
        for row in self._changes:
            change, reason = row["change"], row["reason"]
            if change == "stolen" and row["voice"] not in started:
                text = f"{row['sound']} was not let in: {sentences.cause_text(row)}"
            elif change == "started" and not reason:
                yield from self._muffled(row)
                continue
            elif change != "ended" or (reason == "stop" and row["voice"] not in stolen):
                text = sentences.change_text(row)
            else:
                continue
            if reason == "threshold":
                threshold = self._capture.header["options"].get("volume_threshold")
                text += f" of {threshold:g} dB" if isinstance(threshold, int | float) else ""
                text += f". {self._blame(row)}"
            yield self._line(row, text)

    def _muffled(self, row: Row) -> Iterator[Line]:
        """Tell of a real voice that is faint, or whose bus lets nothing through."""
        if row["level"] < _FAINT_DB:
            yield self._line(
                row, f"{row['sound']} is mixed, but at {level_text(row['level'])}. {self._blame(row)}"
            )
            return
        run = self._run
        [voice] = run.voices[run.voices["voice"] == row["voice"]]
        for bus in (row["bus"], "master") if voice["mixed"] >= _SHORTEST_METERED_SECONDS else ():
            levels = self._capture.table("level", row["frame"], round(voice["end"] * run.rate), bus=bus)
            if len(levels) and levels["peak"].max() < _SILENT:
                causes = "It is muted, an effect shuts it, or the recording is silent"
                yield self._line(row, f"the bus {bus} put out nothing while {row['sound']} played. {causes}")
                return

    def _blame(self, row: Row) -> str:
        """Name the gains that make a voice quiet, the lowest first."""
        own, bus, level = row["own_level"], row["bus_level"], row["level"]
        sliders = [
            f"the game set the volume of {name} to {volume:.2g}"
            for name in dict.fromkeys([row["bus"], *self._sliders])
            for volume in self._latest(self._run.ordered("call", call="set_volume", name=name), row["frame"])[
                "x"
            ]
            if volume < 0.1
        ]
        gains = {
            "its own volume, with its containers, parameters and states,": own,
            f"its bus {row['bus']}, with those above it,": bus,
        }
        # Where either is silent, the total says nothing of the rest.
        if min(own, bus) > SILENCE_DB:
            place = (
                f"its distance of {row['distance']:.1f} m, with any cone or obstruction,"
                if row["distance"] >= 0
                else "its obstruction or dry level"
            )
            gains[place] = level - own - bus
        ranked = sorted(gains.items(), key=lambda pair: pair[1])
        text = "; ".join(
            f"{what} gives {level_text(gain)}"
            for what, gain in ranked[:1] + [each for each in ranked[1:] if each[1] < -1]
        )
        text += f". Before that, {listed(sliders)}" if sliders and bus < -20 else ""
        return text[0].upper() + text[1:]

    @property
    def _sliders(self) -> list[str]:
        return list(self._run.tally(self._capture.table("call", call="set_volume")["name"]))

    def _stops(self) -> Iterator[Line]:
        for row in self._calls:
            if verb := _VERBS.get(row["call"].removesuffix("_object")):
                part = f"{row['name']} in " if row["name"] else ""
                yield self._line(row, f"the game {verb} {part}this post")
        end = None if self._end is None else self._end + 1
        for row in self._capture.rows("call", self._post["frame"], end, call="stop_all"):
            is_later = row["frame"] > self._post["frame"]
            if is_later and row["object"] in (0, self._post["object"]):
                yield self._line(row, "the game called stop_all")
        yield from self._controls(end)

    def _controls(self, end: int | None) -> Iterator[Line]:
        """Tell of the calls that aim at an audio object in all posts, where they have reached this one."""
        reached = {row["sound"] for row in self._choices}
        reached.update(step["object"] for row in self._choices for step in sentences.steps_of(row))
        for call, verb in _VERBS.items():
            for row in self._capture.rows("call", self._post["frame"], end, call=f"{call}_object", playing=0):
                is_later = row["frame"] > self._post["frame"]
                if is_later and row["name"] in reached and row["object"] in (0, self._post["object"]):
                    whose = self._run.object_name(row["object"]) if row["object"] else "all game objects"
                    yield self._line(row, f"the game {verb} {row['name']} on {whose}")

    def _streams(self) -> Iterator[Line]:
        for row in self._capture.rows("stream", playing=self._playing, change="starved")[:_MOST_RECORDS]:
            yield self._line(
                row, f"a stream starved while {row['sound']} played: reading or decoding fell behind"
            )

    def _verdict(self, starts: list[Row]) -> str:
        if starts:
            return "Nothing in the capture keeps it from being heard"
        if self._end is None:
            return "None of its sounds has started by the end of the capture"
        return "It started no sound, and none was dropped: its event may have only other actions"

"""Says why each sound was chosen, and why a choice led to none."""

import json
import math
from collections.abc import Mapping
from typing import Any

from akpy.capture.sheet import PACKERS, Sheet
from akpy.engine.items import Item
from akpy.engine.music.clock import clock_of
from akpy.engine.music.passages import Passage
from akpy.engine.paths import Path
from akpy.engine.tracks import Track
from akpy.model.base import choose
from akpy.model.music import MusicSwitch, MusicTrack, Playlist, Rule, Segment
from akpy.model.objects import (
    BlendContainer,
    RandomContainer,
    SequenceContainer,
    Sound,
    SwitchContainer,
    label_of,
)
from akpy.model.syncs import GroupRef

_KINDS = {
    SwitchContainer: "switch",
    RandomContainer: "random",
    SequenceContainer: "sequence",
    BlendContainer: "blend",
    MusicSwitch: "music switch",
    MusicTrack: "track",
    Playlist: "playlist",
    Segment: "segment",
}

_pack_choice = PACKERS["choice"]


class Choices:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet, self._add = sheet, sheet.rows["choice"].append
        #: By a path's keys and the values that were read: the names of its `sound`, `path` and `why`.
        self.described: dict[tuple[tuple[str, ...], tuple[str, ...]], tuple[int, int, int]] = {}

    def note(self, item: Item, frame: int) -> None:
        """Write what an item stands for. Call it after its turn, once its tracks know what they have read."""
        track, step = item.track, item.step
        instance = track.instance
        if item.branch or instance.done:
            return
        path = step.path if step else track.path if track.record.graph else None
        if path:
            reads = step.reads if step and not (track.parent or track.reads) else item.reads()
            described = self.described.get((path.line, tuple(reads.values()))) or self._describe(path, reads)
            self._add(_pack_choice(frame, instance.id, instance.game_object.number, *described))
            if item.clip and item.clip.pages:
                self._sheet.put("stream", frame, instance.id, described[0], "opened")
        elif step and step.dead_end:
            self.lead_nowhere(track, step.dead_end, item.reads(), frame)

    def lead_nowhere(self, track: Track, path: Path, reads: Mapping[GroupRef, str], frame: int) -> None:
        container = path.definition
        is_caseless = isinstance(container, SwitchContainer) and not _has_case(container, reads)
        subject, line, why = self._describe(path, reads)
        reason = "no case" if is_caseless else "nothing"
        self._sheet.put("silence", frame, track.instance.id, subject, reason, line, why)

    def cancel(self, item: Item, path: Path, frame: int) -> None:
        subject, line, why = self._describe(path, item.reads())
        self._sheet.put("silence", frame, item.track.instance.id, subject, "cancelled", line, why)

    def transition(self, score: Track, source: Passage, first: Passage, rule: Rule) -> None:
        now, clock, arrival = score.stage.syncs.now, clock_of(score.record), first.arrival
        if math.isfinite(clock.time):
            due = now + (first.begins - clock.at(now)) / (clock.speed or 1.0)
        else:
            due = max(now, score.record.not_before) + first.begins
        words = f"at {rule.at.sync.value}" + (f" {rule.at.cue}" if rule.at.cue else "")
        words += f", through {arrival.chart.name}" if arrival.then and arrival.chart else ""
        old, new = (chart.name if chart else "" for chart in (source.chart, arrival.destination.chart))
        self._sheet.put("music", now, score.instance.id, old, new, round(due), words if old else "")

    def _describe(self, path: Path, reads: Mapping[GroupRef, str]) -> tuple[int, int, int]:
        key = path.line, tuple(reads.values())
        described = self.described.get(key)
        if described is None:
            names, why = self._sheet.names, json.dumps(_steps(path, None, reads), ensure_ascii=False)
            described = self.described[key] = names[_label(path)], names[joined(path.line)], names[why]
        return described


def joined(keys: tuple[str, ...]) -> str:
    """Return the `path` of a record."""
    return " > ".join(keys)


def _label(path: Path) -> str:
    definition = path.definition
    return label_of(definition) or definition.key if isinstance(definition, Sound) else definition.key


def _has_case(switch: SwitchContainer, reads: Mapping[GroupRef, str]) -> bool:
    """A case that says `nothing` also chooses None, so the two are told apart by a stand-in."""
    return choose(switch.cases, "", [reads.get(group, "") for group in switch.groups]) != ""


def _steps(path: Path, child: Path | None, reads: Mapping[GroupRef, str]) -> list[dict[str, Any]]:
    definition = path.definition
    kind = _KINDS.get(type(definition)) or type(definition).__name__.lower()
    step: dict[str, Any] = {"object": _label(path), "kind": kind}
    if values := {group.name: reads[group] for group in getattr(definition, "groups", ()) if group in reads}:
        step["reads"] = values
    children = definition.children if isinstance(definition, RandomContainer | SequenceContainer) else ()
    if child and child.definition.key in children:
        step |= {"pick": children.index(child.definition.key) + 1, "of": len(children)}
    return [*(_steps(path.parent, path, reads) if path.parent else ()), step]

"""A segment's entry, exit and custom cues."""

from attrs import frozen

from akpy.model.arrangement import MAX_POSITION_SECONDS
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.music.memory import remembered
from akpy.wwise.importer.music.outline import SEGMENT, listed, played_by
from akpy.wwise.importer.naming import cleaned

#: Two times that are closer than this are the same, as the text is written to the microsecond.
HAIR = 2e-6

_ENTRY, _EXIT = 0, 1


@frozen
class Cues:
    """Times are seconds on the segment's timeline."""

    entry: float
    exit: float | None
    named: list[tuple[str, float]]


def time_of(item: Item, name: str) -> float:
    """Read a place on a timeline, which Wwise gives in milliseconds."""
    return min(max(item.number(name) / 1000, 0), MAX_POSITION_SECONDS / 2)


@remembered
def cues_of(context: Context, segment: Item) -> Cues:
    every = listed(segment, "Cues", "CueList", "MusicCue")
    cues = [(cue, cue.choice("CueType"), time_of(cue, "TimeMs")) for cue in every]
    entry = next((time for _, kind, time in cues if kind == _ENTRY), 0.0)
    exit_ = next((time for _, kind, time in cues if kind == _EXIT), None)
    named = []
    for cue, kind, time in cues:
        if kind in (_ENTRY, _EXIT):
            continue
        if entry - HAIR <= time <= (time if exit_ is None else exit_) + HAIR:
            named.append((cleaned(cue.name), time))
        else:
            reason = "akpy has no cue before the entry or after the exit"
            context.report.leave_out_part(segment, reason, cue.element)
    return Cues(entry, exit_, sorted(named, key=lambda cue: cue[1]))


@remembered
def cue_names_in(context: Context, music: Item) -> frozenset[str]:
    """Return the names of the cues in all that can play as a part of `music`."""
    if music.kind == SEGMENT:
        return frozenset(name for name, _ in cues_of(context, music).named)
    return frozenset().union(*(cue_names_in(context, child) for child in played_by(context, music)))

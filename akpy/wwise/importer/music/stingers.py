"""Stingers."""

from collections.abc import Iterator

from akpy.wwise.importer.context import Context
from akpy.wwise.importer.curves import SECONDS
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.music.outline import SEGMENT, linked, listed
from akpy.wwise.importer.music.points import sync_point
from akpy.wwise.importer.text import Entry, declaration, setting


def stingers(context: Context, music: Item) -> Iterator[Entry]:
    answered: set[Item] = set()
    for stinger in filter(context.has, listed(music, "Stingers", "StingerList", "MusicStinger")):
        trigger = trigger_of(context, stinger)
        if not trigger or trigger in answered:
            reason = (
                "its trigger has a stinger already" if trigger else "it has no trigger, so it never plays"
            )
            context.report.leave_out(stinger, reason)
            continue
        answered.add(trigger)
        head = f"stinger {context.name(trigger)}:"
        segment = linked(context, stinger, "Segment", "SegmentRef", [SEGMENT])
        body = list(_settings(context, music, stinger))
        if segment is music:
            context.report.leave_out(stinger, "in akpy a segment cannot be its own stinger")
        elif segment:
            yield declaration(stinger, f"{head} {context.name(segment)}", body)
        else:
            # It plays nothing, and so keeps the stinger of a container above from playing.
            yield declaration(stinger, f"{head} segment", [setting("exit", "10 ms")])


def trigger_of(context: Context, stinger: Item) -> Item | None:
    return linked(context, stinger, "Trigger", "TriggerRef", ["Trigger"])


def _settings(context: Context, music: Item, stinger: Item) -> Iterator[Entry]:
    at = sync_point(
        context, stinger, stinger.choice("PlaySegmentAt"), stinger.text("CustomCueMatchName"), [music]
    )
    if at != "immediate":
        yield setting("at", at)
    if (cooldown := stinger.number("DontPlayAgainTime")) > 0:
        yield setting("cooldown", SECONDS.written(cooldown))
    if not stinger.choice("NumSegmentAdvance", 1):
        yield setting("carry_over", False)

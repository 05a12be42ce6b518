"""Music segments."""

from collections.abc import Iterator

from akpy.model.arrangement import MAX_OVERLAP
from akpy.model.music import MIN_SEGMENT_SECONDS
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.music.borrowing import borrowers_of, mended_properties
from akpy.wwise.importer.music.clips import Stave
from akpy.wwise.importer.music.clocks import Ruler, clock_of, clock_settings
from akpy.wwise.importer.music.cues import HAIR, Cues, cues_of, time_of
from akpy.wwise.importer.music.outline import linked
from akpy.wwise.importer.music.stingers import stingers
from akpy.wwise.importer.music.tracks import track
from akpy.wwise.importer.sounds.audio import PLACEHOLDER_NOTE
from akpy.wwise.importer.text import Entry, declaration, setting, spelt


def segment(context: Context, item: Item) -> Entry:
    stave = Stave(Ruler(clock_of(context, item)), time_of(item, "EndPosition"))
    borrowers = borrowers_of(context, item)
    members = (each for each in item.members if each.kind == "MusicTrack" and context.has(each))
    tracks = [track(context, item, each, stave) for each in members]
    timeline = list(_timeline(context, item, stave))
    entry = declaration(item, f"segment {context.name(item)}")
    entry.origins += stave.rests
    entry.comments += [PLACEHOLDER_NOTE] if stave.has_placeholder else []
    if len(tracks) == 1 and _is_one_file(tracks[0]):
        *storage, clip = tracks[0].body
        entry.head += f" {clip.head}"
        entry.origins += tracks[0].origins + clip.origins
        tracks = storage
    entry.body = [
        *clock_settings(context, item, borrowers, needs_tempo=stave.ruler.has_counted),
        *timeline,
        *mended_properties(context, item, borrowers),
        *tracks,
        *stingers(context, item),
    ]
    return entry


def _is_one_file(track: Entry) -> bool:
    """Say whether a path after the segment's name can stand for a track."""
    *others, clip = track.body
    is_bare = track.head == "track" and not (track.comments or clip.comments or clip.body)
    return is_bare and clip.head.startswith('"') and all(each.head == "stream = true" for each in others)


def _timeline(context: Context, item: Item, stave: Stave) -> Iterator[Entry]:
    cues, ruler = cues_of(context, item), stave.ruler
    exit_ = _exit(context, item, cues, stave)
    if cues.entry > HAIR:
        yield setting("entry", ruler.position(cues.entry))
    # Without an exit of its own it ends with its audio, which a cue on the exit might just miss.
    is_unsure = stave.has_placeholder or stave.has_tone or cues.named or stave.event_cues
    if is_unsure or abs(exit_ - stave.end) > HAIR:
        yield setting("exit", ruler.position(exit_, cues.entry))

    def place(time: float) -> str:
        return ruler.position(min(max(time, cues.entry), exit_), cues.entry)

    for name, time in cues.named:
        yield setting(f"cue {spelt(name)}", place(time))
    for cue, always_plays in sorted(stave.event_cues, key=lambda row: time_of(row[0], "PlayAt")):
        event, time = linked(context, cue, "PostEventTarget", "EventRef", ["Event"]), time_of(cue, "PlayAt")
        if not event:
            context.report.leave_out_part(item, "an event cue's event is not in the project", cue.element)
            continue
        if not cues.entry - HAIR <= time <= exit_ + HAIR:
            context.report.approximate(
                cue, "it is moved to the entry or the exit, as akpy posts only between them"
            )
        if not always_plays:
            context.report.approximate(cue, "its event is posted whichever sub-track plays")
        at = [setting("at", place(time))] if time > cues.entry + HAIR else []
        yield Entry(f"post {context.name(event)}", at, comments=cue.notes.splitlines())


def _exit(context: Context, item: Item, cues: Cues, stave: Stave) -> float:
    exit_ = max([stave.end, *(time for _, time in cues.named)]) if cues.exit is None else cues.exit
    soonest = cues.entry + max(MIN_SEGMENT_SECONDS, 1.01 * max(stave.end, cues.entry) / MAX_OVERLAP)
    if exit_ >= soonest - HAIR / 100:
        return exit_
    users = context.project.referrers(item)
    if not users or any(user.kind != "MusicStinger" for user in users):
        context.report.approximate(
            item, "its exit is moved a little later, as akpy needs room after the entry"
        )
    return soonest

"""Music tracks, with their sub-tracks."""

from collections.abc import Iterator

from akpy.wwise.importer import kinds
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.music.clips import Stave, clips_of
from akpy.wwise.importer.music.outline import linked, listed
from akpy.wwise.importer.music.points import EXIT, fade_settings, rules_of, sync_point
from akpy.wwise.importer.music.properties import properties_of
from akpy.wwise.importer.syncs import group_name, has_unset_value, unset_value
from akpy.wwise.importer.text import Entry, declaration, setting

_PLAIN, _SWITCH = 0, 3
_STEPPING = {1: "random", 2: "sequence"}
_NEVER = 8
_GROUPS = "SwitchGroup", "StateGroup"


def track(context: Context, segment: Item, item: Item, stave: Stave) -> Entry:
    item.skip("LookAheadTime")  # akpy's streams start at once
    for source in item.children:
        if all(user.kind != "MusicClip" for user in context.project.referrers(source)):
            source.skip_all()  # no clip plays it, or only one of MIDI, which is reported
    kind, lanes = (
        item.choice("MusicTrackType"),
        listed(item, "Sequences", "SequenceList", "MusicTrackSequence"),
    )
    lanes = [lane for lane in lanes if lane.parent is item]
    takes = [_clips(context, item, lane, stave, kind == _PLAIN or len(lanes) == 1) for lane in lanes]
    values = [_value_of(context, lane) for lane in lanes]
    group = linked(context, item, "SwitchGroupOrStateGroup", "SwitchGroupRef", _GROUPS)
    group = group or next((value.holder for value in values if value), None)
    default = linked(context, item, "DefaultSwitchOrState", "DefaultSwitchRef", kinds.VALUES)
    head, body = f"track {_name(context, item)}".strip(), list(properties_of(context, item))
    rules = rules_of(item)

    if kind == _SWITCH and group and group.kind in _GROUPS:
        body += _transition(context, segment, item, rules.pop()) if rules else [setting("at", "exit")]
        body += _cases(context, item, group, default, list(zip(values, takes, strict=True)))
        head = f"switch {head} by {group_name(context, group)}"
    elif kind in _STEPPING and len(takes) > 1:
        head, body = f"{_STEPPING[kind]} {head}", body + [_take(clips) for clips in takes]
    elif any(takes):
        if kind == _SWITCH:
            context.report.approximate(item, "it has no group to follow, so all its sub-tracks play")
        body += [clip for clips in takes for clip in clips]
    else:
        head, body = f"random {head}", [*body, Entry("nothing")]
    for rule in rules:
        rule.skip_all()
    return declaration(item, head, body)


def _name(context: Context, item: Item) -> str:
    """Wwise names a track after its file, which says nothing new."""
    is_chosen = all(item.name.lower() != source.name.lower() for source in item.children)
    is_own = context.names.of(item) == item.name
    return context.name(item) if context.project.referrers(item) or (is_chosen and is_own) else ""


def _clips(context: Context, item: Item, lane: Item, stave: Stave, always_plays: bool) -> list[Entry]:
    every = listed(lane, "Clips", "ClipList", "MusicClip", "MusicEventCue")
    own = [each for each in every if each.parent is lane and context.has(each)]
    stave.event_cues += [(each, always_plays) for each in own if each.kind == "MusicEventCue"]
    return clips_of(context, item, [each for each in own if each.kind == "MusicClip"], stave)


def _take(clips: list[Entry]) -> Entry:
    return clips[0] if len(clips) == 1 else Entry("take", clips) if clips else Entry("nothing")


def _value_of(context: Context, lane: Item) -> Item | None:
    """Return the switch or state that a sub-track is associated with."""
    if value := lane.reference("TrackSequenceSwitch"):
        return value if value.kind in kinds.VALUES else None
    others = (each for each in lane.element.children if each.tag not in ("ClipList", "ObjectLists"))
    for child in others:
        for element in child.walk():
            if (value := context.project.meant_by(element)) and value.kind in kinds.VALUES:
                lane.skip(child.tag)
                return value
    return None


def _transition(context: Context, segment: Item, item: Item, rule: Item) -> Iterator[Entry]:
    sync, cue = rule.choice("ExitSourceAt", EXIT), rule.text("ExitSourceCustomCueMatchName")
    if (at := sync_point(context, item, sync, cue, [segment])) != "immediate":
        yield setting("at", at)
    if sync != _NEVER:
        yield from fade_settings(rule, "fade_out", "SourceFadeOut")
        yield from fade_settings(rule, "fade_in", "DestinationFadeIn")
    rule.skip_all()  # the rest is for containers


def _cases(
    context: Context,
    item: Item,
    group: Item,
    default: Item | None,
    takes: list[tuple[Item | None, list[Entry]]],
) -> Iterator[Entry]:
    by_value: dict[Item | None, list[Entry]] = {}
    for value, clips in takes:
        if value is None or (value.holder is group and context.has(value)):
            by_value.setdefault(value, []).extend(clips)
    if otherwise := by_value.pop(None, []):
        context.report.approximate(item, "a sub-track with no switch or state plays where no other does")
    labels = {value: context.name(value) for value in by_value if value}
    unset = unset_value(context, group)
    if default in labels and default and has_unset_value(context, group) and unset not in labels.values():
        labels[default] += f" or {unset}"
    rows = [(f"case {label}", by_value[value]) for value, label in labels.items()]
    for label, clips in [*rows, ("else", otherwise)]:
        take = _take(clips)
        take.head = f"{label}: {take.head}"
        yield take

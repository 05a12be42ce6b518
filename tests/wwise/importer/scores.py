"""Wwise's music as XML. With `old`, each is in the form of the first schemas. Times are milliseconds."""

from tests.wwise.importer.wwu import curve, item, ref

MS = 48  # frames


def _list(old, older, newer, entries):
    return {"more": f"<{older}>{''.join(entries)}</{older}>"} if old else {"lists": {newer: list(entries)}}


def _item(kind, name, *children, parts=(), **options):
    """Each of `parts` adds to the item's `more`, `lists` and `refs`."""
    parts = [*parts, {key: options.pop(key) for key in ("more", "lists", "refs") if key in options}]
    more = "".join(part.get("more", "") for part in parts)
    lists, refs = (
        {k: v for part in parts for k, v in part.get(key, {}).items()} for key in ("lists", "refs")
    )
    return item(kind, name, *children, more=more, lists=lists, refs=refs, **options)


def clip(file, end, begin=0, at=0, curves=None, **properties):
    drawn = "".join(
        f'<PropertyCurve PropertyName="{name}">{curve(*points, flags=3)}</PropertyCurve>'
        for name, points in (curves or {}).items()
    )
    more = f"{ref(f'{file}.wav', 'AudioSourceRef')}<PropertyCurveList>{drawn}</PropertyCurveList>"
    return item("MusicClip", more=more, PlayAt=at, BeginTrimOffset=begin, EndTrimOffset=end, **properties)


def file(name, **properties):
    more = f"<Language>SFX</Language><AudioFile>{name}.wav</AudioFile>"
    return item("AudioFileSource", f"{name}.wav", more=more, **properties)


def lane(*clips, old=False, value=None):
    refs = {"TrackSequenceSwitch": ref(value)} if value else {}
    return _item("MusicTrackSequence", "", parts=[_list(old, "ClipList", "Clips", clips)], refs=refs)


def track(sources, *lanes, old=False, name="", rules=(), **options):
    """`sources` are the names of files, a letter each, or a list of XML."""
    children = map(file, sources) if isinstance(sources, str) else sources
    parts = [_list(old, "SequenceList", "Sequences", lanes), _rules(old, rules)]
    return _item("MusicTrack", name, *children, parts=parts, **options)


def segment(name, *tracks, exit, entry=0, cues=(), old=False, **options):
    marks = [item("MusicCue", TimeMs=entry), item("MusicCue", CueType=1, TimeMs=exit)]
    marks += [item("MusicCue", each, key=f"{name} {time}", CueType=2, TimeMs=time) for each, time in cues]
    return _item("MusicSegment", name, *tracks, parts=[_list(old, "CueList", "Cues", marks)], **options)


def piece(name, length, exit=None, old=False, **options):
    """A segment that plays the first `length` of the file of its own name."""
    only = track([file(name)], lane(clip(name, length), old=old), old=old)
    return segment(name, only, exit=exit or length, old=old, **options)


def row(name, old=False, **options):
    link = {"more": ref(name, "SegmentRef")} if old else {"refs": {"Segment": ref(name)}}
    return item("MusicPlaylistItem", PlaylistItemType=1, **link, **options)


def rows(*children, **options):
    return item("MusicPlaylistItem", "", *children, **options)


def playlist(name, root, *segments, old=False, rules=(), stingers=(), **options):
    order = {"more": f"<Playlist>{root}</Playlist>"} if old else {"refs": {"PlaylistRoot": root}}
    parts = [order, _rules(old, rules), _list(old, "StingerList", "Stingers", stingers)]
    return _item("MusicPlaylistContainer", name, *segments, parts=parts, **options)


def music_switch(name, groups, paths, *children, old=False, rules=(), **options):
    """`paths` maps values, with spaces between them, to a child or None."""
    if old:
        arguments = [ref(group, "ArgumentRef") for group in groups]
        entries = [
            f"<Entry><Path>{''.join(ref(step, 'PathElementRef') for step in path.split())}</Path>"
            f"<AudioNodeInfo>{ref(child, 'AudioNodeRef') if child else ''}</AudioNodeInfo></Entry>"
            for path, child in paths.items()
        ]
    else:
        arguments = [each if "<" in each else ref(each) for each in groups]
        entries = [
            item(
                "MultiSwitchEntry",
                refs={"AudioNode": ref(child)} if child else {},
                lists={"EntryPath": [ref(step) for step in path.split()]},
            )
            for path, child in paths.items()
        ]
    parts = [_list(old, "ArgumentList", "Arguments", arguments), _list(old, "EntryList", "Entries", entries)]
    return _item("MusicSwitchContainer", name, *children, parts=[*parts, _rules(old, rules)], **options)


def _rules(old, rules):
    root = item("MusicTransition", "", *rules, IsFolder=True, more="<TransitionInfo/>")
    return {"more": f"<TransitionList>{root}</TransitionList>"} if old else {"refs": {"TransitionRoot": root}}


def rule(source="any", destination="any", via=None, jump=None, fades=None, **properties):
    """`fades` maps names such as `SourceFadeOut` to the properties of the fade."""
    refs, info = {}, ref(jump, "JumpToPlaylistItemRef") if jump else ""
    for side, name in (("Source", source), ("Destination", destination)):
        if name != "any":
            properties[f"{side}ContextType"] = 1 if name == "nothing" else 2
            refs |= {} if name == "nothing" else {f"{side}ContextObject": ref(name)}
    if via:
        info += ref(via, "TransitionObjectRef")
        properties.setdefault("UseTransitionObject", True)
    for name, fade in (fades or {}).items():
        info += f"<{name}>{item('MusicFade', **fade)}</{name}>"
        properties.setdefault(f"Enable{name}", True)
    return item("MusicTransition", refs=refs, more=f"<TransitionInfo>{info}</TransitionInfo>", **properties)


def stinger(trigger, name, old=False, **properties):
    if old:
        return item("MusicStinger", more=ref(trigger, "TriggerRef") + ref(name, "SegmentRef"), **properties)
    return item("MusicStinger", refs={"Trigger": ref(trigger), "Segment": ref(name)}, **properties)


def states(name, *values):
    return item("StateGroup", name, *(item("State", each) for each in values), DefaultTransitionTime=0)


def switches(name, *values):
    return item("SwitchGroup", name, *(item("Switch", each) for each in values))


def reasons(result):
    return [note.reason for note in result.notes]

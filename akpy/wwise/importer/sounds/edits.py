"""What Wwise's source editor does to a file: trims, fades, the loop's region, and markers."""

from collections.abc import Iterator

from akpy.dsl.names import MAX_NAME_LENGTH
from akpy.model.curves import Shape
from akpy.model.media import MediaInfo
from akpy.wwise.importer import text
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.curves import fade
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.text import Entry, setting

_LAST_POSITION = 86_400
_LONGEST_CROSSFADE = 3600

#: The source editor has no shape 5, and so counts the last four one higher than the rest of Wwise.
_SHAPES = {**{number: number for number in range(5)}, **{number + 1: number for number in range(5, 9)}}
_SINE, _RECIPROCAL_SINE = 1, 8


def length_wanted(source: Item) -> float:
    """Return the length of a file that has room for all the edits."""
    latest = max(0, *(source.number(name) for name in ("TrimBegin", "TrimEnd", "LoopBegin", "LoopEnd")))
    return latest + 2 * max(_crossfade(source), 0) + 1


def edits_of(context: Context, source: Item, info: MediaInfo, *, loops: bool) -> dict[str, str]:
    """Return akpy's properties with their values, which fit the file."""
    whole = 0.0, min(info.frames / info.rate, _LAST_POSITION)
    kept = _within(whole, source.number("TrimBegin", -1), source.number("TrimEnd", -1), info)
    if kept is None:
        context.report.approximate(source, "its trim keeps nothing of the file, so all of it plays")
    kept = kept or whole
    edits = _ends("trim", kept, whole)
    for name, wwise, usual in (("fade_in", "FadeIn", _SINE), ("fade_out", "FadeOut", _RECIPROCAL_SINE)):
        shape = _SHAPES.get(source.choice(f"{wwise}Shape", usual), Shape.LINEAR)
        if (seconds := round(source.number(f"{wwise}Duration"), 6)) > 0:
            edits[name] = fade(seconds, shape)
    if loops:
        edits |= _loop(context, source, info, kept)
    else:
        source.skip("OverrideWavLoop", "LoopBegin", "LoopEnd", "CrossfadeDuration", "CrossfadeShape")
    return edits


def written(edits: dict[str, str]) -> Iterator[Entry]:
    """Both ends of a stretch become one range."""
    stretches = {"trim_start": ("trim", "trim_end"), "loop_start": ("loop_region", "loop_end")}
    joined = {end for start, (_, end) in stretches.items() if start in edits and end in edits}
    for name, value in edits.items():
        both, end = stretches.get(name, ("", ""))
        if end in joined:
            yield setting(both, f"{value} .. {edits[end]}")
        elif name not in joined:
            yield setting(name, value)


def markers_of(source: Item) -> Iterator[Entry]:
    source.skip("MarkerDetectionSensitivity")  # the markers that it found are in the list
    if not source.choice("MarkerInputMode"):
        source.skip("PluginInnerObjectList", "Markers")  # copies of the file's own
        return
    yield setting("file_markers", False)
    for marker in source.at("PluginInnerObjectList/List/PluginInnerObject") + source.listed("Markers"):
        label = "".join(char if char.isprintable() and char != "`" else "'" for char in marker.text("Label"))
        name = text.spelt(label[:MAX_NAME_LENGTH].strip() or "unnamed")
        yield setting(f"marker {name}", text.seconds(min(max(marker.number("Time"), 0), _LAST_POSITION)))


def _loop(context: Context, source: Item, info: MediaInfo, kept: tuple[float, float]) -> dict[str, str]:
    own = (info.loop[0] / info.rate, info.loop[1] / info.rate) if info.loop else None
    authored = source.number("LoopBegin", -1), source.number("LoopEnd", -1)
    is_overridden = source.flag("OverrideWavLoop")
    region = _within(kept, *(authored if is_overridden or not own else own), info) or kept
    if not is_overridden and not own:
        region = kept
    edits = _ends("loop", region, kept)
    if own and not is_overridden and kept[0] <= own[0] and own[1] <= kept[1]:
        edits, region = {}, own
    elif own and not edits:
        edits = {"loop_start": text.seconds(region[0])}  # or the file's own loop would count

    room = min((region[1] - region[0]) / 2 - 2 / info.rate, _LONGEST_CROSSFADE)
    if (crossfade := round(min(_crossfade(source), room), 6)) > 0:
        edits["loop_crossfade"] = text.seconds(crossfade)
    fades_in = region[0] < kept[0] + source.number("FadeInDuration")
    if fades_in or region[1] > kept[1] - source.number("FadeOutDuration"):
        context.report.approximate(source, "it fades at its very start and end, and not on each pass")
    return edits


def _crossfade(source: Item) -> float:
    return source.number("CrossfadeDuration") / 1000  # alone among a source's times, it is in milliseconds


def _within(
    outer: tuple[float, float], start: float, end: float, info: MediaInfo
) -> tuple[float, float] | None:
    """A negative time is unset. Return None if too little is left to be sure of a frame."""
    frame = 1 / info.rate
    start = round(start, 6) if start > outer[0] + frame / 2 else outer[0]
    # Wwise gives an end that was never moved as the time of the last frame.
    end = round(end, 6) if 0 <= end < outer[1] - 1.5 * frame else outer[1]
    return (start, end) if end - start >= 2 * frame or (start, end) == outer else None


def _ends(name: str, inner: tuple[float, float], outer: tuple[float, float]) -> dict[str, str]:
    ends = zip(("start", "end"), inner, outer, strict=True)
    return {f"{name}_{end}": text.seconds(time) for end, time, usual in ends if time != usual}

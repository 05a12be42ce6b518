"""Sounds, by the kind of source that they play."""

from akpy.wwise.importer.context import Context
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.sounds.audio import PLACEHOLDER_NOTE, audio_of
from akpy.wwise.importer.sounds.edits import edits_of, length_wanted, markers_of, written
from akpy.wwise.importer.sounds.languages import languages
from akpy.wwise.importer.sounds.loops import loop_of
from akpy.wwise.importer.sounds.originals import language_of
from akpy.wwise.importer.sounds.plugins import generated, repeated, stand_in
from akpy.wwise.importer.sounds.properties import playback_of
from akpy.wwise.importer.sounds.storage import storage_of
from akpy.wwise.importer.text import Entry, declaration, setting, spelt

_STORAGE = ("Conversion", "OverrideConversion", "IsStreamingEnabled", "IsZeroLatency", "PreFetchLength")


def sound(context: Context, item: Item) -> Entry:
    item.skip("IsVoice")  # its sources have the languages
    sources = _active_sources(context, item)
    if sources and sources[0].kind == "AudioFileSource":
        return _recorded(context, item, [each for each in sources if each.kind == "AudioFileSource"])
    item.skip(*_STORAGE)
    if not sources:
        context.report.miss_audio(item, "it has no source")
        return stand_in(context, item, "it had no source")
    sources[0].skip("Language", *_STORAGE)
    return (_external if sources[0].kind == "ExternalSource" else generated)(context, item, sources[0])


def _active_sources(context: Context, item: Item) -> list[Item]:
    """Return one for each language, in the order of the project's list."""
    choices = item.element.all("ActiveSourceList/ActiveSource")
    chosen = [
        context.project.meant_by(choice)
        for platform in (context.project.platform, "Linked", "")
        for choice in choices
        if choice.get("Platform") == platform
    ]
    active: dict[str, Item] = {}
    for source in [*chosen, item.reference("ActiveSource"), *item.children]:
        if source and source.parent is item and source.kind.endswith(("Source", "SourcePlugin")):
            active.setdefault(language_of(source), source)
    order = {name: index for index, name in enumerate(context.single(languages))}
    sources = sorted(active.values(), key=lambda source: order.get(language_of(source), -1))
    if sources and language_of(sources[0]) not in order:
        sources = sources[:1]
    for unused in set(item.children) - set(sources):
        unused.skip_all()
    return sources


def _recorded(context: Context, item: Item, sources: list[Item]) -> Entry:
    main, loop = sources[0], loop_of(item)
    files = [audio_of(context, source, length_wanted(source)) for source in sources]
    edits = [
        edits_of(context, source, file.info, loops=loop is not None)
        for source, file in zip(sources, files, strict=True)
    ]
    markers = [[entry.head for entry in markers_of(source)] for source in sources]
    gains = [source.number("VolumeOffset") for source in sources]
    # One language's trim would cut into another's words.
    shared = {name: value for name, value in edits[0].items() if all(e.get(name) == value for e in edits)}
    if any(each != shared for each in edits):
        shared.pop("loop_crossfade", None)
        context.report.approximate(item, "it keeps only the trims, fades and loops that its languages share")
    if any(each != markers[0] for each in markers) or len(set(gains)) > 1:
        context.report.approximate(item, "all its languages have the gain and the markers of the first")
    for source in sources[1:]:
        source.skip("Conversion", "OverrideConversion")

    names = context.single(languages)
    translations = list(zip(sources, files, strict=True))[1:]
    entry = declaration(
        item,
        f"sound {context.name(item)} {files[0].path}",
        [
            *(setting(f"language {names[language_of(source)]}", file.path) for source, file in translations),
            *([setting("loop", loop)] if loop else []),
            *written(shared),
            *playback_of(context, item, gain=gains[0]),
            *storage_of(context, item, main),
            *map(Entry, markers[0]),
        ],
    )
    entry.comments += main.notes.splitlines() if main.notes != item.notes else []
    entry.comments += [PLACEHOLDER_NOTE] if any(file.is_placeholder for file in files) else []
    return entry


def _externals(context: Context) -> dict[str, str]:
    """The external sounds that are declared so far, by their source's name in lower case."""
    return {}


def _external(context: Context, item: Item, source: Item) -> Entry:
    """The game names the source and events name the sound, so the one holds the other if they differ."""
    loop, own = loop_of(item), playback_of(context, item)
    key, declared = source.name.lower(), context.single(_externals)
    if context.names.of(item).lower() == key:
        passes, _, most = (loop or "").partition(" .. ")
        if most:
            context.report.approximate(item, "it always loops the least number of times")
        looping = [setting("loop", passes)] if loop else []
        return declaration(item, f"external {context.name(item)}", looping + own)
    is_new = key not in declared
    if is_new:
        declared[key] = context.names.fresh("object", source.name)
    if declared[key].lower() != key:
        context.report.approximate(item, f"the game must give its audio under the name '{declared[key]}'")
    child = Entry(f"external {spelt(declared[key])}" if is_new else spelt(declared[key]))
    return declaration(item, f"sequence {context.name(item)}", [*repeated(loop), *own, child])

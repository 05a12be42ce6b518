"""The rules for a bank as a whole, and for its objects."""

from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter
from itertools import chain

from akpy.bank.contents import Contents, files_of, needed_by, played_by, reached_from
from akpy.bank.faults import Damage, require
from akpy.bank.media import Table
from akpy.bank.rules.events import check_event, check_posts
from akpy.bank.rules.graphs import check_graph, check_reach, check_shape
from akpy.bank.rules.mixing import check_effects, check_level, check_limit, check_sends
from akpy.bank.rules.music import check_extent, check_music, check_parts
from akpy.bank.rules.values import (
    SHARE,
    Declared,
    about,
    check_cases,
    check_count,
    check_fades,
    check_names,
    check_numbers,
    check_properties,
    check_seconds,
    check_time_range,
    check_within,
)
from akpy.model.errors import AkError
from akpy.model.graphs import Graph
from akpy.model.media import MediaInfo, region_of
from akpy.model.music import MusicSwitch, MusicTrack, Playlist, Segment
from akpy.model.objects import (
    MAX_AT_ONCE,
    MAX_DEPTH,
    MAX_TONE_SECONDS,
    PULSE_WIDTHS,
    AudioObject,
    BlendContainer,
    Group,
    RandomContainer,
    SequenceContainer,
    Silence,
    Sound,
    SwitchContainer,
    Transition,
    children_of,
    is_named,
    sounds_at_once,
)
from akpy.model.project import Init

# Without a floor, filling a queue up to a given time might never end.
_MIN_STEP_SECONDS = 0.001


def check_bank(contents: Contents, table: Table, init: Init) -> None:
    check_hierarchy(contents, table)
    declared = Declared(init)
    infos = {entry.file: entry.info for entry in table.entries}
    for event in contents.events:
        with about("event", event.name):
            check_event(event, declared)
    for definition in contents.objects:
        with about("object", definition.key):
            _check_object(definition, declared, infos)
    objects = {definition.key: definition for definition in contents.objects}
    for key in sorted(reached_from(played_by(contents.events), objects)):
        if isinstance(segment := objects[key], Segment):
            with about("object", key):
                check_extent(segment, objects, infos)


def check_hierarchy(contents: Contents, table: Table) -> None:
    """Check the references that stay within the bank, which takes no Init."""
    objects = {definition.key: definition for definition in contents.objects}
    require(len(objects) == len(contents.objects), "an object stands twice")
    check_names("objects", [key for key in objects if is_named(key)])
    require(needed_by(contents.events, objects) == objects.keys(), "it holds an object that no event uses")
    require(contents.files == sorted(entry.file for entry in table.entries), "its sounds and audio differ")

    parents = {key: [] if item.parent is None else [item.parent] for key, item in objects.items()}
    children = {
        key: [child for child in children_of(item) if child in objects] for key, item in objects.items()
    }
    for key, above in parents.items():
        require(
            not any(isinstance(objects[each], Sound | Silence) for each in above), f"a sound holds {key!r}"
        )
    for key in chain(played_by(contents.events), *children.values()):
        require(not isinstance(objects[key], Group), f"the group {key!r} is played")
    for key in played_by(contents.events):
        require(not isinstance(objects[key], MusicTrack), f"the track {key!r} is played")
    depths, heights = _longest_ways(parents), _longest_ways(children)
    for key in played_by(contents.events):
        require(depths[key] + heights[key] - 1 <= MAX_DEPTH, f"the object {key!r} nests too deeply")
    _check_widths(objects, children)
    for key, definition in objects.items():
        if isinstance(definition, Graph):
            with about("graph", key):
                check_shape(definition)
    events = {event.name for event in contents.events}
    for key in sorted(reached_from(played_by(contents.events), objects)):
        if not isinstance(objects[key], Sound):
            with about("object", key):
                check_parts(objects[key], objects)
                if isinstance(segment := objects[key], Segment):
                    for event in segment.posted:
                        require(event in events, f"posts the missing event {event!r}")
        if isinstance(graph := objects[key], Graph):
            with about("graph", key):
                check_reach(graph, objects, events)
    check_posts(contents.events)


def _longest_ways(links: Mapping[str, list[str]]) -> dict[str, int]:
    """Count the objects on the longest way that starts at each."""
    lengths: dict[str, int] = {}
    try:
        for key in TopologicalSorter(links).static_order():
            lengths[key] = 1 + max((lengths[link] for link in links[key]), default=0)
    except CycleError as error:
        raise Damage(f"the object {error.args[1][0]!r} contains itself") from None
    require(max(lengths.values(), default=0) <= MAX_DEPTH, "its objects nest too deeply")
    return lengths


def _check_widths(objects: Mapping[str, AudioObject], children: Mapping[str, list[str]]) -> None:
    widths: dict[str, int] = {}
    for key in TopologicalSorter(children).static_order():
        widths[key] = sounds_at_once(objects[key], [widths[child] for child in children[key]])
        require(widths[key] <= MAX_AT_ONCE, f"the object {key!r} starts too many sounds at once")


def _check_object(definition: AudioObject, declared: Declared, infos: Mapping[str, MediaInfo]) -> None:
    _check_inherited(definition, declared)
    match definition:
        case Sound():
            _check_sound(definition, declared, infos)
        case Silence():
            check_time_range(definition.duration)
            require(definition.duration.low >= _MIN_STEP_SECONDS, "is too short")
        case RandomContainer():
            _check_list(definition)
            require(
                len(definition.weights) == len(definition.children), "does not have a weight for each child"
            )
            require(min(definition.weights) > 0, "has a weight that is not above 0")
            check_numbers(*definition.weights)
            check_count(definition.avoid_repeat)
        case SequenceContainer():
            _check_list(definition)
        case SwitchContainer():
            check_cases(definition.groups, [case.pattern for case in definition.cases], declared)
            check_fades(definition.fade_in, definition.fade_out)
            for member in definition.members:
                check_fades(*filter(None, (member.fade_in, member.fade_out)))
        case BlendContainer():
            _check_blend(definition, declared)
        case Segment() | MusicTrack() | Playlist() | MusicSwitch():
            check_music(definition, declared)
        case Graph():
            check_graph(definition, declared)


def _check_inherited(definition: AudioObject, declared: Declared) -> None:
    if definition.bus is not None:
        require(not declared.require_bus(definition.bus).is_auxiliary, "plays on an auxiliary bus")
    if name := definition.attenuation:
        require(name in declared.attenuations, f"names the unknown attenuation {name!r}")
    check_properties(definition.properties, declared)
    check_level(definition.dry_properties, declared, on_bus=False)
    check_time_range(definition.initial_delay)
    check_limit(definition.limit)
    check_sends(definition.sends or (), declared, on_bus=False)
    check_effects(definition.effects or (), declared, on_bus=False)
    check_within("a priority", (0, 100), definition.priority)
    check_within("a priority", (-100, 100), definition.distance_priority)


def _check_sound(sound: Sound, declared: Declared, infos: Mapping[str, MediaInfo]) -> None:
    check_seconds(sound.trim_start, sound.trim_end, sound.loop_start, sound.loop_end, sound.loop_crossfade)
    check_seconds(*(mark.at for mark in sound.marks))
    check_time_range(sound.start_offset)
    check_fades(sound.fade_in, sound.fade_out)
    _check_loops(sound.loop or 0, sound.loop_spread)
    check_within("a quality", SHARE, sound.storage.quality)
    if not sound.file:
        _check_external(sound)
    if tone := sound.tone:
        require(
            0 < tone.seconds <= MAX_TONE_SECONDS and 0 < tone.frequency <= 20_000, "has a tone out of range"
        )
        check_within("a tone's last frequency", (1, 20_000), tone.end_frequency)
        check_within("a pulse width", PULSE_WIDTHS, tone.pulse_width)
    languages = [translation.language for translation in sound.translations]
    require(len(set(languages)) == len(languages), "has a language twice")
    for language in languages:
        require(language in declared.languages[1:], f"cannot be translated into {language!r}")
    try:
        for file in files_of(sound):
            region_of(sound, infos[file])
    except AkError as error:
        raise Damage(f"does not fit its audio ({error})") from None


def _check_loops(count: int, spread: int) -> None:
    check_count(count)
    require(0 <= spread < max(count, 1), "has a range of loops that leaves no pass")


def _check_external(sound: Sound) -> None:
    """What it has must fit any audio that the game gives."""
    times = sound.trim_start, sound.trim_end, sound.loop_start, sound.loop_end, sound.loop_crossfade
    require(times == (0, None, None, None, 0) and sound.start_offset.high == 0, "has times but no audio")
    require(not sound.loop_spread, "is external, but has a range of loops")
    require(is_named(sound.key), "is external, but has no name")
    require(not (sound.tone or sound.translations), "is external, but has audio")


def _check_blend(blend: BlendContainer, declared: Declared) -> None:
    require(blend.layers, "has no children")
    for layer in blend.layers:
        check_properties(layer.properties, declared)
        check_numbers(layer.active.low, layer.active.high)
        require(layer.active.low <= layer.active.high, "has a range that runs backwards")
        if layer.parameter is not None:
            declared.require_parameter(layer.parameter)


def _check_list(container: RandomContainer | SequenceContainer) -> None:
    require(container.children, "has no children")
    if continuous := container.continuous:
        check_time_range(continuous.seconds)
        _check_loops(continuous.loop, continuous.loop_spread)
        if continuous.transition is Transition.TRIGGER_RATE:
            require(continuous.seconds.low >= _MIN_STEP_SECONDS, "triggers too fast")

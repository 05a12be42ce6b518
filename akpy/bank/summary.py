"""What a bank file holds, as plain data for tools."""

from collections import Counter
from pathlib import Path
from typing import Any

from akpy.bank.contents import Contents, fingerprint
from akpy.bank.faults import blaming
from akpy.bank.footprint import Footprint, footprints, total_memory
from akpy.bank.media import Entry, Table
from akpy.bank.reader import survey
from akpy.bank.rules.graphs import custom_kinds
from akpy.bank.schema import TAGS
from akpy.model import events
from akpy.model.graphs import Graph
from akpy.model.ids import get_id
from akpy.model.music import NOTHING, MusicObject, MusicTrack, Playlist, Rule, Segment
from akpy.model.objects import FOREVER, AudioObject, Sound, children_of, label_of
from akpy.model.project import INIT_BANK, Init


def summarise(path: Path) -> dict[str, Any]:
    """Describe an Init or a bank. The latter does not need its Init."""
    found = survey(path)
    structure, container = found.structure, found.container
    file = {"version": container.version, "bytes": container.media_start + container.media_size}
    if isinstance(structure, Init):
        return {"kind": "init", **_named(INIT_BANK), **file, **_init(structure)}
    with blaming(path):
        return {"kind": "bank", **_named(structure.name), **file, **_bank(structure, found.table)}


def _named(name: str, **fields: Any) -> dict[str, Any]:
    return {"name": name, "id": get_id(name), **fields}


def _init(init: Init) -> dict[str, Any]:
    return {
        "fingerprint": fingerprint(init).hex(),
        "switch_groups": [_named(g.name, values=g.values, parameter=g.parameter) for g in init.switch_groups],
        "state_groups": [_named(group.name, values=group.values) for group in init.state_groups],
        "parameters": [
            _named(p.name, minimum=p.minimum, maximum=p.maximum, default=p.default) for p in init.parameters
        ],
        "triggers": [_named(name) for name in init.triggers],
        "buses": [_named(bus.name, parent=bus.parent) for bus in init.buses],
        "banks": [_named(listing.name, events=listing.events) for listing in init.banks],
        "extensions": [
            {"name": a.name, "version": a.version, "bytes": len(a.json)} for a in init.attachments
        ],
    }


def _bank(contents: Contents, table: Table) -> dict[str, Any]:
    sounds = list(footprints(contents, table))
    languages = sorted({sound.language for sound in sounds if sound.language})
    return {
        "memory": total_memory(sounds),
        "memory_by_language": {language: total_memory(sounds, language) for language in languages},
        "fingerprint": contents.fingerprint.hex(),
        "events": [
            _named(event.name, actions=list(map(_action, event.actions))) for event in contents.events
        ],
        "objects": list(map(_object, contents.objects)),
        "graphs": [_graph(each) for each in contents.objects if isinstance(each, Graph)],
        "sounds": list(map(_sound, sounds)),
        "media": list(map(_media, table.entries)),
    }


def _action(action: events.Action) -> str:
    match action:
        case events.Play():
            return f"play {action.target}"
        case events.Control():
            return f"{action.verb.value} {_target(action.target)}"
        case events.SetSwitch():
            return f"set switch {action.group} to {action.value}"
        case events.SetState():
            return f"set state {action.group} to {action.value}"
        case events.SetParameter():
            return f"set parameter {action.parameter} to {action.value:g}"
        case events.ResetParameter():
            return f"reset parameter {action.parameter}"
        case events.Seek():
            ends = dict.fromkeys((action.position, action.position + action.spread))
            place = " .. ".join(f"{end * 100:g} %" if action.is_share else f"{end:g} s" for end in ends)
            return f"seek {_target(action.target)} to {place}"
        case events.SetProperty():
            subject = f"{action.property.value} of {_target(action.target)}"
            if action.value is None:
                return f"reset {subject}"
            return f"set {subject} {'by' if action.is_relative else 'to'} {action.value:g}"
        case events.Bypass():
            verb = {True: "bypass", False: "enable", None: "reset"}[action.bypassed]
            return f"{verb} {action.effect or 'effects'} of {_target(action.target)}"
        case events.PostEvent():
            return f"post {action.event}"
        case events.ResetPlaylist():
            return f"reset playlist {action.target}"
        case events.PostTrigger():
            return f"trigger {action.trigger}"


def _target(target: events.Target | None) -> str:
    if target is None:
        return "all"
    return f"bus {target.name}" if target.kind is events.TargetKind.BUS else target.name


def _sound(found: Footprint) -> dict[str, Any]:
    return {
        "name": label_of(found.sound),
        "key": found.sound.key,
        "file": found.sound.file,
        "language": found.language,
        "codec": found.sound.storage.codec.value,
        "stream": found.entry.stream,
        "kept": found.residence.value,
        "seconds": found.entry.info.frames / found.entry.info.rate,
        "bytes": found.entry.size,
        "memory": sum(found.memory.values()),
    }


def _object(definition: AudioObject) -> dict[str, Any]:
    return {
        "name": definition.key,
        "kind": TAGS[type(definition)],
        "parent": definition.parent,
        "bus": definition.bus,
        "file": definition.file if isinstance(definition, Sound) else None,
        "children": list(dict.fromkeys(children_of(definition))),
        **({"music": _music(definition)} if isinstance(definition, MusicObject) else {}),
    }


def _music(music: MusicObject) -> dict[str, Any]:
    """A tempo or meter of None is inherited, and an exit of None is the audio's end."""
    if isinstance(music, MusicTrack):
        takes = [[{"sound": clip.sound, "at": clip.at} for clip in take.clips] for take in music.takes]
        return {"track": music.kind.value, "takes": takes}
    facts: dict[str, Any] = {
        "tempo": music.timing.tempo,
        "meter": music.timing.meter,
        "stingers": {stinger.trigger: stinger.segment for stinger in music.stingers},
    }
    if isinstance(music, Segment):
        cues = [_named(cue.name, at=cue.at) for cue in music.cues]
        return facts | {"entry": music.entry, "exit": music.exit, "cues": cues}
    if isinstance(music, Playlist):
        loop = "forever" if music.loop == FOREVER else music.loop
        facts |= {"order": "random" if music.is_random else "sequence", "step": music.is_step, "loop": loop}
    else:
        facts["groups"] = [group.name for group in music.groups]
    return facts | {"transitions": list(map(_rule, music.rules))}


def _rule(rule: Rule) -> str:
    source, destination = (
        " or ".join("nothing" if key == NOTHING else key for key in keys) or "any"
        for keys in (rule.sources, rule.destinations)
    )
    point = " ".join(filter(None, (rule.at.sync.value, rule.at.cue)))
    return f"{source} -> {destination} at {point}" + (f" via {rule.bridge.segment}" if rule.bridge else "")


def _graph(graph: Graph) -> dict[str, Any]:
    return {
        "name": graph.key,
        "nodes": dict(sorted(Counter(node.kind for node in graph.nodes).items())),
        "custom_nodes": custom_kinds(graph),
        "inputs": {each.name: each.default.type.value for each in graph.inputs},
        "outputs": [each.pin for each in graph.outputs],
        "posts": list(dict.fromkeys(graph.posted)),
    }


def _media(entry: Entry) -> dict[str, Any]:
    info = entry.info
    return {
        "file": entry.file,
        "codec": entry.codec.value,
        "stream": entry.stream,
        "rate": info.rate,
        "channels": len(info.speakers),
        "speakers": info.speakers,
        "frames": info.frames,
        "seconds": info.frames / info.rate,
        "bytes": entry.size,
        "markers": [{"frame": marker.frame, "name": marker.name} for marker in info.markers],
        "loop": info.loop,
        "digest": entry.digest.hex(),
    }

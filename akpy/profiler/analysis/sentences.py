"""Single records in plain words, for the log and for the story of a post."""

import json
import math
from typing import Any

from akpy.model.objects import is_named
from akpy.model.properties import SILENCE_DB
from akpy.profiler.analysis.tables import listed

#: As `Capture.rows` gives it.
Row = dict[str, Any]


def level_text(level: float) -> str:
    return "silence" if level <= SILENCE_DB else f"{round(level, 1) + 0.0:.1f} dB"


def steps_of(row: Row) -> list[Row]:
    """Return the `why` of a choice or a silence."""
    try:
        steps = json.loads(row["why"])
        return [
            {**step, "object": str(step["object"]), "reads": dict(step.get("reads", {}))} for step in steps
        ]
    except (ValueError, TypeError, KeyError, RecursionError):
        return []


def reads_text(step: Row) -> str:
    return listed(f"{group} is {value}" for group, value in step["reads"].items())


def container_text(step: Row) -> str:
    """A container without a name has a key that means nothing to its author."""
    kind = (
        f"{step.get('kind')} container"
        if step.get("kind") in ("random", "sequence", "blend")
        else step.get("kind")
    )
    return f"the {kind} {step['object']}" if is_named(step["object"]) else f"a {kind}"


def silence_text(row: Row) -> str:
    subject, last = row["subject"], (steps_of(row) or [{"object": row["subject"], "reads": {}}])[-1]
    container = container_text({"kind": "container", **last})
    when = f" when {reads_text(last)}" if last["reads"] else ""
    match row["reason"]:
        case "cooldown":
            return f"the event {subject} was dropped, as its cooldown had not passed"
        case "event limit":
            return f"the event {subject} was dropped, as it was playing as often as its limit allows"
        case "probability":
            return f"the play of {subject} was left out by its probability"
        case "no case":
            return f"{container} has no case{when}"
        case "nothing":
            return f"{container} chose nothing{when}"
        case "cancelled":
            return f"{subject} was queued, and then stopped or replaced before its start"
    return f"{subject} made no sound: {row['reason']}"


def cause_text(row: Row) -> str:
    """Say why a voice is virtual or stolen."""
    owner = row["limit"] if is_named(row["limit"]) else "the sound or its container"
    causes = {
        "threshold": "it is below the volume threshold",
        "limit": f"it lost to other voices at the limit of {owner}",
        "max_voices": "it lost to other voices at the engine's max_voices",
        "pause": "it was paused",
        "graph": "its graph has too many voices",
    }
    return causes.get(row["reason"], str(row["reason"]))


def change_text(row: Row) -> str:
    sound = row["sound"]
    match row["change"], row["reason"]:
        case "started", "":
            return f"{sound} started on the bus {row['bus']}, at {level_text(row['level'])}"
        case "started", _:
            return f"{sound} started as a virtual voice: {cause_text(row)}"
        case "virtual", "pause":
            return f"{sound} was paused"
        case "virtual", _:
            return f"{sound} went virtual: {cause_text(row)}"
        case "real", _:
            return f"{sound} came back, at {level_text(row['level'])}"
        case "stolen", "threshold":
            return f"{sound} was killed: {cause_text(row)}"
        case "stolen", _:
            return f"{sound} was stolen: {cause_text(row)}"
        case "ended", "stop":
            return f"{sound} was stopped"
    return f"{sound} {row['change']}"


def music_text(row: Row) -> str:
    source = f" from {row['source']}" if row["source"] else ""
    return f"the music is to go{source} to {row['destination'] or 'nothing'}, {row['rule']}".removesuffix(
        ", "
    )


def fields_text(row: Row) -> str:
    """Return the value and the fields of a row of the game's own."""
    fields = row["details"] if isinstance(row["details"], dict) else {}
    parts = [
        f"{name} = {f'{each:.4g}' if isinstance(each, float) else each}" for name, each in fields.items()
    ]
    return ", ".join([f"{row['value']:.6g}"] * (not math.isnan(row["value"])) + parts)

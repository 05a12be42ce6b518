"""The kinds of record in a capture, and their fields.

`frame` is on the engine's clock. Rows stand in the order of writing, which is only nearly that of their
frames. `playing` is a post's ID, negative if a graph posted it, and 0 for none. `object` numbers the game
objects from 1, the engine's default one; 0 is the whole game. `sound` is a sound's name, or else its
file. `path` has the keys of the objects that led to it, joined by " > ". With `playing` it ties a voice to
its choice.
"""

import struct
from typing import NamedTuple

import numpy as np

#: For each type of field, how it is stored. A `name` is an index into the capture's names, where 0 is "".
#: A `details` is the index of a value of any shape, or -1.
CODES = {"long": "q", "int": "i", "flag": "?", "double": "d", "float": "f", "name": "I", "details": "i"}

NO_DETAILS = -1

#: The `object` of the listener.
LISTENER = -1


class Kind(NamedTuple):
    name: str
    fields: dict[str, str]

    @property
    def layout(self) -> struct.Struct:
        return struct.Struct("<" + "".join(CODES[each] for each in self.fields.values()))


def dtype_of(fields: dict[str, str]) -> np.dtype[np.void]:
    return np.dtype([(name, "<" + CODES[code]) for name, code in fields.items()])


def _kind(name: str, /, **fields: str) -> Kind:
    return Kind(name, fields)


#: In the order in which a chunk takes them, so that no row is there before those that it counts on.
KINDS = (
    # A turn of the director in which anything happened. `frame` is what it took for now, and `lead` the
    # frames that it allowed the mixer to run on. It read `notices`, ran `commands` of the game, looked
    # `readings` times into the mixer's memory, committed, and offline read `late_notices` more. `batch` is
    # the row of that table for what it committed, or -1. A turn that `only_commits` does nothing else.
    _kind(
        "turn",
        frame="long",
        lead="int",
        notices="int",
        commands="int",
        readings="int",
        late_notices="int",
        batch="int",
        only_commits="flag",
    ),
    # Where each batch took effect.
    _kind("batch", frame="long"),
    _kind("reading", value="double"),
    # A call of the API, by the method's name, at its commit; `turn` is that row of `turn`. `name` is the
    # event, parameter, group, bus, bank, trigger or input, and `text` a group's value or a language. `x`,
    # `y` and `z` are a position, or else the call's numbers in order. `load` counts the loads of banks, and
    # says which one is meant. `details` has any other arguments. docs/formats.md lists the calls.
    _kind(
        "call",
        frame="long",
        turn="int",
        call="name",
        object="int",
        playing="long",
        name="name",
        text="name",
        x="double",
        y="double",
        z="double",
        load="int",
        details="details",
    ),
    # `change` is "made" or "freed".
    _kind("object", frame="long", object="int", name="name", change="name"),
    # `change` is "posted" or "ended".
    _kind("post", frame="long", playing="long", object="int", event="name", change="name"),
    # A sound or a graph was chosen, maybe seconds before it is due. `why` is JSON: the objects from the
    # outermost down to the sound, each {"object", "kind"}. A switch adds "reads", from each group to its
    # value, and a random or sequence container "pick" (from 1) and "of".
    _kind("choice", frame="long", playing="long", object="int", sound="name", path="name", why="name"),
    # Something made no sound. `reason` is "cooldown" or "event limit" (`subject` is the event),
    # "probability" (the object), "no case" or "nothing" (the container), or "cancelled" (a sound that was
    # chosen, and stopped or replaced before its start). The last three have `path` and `why`, as `choice`.
    _kind("silence", frame="long", playing="long", subject="name", reason="name", path="name", why="name"),
    # `change` is "started", "virtual", "real", "stolen" or "ended". `reason` is "", "threshold", "limit",
    # "max_voices", "pause", "stop" or "graph", and `limit` the object or bus whose limit it was. A voice that
    # is "started" with a reason starts virtual. One that is "stolen" is "ended" soon after, and was never
    # "started" if it was not let in. `voice` counts from 1. `level` is the gain in dB from its source to the
    # output, of which `own_level` is its objects' and `bus_level` its buses'. `distance` is in metres, and
    # -1 for a 2D sound. The voices that a graph starts have no `choice`.
    _kind(
        "voice",
        frame="long",
        voice="long",
        playing="long",
        object="int",
        sound="name",
        path="name",
        bus="name",
        change="name",
        reason="name",
        limit="name",
        level="float",
        own_level="float",
        bus_level="float",
        distance="float",
    ),
    # Music was planned to go from one segment to another, at the frame `due`. `rule` is in words.
    _kind("music", frame="long", playing="long", source="name", destination="name", due="long", rule="name"),
    # A parameter sets out for `value`, and takes `seconds`. NaN is a reset. With a `playing` it is that
    # post's own value. This and the next two are written for the game's calls and for actions alike.
    _kind(
        "parameter", frame="long", object="int", playing="long", name="name", value="float", seconds="float"
    ),
    _kind("switch", frame="long", object="int", group="name", value="name"),
    _kind("state", frame="long", group="name", value="name", seconds="float"),
    # A bus's loudest channel in the 25 ms before `frame`, as amplitudes. A bus that is not fed has no row.
    _kind("level", frame="long", bus="name", peak="float", rms="float"),
    # The engine, a few times a second. `load` is the audio thread's share of real time since the last row,
    # and `peak_load` that of its slowest block. `commands` is the most that one turn ran since then, and
    # `batches` how many wait for the mixer. The last six count from the start, as in `Engine.stats`.
    # Only the voices and the loads are of that very row's time; the others are read about once a second.
    _kind(
        "status",
        frame="long",
        real_voices="int",
        virtual_voices="int",
        instances="int",
        streams="int",
        media_bytes="long",
        load="float",
        peak_load="float",
        commands="int",
        batches="int",
        stolen_voices="long",
        underruns="long",
        starved="long",
        clipped="long",
        contained="long",
        lost_markers="long",
    ),
    # `change` is "opened", when a streamed sound is queued, or "starved", for each that played at that time.
    _kind("stream", frame="long", playing="long", sound="name", change="name"),
    # A probe of a graph that runs, up to 20 times a second while it changes.
    _kind("probe", frame="long", playing="long", graph="name", name="name", value="float"),
    # `severity` is "error" or "warning", and `text` a string.
    _kind("message", frame="long", severity="name", text="details"),
    # `change` is "loaded", "unloaded" or "reloaded". A hot reload also has a row for Init. `digest` is
    # the same only for the same bank.
    _kind("bank", frame="long", bank="name", change="name", language="name", digest="name"),
    # Each sound of a bank, when that is loaded or reloaded. `bytes` is its size once decoded.
    _kind(
        "sound",
        frame="long",
        bank="name",
        sound="name",
        file="name",
        seconds="float",
        channels="int",
        bytes="long",
        is_streamed="flag",
    ),
    # The game's own. `value` is NaN if it gave none, and `details` a dict of its other fields.
    _kind("channel", frame="long", channel="name", value="double", details="details"),
)

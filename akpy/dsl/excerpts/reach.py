"""Which declarations an edit reaches, and which must be read for their sake.

A declaration keeps its meaning while its text and its files stand, and all that it mentions keeps its own.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from akpy.dsl.excerpts.outline import Declaration, Role, bank_id
from akpy.model.ids import get_id
from akpy.model.project import DEFAULT_BANK

_IN_INIT: set[Role] = {"bus", "attenuation", "shared", "foreign"}

#: Who can tell that a declaration has changed. An object asks no more of a bus or an attenuation than
#: the Init's fingerprint holds, and mixing edits those all day.
_DEPENDANTS: dict[Role, set[Role]] = {
    "object": {"object", "event"},
    "event": {"object", "event", "bank"},
    "bank": {"bank"},
    "foreign": set(),
    "bus": {"event", *_IN_INIT},
    "attenuation": _IN_INIT,
    "shared": {"object", "event", *_IN_INIT},
}


class Reach(NamedTuple):
    """Declarations stand as their indices."""

    changed: set[int]  # those that may mean something else now
    needed: set[int]  # those, the Init's, and all that it takes to read them
    banks: set[int]  # the IDs of the banks that may differ, or be gone
    listed: set[int]  # the IDs of the events that any bank lists


def reach_of(
    before: Sequence[Declaration], now: Sequence[Declaration], edited: Iterable[Declaration], banks: set[int]
) -> Reach:
    """`edited` are those that have come or gone, or have other files. `banks` are wanted in any case."""
    users, owners = defaultdict(list), defaultdict(list)
    for index, each in enumerate(now):
        for name in each["mentions"]:
            users[name].append(index)
        if each["role"] not in _IN_INIT:
            for name in (*each["declares"], *map(get_id, each["cues"])):
                owners[name].append(index)

    edited = list(edited)
    touched = {(name, each["role"]) for each in edited for name in each["declares"]}
    touched |= {(name, "bank") for name in banks}
    touched |= {(name, "object") for name in _unsteady_cues(before, now)}
    changed = _dependants(now, users, touched)

    listed, main = _listed(now), bank_id(DEFAULT_BANK)
    unlisted = _events(now) - listed
    banks = {name for name, role in touched if role == "bank"}
    wanted = {name for each in edited if each["role"] not in _IN_INIT for name in each["mentions"]}
    has_changed = any((name, "event") in touched for name in unlisted)
    if main in banks or has_changed or unlisted != _events(before) - _listed(before):
        banks.add(main)
        wanted |= {main, *unlisted}

    foreign = {index for index, each in enumerate(now) if each["role"] == "foreign"}
    if foreign:
        # An extension sees the names of all events, and which of them can drop a post.
        changed |= foreign
        droppers = (now[index] for word in ("cooldown", "limit") for index in users[get_id(word)])
        wanted |= {name for each in droppers if each["role"] == "event" for name in each["declares"]}

    needed = {index for index, each in enumerate(now) if each["role"] in _IN_INIT}
    waiting = [*changed, *(index for name in wanted for index in owners.pop(name, ()))]
    while waiting:
        if (index := waiting.pop()) not in needed:
            needed.add(index)
            waiting += (owner for name in now[index]["mentions"] for owner in owners.pop(name, ()))
    return Reach(changed, needed, banks, listed)


def _dependants(
    now: Sequence[Declaration], users: dict[int, list[int]], touched: set[tuple[int, Role]]
) -> set[int]:
    """Return all that mention what is `touched`, and so on. Their own names are added to it."""
    found: set[int] = set()
    waiting = list(touched)
    while waiting:
        name, role = waiting.pop()
        for index in users[name]:
            user = now[index]
            if index not in found and user["role"] in _DEPENDANTS[role]:
                found.add(index)
                names = {(name, user["role"]) for name in user["declares"]} - touched
                touched |= names
                waiting += names
    return found


def _unsteady_cues(before: Sequence[Declaration], now: Sequence[Declaration]) -> set[int]:
    """Cues of one name take the spelling of the first, which an edit anywhere can change."""
    old, new = ({cue for each in side for cue in each["cues"]} for side in (before, now))
    spellings = {get_id(cue): cue for cue in new}
    return set(map(get_id, (old ^ new) | (new - {*spellings.values()})))


def _events(declarations: Sequence[Declaration]) -> set[int]:
    return {name for each in declarations if each["role"] == "event" for name in each["declares"]}


def _listed(declarations: Sequence[Declaration]) -> set[int]:
    return {name for each in declarations if each["role"] == "bank" for name in each["mentions"]}

"""Segments that play as stingers or in transitions.

In Wwise such a segment inherits from where it is declared, and in akpy from the container that calls on it.
So it states for itself what would differ.
"""

import re
from collections.abc import Iterator, Sequence

from attrs import evolve

from akpy.model.effects import EffectKind
from akpy.wwise.importer import kinds, text
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.music.outline import music_above, played_by
from akpy.wwise.importer.music.properties import properties_of
from akpy.wwise.importer.music.stingers import trigger_of
from akpy.wwise.importer.music.transitions import bridge_of
from akpy.wwise.importer.text import Entry, setting

#: Of these the nearest holds, and the value here where there is none.
_NEAREST = {"bus": "master", "attenuation": "none", "game_sends": "false"}
#: These are inherited as a whole, and each is known by how its entries start.
_WHOLE = {
    "sends": ("send ", "sends = "),
    "effects": ("effect ", "effects = ", *(f"{kind.value} " for kind in EffectKind)),
}
_INAUDIBLE = ("stream ", "codec ", "quality ", "initial_delay ")
_VOLUME = "volume = "
_DECIBELS = re.compile(r"(-?[\d.]+) dB")


def borrowers_of(context: Context, segment: Item) -> list[Item]:
    """Return the music that has the segment as a stinger, or in a transition."""
    users = (each for each in context.project.referrers(segment) if _borrows(context, each, segment))
    return list(dict.fromkeys(owner for user in users for owner in music_above(user)[:1]))


def _borrows(context: Context, user: Item, segment: Item) -> bool:
    if user.kind == "MusicStinger":
        return context.has(user) and trigger_of(context, user) is not None
    return user.kind == "MusicTransition" and context.has(user) and bridge_of(context, user) is segment


def mended_properties(context: Context, segment: Item, borrowers: Sequence[Item]) -> list[Entry]:
    entries = list(properties_of(context, segment))
    home = music_above(segment)
    lines = [line for each in borrowers if (line := [each, *music_above(each)]) != home]
    if not lines:
        return entries

    for name, otherwise in _NEAREST.items():
        meant = _nearest(context, [segment, *home], name) or otherwise
        if any((_nearest(context, [segment, *line], name) or otherwise) != meant for line in lines):
            entries.append(setting(name, meant))
    strays = [each for line in lines for each in set(line) ^ set(home)]
    rest = [entry.head for each in strays for entry in properties_of(context, each)]
    settled = [*_INAUDIBLE, *(f"{name} = " for name in _NEAREST)]
    for name, starts in _WHOLE.items():
        if any(entry.head.startswith(starts) for entry in entries):
            settled += starts
        elif not any(head.startswith(starts) for head in _heads(context, home)):
            settled += starts
            entries += [setting(name, "none")] if any(head.startswith(starts) for head in rest) else []

    gaps = {round(_volume(context, home) - _volume(context, line), 2) for line in lines}
    gaps |= {0.0} if len(lines) < len(borrowers) or _plays_at_home(context, segment) else set()
    if len(gaps) == 1:
        settled.append(_VOLUME)
        entries = _louder(entries, gaps.pop())
    if not all(head.startswith(tuple(settled)) for head in rest):
        reason = (
            "as a stinger or transition it inherits from the music that calls on it, not from its own parents"
        )
        context.report.approximate(segment, reason)
    return entries


def _heads(context: Context, line: Sequence[Item]) -> Iterator[str]:
    return (entry.head for each in line for entry in properties_of(context, each))


def _nearest(context: Context, line: Sequence[Item], name: str) -> str | None:
    values = (head.partition(" = ")[2] for head in _heads(context, line) if head.startswith(f"{name} = "))
    return next(values, None)


def _volume(context: Context, line: Sequence[Item]) -> float:
    """Add up the fixed volumes, and take the middle of each range."""
    ends = (_DECIBELS.findall(head) for head in _heads(context, line) if head.startswith(_VOLUME))
    return sum(sum(map(float, each)) / len(each) for each in ends)


def _plays_at_home(context: Context, segment: Item) -> bool:
    holder = segment.holder
    is_part = holder is not None and holder.kind in kinds.MUSIC and segment in played_by(context, holder)
    return is_part or any(user.kind == "Action" for user in context.project.referrers(segment))


def _louder(entries: list[Entry], decibels: float) -> list[Entry]:
    if not decibels:
        return entries
    old = next((entry for entry in entries if entry.head.startswith(_VOLUME)), Entry(f"{_VOLUME}0 dB"))
    head = _DECIBELS.sub(lambda found: text.decibels(min(max(float(found[1]) + decibels, -96), 96)), old.head)
    note = f"With {text.decibels(decibels)} to make up for the volume of the music that calls on it."
    return [evolve(old, head=head, comments=[note]), *(entry for entry in entries if entry is not old)]

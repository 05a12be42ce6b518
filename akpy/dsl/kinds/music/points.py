"""Sync points and fades, which rules, stingers and switch tracks share."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from attrs import frozen

from akpy.dsl.context import Context
from akpy.dsl.kinds.node import Readers
from akpy.dsl.names import expect_end, expect_name
from akpy.dsl.report import Fault, listed
from akpy.dsl.syntax import Phrase, Token
from akpy.dsl.values import TIME, member, read_fade
from akpy.model.arrangement import MAX_OFFSET_SECONDS, with_parts
from akpy.model.music import Fades, Into, Segment, Sync, SyncPoint

_OFFSET = TIME.between(-MAX_OFFSET_SECONDS, MAX_OFFSET_SECONDS).fixed
FADES: Readers = {
    "fade_out": read_fade,
    "fade_out_offset": _OFFSET,
    "fade_in": read_fade,
    "fade_in_offset": _OFFSET,
}


@frozen
class Aim:
    """What follows `at =` or `into =`: a word, and perhaps the name of a cue."""

    kind: Any  # a `Sync` or an `Into`
    token: Token
    cue: Token | None


def _read_aim(kinds: type[Sync] | type[Into], context: Context, phrase: Phrase) -> Aim:
    kind = member(kinds)(context, phrase[:1])
    if len(phrase) > 1 and not kind.value.endswith("cue"):
        with_cue = listed(f"'{each.value}'" for each in kinds if each.value.endswith("cue"))
        raise Fault(phrase[1], f"unexpected {phrase[1]}; only {with_cue} takes the name of a cue")
    expect_end(phrase, 2)
    return Aim(kind, phrase[0], expect_name(phrase[1], "a cue") if len(phrase) > 1 else None)


read_sync = partial(_read_aim, Sync)
read_into = partial(_read_aim, Into)


def fades_of(values: Mapping[str, Any]) -> Fades:
    return Fades(**{name: values[name] for name in FADES if name in values})


def sync_point(context: Context, values: Mapping[str, Any], reach: Iterable[str]) -> dict[str, Any]:
    """Return `at` as the model's argument, if it is given. `reach` is the music that may play then."""
    aim = values.get("at")
    return {"at": SyncPoint(aim.kind, cue_of(context, aim, reach))} if aim else {}


def cue_of(context: Context, aim: Aim, reach: Iterable[str]) -> str | None:
    if aim.cue or aim.kind is Sync.NEXT_NAMED_CUE:
        context.deferred.append(partial(_expect_cue, context, aim, tuple(reach)))
    return context.cues.refer(aim.cue) if aim.cue else None


def known_parts(context: Context, keys: Iterable[str]) -> set[str] | None:
    """Return `keys` and all the music under them, or None if an error has left some of that unread."""
    objects = context.objects.definitions
    reached = with_parts(keys, objects)
    containers = {key for key in reached if not isinstance(objects.get(key), Segment)}
    return reached if reached <= objects.keys() and containers.isdisjoint(context.incomplete) else None


def _expect_cue(context: Context, aim: Aim, reach: tuple[str, ...]) -> None:
    reached = known_parts(context, reach)
    if reached is None or reached & context.incomplete:
        return
    segments = (context.objects.definitions[key] for key in reached)
    names = sorted({cue.name for each in segments if isinstance(each, Segment) for cue in each.cues})
    cure = "add one to a segment, as in 'cue name = 2 s'"
    if aim.cue is None and reach and not names:
        context.report.warning(aim.token, f"no segment here has a named cue to wait for; {cure}")
    elif aim.cue and context.cues.find(aim.cue) not in names:
        cure = context.report.suggest(aim.cue.text, names, f"use {listed(names)}" if names else cure)
        raise Fault(aim.cue, f"no segment here has a cue named {aim.cue}; {cure}")

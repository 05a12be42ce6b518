"""The transition rules of playlists and music switches."""

from functools import partial
from typing import Any

from akpy.dsl.context import Context
from akpy.dsl.fields import Table, read_block, refuse
from akpy.dsl.kinds.music.arranged import Arranged
from akpy.dsl.kinds.music.forms import as_bridge, starts_with
from akpy.dsl.kinds.music.points import FADES, cue_of, fades_of, known_parts, read_into, read_sync, sync_point
from akpy.dsl.kinds.node import Readers
from akpy.dsl.names import expect_end
from akpy.dsl.report import Fault
from akpy.dsl.syntax import Item, Phrase, Token, split
from akpy.dsl.values import read_flag
from akpy.model.music import NOTHING, Bridge, Join, Jump, Rule, Segment
from akpy.model.objects import is_named

_JUMPS = {"first": Jump.START, "last_played": Jump.LAST_PLAYED, "next": Jump.NEXT}


def _read_start(context: Context, phrase: Phrase) -> tuple[Jump, str | None, Token]:
    token = phrase[0]
    if token.word in _JUMPS and context.objects.means_built_in(token, token.word):
        expect_end(phrase, 1)
        return _JUMPS[token.word], None, token
    return Jump.SEGMENT, context.resolve.among({"segment": context.objects}, phrase, *_JUMPS)[1], phrase[-1]


_JOIN: Readers = {**FADES, "post_exit": read_flag, "pre_entry": read_flag}
_IN_SWITCH = Table(
    "transition",
    {"at": read_sync, "into": read_into, "start": _read_start, **_JOIN},
    {"fade": "use 'fade_out' and 'fade_in'", "via": "write 'via segment_name', with no '='"},
)
_IN_PLAYLIST = _IN_SWITCH.without(
    ("at", "into", "start"), "a playlist always goes from an exit to an entry, so use a music switch"
)


def take_rules(music: Arranged, key: str, *, in_playlist: bool) -> tuple[Rule, ...]:
    rules = []
    for item in music.block.take(partial(starts_with, "transition")):
        with music.node.context.report:
            rules.append(_read_rule(music, key, item, in_playlist))
    return tuple(rules)


def _read_rule(music: Arranged, key: str, item: Item, in_playlist: bool) -> Rule:
    context, table = music.node.context, _IN_PLAYLIST if in_playlist else _IN_SWITCH
    block = read_block(context, item.items, table)
    bridge = None
    for inner in block.others:
        with context.report:
            via = as_bridge(inner)
            if via is None:
                refuse(context, inner, table, "'name = value' or 'via segment_name'")
            elif bridge:
                raise Fault(inner.first, "a transition goes by one segment; keep one 'via'")
            else:
                segment, child = music.one_segment(via, key, _JOIN)
                bridge = Bridge(segment, _join(dict(child.values)))

    phrases = split(item.head[1:], "->")
    if len(phrases) != 2 or not all(phrases) or item.link:
        raise Fault(item.first, "expected a rule such as 'transition intro -> any { fade_out = 1 s }'")
    ends = []
    for phrase in phrases:
        with context.report:
            ends.append(_read_end(context, key, phrase, in_playlist))
    if len(ends) < 2:
        raise Fault(item.first)
    leaving, arriving = ([each for each in end if each != NOTHING] if end else [key] for end in ends)
    own = sync_point(context, block.values, leaving)
    if into := block.values.get("into"):
        own |= {"into": into.kind, "into_cue": cue_of(context, into, arriving)}
    if "start" in block.values:
        own["jump"], own["jump_segment"], token = block.values["start"]
        if own["jump_segment"]:
            context.deferred.append(partial(_expect_start, context, own["jump_segment"], token, arriving))
    return Rule(ends[0], ends[1], join=_join(block.values), bridge=bridge, **own)


def _join(values: dict[str, Any]) -> Join:
    return Join(fades_of(values), values.get("post_exit", True), values.get("pre_entry", True))


def _read_end(context: Context, key: str, phrase: Phrase, in_playlist: bool) -> tuple[str, ...]:
    """Read `any`, which gives no keys, or `a or b or nothing`."""
    for token in phrase[1::2]:
        if token.word != "or":
            raise Fault(token, f"unexpected {token}; put 'or' between names, and '->' between the two sides")
    if len(phrase) % 2 == 0:
        raise Fault(phrase[-1], "expected another name after 'or'")
    if len(phrase) == 1 and context.objects.means_built_in(phrase[0], "any"):
        return ()
    keys = []
    for token in phrase[::2]:
        with context.report:
            keys.append(_read_name(context, key, token, in_playlist))
    if len(keys) < len(phrase[::2]):
        raise Fault(phrase[0])
    return tuple(dict.fromkeys(keys))


def _read_name(context: Context, container: str, token: Token, in_playlist: bool) -> str:
    if context.objects.means_built_in(token, "any"):
        raise Fault(token, "'any' already stands for all music; write it alone")
    if not context.objects.means_built_in(token, "nothing"):
        key = context.resolve.one(context.objects, token, "any", "nothing")
        context.deferred.append(partial(_expect_under, context, key, token, container))
        return key
    if in_playlist:
        raise Fault(token, "a playlist's rules join two segments; put a rule for 'nothing' in a music switch")
    return NOTHING


def _expect_under(context: Context, key: str, token: Token, container: str) -> None:
    reached = known_parts(context, [container])
    if reached is not None and key not in reached - {container}:
        names = [each for each in sorted(reached - {container}) if is_named(each)]
        cure = context.report.suggest(token.text, names, "name a segment or a container that is, or 'any'")
        raise Fault(token, f"{token} is not in this container, so the rule would never hold; {cure}")


def _expect_start(context: Context, key: str, token: Token, destinations: list[str]) -> None:
    definition = context.objects.definitions.get(key)
    if definition is not None and not isinstance(definition, Segment):
        raise Fault(token, f"{token} is not a segment; name one, or use first, last_played or next")
    reaches = [known_parts(context, [each]) for each in destinations] or [set()]
    if any(reached is not None and key not in reached for reached in reaches):
        raise Fault(token, f"{token} is not in the destination of this rule; name a segment that is")

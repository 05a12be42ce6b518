"""The actions that leave a lasting change: `set`, `bypass`, and `reset` to take one back."""

from typing import Any

from akpy.dsl.context import Context
from akpy.dsl.fields import Block
from akpy.dsl.kinds.properties import PROPERTIES, QUANTITIES
from akpy.dsl.kinds.syncs import expect_settable, group_spaces, outside, read_parameter_name, read_value_name
from akpy.dsl.kinds.targets import EXCEPT, FADE, SCOPE, action_table, read_one, read_options, read_reach
from akpy.dsl.names import expect_end, expect_name
from akpy.dsl.report import Fault, listed
from akpy.dsl.syntax import Item, Phrase, Token
from akpy.dsl.values import PLAIN, read_flag
from akpy.model.events import (
    Action,
    Bypass,
    ResetParameter,
    ResetPlaylist,
    SetParameter,
    SetProperty,
    SetState,
    SetSwitch,
    Target,
    TargetKind,
)
from akpy.model.music import MusicObject
from akpy.model.objects import RandomContainer, Scope, SequenceContainer
from akpy.model.syncs import GroupKind, GroupRef


def _read_effect_name(context: Context, phrase: Phrase) -> Token:
    expect_end(phrase, 1)
    return expect_name(phrase[0], "an effect")


_SETS = {
    "switch": action_table("set switch", {}, scope="a switch belongs to the posting game object"),
    "state": action_table(
        "set state", {}, scope="a state is always global", fade="give the state group a 'transition'"
    ),
    "parameter": action_table("set parameter", {**FADE, **SCOPE}),
    **{
        word: action_table(
            f"set {word}",
            {**FADE, **SCOPE, **({} if word in ("lowpass", "highpass") else {"relative": read_flag})},
            relative="filters do not add up, so give the frequency itself",
        )
        for word in PROPERTIES
    },
}
_BYPASSING = {"effect": _read_effect_name, **SCOPE}
_BYPASSES = {
    bypassed: action_table(words, _BYPASSING)
    for bypassed, words in ((True, "bypass"), (False, "unbypass"), (None, "reset bypass"))
}
_RESETS = {
    **{word: action_table(f"reset {word}", {**FADE, **SCOPE, **EXCEPT}) for word in PROPERTIES},
    **{word: action_table(f"reset {word}", {**SCOPE}) for word in ("parameter", "playlist")},
    "bypass": _BYPASSES[None],
}


def read_set(context: Context, item: Item) -> Action:
    if not item.is_linked_by("="):
        raise Fault(item.first, "expected a form such as 'set switch surface = metal'")
    context.report.offer(item.head[1], _SETS)
    spaces = {**group_spaces(context), "parameter": context.parameters}
    if item.word(1) in PROPERTIES and len(item.head) > 2:
        return _read_set_property(context, item)
    if item.word(1) in PROPERTIES and not any(space.find(item.head[1]) for space in spaces.values()):
        raise Fault(item.head[1], f"expected what to act on, as in 'set {item.word(1)} name = ...'")
    word, name = context.resolve.among(spaces, item.head[1:])
    block = read_options(context, item, _SETS[word])
    if word == "parameter":
        expect_settable(context, name, item.head[-1])
        number = PLAIN.fixed(context, item.tail)
        if cure := outside(context.parameters.definitions[name], number):
            raise Fault(item.tail[0], cure)
        return SetParameter(parameter=name, value=number, **block.values)

    value = read_value_name(context, GroupRef(GroupKind(word), name), item.tail[0])
    expect_end(item.tail, 1)
    if word == "state":
        return SetState(group=name, value=value, **block.values)
    if driver := context.switch_groups.definitions[name].parameter:
        raise Fault(item.head[-1], f"'{name}' follows the parameter '{driver}'; set that instead")
    return SetSwitch(group=name, value=value, **block.values)


def read_reset(context: Context, item: Item) -> Action:
    word, phrase = item.word(1), item.head[2:]
    context.report.offer(item.head[1], _RESETS)
    if word not in _RESETS or not phrase:
        raise Fault(item.head[1], f"after 'reset', expected {listed(_RESETS)}, and then a name")
    if word == "bypass":
        return read_bypass(None, context, item)
    block = read_options(context, item, _RESETS[word])
    if word == "playlist":
        return _read_reset_playlist(block, phrase)
    if word == "parameter":
        name = read_parameter_name(context, phrase)
        expect_settable(context, name, phrase[-1])
        return ResetParameter(parameter=name, **block.values)
    reach = read_reach(block, f"reset {word}", phrase)
    return SetProperty(value=None, **reach, **_of_property(block, item, reach["target"]))


def read_bypass(bypassed: bool | None, context: Context, item: Item) -> Bypass:
    block = read_options(context, item, _BYPASSES[bypassed])
    target = read_one(context, "bypass", item.head[2 if bypassed is None else 1 :])
    space = context.buses if target.kind is TargetKind.BUS else context.objects
    definition = space.definitions.get(target.name)
    if definition is None or not definition.effects:
        message = f"'{target.name}' declares no effects; name the object or bus that does"
        # Where anything has failed, the effects may only have been lost to that.
        raise Fault(item.head[-1], None if context.report.has_errors else message)
    names, effect = {each.name.lower(): each.name for each in definition.effects}, None
    if token := block.values.get("effect"):
        effect = names.get(token.text.lower())
        if notes := context.report.notes:
            notes.offer(token.text, names.values(), "effect")
            for each in definition.effects:
                if each.name == effect and id(each) in notes.effects:
                    notes.symbols[token] = notes.effects[id(each)][1]
        if effect is None:
            raise Fault(token, f"'{target.name}' has no effect named {token}; use {listed(names.values())}")
    scope = _scope(block, target)
    return Bypass(target=target, effect=effect, bypassed=bypassed, scope=scope, **block.pick("delay"))


def _read_set_property(context: Context, item: Item) -> SetProperty:
    word = item.word(1)
    block = read_options(context, item, _SETS[word])
    target = read_one(context, f"set {word}", item.head[2:])
    return SetProperty(
        target=target,
        value=QUANTITIES[word].fixed(context, item.tail),
        is_relative=block.values.get("relative", False),
        **_of_property(block, item, target),
    )


def _of_property(block: Block, item: Item, target: Target | None) -> dict[str, Any]:
    word = item.word(1)
    if target and target.kind is TargetKind.BUS and word != "volume":
        cure = f"give the bus a curve or a 'when' for its {word}, or act on a group"
        raise Fault(item.head[1], f"an action changes only the volume of a bus; {cure}")
    is_object = target is not None and target.kind is TargetKind.OBJECT
    definition = block.context.objects.definitions.get(target.name) if target and is_object else None
    if word == "pitch" and isinstance(definition, MusicObject):
        raise Fault(item.head[1], "music has no pitch; give it 'speed by' a parameter, and set that")
    return {"property": PROPERTIES[word], "scope": _scope(block, target), **block.pick("delay", "fade")}


def _read_reset_playlist(block: Block, phrase: Phrase) -> ResetPlaylist:
    objects = block.context.objects
    _, key = block.context.resolve.among({"object": objects}, phrase)
    container = objects.definitions.get(key)
    if not isinstance(container, RandomContainer | SequenceContainer):
        message = f"'{key}' has no history to reset; name a random container or a sequence"
        raise Fault(phrase[-1], message if container else None)
    if container.scope is Scope.GLOBAL and container.continuous is None:
        scope = _global(block, f"all game objects share the history of '{key}'")
        return ResetPlaylist(target=key, scope=scope, **block.pick("delay"))
    return ResetPlaylist(target=key, **block.values)


def _scope(block: Block, target: Target | None) -> Scope:
    if target and target.kind is TargetKind.BUS:
        return _global(block, "a bus is the same for all game objects")
    return Scope(block.values.get("scope", Scope.OBJECT))


def _global(block: Block, cause: str) -> Scope:
    if block.values.get("scope") is Scope.OBJECT:
        raise Fault(block.tokens["scope"], f"{cause}; remove 'scope'")
    return Scope.GLOBAL

"""Actions, and those of them that start and steer playback. A new one is a reader and a row of `_ACTIONS`."""

from collections.abc import Callable
from functools import partial

from attrs import evolve

from akpy.dsl.context import Context
from akpy.dsl.kinds.changes import read_bypass, read_reset, read_set
from akpy.dsl.kinds.objects import expect_playable
from akpy.dsl.kinds.targets import EXCEPT, FADE, SCOPE, action_table, read_one, read_options, read_reach
from akpy.dsl.report import Fault, listed
from akpy.dsl.syntax import STRING, Item, Phrase
from akpy.dsl.values import FILE_TIME, PERCENTAGE, read_flag
from akpy.model.events import Action, Control, Play, PostEvent, PostTrigger, Seek, Target, TargetKind, Verb
from akpy.model.music import MusicTrack
from akpy.model.properties import Range

_SEEK_TIME = evolve(FILE_TIME, noun="a share in %, or a time")


def _read_position(context: Context, phrase: Phrase) -> tuple[Range, bool]:
    is_share = phrase[0].text.endswith("%")
    return (PERCENTAGE if is_share else _SEEK_TIME).ranged(context, phrase), is_share


_PLAY = action_table(
    "play",
    {**FADE, "probability": PERCENTAGE.fixed},
    **dict.fromkeys(("volume", "pitch", "loop", "bus"), "set it on the sound or container"),
)
_CONTROLS = {
    verb: action_table(
        verb.value,
        {
            **SCOPE,
            **({} if verb is Verb.MUTE else EXCEPT),
            **({} if verb in (Verb.BREAK, Verb.RELEASE) else FADE),
            **({"all_pauses": read_flag} if verb is Verb.RESUME else {}),
        },
        fade="it lets the sound finish, so use 'stop' to fade out",
    )
    for verb in Verb
}
_SEEK = action_table("seek", {"to": _read_position, "to_marker": read_flag, **SCOPE, **EXCEPT})
_POST = action_table("post", {})
_TRIGGER = action_table("trigger", {**SCOPE})


def read_action(context: Context, item: Item) -> Action:
    verb = item.first
    if verb.word not in _ACTIONS:
        context.report.excuse(item.tokens() if verb.column == 1 else ())
        cure = context.report.suggest(verb.text, _ACTIONS, f"expected {listed(_ACTIONS)}")
        raise Fault(verb, f"{verb} is not an action; {cure}")
    if item.link and verb.word != "set":
        raise Fault(item.link, f"unexpected {item.link}; write '{verb.word} name {{ property = value }}'")
    if len(item.head) < 2:
        raise Fault(verb, f"expected a name after {verb}")
    return _ACTIONS[verb.word](context, item)


def _read_play(context: Context, item: Item) -> Play:
    block = read_options(context, item, _PLAY)
    target = item.head[1]
    if target.type == STRING and not context.objects.spellings.get(target.text.lower()):
        raise Fault(target, f"an event plays objects by name; first declare one, as in: sound name {target}")
    _, key = context.resolve.among({"object": context.objects}, item.head[1:])
    expect_playable(context, key, item.head[-1])
    return Play(target=key, **block.values)


def _read_control(verb: Verb, context: Context, item: Item) -> Control:
    block = read_options(context, item, _CONTROLS[verb])
    if verb is Verb.MUTE:
        return Control(verb=verb, target=read_one(context, verb.value, item.head[1:]), **block.values)
    reach = read_reach(block, verb.value, item.head[1:])
    if verb not in (Verb.UNMUTE, Verb.RELEASE):
        _refuse_track(context, item, reach["target"])
    ends_all = block.values.get("all_pauses", False)
    return Control(verb=verb, ends_all_pauses=ends_all, **reach, **block.pick("delay", "scope", "fade"))


def _read_seek(context: Context, item: Item) -> Seek:
    block = read_options(context, item, _SEEK)
    reach = read_reach(block, "seek", item.head[1:])
    _refuse_track(context, item, reach["target"])
    if "to" not in block.values:
        message = "a seek needs a place to go; add '{ to = 1 s }' or '{ to = 50 % }'"
        raise Fault(item.first, None if block.failed or block.others else message)
    to, is_share = block.values["to"]
    options = block.pick("delay", "scope", "to_marker")
    return Seek(position=to.low, spread=to.high - to.low, is_share=is_share, **reach, **options)


def _read_post(context: Context, item: Item) -> PostEvent:
    block = read_options(context, item, _POST)
    return PostEvent(event=context.resolve.among({"event": context.events}, item.head[1:])[1], **block.values)


def _read_trigger(context: Context, item: Item) -> PostTrigger:
    block = read_options(context, item, _TRIGGER)
    _, trigger = context.resolve.among({"trigger": context.triggers}, item.head[1:])
    return PostTrigger(trigger=trigger, **block.values)


def _refuse_track(context: Context, item: Item, target: Target | None) -> None:
    is_object = target is not None and target.kind is TargetKind.OBJECT
    if target and is_object and isinstance(context.objects.definitions.get(target.name), MusicTrack):
        cause = f"{item.first} acts on music as a whole, and '{target.name}' is a track"
        raise Fault(item.head[-1], f"{cause}; name its segment, or use 'mute'")


_ACTIONS: dict[str, Callable[[Context, Item], Action]] = {
    "play": _read_play,
    **{verb.value: partial(_read_control, verb) for verb in Verb},
    "seek": _read_seek,
    "post": _read_post,
    "trigger": _read_trigger,
    "set": read_set,
    "reset": read_reset,
    "bypass": partial(read_bypass, True),
    "unbypass": partial(read_bypass, False),
}

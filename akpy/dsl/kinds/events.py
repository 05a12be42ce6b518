"""Events, and the checks of those that post each other."""

from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter

from akpy.dsl.context import Context
from akpy.dsl.fields import Table, expect_plain_heading, read_block
from akpy.dsl.kinds.actions import read_action
from akpy.dsl.report import route
from akpy.dsl.syntax import Item
from akpy.dsl.values import LIMIT, TIME, read_scope
from akpy.model.events import MAX_ACTIONS, MAX_POST_DEPTH, MAX_SOUNDS_OF_A_POST, Event, Play, PostEvent
from akpy.model.objects import MAX_AT_ONCE

_EVENT = Table(
    "event",
    {"cooldown": TIME.fixed, "limit": LIMIT.whole, "scope": read_scope},
    {
        word: f"it is among the options, and they follow an action, as in 'play name {{ {word} = ... }}'"
        for word in ("delay", "fade", "probability")
    },
)


def read_event(context: Context, item: Item) -> None:
    name = item.head[1]
    expect_plain_heading(context, item)
    block = read_block(context, item.items, _EVENT)
    if "scope" in block.values and not {"cooldown", "limit"} & {*block.values, *block.failed}:
        cause = "an event's 'scope' is only that of its 'cooldown' and 'limit'"
        message = f"{cause}; an action has its own, as in 'stop name {{ scope = global }}'"
        context.report.error(block.tokens["scope"], message)
    actions = []
    for inner in block.others:
        with context.report:
            actions.append(action := read_action(context, inner))
            if isinstance(action, PostEvent):
                context.posts.setdefault((name.text, action.event), inner.head[-1])
    if not block.others and not block.failed and len(item.head) == 2:
        context.report.warning(
            name, f"the event {name} does nothing; add an action, as in '{{ play click }}'"
        )
    context.events.define(name, Event(name.text, tuple(actions), **block.values))


def check_posts(context: Context, widths: Mapping[str, int]) -> None:
    """`widths` has the count of sounds that each object starts at once."""
    events = context.events.definitions
    posted = {event.name: event.posted for event in context.events.in_order()}
    try:
        order = list(TopologicalSorter(posted).static_order())
    except CycleError as error:
        cycle = error.args[1][::-1]
        message = f"'{cycle[0]}' posts itself, in a cycle: {route(cycle)}; remove one 'post'"
        context.report.error(context.posts[cycle[-2], cycle[-1]], message)
        return
    counts: dict[str, int] = {}
    depths: dict[str, int] = {}
    sounds: dict[str, int] = {}
    for name in order:
        inner = [counts[each] for each in posted[name]]
        counts[name] = len(events[name].actions) + sum(inner)
        depths[name] = 1 + max((depths[each] for each in posted[name]), default=0)
        token = context.events.declarations[name]
        if counts[name] > MAX_ACTIONS >= max(inner, default=0):
            cause = f"{token} runs {counts[name]} actions, with those of the events that it posts"
            context.report.error(token, f"{cause}; keep to {MAX_ACTIONS}")
        # An object or an event that is too wide has an error of its own.
        played = (widths.get(each.target, 0) for each in events[name].actions if isinstance(each, Play))
        sounds[name] = sum(each for each in played if each <= MAX_AT_ONCE)
        sounds[name] += sum(sounds[each] for each in posted[name] if sounds[each] <= MAX_SOUNDS_OF_A_POST)
        if sounds[name] > MAX_SOUNDS_OF_A_POST and counts[name] <= MAX_ACTIONS:
            context.report.error(
                token, f"{token} starts {sounds[name]} sounds; keep to {MAX_SOUNDS_OF_A_POST}"
            )
        if depths[name] == MAX_POST_DEPTH + 1:
            message = f"events post each other more than {MAX_POST_DEPTH} deep from here; shorten the chain"
            context.report.error(token, message)

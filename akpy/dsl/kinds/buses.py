"""Buses, which nest to say what feeds what, and the checks of their routing."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from graphlib import CycleError
from itertools import pairwise
from typing import Any

from akpy.dsl.context import Context
from akpy.dsl.fields import Block, Table, expect_plain_heading, read_block, read_properties, refuse
from akpy.dsl.kinds.effects import is_effect, read_chain
from akpy.dsl.kinds.mixing import CURES, LIMITING, is_auxiliary, limit_of, take_sends
from akpy.dsl.kinds.properties import DRY, QUANTITIES, take_drivers
from akpy.dsl.report import Fault, route
from akpy.dsl.syntax import Item, Token
from akpy.dsl.values import LEVEL, PLAIN, TIME, read_fade
from akpy.model.mixing import Duck, Hdr
from akpy.model.project import MASTER_BUS, Bus, buses_above, mixing_order
from akpy.model.properties import SILENCE_DB, Property

WORDS = ("bus", "aux_bus")

_OF_THE_MIX = {"volume": Property.VOLUME}
_OF_EACH_VOICE = {
    "voice_volume": Property.VOLUME,
    "pitch": Property.PITCH,
    "lowpass": Property.LOWPASS,
    "highpass": Property.HIGHPASS,
}
_QUANTITIES = {word: QUANTITIES[each.value] for word, each in (_OF_THE_MIX | DRY | _OF_EACH_VOICE).items()}
_NO_VOICES = "no voice plays on it, so put this on an ordinary bus"

_BUS = Table(
    "bus",
    {**{word: quantity.fixed for word, quantity in _QUANTITIES.items()}, **LIMITING},
    {
        **CURES,
        **dict.fromkeys(("pan", "priority", "attenuation", "codec"), "set it on the sounds or on a group"),
        **dict.fromkeys(("bus", "parent"), "declare it between the braces of the bus that it feeds"),
        "limit_scope": "its limit always counts over all game objects",
        "duck": "name the bus to lower, as in 'duck music { volume = -6 dB }'",
        "hdr": "write 'hdr { threshold = 0 dB }'",
    },
)
_AUX_BUS = Table(
    "auxiliary bus",
    {word: _BUS.readers[word] for word in _OF_THE_MIX | DRY},
    {
        **_BUS.cures,
        **dict.fromkeys(_BUS.readers, _NO_VOICES),
        **{word: f"filter its mix with 'eq {{ {word} {{ ... }} }}'" for word in ("lowpass", "highpass")},
    },
)
_DUCK = Table(
    "duck",
    {
        "volume": LEVEL.between(SILENCE_DB, 0).fixed,
        "fade_out": read_fade,
        "fade_in": read_fade,
        "recovery": TIME.fixed,
    },
)
_HDR = Table(
    "'hdr' block",
    {"threshold": LEVEL.fixed, "ratio": PLAIN.between(1, 100).fixed, "release": TIME.between(0, 20).fixed},
)


def inner_names(item: Item) -> Iterator[Token]:
    for inner in filter(_is_bus, item.items):
        yield inner.head[1]
        yield from inner_names(inner)


def read_bus(context: Context, item: Item, parent: str | None = None) -> None:
    token, auxiliary = item.head[1], item.word(0) == "aux_bus"
    name = context.resolve.one(context.buses, token)
    expect_plain_heading(context, item)
    if name == MASTER_BUS and parent is not None:
        context.report.error(token, "the master bus feeds no other bus; declare it outside all braces")
    elif name == MASTER_BUS and auxiliary:
        context.report.error(item.first, "the master bus is not auxiliary; write 'bus master'")
    elif parent and is_auxiliary(context, parent) and not auxiliary:
        message = "an auxiliary bus holds only others of its kind; write 'aux_bus', or move this one out"
        context.report.error(item.first, message)

    table = _AUX_BUS if auxiliary else _BUS
    block = read_block(context, item.items, table)
    quantities = {word: each for word, each in _QUANTITIES.items() if word in table.readers}
    drivers = take_drivers(block, quantities, on_bus=True)
    bus = Bus(
        name,
        None if name == MASTER_BUS else parent or MASTER_BUS,
        properties=drivers.properties(block, _OF_THE_MIX),
        voice_properties=drivers.properties(block, _OF_EACH_VOICE),
        dry_properties=drivers.properties(block, DRY),
        is_auxiliary=auxiliary and name != MASTER_BUS,
        sends=take_sends(block, name),
        effects=read_chain(context, block.take(is_effect), on_bus=True, on_auxiliary=auxiliary),
        **({} if auxiliary else _take_voice_rules(block, name)),
    )
    context.buses.define(token, bus)
    for inner in block.others:
        if _is_bus(inner):
            read_bus(context, inner, name)
        elif inner.word(0) in ("duck", "hdr"):
            context.report.error(inner.first, f"an auxiliary bus has no {inner.first}; {_NO_VOICES}")
        else:
            refuse(context, inner, table, "a property, an effect, a send, or a bus that feeds this one")


def in_order(context: Context) -> tuple[Bus, ...]:
    """Return the master, and then each bus after its parent."""
    children = defaultdict(list)
    for bus in context.buses.in_order():
        children[bus.parent].append(bus)
    ordered = children[None] or [Bus(MASTER_BUS, None)]
    for bus in ordered:
        ordered.extend(children[bus.name])
    return tuple(ordered)


def check_routes(context: Context) -> None:
    try:
        mixing_order(in_order(context))
    except CycleError as error:
        cycle = error.args[1]
        # Braces alone cannot make a cycle, so one of its steps is a send.
        source, target = [step for step in pairwise(cycle) if step in context.sends][-1]
        if is_auxiliary(context, target):
            message = f"this send leads back to '{source}', in a cycle: {route(cycle)}; remove one send"
            context.report.error(context.sends[source, target], message)


def _take_voice_rules(block: Block, name: str) -> dict[str, Any]:
    context, hdr = block.context, None
    if item := block.take_one("hdr"):
        hdr = Hdr(**read_properties(context, item, _HDR).values)
        context.deferred.append(partial(_expect_outermost_hdr, context, name, item.first))
    ducks = {}
    for item in block.take(lambda item: item.word(0) == "duck"):
        with context.report:
            if item.link or len(item.head) < 2:
                raise Fault(item.first, "expected a form such as 'duck music { volume = -6 dB }'")
            options = read_properties(context, item, _DUCK).values
            token, target = item.head[-1], context.resolve.among({"bus": context.buses}, item.head[1:])[1]
            if target in ducks:
                raise Fault(token, f"this bus already ducks '{target}'; keep one")
            context.deferred.append(partial(_expect_apart, context, name, target, token))
            ducks[target] = Duck(target, **options)
    return {"hdr": hdr, "ducks": tuple(ducks.values()), "limit": limit_of(block)}


def _expect_outermost_hdr(context: Context, name: str, token: Token) -> None:
    buses = context.buses.definitions
    for above in buses_above(name, buses):
        if above in buses and buses[above].hdr:
            raise Fault(token, f"'{name}' feeds '{above}', which has 'hdr' too; keep one of them")


def _expect_apart(context: Context, name: str, target: str, token: Token) -> None:
    if target == name or target in buses_above(name, context.buses.definitions):
        raise Fault(token, f"'{name}' would lower its own sound; duck a bus that it does not feed")


def _is_bus(item: Item) -> bool:
    return item.word(0) in WORDS and not item.link and len(item.head) > 1 and item.head[1].is_name

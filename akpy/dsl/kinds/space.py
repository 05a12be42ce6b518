"""Attenuations, and what obstruction and occlusion do."""

from collections.abc import Mapping
from typing import Any

from akpy.dsl.context import Context
from akpy.dsl.fields import Block, Table, expect_plain_heading, read_block, read_properties, refuse_others
from akpy.dsl.kinds.properties import QUANTITIES, ZERO_TO_ONE, driven_quantity, is_curve, read_points
from akpy.dsl.report import Fault
from akpy.dsl.syntax import Item
from akpy.dsl.values import ANGLE, PERCENTAGE, Quantity
from akpy.model.space import MAX_DOPPLER, Attenuation, Cone, Muffling

DISTANCE = Quantity("a distance", {"m": 1}, 0, 1e9)
_MUFFLED = {word: QUANTITIES[word] for word in ("volume", "lowpass", "highpass")}
ATTENUATED = {**_MUFFLED, "send": QUANTITIES["volume"], "spread": PERCENTAGE}

_ATTENUATION = Table(
    "attenuation",
    {"doppler": PERCENTAGE.between(0, MAX_DOPPLER).fixed},
    {word: f"give it a curve: '{word} by distance {{ 0 m: ..., 50 m: ... }}'" for word in ATTENUATED},
)
_CONE = Table(
    "cone",
    {"inner": ANGLE.fixed, "outer": ANGLE.fixed, **{word: each.fixed for word, each in _MUFFLED.items()}},
)


def read_attenuation(context: Context, item: Item) -> None:
    name = item.head[1]
    expect_plain_heading(context, item)
    block = read_block(context, item.items, _ATTENUATION)
    given = _take_curves(block, ATTENUATED, "distance", DISTANCE) | block.pick("doppler")
    if cone := block.take_one("cone"):
        given["cone"] = _read_cone(context, cone)
    refuse_others(block, _ATTENUATION, "a curve 'by distance', a 'cone' or 'doppler'")
    context.attenuations.define(name, Attenuation(name.text, **given))


def read_muffling(context: Context, item: Item) -> None:
    cures = {word: f"give it a curve: '{word} by amount {{ 0: ..., 1: ... }}'" for word in _MUFFLED}
    table = Table(item.word(0), {}, cures)
    block = read_block(context, item.items, table)
    context.mufflings[item.word(0)] = Muffling(**_take_curves(block, _MUFFLED, "amount", ZERO_TO_ONE))
    refuse_others(block, table, "a curve 'by amount'")


def _take_curves(block: Block, quantities: Mapping[str, Quantity], by: str, axis: Quantity) -> dict[str, Any]:
    context, curves = block.context, {}
    for item in block.others:
        context.report.offer(item.first, quantities)
    for item in block.take(is_curve):
        context.report.offer(item.head[-1], [by])
        with context.report:
            quantity = driven_quantity(context, item, quantities)
            if item.word(2) != by or len(item.head) > 3:
                raise Fault(
                    item.head[-1], f"a curve here follows only '{by}'; write '{item.word(0)} by {by}'"
                )
            if item.word(0) in curves:
                raise Fault(item.first, f"there is already a curve of {item.first}; keep one")
            curves[item.word(0)] = read_points(context, item, quantity, axis)
    return curves


def _read_cone(context: Context, item: Item) -> Cone:
    block = read_properties(context, item, _CONE)
    cone = Cone(**block.values)
    if cone.inner > cone.outer and not block.failed:
        message = f"'inner' ({cone.inner:g} deg) is wider than 'outer' ({cone.outer:g} deg); widen 'outer'"
        context.report.error(block.tokens.get("outer") or block.tokens["inner"], message)
    return cone

"""Attenuations, and the project's curves for obstruction and occlusion. A game unit is taken as a metre."""

from attrs import evolve

from akpy.wwise.importer import text
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.curves import (
    HIGHPASS,
    LOWPASS,
    VOLUME,
    Quantity,
    is_in_decibels,
    points_of,
    written_points,
)
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.markup import Element
from akpy.wwise.importer.mixing.values import changed
from akpy.wwise.importer.text import Entry, declaration

_FARTHEST = 1e8
_SPREAD = Quantity(text.percent, 0, 100)
_ANGLE = Quantity(lambda degrees: f"{text.number(degrees)} deg", 0, 360)
_ALL_ROUND = "{ 0 m: 100 % }"

_CURVES = {
    "VolumeDryUsage": ("volume", VOLUME),
    "LowPassFilterUsage": ("lowpass", LOWPASS),
    "HighPassFilterUsage": ("highpass", HIGHPASS),
    "SpreadUsage": ("spread", _SPREAD),
}
_SENDS = ("VolumeWetGameUsage", "VolumeWetUserUsage")
_MUFFLED = {"Volume": ("volume", VOLUME), "LPF": ("lowpass", LOWPASS), "HPF": ("highpass", HIGHPASS)}


def attenuation(context: Context, item: Item) -> Entry:
    return declaration(item, f"attenuation {context.name(item)}", _body(context, item, {}))


def without_panning(context: Context, item: Item) -> str:
    """Return the name of a copy that spreads the sound over all speakers, as akpy pans every 3D sound."""
    names = context.single(_unpanned_names)
    if item not in names:
        names[item] = text.spelt(context.names.fresh("attenuation", f"{context.names.of(item)}_unpanned"))
        body = _body(context, item, {"spread": _ALL_ROUND})
        context.hoist(declaration(item, f"attenuation {names[item]}", body))
    return names[item]


def _unpanned_names(_: Context) -> dict[Item, str]:
    return {}


def panning_alone(context: Context) -> str:
    """Return the name of an attenuation with no curves."""
    return context.single(_declare_panning_alone)


def _declare_panning_alone(context: Context) -> str:
    name = context.names.fresh("attenuation", "panning_only")
    context.hoist(Entry(f"attenuation {name}", comments=["Equally loud at any distance."]))
    return name


def mufflings(context: Context) -> list[Entry]:
    settings, curves = context.project.settings, {}
    for element in settings.element.all("EnvironmentalSettings/ObsOccCurves/ObsOccCurve"):
        chosen = settings.for_platform(element.all("PlatformCurve"))
        is_on = chosen is not None and chosen.get("EnableCurve").lower() == "true"
        curve = chosen.first("Curve") if chosen and is_on else None
        curves[element.get("CurveXType"), element.get("CurveYType")] = curve
    entries = []
    for cause in ("Obstruction", "Occlusion"):
        body = [
            Entry(f"{name} by amount {_by_amount(settings, curves[cause, wwise], quantity)}")
            for wwise, (name, quantity) in _MUFFLED.items()
            # akpy's own curves of volume and lowpass hold unless they are replaced.
            if (cause, wwise) in curves and (curves[cause, wwise] or name != "highpass")
        ]
        entries += [Entry(cause.lower(), body)] if body else []
    return entries


def _by_amount(settings: Item, element: Element | None, quantity: Quantity) -> str:
    curve = Item(settings.project, element, settings) if element else None
    points = [evolve(point, x=point.x / 100) for point in points_of(curve)] if curve else []
    if not curve or not points:
        return f"{{ 0: {quantity.written(0)} }}"
    return written_points(points, quantity, (0, 1), in_decibels=quantity is VOLUME and is_in_decibels(curve))


def _body(context: Context, item: Item, in_place: dict[str, str]) -> list[Entry]:
    item.skip("RadiusMax")  # the curves end there
    usages = {usage.tag: usage for usage in item.element.all("CurveUsageInfoList/*")}
    braces = {name: _braces(item, usages.get(tag), quantity) for tag, (name, quantity) in _CURVES.items()}
    sends = [_braces(item, usages.get(tag), VOLUME, if_none="{ 0 m: 0 dB }") for tag in _SENDS]
    if len({each or braces["volume"] for each in sends}) > 1:
        context.report.approximate(item, "its game-defined and user-defined sends share one curve")
    braces["send"] = next((each for each in sends if each and each != braces["volume"]), None)
    for tag, usage in usages.items():
        if tag not in _CURVES and tag not in _SENDS and _braces(item, usage, _SPREAD):
            is_muffling = tag.startswith(("Obstruction", "Occlusion"))
            reason = "akpy has only the project's curve" if is_muffling else "akpy has no curve"
            context.report.leave_out_part(item, f"{reason} for {tag.removesuffix('Usage')}", usage)
    curves = [Entry(f"{name} by distance {points}") for name, points in (braces | in_place).items() if points]
    return curves + _cone(item)


def _braces(item: Item, usage: Element | None, quantity: Quantity, if_none: str | None = None) -> str | None:
    """Return the points of a curve that the attenuation has drawn for itself."""
    info = item.for_platform(usage.all("CurveUsageInfo")) if usage else None
    if info is None:
        return None
    curve = next(iter(item.project.at(info, "Curve")), None)
    if curve and info.get("CurveToUse") == "Custom" and (points := points_of(curve)):
        in_decibels = is_in_decibels(curve) and quantity is VOLUME
        return written_points(points, quantity, (0, _FARTHEST), in_decibels=in_decibels, unit="m")
    if curve:
        curve.skip_all()
    return if_none if info.get("CurveToUse") == "None" else None


def _cone(item: Item) -> list[Entry]:
    outer = item.number("ConeOuterAngle", 245)
    body = [
        *changed("inner", _ANGLE.written(min(item.number("ConeInnerAngle", 90), outer)), "90 deg"),
        *changed("outer", _ANGLE.written(outer), "245 deg"),
        text.setting("volume", VOLUME.written(item.number("ConeAttenuation", -6))),
        *changed("lowpass", LOWPASS.written(item.number("ConeLowPassFilterValue")), LOWPASS.written(0)),
        *changed("highpass", HIGHPASS.written(item.number("ConeHighPassFilterValue")), HIGHPASS.written(0)),
    ]
    return [Entry("cone", body)] if item.flag("ConeUse") else []

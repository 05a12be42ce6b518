"""Whether an object is 3D, and its pan if it is not. Wwise 2018 gave these settings a new form."""

from attrs import frozen

from akpy.wwise.importer.context import Context
from akpy.wwise.importer.curves import PAN, points_of
from akpy.wwise.importer.inheritance import inherited_from, overrides
from akpy.wwise.importer.items import Item, is_listed
from akpy.wwise.importer.mixing.attenuations import panning_alone, without_panning
from akpy.wwise.importer.mixing.values import in_place_of_inherited
from akpy.wwise.importer.text import Entry, setting

_FLAG = "OverridePositioning"
_NEWER_SCHEMA = 89
_AT_THE_EMITTER, _ROUND_THE_LISTENER = 0, 2

_OF_3D_SOUNDS = (
    "CenterPercentage",
    "DivergenceCenter",
    "DynamicPositioning",
    "EnableDiffraction",
    "FollowListenerOrientation",
    "HoldEmitterPositionOrientation",
    "HoldListenerOrientation",
    "SpeakerPanning3DSpatializationMix",
)


@frozen
class _Positioning:
    is_spatialised: bool
    attenuation: Item | None
    path: int  # Wwise's 3DPosition
    panner: Item | None

    @property
    def is_3d(self) -> bool:
        return (self.is_spatialised or self.attenuation is not None) and self.path != _ROUND_THE_LISTENER


def positioning_of(context: Context, item: Item) -> list[Entry]:
    """Return an audio object's attenuation and pan."""
    own, applies = _read(item), overrides(item, _FLAG)
    if not (applies and own.is_3d):
        item.skip(*_OF_3D_SOUNDS)
    if not (applies and own.is_3d and own.attenuation):
        _leave_out_private(context, item, "its object does not use it")
    if not applies:
        item.skip("PositioningInfo")
        return []
    if item.pointer("Attenuation") and not item.reference("Attenuation"):
        context.report.leave_out_part(item, "its attenuation is not in the project")
    if own.path != _AT_THE_EMITTER:
        context.report.approximate(
            item, "akpy has no position automation, so it does not move along its paths"
        )
    for part in item.at("PositioningInfo/*"):
        if part is not own.panner:
            part.skip_all()
    above = inherited_from(item, _FLAG)
    name = _attenuation(context, own) if own.is_3d else "none" if above and _read(above).is_3d else None
    pan = in_place_of_inherited(context, item, _FLAG, "pan", PAN, _pan)
    return [setting("attenuation", name), *pan] if name else pan


def leave_out_positioning(context: Context, bus: Item) -> None:
    own, reason = _read(bus, is_relative=False), "akpy positions sounds, and not buses"
    if own.is_3d or any(_pan(bus)):
        context.report.leave_out_part(bus, reason)
    _leave_out_private(context, bus, reason)
    bus.skip(*_OF_3D_SOUNDS, "PositioningInfo")


def _attenuation(context: Context, own: _Positioning) -> str:
    if own.attenuation is None or not context.has(own.attenuation):
        return panning_alone(context)
    return (
        context.shared(own.attenuation) if own.is_spatialised else without_panning(context, own.attenuation)
    )


def _pan(item: Item) -> tuple[float, list[Item]]:
    panner = _read(item).panner
    return (PAN.value(panner.number("PanX")), panner.rtpcs("PanX")) if panner else (0.0, [])


def _leave_out_private(context: Context, item: Item, reason: str) -> None:
    attenuation = item.reference("Attenuation")
    if attenuation and not is_listed(attenuation):
        context.report.leave_out(attenuation, reason)


def _read(item: Item, *, is_relative: bool = True) -> _Positioning:
    """`is_relative` is the default of listener-relative routing, without which nothing is 3D."""
    is_attenuated, is_panned = item.flag("EnableAttenuation", True), bool(item.choice("SpeakerPanning"))
    if _has_older_form(item):
        is_on = item.flag("EnablePositioning", is_relative)
        is_relative = _is_3d_at_first(item) and is_on
        is_spatialised = item.text("Spatialization", "2").lower() not in ("0", "false")
        path = _AT_THE_EMITTER if item.choice("3DPositionSource", 1) else _ROUND_THE_LISTENER
        is_panned = item.flag("EnablePanner") and is_on and not is_relative
    else:
        is_relative = item.flag("ListenerRelativeRouting", is_relative)
        is_spatialised = bool(item.choice("3DSpatialization", item.choice("Spatialization")))
        path = item.choice("3DPosition")
        is_panned = is_panned and not (is_relative and is_spatialised)
    attenuation = item.reference("Attenuation")
    is_attenuated = is_attenuated and attenuation is not None and attenuation.kind == "Attenuation"
    panner = next(iter(item.at("PositioningInfo/Panner")), None) if is_panned else None
    if not is_relative:
        return _Positioning(False, None, _AT_THE_EMITTER, panner)
    return _Positioning(is_spatialised, attenuation if is_attenuated else None, path, panner)


def _is_3d_at_first(item: Item) -> bool:
    """In the older form a curve may choose, and its value at the parameter's default then holds for good."""
    kind = item.number("PositioningType")
    for rtpc in item.rtpcs("PositioningType"):
        parameter, curves = rtpc.reference("ControlInput"), rtpc.at("Curve")
        if parameter and curves and (points := points_of(curves[0])):
            default = parameter.number("InitialValue", 50)
            kind = next((point.y for point in reversed(points) if point.x <= default), points[0].y)
    return round(kind) == 1


def _has_older_form(item: Item) -> bool:
    return 0 < item.schema < _NEWER_SCHEMA or item.has("PositioningType") or item.has("EnablePanner")

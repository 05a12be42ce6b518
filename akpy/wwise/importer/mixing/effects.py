"""The effects in the slots of an object or a bus, and those that are shared."""

from collections.abc import Callable

from attrs import frozen

from akpy.model.effects import MAX_EFFECTS
from akpy.wwise.importer import kinds, text
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.curves import curve_of, points_of, scale_of
from akpy.wwise.importer.inheritance import inherited_from, overrides
from akpy.wwise.importer.items import Item, is_listed
from akpy.wwise.importer.mixing import plugins, reverbs
from akpy.wwise.importer.mixing.knobs import Part, Plugin
from akpy.wwise.importer.mixing.values import changed, starts_with_a_sound
from akpy.wwise.importer.states import values_in_states
from akpy.wwise.importer.text import Entry, declaration, setting

#: By Audiokinetic's number for each.
_PLUGINS: dict[str, Callable[[Plugin], list[Part] | str]] = {
    "105": plugins.parametric_eq,
    "106": plugins.delay,
    "108": plugins.compressor,
    "110": plugins.peak_limiter,
    "115": reverbs.matrix_reverb,
    "118": reverbs.room_verb,
    "125": plugins.flanger,
    "126": plugins.guitar_distortion,
    "127": reverbs.convolution,
    "129": plugins.meter,
    "131": plugins.tremolo,
    "135": plugins.stereo_delay,
    "136": plugins.pitch_shifter,
    "138": plugins.harmonizer,
    "139": plugins.gain,
}
_OLDER_SLOTS = range(4)


@frozen
class _Slot:
    effect: Item | None
    #: The object and the property that bypass this slot alone.
    owner: Item
    bypass: str
    is_rendered: bool
    is_filled: bool


def effects_of(context: Context, item: Item) -> list[Entry]:
    slots = _slots(item)
    item.skip("BypassEffect")
    if not _has_own(item):
        for effect in (slot.effect for slot in slots if slot.effect and not is_listed(slot.effect)):
            context.report.leave_out(effect, "its object does not use it")
        return []
    entries = [entry for each in _chain(context, item).values() for entry in each]
    above = None if item.kind in kinds.BUSES else inherited_from(item, "OverrideEffect")
    return entries or ([setting("effects", "none")] if above and _chain(context, above) else [])


def effect_names(context: Context, item: Item) -> dict[int, str]:
    """Return what a bypass action calls each effect that came across, by its slot from 0."""
    return {slot: _names(context, item)[slot] for slot in _chain(context, item)} if _has_own(item) else {}


def share_set(context: Context, effect: Item) -> Entry | None:
    """One that takes several of akpy's effects is written out where it is used, under one name."""
    parts = _parts(context, effect, on_bus=_is_meter(effect))
    if isinstance(parts, str):
        context.report.leave_out(effect, parts)
        return None
    if len(parts) > 1 and any(map(_has_own, _users(effect))):
        return None
    for part in parts[:-1]:
        name = text.spelt(context.names.fresh("effect", f"{context.names.of(effect)}_{part.kind}"))
        context.hoist(Entry(f"{part.kind} {name}", part.body))
    return declaration(effect, f"{parts[-1].kind} {context.name(effect)}", parts[-1].body)


def _has_own(item: Item) -> bool:
    return item.kind in kinds.BUSES or overrides(item, "OverrideEffect")


def _is_meter(effect: Item) -> bool:
    return _PLUGINS.get(effect.element.get("PluginID")) is plugins.meter


def _users(effect: Item) -> list[Item]:
    referrers = effect.project.referrers(effect)
    owners = (each.parent if each.kind == "EffectSlot" else each for each in referrers)
    return [owner for owner in owners if owner and kinds.SPACES.get(owner.kind) in ("object", "bus")]


def _slots(item: Item) -> list[_Slot]:
    older = [(item, f"Effect{n}", f"BypassEffect{n}", f"RenderEffect{n}") for n in _OLDER_SLOTS]
    newer = [(slot, "Effect", "Bypass", "Render") for slot in item.listed("Effects")]
    slots = []
    for owner, reference, bypass, render in newer or older:
        owner.skip(bypass)
        effect = owner.reference(reference)
        slots.append(
            _Slot(
                effect if effect and effect.kind == "Effect" else None,
                owner,
                bypass,
                owner.flag(render),
                owner.pointer(reference) is not None,
            )
        )
    return slots


def _names(context: Context, item: Item) -> list[str]:
    """A private effect has no name of its own in Wwise's windows, so it is called by its slot."""
    return [
        context.name(slot.effect) if slot.effect and is_listed(slot.effect) else f"slot_{index}"
        for index, slot in enumerate(_slots(item))
    ]


def _chain(context: Context, item: Item) -> dict[int, list[Entry]]:
    """Return the entries of each slot that has any."""
    chains = context.single(_chains)
    if item not in chains:
        chains[item] = _convert_chain(context, item)
    return chains[item]


def _chains(_: Context) -> dict[Item, dict[int, list[Entry]]]:
    return {}


def _convert_chain(context: Context, item: Item) -> dict[int, list[Entry]]:
    chain, room = {}, MAX_EFFECTS
    for index, (slot, name) in enumerate(zip(_slots(item), _names(context, item), strict=True)):
        if slot.effect is None or not context.has(slot.effect):
            if slot.effect is None and slot.is_filled:
                context.report.leave_out_part(item, "one of its effects is not in the project")
            continue
        parts = _parts(context, slot.effect, on_bus=item.kind in kinds.BUSES)
        if not isinstance(parts, str):
            room -= sum(len(part.body) if part.kind == "eq" else 1 for part in parts)
            parts = parts if room >= 0 else f"there is room for {MAX_EFFECTS} effects in one place"
        if not isinstance(parts, str):
            chain[index] = _use(context, item, slot.effect, name, parts, _bypass(context, item, slot))
        elif is_listed(slot.effect):
            context.report.leave_out_part(item, f"it plays without its effect '{slot.effect.name}'")
        else:
            context.report.leave_out(slot.effect, parts)
    return chain


def _parts(context: Context, effect: Item, *, on_bus: bool) -> list[Part] | str:
    element = effect.element
    convert = _PLUGINS.get(element.get("PluginID")) if element.get("CompanyID") == "0" else None
    if convert is None:
        return f"akpy has no effect like {element.get('PluginName') or 'this plug-in'}"
    return convert(Plugin(context, effect, on_bus))


def _use(
    context: Context, item: Item, effect: Item, name: str, parts: list[Part], bypass: list[Entry]
) -> list[Entry]:
    rtpcs = (
        effect.project.declared_at(element) for element in effect.element.walk() if element.tag == "RTPC"
    )
    is_unfit = item.kind in kinds.BUSES and any(rtpc and starts_with_a_sound(rtpc) for rtpc in rtpcs)
    if is_listed(effect) and len(parts) == 1 and not is_unfit:
        return [Entry(f"effect {name}", bypass)]
    first, *others = (Entry(f"{part.kind} {name}", part.body + bypass) for part in parts)
    return [declaration(effect, first.head, first.body), *others]


def _bypass(context: Context, item: Item, slot: _Slot) -> list[Entry]:
    """A curve replaces the fixed value. Nothing can switch an effect that Wwise renders into the audio."""
    if slot.is_rendered:
        return changed("bypassed", slot.owner.flag(slot.bypass), False)
    rtpcs = slot.owner.rtpcs(slot.bypass) + item.rtpcs("BypassEffect")
    for rtpc in rtpcs[1:]:
        context.report.leave_out(rtpc, "an effect's bypass follows only one curve")
    if rtpcs and (curve := _bypass_curve(context, rtpcs[0])):
        return [curve]
    is_bypassed = slot.owner.flag(slot.bypass) or item.flag("BypassEffect")
    states = _bypass_states(context, slot.owner, slot.bypass) + _bypass_states(context, item, "BypassEffect")
    return changed("bypassed", is_bypassed, False) + list({each.head: each for each in states}.values())


def _bypass_states(context: Context, owner: Item, wwise: str) -> list[Entry]:
    return values_in_states(context, owner, wwise, "bypassed", lambda values: values.flag(wwise))


def _bypass_curve(context: Context, rtpc: Item) -> Entry | None:
    driver = rtpc.reference("ControlInput")
    curve = curve_of(rtpc)
    if not driver or driver.kind != "GameParameter" or not context.has(driver) or not curve:
        return None
    curve.skip("Flags")
    steps = {text.number(point.x * scale_of(driver), 5): point.y >= 0.5 for point in points_of(curve)}
    points = ", ".join(f"{x}: {str(is_bypassed).lower()}" for x, is_bypassed in steps.items())
    return Entry(f"bypassed by {context.shared(driver)} {{ {points} }}", origins=[rtpc]) if steps else None

"""Limits, priority and virtual voices."""

from collections.abc import Iterator

from akpy.wwise.importer.context import Context
from akpy.wwise.importer.inheritance import deciding, overridden
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.text import Entry, setting

#: To continue to play sounds the same as to go virtual and come back at the elapsed time, which is cheaper.
_WHEN_INAUDIBLE = {1: "kill", 3: "kill_if_finite"}
_COMEBACKS = {0: "beginning", 2: "resume"}
_CONTINUE, _MAY_GO_VIRTUAL = 0, (2, 3)


def voices_of(context: Context, item: Item, *, is_music: bool) -> list[Entry]:
    def virtual(each: Item) -> dict[str, str]:
        behaviour, comeback = (
            each.choice("BelowThresholdBehavior"),
            each.choice("VirtualVoiceQueueBehavior", 1),
        )
        has_choice = behaviour in _MAY_GO_VIRTUAL and not is_music
        return {
            "when_inaudible": _WHEN_INAUDIBLE.get(behaviour, "virtual"),
            "comeback": _COMEBACKS.get(comeback, "elapsed") if has_choice else "elapsed",
        }

    return [
        *_limit(context, item),
        *overridden(item, "OverridePriority", _priority, {"priority": "50", "distance_priority": "0"}),
        *overridden(
            item, "OverrideVirtualVoice", virtual, {"when_inaudible": "virtual", "comeback": "elapsed"}
        ),
    ]


def _priority(item: Item) -> dict[str, str]:
    offset = min(max(item.choice("PriorityDistanceOffset", -10), -100), 100)
    return {
        "priority": str(min(max(item.choice("Priority", 50), 0), 100)),
        "distance_priority": str(offset if item.flag("PriorityDistanceFactor") else 0),
    }


def _limit(context: Context, item: Item) -> Iterator[Entry]:
    if item.flag("IgnoreParentMaxSoundInstance") and item.holder:
        yield setting("ignore_parent_limits", True)
    if not item.flag("UseMaxSoundPerInstance"):
        item.skip("MaxSoundPerInstance", "IsGlobalLimit", "MaxReachedBehavior", "OverLimitBehavior")
        return
    yield setting("limit", str(min(max(item.choice("MaxSoundPerInstance", 50), 1), 100_000)))
    if not item.flag("IsGlobalLimit"):
        yield setting("limit_scope", "object")
    if item.flag("MaxReachedBehavior"):
        yield setting("discard", "newest")
    if item.flag("OverLimitBehavior"):
        yield setting("over_limit", "virtual")
        if deciding(item, "OverrideVirtualVoice").choice("BelowThresholdBehavior") == _CONTINUE:
            context.report.approximate(item, "voices over its limit go virtual, where Wwise plays them on")

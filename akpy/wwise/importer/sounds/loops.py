"""How often a sound or a continuous container plays."""

from akpy.wwise.importer import text
from akpy.wwise.importer.items import Item

MOST_PASSES = 32_767


def loop_of(item: Item) -> str | None:
    """Return the value of `loop`, or None for a single pass."""
    switch, endless, count = (
        ("IsLoopingEnabled", "IsLoopingInfinite", "LoopCount")
        if item.kind == "Sound"
        else ("PlayMechanismLoop", "PlayMechanismInfiniteOrNumberOfLoops", "PlayMechanismLoopCount")
    )
    if not item.flag(switch):
        item.skip(endless, count)
        return None
    if item.flag(endless, True):
        item.skip(count)
        return "forever"
    passes = text.between(*(str(min(max(round(each), 1), MOST_PASSES)) for each in item.spread(count, 2)))
    return passes if passes != "1" else None

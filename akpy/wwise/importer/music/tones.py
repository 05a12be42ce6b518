"""Clips that play a source plug-in."""

import math

from akpy.model.objects import MAX_TONE_SECONDS
from akpy.wwise.importer import text
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.sounds.plugins import generated
from akpy.wwise.importer.text import Entry, setting

_SHAPING = "fade_in = ", "fade_out = ", "end_frequency = "
_LENGTH = "duration = ", "loop = "


def tones_of(context: Context, clip: Item, source: Item, begin: float, seconds: float) -> list[list[Entry]]:
    """Return the settings of each tone that sounds in a clip. Silence has none."""
    patch = generated(context, clip, source)
    kind, parts = patch.head.partition(" ")[0], [each for each in patch.body if each.head.startswith("tone")]
    shared = [each for each in patch.body if each not in parts]
    tones = [patch.body] if kind == "tone" else [part.body + shared for part in parts]
    for entry in (entry for tone in tones for entry in tone if entry.head.startswith("pitch ")):
        for rtpc in entry.origins:
            context.report.leave_out(rtpc, "akpy's music has no pitch")
    tones = [[entry for entry in tone if not entry.head.startswith("pitch ")] for tone in tones]

    if any(entry.head.startswith(_SHAPING) for tone in tones for entry in tone):
        own = next((entry.head for entry in tones[0] if entry.head.startswith("duration ")), "duration = 1 s")
        if begin or own != f"duration = {text.seconds(seconds)}":
            context.report.approximate(clip, "its tone plays once and whole, whatever the clip's trims")
        return tones
    passes = math.ceil(seconds / MAX_TONE_SECONDS)
    length = [setting("duration", text.seconds(max(seconds / passes, 0.001)))]
    length += [setting("loop", str(passes))] if passes > 1 else []
    return [[entry for entry in tone if not entry.head.startswith(_LENGTH)] + length for tone in tones]

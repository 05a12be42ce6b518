"""Clips that play a source plug-in."""

import math

from attrs import evolve

from akpy.model.curves import Fade
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.curves import fade
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.music.cues import HAIR
from akpy.wwise.importer.sounds.plugins import Tone, is_silence, patch_of
from akpy.wwise.importer.text import Entry, setting


def tones_of(
    context: Context, clip: Item, source: Item, begin: float, seconds: float, fades: tuple[Fade, Fade]
) -> list[list[Entry]]:
    """Return the settings of each tone that sounds in a clip. Silence has none."""
    patch = None if is_silence(source) else patch_of(context, clip, source)
    if patch is None:
        source.skip_all()
        return []
    for entry in patch.pitch + [entry for tone in patch.tones for entry in tone.pitch]:
        for rtpc in entry.origins:
            context.report.leave_out(rtpc, "akpy's music has no pitch")

    tones = [evolve(tone, pitch=[]) for tone in patch.tones]
    if not any(tone.fade_in or tone.fade_out or tone.end_hertz for tone in tones):
        tones = [evolve(tone, seconds=seconds) for tone in tones]
    elif begin or not math.isclose(tones[0].seconds, seconds, abs_tol=HAIR):
        context.report.approximate(clip, "its tone plays once and whole, whatever the clip's trims")
    return [_faded(tone, fades) + patch.volume for tone in tones]


def _faded(tone: Tone, fades: tuple[Fade, Fade]) -> list[Entry]:
    """A fade of the clip's takes the place of the tone's own."""
    own = {name: each for name, each in zip(("fade_in", "fade_out"), fades, strict=True) if each.seconds}
    tone = evolve(
        tone,
        fade_in=0 if "fade_in" in own else tone.fade_in,
        fade_out=0 if "fade_out" in own else tone.fade_out,
    )
    return tone.with_gain() + [setting(name, fade(each.seconds, each.shape)) for name, each in own.items()]

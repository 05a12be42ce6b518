"""The properties of segments, tracks, playlists and music switches."""

from akpy.model.music import SPEED_LIMITS
from akpy.wwise.importer import kinds, text
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.curves import Quantity, rtpc_curve
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.music.memory import remembered
from akpy.wwise.importer.sounds.properties import common
from akpy.wwise.importer.states import offsets
from akpy.wwise.importer.text import Entry, setting

_SPEED = Quantity(lambda speed: text.percent(speed * 100), *SPEED_LIMITS)

#: Of a MIDI clip, which is reported by itself.
_MIDI = "MidiTarget", "OverrideMidiTarget", "MidiTempoSource", "OverrideMidiTempo"


@remembered
def properties_of(context: Context, music: Item) -> tuple[Entry, ...]:
    music.skip(*_MIDI)
    entries = common(context, music, is_music=True)
    return *entries, *([] if music.kind == "MusicTrack" else _speed(context, music))


def _speed(context: Context, music: Item) -> list[Entry]:
    speed = music.number("PlaybackSpeed", 1)
    entries = [setting("speed", _SPEED.written(speed))] if speed != 1 else []
    for rtpc in music.rtpcs("PlaybackSpeed"):
        driver = rtpc.reference("ControlInput")
        if driver and driver.kind in kinds.MODULATORS:
            context.report.leave_out(rtpc, "akpy's music cannot take its speed from a modulator")
        elif curve := rtpc_curve(context, rtpc, "speed", _SPEED):
            entries.append(curve)
    return entries + offsets(context, music, {"PlaybackSpeed": ("speed", _SPEED)})

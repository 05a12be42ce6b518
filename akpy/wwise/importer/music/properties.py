"""The properties of segments, tracks, playlists and music switches."""

from akpy.model.music import SPEED_LIMITS
from akpy.wwise.importer import kinds, text
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.curves import SILENCE, VOLUME, Quantity, rtpc_curve
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.music.memory import remembered
from akpy.wwise.importer.sounds.properties import common
from akpy.wwise.importer.states import custom_states, offsets
from akpy.wwise.importer.text import Entry, setting

_SPEED = Quantity(lambda speed: text.percent(speed * 100), *SPEED_LIMITS)
_FAINTEST = SILENCE + 0.1

#: Of a MIDI clip, which is reported by itself.
_MIDI = "MidiTarget", "OverrideMidiTarget", "MidiTempoSource", "OverrideMidiTempo"


@remembered
def properties_of(context: Context, music: Item) -> tuple[Entry, ...]:
    music.skip(*_MIDI)
    entries = common(context, music, is_music=True)
    _keep_within_reach(context, music, entries)
    return *entries, *([] if music.kind == "MusicTrack" else _speed(context, music))


def _keep_within_reach(context: Context, music: Item, entries: list[Entry]) -> None:
    """A layer often waits at -96 dB for a state to bring it in. In akpy nothing raises that from silence."""
    below = music.number("Volume") + music.number("MakeUpGain") - _FAINTEST
    raised = {
        f"when {context.name(state.holder)} is {context.name(state)}": gain
        for state, values in custom_states(music)
        if state.holder and context.has(state)
        if (gain := values.number("Volume") + values.number("MakeUpGain")) > 0
    }
    if below >= 0 or not raised:
        return
    for entry in entries:
        if entry.head == f"volume = {VOLUME.written(SILENCE)}":
            entry.head = f"volume = {VOLUME.written(_FAINTEST)}"
        for inner in entry.body if entry.head in raised else ():
            if inner.head.startswith("volume = "):
                inner.head = f"volume = {VOLUME.written(raised[entry.head] + below)}"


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

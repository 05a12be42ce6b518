"""Tempo, meter and grid, and positions in bars and beats."""

from collections.abc import Iterator, Sequence

from attrs import define, frozen

from akpy.model.arrangement import BEAT_NOTES, MAX_BEATS_IN_BAR
from akpy.model.music import TEMPO_LIMITS
from akpy.wwise.importer import kinds, text
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.music.cues import HAIR
from akpy.wwise.importer.music.memory import remembered
from akpy.wwise.importer.music.outline import music_above
from akpy.wwise.importer.text import Entry, setting

_CUSTOM, _FOUR_BARS, _BEAT = 1, 50, 53
_BARS = {_FOUR_BARS: 4, 51: 2, 52: 1}
#: Plain, triplet and dotted notes, in quarter notes.
_NOTES = {
    54: 4.0,
    **{
        preset: 4 / note * share
        for share, presets in (
            (1, (55, 56, 57, 64, 67)),
            (2 / 3, (58, 59, 60, 65, 68)),
            (3 / 2, (61, 62, 63, 66, 69)),
        )
        for preset, note in zip(presets, (2, 4, 8, 16, 32), strict=True)
    },
}
_MOST_BEATS = 4096

_PROPERTIES = (
    *("Tempo", "TimeSignatureUpper", "TimeSignatureLower"),
    *("GridFrequencyPreset", "GridOffsetPreset", "GridOffsetCustom"),
)


@frozen
class Clock:
    tempo: float = 120.0
    beats_in_bar: int = 4
    note: int = 4
    grid: float = 16.0  # in beats, like its offset
    grid_offset: float = 0.0

    @property
    def beat(self) -> float:
        return 60 / self.tempo * 4 / self.note

    def count(self, beats: float) -> str:
        bars, rest = divmod(beats, self.beats_in_bar)
        counts = [_counted(bars, "bar")] if bars else []
        return " ".join(counts + ([_counted(rest, "beat")] if rest or not bars else []))


def _counted(count: float, unit: str) -> str:
    return f"{text.number(count, 9)} {unit}{'' if count == 1 else 's'}"


@remembered
def clock_of(context: Context, music: Item) -> Clock:
    holder = music.holder
    if not music.flag("OverrideClockSettings") and holder and holder.kind in kinds.MUSIC:
        music.skip(*_PROPERTIES)
        return clock_of(context, holder)
    tempo = round(min(max(music.number("Tempo", 120), TEMPO_LIMITS[0]), TEMPO_LIMITS[1]), 9)
    beats_in_bar = min(max(music.choice("TimeSignatureUpper", 4), 1), MAX_BEATS_IN_BAR)
    note = min(BEAT_NOTES, key=lambda each: abs(each - music.choice("TimeSignatureLower", 4)))
    lengths = {
        **{preset: quarters * note / 4 for preset, quarters in _NOTES.items()},
        **{preset: bars * beats_in_bar for preset, bars in _BARS.items()},
        _BEAT: 1,
    }
    grid = lengths.get(music.choice("GridFrequencyPreset"), lengths[_FOUR_BARS])
    custom = music.number("GridOffsetCustom") / 1000 / Clock(tempo, beats_in_bar, note).beat
    offsets = {**lengths, _CUSTOM: min(max(custom, 0), _MOST_BEATS)}
    return Clock(tempo, beats_in_bar, note, grid, offsets.get(music.choice("GridOffsetPreset"), 0))


def clock_settings(
    context: Context, music: Item, borrowers: Sequence[Item] = (), *, needs_tempo: bool = False
) -> Iterator[Entry]:
    """Give what differs from the clock of any container by which the music may be reached."""
    own = clock_of(context, music)
    above = [clock_of(context, each) for each in music_above(music)]
    others = {above[0] if above else Clock(), *(clock_of(context, each) for each in borrowers)}
    lacks_tempo = needs_tempo and all(clock.tempo == Clock().tempo for clock in above)
    if lacks_tempo or any(other.tempo != own.tempo for other in others):
        yield setting("tempo", f"{text.number(own.tempo, 9)} bpm")
    meters_differ = any((other.beats_in_bar, other.note) != (own.beats_in_bar, own.note) for other in others)
    if meters_differ:
        yield setting("meter", f"{own.beats_in_bar}/{own.note}")
    # An unwritten grid is four bars of the meter that plays, and a written one keeps its length.
    further = [clock_of(context, each) for borrower in borrowers for each in music_above(borrower)]
    is_plain = all(clock.grid == 4 * clock.beats_in_bar for clock in (own, *others, *above, *further))
    if not is_plain and (meters_differ or any(other.grid != own.grid for other in others)):
        yield setting("grid", own.count(own.grid))
    if any(other.grid_offset / other.note != own.grid_offset / own.note for other in others):
        yield setting("grid_offset", own.count(own.grid_offset))


@define
class Ruler:
    """Writes the positions of one segment."""

    clock: Clock
    has_counted: bool = False

    def position(self, seconds: float, counted_from: float = 0.0) -> str:
        """`counted_from` is where akpy starts to count bars and beats for this kind of position."""
        beats = round((seconds - counted_from) / self.clock.beat)
        if beats <= 0 or abs(counted_from + beats * self.clock.beat - seconds) > HAIR / 2:
            return text.seconds(seconds)
        self.has_counted = True
        return self.clock.count(beats)

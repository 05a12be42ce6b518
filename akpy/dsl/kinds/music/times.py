"""Tempo, meter and grid, and positions that are given in seconds or in bars and beats."""

from attrs import define, evolve, frozen

from akpy.dsl.context import Context
from akpy.dsl.fields import Block
from akpy.dsl.kinds.node import Readers
from akpy.dsl.report import Fault, listed
from akpy.dsl.syntax import NUMBER, Phrase, Token
from akpy.dsl.values import FILE_TIME, Quantity
from akpy.model.arrangement import BEAT_NOTES, GRID_LIMITS, MAX_BEATS_IN_BAR, MAX_POSITION_SECONDS
from akpy.model.music import TEMPO_LIMITS, Timing

_COMMON_TIME = 4, 4

_TEMPO = Quantity("a tempo", {"bpm": 1}, *TEMPO_LIMITS)
_SECONDS = evolve(FILE_TIME, noun="bars, beats, or a time")
_COUNTS = {unit: Quantity("a count", {f"{unit}s": 1, unit: 1}, 0, 1_000_000) for unit in ("bar", "beat")}
COUNT_UNITS = tuple(unit for count in _COUNTS.values() for unit in count.units)


@frozen
class Position:
    token: Token
    seconds: float | None = None  # None where it is counted
    bars: float = 0.0
    beats: float = 0.0

    def quarters(self, meter: tuple[int, int] | None) -> float:
        beats_in_bar, note = meter or _COMMON_TIME
        return (self.bars * beats_in_bar + self.beats) * 4 / note


def read_position(context: Context, phrase: Phrase) -> Position:
    """Read `8 s`, `4 bars`, `3 beats` or `4 bars 3 beats`."""
    counts: dict[str, float] = {}
    for token in phrase:
        unit = _counted_in(token)
        if unit is None and not counts:
            return Position(token, _SECONDS.fixed(context, phrase))
        if unit is None or unit in counts:
            context.report.offer(token, COUNT_UNITS)
            raise Fault(token, f"unexpected {token}; give one position, such as '4 bars' or '4 bars 2 beats'")
        counts[unit] = _COUNTS[unit].fixed(context, (token,))
    return Position(phrase[0], None, counts.get("bar", 0.0), counts.get("beat", 0.0))


def _counted_in(token: Token) -> str | None:
    text = token.text.lower().removesuffix("s") if token.type == NUMBER else ""
    return next((unit for unit in _COUNTS if text.endswith(unit)), None)


def _read_count(context: Context, phrase: Phrase) -> Position:
    if _counted_in(phrase[0]) is None:
        context.report.offer(phrase[0], COUNT_UNITS)
        raise Fault(phrase[0], f"expected bars or beats, such as '2 bars', not {phrase[0]}")
    return read_position(context, phrase)


def _read_meter(context: Context, phrase: Phrase) -> tuple[int, int]:
    texts = [token.text if token.type == NUMBER else token.word for token in phrase]
    if len(texts) != 3 or texts[1] != "/":
        raise Fault(phrase[0], "expected a meter such as '4/4' or '6/8'")
    if texts[0] not in map(str, range(1, MAX_BEATS_IN_BAR + 1)):
        raise Fault(phrase[0], f"a bar cannot have {phrase[0]} beats; use from 1 to {MAX_BEATS_IN_BAR}")
    if texts[2] not in map(str, BEAT_NOTES):
        raise Fault(phrase[2], f"{phrase[2]} is not the note of a beat; use {listed(map(str, BEAT_NOTES))}")
    return int(texts[0]), int(texts[2])


TIMING: Readers = {
    "tempo": _TEMPO.fixed,
    "meter": _read_meter,
    "grid": _read_count,
    "grid_offset": _read_count,
}


@define
class Ruler:
    """Turns the positions of one object into seconds, by the tempo and meter that are declared around it."""

    own: Timing
    around: Timing  # its own tempo and meter, or else those of the containers that declare it
    is_used: bool = False

    @classmethod
    def of(cls, block: Block, outer: Timing) -> "Ruler":
        own = Timing(**block.pick("tempo", "meter"))
        around = evolve(outer, **block.pick("tempo", "meter"))
        if "tempo" in block.failed:
            # The project will not be built, and any tempo keeps the positions from failing too.
            around = evolve(around, tempo=120.0)
        for name, position in block.pick("grid", "grid_offset").items():
            quarters = position.quarters(around.meter)
            low, high = GRID_LIMITS[0] if name == "grid" else 0, GRID_LIMITS[1]
            if not low <= quarters <= high:
                message = f"{position.token} is out of range; use from {low:g} to {high:g} quarter notes"
                block.context.report.error(position.token, message)
            own = evolve(own, **{name: quarters})
        return cls(own, around)

    @property
    def timing(self) -> Timing:
        """What has measured a position stays with the segment, wherever that is used."""
        if not self.is_used:
            return self.own
        return evolve(self.own, tempo=self.around.tempo, meter=self.around.meter or _COMMON_TIME)

    def seconds(self, position: Position, counted_from: float = 0.0) -> float:
        if position.seconds is not None:
            return position.seconds
        token = position.token
        if self.around.tempo is None:
            cure = "add 'tempo = 120 bpm' to the segment, or to a container that it is declared in"
            raise Fault(token, f"{token} needs a tempo; {cure}")
        self.is_used = True
        seconds = counted_from + position.quarters(self.around.meter) * 60 / self.around.tempo
        if seconds > MAX_POSITION_SECONDS:
            raise Fault(token, f"{token} is out of range; keep within {MAX_POSITION_SECONDS:g} s")
        return seconds

    def fixed(self, context: Context, phrase: Phrase) -> float:
        return self.seconds(read_position(context, phrase))

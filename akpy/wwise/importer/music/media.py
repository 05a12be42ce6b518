"""What a clip plays, and the pieces in which it plays it."""

import math
from collections.abc import Iterator

from attrs import Factory, frozen

from akpy.model.arrangement import MAX_POSITION_SECONDS
from akpy.model.curves import Fade, Shape
from akpy.wwise.importer import text
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.music.cues import HAIR
from akpy.wwise.importer.sounds.audio import audio_of
from akpy.wwise.importer.text import Entry, setting

_MOST_LOOPS = 32_767

#: The fades of clips and sources leave out a number after the straight line.
_SHAPES = {number + (number > Shape.LINEAR): Shape(number) for number in range(Shape.CONSTANT)}


@frozen
class Piece:
    """Some passes through one stretch of a source. Its times count from the source's trimmed start."""

    at: float  # seconds after the clip's start
    start: float
    end: float
    passes: int = 1

    @property
    def seconds(self) -> float:
        return (self.end - self.start) * self.passes


@frozen
class Medium:
    head: str
    start: float  # these two are the source's own trims
    end: float
    #: Of the whole file. None where the file may be longer than it is now.
    length: float | None
    frame: float
    gain: float = 0.0
    fade_in: Fade = Factory(Fade)
    fade_out: Fade = Factory(Fade)
    is_placeholder: bool = False

    @property
    def seconds(self) -> float:
        return self.end - self.start

    def pieces(self, begin: float, end: float) -> list[Piece]:
        """Wwise repeats a source without end, both before its start and after it."""
        period, slack = self.seconds, self.frame / 2 + HAIR
        first, last = math.ceil((begin - slack) / period), math.floor((end + slack) / period)
        if first > last:
            return [Piece(0, begin - last * period, end - last * period)] if end - begin > 2 * slack else []
        head, tail = first * period - begin, end - last * period
        pieces = [Piece(0, period - head, period)] if head > 2 * slack else []
        if last > first:
            pieces.append(Piece(max(head, 0), 0, period, min(last - first, _MOST_LOOPS)))
        return pieces + ([Piece(max(last * period - begin, 0), 0, tail)] if tail > slack else [])

    def stretch(self, piece: Piece) -> Iterator[Entry]:
        start, end = (text.seconds(self.start + each) for each in (piece.start, piece.end))
        trims_start = self.start + piece.start > self.frame / 2
        trims_end = self.length is None or self.start + piece.end < self.length - self.frame / 2
        if trims_start and trims_end:
            yield setting("trim", f"{start} .. {end}")
        elif trims_start or trims_end:
            yield setting("trim_start", start) if trims_start else setting("trim_end", end)
        if piece.passes > 1:
            yield setting("loop", str(piece.passes))
            yield setting("loop_start", start)  # in place of any loop points in the file


def fade_of(item: Item, name: str, shape: int, seconds: float = 0.0) -> Fade:
    """`name` is `FadeIn` or `FadeOut`, and the others are its defaults."""
    seconds = min(max(item.number(f"{name}Duration", seconds), 0), 3600)
    return Fade(seconds, _SHAPES.get(item.choice(f"{name}Shape", shape), Shape.LINEAR))


def medium_of(context: Context, source: Item, begin: float, end: float, *, seems_whole: bool) -> Medium:
    """A placeholder holds a clip from `begin` to `end`, which gets a trim unless it `seems_whole`."""
    # A clip takes no notice of a source's loop.
    source.skip("OverrideWavLoop", "LoopBegin", "LoopEnd", "CrossfadeDuration", "CrossfadeShape")
    start, stop = (min(source.number(name, -1), MAX_POSITION_SECONDS) for name in ("TrimBegin", "TrimEnd"))
    start = max(start, 0)
    seems_whole &= stop <= start
    wished = stop if stop > start else start + max(end, -begin, 0.01)
    audio = audio_of(context, source, wished)
    frame, length = 1 / audio.info.rate, audio.seconds
    if audio.is_placeholder:
        if begin < -frame and stop <= start:
            reason = "it loops its missing file, whose length is a guess; import again with the audio"
            context.report.approximate(source, reason)
        stop = wished
    stop = min(stop, length) if stop > start else length
    if stop - start < 2 * frame:
        start, stop = 0, length
    if not audio.is_placeholder:
        start, stop = (round(each / frame) * frame for each in (start, stop))
    return Medium(
        audio.path,
        start,
        stop,
        length if not audio.is_placeholder else stop if seems_whole else None,
        frame,
        source.number("VolumeOffset"),
        fade_of(source, "FadeIn", Shape.LINEAR),
        fade_of(source, "FadeOut", Shape.LINEAR),
        is_placeholder=audio.is_placeholder,
    )

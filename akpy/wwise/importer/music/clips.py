"""The clips of one sub-track."""

from collections.abc import Iterator

from attrs import Factory, define, evolve, frozen

from akpy.model.arrangement import MAX_POSITION_SECONDS
from akpy.model.curves import Fade, Point, Shape
from akpy.wwise.importer.context import Context
from akpy.wwise.importer.curves import SILENCE, VOLUME, fade
from akpy.wwise.importer.items import Item
from akpy.wwise.importer.music.automation import Automation, automation_of
from akpy.wwise.importer.music.clocks import Ruler
from akpy.wwise.importer.music.cues import HAIR
from akpy.wwise.importer.music.media import Medium, Piece, fade_of, medium_of
from akpy.wwise.importer.music.tones import tones_of
from akpy.wwise.importer.text import Entry, setting

_AUTOMATIC = 0
_SINE, _RECIPROCAL_SINE = 1, 8
_EMPTY = "its trims leave nothing of it"


@define
class Stave:
    """A segment's timeline while its tracks are converted."""

    ruler: Ruler
    #: How far the editor's timeline reaches. Wwise makes it as long as a file that is dropped on it.
    reach: float
    end: float = 0.0  # of the clip that ends last
    has_placeholder: bool = False
    has_tone: bool = False
    #: Each event cue, and whether its sub-track always plays.
    event_cues: list[tuple[Item, bool]] = Factory(list)
    #: Clips of silence, which need no text.
    rests: list[Item] = Factory(list)


@frozen
class _Placed:
    """A clip plays its source from `begin` to `end`, and the source's time 0 lies at `origin`."""

    clip: Item
    origin: float
    begin: float
    end: float

    @property
    def starts(self) -> float:
        return self.origin + self.begin

    @property
    def ends(self) -> float:
        return self.origin + self.end


def clips_of(context: Context, track: Item, clips: list[Item], stave: Stave) -> list[Entry]:
    row = sorted(map(_placed, clips), key=lambda each: each.starts)
    entries: list[Entry] = []
    for index, each in enumerate(row):
        before = _overlap(row[index - 1], each) if index else 0.0
        after = _overlap(each, row[index + 1]) if index + 1 < len(row) else 0.0
        fades = (
            _fade(each.clip, "FadeIn", _SINE, before),
            _fade(each.clip, "FadeOut", _RECIPROCAL_SINE, after),
        )
        source = next(iter(each.clip.at("AudioSourceRef")), None)
        if source is None or source.kind not in ("AudioFileSource", "SourcePlugin"):
            context.report.leave_out(each.clip, "its source is not in the project")
        elif each.end <= each.begin:
            context.report.leave_out(each.clip, _EMPTY)
        elif source.kind == "SourcePlugin":
            entries += _tones(context, track, each, source, fades, stave)
        else:
            entries += _files(context, track, each, source, fades, stave)
    return entries


def _placed(clip: Item) -> _Placed:
    """What lies before the start of the timeline is never heard."""
    origin, begin, end = (clip.number(name) / 1000 for name in ("PlayAt", "BeginTrimOffset", "EndTrimOffset"))
    return _Placed(clip, origin, max(begin, -origin), min(end, MAX_POSITION_SECONDS / 2 - origin))


def _overlap(first: _Placed, second: _Placed) -> float:
    return (
        first.ends - second.starts if first.starts < second.starts < first.ends - HAIR < second.ends else 0.0
    )


def _fade(clip: Item, name: str, shape: int, overlap: float) -> Fade:
    """An automatic fade lasts while the clip overlaps its neighbour."""
    return fade_of(clip, name, shape, overlap if clip.choice(f"{name}Mode", 1) == _AUTOMATIC else 0.0)


def _tones(
    context: Context, track: Item, placed: _Placed, source: Item, fades: tuple[Fade, Fade], stave: Stave
) -> Iterator[Entry]:
    clip = placed.clip
    tones = tones_of(context, clip, source, placed.begin, placed.end - placed.begin, fades)
    automation = list(automation_of(context, track, clip, placed.begin))
    stave.has_tone = True
    stave.rests += [] if tones else [clip]
    stave.end = max(stave.end, placed.ends)
    at = [setting("at", stave.ruler.position(placed.starts))] if placed.starts > HAIR else []
    for tone in tones:
        yield Entry("tone", [*at, *tone, *(each.entry(0) for each in automation)], [clip])


def _files(
    context: Context, track: Item, placed: _Placed, source: Item, fades: tuple[Fade, Fade], stave: Stave
) -> Iterator[Entry]:
    clip, seconds = placed.clip, placed.end - placed.begin
    seems_whole = placed.begin == 0 and abs(placed.end - stave.reach) < HAIR
    medium = medium_of(context, source, placed.begin, placed.end, seems_whole=seems_whole)
    pieces = medium.pieces(placed.begin, placed.end)
    if not pieces:
        context.report.leave_out(clip, _EMPTY)
        return
    automation = {each.name: each for each in automation_of(context, track, clip, placed.begin)}
    fade_in, fade_out = (evolve(each, seconds=min(each.seconds, seconds)) for each in fades)
    if (
        fade_in.seconds > pieces[0].seconds + medium.frame
        or fade_out.seconds > pieces[-1].seconds + medium.frame
    ):
        if "volume" in automation or fade_in.seconds + fade_out.seconds > seconds:
            context.report.approximate(clip, "its fade is cut short where its source loops")
        else:
            automation["volume"] = _envelope(fade_in, fade_out, seconds)
            fade_in = fade_out = Fade()

    stave.has_placeholder |= medium.is_placeholder
    for piece in pieces:
        at = placed.starts + piece.at
        stave.end = max(stave.end, at + piece.seconds)
        own = fade_in if piece is pieces[0] else Fade(), fade_out if piece is pieces[-1] else Fade()
        body = [setting("at", stave.ruler.position(at))] if at > HAIR else []
        body += [*medium.stretch(piece), *_fades(context, clip, medium, piece, own)]
        body += [setting("volume", VOLUME.written(medium.gain))] if medium.gain else []
        body += [each.entry(piece.at) for each in automation.values()]
        yield Entry(medium.head, body, [clip], clip.notes.splitlines() * (piece is pieces[0]))


def _envelope(fade_in: Fade, fade_out: Fade, seconds: float) -> Automation:
    """Fades that run across the pieces of a clip become a curve."""
    rise = [Point(0, SILENCE, fade_in.shape), Point(fade_in.seconds, 0)]
    fall = [Point(seconds - fade_out.seconds, 0, fade_out.shape), Point(seconds, SILENCE, Shape.LINEAR)]
    points = (rise if fade_in.seconds else []) + (fall if fade_out.seconds else [])
    return Automation("volume", VOLUME, points, in_decibels=True)


def _fades(
    context: Context, clip: Item, medium: Medium, piece: Piece, own: tuple[Fade, Fade]
) -> Iterator[Entry]:
    """A piece has one fade at each end: the clip's, or else the source's."""
    for name, ours, baked, trimmed in (
        ("fade_in", own[0], medium.fade_in, piece.start),
        ("fade_out", own[1], medium.fade_out, medium.seconds - piece.end),
    ):
        is_heard = baked.seconds > trimmed + medium.frame
        is_whole = is_heard and trimmed < medium.frame
        if is_heard and (ours.seconds or not is_whole or piece.passes > 1):
            context.report.approximate(clip, "its source's own fade is kept only at an end that has no other")
        chosen = baked if is_whole and not ours.seconds else ours
        if chosen.seconds:
            yield setting(name, fade(min(chosen.seconds, piece.seconds), chosen.shape))

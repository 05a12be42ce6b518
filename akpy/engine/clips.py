"""A sound and its audio, laid out as the spans that a voice plays."""

import copy
import math
from ctypes import addressof
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from akpy.engine.routing import routing_of
from akpy.engine.shapes import shape_address
from akpy.engine.streams.pages import Pages
from akpy.mixer import records
from akpy.model.media import Media, PackedMedia, markers_of, region_of
from akpy.model.objects import FOREVER, Sound, label_of


class Place(NamedTuple):
    """A frame of a clip, as the mixer counts it."""

    span: int
    position: int
    repeats: int


class Clip:
    """Head, then loop any number of times, then tail. The head runs through the loop's first pass."""

    def __init__(self, sound: Sound, media: Media | Pages, sample_rate: int, channels: int) -> None:
        self.name = label_of(sound)
        #: The clip that this one is a shorter play of.
        self.original: Clip | None = None
        self.info, self._cut = media.info, _cut_of(sound)
        self.markers = markers_of(sound, media.info)
        self._media, self._format = media, (sample_rate, channels)
        #: Where its samples come from, if they are decoded while it plays.
        self.pages = media if isinstance(media, Pages) else None
        #: The samples of the loop's crossfade.
        self.seam: NDArray[np.float32] | None = None
        self._memory: list[object] = []
        self.region = region = region_of(sound, media.info)
        self.start = region.start
        self._repeats = 0 if sound.loop is None else -1 if sound.loop == FOREVER else sound.loop - 1
        self.loops = self._repeats != 0

        turn = region.loop_end - region.crossfade if self._repeats else region.end
        self._head = self._span(region.start, turn, is_last=turn == region.end and not self._repeats)
        self._loop = self._loop_spans(region.loop_start, turn, region.crossfade) if self._repeats else []
        self._tail = [self._span(turn, region.end, is_last=True)] if turn < region.end else []
        self._loop_frames = sum(span.frames for span in self._loop)
        self._link_spans()

        self.once = once = region.end - region.start
        self.frames = math.inf if self._repeats < 0 else once + self._repeats * self._loop_frames
        self.ratio = media.info.rate / sample_rate
        self.beginning = Place(addressof(self._head), 0, self._repeats)
        self.record = records.Clip(
            channels=len(media.info.speakers),
            ratio=self.ratio,
            routing=routing_of(media.info.speakers, channels).ctypes.data,
            folding=routing_of(media.info.speakers, 1).ctypes.data,
            loop_frames=self._loop_frames,
            fade_in=round(sound.fade_in.seconds * media.info.rate),
            fade_in_shape=shape_address(sound.fade_in.shape),
            fade_out=round(sound.fade_out.seconds * media.info.rate),
            fade_out_shape=shape_address(sound.fade_out.shape),
        )
        self.address = addressof(self.record)

    @property
    def samples(self) -> NDArray[Any] | None:
        """Those of its file, unless they are decoded while it plays."""
        return self._media.samples if isinstance(self._media, Media) else None

    def plays(self, sound: Sound, media: Media | PackedMedia) -> bool:
        """Say whether a clip made of these would be the same as this one."""
        own = self._media
        if isinstance(own, Pages):
            is_same = isinstance(media, PackedMedia) and own.digest == media.digest
        else:
            is_same = isinstance(media, Media) and own.samples is media.samples
        return is_same and self.info == media.info and self._cut == _cut_of(sound)

    @property
    def spans(self) -> list[records.Span]:
        return [self._head, *self._loop, *self._tail]

    def for_sound(self, sound: Sound) -> "Clip":
        """Return the same audio, as `sound` plays it."""
        return Clip(sound, self._media, *self._format)

    def shortened(self, passes: int) -> "Clip":
        """Return it with that many fewer passes through its loop. The two share all their memory."""
        clip = copy.copy(self)
        clip.original, clip._repeats = self, self._repeats - passes
        clip.frames -= passes * self._loop_frames
        clip.beginning = self.beginning._replace(repeats=clip._repeats)
        return clip

    def locate(self, frame: int) -> Place | None:
        """Return the place `frame` frames from the start, loops included, or None if that is past the end."""
        if frame < self._head.frames:
            return Place(addressof(self._head), frame, self._repeats)
        frame -= self._head.frames
        spans, repeats = self._tail, 0
        if self._loop:
            passes = frame // self._loop_frames
            if self._repeats < 0 or passes < self._repeats:
                spans, repeats = self._loop, max(self._repeats - passes - 1, -1)
            else:
                passes = self._repeats
            frame -= passes * self._loop_frames
        for span in spans:
            if frame < span.frames:
                return Place(addressof(span), frame, repeats)
            frame -= span.frames
        return None

    def _loop_spans(self, first: int, turn: int, crossfade: int) -> list[records.Span]:
        """Return what one repeat plays, from `turn` round to `turn`."""
        if not crossfade:
            return [self._span(first, turn)]
        # Blending into the audio before the loop keeps its length. With none, the loop's start must serve.
        has_lead_in = first - crossfade >= self.start
        body = first if has_lead_in else first + crossfade
        self.seam = _crossfade(self._read(turn, turn + crossfade), self._read(body - crossfade, body))
        markers = self._markers(turn, turn + crossfade) + ([] if has_lead_in else self._markers(first, body))
        seam = self._placed(_span_of(self.seam, 0), crossfade, turn, sorted(markers))
        return [seam, self._span(body, turn)] if body < turn else [seam]

    def _link_spans(self) -> None:
        spans: list[Any] = [self._head, *self._loop]
        tail = addressof(self._tail[0]) if self._tail else 0
        for span in spans:
            span.rest = sum(tail_span.frames for tail_span in self._tail)
            span.next = tail
            span.again = addressof(self._loop[0]) if self._loop else 0
        if len(self._loop) == 2:
            _, seam, body = spans
            seam.rest += body.frames
            seam.next, seam.again = addressof(body), 0

    def _span(self, start: int, end: int, is_last: bool = False) -> records.Span:
        media = self._media
        span = media.span() if isinstance(media, Pages) else _span_of(media.samples, start)
        return self._placed(span, end - start, start, self._markers(start, end + is_last))

    def _read(self, start: int, end: int) -> NDArray[Any]:
        media = self._media
        return media.read(start, end) if isinstance(media, Pages) else media.samples[:, start:end]

    def _markers(self, start: int, end: int) -> list[tuple[int, int]]:
        frames = (marker.frame for marker in self.markers)
        return [(frame - start, index) for index, frame in enumerate(frames) if start <= frame < end]

    def _placed(
        self, span: records.Span, frames: int, origin: int, markers: list[tuple[int, int]]
    ) -> records.Span:
        table = (records.Marker * len(markers))(*(records.Marker(*marker) for marker in markers))
        self._memory.append(table)
        span.frames, span.origin = frames, origin
        span.markers, span.marker_count = addressof(table), len(markers)  # type: ignore[assignment]
        return span


_cut_of = attrgetter(
    *("file", "storage", "trim_start", "trim_end", "fade_in", "fade_out"),
    *("loop", "loop_spread", "loop_start", "loop_end", "loop_crossfade", "marks", "has_file_markers"),
)


def _span_of(samples: NDArray[Any], first: int) -> records.Span:
    address = samples.ctypes.data + first * samples.itemsize
    return records.Span(
        ints=address if samples.dtype == np.int16 else 0,
        floats=0 if samples.dtype == np.int16 else address,
        stride=samples.shape[1],
    )


def _crossfade(leaving: NDArray[Any], coming: NDArray[Any]) -> NDArray[np.float32]:
    """Blend at an even level: linearly where the two are alike, at constant power where unrelated."""
    scale = 1 / 32768 if leaving.dtype == np.int16 else 1.0
    leaving, coming = leaving.astype(np.float64) * scale, coming.astype(np.float64) * scale
    energy = math.sqrt(np.sum(leaving**2) * np.sum(coming**2))
    likeness = max(float(np.sum(leaving * coming)) / energy, 0.0) if energy else 1.0
    rise = (np.arange(leaving.shape[1]) + 0.5) / leaving.shape[1]
    fall = 1 - rise
    level = np.sqrt(rise**2 + fall**2 + 2 * likeness * rise * fall)
    return np.ascontiguousarray((leaving * fall + coming * rise) / level, np.float32)

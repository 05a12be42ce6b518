"""The lowest and the highest sample under each column of pixels."""

import numpy as np
from numpy.typing import NDArray

from akpy.bank.audio import Unreadable, decode, read_file, synthesise
from akpy.model.errors import AkError
from akpy.model.media import Media
from akpy.model.objects import Sound
from akpy.studio.confinement import AUDIO_OUTSIDE, Bounds
from akpy.studio.core import Json
from akpy.studio.views.project.timelines import Lane, timeline_of
from akpy.studio.workspace import Snapshot

_MOST_COLUMNS = 8192
_BYTES_KEPT = 512 * 2**20


class Waveforms:
    """For one thread. It keeps the audio that was looked at last, so that zooming decodes nothing."""

    def __init__(self, bounds: Bounds) -> None:
        self._bounds = bounds
        self._kept: dict[bytes, Media] = {}

    def peaks(self, snapshot: Snapshot, key: str, start: float, end: float, columns: int) -> list[Json]:
        """Return `low` and `high` for each lane of an object. They are null where it has no audio."""
        definition = snapshot.project.objects.get(key)
        timeline = definition and timeline_of(snapshot, definition)
        edges = np.linspace(start, end, min(max(columns, 1), _MOST_COLUMNS) + 1)
        return [self._of_lane(snapshot, lane, edges) for lane in timeline.lanes] if timeline else []

    def _of_lane(self, snapshot: Snapshot, lane: Lane, edges: NDArray[np.float64]) -> Json:
        low, high = np.full((2, len(edges) - 1), np.nan)
        for sound, at, start, end in lane.stretches:
            media = self._media(snapshot, sound)
            samples = media.samples[:, start:end]
            if lane.channel is not None:
                samples = samples[lane.channel : lane.channel + 1]
            frames = np.floor((edges - at) * media.info.rate + 1e-6).astype(np.int64)
            columns = np.flatnonzero((frames[1:] > 0) & (frames[:-1] < samples.shape[1]))
            if not samples.size or not columns.size:
                continue
            firsts = np.maximum(frames[columns], 0)
            samples = samples[:, : max(frames[columns[-1] + 1], firsts[-1] + 1)]
            full_scale = 32768 if samples.dtype == np.int16 else 1
            for peaks, extreme in ((low, np.fmin), (high, np.fmax)):
                found = extreme.reduce(extreme.reduceat(samples, firsts, axis=1)) / full_scale
                peaks[columns] = extreme(peaks[columns], found)
        return {"low": low.round(4), "high": high.round(4)}

    def _media(self, snapshot: Snapshot, sound: Sound) -> Media:
        entry = snapshot.entry_of(sound)
        assert entry
        media = self._kept.pop(entry.source, None)
        if media is None:
            media = synthesise(sound.tone)[0] if sound.tone else self._decode(sound.file)
            while self._kept and sum(each.samples.nbytes for each in self._kept.values()) > _BYTES_KEPT:
                del self._kept[next(iter(self._kept))]
        self._kept[entry.source] = media
        return media

    def _decode(self, file: str) -> Media:
        path = self._bounds.root / file
        if not self._bounds.has_audio(path):
            raise AkError(f'"{file}" {AUDIO_OUTSIDE}')
        try:
            return decode(read_file(path))[0]
        except OSError as error:
            raise AkError(f'"{file}" cannot be opened: {error.strerror}') from None
        except Unreadable as fault:
            raise AkError(f'"{file}" {fault}') from None

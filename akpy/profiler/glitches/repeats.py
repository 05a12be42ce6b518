"""Repeats: a block that is, sample for sample, one that was just played.

Blocks may have any size, so sizes are not tried one by one. A share of the places is picked by what the
samples there are, which picks the same ones in a copy, and sorting brings equal ones together.
"""

import numpy as np

from akpy.profiler.glitches.track import LONGEST_SECONDS, Frames, Samples, Spans, Track, rms, runs

_FEWEST_FRAMES = 64
_FARTHEST_SECONDS = 0.2

#: A stale buffer may be this many blocks old.
_OLDEST_BLOCKS = 4

#: Samples next to a copy can match by chance.
_SLACK_FRAMES = 4

_QUIETEST = 10 ** (-72 / 20)
_SCRAMBLE = np.uint32(0x9E3779B1)
_KEY_OFFSETS = (0, 2, 5, 9, 14)


def find_repeats(track: Track) -> Spans:
    # The sum rounds to 24 bits, below which a computed tone does not repeat itself.
    rounded = track.samples + np.float32(1)
    found: list[tuple[int, int]] = []
    seen: dict[int, range] = {}
    for frame, lag in zip(*(each.tolist() for each in _matches(track, rounded)), strict=True):
        if frame not in seen.get(lag, ()):
            seen[lag] = copy = _copy_around(rounded, frame, lag, track.frames(LONGEST_SECONDS) + 1)
            if _is_whole_blocks(track, len(copy), lag) and _is_spliced_in(track, copy, lag):
                found.append((copy.start, copy.stop))
    starts, ends = np.array(found, np.intp).reshape(-1, 2).T
    return starts, ends


def _matches(track: Track, rounded: Samples) -> tuple[Frames, Frames]:
    """Return a frame of each stretch that seems to be a copy, and how far back its original is."""
    bits = rounded.view(np.uint32)
    mixed = bits[:-16] * _SCRAMBLE
    mixed ^= mixed >> 15
    mixed += bits[1:-15]
    mixed *= _SCRAMBLE
    frames = np.flatnonzero((mixed < 2**29) & track.moves[:-15])
    keys = np.zeros(len(frames), np.uint64)
    for offset in _KEY_OFFSETS:
        keys += bits[offset:][frames]
        keys *= np.uint64(0x9E3779B97F4A7C15)
    # The low bits make room for the index, so that a plain sort keeps equal keys in order of time.
    index_mask = np.uint64(2**24 - 1)
    keys = np.sort((keys & ~index_mask) | np.arange(len(frames), dtype=np.uint64))
    twins = np.flatnonzero((keys[1:] ^ keys[:-1]) <= index_mask)
    later, earlier = keys[twins + 1] & index_mask, keys[twins] & index_mask
    lags = np.zeros(len(frames), np.intp)
    lags[later] = frames[later] - frames[earlier]
    is_in_range = (lags >= _FEWEST_FRAMES) & (lags <= track.frames(_FARTHEST_SECONDS))
    firsts, lasts = runs((lags[1:] == lags[:-1]) & is_in_range[1:])
    firsts = firsts[lasts - firsts >= 2]
    frames, lags = frames[firsts], lags[firsts]
    # Most matches by chance are too short. Half a block lies on one side of the frame or the other.
    strides: Frames = np.maximum(lags // (_OLDEST_BLOCKS * _FEWEST_FRAMES), 1)
    near: Frames = frames[:, None] + strides[:, None] * np.arange(-_FEWEST_FRAMES // 2, _FEWEST_FRAMES // 2)
    is_equal = rounded.take(near, mode="clip") == rounded.take(near - lags[:, None], mode="clip")
    is_long = is_equal.reshape(-1, 2, _FEWEST_FRAMES // 2).all(axis=2).any(axis=1)
    return frames[is_long], lags[is_long]


def _copy_around(samples: Samples, frame: int, lag: int, limit: int) -> range:
    """Return the frames that equal those `lag` earlier, looking no further than `limit`."""
    for span in (min(1024, limit), limit):
        low, high = max(frame - span, lag), min(frame + span, len(samples))
        differs = samples[low:high] != samples[low - lag : high - lag]
        back, on = differs[: frame - low][::-1], differs[frame - low :]
        start = frame - int(back.argmax()) if back.any() else low
        end = frame + int(on.argmax()) if on.any() else high
        if low < start and end < high:
            break
    return range(start, end)


def _is_whole_blocks(track: Track, frames: int, lag: int) -> bool:
    if not _FEWEST_FRAMES <= frames <= track.frames(LONGEST_SECONDS):
        return False
    if frames >= lag:
        return frames % lag <= _SLACK_FRAMES
    return any(0 <= frames - lag / age <= _SLACK_FRAMES for age in range(2, _OLDEST_BLOCKS + 1))


def _is_spliced_in(track: Track, copy: range, lag: int) -> bool:
    """Tell a fault from a tone, a loop or a sound played twice, which also repeat themselves."""
    start, end = np.array([copy.start]), np.array([copy.stop])
    block = track.after(start, min(lag, len(copy)))[0]
    sides = (track.before(start - lag, 32), track.before(start, 32), track.after(end, 32))
    if min(np.std(each) for each in (block, *sides)) == 0 or rms(block) < max(_QUIETEST, 2 * track.step):
        return False
    # A fade leaves the repetition gradually.
    for outside, earlier in (
        (track.before(start, 8), track.before(start - lag, 8)),
        (track.after(end, 8), track.after(end - lag, 8)),
    ):
        if rms(outside - earlier)[0] < 0.02 * rms(outside)[0]:
            return False
    # In a smooth wave a splice shows, whereas a tone runs on into its next period.
    roughness = np.abs(np.diff(block[_SLACK_FRAMES:-_SLACK_FRAMES], 4)).max()
    if roughness > max(0.005 * rms(block), 8 * track.step):
        return True
    seams = track.after(np.array([copy.start - 4, copy.stop - 4 - _SLACK_FRAMES]), 8 + _SLACK_FRAMES)
    shows_at_start, shows_at_end = np.abs(np.diff(seams, 4)).max(axis=1) > 2 * roughness
    # Any one leap in a tone lands on a part that was played before, so the size must be a buffer's too.
    is_buffer_size = lag % 32 == 0 or 100 * lag % track.rate == 0
    return bool(shows_at_start and (shows_at_end or is_buffer_size))

"""Keeps the pages that voices are about to read in memory, and frees those that they have left."""

from __future__ import annotations

import functools
from collections import deque
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from akpy.bank.blocks import BLOCK_FRAMES
from akpy.bank.residence import AHEAD_FRAMES, blocks_ahead
from akpy.engine.streams.pages import Pages
from akpy.engine.streams.workers import Workers
from akpy.mixer.host import MixerHost
from akpy.mixer.protocol import Op
from akpy.mixer.records import MAX_RATIO, Span
from akpy.mixer.state import ONE, REACH, Voice
from akpy.model.errors import AkError
from akpy.model.media import MAX_RATE
from akpy.model.mixing import Comeback

if TYPE_CHECKING:
    from akpy.engine.clips import Clip
    from akpy.engine.items import Item
    from akpy.engine.paths import Path

#: Offline, the feeder must have a turn this often. With a round's delay and the largest block
#: on top, and at the highest pitch, a voice then still stays within what is decoded ahead.
OFFLINE_FRAMES = 4096

#: A voice's needs are worked out anew once it has moved this far.
_STRIDE_FRAMES = 4096
_VIRTUAL_STRIDE_FRAMES = 16_384

#: More readings than this are mostly of virtual voices, and are looked at only once in a round's frames.
_FEW_READINGS = 64
_ROUND_FRAMES = 4096

#: A thread mostly waits, for the disk or the GIL. With several, one slow read holds up no other stream.
_THREADS = 3


class _Slot:
    """A page that is wanted, or was until just now."""

    __slots__ = ("is_dropped", "kept_until", "number", "pages", "samples", "users")

    def __init__(self, pages: Pages, number: int) -> None:
        self.pages, self.number = pages, number
        self.samples: NDArray[Any] | None = None
        self.users = self.kept_until = 0
        self.is_dropped = False


class _Reading:
    """One item's claim on the pages of its clip."""

    __slots__ = ("blocks", "clip", "frame", "pages", "restarts", "top_speed")

    def __init__(self, path: Path, clip: Clip, pages: Pages) -> None:
        self.clip, self.pages = clip, pages
        self.restarts = path.inherited.get("comeback") is Comeback.BEGINNING
        self.top_speed = min(2 ** min(path.highest_pitch / 12, 16), MAX_RATIO)
        self.frame = -_VIRTUAL_STRIDE_FRAMES
        self.blocks: set[int] = set()


class Feeder:
    """Runs under the director's lock. Offline it decodes at once, and otherwise on threads."""

    def __init__(self, mixer: MixerHost, offline: bool, faults: deque[AkError]) -> None:
        self._mixer, self._faults = mixer, faults
        self._workers = None if offline else Workers("akpy decoder", _THREADS)
        self._readings: dict[Item, _Reading] = {}
        self._new: list[Item] = []
        self._next_round = self._eager_until = 0
        self._slots: dict[tuple[Pages, int], _Slot] = {}
        self._unused: dict[_Slot, None] = {}
        self._decoded: deque[tuple[_Slot, NDArray[Any] | AkError]] = deque()
        self._reported: set[str] = set()
        #: Whether `feed` has anything to do.
        self.is_busy = False

    def add(self, item: Item, path: Path, clip: Clip, pages: Pages) -> None:
        """Feed `item` from now, when it is queued, until its track lets go of it."""
        self._readings[item] = _Reading(path, clip, pages)
        self._new.append(item)
        self.is_busy = True

    def replace(self, item: Item, path: Path, clip: Clip, seconds: float) -> None:
        """Feed `item` from other audio, in which it is about to go on from `seconds`."""
        state = self._mixer.state
        if old := self._readings.pop(item, None):
            self._claim(old, set(), linger=2 * (state.declick + state.block_size) + _ROUND_FRAMES)
            self._new = [each for each in self._new if each is not item]
        if pages := clip.pages:
            self.add(item, path, clip, pages)
            self.expect_jump()
            region, frame = clip.region, round(seconds * clip.info.rate)
            if clip.loops and frame >= region.loop_end:
                frame = region.loop_start + (frame - region.loop_end) % (region.loop_end - region.loop_start)
            # The voice is sounding, so it cannot wait for a decoder's turn.
            blocks = blocks_ahead(region, clip.loops, max(frame - REACH, clip.start), BLOCK_FRAMES // 2)
            self._claim(self._readings[item], blocks - pages.head.keys(), linger=0, at_once=True)

    def expect_jump(self) -> None:
        """Look at every reading in each turn, until the mixer has had time for a seek."""
        self._eager_until = self._mixer.state.next_block + _ROUND_FRAMES

    def feed(self) -> None:
        now = self._mixer.state.next_block
        items, self._new = self._new, []
        if len(self._readings) <= _FEW_READINGS or not self._eager_until <= now < self._next_round:
            items, self._next_round = list(self._readings), now + _ROUND_FRAMES
        for item in items:
            if item.address in item.track.items:
                self._follow(item, self._readings[item])
            else:
                self._claim(self._readings.pop(item), set(), linger=0)
        while self._decoded:
            self._hand_over(*self._decoded.popleft())
        for slot in [slot for slot in self._unused if slot.kept_until <= now]:
            self._drop(slot)
        self.is_busy = bool(self._readings or self._slots)

    def close(self) -> None:
        """Only once the mixer will never run again."""
        if self._workers:
            self._workers.close()
        for held in (self._readings, self._new, self._slots, self._unused, self._decoded):
            held.clear()

    def census(self) -> tuple[int, int]:
        """Return the count of voices that are fed, and the bytes decoded for them. It needs no lock."""
        blocks = [slot.samples for slot in list(self._slots.values())]
        voices = sum(bool(item.record.voice) for item in list(self._readings))
        return voices, sum(block.nbytes for block in blocks if block is not None)

    def playing(self) -> list[Item]:
        return [item for item in self._readings if item.record.voice]

    def _follow(self, item: Item, reading: _Reading) -> None:
        # The mixer may free the voice meanwhile. Its memory stays, and a wrong speed is soon put right.
        record: Any = item.record
        voice, state = record.voice, self._mixer.state
        frame = int(record.playhead) if voice else _start_of(record)
        moved = frame - reading.frame
        if 0 <= moved < _STRIDE_FRAMES:
            return
        if 0 <= moved < _VIRTUAL_STRIDE_FRAMES and voice and not Voice.from_address(voice).strip:
            return
        reading.frame, clip = frame, reading.clip
        speed = reading.top_speed
        if voice:
            speed = min(Voice.from_address(voice).step_target / ONE, MAX_RATIO) * state.sample_rate / MAX_RATE
        ahead = round(AHEAD_FRAMES * max(speed, 1)) + _STRIDE_FRAMES + REACH
        blocks: set[int] = set()
        for place in (frame, _start_of(record)) if reading.restarts else (frame,):
            blocks |= blocks_ahead(clip.region, clip.loops, max(place - REACH, clip.start), ahead)
        # After a seek, a fading copy of the voice reads on in the old place.
        self._claim(
            reading, blocks - reading.pages.head.keys(), linger=2 * (state.declick + state.block_size)
        )

    def _claim(self, reading: _Reading, blocks: set[int], linger: int, at_once: bool = False) -> None:
        pages, present = reading.pages, reading.frame // BLOCK_FRAMES
        for number in sorted(blocks - reading.blocks):
            slot = self._slots.get((pages, number))
            if slot is None:
                slot = self._slots[pages, number] = _Slot(pages, number)
                if self._workers and not at_once:
                    self._workers.submit(min(abs(number - present), 3), functools.partial(self._decode, slot))
                else:
                    self._decode(slot)
            slot.users += 1
            self._unused.pop(slot, None)
        for number in reading.blocks - blocks:
            slot = self._slots[pages, number]
            slot.users -= 1
            slot.kept_until = max(slot.kept_until, self._mixer.state.next_block + linger)
            if not slot.users:
                self._unused[slot] = None
        reading.blocks = blocks

    def _decode(self, slot: _Slot) -> None:
        if slot.is_dropped:
            return
        try:
            self._decoded.append((slot, slot.pages.decoder.block(slot.number)))
        except Exception as error:
            fault = AkError(f"the stream of {slot.pages.file!r} ends early: {error}")
            self._decoded.append((slot, fault))

    def _hand_over(self, slot: _Slot, result: NDArray[Any] | AkError) -> None:
        if slot.is_dropped:
            return
        page = slot.pages.table[slot.number]
        if isinstance(result, AkError):
            self._mixer.send(Op.PAGE, page, value=1.0)
            if str(result) not in self._reported:
                self._reported.add(str(result))
                self._faults.append(result)
        else:
            slot.samples = result
            self._mixer.send(Op.PAGE, page, result.ctypes.data, count=result.shape[1])

    def _drop(self, slot: _Slot) -> None:
        slot.is_dropped = True
        del self._slots[slot.pages, slot.number], self._unused[slot]
        self._mixer.send(Op.PAGE, slot.pages.table[slot.number])
        self._mixer.keep(slot.samples)


def _start_of(record: Any) -> int:
    """Return the frame of the file on which an item starts. A seek moves it."""
    return int(Span.from_address(record.span).origin + record.position)

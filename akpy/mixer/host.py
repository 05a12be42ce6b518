"""Python's side of the mixer: owns its memory, stages its commands and reads its notices."""

import struct
from collections import deque
from collections.abc import Iterator
from ctypes import addressof, c_char, sizeof
from typing import Any

import numpy as np

from akpy.mixer.chains import TANK_LINES
from akpy.mixer.layout import Record
from akpy.mixer.levels import MAX_CHANNELS
from akpy.mixer.native import load_library
from akpy.mixer.protocol import NOTICE_SLOTS, Batch, Command, Notice, Op, Report
from akpy.mixer.sinc import aligned_zeros, sinc_tables
from akpy.mixer.state import LANES, ONE, ROW, WINDOW, WINDOW_MARGIN, Band, Mixer, Seat, Slab, Strip, Voice

#: For crossfades and seeks, in which one track has two voices.
_SPARE_VOICES = 512

_DECLICK_SECONDS = 256 / 48_000
_MIN_DECLICK_FRAMES = 64

_pack_command = struct.Struct("qQQqqd").pack
_pack_place = struct.Struct("qQddd8x").pack
_PLACE, _APPLIED = int(Op.PLACE), int(Report.APPLIED)
_unpack_notices = struct.Struct("qQqd8x").iter_unpack


class MixerHost:
    """Not thread-safe: Python's threads share a lock of their own. The audio thread needs none.

    The owner sets the outputs, the buses and the listener in `state` before anything is mixed.
    """

    def __init__(self, sample_rate: int, channels: int, block_size: int, max_voices: int) -> None:
        self.library = load_library()
        self._memory: list[Any] = []
        # As many may be fading out as are mixed, and as many again ringing.
        self.strips = 3 * max_voices + 64
        self.state = Mixer(
            sample_rate=sample_rate,
            channels=channels,
            block_size=block_size,
            max_voices=max_voices,
            declick=max(round(_DECLICK_SECONDS * sample_rate), _MIN_DECLICK_FRAMES),
            bands=self._bands(),
            free_strips=self.free_list(Strip, self.strips)[0],
            rows=self.floats(LANES * ROW),
            envelopes=self.floats(LANES * ROW),
            effect_rows=self.floats((TANK_LINES + 3) * ROW),
            dry_rows=self.floats(MAX_CHANNELS * ROW),
            window=self.floats(WINDOW) + 4 * WINDOW_MARGIN,
            tile=self.floats(LANES * LANES),
            block=self.floats(block_size * channels),
            stirred=1,
        )
        self.address = addressof(self.state)
        self.voice_slots = 0

        self.notices_read = 0
        self._commands: list[bytes] = []
        self._kept: list[object] = []
        self._replaceable: dict[int, int] = {}
        self._unsent: deque[Batch] = deque()
        self._in_flight: deque[tuple[Batch, object, list[object]]] = deque()
        self._notices = (Notice * NOTICE_SLOTS)()
        self._notice_bytes = memoryview(self._notices).cast("B")
        self._unread: Iterator[tuple[int, int, int, float]] = iter(())

    @property
    def has_staged(self) -> bool:
        return bool(self._commands)

    @property
    def batches_in_flight(self) -> int:
        """How many have been committed, and their notice `APPLIED` not yet read."""
        return len(self._in_flight)

    def reserve(self, voices: int) -> None:
        """Stage more voice slots unless there are `voices` and some spare. The mixer cannot allocate."""
        if voices + _SPARE_VOICES > self.voice_slots:
            count = max(voices + 2 * _SPARE_VOICES - self.voice_slots, self.voice_slots // 2)
            self.voice_slots += count
            seats = 2 * self.voice_slots
            roster, ranking = self.floats(seats * sizeof(Seat) // 4), self.floats(2 * self.voice_slots)
            self.send(Op.GROW, Slab(*self.free_list(Voice, count), roster, seats, ranking))

    def send(
        self, op: Op, target: Record, other: int = 0, frame: int = 0, count: int = 0, value: float = 0.0
    ) -> None:
        """Stage a command. `target` is kept alive until the command has run."""
        self._commands.append(_pack_command(op, addressof(target), other, frame, count, value))
        self._kept.append(target)

    def send_place(self, emitter: Record, x: float, y: float, z: float) -> None:
        self._commands.append(_pack_place(_PLACE, addressof(emitter), x, y, z))
        self._kept.append(emitter)

    def send_value(self, cell: Record, value: float) -> None:
        """Stage a jump of `cell` to `value`, and merge it with the last one staged for that cell."""
        earlier = self._replaceable.get(addressof(cell))
        if earlier is not None:
            self._commands[earlier] = b""
        self._replaceable[addressof(cell)] = len(self._commands)
        self.send(Op.GLIDE, cell, value=value)

    def send_glide(self, cell: Record, value: float, begins: int, frames: int, shape: int) -> None:
        """Stage a move of `cell`. It may start from any jump before it, so those are merged no more."""
        self._replaceable.clear()
        self.send(Op.GLIDE, cell, shape, begins, frames, value)

    def patch(self, target: Record, **fields: float) -> None:
        """Stage new values for fields of 8 bytes, in a record that the mixer may be using."""
        for name, value in fields.items():
            layout = "d" if isinstance(getattr(target, name), float) else "q"
            (word,) = struct.unpack("Q", struct.pack(layout, value))
            self.send(Op.PATCH, target, word, count=getattr(type(target), name).offset // 8)

    def keep(self, memory: object) -> None:
        """Keep `memory` alive until the commands that are staged now have run."""
        self._kept.append(memory)

    def retire(self, memory: object) -> None:
        """Keep `memory` alive until all commands so far have run, be they staged or committed."""
        if self._commands:
            self._kept.append(memory)
        elif self._in_flight:
            self._in_flight[-1][-1].append(memory)

    def commit(self) -> bool:
        """Make any staged commands live as one batch, and say if so. While the ring is full, batches wait."""
        if has_batch := bool(self._commands):
            packed = bytearray().join(self._commands)
            # An array type for each length would be garbage for the collector.
            commands = c_char.from_buffer(packed)
            batch = Batch(addressof(commands), len(packed) // sizeof(Command))
            self._unsent.append(batch)
            self._in_flight.append((batch, commands, self._kept))
            self._commands, self._kept = [], []
            self._replaceable.clear()
        while self._unsent and self.library.submit(self.address, addressof(self._unsent[0])):
            self._unsent.popleft()
        return has_batch

    def drain(self) -> None:
        """Run all committed batches now. Only while no audio thread runs."""
        self.library.drain(self.address)

    def notices(self) -> Iterator[tuple[int, int, int, float]]:
        """Yield report, subject, frame and value of each notice that has come. A reader may break off."""
        while True:
            for notice in self._unread:
                if notice[0] == _APPLIED:
                    self._in_flight.popleft()
                yield notice
            count = self.library.collect(self.address, self._notices)
            if not count:
                return
            self.notices_read += count
            self._unread = _unpack_notices(self._notice_bytes[: count * sizeof(Notice)])

    def floats(self, count: int) -> int:
        """Return the address of zeros that last as long as the mixer."""
        self._memory.append(floats := aligned_zeros(count))
        return int(floats.ctypes.data)

    def _bands(self) -> int:
        tables = sinc_tables()
        bands = (Band * len(tables))(
            *(
                Band(int(ratio * ONE), rows.shape[1], rows.ctypes.data, ints.ctypes.data)
                for ratio, rows, ints in tables
            )
        )
        self._memory.append(bands)
        return addressof(bands)

    def free_list(self, kind: Any, count: int) -> tuple[int, int]:
        """Return the first and the last of `count` records that are linked by `next`."""
        size = sizeof(kind)
        first = self.floats(count * size // 4)
        links = self._memory[-1].view(np.uintp)[kind.next.offset // 8 :: size // 8]
        links[:-1] = np.arange(first + size, first + count * size, size)
        return first, first + (count - 1) * size

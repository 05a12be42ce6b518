"""The table through which the mixer finds the decoded blocks of packed audio."""

from collections.abc import Iterable
from ctypes import addressof
from typing import Any

import numpy as np
from numpy.typing import NDArray

from akpy.bank.blocks import BLOCK_FRAMES, block_count
from akpy.engine.streams.decoder import Decoder
from akpy.mixer import records
from akpy.model.media import PackedMedia


class Pages:
    """One for each packed audio of a loaded bank. All its voices share it, and so what is decoded."""

    def __init__(self, media: PackedMedia) -> None:
        self.info, self.file, self.digest = media.info, media.file, media.digest
        self.decoder = Decoder(media)
        self.table = (records.Page * block_count(media.info.frames))()
        #: The blocks that stay for as long as the bank does.
        self.head: dict[int, NDArray[Any]] = {}
        self._has_ints = media.dtype == np.int16

    def pin(self, blocks: Iterable[int]) -> None:
        """Add to the head. Only before the mixer has been given the table."""
        for number in blocks:
            if number not in self.head:
                samples = self.head[number] = self.decoder.block(number)
                self.table[number] = records.Page(samples.ctypes.data, samples.shape[1])

    def read(self, start: int, end: int) -> NDArray[Any]:
        """Decode frames now."""
        first, skipped = divmod(start, BLOCK_FRAMES)
        numbers = range(first, block_count(end))
        blocks = [self.head[n] if n in self.head else self.decoder.block(n) for n in numbers]
        return np.concatenate(blocks, axis=1)[:, skipped : skipped + end - start]

    def span(self) -> records.Span:
        """Return a span that lacks only its place in the audio."""
        return records.Span(pages=addressof(self.table), stride=BLOCK_FRAMES, has_int_pages=self._has_ints)

"""The audio that an engine has in memory, and the decoding that is done when a bank loads."""

import weakref
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from attrs import evolve
from numpy.typing import NDArray

from akpy.bank.blocks import block_count
from akpy.bank.residence import Residence, head_of, highest_pitches, residence_of
from akpy.engine.clips import Clip
from akpy.engine.graphs.programs import compile_graphs
from akpy.engine.paths import LoadedBank
from akpy.engine.streams.decoder import Decoder
from akpy.engine.streams.pages import Pages
from akpy.model.media import InFile, Media, PackedMedia, media_key, stored_sounds
from akpy.model.project import Bank


class AudioLibrary:
    """It owns nothing: audio goes when its last bank and voice do. Any thread may call it."""

    def __init__(self, sample_rate: int, channels: int) -> None:
        self._format = sample_rate, channels
        #: What banks share, by digest.
        self.resident: weakref.WeakValueDictionary[bytes, Any] = weakref.WeakValueDictionary()
        self._unshared: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()

    def unpack(self, bank: Bank, check: Callable[[], None], earlier: LoadedBank | None = None) -> LoadedBank:
        """Decode short sounds and the heads of the others, and compile graphs. `check` may raise.

        What an `earlier` version of the bank has decoded is shared.
        """
        media, pages = dict(bank.media), {}
        for key, packed in bank.media.items():
            if isinstance(packed, PackedMedia):
                check()
                is_streamed = isinstance(packed.stored, InFile)
                if residence_of(packed.codec, is_streamed, packed.info) is Residence.DECODED:
                    media[key] = Media(packed.info, self._decoded(packed))
                else:
                    pages[key] = Pages(packed)
        clips = self._paged_clips(bank, pages, check, earlier.paged_clips if earlier else {}) if pages else {}
        loaded = LoadedBank(evolve(bank, media=media), clips, *self._format)
        compile_graphs(loaded, check, earlier)
        return loaded

    def count_arrays(self) -> int:
        return len(self.resident) + len(self._unshared)

    def memory_bytes(self) -> int:
        # Unlike `values`, this is safe while another thread adds to them.
        arrays = [reference() for held in (self.resident, self._unshared) for reference in held.valuerefs()]
        return sum(array.nbytes for array in arrays if array is not None)

    def _decoded(self, packed: PackedMedia) -> NDArray[Any]:
        key = b"decoded " + packed.digest
        samples: NDArray[Any] | None = self.resident.get(key)
        if samples is None:
            blocks = list(map(Decoder(packed).block, range(block_count(packed.info.frames))))
            samples = self.resident[key] = blocks[0] if len(blocks) == 1 else np.concatenate(blocks, axis=1)
        return samples

    def _paged_clips(
        self, bank: Bank, pages: dict[str, Pages], check: Callable[[], None], known: Mapping[str, Clip]
    ) -> dict[str, Clip]:
        """Other clips are made when first played. These read from disk, which a post must not wait for."""
        clips, pitches = {}, highest_pitches(bank.objects)
        for sound in stored_sounds(bank.objects.values()):
            key = media_key(sound.file, sound.storage)
            if sound.key in known and known[sound.key].plays(sound, bank.media[key]):
                clips[sound.key] = known[sound.key]
            elif audio := pages.get(key):
                check()
                audio.pin(head_of(sound, audio.info, pitches[sound.key]))
                clip = clips[sound.key] = Clip(sound, audio, *self._format)
                for array in (*audio.head.values(), clip.seam):
                    if array is not None:
                        self._unshared[id(array)] = array
        return clips

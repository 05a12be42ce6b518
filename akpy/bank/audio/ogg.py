"""Vorbis, Opus and FLAC in Ogg."""

import struct
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from attrs import evolve

from akpy.bank.audio import comments, flac, speakers
from akpy.bank.audio.recording import EXPORT_AGAIN, Recording, Unreadable, check_count
from akpy.bank.audio.sndfile import decode_all

_PAGE = struct.Struct("<5xB12xI4xB")  # flags, page number, count of segments
_FIRST_PAGE, _LAST_PAGE = 2, 4
_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
_OPUS_RATE = 48_000
_OPUS_SPEAKER_MAPPINGS = (0, 1)
_NO_AUDIO = f"is an Ogg file that is cut off or damaged before its audio begins; {EXPORT_AGAIN}"


class _Page(NamedTuple):
    flags: int
    number: int
    segments: bytes  # the size of each; one below 255 ends a packet
    start: int  # of its body
    end: int


def read(data: bytes) -> Recording:
    pages = list(_pages(data))
    if sum(1 for page in pages if page.flags & _FIRST_PAGE) > 1:
        raise Unreadable(f"is an Ogg file with several streams in it; {EXPORT_AGAIN}")
    headers = list(islice(_packets(data, pages), 2))
    if len(headers) < 2:
        raise Unreadable(_NO_AUDIO)
    incomplete = not pages[-1].flags & _LAST_PAGE or pages[-1].number - pages[0].number >= len(pages)
    try:
        recording = _decode(data, pages, headers[0], headers[1])
    except Unreadable:
        if incomplete:
            raise Unreadable(_NO_AUDIO) from None
        raise
    return evolve(recording, incomplete=recording.incomplete or incomplete)


def repeatable(data: bytes) -> bytes:
    """Blank the serial number, which an encoder draws at random."""
    pages = (data[page.start - len(page.segments) - _PAGE.size : page.end] for page in _pages(data))
    return b"".join(_sealed(page[:14] + bytes(4) + page[18:]) for page in pages)


def _decode(data: bytes, pages: list[_Page], head: bytes, tags: bytes) -> Recording:
    if head.startswith(b"\x7fFLAC"):
        return flac.read(_native_flac(list(_packets(data, pages))))
    if head.startswith(b"\x01vorbis"):
        samples, rate = decode_all(data, "an Ogg Vorbis file")
        tags = tags.removeprefix(b"\x03vorbis")
    elif head.startswith(b"OpusHead") and len(head) >= 19:
        if head[18] not in _OPUS_SPEAKER_MAPPINGS:
            raise Unreadable(speakers.UNKNOWN_LAYOUT)
        samples, rate = decode_all(_at_full_rate(data, pages[0]), "an Opus file")
        tags = tags.removeprefix(b"OpusTags")
    else:
        raise Unreadable(f"is an Ogg file that holds neither Vorbis, Opus nor FLAC; {EXPORT_AGAIN}")
    return Recording(
        samples=samples,
        rate=rate,
        speakers=speakers.of_vorbis(samples.shape[1]),
        loop=comments.loop_of(comments.parse(tags), rate, len(samples)),
    )


def _pages(data: bytes) -> Iterator[_Page]:
    """Yield the pages that are whole and have the right checksum, which are the ones that get decoded."""
    at = damaged = 0
    while 0 <= (at := data.find(b"OggS", at)) <= len(data) - _PAGE.size:
        flags, number, count = _PAGE.unpack_from(data, at)
        start = at + _PAGE.size + count
        segments = data[start - count : start]
        end = start + sum(segments)
        if end <= len(data) and _sealed(data[at:end]) == data[at:end]:
            yield _Page(flags, number, segments, start, end)
            at = end
        else:
            check_count(damaged := damaged + 1, "damaged pages")
            at += 1


def _packets(data: bytes, pages: list[_Page]) -> Iterator[bytes]:
    parts = []
    for page in pages:
        at = page.start
        for size in page.segments:
            parts.append(data[at : at + size])
            at += size
            if size < 255:
                yield b"".join(parts)
                parts.clear()


def _native_flac(packets: list[bytes]) -> bytes:
    """Unwrap FLAC, which libsndfile cannot read from Ogg. The packets are a FLAC file's own parts."""
    return b"".join([packets[0][len(b"\x7fFLAC") + 4 :], *packets[1:]])


def _at_full_rate(data: bytes, first: _Page) -> bytes:
    """Opus runs at 48 kHz, and so do its loop points, but libsndfile follows the noted input rate."""
    rate_at = first.start + 12
    page = data[:rate_at] + struct.pack("<I", _OPUS_RATE) + data[rate_at + 4 : first.end]
    return _sealed(page) + data[first.end :]


def _sealed(page: bytes) -> bytes:
    """Fill in a page's checksum. Ogg's CRC is zlib's, but with mirrored bits and no inversions."""
    blank = page[:22] + bytes(4) + page[26:]
    mirrored = zlib.crc32(blank.translate(_MIRRORED), 0xFFFFFFFF) ^ 0xFFFFFFFF
    return page[:22] + mirrored.to_bytes(4).translate(_MIRRORED) + page[26:]

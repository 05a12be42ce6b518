"""WAV: RIFF, RIFX and RF64. Linear samples are read here, as libsndfile gets some of them wrong."""

import struct
from typing import Any

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from akpy.bank.audio import mp3, speakers
from akpy.bank.audio.chunks import Chunk, Order, walk
from akpy.bank.audio.recording import (
    EXPORT_AGAIN,
    Loop,
    Recording,
    Unreadable,
    check_count,
    check_format,
    label,
)
from akpy.bank.audio.sndfile import decode_all
from akpy.model.media import Marker

_PCM, _FLOAT, _MP3, _EXTENSIBLE = 0x0001, 0x0003, 0x0055, 0xFFFE
_COMPRESSED = {0x02: "MS ADPCM", 0x06: "A-law", 0x07: "mu-law", 0x11: "IMA ADPCM", 0x31: "GSM", 0x40: "G.721"}
_AMBISONIC_GUID_END = bytes.fromhex("8644c8c1ca000000")
_PING_PONG, _BACKWARD = 1, 2


@frozen
class _Format:
    order: Order
    codec: int
    channels: int
    rate: int
    block_size: int
    bits: int  # that are in use, which may be fewer than each sample takes up
    mask: int
    raw: bytes


def read(data: bytes) -> Recording:
    order: Order = ">" if data.startswith(b"RIFX") else "<"
    long_size = struct.unpack_from("<Q", data, 28)[0] if data[12:16] == b"ds64" and len(data) >= 36 else None
    chunks = list(walk(memoryview(data)[12:], order, long_size))
    first = {chunk.tag: chunk for chunk in reversed(chunks)}
    if b"fmt " not in first or b"data" not in first or len(first[b"fmt "].body) < 16:
        raise Unreadable(f"is a WAV file that is cut off or damaged before its audio begins; {EXPORT_AGAIN}")
    form, audio = _format(first[b"fmt "].body, order), first[b"data"]
    incomplete, padded = len(audio.body) < audio.size, False

    if form.codec in (_PCM, _FLOAT):
        samples, rate = _linear(audio.body, form).reshape(-1, form.channels), form.rate
    elif form.codec == _MP3:
        inner = mp3.read(bytes(audio.body))
        samples, rate, padded = inner.samples, inner.rate, inner.padded
    else:
        samples, rate = _compressed(audio.body, form), form.rate
    if form.codec not in (_PCM, _FLOAT) and b"fact" in first and not incomplete:
        samples = _to_declared_length(samples, first[b"fact"].body, form, len(audio.body))

    return Recording(
        samples=samples,
        rate=rate,
        speakers=speakers.of_mask(form.mask, samples.shape[1]),
        markers=_markers(first[b"cue "].body, chunks, order) if b"cue " in first else (),
        loop=_loop(first[b"smpl"].body, order) if b"smpl" in first else None,
        incomplete=incomplete,
        padded=padded,
    )


def _format(body: memoryview, order: Order) -> _Format:
    codec, channels, rate, _, block_size, bits = struct.unpack_from(order + "HHIIHH", body)
    mask = 0
    if codec == _EXTENSIBLE and len(body) >= 40:
        valid_bits, mask, codec = struct.unpack_from(order + "HII", body, 18)
        bits = valid_bits or bits
        if bytes(body[32:40]) == _AMBISONIC_GUID_END:
            raise Unreadable(speakers.UNKNOWN_LAYOUT)
    if codec not in (_PCM, _FLOAT, _MP3, *_COMPRESSED):
        raise Unreadable(f"is a WAV file with the unknown codec 0x{codec:04X}; export it again as plain PCM")
    check_format(channels, rate)
    return _Format(order, codec, channels, rate, block_size, bits, mask, bytes(body))


def _linear(audio: memoryview, form: _Format) -> NDArray[Any]:
    width, rest = divmod(form.block_size, form.channels)
    widths = (4, 8) if form.codec == _FLOAT else range(1, 9)
    # Only 24 bits in 4 bytes, or an extensible header, may leave a whole byte unused.
    slack_allowed = (form.bits, width) == (24, 4) or len(form.raw) >= 40
    if rest or width not in widths or not (0 if slack_allowed else 8 * width - 8) < form.bits <= 8 * width:
        raise Unreadable(f"is a WAV file whose header gives sample sizes that disagree; {EXPORT_AGAIN}")
    whole_frames = audio[: len(audio) - len(audio) % form.block_size]
    if form.codec == _PCM:
        return _integers(whole_frames, width, form)
    with np.errstate(all="ignore"):
        return np.asarray(np.frombuffer(whole_frames, f"{form.order}f{width}"), np.float32)


def _integers(audio: memoryview, width: int, form: _Format) -> NDArray[Any]:
    if width == 1:
        return (np.frombuffer(audio, np.uint8).astype(np.int16) - 128) * 256
    if width == 2:
        return np.asarray(np.frombuffer(audio, form.order + "i2"), np.int16)
    stored = np.frombuffer(audio, np.uint8).reshape(-1, width)[:, :: 1 if form.order == "<" else -1]
    if (form.bits, width) == (24, 4):
        stored = _24_of_32_bits(stored, extensible=len(form.raw) >= 40)
    upper = np.zeros((len(stored), 4), np.uint8)
    upper[:, -min(stored.shape[1], 4) :] = stored[:, -4:]
    if form.bits <= 16 and not upper[:, :2].any():
        return upper.view("<i2")[:, 1]
    scaled = upper.view("<i4")[:, 0].astype(np.float32)
    scaled *= 2.0**-31
    return scaled


def _24_of_32_bits(stored: NDArray[np.uint8], extensible: bool) -> NDArray[np.uint8]:
    """Find the spare byte. The format puts it at the low end, but some programs put it at the high end."""
    top, sign = stored[:, 3], (stored[:, 2] >> 7) * 255
    top_is_spare = not top.any() or bool((top == sign).all())
    bottom_is_spare = not stored[:, 0].any()
    if top_is_spare and not (extensible and bottom_is_spare):
        return stored[:, :3]
    if extensible or bottom_is_spare:
        return stored
    raise Unreadable(f"is a WAV file that claims 24 bits but holds samples of 32; {EXPORT_AGAIN}")


def _compressed(audio: memoryview, form: _Format) -> NDArray[Any]:
    """Decode with libsndfile, which is shown only the two chunks that it needs."""
    body = b"WAVE"
    for tag, payload in ((b"fmt ", form.raw), (b"data", bytes(audio))):
        body += struct.pack(form.order + "4sI", tag, len(payload)) + payload + bytes(len(payload) % 2)
    riff = struct.pack(form.order + "4sI", b"RIFF" if form.order == "<" else b"RIFX", len(body))
    return decode_all(riff + body, f"{_COMPRESSED[form.codec]} audio")[0]


def _to_declared_length(samples: NDArray[Any], fact: memoryview, form: _Format, size: int) -> NDArray[Any]:
    """Undo the encoder's rounding to whole blocks. A length that is further off is a mistake."""
    if len(fact) < 4 or not size:
        return samples
    (declared,) = struct.unpack_from(form.order + "I", fact)
    block_frames = mp3.MAX_FRAME_SAMPLES if form.codec == _MP3 else len(samples) * form.block_size / size
    if not declared or not -2 * block_frames < declared - len(samples) < min(block_frames, len(samples)):
        return samples
    return np.pad(samples[:declared], ((0, max(declared - len(samples), 0)), (0, 0)))


def _markers(cues: memoryview, chunks: list[Chunk], order: Order) -> tuple[Marker, ...]:
    labels = {}
    for chunk in chunks:
        if chunk.tag.upper() == b"LIST" and bytes(chunk.body[:4]) == b"adtl":
            for tag, body, _ in walk(chunk.body[4:], order):
                if tag == b"labl" and len(body) >= 4:
                    labels[bytes(body[:4])] = label(bytes(body[4:]))
    if len(cues) < 4:
        return ()
    count = min(struct.unpack_from(order + "I", cues)[0], (len(cues) - 4) // 24)
    check_count(count, "markers")
    points = struct.iter_unpack(order + "4sI12xI", cues[4 : 4 + 24 * count])
    # Most programs fill in the sample offset, and a few only the position.
    return tuple(Marker(offset or position, labels.get(key, "")) for key, position, offset in points)


def _loop(sampler: memoryview, order: Order) -> Loop | None:
    if len(sampler) < 52:
        return None
    count, kind, first, last = struct.unpack_from(order + "28xI8xIII", sampler)
    return Loop(first, last + 1, forward=kind not in (_PING_PONG, _BACKWARD)) if count else None

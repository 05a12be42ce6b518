import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from akpy.bank.audio import Unreadable, decode
from akpy.bank.media import check_table, describe, lay_out
from akpy.model.media import Marker
from tests.bank.audio_files import as_int16, chunk, cues, encoded, float_wav, fmt, riff, smpl, tone, wav

SIGNAL = tone(1001)
DATA = chunk(b"data", as_int16(SIGNAL).tobytes())


def signal_of(data):
    samples = decode(data)[0].samples[0]
    return samples / 32768 if samples.dtype == np.int16 else samples


@pytest.mark.known_fault
@pytest.mark.parametrize(
    ("format", "subtype", "endian", "step", "dtype"),
    [
        ("WAV", "PCM_U8", None, 2**-7, np.int16),
        ("WAV", "PCM_16", None, 2**-15, np.int16),
        ("WAV", "PCM_16", "BIG", 2**-15, np.int16),
        ("WAV", "PCM_24", "BIG", 2**-23, np.float32),
        ("WAVEX", "PCM_24", None, 2**-23, np.float32),
        ("RF64", "PCM_32", None, 2**-23, np.float32),
        ("WAVEX", "FLOAT", None, 2**-23, np.float32),
        ("WAV", "DOUBLE", None, 2**-23, np.float32),
        ("WAV", "ULAW", None, 2**-5, np.int16),
        ("WAV", "ALAW", None, 2**-5, np.int16),
    ],
)
def test_every_sample_format_gives_the_signal_within_one_step(format, subtype, endian, step, dtype):
    data = encoded(SIGNAL, format, subtype, endian=endian)
    assert decode(data)[0].samples.dtype == dtype
    np.testing.assert_allclose(signal_of(data), SIGNAL, atol=step)


def test_16_bit_samples_are_kept_exactly_and_planar():
    media, _ = decode(riff(fmt(channels=2), chunk(b"data", struct.pack("<4h", -32768, 1, 32767, -1))))
    assert media.samples.tolist() == [[-32768, 32767], [1, -1]]
    assert media.samples.flags.c_contiguous


@pytest.mark.known_fault
@pytest.mark.parametrize(
    "data",
    [
        riff(chunk(b"JUNK", bytes(28)), chunk(b"bext", bytes(603)), fmt(), chunk(b"LIST", b"INFOx"), DATA),
        riff(fmt(), chunk(b"iXML", b"odd", pad=False), DATA),
        riff(DATA, fmt()),
        riff(fmt(), DATA) + b"\0\xffrubbish at the end",
        riff(fmt(), b"data\xff\xff\xff\xff" + DATA[8:]),
        riff(fmt(), b"data\0\0\0\0" + DATA[8:]),
    ],
    ids=["broadcast", "no pad byte", "format last", "rubbish", "piped", "never closed"],
)
def test_the_chunks_around_the_audio_do_not_change_it(data):
    media, flaws = decode(data)
    assert np.array_equal(media.samples[0], as_int16(SIGNAL))
    assert not flaws.incomplete


@pytest.mark.parametrize("mask", [None, 4])
@pytest.mark.parametrize("shift", [0, 8])
def test_24_bits_are_found_at_either_end_of_4_bytes(mask, shift):
    values = np.rint(SIGNAL * 2**23).astype("<i4") << shift
    data = riff(fmt(bits=24, width=4, mask=mask), chunk(b"data", values.tobytes()))
    np.testing.assert_allclose(signal_of(data), SIGNAL, atol=2**-23)


@pytest.mark.parametrize("subtype", ["IMA_ADPCM", "MS_ADPCM", "GSM610"])
def test_compressed_audio_is_as_long_as_its_fact_chunk_says(subtype):
    data = encoded(SIGNAL, "WAV", subtype, rate=8000)
    at = data.index(b"fact") + 8
    assert decode(data[:at] + struct.pack("<I", 1001) + data[at + 4 :])[0].info.frames == 1001


@pytest.mark.parametrize(
    ("mask", "speakers"),
    [
        (0x1, "FC"),
        (0x3, "FL FR"),
        (0x33, "FL FR BL BR"),
        (0x60F, "FL FR FC LFE SL SR"),
        (0x63F, "FL FR FC LFE BL BR SL SR"),
        (0xFF, "FL FR FC LFE BL BR SL SR"),
        (0, "FL FR FC LFE BL BR"),
    ],
)
def test_the_channel_mask_names_the_speakers(mask, speakers):
    speakers = tuple(speakers.split())
    assert decode(wav(np.zeros((4, len(speakers))), mask=mask))[0].info.speakers == speakers


def test_markers_are_sorted_labelled_and_kept_within_the_audio():
    marks = cues((900, "Ω".encode()), (5, "pâté".encode("cp1252")), (1001, b"end"), (1002, b"beyond"))
    assert decode(wav(SIGNAL, marks))[0].info.markers == (
        Marker(5, "pâté"),
        Marker(900, "Ω"),
        Marker(1000, "end"),
    )


@pytest.mark.parametrize(
    ("sampler", "loop", "flaw"),
    [
        (smpl(100, 199), (100, 200), None),
        (smpl(0, 1001), (0, 1001), None),
        (smpl(0, 0), None, "they enclose no audio"),
        (smpl(500, 100), None, "they enclose no audio"),
        (smpl(0, 5000), None, "they lie past the end of the audio"),
        (smpl(100, 199, kind=1), None, "they ask for playing backwards"),
    ],
)
def test_a_sampler_loop_is_kept_or_has_its_flaw_noted(sampler, loop, flaw):
    media, flaws = decode(wav(SIGNAL, sampler))
    assert (media.info.loop, flaws.loop) == (loop, flaw)


def test_a_cut_off_file_gives_its_whole_frames():
    media, flaws = decode(wav(SIGNAL)[: 44 + 201])
    assert (media.info.frames, flaws.incomplete) == (100, True)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (riff(fmt(codec=0x1234), DATA), "unknown codec 0x1234; export it again as plain PCM"),
        (wav(SIGNAL)[:30], "cut off or damaged before its audio begins"),
        (wav(SIGNAL)[:6], "cut off or damaged before its audio begins"),
        (wav(SIGNAL)[:44], "is cut off before any audio"),
        (wav([]), "holds no audio"),
        (riff(fmt(rate=0), DATA), "sample rate of 0 Hz"),
        (riff(fmt(channels=0), DATA), "no channels"),
        (wav(np.zeros((4, 9))), "has 9 channels; mix it down"),
        (wav(np.zeros((4, 4)), mask=0x5003), "speakers that akpy does not have"),
        (riff(fmt(bits=16, width=4), DATA), "sample sizes that disagree"),
        (float_wav([0, np.nan]), "NaN or infinite"),
        (float_wav([0, -np.inf]), "NaN or infinite"),
        (encoded(np.array([1e300]), "WAV", "DOUBLE"), "NaN or infinite"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_refused_with_the_cause(data, cause):
    with pytest.raises(Unreadable, match=cause):
        decode(data)


SEEDS = [
    wav(tone(20), cues((3, b"a"), (9, b"bc")), smpl(2, 15)),
    encoded(np.zeros((5, 2)), "WAVEX", "PCM_24"),
    encoded(tone(20), "RF64", "FLOAT", rate=96_000),
    encoded(tone(20), "WAV", "MS_ADPCM", rate=8000),
    encoded(tone(20), "AIFF", "PCM_16"),
]
EDITS = st.tuples(
    st.integers(0, 250), st.sampled_from([b"\0", b"\xff" * 4]) | st.binary(min_size=1, max_size=4)
)


@pytest.mark.filterwarnings("error")
@settings(derandomize=True, database=None, deadline=None, max_examples=600)
@given(st.sampled_from(SEEDS), st.lists(EDITS, max_size=4), st.none() | st.integers(0, 250))
def test_a_mangled_file_is_refused_or_gives_media_that_a_bank_accepts(seed, edits, length):
    data = bytearray(seed)
    for at, replacement in edits:
        data[at % len(seed) : at % len(seed) + len(replacement)] = replacement
    try:
        media, flaws = decode(bytes(data[:length]))
    except Unreadable:
        return
    table = lay_out([describe("a.wav", media, b"", flaws)])
    check_table(table, table.size)
    assert np.isfinite(media.samples).all()

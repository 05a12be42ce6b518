import struct

import numpy as np
import pytest

from akpy.bank.audio import Unreadable, decode
from akpy.bank.audio.ogg import _pages, _sealed
from akpy.model.media import Marker
from tests.bank.audio_files import (
    as_int16,
    chunk,
    encoded,
    flac_with_comments,
    ogg_with_comment,
    tone,
    untagged_mp3,
)

NOISE = np.random.default_rng(1).uniform(-0.5, 0.5, 144_000)
LOSSY = [("OGG", "VORBIS"), ("OGG", "OPUS"), ("MP3", None)]


def aiff(signal, *extra):
    return chunk(b"FORM", encoded(signal, "AIFF", "PCM_16")[8:] + b"".join(extra), ">")


def pitches(media):
    return (np.abs(np.fft.rfft(media.samples)).argmax(axis=1) * media.info.rate / media.info.frames).tolist()


@pytest.mark.parametrize("format", ["AIFF", "FLAC"])
def test_lossless_formats_keep_16_bits_as_integers_and_24_as_floats(format):
    shallow = decode(encoded(as_int16(tone()), format, "PCM_16"))[0].samples
    deep = decode(encoded(tone(), format, "PCM_24"))[0].samples
    assert (shallow.dtype, deep.dtype) == (np.int16, np.float32)
    assert np.array_equal(shallow[0], as_int16(tone()))
    np.testing.assert_allclose(deep[0], tone(), atol=2**-22)


@pytest.mark.parametrize(("format", "subtype"), LOSSY)
def test_lossy_formats_keep_length_and_timing_over_many_blocks(format, subtype):
    signal = tone(144_000)
    media, flaws = decode(encoded(signal, format, subtype))
    assert (media.samples.shape, media.samples.dtype) == ((1, 144_000), np.float32)
    assert np.abs(media.samples[0] - signal)[2000:-2000].max() < 0.05
    assert not flaws.padded
    assert not flaws.incomplete


def test_opus_decodes_at_48_khz_whatever_went_in():
    info = decode(encoded(tone(8000, rate=8000), "OGG", "OPUS", rate=8000))[0].info
    assert (info.rate, info.frames) == (48_000, 48_000)


@pytest.mark.parametrize("subtype", ["VORBIS", "OPUS"])
def test_ogg_surround_is_put_into_the_order_of_wav(subtype):
    left, centre, right, back_left, back_right, low = 400, 500, 600, 700, 800, 50
    signal = np.column_stack([tone(hz=hz) for hz in (left, centre, right, back_left, back_right, low)])
    media, _ = decode(encoded(signal, "OGG", subtype))
    assert media.info.speakers == ("FL", "FR", "FC", "LFE", "BL", "BR")
    assert pitches(media) == [left, right, centre, low, back_left, back_right]


def test_aiff_follows_its_channel_layout():
    signal = np.column_stack([tone(hz=hz) for hz in (100, 200, 300, 400, 500, 600)])
    film_order = chunk(b"CHAN", struct.pack(">HHII", 123, 6, 0, 0), ">")
    assert pitches(decode(aiff(signal, film_order))[0]) == [100, 300, 200, 600, 400, 500]


def test_flac_follows_its_channel_mask():
    data = flac_with_comments(np.zeros((100, 3)), "WAVEFORMATEXTENSIBLE_CHANNEL_MASK=0x000B")
    assert decode(data)[0].info.speakers == ("FL", "FR", "LFE")


def test_aiff_marks_are_markers_and_bound_the_sustain_loop():
    marks = struct.pack(">HHI", 2, 7, 100) + b"\x02in\0" + struct.pack(">HI", 9, 300) + b"\x03out"
    instrument = struct.pack(">8x3H6x", 1, 7, 9)
    info = decode(aiff(tone(), chunk(b"MARK", marks, ">"), chunk(b"INST", instrument, ">")))[0].info
    assert info.markers == (Marker(100, "in"), Marker(300, "out"))
    assert info.loop == (100, 300)


@pytest.mark.parametrize(
    ("comments", "loop"),
    [
        (["LOOPSTART=100", "LOOPLENGTH=200"], (100, 300)),
        (["loop_start=100", "Loop_End=200"], (100, 200)),
        (["LOOPSTART=0:00.05"], (2400, 4800)),
        (["LOOPSTART=soon"], None),
    ],
)
def test_comments_give_loop_points(comments, loop):
    assert decode(flac_with_comments(tone(), *comments))[0].info.loop == loop


@pytest.mark.parametrize("subtype", ["VORBIS", "OPUS"])
def test_ogg_comments_give_loop_points(subtype):
    assert decode(ogg_with_comment(tone(), subtype, "LOOPSTART=1200"))[0].info.loop == (1200, 4800)


def test_an_mp3_with_no_gapless_tag_decodes_in_full_though_it_starts_at_a_high_bit_rate():
    media, flaws = decode(untagged_mp3(np.concatenate([NOISE[:4800], np.zeros(96_000)])))
    assert 100_800 < media.info.frames < 100_800 + 3 * 1152
    assert flaws.padded


def test_tags_and_junk_around_an_mp3_change_nothing_and_make_no_noise(capfd):
    plain = encoded(tone(48_000), "MP3")
    tagged = b"ID3\3\0\0\0\0\1\0" + b"\xff\xfb" * 64 + bytes(50) + plain + b"APETAGEX" + b"\xff" * 900
    assert np.array_equal(decode(tagged)[0].samples, decode(plain)[0].samples)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(("format", "subtype"), [*LOSSY, ("FLAC", "PCM_16"), ("AIFF", "PCM_16")])
def test_a_cut_off_file_gives_what_decodes_and_not_what_it_declares(format, subtype, capfd):
    data = encoded(NOISE, format, subtype)
    whole, _ = decode(data)
    part, flaws = decode(data[: len(data) * 3 // 4])
    assert flaws.incomplete
    assert 40_000 < part.info.frames < 115_000
    np.testing.assert_allclose(part.samples, whole.samples[:, : part.info.frames], atol=1e-6)
    assert capfd.readouterr().err == ""


def test_an_ogg_with_a_damaged_page_is_incomplete():
    data = bytearray(encoded(NOISE, "OGG", "VORBIS"))
    data[len(data) // 2] ^= 0xFF
    assert decode(bytes(data))[1].incomplete


@pytest.mark.parametrize("cut", [1500, 2500, 3300, 4100])
def test_an_mp3_that_was_cut_from_a_longer_one_starts_without_noise(cut, capfd):
    media, _ = decode(untagged_mp3(tone(96_000, level=0.1))[cut:])
    assert 0.09 < np.abs(media.samples).max() < 0.15
    assert capfd.readouterr().err == ""


def test_an_mp3_with_a_hole_is_incomplete():
    data = untagged_mp3(NOISE)
    assert decode(data[:5000] + data[6001:])[1].incomplete


@pytest.mark.known_fault
def test_an_ogg_that_declares_the_largest_length_gives_its_true_one():
    data = encoded(tone(48_000), "OGG", "VORBIS")
    start = list(_pages(data))[-2].end
    last = data[start : start + 6] + struct.pack("<q", 2**63 - 1) + data[start + 14 :]
    assert 48_000 <= decode(data[:start] + _sealed(last))[0].info.frames < 50_100


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is an empty file"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:12\n", "Git LFS pointer.*git lfs pull"),
        (b"\0\0\0\x20ftypM4A " + bytes(100), "is AAC"),
        (b"\xff\xf1\x50\x80" + bytes(100), "is AAC"),
        (b"<html>Not found</html>", "is not WAV, AIFF, FLAC, Ogg Vorbis, Opus or MP3"),
        (b"fLaC" + bytes(100), "is a FLAC file that cannot be decoded"),
        (encoded(tone(), "OGG", "VORBIS")[:100], "cut off or damaged before its audio begins"),
        (encoded(tone(), "OGG", "VORBIS") + encoded(tone(), "OGG", "VORBIS"), "several streams"),
        (encoded(tone(), "MP3") + encoded(tone(), "MP3", rate=44_100), "rate or channels change"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_with_the_cause(data, cause):
    with pytest.raises(Unreadable, match=cause):
        decode(data)

"""Formats, unfinished files, and long ones."""

import struct
import tracemalloc

import numpy as np
import pytest
import soundfile

from akpy.profiler.glitches import Recording, scan
from tests.profiler.glitches.signals import RATE, found, spans_in, tone, wind


@pytest.mark.parametrize(
    ("kind", "subtype", "rate", "channels"),
    [
        ("WAV", "PCM_U8", 8000, 1),
        ("WAVEX", "PCM_24", 96_000, 6),
        ("RF64", "FLOAT", 48_000, 2),
        ("W64", "DOUBLE", 192_000, 1),
        ("AIFF", "PCM_32", 22_050, 3),
        ("FLAC", "PCM_16", 44_100, 2),
    ],
)
def test_a_dropout_in_the_last_channel_is_found_in_any_format(tmp_path, kind, subtype, rate, channels):
    samples = np.tile(tone(441, 1, rate=rate)[:, None], channels)
    samples[5005:5261, -1] = 0
    soundfile.write(tmp_path / "take", samples, rate, subtype, format=kind)
    with Recording(tmp_path / "take") as recording:
        (glitch,) = scan(recording)
    assert (glitch.kind, glitch.frame, glitch.frames) == ("dropout", 5005, 256)
    assert glitch.channels == (channels - 1,)


@pytest.mark.parametrize("name", ["take.mp3", "take.ogg"])
def test_reading_in_pieces_adds_no_click_to_a_lossy_file(tmp_path, name):
    soundfile.write(tmp_path / name, tone(seconds=4) * np.hanning(4 * RATE), RATE)
    assert spans_in(tmp_path / name, chunk_frames=20_000) == []


@pytest.mark.parametrize("frames", [0, 1, 100])
def test_a_tiny_file_has_no_glitches(tmp_path, frames):
    assert found(tmp_path, wind()[:frames]) == []


@pytest.mark.parametrize(("riff", "data"), [(0, 0), (8, 0), (36, 0), (2036, 2000), (2**32 - 1, 2**32 - 1)])
def test_a_wav_whose_header_was_never_finished_is_read_to_its_end(tmp_path, riff, data):
    samples, path = tone(), tmp_path / "take.wav"
    samples[90_010:90_266] = 0
    soundfile.write(path, samples, RATE, "PCM_16")
    whole = path.read_bytes()
    path.write_bytes(b"RIFF" + struct.pack("<I", riff) + whole[8:40] + struct.pack("<I", data) + whole[44:-1])
    assert spans_in(path) == [("dropout", 90_010, 256)]


@pytest.mark.parametrize("kind", ["WAV", "RF64", "W64"])
def test_a_file_that_is_still_being_written_is_read(tmp_path, kind):
    samples = tone()
    samples[90_010:90_266] = 0
    with soundfile.SoundFile(tmp_path / "take", "w", RATE, 1, "PCM_24", format=kind) as file:
        file.write(samples)
        assert spans_in(tmp_path / "take") == [("dropout", 90_010, 256)]


def test_metadata_after_the_audio_is_not_taken_for_audio(tmp_path):
    soundfile.write(tmp_path / "take.wav", tone(), RATE)
    with (tmp_path / "take.wav").open("ab") as file:
        file.write(b"LIST" + struct.pack("<I", 4) + b"INFO")
    with Recording(tmp_path / "take.wav") as recording:
        assert (recording.frames, recording.is_unfinished) == (2 * RATE, False)


@pytest.mark.parametrize("chunk_frames", [1024, 4000, 7777, 30_000])
def test_it_does_not_matter_where_the_chunks_fall(tmp_path, chunk_frames):
    samples = wind(10, rate=8000)
    samples[4000:4256] = 0
    samples[8063] += 0.2
    samples[12_200:15_700] = 0
    samples[20_400:23_472] = np.tile(samples[19_888:20_400], 6)
    samples[29_000:60_000] = 1
    samples[79_990:] = np.nan
    assert found(tmp_path, samples, rate=8000, chunk_frames=chunk_frames) == [
        ("dropout", 4000, 256),
        ("click", 8063, 1),
        ("dropout", 12_200, 3500),
        ("repeat", 20_400, 3072),
        ("clipping", 29_000, 31_000),
        ("clipping", 79_990, 10),
    ]


def test_memory_does_not_grow_with_the_length(tmp_path):
    def peak(seconds):
        soundfile.write(tmp_path / "take.wav", wind(seconds, rate=8000), 8000)
        tracemalloc.start()
        try:
            spans_in(tmp_path / "take.wav", chunk_frames=40_000)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(200) < 1.3 * peak(20)

import shutil
import time

import numpy as np
import pytest
import soundfile

import akpy
from akpy.engine.monitoring import recording as files
from tests.rig import RATE, noise, play

TEXT = 'sound a "a.wav" { loop = forever, volume = -1 dB }\nevent go { play a }'


@pytest.mark.parametrize(("name", "error"), [("out.wav", 0), ("out.flac", 2.0**-24)])
def test_the_file_holds_the_output_of_a_render_longer_than_the_ring(make_engine, tmp_path, name, error):
    engine = make_engine(TEXT, a=noise(1001, 2), channels=2)
    with engine.record_output(tmp_path / name) as recording:
        samples = play(engine, 2000 * 256)
    written, rate = soundfile.read(tmp_path / name, dtype="float32")
    assert np.abs(written - samples).max() <= error
    assert (rate, recording.frames, recording.lost_frames) == (RATE, len(samples), 0)


@pytest.mark.parametrize("name", ["out.wav", "out.flac"])
def test_a_file_that_was_never_closed_can_be_read(make_engine, tmp_path, name):
    engine = make_engine(TEXT, a=noise(1001))
    engine.record_output(tmp_path / name)
    samples = play(engine, 3 * RATE)
    with soundfile.SoundFile(shutil.copy(tmp_path / name, tmp_path / f"crashed {name}")) as file:
        assert file.read(2 * RATE) == pytest.approx(samples[: 2 * RATE], abs=1e-7)


def test_a_wav_that_outgrows_its_header_becomes_rf64(make_engine, tmp_path):
    wav = files._Wav(tmp_path / "long.wav", RATE, 1)
    wav.write(noise(100))
    wav._size = 2**32
    wav.write(noise(0))
    wav.close()
    assert soundfile.info(tmp_path / "long.wav").format == "RF64"
    assert np.array_equal(soundfile.read(tmp_path / "long.wav", dtype="float32")[0], noise(100))


def test_frames_that_the_writer_missed_are_counted_and_keep_their_time(make_engine, tmp_path):
    engine = make_engine(TEXT, a=noise(1001))
    recording, monitor = engine.record_output(tmp_path / "out.wav"), engine._core.director.monitor
    monitor.is_on = False  # as if the writer were held up
    first = play(engine, 1600 * 256)
    monitor.is_on = True
    second = play(engine, 2560)
    engine.close()
    assert recording.lost_frames == 100 * 256
    expected = np.concatenate([first[: 8 * RATE], np.zeros(100 * 256), second])
    assert np.array_equal(soundfile.read(tmp_path / "out.wav", dtype="float32")[0], expected)


def test_a_live_engine_records_by_itself(make_engine, tmp_path):
    engine = make_engine('sound a "a.wav"\nevent go { play a }', a=noise(2000), offline=False, device="none")
    recording = engine.record_output(tmp_path / "out.wav")
    starts = []
    engine.post_event("go", on_start=starts.append).wait()
    while recording.first_frame is None or recording.first_frame + recording.frames < starts[0].frame + 2000:
        time.sleep(0.01)
    written = soundfile.read(tmp_path / "out.wav", dtype="float32")[0]
    assert np.array_equal(written[starts[0].frame - recording.first_frame :][:2000], noise(2000))


def test_a_file_that_cannot_be_made_is_a_clear_error(make_engine, tmp_path):
    engine = make_engine(TEXT, a=noise(100))
    for name, cure in (
        ("no/out.wav", "folder that exists"),
        ("no/out.flac", "folder"),
        ("out.mp3", r"\.wav"),
    ):
        with pytest.raises(akpy.AkError, match=cure):
            engine.record_output(tmp_path / name)
    engine.record_output(tmp_path / "one.wav")
    with pytest.raises(akpy.AkError, match="already"):
        engine.record_output(tmp_path / "two.wav")

import json

import numpy as np
import soundfile

from tests.cli.command import akpy


def test_the_boy_is_built_into_the_cache_and_rendered(tmp_path, capsys, cache):
    files = "--out", tmp_path / "boy.wav", "--trace", tmp_path / "boy.json"
    assert akpy(capsys, "demo", "boy", *files, "--seed", 3).status == 0
    assert (cache / "demos" / "boy" / "boy.bnk").is_file()
    assert np.abs(soundfile.read(tmp_path / "boy.wav")[0]).max() > 0.05
    assert {"footstep", "breath"} <= {row["kind"] for row in json.loads((tmp_path / "boy.json").read_text())}


def test_with_no_device_and_no_writable_cache_a_wav_is_written(
    tmp_path, capsys, cache, no_device, monkeypatch
):
    (cache / "demos").touch()
    monkeypatch.chdir(tmp_path)
    status, out, err = akpy(capsys, "demo", "boy")
    (wav,) = tmp_path.glob("*.wav")
    assert status == 0
    assert wav.name in out + err
    assert np.abs(soundfile.read(wav)[0]).max() > 0.05


def test_an_unknown_demo_is_a_wrong_call(capsys):
    status, _, err = akpy(capsys, "demo", "girl")
    assert status == 2
    assert "boy" in err


def test_two_outputs_cannot_share_a_file(tmp_path, capsys, cache):
    status, _, err = akpy(capsys, "demo", "boy", "--out", tmp_path / "a.wav", "--trace", tmp_path / "a.wav")
    assert status == 2
    assert "--out and --trace name the same file" in err

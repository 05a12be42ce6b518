from akpy.mixer.native import MIXER
from akpy.native.processors import processor
from tests.cli.command import akpy


def test_missing_portaudio_comes_with_its_cure(capsys, no_portaudio, cache):
    status, out, _ = akpy(capsys, "doctor")
    assert status == 0
    assert "PortAudio: missing\n" in out
    assert "install" in out


def test_no_device_comes_with_its_cure(capsys, no_device, cache):
    out = akpy(capsys, "doctor").out
    assert "PortAudio: ok, V19\nDevices: none\n  Connect one, or start the sound server" in out


def test_each_condition_of_the_cache_is_told(capsys, no_device, cache, monkeypatch):
    path = MIXER.cache_file(processor())
    assert f"Compile cache: ok, {path}\n" in akpy(capsys, "doctor").out
    path.write_bytes(path.read_bytes()[:-1])
    assert f"Compile cache: damaged, {cache}\n" in akpy(capsys, "doctor").out
    path.unlink()
    assert f"Compile cache: empty, {cache}\n" in akpy(capsys, "doctor").out
    (cache / "file").touch()
    monkeypatch.setenv("AKPY_CACHE_DIR", str(cache / "file" / "cache"))
    out = akpy(capsys, "doctor").out
    assert "Compile cache: not writable" in out
    assert "Set AKPY_CACHE_DIR" in out

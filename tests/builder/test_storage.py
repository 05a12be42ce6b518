import subprocess
import sys

import numpy as np
import pytest

from akpy.bank import read_bank, read_init
from akpy.builder import audio, build, check
from akpy.builder.following import Follower
from akpy.model.errors import AkError
from akpy.model.media import media_key
from tests.bank.audio_files import as_int16, float_wav, tone, wav
from tests.builder.projects import load, make_project, snapshot

CODECS = ["flac", "vorbis", "opus", "mp3"]
NOISE = np.random.default_rng(0).uniform(-0.3, 0.3, 60_000)

VOICES = """
languages { en, de, fr }
sound hello "en.wav" { language de = "de.wav" }
external radio
event go { play hello, play radio }
"""
LINES = {"en.wav": wav(tone(4800, 300)), "de.wav": wav(tone(2400, 500))}


def one_sound(folder, properties, data=None):
    text = f'sound a "a.wav" {{ {properties} }}\nevent go {{ play a }}'
    return make_project(folder, text, {"a.wav": data or wav(NOISE)})


def bank_size(folder, properties):
    build(one_sound(folder / "p", properties), folder / "out")
    return (folder / "out/main.bnk").stat().st_size


@pytest.fixture
def packed(monkeypatch):
    codecs, pack = [], audio.pack
    monkeypatch.setattr(audio, "pack", lambda media, way: codecs.append(way.codec.value) or pack(media, way))
    return codecs


@pytest.mark.parametrize(("language", "file"), [(None, "en.wav"), ("de", "de.wav"), ("fr", "en.wav")])
def test_only_the_chosen_language_is_read(tmp_path, language, file):
    build(make_project(tmp_path / "p", VOICES, LINES), tmp_path)
    resident = {}
    bank = read_bank(tmp_path / "main.bnk", read_init(tmp_path / "Init.bnk"), resident, language=language)
    assert (bank.objects["hello"].file, list(bank.media), len(resident)) == (file, [file], 1)
    assert LINES[file].endswith(bank.media[file].samples.tobytes())


def test_a_translation_must_fit_the_sounds_times(tmp_path):
    text = VOICES.replace("{ language", "{ trim_end = 80 ms, language")
    (error,) = check(make_project(tmp_path, text, LINES))
    assert error.message.startswith('in "de.wav", the trim must keep')


@pytest.mark.parametrize("codec", CODECS)
def test_a_codec_gives_the_same_bytes_in_every_build(tmp_path, codec):
    project = one_sound(tmp_path / "p", f"codec = {codec}")
    build(project, tmp_path / "one")
    build(project, tmp_path / "two")
    assert snapshot(tmp_path / "one") == snapshot(tmp_path / "two")


@pytest.mark.parametrize("codec", ["vorbis", "opus", "mp3"])
def test_size_rises_with_quality(tmp_path, codec):
    low, middle, high = (bank_size(tmp_path, f"codec = {codec}, quality = {q} %") for q in (0, 50, 100))
    assert 1.2 * low < middle < high / 1.2
    assert high < bank_size(tmp_path, "codec = pcm") / 2


def test_only_what_has_changed_is_encoded_again(tmp_path, packed):
    text = 'sound a "a.wav" { codec = vorbis }\nsound b "a.wav" { codec = %s }\nevent go { play a, play b }'
    for codec, encoded in [("mp3", ["vorbis", "mp3"]), ("mp3, volume = 1 dB", []), ("opus", ["opus"])]:
        packed.clear()
        build(make_project(tmp_path / "p", text % codec, {"a.wav": wav(NOISE)}), tmp_path / "out")
        assert packed == encoded
    build(tmp_path / "p", tmp_path / "fresh")
    assert snapshot(tmp_path / "out") == snapshot(tmp_path / "fresh")


def test_two_sounds_can_store_one_file_in_two_ways(tmp_path):
    text = 'sound a "a.wav"\nsound b "a.wav" { codec = flac, stream = true }\nevent go { play a, play b }'
    build(make_project(tmp_path / "p", text, {"a.wav": wav(NOISE)}), tmp_path / "out")
    resident = {}
    bank = load(tmp_path / "out", "main", resident)
    plain, streamed = (bank.media[media_key("a.wav", bank.objects[key].storage)] for key in "ab")
    assert np.array_equal(plain.samples[0], as_int16(NOISE))
    assert (streamed.codec.value, streamed.info, len(resident)) == ("flac", plain.info, 1)


def test_floats_beyond_full_scale_get_a_warning_unless_they_stay_pcm(tmp_path):
    loud = float_wav(NOISE * 4)
    assert check(one_sound(tmp_path, "stream = true", loud)) == ()
    (warning,) = check(one_sound(tmp_path, "codec = flac", loud))
    assert warning.message.startswith('"a.wav" goes beyond full scale, where flac clips it')


def test_damage_to_compressed_audio_is_found_at_load(tmp_path):
    bank_size(tmp_path, "codec = vorbis")
    data = bytearray((tmp_path / "out/main.bnk").read_bytes())
    data[-500] ^= 1
    (tmp_path / "out/main.bnk").write_bytes(data)
    with pytest.raises(AkError, match=r"the checksum of the audio 'a\.wav' is wrong"):
        load(tmp_path / "out", "main")


@pytest.mark.known_fault
def test_a_long_ogg_is_written_and_read_back_whole(tmp_path):
    project = one_sound(tmp_path / "p", "codec = vorbis", wav(np.tile(tone(4800)[:, np.newaxis], (1200, 2))))
    script = """
import sys, akpy
akpy.build(sys.argv[1], sys.argv[2])
engine = akpy.Engine(sys.argv[2], offline=True)
engine.load_bank("main")
engine.post_event("go", on_end=lambda end: print(end.frame))
engine.update()
print(min(abs(engine.render(48_000)).max() for _ in range(120)) > 0.4)
engine.render(256)
engine.update()
"""
    child = subprocess.run([sys.executable, "-c", script, project, tmp_path], capture_output=True, text=True)
    assert (child.returncode, child.stdout.split()) == (0, ["True", "5760000"])


def test_a_watching_build_writes_no_bank_that_decodes_too_much_to_load(tmp_path, monkeypatch, request):
    monkeypatch.setattr("akpy.bank.media.MAX_DECODED_BYTES", 100)
    project = make_project(tmp_path / "p", "tone beep { codec = flac }\nevent go { play beep }", {})
    follower = Follower(project, tmp_path / "out")
    request.addfinalizer(follower.close)
    with pytest.raises(AkError, match="its events need several banks"):
        any(follower.step() for _ in range(100))
    assert not (tmp_path / "out").exists()

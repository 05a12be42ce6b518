import json

import pytest

from akpy import build, get_id
from tests.bank.audio_files import tone, wav
from tests.bank.example import bank_file, init_file
from tests.builder.projects import make_project
from tests.cli.command import akpy
from tests.rig import build_project


@pytest.fixture
def inspect(tmp_path, capsys):
    def run(data, *options):
        (tmp_path / "x.bnk").write_bytes(data)
        return akpy(capsys, "inspect", tmp_path / "x.bnk", *options)

    return run


def rows(outcome):
    assert (outcome.status, outcome.err) == (0, "")
    return {" ".join(line.split()) for line in outcome.out.splitlines()}


def test_a_bank_is_shown_without_its_init(inspect):
    assert rows(inspect(bank_file())) >= {
        "Events (2)",
        f"go {get_id('go')} play a_switch",
        "a_switch switch 2 children",
        "d_sound sound a.wav",
        "a.wav 1.000 s 100 Hz stereo pcm_int16 400 bytes 2 markers, loop 10..20",
    }


def test_an_init_is_shown(inspect):
    assert rows(inspect(init_file())) >= {
        f"surface {get_id('surface')} grass, metal",
        f"speed {get_id('speed')} 1..9, default 2",
        f"sfx {get_id('sfx')} into master",
        f"forest {get_id('forest')} go, set",
    }


def test_json_has_the_same_facts(inspect):
    bank, init = (json.loads(inspect(data, "--json").out) for data in (bank_file(), init_file()))
    assert (bank["kind"], bank["name"], bank["bytes"]) == ("bank", "forest", len(bank_file()))
    assert bank["events"][1]["actions"][:2] == ["pause all", "stop in_another_bank"]
    assert bank["media"][0]["markers"] == [{"frame": 5, "name": "é"}, {"frame": 9, "name": ""}]
    assert (init["kind"], init["fingerprint"]) == ("init", bank["fingerprint"])


def test_damaged_audio_is_found(inspect):
    status, out, err = inspect(bank_file()[:-64] + bytes(64), "--json")
    assert (status, out) == (1, "")
    assert "x.bnk is corrupt: the checksum of the audio 'b.wav' is wrong" in err


def test_a_folder_is_answered_with_the_banks_in_it(tmp_path, capsys):
    (tmp_path / "Init.bnk").write_bytes(init_file())
    status, _, err = akpy(capsys, "inspect", tmp_path)
    assert (status, err) == (1, f"error: {tmp_path} is a folder; name a bank in it: Init.bnk\n")


STORED = """
languages { en, de }
sound click "short.wav" { language de = "long.wav" }
sound again "short.wav"
sound shot "short.wav" { codec = vorbis }
sound tail "long.wav" { codec = flac }
sound wind "long.wav" { stream = true }
sound whine "long.wav" { stream = true, pitch = 12 st }
event go { play click, play again, play shot, play tail, play wind, play whine }
"""


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    files = {"short.wav": wav(tone(1000)), "long.wav": wav(tone(8 * 48_000))}
    folder = make_project(tmp_path_factory.mktemp("stored"), STORED, files)
    build(folder, folder / "out")
    return (folder / "out/main.bnk").read_bytes()


def test_memory_is_shown_for_each_sound_and_counted_once_for_the_bank(inspect, stored):
    bank = json.loads(inspect(stored, "--json").out)
    sounds = {sound["name"]: sound for sound in bank["sounds"] if not sound["language"]}
    second, flac = 96_000, sounds["tail"]["bytes"]
    assert {name: (sound["kept"], sound["memory"]) for name, sound in sounds.items()} == {
        "click": ("decoded", 2000),
        "again": ("decoded", 2000),
        "shot": ("decoded", 2000),
        "tail": ("compressed", flac + 3 * second),
        "wind": ("streamed", 3 * second),
        "whine": ("streamed", 6 * second),
    }
    assert bank["memory"] == 2 * 2000 + flac + 9 * second
    assert bank["memory_by_language"] == {"de": bank["memory"] + 8 * second}
    assert "wind 8.000 s pcm streamed 768.0 kB in the bank 288.0 kB in memory" in rows(inspect(stored))


@pytest.mark.parametrize(
    ("options", "names"),
    [
        (["--stream"], {"whine", "wind"}),
        (["--no-stream", "--codec", "pcm"], {"again", "click"}),
        (["--name", "W?ND"], {"wind"}),
        (["--name", "short", "--codec", "vorbis"], {"shot"}),
    ],
)
def test_sounds_can_be_filtered(inspect, stored, options, names):
    assert {sound["name"] for sound in json.loads(inspect(stored, "--json", *options).out)["sounds"]} == names
    assert {row.split()[0] for row in rows(inspect(stored, *options)) if " in the bank " in row} == names


def test_a_filter_that_finds_nothing_says_so(inspect, stored):
    assert "No sound matches." in rows(inspect(stored, "--codec", "mp3"))
    status, _, err = inspect(init_file(), "--stream")
    assert status == 1
    assert "is an Init bank, which has no sounds to filter" in err


def test_music_and_triggers_are_shown(inspect, tmp_path):
    text = """
        state_group mood { calm }
        trigger hit
        segment rest { tempo = 90 bpm, meter = 3/4, exit = 2 s, cue blow = 1.5 s }
        music_switch score by mood {
            case calm: playlist song { rest, loop = forever }
            transition any -> song { at = next_bar }, stinger hit: rest
        }
        event go { play score }"""
    banks = build_project(tmp_path, text)
    assert f"hit {get_id('hit')}" in rows(inspect((banks / "Init.bnk").read_bytes()))
    assert rows(inspect((banks / "main.bnk").read_bytes())) >= {
        "rest 90 bpm; 3/4; entry 0 s; exit 2 s; cue blow 1.5 s",
        "song sequence, loop forever",
        "score by mood; transition any -> song at next_bar; stinger hit: rest",
    }

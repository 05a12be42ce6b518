import runpy

import pytest

from akpy import get_id
from akpy.builder import build, check
from tests.bank.audio_files import tone, wav
from tests.builder.projects import load, make_project

FILES = {"a.wav": wav(tone(48_000)), "b.wav": wav(tone(24_000)), "broken.wav": b"RIFF"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('segment s "a.wav" { cue late = §1.5 s, cue fine = 1 s }', "after the audio's end, at 1 s"),
        ('segment §s "a.wav" { entry = 1 s }', "ends at 1 s, and its exit must be"),
        ('segment s { §exit = 10 ms, track { "a.wav" { loop = 50 } } }', "4096 times as long"),
        (
            'segment s { cue x = §2.1 s, track { "a.wav" { at = 1 s, trim_end = 0.5 s, loop = 2 } } }',
            "at 2 s",
        ),
        (
            'languages { en, de }, segment s { cue x = §1 s, track { "a.wav" { language de = "b.wav" } } }',
            "at 0.5 s",
        ),
        # No further error follows from these.
        ('segment s §"broken.wav" { cue x = 5 s }', "damaged"),
        ('segment s { cue x = 5 s, track { "a.wav", §"gone.wav" } }', "gone.wav"),
        ('segment s { cue x = 5 s, track { §"a.wav" { trim_end = 9 s } } }', "the trim"),
        ('segment s { cue x = 5 s, track { "a.wav" { §loop = forever } } }', "endless"),
        ('segment s "a.wav" { cue x = 5 s, exit = §8 }', "needs a unit"),
    ],
)
def test_what_only_the_audio_shows_is_an_error_at_its_place(tmp_path, text, message):
    (found,) = check(make_project(tmp_path, text.replace("§", ""), FILES))
    assert message in found.message
    assert (found.severity, found.place.column) == ("error", text.index("§") + 1)


def test_a_bank_holds_the_music_that_is_played_and_ids_have_the_triggers(tmp_path):
    text = """trigger hit
    playlist song { segment verse "a.wav", segment end "b.wav", transition verse -> end { via end } }
    event whole { play song }, event part { play verse }, bank small { part }"""
    build(make_project(tmp_path / "p", text, FILES), tmp_path / "out")
    assert sorted(load(tmp_path / "out", "main").media) == ["a.wav", "b.wav"]
    assert sorted(load(tmp_path / "out", "small").media) == ["a.wav"]
    assert get_id("hit") == runpy.run_path(str(tmp_path / "out/ids.py"))["Triggers"].HIT

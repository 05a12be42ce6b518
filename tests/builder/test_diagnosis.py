import pytest

from akpy.builder import build, check
from akpy.model.errors import ProjectError
from akpy.model.media import region_of
from tests.bank.audio_files import encoded, smpl, tone, untagged_mp3, wav
from tests.builder.projects import load, make_project, snapshot

SECOND = tone(48_000)


def one_sound(folder, data, properties):
    return make_project(folder, f'sound a "a.snd" {{ {properties} }}\nevent go {{ play a }}', {"a.snd": data})


def test_one_run_reports_faults_of_language_and_audio_in_order(tmp_path):
    text = """\
sound unused "broken.wav"
sound short "good.wav" { trim_end = 2 s }
sound loud "good.wav" { volume = 3 }
sound lost "lost.wav"
"""
    project = make_project(tmp_path / "p", text, {"broken.wav": b"RIFF", "good.wav": wav(SECOND)})
    with pytest.raises(ProjectError) as error:
        build(project, tmp_path / "out")
    found = error.value.diagnostics
    assert [(item.severity, item.place.line) for item in found] == [("error", line) for line in (1, 2, 3, 4)]
    assert str(found[0]).splitlines() == [
        f'{project / "main.ak"}:1:14: error: "broken.wav" is a WAV file that is cut off or damaged '
        "before its audio begins; export it again as WAV or FLAC",
        'sound unused "broken.wav"',
        "             ^",
    ]
    assert (
        found[1].message == 'in "good.wav", the trim must keep a part of the audio, and the file is 1 s long'
    )
    assert check(project) == found


def test_a_check_writes_nothing(tmp_path):
    project = make_project(tmp_path / "p")
    before = snapshot(project), snapshot(tmp_path)
    assert check(str(project)) == ()
    assert (snapshot(project), snapshot(tmp_path)) == before


@pytest.mark.known_fault
@pytest.mark.parametrize(
    ("data", "properties", "warning"),
    [
        (wav(SECOND, smpl(100, 199)), "loop = forever", None),
        (wav(SECOND, smpl(0, 0)), "volume = 0 dB", None),
        (wav(SECOND, smpl(0, 0)), "loop = forever, loop_start = 0.5 s", None),
        (
            wav(SECOND, smpl(0, 0)),
            "loop = forever",
            "loop points that cannot be used, as they enclose no audio",
        ),
        (wav(SECOND, smpl(100, 199)), "loop = 2, trim_start = 0.5 s", "as the trim cuts into them"),
        (encoded(SECOND, "MP3"), "loop = forever", None),
        (untagged_mp3(SECOND), "volume = 0 dB", None),
        (untagged_mp3(SECOND), "loop = forever, loop_start = 0.1 s, loop_end = 0.9 s", None),
        (untagged_mp3(SECOND), "loop = forever", "is an MP3 with no gapless tag, so its loop has a gap"),
        (wav(SECOND)[:48_044], "volume = 0 dB", "is cut off or damaged, and only 0.5 s of it decode"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else value,
)
def test_a_flawed_file_gives_its_warning_on_every_build(tmp_path, data, properties, warning):
    project = one_sound(tmp_path / "p", data, properties)
    first, second = (build(project, tmp_path / "out").warnings for _ in range(2))
    assert first == second == check(project)
    assert [warning in item.message for item in first] == ([True] if warning else [])


def test_an_mp3_with_a_gapless_tag_loops_at_its_true_length(tmp_path):
    build(one_sound(tmp_path / "p", encoded(SECOND, "MP3"), "loop = forever"), tmp_path / "out")
    bank = load(tmp_path / "out", "main")
    region = region_of(bank.objects["a"], bank.media["a.snd"].info)
    assert (region.loop_start, region.loop_end) == (0, 48_000)

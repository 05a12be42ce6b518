import shlex

import numpy as np
import pytest
import soundfile

from akpy import Engine
from akpy.cli import audition, wavfile
from tests.builder.projects import snapshot
from tests.cli.command import akpy
from tests.rig import CENTRE, RATE, build_project, dc, noise, runs

PROJECT = """
switch_group surface { grass, metal }
state_group mood { calm, tense, transition = 3 s }
parameter level { range = 0..1, default = 1, smoothing = slew, rise = 5 s, fall = 5 s }
parameter speed { range = -10..10 }
switch_group gait by speed { -10: back, 0: forth }

sound hiss "hiss.wav"
sound unused "hiss.wav"
sound hum "long.wav" { loop = forever, volume by level { 0: -96 dB, 1: 0 dB } }
sound swell "long.wav" { volume by level { 0: -96 dB, 1: 0 dB }, when mood is tense { volume = -20 dB } }
sound rise "long.wav" { pitch by level { 0: 0 st, 1: 12 st }, volume by level { 0: -96 dB, 1: 0 dB } }
sound thud "high.wav" { lowpass = 20 Hz }
switch step by surface { case grass: "low.wav", case metal: "high.wav" }
switch walk by gait { case back: "low.wav", case forth: "high.wav" }

event rustle { play hiss }
event thud { play hiss }
event brief_hum { play hum, stop hum { delay = 12 s } }
event all { play hum, play swell, play rise, play step, play walk }
event quiet { stop all }
event relay { post rustle }
group noises { sound grouped "hiss.wav" }
bank first { rustle }
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("play")
    build_project(folder, PROJECT, hiss=noise(1000, 2), long=dc(RATE), low=dc(480, 0.25), high=dc(480, 0.5))
    return folder


@pytest.fixture
def play(folder, tmp_path, capsys):
    """Give `play(*arguments)`, which returns the left channel as a mono source would have it."""

    def play(*arguments, source="project"):
        status, _, err = akpy(capsys, "play", folder / source, *arguments, "--out", tmp_path / "out.wav")
        assert (status, err) == (0, "")
        samples, rate = soundfile.read(tmp_path / "out.wav", dtype="float32", always_2d=True)
        assert rate == RATE
        return samples[:, 0] / CENTRE

    return play


@pytest.mark.parametrize("source", ["project", "banks"])
@pytest.mark.parametrize(
    "name", ["rustle", "HISS", "thud", "relay"], ids=["event", "object", "both", "posted"]
)
def test_an_event_or_object_is_written_exactly(play, source, name):
    assert play(name, source=source) * CENTRE == pytest.approx(noise(1000, 2)[:, 0], abs=1e-7)


def test_an_object_that_no_event_uses_plays_and_the_project_is_left_alone(play, folder):
    before = snapshot(folder / "project")
    assert play("unused") * CENTRE == pytest.approx(noise(1000, 2)[:, 0], abs=1e-7)
    assert snapshot(folder / "project") == before


def test_a_group_cannot_be_played(folder, capsys):
    status, _, err = akpy(capsys, "play", folder / "project", "noises")
    assert status == 1
    assert "'noises' is a group, which cannot be played" in err


def test_repeats_fall_on_their_frames(play):
    samples = play("step", "--switch", "surface=metal", "--repeat", 3, "--every", 1.5)
    assert runs(samples) == [(0.5, 480), (0, 71_520)] * 2 + [(0.5, 480)]


def test_states_and_parameters_hold_from_the_first_sample(play):
    assert runs(play("swell", "--state", "mood=tense", "--rtpc", "level=0.5")) == [(0.025, RATE)]


@pytest.mark.parametrize(
    ("arguments", "seconds"),
    [(["swell"], 1), (["hum"], 10), (["hum", "--seconds", 0.75], 0.75)],
    ids=["its own length", "endless", "given"],
)
def test_a_sweep_spans_the_play(play, arguments, seconds):
    samples = play(*arguments, "--rtpc", "level=0..1")
    assert np.abs(samples - np.linspace(0, 0.5, round(seconds * RATE))).max() < 0.01


def test_a_sweep_spans_a_play_whose_length_it_changes(play):
    # A speed of 2 ** (t / T) covers one second of audio in T = ln 2 seconds.
    samples = play("rise", "--rtpc", "level=0..1")
    assert len(samples) == pytest.approx(np.log(2) * RATE, rel=0.01)
    assert samples[-100] == pytest.approx(0.5, abs=0.01)


def test_each_repeat_reads_the_switch_that_a_sweep_drives(play):
    samples = play("walk", "--rtpc", "speed=-10..10", "--repeat", 4, "--every", 0.25)
    assert [level for level, _ in runs(samples) if level] == [0.25, 0.25, 0.5, 0.5]


def test_a_loop_that_its_event_stops_is_not_endless(play):
    assert len(play("brief_hum")) == pytest.approx(12 * RATE, abs=512)


def test_seconds_are_exact_even_past_the_end(play):
    assert runs(play("step", "--seconds", 0.1)) == [(0.25, 480), (0, 4320)]


def test_an_event_that_plays_nothing_gives_an_empty_file(play):
    assert len(play("quiet")) == 0


@pytest.mark.parametrize(("name", "is_silent"), [("quiet", True), ("rustle", False)])
def test_it_says_so_when_no_sound_started(folder, tmp_path, capsys, name, is_silent):
    out = akpy(capsys, "play", folder / "banks", name, "--out", tmp_path / "out.wav").out
    assert ("started no sound" in out) == is_silent


@pytest.mark.parametrize("option", ["--out", "--capture"])
def test_a_recording_of_the_project_is_not_overwritten(folder, tmp_path, capsys, option):
    before = snapshot(folder / "project")
    files = "--out", tmp_path / "out.wav", option, folder / "project/hiss.wav"
    status, _, err = akpy(capsys, "play", folder / "project", "step", *files)
    assert (status, snapshot(folder / "project")) == (1, before)
    assert "one of the project's recordings" in err


def test_the_sound_and_its_capture_cannot_share_a_file(folder, tmp_path, capsys):
    files = "--out", tmp_path / "out.wav", "--capture", tmp_path / "out.wav"
    status, _, err = akpy(capsys, "play", folder / "banks", "step", *files)
    assert (status, list(tmp_path.iterdir())) == (2, [])
    assert "--out and --capture name the same file" in err


ECHO = "delay { time = 4 s, feedback = 0 %, wet = 0 dB }"


@pytest.mark.parametrize(
    "text", [f'sound s "s.wav" {{ {ECHO} }}', f'sound s "s.wav"\nbus master {{ {ECHO} }}'], ids=["own", "bus"]
)
def test_an_echo_after_a_long_silence_is_kept(tmp_path, capsys, text):
    build_project(tmp_path, text, s=dc(480))
    akpy(capsys, "play", tmp_path / "project", "s", "--out", tmp_path / "out.wav")
    samples = soundfile.read(tmp_path / "out.wav")[0][:, 0] / CENTRE
    assert runs(samples) == [(0.5, 480), (0, 4 * RATE - 480), (0.5, 480)]


def test_an_endless_echo_is_cut_after_a_minute(tmp_path, capsys):
    build_project(tmp_path, 'sound s "s.wav" { delay { feedback = 100 % } }', s=dc(480))
    akpy(capsys, "play", tmp_path / "project", "s", "--out", tmp_path / "out.wav")
    assert soundfile.info(tmp_path / "out.wav").duration == pytest.approx(60, abs=2)


def test_a_device_stays_open_for_an_echo(tmp_path, capsys, monkeypatch):
    engines = []

    def opened(*arguments, **options):
        engines.append(Engine(*arguments, **options))
        return engines[-1]

    monkeypatch.setattr(audition, "Engine", opened)
    text = 'sound s "s.wav"\nbus master { delay { time = 500 ms, feedback = 0 % } }'
    build_project(tmp_path, text, s=dc(480))
    assert akpy(capsys, "play", tmp_path / "project", "s", "--device", "none").status == 0
    assert engines[0].frame >= RATE // 2 + 480


def test_a_filter_s_tail_is_kept(tmp_path, capsys):
    build_project(tmp_path, 'sound thud "s.wav" { lowpass = 20 Hz }', s=dc(480))
    akpy(capsys, "play", tmp_path / "project", "thud", "--out", tmp_path / "out.wav")
    samples = soundfile.read(tmp_path / "out.wav")[0][:, 0] / CENTRE
    # A low-pass keeps the area under a pulse.
    assert samples.sum() == pytest.approx(0.5 * 480, rel=0.002)
    assert abs(samples[-1]) < 1e-4


@pytest.mark.parametrize("source", ["project", "banks"])
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["russle"], "did you mean 'rustle'?"),
        (["swel"], "did you mean 'swell'?"),
        (["step", "--switch", "surface=metl"], "did you mean 'metal'?"),
        (["step", "--state", "moood=calm"], "did you mean 'mood'?"),
        (["step", "--rtpc", "levle=1"], "did you mean 'level'?"),
        (["step", "--rtpc", "level=0..100"], "within its range, 0..1"),
    ],
)
def test_a_wrong_name_or_value_gives_the_cure_and_no_file(
    folder, tmp_path, capsys, source, arguments, message
):
    status, _, err = akpy(capsys, "play", folder / source, *arguments, "--out", tmp_path / "out.wav")
    assert (status, list(tmp_path.iterdir())) == (1, [])
    assert message in err


@pytest.mark.parametrize(
    "option", ["--switch metal", "--rtpc level=0,5", "--rtpc level=0..nan", "--repeat 0", "--seconds nan"]
)
def test_a_malformed_option_is_a_wrong_call(folder, capsys, option):
    status, _, err = akpy(capsys, "play", folder / "banks", "step", *option.split())
    assert status == 2
    assert f"Invalid value for '{option.split()[0]}'" in err


def test_a_project_s_errors_come_before_an_unknown_name(tmp_path, capsys):
    (tmp_path / "a.ak").write_text("event go { play nobody }")
    status, _, err = akpy(capsys, "play", tmp_path, "nobody")
    assert status == 1
    assert "a.ak:1:17: error: " in err


@pytest.mark.parametrize(("out", "message"), [("no/out.wav", "cannot write"), ("out.ogg", "ends in .wav")])
def test_a_file_that_cannot_be_written_is_named(folder, tmp_path, capsys, out, message):
    status, _, err = akpy(capsys, "play", folder / "banks", "step", "--out", tmp_path / out)
    assert status == 1
    assert message in err
    assert str(tmp_path / out) in err


def test_a_failure_halfway_leaves_the_old_file(folder, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(wavfile, "MOST_BYTES", 1_000_000)
    (tmp_path / "out.wav").write_bytes(b"old")
    status, _, err = akpy(capsys, "play", folder / "banks", "hum", "--out", tmp_path / "out.wav")
    assert (status, snapshot(tmp_path)) == (1, {"out.wav": b"old"})
    assert "lower --seconds" in err


def test_without_a_device_it_points_to_out(folder, capsys, no_device):
    status, _, err = akpy(capsys, "play", folder / "banks", "step")
    assert status == 1
    assert "there is no audio output device" in err
    assert err.endswith("add --out FILE.wav.\n")


def test_the_commands_that_akpy_new_prints_work(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = akpy(capsys, "new", "my game").out.splitlines()
    *plays, build = [shlex.split(line)[1:] for line in lines if line.startswith("  akpy ")]
    assert len(plays) == 2
    # The second round has the banks inside the project.
    for command in (*plays, build, *plays):
        if command is build:
            assert akpy(capsys, *command).status == 0
        else:
            assert akpy(capsys, *command, "--out", "out.wav").status == 0
            assert np.abs(soundfile.read("out.wav")[0]).max() > 0.1

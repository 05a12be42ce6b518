"""`akpy glitches`."""

import json

import numpy as np
import pytest
import soundfile

from akpy.cli.glitches import glitches
from akpy.model.errors import AkError
from tests.profiler.glitches.signals import RATE, tone, wind, with_every_kind


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    soundfile.write("bad.wav", with_every_kind(), RATE, "FLOAT")
    soundfile.write("good.wav", tone(), RATE)

    def run(*arguments):
        assert glitches.main(arguments, standalone_mode=False) is None
        return capsys.readouterr().out

    return run


def test_json_lists_kind_frame_and_frames(run):
    assert json.loads(run("bad.wav", "--json")) == [
        {"kind": "dropout", "frame": 24_000, "frames": 256},
        {"kind": "click", "frame": 48_000, "frames": 1},
        {"kind": "repeat", "frame": 72_000, "frames": 512},
        {"kind": "clipping", "frame": 96_000, "frames": 3},
    ]
    assert json.loads(run("good.wav", "--json")) == []


def test_the_plain_output_has_times_and_a_summary(run):
    assert run("bad.wav").splitlines() == [
        "0:00:00.500  dropout      5.33 ms  256 frames from frame 24,000, in channel 2",
        "0:00:01.000  click        0.02 ms  1 frame from frame 48,000",
        "0:00:01.500  repeat      10.67 ms  512 frames from frame 72,000",
        "0:00:02.000  clipping     0.06 ms  3 frames from frame 96,000",
        "bad.wav (0:00:03.000, 2 channels, 48,000 Hz): 1 dropout, 1 click, 1 repeat, 1 stretch of clipping",
    ]
    assert run("good.wav") == "good.wav (0:00:02.000, 1 channel, 48,000 Hz): no glitches\n"


def test_the_plot_has_a_row_for_three_glitches_and_at_most_four_rows(run):
    image = pytest.importorskip("matplotlib.image")
    many = wind(8)
    many[100::9000] = np.nan
    soundfile.write("many.wav", many, RATE, "FLOAT")
    heights = []
    for name in ("good.wav", "bad.wav", "many.wav"):
        run(name, "--plot", "glitches.png")
        heights.append(len(image.imread("glitches.png")))
    assert heights == pytest.approx([210, 210 + 2 * 350, 210 + 4 * 350], abs=1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["none.wav"], "cannot read none.wav"),
        (["."], "cannot read ."),
        (["text.wav"], "text.wav is not audio"),
        (["text.raw"], "text.raw is not audio"),
        (["cut.flac"], "cut.flac is damaged or cut short"),
        (["bad.wav", "--plot", "bad.wav"], "ends in .png"),
        (["bad.wav", "--plot", "none/bad.png"], "a folder that exists"),
    ],
)
def test_bad_input_is_explained(run, tmp_path, arguments, message):
    for name in ("text.wav", "text.raw"):
        (tmp_path / name).write_text("not a sound")
    soundfile.write("cut.flac", wind(), RATE)
    (tmp_path / "cut.flac").write_bytes((tmp_path / "cut.flac").read_bytes()[:30_000])
    with pytest.raises(AkError, match=message):
        run(*arguments)

from pathlib import Path

import pytest
import soundfile

import akpy
from demos.output import Output
from tests.demos.playing import run


def test_a_failed_write_leaves_the_old_file(banks, tmp_path, monkeypatch):
    def fill_the_disk(file, *arguments, **options):
        file.write_bytes(b"half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(soundfile, "write", fill_the_disk)
    (tmp_path / "boy.wav").write_bytes(b"old")
    with (
        pytest.raises(akpy.AkError, match="No space left"),
        Output(banks, out=tmp_path / "boy.wav", seed=1, fallback=None) as output,
    ):
        output.end_frame()
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"out": Path("missing/boy.wav")}, "no folder missing"),
        ({"trace": Path()}, "is a folder"),
        ({"plot": Path("missing/boy.png")}, "no folder missing"),
        ({"plot": Path("boy.jpg")}, r"ends in \.png"),
    ],
)
def test_what_cannot_be_done_is_refused_at_once(banks, options, message, capsys):
    with pytest.raises(akpy.AkError, match=message):
        run(banks, **options)
    assert capsys.readouterr().out == ""

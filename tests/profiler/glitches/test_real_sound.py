"""A share of the benchmark: glitches planted in a demo and in real recordings."""

import pytest

from akpy.cli.demo import demo
from benchmarks.glitches import real_recordings, recall
from tests.profiler.glitches.signals import spans_in
from tests.shared import needs_shared


def test_the_boy_is_clean_until_dropouts_are_planted(tmp_path):
    demo.main(["boy", "--seed", "7", "--out", str(tmp_path / "boy.wav")], standalone_mode=False)
    assert spans_in(tmp_path / "boy.wav") == []
    found, planted = recall([tmp_path / "boy.wav"], "dropouts", [7], tmp_path)
    assert planted > 150
    assert found >= 0.99 * planted


@pytest.fixture
def recordings():
    """The short ones, mostly steps and splashes, whose crackle masks more spikes than ambience does."""
    return [path for path in real_recordings() if path.stat().st_size < 300_000]


@needs_shared("recordings")
@pytest.mark.parametrize(
    ("fault", "share"), [("dropouts", 0.99), ("repeats", 0.97), ("spikes of -20 dBFS", 0.75)]
)
def test_planted_glitches_are_found(recordings, tmp_path, fault, share):
    found, planted = recall(recordings, fault, [7], tmp_path)
    assert planted > 150
    assert found >= share * planted


@needs_shared("recordings")
def test_the_untouched_recordings_have_no_dropout_click_or_repeat(recordings):
    assert [
        (path.name, *span) for path in recordings for span in spans_in(path) if span[0] != "clipping"
    ] == []

"""The committed audio files: their form, their edges, and that the code still makes them."""

from collections import defaultdict
from itertools import combinations

import numpy as np
import pytest
import soundfile
from click.testing import CliRunner
from scipy.signal import correlate

from authoring.synthesis.__main__ import main
from authoring.synthesis.catalogue import clips
from tests.authoring.measures import AUTHORING, click_ratio

CLIPS = {clip.path: clip for clip in clips()}
LOOPS = [path for path, clip in CLIPS.items() if clip.loop] + ["forest/audio/idle.wav"]


def read(path, folder=AUTHORING):
    return soundfile.read(folder / path, dtype="int16")[0].astype(float)


def audio_files(folder):
    return [path for path in (AUTHORING / folder).rglob("*") if path.suffix in (".wav", ".flac")]


def test_the_catalogue_lists_exactly_the_committed_files():
    found = audio_files(".")
    assert {path.relative_to(AUTHORING).as_posix() for path in found} == set(CLIPS)


@pytest.mark.parametrize(
    ("folder", "megabytes"), [("forest", 1), ("boy", 5.5), ("shockwave", 0.9), ("range", 1), (".", 8)]
)
def test_the_audio_keeps_to_its_budget(folder, megabytes):
    assert sum(path.stat().st_size for path in audio_files(folder)) < megabytes * 1e6


def test_files_are_16_bit_mono_with_headroom_and_no_offset():
    for path, clip in CLIPS.items():
        info = soundfile.info(AUTHORING / path)
        assert (info.channels, info.subtype, info.samplerate) == (1, "PCM_16", clip.rate), path
        samples = read(path) / 32768
        assert 0.02 < np.abs(samples).max() < 0.9, path
        assert abs(samples.mean()) < 0.002, path


def test_files_start_and_end_at_zero():
    for path in CLIPS:
        assert not read(path)[[0, -1]].any(), path


def test_one_shots_fade_in_and_die_away():
    for path in CLIPS.keys() - {*LOOPS, "forest/audio/crank.wav"}:
        level = np.abs(read(path))
        assert level[1] < 0.02 * level.max(), path
        assert level[-32:].max() < 0.002 * level.max(), path


@pytest.mark.parametrize(
    ("first", "second"),
    [*((path, path) for path in LOOPS), ("forest/audio/crank.wav", "forest/audio/idle.wav")],
)
def test_a_seam_has_no_click_and_no_jump_in_level(first, second):
    before, after = read(first), read(second)
    assert click_ratio(np.concatenate([before, after]), len(before)) < 3
    assert 20 * np.log10(before[-4000:].std() / after[:4000].std()) == pytest.approx(0, abs=4)


def test_every_sound_of_the_boy_but_the_wind_has_three_takes_that_differ():
    sounds = defaultdict(list)
    for path in CLIPS:
        if path.startswith("boy/") and not path.endswith("/wind.flac"):
            # The slope is compared, since any two thuds are alike in their lowest mode.
            sounds[path.rpartition("_")[0]].append(np.diff(read(path)))
    for name, variants in sounds.items():
        assert len(variants) >= 3, name
        for one, other in combinations(variants, 2):
            likeness = np.abs(correlate(one, other)).max() / np.sqrt((one**2).sum() * (other**2).sum())
            assert likeness < 0.7, name


@pytest.mark.parametrize(
    "path",
    [
        "boy/audio/voice/afraid/high_exhale_2.flac",
        "boy/audio/voice/relaxed/low_inhale_1.flac",
        "boy/audio/steps/dirt/run_3.flac",
        "boy/audio/steps/water/walk_1.flac",
        "boy/audio/world/crate_scrape_1.flac",
        "forest/audio/crank.wav",
        "shockwave/audio/swell.flac",
        "range/audio/rifle/body_2.flac",
        "range/audio/materials/fence_1.flac",
    ],
)
def test_the_code_makes_the_committed_file(path, tmp_path):
    assert CliRunner().invoke(main, [path, "--out", str(tmp_path)]).exit_code == 0
    assert np.abs(read(path, tmp_path) - read(path)).max() <= 1


def test_asking_for_no_file_is_a_wrong_call(tmp_path):
    result = CliRunner().invoke(main, ["tuba", "--out", str(tmp_path)])
    assert result.exit_code == 2
    assert "no file has 'tuba' in its path" in result.output

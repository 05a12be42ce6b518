"""Recording the output on a real device."""

import pytest
import soundfile

from tests.device.listening import bad_frames, from_first_sound, record_game, render_game
from tests.rig import RATE, build_project, noise


@pytest.mark.device
def test_the_file_is_whole_though_the_game_holds_the_gil(sink, tmp_path):
    text = 'sound a "a.wav" { loop = forever, pitch = 1 st }\nevent go { play a }'
    banks = build_project(tmp_path, text, a=noise(RATE // 4) / 8)
    _, findings = record_game(sink, "record_and_hold_the_gil", banks)
    assert findings["frames_without_python"] > RATE and findings["lost_frames"] == 0
    written = from_first_sound(soundfile.read(banks / "out.wav", dtype="float32")[0])
    assert bad_frames(written, render_game(banks, findings["frames_without_python"] / RATE + 0.3)) == 0

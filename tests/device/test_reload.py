import json
import tempfile
from pathlib import Path

import numpy as np
import pytest

from tests.device.listening import best_of_three, from_first_sound
from tests.rig import RATE, Wav, dc, largest_step, noise, plateaus
from tests.system.children import output_of

pytestmark = pytest.mark.device

PROJECT = """
bus b
sound bed "bed.wav" { loop = forever }
graph level { bus = b, volume = -0 dB, wave("level.wav", start: on_start, loop: true, gain: 1) }
event go { play bed, play level }
"""


@best_of_three
def test_saves_in_a_project_of_1000_sounds_are_heard_with_no_dropout(sink, tmp_path):
    project, bed = Path(tempfile.mkdtemp(dir=tmp_path)), noise(4801)
    (project / "test.ak").write_text(PROJECT)
    Wav(np.column_stack([bed, 0 * bed])).write(project / "bed.wav")
    Wav(dc((1000, 2)) * [0, 1]).write(project / "level.wav")
    for file in range(5):
        sounds = (f'sound s{file}_{n} "bed.wav" {{ volume = -{n} dB }}\n' for n in range(200))
        plays = ", ".join(f"play s{file}_{n}" for n in range(200))
        (project / f"{file}.ak").write_text("".join(sounds) + f"event e{file} {{ {plays} }}")
    with sink.recording() as recording:
        findings = json.loads(
            output_of("-m", "tests.device.reload_game", project, environment=sink.environment)
        )
    recorded = from_first_sound(recording())
    recorded = recorded[: recorded[:, 0].nonzero()[0][-1] - RATE // 20]

    assert findings["underruns"] == 0
    assert np.array_equal(recorded[:, 0], np.resize(bed, len(recorded)))
    levels = plateaus(recorded[:, 1], shortest=2000)
    assert levels == pytest.approx([0.5, 0.25, 0.125, 0.0625], abs=1e-3)
    assert largest_step(recorded[:, 1]) < 0.002

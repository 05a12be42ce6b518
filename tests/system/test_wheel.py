"""Builds the wheel from the source archive, and runs it away from the checkout."""

import os
import sysconfig
import zipfile

import numpy as np
import soundfile

from tests.shared import ROOT
from tests.system.children import python, warm_cache


def test_the_wheel_claims_only_its_own_names_and_works_on_its_own(tmp_path):
    built = python("-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT)
    assert built.returncode == 0, built.stdout + built.stderr
    (wheel,) = tmp_path.glob("*.whl")
    site = tmp_path / "site"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    assert {path.name for path in site.iterdir() if path.suffix != ".dist-info"} == {"akpy", "playdead"}
    assert (site / "akpy" / "py.typed").is_file()
    assert (site / "playdead" / "py.typed").is_file()

    environment = {
        "AKPY_CACHE_DIR": warm_cache(tmp_path / "cache"),
        "PYTHONPATH": os.pathsep.join(
            [str(site), sysconfig.get_path("purelib"), sysconfig.get_path("platlib")]
        ),
    }
    for command in (
        "demo boy --out boy.wav",
        "demo shockwave --out shockwave.wav",
        "demo range --out range.wav",
        "new game",
        "build game -o out",
        "play out hello --out hello.wav",
    ):
        # With -S the dependencies are on the path, but the link to the checkout is not followed.
        child = python("-S", "-m", "akpy", *command.split(), cwd=tmp_path, environment=environment)
        assert (child.returncode, child.stderr) == (0, "")
    for name in ("boy.wav", "shockwave.wav", "range.wav", "hello.wav"):
        assert np.abs(soundfile.read(tmp_path / name)[0]).max() > 0.05

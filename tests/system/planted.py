"""A target for the fuzzer, with another fault in each input."""

import logging
import random

from numpy.lib.stride_tricks import as_strided

import akpy
from akpy.bank import reader
from akpy.mixer.native import load_library as warm_up  # noqa: F401
from tests.rig import open_engine, play
from tests.shared import ROOT

CPU_SECONDS = 0.5

_read_samples = reader.read_samples


def seeds(folder, step):
    return {random.Random(number).random(): number for number in range(6)}


def attempt(rng, seeds, folder):
    number = seeds[rng.random()]
    (folder / "input").write_text(str(number))
    match number:
        case 0:
            _play_shifted(0)
        case 1:
            raise akpy.AkError("refused")
        case 2:
            raise KeyError("planted")
        case 3:
            logging.getLogger("akpy").error("survived", exc_info=ValueError("planted"))
        case 4:
            _play_shifted(1)
        case 5:
            while True:
                pass
    return True


def _play_shifted(frames):
    """Have the mixer read so many frames past the end of a sound."""

    def shifted(*arguments, **options):
        samples = _read_samples(*arguments, **options)
        return as_strided(samples[:, frames:], samples.shape, samples.strides)

    reader.read_samples = shifted
    with open_engine(ROOT / "banks/reference/v1") as engine:
        play(engine, 1000, "faded")

"""Ten minutes on a null sink under a busy game, beside a bare sine on a second sink of the same server.

`AKPY_LIVE_SECONDS` sets another length.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from benchmarks.figures import Figure
from benchmarks.live import tone
from benchmarks.projects import RATE
from benchmarks.sink import PACKAGES, missing_tools, running_sink

#: Glitches of the two recordings that are this near have one cause.
_SAME_TIME_SECONDS = 0.25
_SETTLING_SECONDS = 1.0


def measure() -> Iterator[Figure]:
    if missing := missing_tools():
        print(f"  skipped, as it needs {', '.join(missing)} (on Debian: {PACKAGES})")
        return
    seconds = float(os.environ.get("AKPY_LIVE_SECONDS", 600))
    yield from listen(lambda game: time.sleep(seconds))


def listen(meanwhile: Callable[["subprocess.Popen[str]"], object]) -> Iterator[Figure]:
    """Record both for as long as `meanwhile` takes, which is given the game's process."""
    from benchmarks.live.game import VOICES, build

    with tempfile.TemporaryDirectory() as folder, running_sink() as sink:
        with (
            _playing(sink.add("control"), "control"),
            _playing(sink.environment, "game", str(build(Path(folder)))) as game,
        ):
            with sink.recording() as of_game, sink.recording("control") as of_control:
                time.sleep(_SETTLING_SECONDS)
                starts = len(of_game()), len(of_control())
                meanwhile(game)
            fewest, underruns, collections, longest = json.loads(game.communicate()[0])
        heard, control = of_game()[starts[0] :], of_control()[starts[1] :]

    frames = min(len(heard), len(control))
    ours, theirs = (tone.glitches(samples[:frames]) for samples in (heard, control))
    alone = [at for at in ours if all(abs(at - other) > _SAME_TIME_SECONDS for other in theirs)]
    yield Figure("recorded", frames / RATE, "s")
    yield Figure("fewest real voices", fewest, "", at_least=VOICES)
    yield Figure("forced collections", collections, "")
    yield Figure("the longest of them", 1e3 * longest, "ms")
    # Silence has no glitches.
    for name, samples in ("akpy", heard), ("the control", control):
        yield Figure(f"{name}: frames with sound", 100 * samples.any(axis=1).mean(), "%", at_least=99)
    yield Figure("akpy: glitches", len(ours), "")
    yield Figure("the control: glitches", len(theirs), "")
    yield Figure("akpy: glitches that the control does not have", len(alone), "", at_most=0)
    yield Figure("akpy: underruns by its own count", underruns, "")


@contextmanager
def _playing(
    environment: Mapping[str, str], module: str, *arguments: str
) -> Iterator["subprocess.Popen[str]"]:
    """The process plays until its input is closed."""
    with subprocess.Popen(
        [sys.executable, "-m", f"{__name__}.{module}", *arguments],
        env={**os.environ, **environment},
        cwd=Path(__file__).parents[2],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        if not (process.stdout and process.stdout.readline()):
            raise RuntimeError(f"the {module} did not start to play")
        yield process

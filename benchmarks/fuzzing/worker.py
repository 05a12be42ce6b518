"""Usage: python -m benchmarks.fuzzing.worker TARGET FOLDER FIRST END SCRATCH

Prints the outcome of each input from FIRST up to END, and leaves the last one's files in SCRATCH.
"""

import faulthandler
import gc
import importlib
import logging
import pickle
import random
import resource
import signal
import sys
import threading
import traceback
import warnings
from pathlib import Path

from akpy import AkError
from benchmarks.fuzzing import guards
from benchmarks.fuzzing.campaign import SEEDS, Outcome, keep

#: An input that takes longer counts as a hang. The wall clock is for one that waits, and uses no CPU.
_CPU_SECONDS, _WALL_SECONDS = 10, 300
_MEMORY_BYTES = 4 << 30


def work(name: str, folder: Path, numbers: range, scratch: Path) -> None:
    target, seeds = importlib.import_module(name), pickle.loads((folder / SEEDS).read_bytes())
    getattr(target, "warm_up", lambda: None)()
    strays: list[BaseException | None] = []
    _collect_strays(strays)
    resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))
    faulthandler.enable()
    for alarm in signal.SIGPROF, signal.SIGALRM:
        faulthandler.register(alarm, chain=True)
    scratch.mkdir(exist_ok=True)
    gc.freeze()
    print("ready", flush=True)
    for number in numbers:
        signal.setitimer(signal.ITIMER_PROF, getattr(target, "CPU_SECONDS", _CPU_SECONDS))
        signal.alarm(_WALL_SECONDS)
        guards.guard_arrays(at_start=number % 4 == 3)
        try:
            is_accepted = target.attempt(random.Random(number), seeds, scratch)
            outcome = Outcome.ACCEPTED if is_accepted else Outcome.REFUSED
        except AkError:
            outcome = Outcome.REFUSED
        except Exception as error:
            strays.append(error)
        if strays:
            keep(name, folder, number, scratch, "".join(traceback.format_exception(strays[0])))
            outcome = Outcome.STRAY
            strays.clear()
        print(outcome.name, flush=True)
    signal.setitimer(signal.ITIMER_PROF, 0)


def _collect_strays(strays: list[BaseException | None]) -> None:
    """Also those that reach no caller: of threads, of finalizers, and those that are only logged."""

    def take_logged(record: logging.LogRecord) -> bool:
        strays.extend(record.exc_info[1:2] if record.exc_info else ())
        return False

    warnings.simplefilter("error", RuntimeWarning)
    threading.excepthook = lambda fault: strays.append(fault.exc_value)
    sys.unraisablehook = lambda fault: strays.append(fault.exc_value)
    logging.getLogger("akpy").addFilter(take_logged)


if __name__ == "__main__":
    work(sys.argv[1], Path(sys.argv[2]), range(int(sys.argv[3]), int(sys.argv[4])), Path(sys.argv[5]))

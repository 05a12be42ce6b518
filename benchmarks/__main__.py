"""Usage: python -m benchmarks [NAME ...]"""

import importlib
import platform
import subprocess
import sys

from benchmarks import openal

NAMES = (
    "mixing",
    "processors",
    "resampling",
    "polyphony",
    "blocks",
    "silence",
    "latency",
    "events",
    "startup",
    "characters",
    "scenes",
    "space",
    "streams",
    "graphs",
    "reloading",
    "captures",
    "glitches",
    "studio",
    "scale",
    "limits",
    "shipping",
)

#: Each of these takes about ten minutes or more, so they run only when they are named.
LONG_RUNS = ("endurance", "live", "fuzzing")


def main() -> int:
    names = sys.argv[1:] or NAMES
    if unknown := [name for name in names if name not in NAMES + LONG_RUNS]:
        known = ", ".join(NAMES + LONG_RUNS)
        print(f"unknown benchmark {', '.join(unknown)}; choose from {known}", file=sys.stderr)
        return 2
    if len(names) == 1:
        return _run(names[0])
    # Each in a process of its own, as the objects that one leaves behind would slow the next one's collector.
    statuses = [subprocess.run([sys.executable, "-m", "benchmarks", name]).returncode for name in names]
    return int(any(statuses))


def _run(name: str) -> int:
    # OpenAL Soft needs its own libstdc++, so it goes in before numpy brings the system's.
    openal.load_library()
    from llvmlite.binding import get_host_cpu_name

    print(f"\n{name} ({get_host_cpu_name()}, {platform.system()}, Python {platform.python_version()})")
    misses = 0
    for figure in importlib.import_module(f"benchmarks.{name}").measure():
        print(f"  {figure}", flush=True)
        misses += figure.is_missed
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())

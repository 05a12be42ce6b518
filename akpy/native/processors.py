"""The processors that code is compiled for: this very one, or a level that many have in common."""

import functools
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import llvmlite.binding as llvm

from akpy.model.errors import AkError

#: In a frozen program, this has a folder of code for each level.
PACKAGED = Path(__file__).parent / "packaged"

_V2 = frozenset({"cx16", "popcnt", "sahf", "sse3", "sse4.1", "sse4.2", "ssse3"})
_V3 = _V2 | {"avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe", "xsave"}
_V4 = _V3 | {"avx512bw", "avx512cd", "avx512dq", "avx512f", "avx512vl"}

#: The features that each level needs, best first. Every 64-bit ARM has vectors, so it needs no levels.
_X86_LEVELS = {"x86-64-v4": _V4, "x86-64-v3": _V3, "x86-64-v2": _V2}
_OTHER_LEVELS = {"generic": frozenset[str]()}


class Processor(NamedTuple):
    """In LLVM's words. The features, such as `+avx,-fma`, amend those that the name implies."""

    name: str
    features: str = ""


@functools.cache
def processor() -> Processor:
    """Return what this process runs code for."""
    if not PACKAGED.is_dir():
        return host()
    return best_level(host(), [level for level in levels() if (PACKAGED / level.name).is_dir()])


def host() -> Processor:
    """Return this very processor, unless numba's own variables name another."""
    if name := os.environ.get("NUMBA_CPU_NAME"):
        implied = ",".join(f"+{feature}" for feature in sorted(_X86_LEVELS.get(name, ())))
        return Processor(name, os.environ.get("NUMBA_CPU_FEATURES", implied))
    features = os.environ.get("NUMBA_CPU_FEATURES", llvm.get_host_cpu_features().flatten())
    return Processor(llvm.get_host_cpu_name(), features)


def levels() -> list[Processor]:
    """Return the levels of this processor's family, best first."""
    return [Processor(name) for name in (_X86_LEVELS if _is_x86() else _OTHER_LEVELS)]


def best_level(actual: Processor, candidates: Iterable[Processor]) -> Processor:
    """Go by features, as a virtual machine or the system may hide some that the name implies."""
    features = {each[1:] for each in actual.features.split(",") if each.startswith("+")}
    cause = "it was packaged for another family of processors"
    for level in candidates:
        if not (missing := (_X86_LEVELS | _OTHER_LEVELS)[level.name] - features):
            return level
        cause = f"it needs {', '.join(sorted(missing))}"
    raise AkError(f"this program's sound cannot run on this processor ({actual.name}): {cause}")


def target_machine(target: Processor) -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    reloc = "static" if _is_x86() else "default"
    return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
        cpu=target.name, features=target.features, opt=3, reloc=reloc, jit=True
    )


def _is_x86() -> bool:
    # Not `platform.machine()`, which on Windows names the hardware even under emulation.
    return bool(llvm.get_process_triple().startswith("x86_64"))

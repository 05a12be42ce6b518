"""The mixer's machine code, and its entry points."""

import ctypes
import functools
import importlib
import logging
import os
import pkgutil
import threading

from akpy.native.cache import Unit, source_of
from akpy.native.linking import MachineCode
from akpy.native.processors import Processor, target_machine
from akpy.native.progress import begin_stage

SYMBOL_PREFIX = "akpy_"

_logger = logging.getLogger("akpy")
_lock = threading.Lock()


class Library:
    """The mixer's entry points. See `akpy.mixer.kernels` for what each does."""

    def __init__(self, code: bytes) -> None:
        self._code = MachineCode(code)
        pointer, integer = ctypes.c_void_p, ctypes.c_int64
        # The short calls keep the GIL: winning it back from a busy thread takes 5 ms.
        self.submit = ctypes.PYFUNCTYPE(integer, pointer, pointer)(self._address("submit"))
        self.collect = ctypes.PYFUNCTYPE(integer, pointer, pointer)(self._address("collect"))
        self.drain = ctypes.PYFUNCTYPE(None, pointer)(self._address("drain"))
        self.get_word = ctypes.PYFUNCTYPE(integer, pointer)(self._address("get_word"))
        self.put_word = ctypes.PYFUNCTYPE(None, pointer, integer)(self._address("put_word"))
        self.render = ctypes.CFUNCTYPE(integer, pointer, pointer, integer, integer)(self._address("render"))
        self.measure = ctypes.PYFUNCTYPE(ctypes.c_double, pointer, pointer, integer)(self._address("measure"))
        self.unpack = ctypes.CFUNCTYPE(integer, pointer)(self._address("unpack"))
        length, seek, read, tell = (
            self._address(f"packet_{name}") for name in ("length", "seek", "read", "tell")
        )
        self.packet_io = length, seek, read, 0, tell
        self.callback = self._address("callback")
        self.hand_over = ctypes.PYFUNCTYPE(integer, pointer, integer, integer)(self._address("hand_over"))
        # A device may still call the code while the interpreter shuts down, so it is never freed.
        self._code.keep_for_ever()

    def _address(self, name: str) -> int:
        return self._code.address(SYMBOL_PREFIX + name)


def load_library() -> Library:
    with _lock:
        return _load_library()


def checks_bounds() -> bool:
    """Whether numba's own variable asks for kernels that trap at an index outside an array of a record."""
    return os.environ.get("NUMBA_BOUNDSCHECK") == "1"


def begin_kernel() -> None:
    """numba takes two thirds of the compile's time, and the stages of LLVM take the rest."""
    begin_stage(0.66 / _kernel_count())


@functools.cache
def _load_library() -> Library:
    return Library(MIXER.code())


def _compile(target: Processor) -> bytes:
    _logger.warning("akpy is compiling its mixer for this processor, once. Allow it half a minute.")
    begin_stage(0.02)
    from akpy.mixer.compiler import compile_module

    begin_stage(0.23)
    module = compile_module(target)
    begin_stage(0.09)
    return bytes(target_machine(target).emit_object(module))


@functools.cache
def _kernel_count() -> int:
    return max(sum(source.count(b"@kernel") for source in _sources("akpy.mixer.kernels")), 1)


@functools.cache
def _sources(package: str) -> list[bytes]:
    """Return the text of every module under `package`."""
    sources = []
    for module in pkgutil.iter_modules(importlib.import_module(package).__path__, package + "."):
        sources += _sources(module.name) if module.ispkg else [source_of(module.name)]
    return sources


MIXER = Unit("mixer", "the mixer", lambda: (checks_bounds(), _sources("akpy.mixer")), _compile, seconds=22)

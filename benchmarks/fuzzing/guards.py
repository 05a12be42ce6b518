"""Puts akpy's arrays between pages that cannot be touched, so that a kernel which leaves one crashes.

Kernels reach samples, delay lines and the mixer's rows through bare addresses, which nothing else checks.
An array is unmapped with its last reference, so a use after that crashes too, until the pages are reused.
"""

import ctypes
import math
import mmap
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

#: The modules whose arrays the kernels get.
_ALLOCATORS = "akpy.bank.media", "akpy.engine", "akpy.mixer", "akpy.profiler.replay"

_NUMPY: dict[str, Callable[..., NDArray[Any]]] = {"empty": np.empty, "zeros": np.zeros, "full": np.full}
_PAGE = mmap.PAGESIZE
_GUARD_BYTES = 16 * _PAGE

_protect = ctypes.CDLL(None).mprotect
_protect.argtypes = ctypes.c_size_t, ctypes.c_size_t, ctypes.c_int


def guard_arrays(at_start: bool) -> None:
    """An array can touch only one guard: that before its start, or else that after its end."""
    for name, make in _NUMPY.items():
        setattr(np, name, _guarding(make, at_start))


def _guarding(make: Callable[..., NDArray[Any]], at_start: bool) -> Callable[..., NDArray[Any]]:
    def guarded(*arguments: Any, **options: Any) -> NDArray[Any]:
        array = make(*arguments, **options)
        if not sys._getframe(1).f_globals["__name__"].startswith(_ALLOCATORS) or not array.size:
            return array
        size = math.ceil(array.nbytes / _PAGE) * _PAGE
        memory = mmap.mmap(-1, size + 2 * _GUARD_BYTES, mmap.MAP_PRIVATE)
        address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
        if _protect(address, _GUARD_BYTES, 0) or _protect(address + _GUARD_BYTES + size, _GUARD_BYTES, 0):
            raise MemoryError("the guard pages cannot be protected")
        offset = _GUARD_BYTES + (0 if at_start else size - array.nbytes)
        placed: NDArray[Any] = np.ndarray(array.shape, array.dtype, memory, offset)
        if make is _NUMPY["full"] and array.flat[0]:
            placed[...] = array
        return placed

    return guarded

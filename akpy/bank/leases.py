"""Linux's leases, which make a program that wants to overwrite a mapped file wait until its audio is safe."""

import ctypes
import fcntl
import mmap
import os
import signal
import struct
import sys
from collections.abc import Iterable
from contextlib import suppress

assert sys.platform == "linux"

_F_SETOWN_EX, _F_OWNER_TID = 15, 0
_MREMAP_MAYMOVE_FIXED = 3

# The usual signal would end the process. This one is ignored, unless a thread waits for it.
_SIGNAL = signal.SIGURG

_libc = ctypes.CDLL(None)
_libc.mmap.restype = _libc.mremap.restype = ctypes.c_ssize_t


def take(descriptor: int, thread: int) -> bool:
    """Have `thread` woken when a writer comes. Only the file's owner may, and not on every file system.

    It raises `BlockingIOError` if there is a writer already.
    """
    try:
        fcntl.fcntl(descriptor, fcntl.F_SETSIG, _SIGNAL)
        fcntl.fcntl(descriptor, _F_SETOWN_EX, struct.pack("ii", _F_OWNER_TID, thread))
        fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except BlockingIOError:
        raise
    except OSError:
        return False
    return True


def is_wanted(descriptor: int) -> bool:
    return fcntl.fcntl(descriptor, fcntl.F_GETLEASE) != fcntl.F_RDLCK


def give_up(descriptor: int) -> None:
    fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_UNLCK)


def close(descriptor: int, owner: int) -> None:
    """A forked child shares the lease. Closing alone would leave it there, and only `owner` may end it."""
    if os.getpid() == owner:
        with suppress(OSError):
            give_up(descriptor)
    os.close(descriptor)


def wait_for_a_writer(seconds: float) -> None:
    signal.pthread_sigmask(signal.SIG_BLOCK, [_SIGNAL])
    signal.sigtimedwait([_SIGNAL], seconds)


def detach(address: int, size: int, runs: Iterable[tuple[int, int]]) -> None:
    """Put a copy of these runs of a mapping in its place, in one step that no reader can notice."""
    length, access = ctypes.c_size_t(size), mmap.PROT_READ | mmap.PROT_WRITE
    copy = _libc.mmap(None, length, access, mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS, -1, ctypes.c_long(0))
    if copy == -1:
        raise MemoryError
    for start, end in runs:
        ctypes.memmove(copy + start, address + start, end - start)
    source, target = ctypes.c_void_p(copy), ctypes.c_void_p(address)
    if _libc.mremap(source, length, length, _MREMAP_MAYMOVE_FIXED, target) == -1:
        _libc.munmap(source, length)
        raise MemoryError

"""Loads the mixer's machine code from the user's cache, compiling it first if it is not there.

numba's own cache misses edits to a callee in another file, and needs numba imported to be read.
This one is keyed on all the mixer's sources, and loading from it takes llvmlite alone.
"""

import contextlib
import ctypes
import functools
import gc
import hashlib
import importlib.util
import logging
import marshal
import os
import pkgutil
import platform
import secrets
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm
import platformdirs

SYMBOL_PREFIX = "akpy_"

_DIGEST_SIZE = hashlib.sha256().digest_size
_logger = logging.getLogger("akpy")
_lock = threading.Lock()


class Library:
    """The mixer's entry points. See `akpy.mixer.kernels` for what each does."""

    def __init__(self, code: bytes) -> None:
        self._linker = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
        self._linker.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._linker.finalize_object()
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
        self._linker.detach()

    def _address(self, name: str) -> int:
        return int(self._linker.get_function_address(SYMBOL_PREFIX + name))


def load_library() -> Library:
    with _lock:
        return _load_library()


def cache_folder() -> Path:
    return Path(os.environ.get("AKPY_CACHE_DIR") or platformdirs.user_cache_dir("akpy", appauthor=False))


def cache_file() -> Path:
    key = hashlib.sha256(repr((llvmlite.__version__, llvm.get_process_triple(), processor())).encode())
    key.update(bytes([checks_bounds()]))
    for source in _sources("akpy.mixer"):
        key.update(source)
    return cache_folder() / f"mixer-{key.hexdigest()[:24]}.bin"


def read_cache(path: Path) -> bytes | None:
    """Return the machine code in `path`, unless it is missing or damaged."""
    try:
        content = path.read_bytes()
    except OSError:
        return None
    digest, code = content[:_DIGEST_SIZE], content[_DIGEST_SIZE:]
    return code if hashlib.sha256(code).digest() == digest else None


def target_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    name, features = processor()
    is_x86 = platform.machine().lower() in ("x86_64", "amd64")
    return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
        cpu=name, features=features, opt=3, reloc="static" if is_x86 else "default", jit=True
    )


def cached_code(path: Path, make: Callable[[], bytes], what: str) -> bytes:
    """Return the machine code in `path`, having compiled and kept it there if need be."""
    if (code := read_cache(path)) is not None:
        return code
    # numba makes millions of objects, and collecting among them takes a fifth of the time.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        code = make()
    finally:
        if was_collecting:
            gc.enable()
    _write_cache(path, code, what)
    return code


@functools.cache
def _load_library() -> Library:
    return Library(cached_code(cache_file(), _compile, "mixer"))


def _compile() -> bytes:
    _logger.warning("akpy is compiling its mixer for this processor, once. Allow it half a minute.")
    from akpy.mixer.compiler import compile_module

    return bytes(target_machine().emit_object(compile_module()))


def _write_cache(path: Path, code: bytes, what: str) -> None:
    temporary = path.with_suffix(f".{secrets.token_hex(4)}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        temporary.write_bytes(hashlib.sha256(code).digest() + code)
        temporary.replace(path)
    except OSError as error:
        _logger.warning(
            "akpy cannot keep its compiled %s in %s (%s), so it will compile again at the next start. "
            "Set AKPY_CACHE_DIR to a writable folder.",
            what,
            path.parent,
            error.strerror,
        )
        with contextlib.suppress(OSError):
            temporary.unlink()


def processor() -> tuple[str, str]:
    """Return the processor's name and features, which numba's own variables can override."""
    name = os.environ.get("NUMBA_CPU_NAME")
    features = os.environ.get("NUMBA_CPU_FEATURES", "" if name else None)
    if features is None:
        try:
            features = llvm.get_host_cpu_features().flatten()
        except RuntimeError:
            features = ""
    return name or llvm.get_host_cpu_name(), features


def checks_bounds() -> bool:
    """Whether numba's own variable asks for kernels that trap at an index outside an array of a record."""
    return os.environ.get("NUMBA_BOUNDSCHECK") == "1"


def _sources(package: str) -> list[bytes]:
    """Return the text of every module under `package`, or its byte code in a frozen program."""
    sources = []
    for module in pkgutil.iter_modules(importlib.import_module(package).__path__, package + "."):
        if module.ispkg:
            sources += _sources(module.name)
            continue
        loader: Any = getattr(importlib.util.find_spec(module.name), "loader", None)
        text = loader.get_source(module.name)
        sources.append(marshal.dumps(loader.get_code(module.name), 2) if text is None else text.encode())
    return sources

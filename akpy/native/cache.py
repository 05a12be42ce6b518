"""Where machine code comes from: the frozen program, the user's cache, or else the compiler.

numba's own cache misses edits to a callee in another file, and needs numba imported to be read.
This one is keyed on all that shapes the code, and loading from it takes llvmlite alone.
"""

import hashlib
import importlib.util
import logging
import marshal
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm
from attrs import frozen

from akpy.model.collector import collector_paused
from akpy.model.errors import AkError
from akpy.model.interrupts import interruptible
from akpy.native import processors
from akpy.native.folder import cache_folder
from akpy.native.processors import Processor, processor
from akpy.replacing import replacing

_DIGEST_SIZE = hashlib.sha256().digest_size

_logger = logging.getLogger("akpy")
_compiling = threading.Lock()
#: What has been compiled and could not be written.
_unkept: dict[Path, bytes] = {}


@frozen
class Unit:
    """Code that is compiled and kept as one object file. Any thread may use it."""

    #: Tells it from the others of a frozen program, where no source can change.
    name: str
    description: str
    #: Returns all else that shapes the code.
    sources: Callable[[], object]
    compile: Callable[[Processor], bytes]
    #: About how long it takes to compile. Only the ratios matter.
    seconds: float

    def code(self) -> bytes:
        """Return the code for this process, compiled if need be."""
        return self.kept() or self.code_for(processor())

    def kept(self) -> bytes | None:
        """Return the code for this process, if that takes no compiling."""
        if code := read_code(self.packaged_file(processors.PACKAGED, processor())):
            return code
        if not importlib.util.find_spec("numba") and processors.PACKAGED.is_dir():
            raise AkError(
                f"this program has no code for {self.description}, and no numba to compile it. Install the "
                "program again, or package it again as akpy's manual says under 'Shipping a game'."
            )
        path = self.cache_file(processor())
        return _unkept.get(path) or read_code(path)

    def code_for(self, target: Processor) -> bytes:
        """Return the code from the user's cache, having compiled and kept it there if need be."""
        path = self.cache_file(target)
        with _compiling:
            if code := _unkept.get(path) or read_code(path):
                return code
            # numba makes millions of objects, and collecting among them takes a fifth of the time.
            with collector_paused(), interruptible():
                code = self.compile(target)
            self._keep(path, code)
            return code

    def cache_file(self, target: Processor) -> Path:
        tools = llvmlite.__version__, llvm.get_process_triple(), source_of(processors.__name__)
        key = hashlib.sha256(repr((tools, target, self.sources())).encode())
        return cache_folder() / f"{self.name}-{key.hexdigest()[:24]}.bin"

    def packaged_file(self, folder: Path, level: Processor) -> Path:
        return folder / level.name / f"{self.name}.bin"

    def _keep(self, path: Path, code: bytes) -> None:
        try:
            write_code(path, code)
        except OSError as error:
            _unkept[path] = code
            _logger.warning(
                "akpy cannot keep the code for %s in %s (%s), so it will compile again at the next start. "
                "Set AKPY_CACHE_DIR to a writable folder.",
                self.description,
                path.parent,
                error.strerror,
            )


def read_code(path: Path) -> bytes | None:
    """Return the machine code in `path`, unless it is missing or damaged."""
    try:
        content = path.read_bytes()
    except OSError:
        return None
    digest, code = content[:_DIGEST_SIZE], content[_DIGEST_SIZE:]
    return code if hashlib.sha256(code).digest() == digest else None


def write_code(path: Path, code: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        draft.write_bytes(hashlib.sha256(code).digest() + code)


def source_of(module: str) -> bytes:
    """Return the text of a module without importing it, or its byte code in a frozen program."""
    loader: Any = getattr(importlib.util.find_spec(module), "loader", None)
    text = loader.get_source(module)
    return marshal.dumps(loader.get_code(module), 2) if text is None else bytes(text.encode())

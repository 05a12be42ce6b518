"""The machine code of nodes: from memory, from the user's cache, or else from numba.

The built-in nodes share one file, so that a game which has no others needs numba only once.
"""

import contextlib
import functools
import gc
import hashlib
import importlib.util
import logging
import marshal
import secrets
import sys
import threading
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from akpy.graph.compiler.inline import is_inline
from akpy.graph.compiler.machine import MachineCode
from akpy.graph.compiler.reach import Fingerprints, Recursion
from akpy.graph.registry import built_in_nodes
from akpy.graph.signatures import Signature, refusal
from akpy.mixer.native import _processor, cache_folder, read_cache

#: The modules whose text shapes a node's code.
_COMPILER = (
    *("akpy.graph.compiler.entries", "akpy.graph.compiler.jit", "akpy.graph.compiler.machine"),
    *("akpy.graph.compiler.reach", "akpy.graph.compiler.refusals", "akpy.graph.draws", "akpy.mixer.ports"),
)

_logger = logging.getLogger("akpy")
_lock = threading.Lock()
_custom: weakref.WeakValueDictionary[Path, MachineCode] = weakref.WeakValueDictionary()


def code_of(signature: Signature) -> MachineCode:
    """Return the code that has the node's entry, or raise `AkError` if the node is refused."""
    with _lock:
        if signature.is_built_in:
            return _built_in_code()
        path = cache_file([signature])
        if (code := _custom.get(path)) is None:
            code = _custom[path] = _load([signature], path)
        return code


def built_in_variants() -> list[Signature]:
    library = sorted(built_in_nodes().items())
    variants = (each for _, node in library for each in list(map(node.specialised, node.choices)) or [node])
    return [each for each in variants if not is_inline(each)]


def cache_file(signatures: Sequence[Signature]) -> Path:
    key, fingerprints = hashlib.sha256(_compiler_key()), Fingerprints()
    for each in signatures:
        try:
            code = fingerprints.of(each.function)
        except Recursion as recursion:
            reason = f"could overflow the stack, as `{recursion.args[0].__name__}` calls itself; use a loop"
            raise refusal(each.function, reason) from None
        key.update(
            repr((each.name, each.parameters, each.outputs, each.returns_tuple, each.state, code)).encode()
        )
    return cache_folder() / f"{'nodes' if signatures[0].is_built_in else 'node'}-{key.hexdigest()[:24]}.bin"


@functools.cache
def _compiler_key() -> bytes:
    parts: list[object] = [
        sys.version_info[:2],
        llvmlite.__version__,
        llvm.get_process_triple(),
        _processor(),
    ]
    for name in _COMPILER:
        loader: Any = getattr(importlib.util.find_spec(name), "loader", None)
        parts.append(loader.get_source(name) or marshal.dumps(loader.get_code(name), 2))
    return repr(parts).encode()


@functools.cache
def _built_in_code() -> MachineCode:
    variants = built_in_variants()
    return _load(variants, cache_file(variants))


def _load(signatures: Sequence[Signature], path: Path) -> MachineCode:
    code = read_cache(path)
    if code is None:
        _logger.info("akpy is compiling graph nodes for this processor, once.")
        code = _compile(signatures)
        _write_cache(path, code)
    return MachineCode(code)


def _compile(signatures: Sequence[Signature]) -> bytes:
    # numba makes so many objects that collecting among them would take much of the time.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        from akpy.graph.compiler.jit import compile_nodes

        return compile_nodes(signatures)
    finally:
        if was_collecting:
            gc.enable()


def _write_cache(path: Path, code: bytes) -> None:
    temporary = path.with_suffix(f".{secrets.token_hex(4)}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        temporary.write_bytes(hashlib.sha256(code).digest() + code)
        temporary.replace(path)
    except OSError as error:
        _logger.warning(
            "akpy cannot keep its compiled graph nodes in %s (%s), so it will compile them again. "
            "Set AKPY_CACHE_DIR to a writable folder.",
            path.parent,
            error.strerror,
        )
        with contextlib.suppress(OSError):
            temporary.unlink()

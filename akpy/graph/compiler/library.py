"""The machine code of nodes: from memory, from the user's cache, or else from numba.

The built-in nodes share one file, so that a game which has no others needs numba only once.
"""

import functools
import hashlib
import importlib.util
import logging
import marshal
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
from akpy.mixer.native import cache_folder, cached_code, processor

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
        processor(),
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
    return MachineCode(cached_code(path, lambda: _compile(signatures), "graph nodes"))


def _compile(signatures: Sequence[Signature]) -> bytes:
    _logger.info("akpy is compiling graph nodes for this processor, once.")
    from akpy.graph.compiler.jit import compile_nodes

    return compile_nodes(signatures)

"""The machine code of nodes. The built-in ones share a unit, and each of the game's has its own."""

import functools
import hashlib
import logging
import sys
import threading
import weakref
from collections.abc import Iterable, Sequence

from akpy.graph.compiler.inline import is_inline
from akpy.graph.compiler.reach import Fingerprints, Recursion
from akpy.graph.registry import built_in_nodes, known_nodes
from akpy.graph.signatures import Signature, refusal
from akpy.native.cache import Unit, source_of
from akpy.native.linking import MachineCode
from akpy.native.processors import Processor

#: The modules whose text shapes a node's code.
_COMPILER = (
    *("akpy.graph.compiler.entries", "akpy.graph.compiler.jit", "akpy.graph.compiler.machine"),
    *("akpy.graph.compiler.reach", "akpy.graph.compiler.refusals", "akpy.graph.draws", "akpy.mixer.ports"),
)

_logger = logging.getLogger("akpy")
_lock = threading.Lock()
_custom: weakref.WeakValueDictionary[str, MachineCode] = weakref.WeakValueDictionary()


def code_of(signature: Signature) -> MachineCode:
    """Return the code that has the node's entry, or raise `AkError` if the node is refused."""
    with _lock:
        if signature.is_built_in:
            return _built_in_code()
        unit = _custom_unit(signature)
        if (code := _custom.get(unit.name)) is None:
            code = _custom[unit.name] = MachineCode(unit.code())
        return code


def known_units() -> list[Unit]:
    """Return the units of all nodes that this process knows."""
    custom = _variants(each for each in known_nodes().values() if not each.is_built_in)
    return [built_in_unit(), *map(_custom_unit, custom)]


def built_in_variants() -> list[Signature]:
    return _variants(node for _, node in sorted(built_in_nodes().items()))


@functools.cache
def built_in_unit() -> Unit:
    variants = built_in_variants()
    sources = functools.cache(lambda: (_compiler_sources(), _fingerprint(variants)))
    return Unit("nodes", "the built-in nodes", sources, lambda target: _compile(variants, target), seconds=4)


def _custom_unit(node: Signature) -> Unit:
    name, description = f"node-{_fingerprint([node])}", f"the node `{node.name}` as it is now"
    return Unit(name, description, _compiler_sources, lambda target: _compile([node], target), seconds=0.2)


def _variants(nodes: Iterable[Signature]) -> list[Signature]:
    variants = (each for node in nodes for each in list(map(node.specialised, node.choices)) or [node])
    return [each for each in variants if not is_inline(each)]


def _fingerprint(signatures: Sequence[Signature]) -> str:
    key, fingerprints = hashlib.sha256(), Fingerprints()
    for each in signatures:
        try:
            code = fingerprints.of(each.function)
        except Recursion as recursion:
            reason = f"could overflow the stack, as `{recursion.args[0].__name__}` calls itself; use a loop"
            raise refusal(each.function, reason) from None
        key.update(
            repr((each.name, each.parameters, each.outputs, each.returns_tuple, each.state, code)).encode()
        )
    return key.hexdigest()[:24]


@functools.cache
def _compiler_sources() -> object:
    return sys.version_info[:2], list(map(source_of, _COMPILER))


@functools.cache
def _built_in_code() -> MachineCode:
    return MachineCode(built_in_unit().code())


def _compile(signatures: Sequence[Signature], target: Processor) -> bytes:
    _logger.info("akpy is compiling graph nodes for %s, once.", target.name)
    from akpy.graph.compiler.jit import compile_nodes

    return compile_nodes(signatures, target)

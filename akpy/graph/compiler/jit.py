"""Compiles node functions with numba. It is imported only when the cache lacks them."""

import ctypes
import types as python_types
from collections.abc import Callable, Sequence
from typing import Any, get_type_hints

import llvmlite.binding as llvm
import numba
import numpy as np
from llvmlite import ir
from numba.core import compiler, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.types.containers import BaseTuple
from numba.core.types.misc import CPointer

from akpy.graph.compiler.entries import define_entry
from akpy.graph.compiler.machine import symbol_of
from akpy.graph.compiler.reach import own_function, own_members, used_globals
from akpy.graph.compiler.refusals import compile_failure, refuse_foreign_calls
from akpy.graph.pins import Given, Pin
from akpy.graph.plan import initial_state
from akpy.graph.signatures import Signature, refusal
from akpy.model.graphs import Type
from akpy.native.processors import Processor, target_machine
from akpy.native.progress import begin_stage

#: Of the time that a compile takes. The rest is LLVM's.
_NUMBA_SHARE = 0.7

_NUMBA_TYPES: dict[Type | Given | None, Any] = {
    Type.NUMBER: types.float64,
    Type.SIGNAL: types.float64,
    Type.INTEGER: types.int64,
    Type.TRIGGER: types.int64,
    Type.BOOLEAN: types.boolean,
    Given.TIME_STEP: types.float64,
    Given.RANDOM: types.float64,
    Given.FRAME: types.int64,
    Given.NAME_ID: types.int64,
    Given.POINTS: CPointer(types.float64),
}


def compile_nodes(signatures: Sequence[Signature], target: Processor) -> bytes:
    """Return an object file with an entry for each node. A refusal is laid at the first one's door."""
    machine = target_machine(target)
    with global_compiler_lock:
        batch = _Batch()
        for signature in signatures:
            begin_stage(_NUMBA_SHARE / len(signatures))
            batch.add(signature)
        begin_stage(1 - _NUMBA_SHARE)
        module = batch.link()
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        entries = set(map(symbol_of, signatures))
        for value in (*module.functions, *module.global_variables):
            if not value.is_declaration and value.name not in entries and not value.name.startswith("llvm."):
                value.linkage = "internal"
        for name in batch.bodies:
            module.get_function(name).add_function_attribute("alwaysinline")
        passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=2))
        passes.getModulePassManager().run(module, passes)
        refuse_foreign_calls(module, signatures[0].function)
        return bytes(machine.emit_object(module))


class _Batch:
    """The code of some nodes, on its way into one module."""

    def __init__(self) -> None:
        self._context = cpu_target.target_context
        self._library = self._context.codegen().create_library("nodes")
        self._library._optimize_functions = lambda module: None  # the whole is optimised once, at the end
        self._entries = ir.Module()
        self._helpers: dict[Callable[..., Any], Any] = {}
        self._compiled: dict[tuple[Any, ...], Any] = {}

    @property
    def bodies(self) -> list[str]:
        return [each.mangled_name for each in self._compiled.values()]

    def add(self, signature: Signature) -> None:
        arguments = tuple(_numba_type(each, signature) for each in signature.parameters)
        key = signature.function, arguments
        if key not in self._compiled:
            try:
                self._compiled[key] = self._compile(*key)
            except Exception as error:  # what numba does not support fails in many ways
                raise compile_failure(signature.function, error) from None
        description = self._compiled[key]
        results = _result_types(signature, description.restype)

        def call(builder: Any, values: list[Any]) -> tuple[Any, list[Any]]:
            context = self._context
            values = [
                builder.bitcast(value, context.get_value_type(kind)) if _is_pointer(kind) else value
                for value, kind in zip(values, arguments, strict=True)
            ]
            callee = context.declare_function(builder.module, description)
            status, result = context.call_conv.call_function(
                builder, callee, description.restype, arguments, values
            )
            parts = [
                builder.extract_value(result, n) if signature.returns_tuple else result
                for n in range(len(results))
            ]
            widened = (
                context.cast(builder, part, kind, _widest(kind))
                for part, kind in zip(parts, results, strict=True)
            )
            return status.is_error, list(widened)

        define_entry(self._entries, signature, call)

    def link(self) -> Any:
        module = llvm.parse_assembly(self._library.get_llvm_str())
        for helper in dict.fromkeys(self._library._linking_libraries):
            module.link_in(helper._get_module_for_linking(), preserve=True)
        module.link_in(llvm.parse_assembly(str(self._entries)))
        return module

    def _compile(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        flags = compiler.Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.nrt = False
        flags.boundscheck = True  # so that an index which is not proven safe can raise, and is refused
        flags.error_model = "numpy"  # division must not raise
        contexts = cpu_target.typing_context, self._context
        copy = self._compilable(function)
        return compiler.compile_extra(
            *contexts, copy, arguments, None, flags, {}, library=self._library
        ).fndesc

    def _compilable(self, function: Callable[..., Any]) -> Any:
        """Return a copy of `function` that calls compiled copies of its helpers."""
        scope = {name: self._stand_in(value, function) for name, value in used_globals(function).items()}
        scope["__name__"] = function.__module__
        cells = tuple(
            python_types.CellType(self._stand_in(cell.cell_contents, function))
            for cell in function.__closure__ or ()
        )
        code = function.__code__
        code = code.replace(co_argcount=code.co_argcount + code.co_kwonlyargcount, co_kwonlyargcount=0)
        defaults = None if function.__code__.co_kwonlyargcount else function.__defaults__
        return python_types.FunctionType(code, scope, function.__name__, defaults, cells)

    def _stand_in(self, value: Any, user: Callable[..., Any], modules: tuple[Any, ...] = ()) -> Any:
        if helper := own_function(value):
            if helper not in self._helpers:
                self._helpers[helper] = _jit(self._compilable(helper))
            return self._helpers[helper]
        if (members := own_members(value, user)) is not None and value not in modules:
            module = python_types.ModuleType(value.__name__)
            vars(module).update(
                {name: self._stand_in(each, user, (*modules, value)) for name, each in members.items()}
            )
            return module
        if isinstance(value, type) and issubclass(value, tuple) and hasattr(value, "_fields"):
            if value not in self._helpers:
                self._helpers[value] = _jit(_converting_constructor(value))
            return self._helpers[value]
        return value


def _converting_constructor(record: Any) -> Any:
    """To numba `Pair(0, 1)` and `Pair(0.5, 1)` differ in type, so one function could not return both."""
    hints = get_type_hints(record)
    forms = {float: "{} * 1.0", int: "{} + 0", bool: "{} != 0"}
    fields = ", ".join(forms.get(hints.get(name, object), "{}").format(name) for name in record._fields)
    scope = {"_record": record}
    exec(f"def _make({', '.join(record._fields)}): return _record({fields})", scope)
    scope["_make"].__defaults__ = tuple(record._field_defaults.values())
    return scope["_make"]


_jit = numba.njit(
    _nrt=False, error_model="numpy", boundscheck=True, no_cpython_wrapper=True, no_cfunc_wrapper=True
)


def _numba_type(parameter: Pin | Given, signature: Signature) -> Any:
    if parameter is Given.STATE:
        return _record_type(type(initial_state(signature.state)))
    if parameter is Given.PORT:
        assert signature.port
        return _record_type(signature.port)
    return _NUMBA_TYPES[parameter.type if isinstance(parameter, Pin) else parameter]


def _record_type(record: type[ctypes.Structure]) -> Any:
    return numba.from_dtype(np.dtype(record))


def _is_pointer(kind: Any) -> bool:
    return isinstance(kind, types.Record | CPointer)


def _widest(kind: Any) -> Any:
    return types.float64 if isinstance(kind, types.Float) else types.int64


def _result_types(signature: Signature, result: Any) -> list[Any]:
    if not signature.outputs:
        return []
    results = list(result) if signature.returns_tuple and isinstance(result, BaseTuple) else [result]
    are_numbers = all(isinstance(each, types.Float | types.Integer | types.Boolean) for each in results)
    is_tuple = isinstance(result, BaseTuple)
    if not are_numbers or len(results) != len(signature.outputs) or is_tuple != signature.returns_tuple:
        reason = f"returns {result}, not what its annotation says; let every path return that"
        raise refusal(signature.function, reason)
    return results

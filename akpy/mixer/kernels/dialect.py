"""Teaches numba the records and pointers of `akpy.mixer.layout`, and defines `@kernel`."""

import ctypes
import operator
from collections.abc import Callable
from typing import Any, TypeVar, get_args, get_origin

from llvmlite import ir
from numba.core import cgutils, compiler, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.cpu_options import FastMathOptions
from numba.core.imputils import lower_constant
from numba.core.registry import cpu_target
from numba.core.typeconv import Conversion
from numba.core.typing import templates
from numba.extending import (
    infer_getattr,
    lower_builtin,
    lower_cast,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    typeof_impl,
)

from akpy.mixer.layout import Null, Ptr, Record, f32, hints_of, i16, i32, stored_as, ulong
from akpy.mixer.native import begin_kernel, checks_bounds

F = TypeVar("F", bound=Callable[..., Any])

#: The code of all kernels so far, and how numba named and typed each.
LIBRARY = cpu_target.target_context.codegen().create_library("mixer")
LIBRARY._optimize_functions = lambda module: None  # the whole is optimised once, at the end
DESCRIPTIONS: dict[Callable[..., Any], Any] = {}

_BYTES = ir.IntType(8).as_pointer()


class Pointer(types.Type):
    """A pointer to `item`, which is a record, a scalar's annotation, or None for anything.

    With bounds checks, one to an array in a record has its `length`, until it is moved or passed on.
    """

    def __init__(self, item: Any, length: int | None = None) -> None:
        self.item, self.length = item, length
        super().__init__(f"Ptr[{stored_as(item).__name__ if item else 'any'}]{length or ''}")

    def can_convert_to(self, context: Any, other: Any) -> Any:
        if isinstance(other, Pointer):
            if other.length is None and self.item in (None, other.item):
                return Conversion.safe
            if other.item is None:
                return Conversion.unsafe
        return None

    def unify(self, context: Any, other: Any) -> Any:
        return Pointer(self.item) if isinstance(other, Pointer) and other.item in (None, self.item) else None


register_model(Pointer)(models.OpaqueModel)
typeof_impl.register(Null)(lambda value, context: Pointer(None))
lower_constant(Pointer)(lambda context, builder, kind, value: ir.Constant(_BYTES, None))
lower_cast(Pointer, Pointer)(lambda context, builder, source, target, value: value)

NUMBA_TYPES: dict[Any, Any] = {
    type(None): types.none,
    Any: Pointer(None),
    bool: types.boolean,
    int: types.int64,
    float: types.float64,
    f32: types.float32,
    i16: types.int16,
    i32: types.int32,
    ulong: types.ulong,
}


def numba_type(hint: Any) -> Any:
    if hint in NUMBA_TYPES:
        return NUMBA_TYPES[hint]
    return Pointer(get_args(hint)[0] if get_origin(hint) is Ptr else hint)


def signature_of(function: Callable[..., Any]) -> Any:
    *arguments, result = map(numba_type, hints_of(function).values())
    return result(*arguments)


def declare(name: Any, accepts: tuple[Any, ...], typer: Callable[..., Any], emit: Callable[..., Any]) -> None:
    """Give the function or operator `name` a meaning for arguments of the numba types `accepts`.

    `typer` maps the actual types to a signature, and `emit` has numba's lowering signature.
    """

    class Template(templates.AbstractTemplate):  # type: ignore[misc]
        key = staticmethod(name)

        def generic(self, arguments: Any, keywords: Any) -> Any:
            if len(arguments) == len(accepts) and all(map(fits, arguments, accepts)):
                return typer(*arguments)
            return None

    def fits(actual: Any, wanted: Any) -> bool:
        return wanted is types.Any or isinstance(actual, wanted)

    templates.infer_global(name, types.Function(Template))
    lower_builtin(name, *accepts)(emit)


def kernel(function: F) -> F:
    """Compile `function` into `LIBRARY`, for the types in its annotations. Only kernels can call it.

    `numba.njit` would optimise and assemble all callees again at each level of the call tree, which
    takes three times as long as doing it once.
    """
    begin_kernel()
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.no_rewrites = True
    flags.nrt = False
    flags.error_model = "numpy"  # division must not raise
    flags.fastmath = FastMathOptions({"contract", "nsz"})  # `nnan` would delete the checks for NaN
    signature = signature_of(function)
    contexts = cpu_target.typing_context, cpu_target.target_context
    with global_compiler_lock:
        result = compiler.compile_extra(
            *contexts, function, signature.args, signature.return_type, flags, {}, library=LIBRARY
        )
    DESCRIPTIONS[function] = result.fndesc
    accepts = (types.Any,) * len(signature.args)
    declare(
        function, accepts, lambda *_: signature, lambda _, builder, __, args: call(builder, function, args)
    )
    return function


def call(builder: Any, function: Callable[..., Any], arguments: Any) -> Any:
    """Emit a call of a kernel. Kernels cannot raise, so the status that numba returns is dropped."""
    context, description = cpu_target.target_context, DESCRIPTIONS[function]
    callee = context.declare_function(builder.module, description)
    result_type, argument_types = description.restype, description.argtypes
    return context.call_conv.call_function(builder, callee, result_type, argument_types, arguments)[1]


def primitive(emit: Callable[..., Any]) -> Callable[[F], F]:
    """Make a bodiless function stand for the instructions of `emit(builder, *arguments)`."""

    def decorate(stub: F) -> F:
        signature = signature_of(stub)

        def lower(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            result = emit(builder, *arguments)
            return context.get_dummy_value() if signature.return_type is types.none else result

        declare(stub, (types.Any,) * len(signature.args), lambda *_: signature, lower)
        return stub

    return decorate


def offset_by(builder: Any, pointer: Any, size: Any) -> Any:
    size = ir.IntType(64)(size) if isinstance(size, int) else size
    return builder.gep(pointer, [size], inbounds=True)


def _slot(context: Any, builder: Any, address: Any, kind: Any) -> Any:
    return builder.bitcast(address, context.get_data_type(kind).as_pointer())


# Fields.

_FIELD_TYPES: dict[type, dict[str, Any]] = {}


def _is_record(item: Any) -> bool:
    return isinstance(item, type) and issubclass(item, Record)


def _field_type(pointer: Pointer, name: str) -> Any:
    if not _is_record(pointer.item):
        return None
    if pointer.item not in _FIELD_TYPES:
        _FIELD_TYPES[pointer.item] = {key: numba_type(hint) for key, hint in hints_of(pointer.item).items()}
        for key, kind, *_ in pointer.item._fields_ if checks_bounds() else ():
            if issubclass(kind, ctypes.Array):
                _FIELD_TYPES[pointer.item][key] = Pointer(_FIELD_TYPES[pointer.item][key].item, kind._length_)
    return _FIELD_TYPES[pointer.item].get(name)


@infer_getattr
class _Fields(templates.AttributeTemplate):  # type: ignore[misc]
    key = Pointer

    def generic_resolve(self, pointer: Pointer, name: str) -> Any:
        return _field_type(pointer, name)


def _get_field(context: Any, builder: Any, pointer: Pointer, value: Any, name: str) -> Any:
    address = offset_by(builder, value, getattr(pointer.item, name).offset)
    if issubclass(dict(pointer.item._fields_)[name], Record | ctypes.Array):
        return address
    kind = _field_type(pointer, name)
    return context.unpack_value(builder, kind, _slot(context, builder, address, kind))


def _set_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    pointer, given = signature.args
    kind = _field_type(pointer, name)
    address = offset_by(builder, arguments[0], getattr(pointer.item, name).offset)
    value = context.cast(builder, arguments[1], given, kind)
    context.pack_value(builder, kind, value, _slot(context, builder, address, kind))


lower_getattr_generic(Pointer)(_get_field)
lower_setattr_generic(Pointer)(_set_field)


# Items, arithmetic and tests.


def _size_of(pointer: Pointer) -> Any:
    return ir.IntType(64)(ctypes.sizeof(stored_as(pointer.item)))


def _add(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    if length := signature.args[0].length:
        with builder.if_then(builder.icmp_unsigned(">=", arguments[1], ir.IntType(64)(length)), likely=False):
            trap = ir.FunctionType(ir.VoidType(), ())
            builder.call(builder.module.declare_intrinsic("llvm.trap", (), trap), ())
    return offset_by(builder, arguments[0], builder.mul(arguments[1], _size_of(signature.args[0])))


def _get_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    address = _add(context, builder, signature, arguments)
    if _is_record(signature.args[0].item):
        return address
    return builder.load(_slot(context, builder, address, signature.return_type))


def _set_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    address = _add(context, builder, signature, arguments)
    if _is_record(signature.args[0].item):
        cgutils.raw_memcpy(builder, address, arguments[2], _size_of(signature.args[0]), 1)
    else:
        builder.store(arguments[2], _slot(context, builder, address, signature.args[2]))
    return context.get_dummy_value()


def _declare_test(name: Any, operand_count: int, comparison: str) -> None:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        other = arguments[1] if operand_count == 2 else ir.Constant(_BYTES, None)
        return builder.icmp_unsigned(comparison, arguments[0], other)

    declare(name, (Pointer,) * operand_count, lambda *operands: types.boolean(*operands), emit)


def _declare_copy(stub: F) -> F:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _set_item(context, builder, signature, (arguments[0], ir.IntType(64)(0), arguments[1]))

    declare(stub, (Pointer, Pointer), lambda target, _: types.none(target, target), emit)
    return stub


_INDEXED = (Pointer, types.Integer)
declare(operator.add, _INDEXED, lambda p, _: Pointer(p.item)(p, types.int64), _add)
declare(operator.getitem, _INDEXED, lambda p, _: numba_type(p.item)(p, types.int64), _get_item)
declare(
    operator.setitem,
    (*_INDEXED, types.Any),
    lambda p, *_: types.none(p, types.int64, numba_type(p.item)),
    _set_item,
)
_declare_test(bool, 1, "!=")
_declare_test(operator.not_, 1, "==")
_declare_test(operator.eq, 2, "==")
_declare_test(operator.ne, 2, "!=")


@_declare_copy
def copy(target: Record, source: Record) -> None:
    """Overwrite one record with another of its kind."""

"""A vector of 16 floats, in portable LLVM instructions that fit AVX-512, AVX2 and NEON alike."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import models, register_model

from akpy.mixer.kernels.dialect import NUMBA_TYPES, declare, offset_by, primitive
from akpy.mixer.layout import Ptr, f32, i16
from akpy.mixer.state import LANES, WEIGHT_SCALE

#: Shuffles work on halves of a vector, which stay in registers where there are only 16 of 8 floats.
HALF = LANES // 2

_CACHE_LINE = 64  # bytes

_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_HALF_INTS = ir.VectorType(ir.IntType(32), HALF)
_HALF_FLOATS = ir.VectorType(ir.FloatType(), HALF)


class Vec:
    """Supports `+`, `-`, `*` and `/` with another vector."""

    def __add__(self, other: Vec) -> Vec: ...
    def __sub__(self, other: Vec) -> Vec: ...
    def __mul__(self, other: Vec) -> Vec: ...
    def __truediv__(self, other: Vec) -> Vec: ...


class Ints:
    """8 integers of 32 bits: the partial sums of `multiply_ints`."""


class _VecType(types.Type):
    pass


class _IntsType(types.Type):
    pass


NUMBA_TYPES[Ints] = _IntsType("Ints")
register_model(_IntsType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _HALF_INTS))
_VEC = NUMBA_TYPES[Vec] = _VecType("Vec")
register_model(_VecType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def _declare_arithmetic(instruction: str, *names: Any) -> None:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(*arguments, flags=("contract",))

    for name in names:
        declare(name, (_VecType, _VecType), lambda *_: _VEC(_VEC, _VEC), emit)


_declare_arithmetic("fadd", operator.add, operator.iadd)
_declare_arithmetic("fsub", operator.sub)
_declare_arithmetic("fmul", operator.mul, operator.imul)
_declare_arithmetic("fdiv", operator.truediv)


def _load(builder: Any, address: Any, kind: Any = _FLOATS) -> Any:
    return builder.load(builder.bitcast(address, kind.as_pointer()), align=1)


def _store(builder: Any, address: Any, value: Any) -> None:
    builder.store(value, builder.bitcast(address, value.type.as_pointer()), align=1)


def _shuffle(builder: Any, left: Any, right: Any, order: Sequence[int]) -> Any:
    return builder.shuffle_vector(left, right, ir.VectorType(ir.IntType(32), len(order))(list(order)))


def _splat(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_FLOATS(ir.Undefined), value, ir.IntType(32)(0))
    return _shuffle(builder, first, first, [0] * LANES)


def _load_ints(builder: Any, address: Any) -> Any:
    return builder.sitofp(_load(builder, address, ir.VectorType(ir.IntType(16), LANES)), _FLOATS)


# Pairs of shuffles that interleave two halves in runs of 1, 2 and 4 floats. All but the last stay
# within 128 bits, where shuffles are cheapest.
_SINGLES = ((0, 8, 1, 9, 4, 12, 5, 13), (2, 10, 3, 11, 6, 14, 7, 15))
_PAIRS = ((0, 1, 8, 9, 4, 5, 12, 13), (2, 3, 10, 11, 6, 7, 14, 15))
_QUADS = ((0, 1, 2, 3, 8, 9, 10, 11), (4, 5, 6, 7, 12, 13, 14, 15))


def _add_shuffles(builder: Any, left: Any, right: Any, orders: Sequence[Sequence[int]]) -> Any:
    first, second = (_shuffle(builder, left, right, order) for order in orders)
    if isinstance(left.type.element, ir.IntType):
        return builder.add(first, second)
    return builder.fadd(first, second, flags=("contract",))


def _sums(builder: Any, halves: Sequence[Any]) -> Any:
    """Add up each of 8 halves, into one half."""
    for orders in (_SINGLES, _PAIRS, _QUADS):
        pairs = zip(halves[::2], halves[1::2], strict=True)
        halves = [_add_shuffles(builder, left, right, orders) for left, right in pairs]
    return halves[0]


def _store_sums(builder: Any, address: Any, *vectors: Any) -> None:
    halves = [_add_shuffles(builder, v, v, (range(HALF), range(HALF, LANES))) for v in vectors]
    _store(builder, address, _sums(builder, halves))


def _multiply_ints(builder: Any, samples: Any, first_sample: Any, weights: Any, first_weight: Any) -> Any:
    # Counted in items, an offset becomes part of the load. In bytes it takes an instruction more.
    addresses = (
        builder.gep(builder.bitcast(address, ir.IntType(16).as_pointer()), [first], inbounds=True)
        for address, first in ((samples, first_sample), (weights, first_weight))
    )
    # LLVM knows this pattern as the one instruction that multiplies and adds pairs.
    narrow, wide = (ir.VectorType(ir.IntType(bits), LANES) for bits in (16, 32))
    products = builder.mul(*(builder.sext(_load(builder, address, narrow), wide) for address in addresses))
    return _add_shuffles(builder, products, products, (range(0, LANES, 2), range(1, LANES, 2)))


def _store_int_sums(builder: Any, address: Any, *halves: Any) -> None:
    sums = builder.sitofp(_sums(builder, halves), _HALF_FLOATS)
    _store(builder, address, builder.fmul(sums, _HALF_FLOATS([1 / (32768 * WEIGHT_SCALE)] * HALF)))


def _transpose(builder: Any, target: Any, target_stride: Any, source: Any, source_stride: Any) -> None:
    def row(address: Any, stride: Any, index: int) -> Any:
        return offset_by(builder, address, builder.mul(stride, stride.type(4 * index)))

    def mix(rows: list[Any], pairs: Sequence[tuple[int, int]], orders: Sequence[Sequence[int]]) -> list[Any]:
        return [
            _shuffle(builder, rows[left], rows[right], order) for left, right in pairs for order in orders
        ]

    # This costs no instruction. Without it LLVM picks the floats, one by one, out of the vectors last stored.
    builder.fence("acq_rel", "singlethread")
    rows = [_load(builder, row(source, source_stride, index), _HALF_FLOATS) for index in range(HALF)]
    rows = mix(rows, ((0, 1), (2, 3), (4, 5), (6, 7)), _SINGLES)
    rows = mix(rows, ((0, 2), (1, 3), (4, 6), (5, 7)), _PAIRS)
    rows = mix(rows, ((0, 4), (1, 5), (2, 6), (3, 7)), _QUADS)
    for index, column in enumerate(rows[::2] + rows[1::2]):
        _store(builder, row(target, target_stride, index), column)


def _prefetch(builder: Any, address: Any, size: Any) -> None:
    integer = ir.IntType(32)
    kind = ir.FunctionType(ir.VoidType(), [address.type, integer, integer, integer])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    for_reading, close_by, of_data = integer(0), integer(3), integer(1)
    with cgutils.for_range_slice(builder, size.type(0), size, size.type(_CACHE_LINE)) as (offset, _):
        builder.call(function, [builder.gep(address, [offset]), for_reading, close_by, of_data])


@primitive(_prefetch)
def prefetch(address: Any, size: int) -> None:
    """Start bringing `size` bytes into the cache. Any address is safe."""


@primitive(_load)
def load(source: Ptr[f32]) -> Vec:
    """Read 16 floats."""


@primitive(_load_ints)
def load_ints(source: Ptr[i16]) -> Vec:
    """Read 16 integers, unscaled."""


@primitive(_store)
def store(target: Ptr[f32], value: Vec) -> None:
    """Write 16 floats."""


@primitive(_splat)
def splat(value: f32) -> Vec:
    """Return `value` in every lane."""


@primitive(lambda builder: _FLOATS([float(lane + 1) for lane in range(LANES)]))
def counting() -> Vec:
    """Return 1, 2, ... 16."""


@primitive(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
def larger(a: Vec, b: Vec) -> Vec:
    """Return the larger of each pair of lanes, or that of `b` if either is NaN."""


@primitive(_store_sums)
def store_sums(target: Ptr[f32], a: Vec, b: Vec, c: Vec, d: Vec, e: Vec, f: Vec, g: Vec, h: Vec) -> None:
    """Write 8 floats: the sum of the lanes of each vector."""


@primitive(_multiply_ints)
def multiply_ints(samples: Ptr[i16], first_sample: int, weights: Ptr[i16], first_weight: int) -> Ints:
    """Multiply 16 samples by 16 weights."""


@primitive(_store_int_sums)
def store_int_sums(
    target: Ptr[f32], a: Ints, b: Ints, c: Ints, d: Ints, e: Ints, f: Ints, g: Ints, h: Ints
) -> None:
    """Write 8 floats: the sum of each argument, scaled back to the range of -1 to 1."""


@primitive(_transpose)
def transpose(target: Ptr[f32], target_stride: int, source: Ptr[f32], source_stride: int) -> None:
    """Copy a square of 8 by 8 floats, turning its rows into columns."""

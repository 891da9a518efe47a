"""Sixteen float32 values as one Numba value, for loops too short for the compiler to vectorise.

These are LLVM's portable vectors: it maps them to whatever registers the processor has. Numba's
cache does not notice a change here; touch the kernel's own file too.
"""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

LANES = 16
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INTEGERS = ir.VectorType(ir.IntType(32), LANES)


class _Lanes(types.Type):
    pass


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _FLOATS)


_lanes = _Lanes("lanes")


def aligned_zeros(shape: tuple[int, ...]) -> np.ndarray:
    """Float32, placed so that no load of whole lanes straddles two cache lines."""
    size = math.prod(shape)
    room = np.zeros(size + LANES, np.float32)
    start = -room.ctypes.data // room.itemsize % LANES
    return room[start : start + size].reshape(shape)


@intrinsic
def load(typing: Any, array: Any, start: Any) -> Any:
    """From a contiguous float32 array, by flat index."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, array, *arguments), align=4)

    return _lanes(array, types.intp), emit


@intrinsic
def store(typing: Any, array: Any, start: Any, values: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, array, *arguments[:2]), align=4)

    return types.void(array, types.intp, _lanes), emit


@intrinsic
def spread(typing: Any, value: Any) -> Any:
    """One value in every lane."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_FLOATS(None), arguments[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, _INTEGERS(None))

    return _lanes(types.float32), emit


@intrinsic
def multiply(typing: Any, first: Any, second: Any) -> Any:
    return _lanes(_lanes, _lanes), lambda _, builder, s, values: builder.fmul(*values)


@intrinsic
def multiply_add(typing: Any, first: Any, second: Any, addend: Any) -> Any:
    return _lanes(_lanes, _lanes, _lanes), lambda _, b, s, values: _call(b, "fmuladd", *values)


@intrinsic
def minimum(typing: Any, first: Any, second: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", *arguments), *arguments)

    return _lanes(_lanes, _lanes), emit


@intrinsic
def least(typing: Any, values: Any) -> Any:
    """The smallest of positive values, which sort like their bits."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bits = builder.bitcast(arguments[0], _INTEGERS)
        return builder.bitcast(_call(builder, "vector.reduce.smin", bits), ir.FloatType())

    return types.float32(_lanes), emit


@intrinsic
def at_most(typing: Any, values: Any, bars: Any) -> Any:
    """How many lanes are at or below the bar, and the first such lane (16 if none is)."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        mask = builder.bitcast(builder.fcmp_ordered("<=", *arguments), ir.IntType(LANES))
        found = builder.ctpop(mask), builder.cttz(mask, cgutils.false_bit)
        return cgutils.pack_array(builder, [builder.zext(n, ir.IntType(64)) for n in found])

    return types.UniTuple(types.int64, 2)(_lanes, _lanes), emit


@intrinsic
def exp(typing: Any, values: Any) -> Any:
    """To seven digits, for values between -87 and 88: a power of two times a short series."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        rest = arguments[0]
        twos = _call(builder, "rint", builder.fmul(rest, _every(1 / math.log(2))))
        for part in (355 / 512, math.log(2) - 355 / 512):  # the first product is exact
            rest = _call(builder, "fmuladd", twos, _every(-part), rest)
        series = _every(1 / math.factorial(6))
        for power in reversed(range(6)):
            series = _call(builder, "fmuladd", series, rest, _every(1 / math.factorial(power)))
        exponent = builder.shl(builder.fptosi(twos, _INTEGERS), _INTEGERS([23] * LANES))
        return builder.bitcast(builder.add(builder.bitcast(series, _INTEGERS), exponent), _FLOATS)

    return _lanes(_lanes), emit


def _every(value: float) -> Any:
    return _FLOATS([value] * LANES)


def _address(context: Any, builder: Any, kind: Any, array: Any, start: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [start]), _FLOATS.as_pointer())


def _call(builder: Any, name: str, *values: Any) -> Any:
    kind = values[0].type
    result = kind.element if "reduce" in name else kind
    function = cgutils.get_or_insert_function(
        builder.module,
        ir.FunctionType(result, [kind] * len(values)),
        f"llvm.{name}.v{LANES}{kind.element.intrinsic_name}",
    )
    return builder.call(function, values)

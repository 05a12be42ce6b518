"""Wraps a node's function in the entry that graphs call.

An entry takes the instance, the number that reports a fault, the function's parameters, and a buffer
for each signal output. It returns the other outputs. It runs the loop over frames, draws random
numbers, and contains a result that is not finite: all outputs are then zero, and the state starts again.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir

from akpy.graph.compiler.machine import IR_TYPES, header_offset, symbol_of
from akpy.graph.draws import GOLDEN, MIX_ROUNDS, SHARE
from akpy.graph.pins import Given, Pin
from akpy.graph.plan import initial_state
from akpy.graph.signatures import Signature
from akpy.model.graphs import STEP_FRAMES, Type

#: Called where the function has raised. Nodes from which the optimiser cannot remove it are refused.
RAISES = "akpy_raises"

#: Emits a call of the function, and gives whether it raised and its results, as doubles or integers.
Body = Callable[[Any, list[Any]], tuple[Any, list[Any]]]

#: The built-in nodes whose state is one word, and much cheaper to work out than their outputs. It is run
#: ahead in a loop of its own, after which no frame waits for another, and they can share vectors.
_RUN_AHEAD = frozenset({"oscillator"})

_BIT, _BYTE, _WHOLE = ir.IntType(1), ir.IntType(8), ir.IntType(64)
_DOUBLE, _SAMPLE, _POINTER = ir.DoubleType(), ir.FloatType(), _BYTE.as_pointer()
_TYPES = {"i1": _BIT, "i64": _WHOLE, "double": _DOUBLE, "ptr": _POINTER}


def define_entry(module: Any, signature: Signature, body: Body) -> None:
    _Entry(module, signature, body).define()


class _Entry:
    def __init__(self, module: Any, signature: Signature, body: Body) -> None:
        self._module, self._signature, self._body = module, signature, body
        self._signals = [pin for pin in signature.outputs if pin.type is Type.SIGNAL]
        self._controls = [pin for pin in signature.outputs if pin.type is not Type.SIGNAL]
        kinds = [each.type if isinstance(each, Pin) else each for each in signature.parameters]
        arguments = [
            _POINTER,
            _WHOLE,
            *(_TYPES[IR_TYPES[kind]] for kind in kinds),
            *[_POINTER] * len(self._signals),
        ]
        self._result = ir.LiteralStructType([_TYPES[IR_TYPES[pin.type]] for pin in self._controls])
        function = ir.Function(module, ir.FunctionType(self._result, arguments), symbol_of(signature))
        function.attributes.add("nounwind")
        self._instance, self._fault, *rest = function.args
        self._arguments, self._buffers = rest[: len(kinds)], rest[len(kinds) :]
        self._state = self._arguments[kinds.index(Given.STATE)] if Given.STATE in kinds else None
        for pointer in (*self._buffers, *([self._state] if self._state else [])):
            pointer.add_attribute("noalias")
        self._builder = ir.IRBuilder(function.append_basic_block())

    def define(self) -> None:
        builder = self._builder
        is_finite, values = self._loop() if self._signature.runs_per_frame else self._call(_WHOLE(0))
        with builder.if_then(builder.not_(is_finite), likely=False):
            self._contain()
            builder.ret(self._result(None))
        result = self._result(None)
        for number, pin in enumerate(self._controls):
            result = builder.insert_value(result, values[pin], number)
        builder.ret(result)

    def _loop(self) -> tuple[Any, dict[Pin, Any]]:
        builder, signature = self._builder, self._signature
        runs_ahead = signature.is_built_in and signature.name in _RUN_AHEAD
        states = self._run_ahead() if runs_ahead else None
        before, loop = builder.block, builder.append_basic_block()
        builder.branch(loop)
        builder.position_at_end(loop)
        frame, was_finite = builder.phi(_WHOLE), builder.phi(_BIT)
        fired = {pin: builder.phi(_WHOLE) for pin in self._controls if pin.type is Type.TRIGGER}
        is_finite, values = self._call(frame, states and builder.gep(states, [frame]))
        is_finite, following = builder.and_(is_finite, was_finite), builder.add(frame, _WHOLE(1))
        for pin, buffer in zip(self._signals, self._buffers, strict=True):
            builder.store(values[pin], self._sample(buffer, frame))
        for pin, earlier in fired.items():
            now = builder.select(self._is_set(values[pin]), following, _WHOLE(0))
            values[pin] = builder.select(self._is_set(earlier), earlier, now)
        carried = [(frame, _WHOLE(0), following), (was_finite, _BIT(1), is_finite)]
        for phi, first, later in (*carried, *((phi, _WHOLE(0), values[pin]) for pin, phi in fired.items())):
            phi.add_incoming(first, before)
            phi.add_incoming(later, builder.block)
        after = builder.append_basic_block()
        builder.cbranch(builder.icmp_unsigned("<", following, _WHOLE(STEP_FRAMES)), loop, after)
        builder.position_at_end(after)
        return is_finite, values

    def _run_ahead(self) -> Any:
        """Take the state through the step, and return an array of what it was before each frame."""
        builder = self._builder
        states = builder.alloca(_WHOLE, _WHOLE(STEP_FRAMES))
        before, loop, after = builder.block, builder.append_basic_block(), builder.append_basic_block()
        builder.branch(loop)
        builder.position_at_end(loop)
        frame = builder.phi(_WHOLE)
        state = builder.load(builder.bitcast(self._state, _WHOLE.as_pointer()))
        builder.store(state, builder.gep(states, [frame]))
        self._call(frame)
        following = builder.add(frame, _WHOLE(1))
        frame.add_incoming(_WHOLE(0), before)
        frame.add_incoming(following, builder.block)
        builder.cbranch(builder.icmp_unsigned("<", following, _WHOLE(STEP_FRAMES)), loop, after)
        builder.position_at_end(after)
        return states

    def _call(self, frame: Any, state: Any = None) -> tuple[Any, dict[Pin, Any]]:
        """`state` stands in for the node's own."""
        builder, signature = self._builder, self._signature
        state = builder.bitcast(state, _POINTER) if state else self._state
        arguments = [state if each is self._state else each for each in self._arguments]
        given = zip(signature.parameters, arguments, strict=True)
        has_raised, results = self._body(builder, [self._argument(*each, frame) for each in given])
        with builder.if_then(has_raised, likely=False):
            builder.call(self._declared(RAISES, ir.VoidType()), [])
        is_finite, values = _BIT(1), {}
        for pin, result in zip(signature.outputs, results, strict=True):
            values[pin] = value = self._converted(result, pin.type)
            checked = value if pin.type is Type.SIGNAL else result
            if checked.type != _WHOLE:
                fabs = self._declared(f"llvm.fabs.{checked.type.intrinsic_name}", checked.type, checked.type)
                is_small = builder.fcmp_ordered(
                    "<", builder.call(fabs, [checked]), checked.type(float("inf"))
                )
                is_finite = builder.and_(is_finite, is_small)
        return is_finite, values

    def _argument(self, parameter: Pin | Given, value: Any, frame: Any) -> Any:
        builder = self._builder
        if parameter is Given.FRAME:
            return frame
        if parameter is Given.RANDOM:
            return self._draw(value, frame)
        if isinstance(parameter, Pin) and parameter.type is Type.SIGNAL:
            return builder.fpext(builder.load(self._sample(value, frame)), _DOUBLE)
        if isinstance(parameter, Pin) and parameter.type is Type.TRIGGER and self._signature.runs_per_frame:
            return builder.zext(builder.icmp_unsigned("==", value, builder.add(frame, _WHOLE(1))), _WHOLE)
        return value

    def _converted(self, result: Any, kind: Type | None) -> Any:
        builder, is_whole = self._builder, result.type == _WHOLE
        if kind in (Type.NUMBER, Type.SIGNAL):
            number = builder.sitofp(result, _DOUBLE) if is_whole else result
            return builder.fptrunc(number, _SAMPLE) if kind is Type.SIGNAL else number
        if kind is Type.BOOLEAN:
            return self._is_set(result) if is_whole else builder.fcmp_ordered("!=", result, _DOUBLE(0))
        if not is_whole:
            result = builder.call(self._declared("llvm.fptosi.sat.i64.f64", _WHOLE, _DOUBLE), [result])
        if kind is Type.TRIGGER:
            for name, limit in (("smax", 0), ("smin", STEP_FRAMES)):
                bound = self._declared(f"llvm.{name}.i64", _WHOLE, _WHOLE, _WHOLE)
                result = builder.call(bound, [result, _WHOLE(limit)])
        return result

    def _draw(self, salt: Any, frame: Any) -> Any:
        """SplitMix64 at the frame's count, in a stream of the seed and the salt."""
        builder = self._builder
        stream = self._mixed(builder.xor(builder.load(self._header("seed")), salt))
        count = builder.add(builder.mul(builder.load(self._header("steps")), _WHOLE(STEP_FRAMES)), frame)
        bits = self._mixed(builder.add(stream, builder.mul(count, _WHOLE(GOLDEN))))
        return builder.fmul(builder.sitofp(builder.lshr(bits, _WHOLE(11)), _DOUBLE), _DOUBLE(SHARE))

    def _mixed(self, value: Any) -> Any:
        builder = self._builder
        for shift, factor in MIX_ROUNDS:
            value = builder.mul(builder.xor(value, builder.lshr(value, _WHOLE(shift))), _WHOLE(factor))
        return value

    def _contain(self) -> None:
        builder, fault = self._builder, self._header("fault")
        earlier = builder.load(fault)
        builder.store(builder.select(self._is_set(earlier), earlier, self._fault), fault)
        if self._state:
            content = bytearray(initial_state(self._signature.state))
            self._fill(self._state, ir.ArrayType(_BYTE, len(content))(content))
        for buffer in self._buffers:
            size = _WHOLE(4 * STEP_FRAMES)
            memset = self._module.declare_intrinsic("llvm.memset", [_POINTER, _WHOLE])
            builder.call(memset, [buffer, _BYTE(0), size, _BIT(0)])

    def _fill(self, pointer: Any, content: Any) -> None:
        self._builder.store(content, self._builder.bitcast(pointer, content.type.as_pointer()))

    def _header(self, field: str) -> Any:
        address = self._builder.gep(self._instance, [_WHOLE(header_offset(field))])
        return self._builder.bitcast(address, _WHOLE.as_pointer())

    def _sample(self, buffer: Any, frame: Any) -> Any:
        return self._builder.gep(self._builder.bitcast(buffer, _SAMPLE.as_pointer()), [frame], inbounds=True)

    def _is_set(self, value: Any) -> Any:
        return self._builder.icmp_unsigned("!=", value, _WHOLE(0))

    def _declared(self, name: str, result: Any, *arguments: Any) -> Any:
        known = self._module.globals.get(name)
        return known or ir.Function(self._module, ir.FunctionType(result, arguments), name)

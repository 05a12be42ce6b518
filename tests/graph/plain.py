"""Steps an instance by calling its nodes' Python functions. It defines what compiled code must do."""

import ctypes
import math
from typing import Any

from akpy.graph.draws import GOLDEN, MIX_ROUNDS, SHARE, salt_of
from akpy.graph.pins import Given, Pin
from akpy.graph.plan import (
    STORED,
    Call,
    Operand,
    Plan,
    Result,
    Samples,
    Slot,
    initial_state,
    point_table,
    python_value,
)
from akpy.mixer.ports import GraphHeader
from akpy.model.graphs import STEP_FRAMES, Constant, Type
from akpy.model.ids import get_id

_MASK = 2**64 - 1


def evaluate(plan: Plan, memory: Any) -> dict[Result, Any]:
    """Take one step of the instance in the buffer `memory`, and return every call's outputs."""
    return _Step(plan, memory).run()


def draw(seed: int, salt: int, count: int) -> float:
    return (_mixed(_mixed(seed ^ salt) + count * GOLDEN) >> 11) * SHARE


def _mixed(value: int) -> int:
    value &= _MASK
    for shift, factor in MIX_ROUNDS:
        value = (value ^ value >> shift) * factor & _MASK
    return value


def _stored(result: Any, kind: Type | None) -> Any:
    """Return a function's result as its pin holds it, or raise if it is not finite."""
    if kind is Type.SIGNAL:
        result = ctypes.c_float(result).value
    if not math.isfinite(result):
        raise FloatingPointError
    if kind is Type.TRIGGER:
        return min(max(int(result), 0), STEP_FRAMES)
    if kind is Type.INTEGER:
        whole = min(max(int(result), -(2**63)), 2**63 - 1) if isinstance(result, float) else int(result)
        return ctypes.c_int64(whole).value
    return python_value(result, kind)


class _Step:
    def __init__(self, plan: Plan, memory: Any) -> None:
        self._plan, self._memory = plan, memory
        self._header = GraphHeader.from_buffer(memory)
        self._results: dict[Result, Any] = {}

    def run(self) -> dict[Result, Any]:
        for number, call in enumerate(self._plan.calls):
            outputs = {name: Samples.from_buffer(self._memory, at) for name, at in call.buffers.items()}
            if not (call.is_skipped_when_virtual and self._header.is_virtual):
                try:
                    self._call(call, outputs)
                except (ArithmeticError, ValueError):  # where compiled code gets NaN or infinity
                    self._contain(call, outputs)
            self._results.update({Result(number, name): value for name, value in outputs.items()})
        for slot, value in [(slot, self._operand(each, slot.type)) for slot, each in self._plan.stores]:
            STORED[slot.type].from_buffer(self._memory, slot.offset).value = value
        self._header.steps += 1
        return self._results

    def _operand(self, operand: Operand, wanted: Type | None) -> Any:
        if isinstance(operand, Slot) and wanted is Type.SIGNAL:
            return Samples.from_buffer(self._memory, operand.offset)
        if isinstance(operand, Slot):
            value = STORED[operand.type].from_buffer(self._memory, operand.offset).value
        else:
            value = operand.value if isinstance(operand, Constant) else self._results[operand]
        return value if wanted is Type.SIGNAL else python_value(value, wanted)

    def _call(self, call: Call, outputs: dict[str, Any]) -> None:
        signature, code = call.signature, call.signature.function.__code__
        inputs = {
            pin: self._operand(each, pin.type)
            for pin, each in zip(signature.inputs, call.arguments, strict=True)
        }
        names = code.co_varnames[: len(signature.parameters)]
        for frame in range(STEP_FRAMES if signature.runs_per_frame else 1):
            values = [
                self._input(call, each, inputs[each], frame)
                if isinstance(each, Pin)
                else self._given(call, n, frame)
                for n, each in enumerate(signature.parameters)
            ]
            keywords = dict(zip(names[code.co_argcount :], values[code.co_argcount :], strict=True))
            result = signature.function(*values[: code.co_argcount], **keywords)
            for pin, each in zip(
                signature.outputs, result if signature.returns_tuple else [result], strict=False
            ):
                value = _stored(each, pin.type)
                if pin.type is Type.SIGNAL:
                    outputs[pin.name][frame] = value
                elif pin.type is Type.TRIGGER and signature.runs_per_frame:
                    outputs[pin.name] = outputs.get(pin.name) or (frame + 1 if value else 0)
                else:
                    outputs[pin.name] = value

    def _input(self, call: Call, pin: Pin, value: Any, frame: int) -> Any:
        if pin.type is Type.TRIGGER and call.signature.runs_per_frame:
            return int(value == frame + 1)
        return value[frame] if pin.type is Type.SIGNAL else value

    def _given(self, call: Call, position: int, frame: int) -> Any:
        header, signature = self._header, call.signature
        match signature.parameters[position]:
            case Given.STATE:
                return type(initial_state(signature.state)).from_buffer(self._memory, call.state)
            case Given.PORT if signature.port:
                return signature.port.from_buffer(self._memory, call.port)
            case Given.TIME_STEP:
                seconds = 1.0 / header.sample_rate * (1.0 if call.node.real_time else header.time_scale)
                return seconds if signature.runs_per_frame else seconds * STEP_FRAMES
            case Given.RANDOM:
                return draw(
                    header.seed, salt_of(call.node.name, position), header.steps * STEP_FRAMES + frame
                )
            case Given.POINTS:
                return point_table(call.node)
            case Given.NAME_ID:
                return get_id(call.node.subject[0])
        return frame

    def _contain(self, call: Call, outputs: dict[str, Any]) -> None:
        self._header.fault = self._header.fault or call.index + 1
        if call.signature.state:
            content = bytes(initial_state(call.signature.state))
            memoryview(self._memory).cast("B")[call.state : call.state + len(content)] = content
        for pin in call.signature.outputs:
            if pin.type is Type.SIGNAL:
                outputs[pin.name][:] = [0.0] * STEP_FRAMES
            else:
                outputs[pin.name] = python_value(0, pin.type)

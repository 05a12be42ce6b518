"""Writes a plan as LLVM text. Building it with llvmlite's objects would take longer than compiling it."""

import struct
from collections.abc import Mapping

from akpy.graph.compiler.inline import CAN_FAULT, instructions_of, is_inline
from akpy.graph.compiler.machine import IR_TYPES, header_offset
from akpy.graph.draws import salt_of
from akpy.graph.pins import Given, Pin
from akpy.graph.plan import Call, Operand, Plan, Result, Slot, point_table
from akpy.graph.recording import LEADING_COLUMNS, Ring, columns_of
from akpy.graph.signatures import Signature
from akpy.model.graphs import STEP_FRAMES, Constant, Type
from akpy.model.ids import get_id

#: The address of each node's entry.
Entries = Mapping[Signature, int]

_FAULT = f"""
define internal void @fault(ptr %instance, i64 %node) cold noinline nounwind {{
  %at = getelementptr i8, ptr %instance, i64 {header_offset("fault")}
  %earlier = load i64, ptr %at
  %is_first = icmp eq i64 %earlier, 0
  %first = select i1 %is_first, i64 %node, i64 %earlier
  store i64 %first, ptr %at
  ret void
}}
"""

_PEAK = f"""
define internal double @peak(ptr %samples) noinline nounwind {{
start:
  br label %loop
loop:
  %frame = phi i64 [0, %start], [%next, %loop]
  %before = phi float [0.0, %start], [%peak, %loop]
  %at = getelementptr float, ptr %samples, i64 %frame
  %sample = load float, ptr %at
  %size = call float @llvm.fabs.f32(float %sample)
  %is_higher = fcmp ogt float %size, %before
  %peak = select i1 %is_higher, float %size, float %before
  %next = add i64 %frame, 1
  %goes_on = icmp ult i64 %next, {STEP_FRAMES}
  br i1 %goes_on, label %loop, label %end
end:
  %wide = fpext float %peak to double
  ret double %wide
}}
"""

_DECLARATIONS = """
declare double @llvm.fabs.f64(double)
declare float @llvm.fabs.f32(float)
!0 = !{!"branch_weights", i32 2000, i32 1}
"""


def release_text(plan: Plan, entries: Entries) -> str:
    """Define `void step(instance)`."""
    function = _Function(plan, entries, "@step(ptr %instance)")
    for number in range(len(plan.calls)):
        function.call(number)
    function.finish_step()
    return _module(plan, function.text())


def debug_text(plan: Plan, entries: Entries, release: int) -> str:
    """Define a `step` that also writes a row of the recording. Without one that fits, it is `release`."""
    function, columns = _Function(plan, entries, "@step(ptr %instance)"), columns_of(plan)
    emit, value, width = function.emit, function.value, LEADING_COLUMNS + len(columns)

    def ring_field(name: str) -> str:
        return function.address(getattr(Ring, name).offset, ring)

    ring = function.header("recording", "ptr")
    function.branch(value(f"icmp ne ptr {ring}, null"), "has_ring", "unrecorded")
    fits = value(f"icmp eq i64 {value('load i64, ptr ' + ring_field('width'))}, {width}")
    function.branch(fits, "fits", "unrecorded")
    counter = ring_field("written")
    written, rows = value(f"load i64, ptr {counter}"), value(f"load ptr, ptr {ring_field('rows')}")
    slot = value(f"urem i64 {written}, {value('load i64, ptr ' + ring_field('slots'))}")
    row = value(f"getelementptr [{width} x i64], ptr {rows}, i64 {slot}")
    # A reader must not see this row's values before the count that declared its slot stale.
    emit("fence release")
    for column, field in enumerate(("tag", "steps")):
        emit(f"store i64 {function.header(field, 'i64')}, ptr {function.address(8 * column, row)}")
    for number, call in enumerate(plan.calls):
        function.call(number)
        for pin in call.signature.outputs:
            result = Result(number, pin.name)
            function.record(result, function.address(8 * columns[result], row))
    function.finish_step()
    emit(f"store atomic i64 {value(f'add i64 {written}, 1')}, ptr {counter} release, align 8")
    emit("ret void\nunrecorded:")
    emit(f"call void inttoptr (i64 {release} to ptr)(ptr %instance)")
    return _module(plan, function.text() + _PEAK)


def timing_text(plan: Plan, entries: Entries) -> str:
    """Define `void repeat_N(instance, row, count)`, which repeats call N with the inputs in a row."""
    columns, texts = columns_of(plan), []
    for number, call in enumerate(plan.calls):
        function = _Function(plan, entries, f"@repeat_{number}(ptr %instance, ptr %row, i64 %count)")
        function.emit("br label %loop\nloop:\n%left = phi i64 [%count, %start], [%fewer, %again]")
        for each in call.arguments:
            if isinstance(each, Result):
                function.recall(each, function.address(8 * columns[each], "%row"))
        function.call(number)
        for pin in call.signature.outputs:
            if pin.type is not Type.SIGNAL:
                result = Result(number, pin.name)
                function.record(result, function.address(8 * columns[result], "%row"))
        function.emit("br label %again\nagain:\n%fewer = sub i64 %left, 1")
        function.emit(f"br i1 {function.value('icmp sgt i64 %fewer, 0')}, label %loop, label %end\nend:")
        texts.append(function.text())
    return _module(plan, "".join(texts))


def _module(plan: Plan, functions: str) -> str:
    tables = []
    for number, call in enumerate(plan.calls):
        if call.node.points:
            items = [f"double {_literal(each, Type.NUMBER)}" for each in point_table(call.node)]
            tables.append(
                f"@points{number} = private constant [{len(items)} x double] [{', '.join(items)}]\n"
            )
    return "".join(tables) + functions + _FAULT + _DECLARATIONS


def _literal(value: float, kind: Type | None) -> str:
    if kind is Type.NUMBER:
        return "0x" + struct.pack(">d", value).hex()
    return str(bool(value)).lower() if kind is Type.BOOLEAN else str(int(value))


class _Function:
    def __init__(self, plan: Plan, entries: Entries, head: str) -> None:
        self._plan, self._entries = plan, entries
        self._lines = [f"define void {head} nounwind {{", "start:"]
        self._results: dict[Result, str] = {}
        real = self.value(f"fdiv double 1.0, {self.header('sample_rate', 'double')}")
        scaled = self.value(f"fmul double {real}, {self.header('time_scale', 'double')}")
        #: By whether the node keeps real time, and whether it runs for every frame.
        self._time_steps = {(True, True): real, (False, True): scaled}
        for is_real, frame in ((True, real), (False, scaled)):
            self._time_steps[is_real, False] = self.value(f"fmul double {frame}, {STEP_FRAMES}.0")

    def text(self) -> str:
        return "\n".join(self._lines) + "\nret void\n}\n"

    def emit(self, line: str) -> None:
        self._lines.append(line)

    def value(self, instruction: str) -> str:
        name = f"%v{len(self._lines)}"
        self.emit(f"{name} = {instruction}")
        return name

    def branch(self, condition: str, then: str, otherwise: str) -> None:
        self.emit(f"br i1 {condition}, label %{then}, label %{otherwise}, !prof !0\n{then}:")

    def address(self, offset: int, base: str = "%instance") -> str:
        return self.value(f"getelementptr inbounds i8, ptr {base}, i64 {offset}")

    def header(self, field: str, kind: str) -> str:
        return self.value(f"load {kind}, ptr {self.address(header_offset(field))}")

    def call(self, number: int) -> None:
        call = self._plan.calls[number]
        pins = zip(call.signature.inputs, call.arguments, strict=True)
        inputs = [self._operand(operand, pin.type) for pin, operand in pins]
        if is_inline(call.signature):
            self._results[Result(number, call.signature.outputs[0].name)] = self._inline(number, inputs)
        elif call.is_skipped_when_virtual:
            is_real = self.value(f"icmp eq i8 {self.header('is_virtual', 'i8')}, 0")
            self.branch(is_real, f"real{number}", f"past{number}")
            self._call_entry(number, inputs)
            self.emit(f"br label %past{number}\npast{number}:")
        else:
            self._call_entry(number, inputs)

    def finish_step(self) -> None:
        # All are read before any is written, as one of them may be another's source.
        values = [self._operand(operand, slot.type) for slot, operand in self._plan.stores]
        for (slot, _), value in zip(self._plan.stores, values, strict=True):
            kind = IR_TYPES[slot.type]
            if slot.type is Type.BOOLEAN:
                kind, value = "i8", self.value(f"zext i1 {value} to i8")
            self.emit(f"store {kind} {value}, ptr {self.address(slot.offset)}")
        steps = self.value(f"add i64 {self.header('steps', 'i64')}, 1")
        self.emit(f"store i64 {steps}, ptr {self.address(header_offset('steps'))}")

    def record(self, result: Result, address: str) -> None:
        kind = self._plan.type_of(result)
        value = self._operand(result, kind)
        if kind is Type.SIGNAL:
            kind, value = Type.NUMBER, self.value(f"call double @peak(ptr {value})")
        elif kind is Type.BOOLEAN:
            kind, value = Type.INTEGER, self.value(f"zext i1 {value} to i64")
        self.emit(f"store volatile {IR_TYPES[kind]} {value}, ptr {address}")

    def recall(self, result: Result, address: str) -> None:
        kind = self._plan.type_of(result)
        if kind is Type.BOOLEAN:
            self._results[result] = self.value(
                f"trunc i64 {self.value(f'load volatile i64, ptr {address}')} to i1"
            )
        elif kind is not Type.SIGNAL:
            self._results[result] = self.value(f"load volatile {IR_TYPES[kind]}, ptr {address}")

    def _operand(self, operand: Operand, wanted: Type | None) -> str:
        if isinstance(operand, Constant):
            return _literal(operand.value, wanted)
        kind = self._plan.type_of(operand)
        if isinstance(operand, Slot):
            value = self._load(operand)
        elif kind is Type.SIGNAL:
            value = self.address(self._plan.calls[operand.call].buffers[operand.pin])
        else:
            value = self._results[operand]
        if kind is wanted:
            return value
        return self.value(
            f"sitofp i64 {value} to double" if wanted is Type.NUMBER else f"icmp ne i64 {value}, 0"
        )

    def _load(self, slot: Slot) -> str:
        address = self.address(slot.offset)
        if slot.type is Type.BOOLEAN:
            return self.value(f"icmp ne i8 {self.value(f'load i8, ptr {address}')}, 0")
        return (
            address if slot.type is Type.SIGNAL else self.value(f"load {IR_TYPES[slot.type]}, ptr {address}")
        )

    def _inline(self, number: int, inputs: list[str]) -> str:
        call = self._plan.calls[number]
        kind, last = IR_TYPES[call.signature.inputs[-1].type], ""
        for instruction in instructions_of(call.signature):
            last = self.value(instruction.format(*inputs, type=kind, last=last))
        if call.signature.name not in CAN_FAULT or kind != "double":
            return last
        # A branch, unlike a select, does not hold up the nodes that wait for this one.
        size = self.value(f"call double @llvm.fabs.f64(double {last})")
        is_finite = self.value(f"fcmp olt double {size}, 0x7FF0000000000000")
        self.branch(is_finite, f"good{number}", f"bad{number}")
        self.emit(f"br label %past{number}\nbad{number}:")
        self.emit(f"call void @fault(ptr %instance, i64 {call.index + 1})")
        self.emit(f"br label %past{number}\npast{number}:")
        return self.value(f"phi double [{last}, %good{number}], [0.0, %bad{number}]")

    def _call_entry(self, number: int, inputs: list[str]) -> None:
        call = self._plan.calls[number]
        signature, remaining = call.signature, iter(inputs)
        arguments = ["ptr %instance", f"i64 {call.index + 1}"]
        for position, each in enumerate(signature.parameters):
            if isinstance(each, Pin):
                arguments.append(f"{IR_TYPES[each.type]} {next(remaining)}")
            else:
                arguments.append(f"{IR_TYPES[each]} {self._given(each, call, number, position)}")
        arguments += [f"ptr {self.address(offset)}" for offset in call.buffers.values()]
        controls = [pin for pin in signature.outputs if pin.type is not Type.SIGNAL]
        kind = "{" + ", ".join(IR_TYPES[pin.type] for pin in controls) + "}"
        entry = f"inttoptr (i64 {self._entries[signature]} to ptr)"
        results = self.value(f"call {kind} {entry}({', '.join(arguments)})")
        for position, pin in enumerate(controls):
            self._results[Result(number, pin.name)] = self.value(f"extractvalue {kind} {results}, {position}")

    def _given(self, given: Given, call: Call, number: int, position: int) -> str:
        match given:
            case Given.STATE:
                return self.address(call.state)
            case Given.PORT:
                return self.address(call.port)
            case Given.TIME_STEP:
                return self._time_steps[call.node.real_time, call.signature.runs_per_frame]
            case Given.RANDOM:
                return str(salt_of(call.node.name, position))
            case Given.POINTS:
                return f"@points{number}"
            case Given.NAME_ID:
                return str(get_id(call.node.subject[0]))
        return "undef"

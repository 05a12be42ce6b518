"""The names and types on which graphs and the entries of nodes agree, and the assembler of graphs."""

import functools
import threading
from typing import Any

import llvmlite.binding as llvm

from akpy.graph.pins import Given
from akpy.graph.signatures import Signature
from akpy.mixer.ports import GraphHeader
from akpy.model.graphs import Type
from akpy.native.linking import MachineCode
from akpy.native.processors import processor, target_machine

#: How an entry takes each parameter. For a random draw it takes the salt, and it counts frames itself.
IR_TYPES: dict[Type | Given | None, str] = {
    Type.NUMBER: "double",
    Type.INTEGER: "i64",
    Type.BOOLEAN: "i1",
    Type.TRIGGER: "i64",
    Type.SIGNAL: "ptr",
    Given.STATE: "ptr",
    Given.PORT: "ptr",
    Given.TIME_STEP: "double",
    Given.RANDOM: "i64",
    Given.FRAME: "i64",
    Given.POINTS: "ptr",
    Given.NAME_ID: "i64",
}

_lock = threading.Lock()


def symbol_of(signature: Signature) -> str:
    pins = "".join(pin.type.value[0] for pin in (*signature.inputs, *signature.outputs) if pin.type)
    return f"akpy_node_{signature.name.encode('punycode').decode().replace('-', '_')}{pins}"


def header_offset(field: str) -> int:
    return int(getattr(GraphHeader, field).offset)


def assemble(text: str) -> MachineCode:
    """Compile LLVM text as it stands."""
    with _lock:
        machine = _shared_machine()
        # A context keeps every constant that it has seen, so each graph gets its own.
        with llvm.create_context() as context, llvm.parse_assembly(text, context) as module:
            module.triple, module.data_layout = machine.triple, str(machine.target_data)
            code = machine.emit_object(module)
    return MachineCode(code)


@functools.cache
def _shared_machine() -> Any:
    return target_machine(processor())

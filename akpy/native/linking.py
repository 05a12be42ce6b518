"""Loads machine code, and says what it may call."""

from typing import Any

import llvmlite.binding as llvm

from akpy.model.errors import AkError
from akpy.native.processors import processor, target_machine


class MachineCode:
    """An object file in executable memory, which is freed with this object."""

    def __init__(self, code: bytes) -> None:
        try:
            llvm.check_jit_execution()
        except OSError:
            raise AkError(
                "the system does not let this program load akpy's machine code. On macOS, sign it with the "
                "entitlement com.apple.security.cs.allow-unsigned-executable-memory; under SELinux, "
                "allow it execmem."
            ) from None
        self._linker = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine(processor()))
        self._linker.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._linker.finalize_object()

    def address(self, symbol: str) -> int:
        return int(self._linker.get_function_address(symbol))

    def keep_for_ever(self) -> None:
        self._linker.detach()


def foreign_calls(module: Any) -> set[str]:
    """Return all that an LLVM module uses and does not define, but for LLVM's own intrinsics."""
    values = (*module.functions, *module.global_variables)
    return {value.name for value in values if value.is_declaration and not value.name.startswith("llvm.")}

"""Compiles the kernels into one module that needs nothing but a few functions of the C library."""

from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from akpy.mixer.kernels.assessing import assess
from akpy.mixer.kernels.dialect import DESCRIPTIONS, LIBRARY, call
from akpy.mixer.kernels.entries import ENTRIES
from akpy.mixer.kernels.filters import run_filters
from akpy.mixer.kernels.graphs.commands import command_graph
from akpy.mixer.kernels.graphs.running import free_notes, launch, run_graphs
from akpy.mixer.kernels.lanes import mix_lane
from akpy.mixer.kernels.metering import meter_bus, read_meters, tap_block
from akpy.mixer.kernels.pages import must_wait, read_pages, wait
from akpy.mixer.kernels.playback import callback, hand_over
from akpy.mixer.kernels.resampler import convolve, convolve_ints, int_products, products
from akpy.mixer.kernels.source import read_span
from akpy.mixer.kernels.tapping import describe, new_entry, tell
from akpy.mixer.kernels.tree import refresh
from akpy.mixer.kernels.unpacking import UNPACKING_ENTRIES
from akpy.mixer.native import SYMBOL_PREFIX
from akpy.native.linking import foreign_calls
from akpy.native.processors import Processor, target_machine

#: All that the audio thread may call. None of it allocates, locks or does I/O.
C_LIBRARY = frozenset({"acos", "sqrt", "tan", "memcpy", "memmove", "memset"})

#: Kernels whose callers pass constants, to get a loop for each case, and those that every voice calls.
_ALWAYS_INLINE = (
    *(convolve, convolve_ints, products, int_products, run_filters),
    *(refresh, assess, mix_lane, read_span),
)

#: Kernels that only streams, graphs and taps call. Inlined, they slow down the voices that play from memory.
_NEVER_INLINE = (
    *(must_wait, read_pages, wait, command_graph, free_notes, launch, run_graphs),
    *(describe, tell, new_entry, meter_bus, read_meters, tap_block),
)


def compile_module(target: Processor) -> Any:
    """Return the optimised LLVM module of the whole mixer."""
    machine = target_machine(target)
    module = llvm.parse_assembly(LIBRARY.get_llvm_str())
    with global_compiler_lock:
        # numba's own helpers, such as that of `**`.
        for helper in dict.fromkeys(LIBRARY._linking_libraries):
            module.link_in(helper._get_module_for_linking(), preserve=True)
    module.link_in(llvm.parse_assembly(str(_entry_points())))
    module.triple, module.data_layout = machine.triple, str(machine.target_data)

    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and not value.name.startswith((SYMBOL_PREFIX, "llvm.")):
            value.linkage = "internal"
    for attribute, functions in (("alwaysinline", _ALWAYS_INLINE), ("noinline", _NEVER_INLINE)):
        for function in functions:
            module.get_function(DESCRIPTIONS[function].mangled_name).add_function_attribute(attribute)
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(module, passes)

    if forbidden := foreign_calls(module) - C_LIBRARY:
        raise RuntimeError(f"the audio thread's code must not call {', '.join(sorted(forbidden))}")
    return module


def _entry_points() -> Any:
    """Wrap each entry in a C function. A `numba.cfunc` would hold code that takes the GIL."""
    module = ir.Module()
    value_type = cpu_target.target_context.get_value_type
    for entry in (*ENTRIES, *UNPACKING_ENTRIES, callback, hand_over):
        description = DESCRIPTIONS[entry]
        kind = ir.FunctionType(value_type(description.restype), list(map(value_type, description.argtypes)))
        wrapper = ir.Function(module, kind, SYMBOL_PREFIX + entry.__name__)
        builder = ir.IRBuilder(wrapper.append_basic_block())
        builder.ret(call(builder, entry, wrapper.args))
    return module

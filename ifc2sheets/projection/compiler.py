"""Compiling a kernel with Numba. Only a run that finds no machine code on disk loads this."""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import binding as llvm
from numba.extending import register_jitable

from .machine_code import MachineCode

# Without its wrappers and its reference counting, the code needs neither Python nor Numba when it runs.
OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "no_cpython_wrapper": True, "_nrt": False}
RESULT_FORMATS = {numba.none: "", numba.int64: "q", numba.float64: "d"}


def compile_kernel(
    function: Callable[..., Any], arguments: tuple[Any, ...], new_helpers: dict[Callable[..., Any], bool]
) -> MachineCode:
    """Compile for these arguments' types. `new_helpers` tells for each whether it is inlined, and is emptied."""
    while new_helpers:
        helper, is_inlined = new_helpers.popitem()
        register_jitable(forceinline=is_inlined, **OPTIONS)(helper)
    dispatcher, types = numba.njit(**OPTIONS)(function), tuple(map(numba.typeof, arguments))
    dispatcher.compile(types)
    compiled = dispatcher.overloads[types]
    assert not compiled.library.has_dynamic_globals, "the code holds an address of this process"
    *_, (object_file, _) = compiled.library.serialize_using_object_code()
    result = compiled.signature.return_type
    declared = [
        each.name for each in llvm.parse_assembly(dispatcher.inspect_llvm(types)).functions if each.is_declaration
    ]
    return MachineCode(
        object_file,
        entry=compiled.fndesc.llvm_func_name,
        needs=[name for name in declared if not name.startswith("llvm.")],
        result_format="".join(RESULT_FORMATS[each] for each in getattr(result, "types", [result])),
    )

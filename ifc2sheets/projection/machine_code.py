"""Keeping the kernels' machine code on disk, and loading it into this process."""

import functools
import hashlib
import json
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from llvmlite import __version__ as llvmlite_version
from llvmlite import binding as llvm


class MachineCode(NamedTuple):
    """A kernel, compiled for one set of argument types."""

    object_file: bytes
    entry: str  # the name of its function
    needs: list[str]  # the functions of other libraries that it calls
    result_format: str  # as the `struct` module writes it


def load(code: MachineCode) -> int | None:
    """Return the address of the code's function, or None if it needs a function that this process does not have."""
    engine = _engine()
    if not all(map(llvm.address_of_symbol, code.needs)):  # LLVM would end the process
        return None
    engine.add_object_file(llvm.ObjectFileRef.from_data(code.object_file))
    engine.finalize_object()
    return int(engine.get_function_address(code.entry))


@functools.cache
def _engine() -> Any:
    """Return what links the code, and owns its memory. To start one takes longer than to load a kernel."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(opt=0, jit=True)
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)


def find_kept(function: Callable[..., Any], types: str) -> MachineCode | None:
    """Return the code that was compiled from the present source for this processor, if it is on disk and whole."""
    for folder in _folders():
        with suppress(OSError):
            seal, _, content = (folder / _file_name(function, types)).read_bytes().partition(b"\n")
            if seal == _seal(function, content):
                header, _, object_file = content.partition(b"\n")
                return MachineCode(object_file, *json.loads(header))
    return None


def keep(function: Callable[..., Any], types: str, code: MachineCode) -> None:
    """Write the code to the first folder that takes it, if any does."""
    content = json.dumps(code[1:]).encode() + b"\n" + code.object_file
    for folder in _writable_folders():
        with suppress(OSError):  # a half-written file does no harm, as its seal does not match
            (folder / _file_name(function, types)).write_bytes(_seal(function, content) + b"\n" + content)
            return


def can_keep() -> bool:
    """Tell whether any of the folders for machine code can be written."""
    return any(_writable_folders())


def _folders() -> Iterator[Path]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen)
        return
    yield Path(__file__).parent / "__pycache__"
    import platformdirs

    yield platformdirs.user_cache_path("ifc2sheets") / "kernels"


def _writable_folders() -> Iterator[Path]:
    for folder in _folders():
        try:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except OSError:
            continue
        yield folder


def _file_name(function: Callable[..., Any], types: str) -> str:
    """Return a name that differs between installs and processors, which may share a folder."""
    variant = f"{function.__code__.co_filename} {types} {_processor()}"
    return f"{function.__name__}-{hashlib.sha256(os.fsencode(variant)).hexdigest()[:16]}.kernel"


def _seal(function: Callable[..., Any], content: bytes) -> bytes:
    # A kernel holds the helpers and tolerances of other files too.
    folders = Path(__file__).parent, Path(function.__code__.co_filename).parent
    return hashlib.sha256(b"".join([*map(_source_digest, folders), content])).hexdigest().encode()


@functools.cache
def _source_digest(folder: Path) -> bytes:
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(folder.glob("*.py")))).digest()


@functools.cache
def _processor() -> str:
    features = ""
    with suppress(RuntimeError):  # LLVM cannot list them on every system
        features = llvm.get_host_cpu_features().flatten()
    return f"{llvmlite_version} {llvm.get_process_triple()} {llvm.get_host_cpu_name()} {features}"

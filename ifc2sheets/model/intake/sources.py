"""Starting to read IFC files. A worker process parses and meshes them while the caller's libraries load."""

import tempfile
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias
from weakref import WeakKeyDictionary

from ...errors import InputError
from ...folders.scratch import scratch_folder
from ...runtime.isolation import OUT_OF_MEMORY, CallLimits, Worker, WorkerDiedError, return_worker, take_worker
from ...runtime.memory import is_limited_below, usual_need
from .. import READER_PRELOAD
from ..reading.files import escape_text, read_step

if TYPE_CHECKING:
    from ..contents import Damage, FileContents, MeshedItem
    from .native import RawMesh

Mesher: TypeAlias = Literal["auto", "ifcopenshell"]

DESCRIBE = "ifc2sheets.model.reading.describe:describe"
DESCRIBE_AND_START_MESHING = "ifc2sheets.model.intake.head_start:describe_and_start_meshing"
IFCLITE = "ifc2sheets.model.intake.head_start:items_with_ifclite"
IFCLITE_PRODUCTS = "ifc2sheets.model.intake.native:products_with_ifclite"
OPENCASCADE = "ifc2sheets.model.intake.native:items_with_opencascade"

# A call hangs if it takes longer than this. The slowest real files take a tenth of it.
LEAST_CPU_SECONDS, CPU_SECONDS_PER_MB, CPU_SECONDS_PER_ITEM = 6.0, 2.0, 0.01
OPENCASCADE_SECONDS_PER_ITEM = 0.5
WALL_SECONDS_PER_CPU_SECOND = 10  # on a busy machine a healthy call takes several times its CPU time
LEAST_MEMORY, MEMORY_PER_BYTE = 3e9, 40
LARGE_FILE = 20e6  # bytes; past this a worker is not kept for the next file, so that it returns its memory
MOST_BYTES_A_WORKER = 50e6  # of all its files together; IfcOpenShell never frees about twice a file's size
# Past this, or under a low limit, the parser, the mesher and the survey take turns. Each holds thrice the file's size.
LARGEST_FILE_AT_ONCE = 200e6
PRIVATE = 0o700  # the mode of the folder that holds a copy of the user's model
SPLIT_INTO = 8  # after a crash the items are tried again in this many groups, until the one at fault is alone

_bytes_read: WeakKeyDictionary[Worker, int] = WeakKeyDictionary()


class IfcSource:
    """One file on its way to being read. `close` must be called at the end."""

    def __init__(self, path: Path, mesher: Mesher, skipped: frozenset[int] = frozenset()) -> None:
        self.path, self.mesher, self.skipped = path, mesher, skipped
        self.first_mesher = IFCLITE if mesher == "auto" else OPENCASCADE
        self.crashes: dict[int, str] = {}
        """For each item that ended a mesher, what the mesher did."""
        self._closed, self.size = False, 0
        self._worker = take_worker(READER_PRELOAD)
        self._cleanup = ExitStack()
        self._first_pass: Future[tuple[FileContents, dict[int, RawMesh]]] = Future()
        try:
            text, self.warnings = escape_text(path.name, read_step(path))
            with ExitStack() as stack:
                folder = stack.enter_context(scratch_folder(Path(tempfile.gettempdir()), "ifc2sheets", PRIVATE))
                self.prepared, self.size = folder / "model.ifc", len(text)
                self.prepared.write_bytes(text)
                self.takes_turns = self.size > (
                    LARGE_FILE if is_limited_below(usual_need(self.size)) else LARGEST_FILE_AT_ONCE
                )
                self._cleanup = stack.pop_all()
        except BaseException:
            self._first_pass.cancel()
            self.close()
            raise

    def first_pass(self) -> "tuple[FileContents, dict[int, RawMesh]]":
        """Wait for the file's contents, and the first mesher's meshes of its items. This hands them over once."""
        result = self._first_pass.result()
        self._first_pass = Future()
        self._first_pass.cancel()
        return result

    def when_read(self, action: Callable[[], object]) -> None:
        """Call `action`, in any thread, as soon as the first pass has succeeded."""
        self._first_pass.add_done_callback(lambda first_pass: first_pass.exception() or action())

    def close(self) -> None:
        """Stop any work, and remove the prepared copy of the file. A second call does nothing."""
        if self._closed:
            return
        self._closed = True
        _bytes_read[self._worker] = in_all = _bytes_read.get(self._worker, 0) + self.size
        if not self._first_pass.done() or self.size > LARGE_FILE or in_all > MOST_BYTES_A_WORKER:
            self._worker.cancel()
        return_worker(self._worker)
        self._cleanup.close()

    def _read(self) -> None:
        from ..contents import items_to_mesh

        try:
            contents = self._describe_first()
            items = items_to_mesh(contents.solids)
            meshes = self.mesh_items(self.first_mesher, items, contents.free_id)
            self._first_pass.set_result((contents, meshes))
        except BaseException as error:  # raised again in the thread that waits
            self._first_pass.set_exception(error)

    def _describe_first(self) -> "FileContents":
        from ..contents import Damage

        if self.mesher == "auto" and not self.takes_turns:
            with suppress(WorkerDiedError):  # the mesher may be at fault, so the parser is then tried alone
                contents: FileContents = self._call(
                    DESCRIBE_AND_START_MESHING, self.prepared, str(self.path), self.skipped
                )
                return contents
        return self.describe(Damage({}, {}))

    def _call(self, function: str, *arguments: Any, extra_seconds: float = 0.0) -> Any:
        seconds = LEAST_CPU_SECONDS + CPU_SECONDS_PER_MB * self.size / 1e6 + extra_seconds
        memory = int(LEAST_MEMORY + MEMORY_PER_BYTE * self.size)
        limits = CallLimits(seconds * WALL_SECONDS_PER_CPU_SECOND, cpu_seconds=seconds, allocated_bytes=memory)
        try:
            return self._worker.call(function, *arguments, limits=limits)
        except MemoryError:
            self._worker.stop()
            raise WorkerDiedError(OUT_OF_MEMORY) from None
        finally:
            if self.takes_turns:
                self._worker.stop()

    def call_or_refuse(self, function: str, *arguments: Any) -> Any:
        """Call a function of the worker on which the whole file depends. Raises InputError if the worker dies."""
        try:
            return self._call(function, *arguments, extra_seconds=LEAST_CPU_SECONDS)
        except WorkerDiedError as error:
            if str(error) == OUT_OF_MEMORY:
                raise MemoryError from None
            raise InputError(f"{self.path} cannot be read as IFC: the parser {error}") from None

    def describe(self, damage: "Damage") -> "FileContents":
        """Return the file's contents, in which whatever depends on one of the damaged entities has a fault."""
        contents: FileContents = self.call_or_refuse(DESCRIBE, self.prepared, str(self.path), damage, self.skipped)
        return contents

    def mesh_items(self, mesher: str, items: "list[MeshedItem]", free_id: int) -> "dict[int, RawMesh]":
        """Return the meshes of those items that this mesher can mesh."""
        shells = {item.step: item.form == "shell" for item in items}
        per_item = OPENCASCADE_SECONDS_PER_ITEM if mesher == OPENCASCADE else CPU_SECONDS_PER_ITEM

        def mesh(steps: list[int]) -> Any:
            pairs = [(step, shells[step]) for step in steps]
            return self._call(mesher, self.prepared, pairs, free_id, extra_seconds=per_item * len(steps))

        return self._surviving(mesh, list(shells))

    def mesh_products(self, steps: list[int]) -> "dict[int, RawMesh]":
        """Return whole products as ifclite-geom meshes them, with its own cutting of their openings."""
        return self._surviving(lambda group: self._call(IFCLITE_PRODUCTS, self.prepared, group), steps)

    def _surviving(self, mesh: "Callable[[list[int]], dict[int, RawMesh]]", steps: list[int]) -> "dict[int, RawMesh]":
        """Mesh all that can be meshed, and note in `crashes` each id that ends the worker."""
        if not steps:
            return {}
        try:
            return mesh(steps)
        except WorkerDiedError as error:
            if len(steps) == 1:
                self.crashes[steps[0]] = str(error)
                return {}
            if str(error) == OUT_OF_MEMORY:
                try:
                    mesh([])
                except WorkerDiedError:  # so no item is at fault: the file itself does not fit
                    raise MemoryError from None
        groups = (steps[start::SPLIT_INTO] for start in range(SPLIT_INTO))
        return {step: raw for group in groups for step, raw in self._surviving(mesh, group).items()}


def open_sources(
    paths: Sequence[Path], mesher: Mesher = "auto", skipped: frozenset[int] = frozenset()
) -> list[IfcSource]:
    """Check every file, and then start to read them one after another in the background.

    The products whose ids are `skipped` are not read.
    """
    sources: list[IfcSource] = []
    try:
        sources.extend(IfcSource(path, mesher, skipped) for path in paths)
    except BaseException:
        for source in sources:
            source.close()
        raise
    # The thread unpickles these. If it imported them itself, it would race with the caller's imports.
    from .. import contents  # noqa: F401
    from . import native  # noqa: F401

    def read_each() -> None:
        for source in sources:
            source._read()

    threading.Thread(target=read_each, daemon=True).start()
    return sources

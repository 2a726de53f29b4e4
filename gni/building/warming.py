"""Loading the kernels while the model is still being read. On the first run, a helper compiles half of them."""

from contextlib import suppress
from functools import cache
from importlib import import_module

import numpy as np

from ifc2sheets.projection import raster, strokes
from ifc2sheets.projection.camera import DOWNWARD, Camera
from ifc2sheets.projection.clip import Edges
from ifc2sheets.projection.crossings import crossings
from ifc2sheets.projection.hidden import surfaces, visible_pieces
from ifc2sheets.projection.kernels import COMPILING_ONCE, when_compiling
from ifc2sheets.projection.mesh import LOOSE, Mesh, Part
from ifc2sheets.projection.project import Scene, project
from ifc2sheets.projection.welding import weld
from ifc2sheets.runtime.crew import start_helpers
from ifc2sheets.runtime.imports import without_module

from .helpers import HELPER_PRELOAD, SMALLEST_HELPED_FILE, helper_count

UNUSED_BLAS = "scipy.linalg.cython_blas"  # Numba's first call would load it
CAMERA = Camera(DOWNWARD, np.array([0, -1, -0.5]), None, 16, 16, 16)
# It is written out as `weld` would make it, so that a helper need not wait for that kernel.
TRIANGLE = Mesh(
    vertices=np.eye(3),
    faces=np.array([(0, 1, 2)], np.int32),
    edges=np.array([(0, 1, 2, 2, LOOSE), (1, 2, 0, 0, LOOSE), (0, 2, 1, 1, LOOSE)], np.int32),
    vertex_starts=np.array([0, 3]),
    face_starts=np.array([0, 1]),
    edge_starts=np.array([0, 3]),
    bounds=np.array([[(0.0, 0, 0), (1, 1, 1)]]),
    solid=np.zeros(1, bool),
    oriented=np.ones(1, bool),
)


def load_kernels(file_bytes: int) -> None:
    """Load the kernels of every view or, if they must be compiled, leave the first of them to a helper."""
    helped = []

    @cache
    def start_helper(message: str) -> None:
        if message == COMPILING_ONCE and helper_count(max(file_bytes, SMALLEST_HELPED_FILE)):
            with suppress(OSError):
                start_helpers(HELPER_PRELOAD, 1)
                helped.append(True)

    with when_compiling(start_helper), without_module(UNUSED_BLAS):
        weld([Part(TRIANGLE.vertices, TRIANGLE.faces)])
    if helped:
        use_last_kernels()
    else:
        use_all_kernels()


def prepare_helper() -> None:
    """Load all that a helper needs to draw."""
    with without_module(UNUSED_BLAS):
        use_all_kernels()
    import_module(".steps", __package__)


def use_all_kernels() -> None:
    """Draw a triangle."""
    zero, yes = np.zeros(1, int), np.ones(1, bool)
    buffers = raster.Buffers(np.zeros((1, 1), np.int32), np.zeros((1, 1), np.float32))
    raster.paint_over(TRIANGLE.vertices, TRIANGLE.faces, np.zeros(1, np.int32), buffers)
    project(Scene(TRIANGLE, zero, zero, yes, ~yes, ~yes), CAMERA, yes)


def use_last_kernels() -> None:
    """Take only the last steps of that, which are those of the lines."""
    triangles, zero = TRIANGLE.vertices[None], np.zeros(1, int)
    front = surfaces(triangles, zero, zero)
    crossings(front, 1.0)
    strokes.join(visible_pieces(Edges(triangles[:, :2], zero, zero + LOOSE), front).ends, zero, zero, CAMERA)

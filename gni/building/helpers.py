"""How many processes help to draw a model, and when they start."""

from contextlib import suppress

from ifc2sheets.errors import InputError
from ifc2sheets.runtime.crew import MOST_HELPERS, start_helpers
from ifc2sheets.runtime.memory import is_limited_below, usual_need
from ifc2sheets.runtime.workers import worker_count

HELPER_PRELOAD = "ifc2sheets.gni.building.warming:prepare_helper"
SMALLEST_HELPED_FILE = 1_000_000  # bytes; a smaller model is drawn before a helper has loaded its libraries
LARGEST_FILE_FOR_EARLY_START = 20e6
HELPER_BYTES, HELPER_BYTES_PER_FILE_BYTE = 0.4e9, 4
# A denser model is drawn mostly by kernels, which run well on threads, and each copy of it would be large.
MOST_FACES_IN_HELPERS = 1_500_000


def helper_count(file_bytes: int, faces: int = 0) -> int:
    """Return how many processes should help to draw a model."""
    count = min(worker_count() - 1, MOST_HELPERS, MOST_FACES_IN_HELPERS // (faces + 1))
    need = usual_need(file_bytes) + count * (HELPER_BYTES + HELPER_BYTES_PER_FILE_BYTE * file_bytes)
    return 0 if file_bytes < SMALLEST_HELPED_FILE or is_limited_below(need) else count


def start_helpers_early(file_bytes: int, faces: int | None = None) -> None:
    """Start them once a small file is parsed. A large one takes long enough to see first if it has too many faces."""
    if file_bytes <= LARGEST_FILE_FOR_EARLY_START or faces is not None:
        with suppress(InputError, OSError):  # the build meets these again, and reports them
            start_helpers(HELPER_PRELOAD, helper_count(file_bytes, faces or 0))

"""What a worker imports while it waits for its first file."""

from ...runtime.imports import without_module

# IfcOpenShell would load Lark for view definitions, which we never read. That is a quarter of a worker's start.
with without_module("lark"):
    from ..reading import describe  # noqa: F401
    from . import head_start  # noqa: F401

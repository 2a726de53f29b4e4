"""Plans, sections and elevations from IFC, with exact ground truth of which component shows where."""

from .errors import InputError

__version__ = "0.1.0"
__all__ = ["InputError", "__version__"]

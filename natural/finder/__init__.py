"""The finder: small networks that find walls, rooms, windows and doors in the pixels of a drawing."""

from .findings import SURE, FoundOpening, FoundRoom, FoundShapes, find
from .maps import PIXELS_PER_METRE

__all__ = ["PIXELS_PER_METRE", "SURE", "FoundOpening", "FoundRoom", "FoundShapes", "find"]

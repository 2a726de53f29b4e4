"""The records that both sources write and the evaluator reads, and the folders that hold them."""

from .building import BuildingFolder, read_building
from .lock import Difference, verify
from .schema import Building, Component, Drawing, Picture, Room, Source, SourceFile, Storey, Target, View, Visibility

__all__ = [
    "Building",
    "BuildingFolder",
    "Component",
    "Difference",
    "Drawing",
    "Picture",
    "Room",
    "Source",
    "SourceFile",
    "Storey",
    "Target",
    "View",
    "Visibility",
    "read_building",
    "verify",
]

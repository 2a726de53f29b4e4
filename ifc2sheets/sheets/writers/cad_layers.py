"""The names of the DXF layers, which say what a thing is, after the AIA's layer guidelines."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..layers import Layer

OTHER_THINGS = "A-GENM"
BY_CATEGORY = {
    "wall": "A-WALL",
    "chimney": "A-WALL",
    "door": "A-DOOR",
    "window": "A-GLAZ",
    "panel": "A-GLAZ",
    "curtain_wall": "A-GLAZ",
    "slab": "A-FLOR",
    "covering": "A-FNSH",
    "stair": "A-FLOR-STRS",
    "ramp": "A-FLOR-RAMP",
    "railing": "A-FLOR-HRAL",
    "roof": "A-ROOF",
    "furniture": "A-FURN",
    "equipment": "A-EQPM",
    "column": "S-COLS",
    "beam": "S-BEAM",
    "member": "S-FRAM",
    "footing": "S-FNDN",
    "pile": "S-FNDN",
    "landscape": "L-PLNT",
}
# The layers of components' lines, with what each adds to the name, so that dashed lines can be turned off alone.
OF_COMPONENTS = dict.fromkeys((Layer.DISTANT, Layer.SEEN, Layer.GLAZING, Layer.OUTLINE, Layer.CUT), "") | {
    Layer.OVERHEAD: "-OVHD",
    Layer.BURIED: "-HIDD",
    Layer.STAIRS: "",
}
BY_LAYER = {
    Layer.TONES: "A-ELEV-PATT",
    Layer.SURFACES: "A-ELEV-PATT",
    Layer.SHADOWS: "A-SHDW",
    Layer.GLASS: "A-GLAZ-PATT",
    Layer.GLAZING: "A-GLAZ",
    Layer.EARTH: "C-TOPO-PATT",
    Layer.GROUND: "C-TOPO",
    Layer.CUT_FILL: "A-SECT-PATT",
    Layer.CUT_PATTERNS: "A-SECT-PATT",
    Layer.GRID: "S-GRID",
    Layer.BUBBLES: "S-GRID-IDEN",
    Layer.OVERHEAD: "A-FLOR-OVHD",
    Layer.SWINGS: "A-DOOR",
    Layer.STAIRS: "A-FLOR-STRS",
    Layer.LEVELS: "A-ANNO-LEVL",
    Layer.HEIGHTS: "A-ANNO-LEVL",
    Layer.DIMENSIONS: "A-ANNO-DIMS",
    Layer.INTERIOR_DIMENSIONS: "A-ANNO-DIMS",
    Layer.ROOMS: "A-AREA-IDEN",
    Layer.NUMBERS: "A-ANNO-IDEN",
    Layer.HINGES: "A-GLAZ-SYMB",
    Layer.SLOPES: "A-ROOF-IDEN",
    Layer.NOTES: "A-ANNO-NOTE",
    Layer.SECTION_MARKS: "A-ANNO-SYMB",
    Layer.ELEVATION_MARKS: "A-ANNO-SYMB",
    Layer.MATCH_LINES: "A-ANNO-MATC",
    Layer.CALLOUTS: "A-ANNO-SYMB",
    Layer.CONTOURS: "C-TOPO",
    Layer.NORTH: "A-ANNO-SYMB",
    Layer.SCALE_BAR: "A-ANNO-SYMB",
    Layer.TITLE: "A-ANNO-TTLB",
}
ON_PLANS = BY_LAYER | {
    Layer.TONES: "A-ROOF-PATT",
    Layer.SURFACES: "A-ROOF-PATT",
    Layer.CUT_FILL: "A-WALL-PATT",
    Layer.CUT_PATTERNS: "A-WALL-PATT",
}


@dataclass(frozen=True)
class CadLayers:
    """Names the layers of one drawing."""

    categories: Mapping[str, str] = field(default_factory=dict)  # of the components, by `entity_id`
    is_plan: bool = False

    def name(self, layer: Layer, entity_id: str = "") -> str:
        """Return the CAD layer of something on a sheet's layer, which may belong to a component."""
        if layer in OF_COMPONENTS and entity_id in self.categories:
            return BY_CATEGORY.get(self.categories[entity_id], OTHER_THINGS) + OF_COMPONENTS[layer]
        return (ON_PLANS if self.is_plan else BY_LAYER).get(layer, OTHER_THINGS)

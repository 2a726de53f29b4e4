"""From the display list to DXF entities: polylines, arcs, hatches, dimensions, block references and text."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import pairwise
from typing import Any

import numpy as np
import shapely
from ezdxf import colors
from ezdxf.enums import TextEntityAlignment
from ezdxf.lldxf import const

from ...arrays import Floats, Shape, Shapes
from ...prose import printable
from ..display import (
    OVERSHOOT,
    TICK_REACH,
    Arc,
    Dimension,
    DisplayList,
    Fill,
    Hatch,
    Layer,
    Lines,
    Pen,
    PlacedSymbol,
    Text,
)
from ..lettering import CAP_HEIGHT, FONT_NAMES, SMALLEST_SIZE, figure_text, stretch, text_box
from .cad_layers import CadLayers
from .dxf_polylines import APPLICATION, Polylines

TEXT_STYLE = "Sheet"
ALIGNMENTS = {"start": TextEntityAlignment.LEFT, "middle": TextEntityAlignment.CENTER, "end": TextEntityAlignment.RIGHT}
LONGEST_STRING = 255  # of extended data
DECIMALS = 4
UNION_GRID = 0.001  # millimetres on paper; it closes the cracks between the polygons of one hatch
MEASURED, NO_FIGURE = "<>", " "  # a dimension's text: what the CAD program measures, or nothing


@dataclass(frozen=True)
class EntityWriter:
    """Writes display lists into one space or block, with y up."""

    space: Any
    origin: tuple[float, float]  # the point of the display list that becomes (0, 0)
    factor: float  # drawing units for a millimetre on paper
    imperial: bool
    layers: CadLayers
    polylines: Polylines
    in_block: bool = False  # a block's entities lie on layer 0, and so take the layer of each reference

    def write(self, content: DisplayList) -> None:
        """Add everything, in painting order."""
        for part in content.by_layer().values():
            steps: tuple[tuple[list[Any], Callable[[Any], None]], ...] = (
                (part.fills, self._add_fill),
                (part.hatches, self._add_hatch),
                (part.lines, self._add_lines),
                (part.arcs, self._add_arc),
                (part.symbols, self._add_symbol),
                (part.dimensions, self._add_dimension),
                (part.texts, self._add_text),
            )
            for items, add in steps:
                for item in items:
                    add(item)

    def points(self, points: Floats) -> list[list[float]]:
        """Return (n, 2) points of the display list in drawing units."""
        placed: list[list[float]] = self._vectors(points - self.origin).round(DECIMALS).tolist()
        return placed

    def _paths(self, lines: Shapes) -> list[list[list[float]]]:
        points, ends = self.points(shapely.get_coordinates(lines)), shapely.get_num_coordinates(lines).cumsum().tolist()
        return [points[start:end] for start, end in pairwise([0, *ends])]

    def _vectors(self, vectors: Floats) -> Floats:
        scaled: Floats = vectors * (self.factor, -self.factor) + 0  # adding 0 turns -0.0 into 0.0
        return scaled

    def _on(self, layer: Layer, entity_id: str = "") -> dict[str, Any]:
        if self.in_block:
            return {"layer": "0"}
        if (name := self.layers.name(layer, entity_id)) not in self.space.doc.layers:
            self.space.doc.layers.add(name)
        return {"layer": name}

    def _drawn_with(self, layer: Layer, pen: Pen, entity_id: str = "") -> dict[str, Any]:
        """Return an entity's attributes. A layer takes its first pen, so that most entities are drawn "by layer"."""
        wanted = {"lineweight": _lineweight(pen.width), "linetype": self._linetype(pen)}
        attributes = self._on(layer, entity_id) | _grey(pen.grey)
        if self.in_block:
            return attributes | wanted
        of_layer = self.space.doc.layers.get(attributes["layer"]).dxf
        if of_layer.lineweight == const.LINEWEIGHT_DEFAULT:
            of_layer.update(wanted)
        return attributes | {name: value for name, value in wanted.items() if of_layer.get(name) != value}

    def _linetype(self, pen: Pen) -> str:
        if not pen.dash:
            return "Continuous"
        kind = "Chain" if len(pen.dash) > 2 else "Dashed"
        name = f"{kind} {'-'.join(f'{length:g}' for length in pen.dash)}"
        if name not in self.space.doc.linetypes:
            dashes = self._dashes(pen.dash)
            self.space.doc.linetypes.add(name, [sum(map(abs, dashes)), *dashes], description=f"{name} mm on paper")
        return name

    def _dashes(self, lengths: tuple[float, ...]) -> list[float]:
        """Return dashes as positive lengths, and the gaps between them as negative ones."""
        return [length * self.factor * (-1) ** index for index, length in enumerate(lengths)]

    def _add_area(self, polygon: Shape, attributes: dict[str, Any]) -> Any:
        hatch = self.space.add_hatch(color=const.BYLAYER, dxfattribs=attributes)
        hatch.dxf.update(attributes)  # as add_hatch discards the true colour
        for index, ring in enumerate(self._paths(shapely.get_rings(polygon))):
            flags = const.BOUNDARY_PATH_OUTERMOST if index else const.BOUNDARY_PATH_EXTERNAL
            hatch.paths.add_polyline_path(ring[:-1], flags=flags)
        return hatch

    def _add_fill(self, fill: Fill) -> None:
        for polygon in fill.polygons:
            self._add_area(polygon, self._on(fill.layer) | _grey(fill.grey))

    def _add_hatch(self, hatch: Hatch) -> None:
        definition = []
        for ruling in hatch.rulings():
            (x, y), offset = self._vectors(np.array([ruling.direction, ruling.offset])).tolist()
            (base,) = self.points(ruling.origin[None])
            definition.append([math.degrees(math.atan2(y, x)) % 360, base, offset, self._dashes(ruling.dash)])
        # A HATCH leaves out what two of its loops cover, so overlapping polygons are merged first.
        merged = shapely.get_parts(shapely.union_all(shapely.make_valid(hatch.polygons), grid_size=UNION_GRID))
        for polygon in merged[shapely.area(merged) > 0]:
            added = self._add_area(polygon, self._drawn_with(hatch.layer, hatch.pen))
            name = hatch.pattern.name.upper()
            added.set_pattern_fill(name, const.BYLAYER, pattern_type=const.HATCH_TYPE_CUSTOM, definition=definition)

    def _add_lines(self, lines: Lines) -> None:
        attributes = cache(partial(self._drawn_with, lines.layer, lines.pen))
        ids, id_text = lines.entities or [""] * len(lines.lines), cache(_id_text)
        self.polylines.add(
            self.space, zip(self._paths(lines.lines), map(attributes, ids), map(id_text, ids), strict=True)
        )

    def _add_arc(self, arc: Arc) -> None:
        (centre,), radius = self.points(np.array([arc.centre])), arc.radius * self.factor
        attributes = self._drawn_with(arc.layer, arc.pen, arc.entity)
        if abs(arc.sweep) >= math.tau:
            added = self.space.add_circle(centre, radius, attributes)
        else:  # with y up the angles change sign, and a DXF arc always runs anticlockwise
            start, end = sorted(-math.degrees(angle) for angle in (arc.start, arc.start + arc.sweep))
            added = self.space.add_arc(centre, radius, start % 360, end % 360, dxfattribs=attributes)
        if arc.entity:
            added.set_xdata(APPLICATION, [(1000, _id_text(arc.entity))])

    def _add_symbol(self, placed: PlacedSymbol) -> None:
        name, blocks = placed.symbol.name, self.space.doc.blocks
        if name not in blocks:
            replace(self, space=blocks.new(name), origin=(0, 0), in_block=True).write(placed.symbol.content)
        (at,) = self.points(np.array([placed.at]))
        self.space.add_blockref(name, at, self._on(placed.layer) | {"rotation": -math.degrees(placed.turn) % 360})

    def _add_dimension(self, dimension: Dimension) -> None:
        """Add a DIMENSION, and the block that shows it as on the sheet until a CAD program draws it anew."""
        picture = self.space.doc.blocks.new_anonymous_block("D")
        replace(self, space=picture, in_block=True).write(DisplayList(dimensions=[dimension]).flattened())
        ends, origins = self.points(dimension.ends), self.points(dimension.origins)
        (run, rise), figure = np.subtract(ends[1], ends[0]).tolist(), dimension.figure
        middle = np.reshape(text_box(figure), (2, 2)) if figure else dimension.ends
        metres = math.hypot(run, rise) * (0.0254 if self.imperial else 0.001)
        if figure is None:
            text = NO_FIGURE
        else:
            text = MEASURED if figure.text == figure_text(metres, self.imperial) else _literal(figure.text)
        attributes = {
            "dimtype": const.DIM_LINEAR | const.DIM_BLOCK_EXCLUSIVE | const.DIM_USER_LOCATION_OVERRIDE,
            "dimstyle": self._dimension_style(figure.size if figure else SMALLEST_SIZE),
            "geometry": picture.name,
            "defpoint": ends[1],
            "defpoint2": origins[0],
            "defpoint3": origins[1],
            "angle": math.degrees(math.atan2(rise, run)) % 180,
            "text": text,
            "text_midpoint": self.points(middle.mean(0)[None])[0],
        }
        self.space.new_entity("DIMENSION", self._on(dimension.layer) | attributes)

    def _dimension_style(self, text_size: float) -> str:
        capitals = text_size * CAP_HEIGHT
        name = f"{TEXT_STYLE} {capitals:.1f} mm"
        if name not in self.space.doc.dimstyles:
            lengths = {"dimtxt": capitals, "dimtsz": TICK_REACH, "dimexe": OVERSHOOT, "dimdle": OVERSHOOT, "dimexo": 0}
            lengths["dimgap"] = capitals / 3
            # Whole millimetres, or feet and inches to a quarter, above the line and turned with it.
            figures = {"dimlunit": 4, "dimdec": 2, "dimzin": 3, "dimfrac": 2} if self.imperial else {"dimdec": 0}
            placing = {"dimtxsty": TEXT_STYLE, "dimtad": 1, "dimtih": 0, "dimtoh": 0, "dimtmove": 2, "dimlfac": 1}
            sizes = {key: length * self.factor for key, length in lengths.items()}
            self.space.doc.dimstyles.add(name, dxfattribs=sizes | figures | placing)
        return name

    def _text_style(self, text: Text) -> str:
        name = TEXT_STYLE + ("" if text.typeface == "sans" else f" {text.typeface}") + " bold" * text.bold
        if name not in self.space.doc.styles:
            self.space.doc.styles.add(name, font=FONT_NAMES[text.typeface].dxf[text.bold])
        return name

    def _add_text(self, text: Text) -> None:
        attributes = self._on(text.layer)
        if text.backed:
            backing = self.space.add_wipeout(self.points(np.reshape(text_box(text), (2, 2))))
            backing.dxf.update(attributes)  # afterwards, as ezdxf resets the layer when it sets the outline
        added = self.space.add_text(
            _literal(text.text),
            height=text.size * CAP_HEIGHT * self.factor,
            rotation=90 if text.upward else -math.degrees(text.tilt) % 360,
            dxfattribs=attributes | {"style": self._text_style(text), "width": round(stretch(text), DECIMALS)},
        )
        added.set_placement(self.points(np.array([(text.x, text.y)]))[0], align=ALIGNMENTS[text.align])


@cache
def _lineweight(width: float) -> int:
    return int(min(const.VALID_DXF_LINEWEIGHTS, key=lambda valid: abs(valid - width * 100)))


def _grey(level: float) -> dict[str, Any]:
    """Black stays the layer's colour, which CAD programs show as white on a dark screen."""
    return {"true_color": colors.rgb2int((round(level * 255),) * 3)} if level else {}


def _id_text(entity_id: str) -> str:
    return printable(entity_id)[:LONGEST_STRING]


def _literal(text: str) -> str:
    """Keep CAD programs from reading users' text as control codes."""
    text = text.replace("^", "^ ").replace("\\", "\\U+005C")
    return text.replace("%", "%%%") if "%%" in text or "%<" in text else text

"""The DXF, read back as a CAD program would."""

import ezdxf
import numpy as np
import pytest
import shapely
from ezdxf import path as dxf_path
from ezdxf.render import hatching

from ifc2sheets.sheets.display import (
    Arc,
    Dimension,
    DisplayList,
    Hatch,
    Layer,
    Lines,
    PlacedSymbol,
    Sheet,
    Symbol,
    Text,
)
from ifc2sheets.sheets.hatching import hatch_segments
from ifc2sheets.sheets.style import Pattern, Pen, Ruling
from ifc2sheets.sheets.writers.cad_layers import CadLayers
from ifc2sheets.sheets.writers.dxf import write_dxf

PEN = Pen(0.18)
SCALE = 50


@pytest.fixture
def written(tmp_path):
    """A function that writes a display list at 1:50, and returns the document once it has passed its audit."""

    def write(content, imperial=False):
        sheet = Sheet("plan", "A1.1", "Plan", SCALE, (420, 297), (100, 60), content)
        write_dxf(tmp_path / "plan.dxf", sheet, (0, 0), imperial, CadLayers())
        document = ezdxf.readfile(tmp_path / "plan.dxf")
        auditor = document.audit()
        assert not auditor.errors and not auditor.fixes
        return document

    return write


def on_paper(points):
    return np.array([(point.x, -point.y) for point in points]) / SCALE


@pytest.mark.parametrize(("imperial", "figure", "length"), [(False, "3000", 3000), (True, "9'-10\"", 118.11)])
def test_a_dimension_measures_what_its_figure_says(written, imperial, figure, length):
    ends, origins = np.array([(0.0, 0), (36, 48)]), np.array([(4.0, -3), (44, 42)])
    text = Text(Layer.DIMENSIONS, figure, 18, 24, 2.8)
    document = written(DisplayList(dimensions=[Dimension(Layer.DIMENSIONS, PEN, PEN, ends, origins, text)]), imperial)
    (dimension,) = document.modelspace()
    assert dimension.dxftype() == "DIMENSION" and dimension.dxf.text == "<>"
    assert dimension.get_measurement() == pytest.approx(length, abs=0.01)
    assert [text.dxf.text for text in dimension.get_geometry_block().query("TEXT")] == [figure]


@pytest.mark.parametrize("axes", [[(1, 0), (0, -1)], [(0.8, 0.6), (0.3, -0.4)], [(-1, 0), (0, -1)]])
def test_a_hatch_is_one_entity_whose_lines_are_those_of_the_pdf(written, axes):
    pattern = Pattern("courses", (Ruling(0, 3.1), Ruling(60, 4.3, (0.5, 0.2), 1.5, (2, 3))))
    ring = shapely.box(1.03, 2.07, 40, 30) - shapely.box(10, 10.1, 20, 20)
    drawn = Hatch(Layer.CUT_PATTERNS, PEN, pattern, np.array([ring]), np.array(axes, float), (0.3, 0.7))
    (hatch,) = written(DisplayList(hatches=[drawn])).modelspace()
    assert hatch.dxftype() == "HATCH" and hatch.dxf.pattern_name == "COURSES"
    in_dxf = shapely.MultiLineString([on_paper(line) for line in hatching.hatch_entity(hatch)])
    in_pdf = shapely.multilinestrings(hatch_segments(drawn.polygons, drawn.rulings()))
    assert in_dxf.length == pytest.approx(in_pdf.length, rel=0.01)
    assert (in_pdf - in_dxf.buffer(0.02)).length < 0.01 * in_pdf.length


@pytest.mark.parametrize("sweep", [1.5, -1.5])
def test_a_swing_is_an_arc_over_the_same_quarter(written, sweep):
    content = DisplayList(arcs=[Arc(Layer.SWINGS, PEN, (10, 20), 18, 0.4, sweep, "door id")])
    (arc,) = written(content).modelspace()
    assert arc.dxftype() == "ARC" and arc.get_xdata("IFC2SHEETS")[0].value == "door id"
    in_pdf = content.flattened().lines[0].lines[0]
    assert shapely.LineString(on_paper(arc.flattening(1))).hausdorff_distance(in_pdf) < 0.1


def test_a_symbol_is_one_block_however_often_it_is_used(written):
    arrow = DisplayList()
    arrow.stroke(Layer.SECTION_MARKS, PEN, [(0, 0), (5, 0), (4, 1)])
    uses = [PlacedSymbol(Layer.SECTION_MARKS, Symbol("Arrow", arrow), (10 * turn, 7), turn) for turn in (0, 1, 2)]
    references = written(DisplayList(symbols=uses)).modelspace()
    assert [(each.dxftype(), each.dxf.name) for each in references] == [("INSERT", "Arrow")] * 3
    for reference, line in zip(references, DisplayList(symbols=uses).flattened().lines[0].lines, strict=True):
        (placed,) = reference.virtual_entities()
        assert on_paper(dxf_path.make_path(placed).flattening(1)) == pytest.approx(np.array(line.coords), abs=0.001)


def test_each_dash_pattern_is_a_linetype_of_its_own(written):
    dashes = {Layer.GRID: (7, 1.2, 0.8, 1.2), Layer.BURIED: (1.5, 0.8), Layer.OVERHEAD: (2.4, 1.3), Layer.GROUND: ()}
    content = DisplayList()
    for layer, dash in dashes.items():
        content.stroke(layer, Pen(0.25, dash=dash), [(0, 0), (9, 9)])
    document = written(content)
    for layer, dash in dashes.items():
        of_layer = document.layers.get(CadLayers().name(layer)).dxf
        lengths = document.linetypes.get(of_layer.linetype).simplified_line_pattern()
        assert lengths == pytest.approx([length * SCALE for length in dash]) and of_layer.lineweight == 25


@pytest.mark.parametrize("imperial", [False, True])
def test_the_title_block_is_in_paper_space_around_a_viewport_at_true_scale(written, imperial):
    content = DisplayList(texts=[Text(Layer.TITLE, "Title", 20, 30, 3), Text(Layer.ROOMS, "Hall", 20, 30, 3)])
    document = written(content, imperial)
    layout, per_mm = document.paperspace("A1.1"), 1 / 25.4 if imperial else 1
    (room,), (title,), viewport = document.modelspace(), layout.query("TEXT"), layout.query("VIEWPORT")[-1]
    assert (room.dxf.text, title.dxf.text) == ("Hall", "Title")
    assert (layout.dxf.paper_width, layout.dxf.paper_height) == pytest.approx((420, 297))
    assert viewport.get_scale() == pytest.approx(1 / SCALE)
    seen = viewport.get_transformation_matrix().transform(room.dxf.align_point)
    for point in (seen, title.dxf.align_point):
        assert (point.x, point.y) == pytest.approx((120 * per_mm, 207 * per_mm), abs=0.001)


def test_the_white_box_behind_a_text_is_on_its_layer(written):
    document = written(DisplayList(texts=[Text(Layer.ROOMS, "Hall", 0, 0, 3, backed=True)]))
    assert [(each.dxftype(), each.dxf.layer) for each in document.modelspace()] == [
        ("WIPEOUT", "A-AREA-IDEN"),
        ("TEXT", "A-AREA-IDEN"),
    ]


def test_polylines_keep_their_order_space_pen_and_component(written, tmp_path):
    ring, open_line = shapely.box(0, 0, 4, 2).exterior, shapely.LineString([(1, 1), (2, 3.5), (5, 1)])
    lines = [
        Lines(Layer.ROOMS, PEN, np.array([ring, open_line]), ["a", "b\n  0\nEOF"]),
        Lines(Layer.ROOMS, Pen(0.5, grey=0.4), np.array([open_line])),
        Lines(Layer.TITLE, PEN, np.array([open_line])),
    ]
    document = written(DisplayList(lines=lines, texts=[Text(Layer.ROOMS, "POINT", 0, 0, 3)]))
    first, second, third, text = document.modelspace()
    assert (first.closed, len(first), second.closed, text.dxf.text) == (True, 4, False, "POINT")
    assert on_paper(second.vertices_in_wcs()) == pytest.approx(shapely.get_coordinates(open_line))
    assert [each.get_xdata("IFC2SHEETS")[0].value for each in (first, second)] == ["a", "b   0 EOF"]
    assert (third.dxf.lineweight, third.rgb, third.xdata) == (50, (102, 102, 102), None)
    assert [each.dxf.paperspace for each in document.paperspace("A1.1").query("LWPOLYLINE")] == [1]
    rows = (tmp_path / "plan.dxf").read_text().splitlines()
    seed, *handles = (int(value, 16) for code, value in zip(rows[::2], rows[1::2], strict=True) if code == "  5")
    assert len(set(handles)) == len(handles) and max(handles) < seed

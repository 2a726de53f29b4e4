"""The bound set: its cover, title blocks and schedules."""

import io
from pathlib import Path

import numpy as np
import pymupdf
import pytest
import shapely
from built import built, loaded, read
from ifc_models import Ifc, box, one_room, pose
from PIL import Image

from ifc2sheets.projection.camera import DOWNWARD, Camera, horizontal_axes
from ifc2sheets.rectangles import Rectangle
from ifc2sheets.sheets.display import DisplayList, Layer, Swatch
from ifc2sheets.sheets.layout.key_diagrams import ViewOutline, key_tables
from ifc2sheets.sheets.layout.legend import legend_entries, legend_tables
from ifc2sheets.sheets.layout.opening_types import type_elevations
from ifc2sheets.sheets.layout.perspective import cover_perspective
from ifc2sheets.sheets.layout.schedule_sheets import draw_schedules
from ifc2sheets.sheets.layout.schedules import schedule_tables
from ifc2sheets.sheets.lettering import text_box
from ifc2sheets.sheets.paper import ORIENTATIONS, Paper
from ifc2sheets.sheets.style import CAP_HEIGHT, Infill, Pen
from ifc2sheets.sheets.style_files import load_style
from ifc2sheets.sheets.views import PlannedView

DETAILS = {
    "title": "Mill <b>&</b> (Yard)",
    "date": "1 May 2031",
    "revision": "Rev C",
    "client": "Town of 厨房",
    "author": r"\Studio",
}


def two_storeys():
    ifc = one_room()
    ifc.storey("First", 3.2)
    ifc.room("2", pose(z=3.2), space="Study", door="SLIDING_TO_LEFT")
    ifc.fill(ifc.named["west2"], "IfcWindow", "Hatch", box(0, 1, 4.7, 0.2, 1.6, 5.2), Tag="F07")
    return ifc


@pytest.fixture(scope="module")
def issued(tmp_path_factory):
    return built(two_storeys(), tmp_path_factory.mktemp("issued"), scale="1:100", paper="A3", **DETAILS)


@pytest.fixture(scope="module")
def pages(issued):
    with pymupdf.open(issued.path / "sheets.pdf") as document:
        yield list(document)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return loaded(two_storeys(), tmp_path_factory.mktemp("model"))


def entries(table):
    headings = [column.heading for column in table.columns]
    return [dict(zip(headings, row.cells, strict=True)) for row in table.rows if row.role == "entry"]


def test_every_sheet_has_the_users_paper_and_details(issued, pages):
    for page in pages:
        assert np.multiply(page.rect[2:], 25.4 / 72) == pytest.approx((420, 297), abs=0.01)
        words = " ".join(page.get_text().split())
        assert [text for text in (*DETAILS.values(), page.get_label()) if text not in words] == []
    for name, drawing in issued.drawings.items():
        assert drawing.scale == 100 and set(DETAILS.values()) <= set(issued.texts(name, "title-block"))


def test_with_no_date_given_the_set_has_none(house):
    with pymupdf.open(house.path / "sheets.pdf") as document:
        assert not document.metadata["creationDate"] and not document.metadata["modDate"]
        assert not any("DATE" in page.get_text() for page in document)


def test_the_index_names_every_sheet_and_drawing(issued, pages):
    cover = " ".join(pages[0].get_text().split())
    assert all(page.get_label() in cover for page in pages)
    assert all(drawing.title in cover for drawing in issued.building.drawings)


def test_no_capital_is_under_the_legible_height_and_no_text_leaves_the_paper(pages):
    for page in pages:
        for span in page.get_texttrace():
            assert span["size"] * CAP_HEIGHT * 25.4 / 72 >= 1.79
            assert page.rect.contains(pymupdf.Rect(span["bbox"]))


def test_a_drawings_crop_is_where_its_image_lies_on_its_page(issued, pages):
    for drawing in issued.building.drawings:
        page = pages[drawing.page - 1].get_pixmap(clip=drawing.crop, dpi=200, colorspace="gray")
        on_page, image = (
            np.asarray(Image.open(source).resize((150, 150), Image.Resampling.BOX))
            for source in (io.BytesIO(page.tobytes()), issued.path / drawing.image_no_text)
        )
        assert (on_page[image < 200] < 235).mean() > 0.97, drawing.drawing_id


def test_a_sheet_with_room_has_a_key_and_its_own_legend(house, drafted):
    with pymupdf.open(house.path / "sheets.pdf") as document:
        texts = {drawing.drawing_id: document[drawing.page - 1].get_text() for drawing in house.building.drawings}
    with pymupdf.open(drafted.path / "sheets.pdf") as document:
        assert "Key plan" in document[drafted.drawings["section-a"].page - 1].get_text()
    assert "Key elevation" in texts["plan-roof"]
    assert "Materials in section" in texts["plan-ground-floor"] and "Materials in section" not in texts["plan-roof"]


@pytest.mark.parametrize("ahead", [(0, 1), (0, -1), (1, 0), (-1, 0)])
def test_the_key_plan_puts_a_section_where_it_cuts_and_points_the_way_it_looks(ahead):
    def view(kind, axes, depth):
        return PlannedView(kind, kind, kind, Camera.at_depth(axes, depth), np.ones(0, bool))

    roof = ViewOutline(view("plan", DOWNWARD, -9), np.array([shapely.box(0, -10, 10, 0)]))  # y is down in a plan
    section, content = view("section", horizontal_axes(ahead), np.dot(ahead, (2, 3))), DisplayList()
    (key,) = key_tables([("A", section)], [roof])
    key.rows[0].sample(content, Rectangle(-10, -110, 110, 10))  # 10 mm to the metre, with no shift
    assert content.lines[-1].lines[0].distance(shapely.Point(20, -30)) == pytest.approx(0)
    corners = shapely.get_coordinates(content.fills[-1].polygons)
    assert np.sign((corners[1] - corners[[0, 2]].mean(0)).round(6)) == pytest.approx(np.multiply(ahead, (1, -1)))


def test_the_schedules_give_each_opening_under_its_tag(model):
    windows, doors, rooms = map(entries, schedule_tables(model, False, {}))
    assert [[row[key] for key in ("Tag", "Width", "Height", "Sill", "Head", "Room")] for row in windows] == [
        ["W1", "1500", "1200", "900", "2100", "space Kitchen"],
        ["F07", "600", "500", "1500", "2000", "space2 Study"],
        ["W2", "1500", "1200", "900", "2100", "space2 Study"],
    ]
    assert [(row["Tag"], row["Width"], row["Operation"]) for row in doors] == [
        ("D1", "1000", "Hinged"),
        ("D2", "1000", "Sliding"),
    ]
    assert [(row["Name"], row["Area"], row["Windows"], row["Doors"]) for row in rooms] == [
        ("Kitchen", "20.2 m²", "W1", "D1"),
        ("Study", "20.2 m²", "F07, W2", "D2"),
    ]
    assert entries(schedule_tables(model, True, {})[0])[0]["Width"] == "4'-11\""


def test_the_tags_on_the_plans_are_those_of_the_schedules(issued, pages):
    on_plans = {tag for plan in issued.plans for tag in issued.texts(plan, "door-and-window-numbers")}
    scheduled = {word for page in pages if page.get_label().startswith("A4") for word in page.get_text().split()}
    assert on_plans == {"W1", "W2", "F07", "D1", "D2"} and on_plans <= scheduled


@pytest.mark.parametrize("name", ["A4", "ANSI A", "A2", "ARCH E"])
@pytest.mark.parametrize("orientation", ORIENTATIONS)
def test_on_any_paper_the_schedules_texts_stay_apart_inside_the_frame(model, name, orientation):
    paper = Paper.named(name, orientation, 100, imperial=name.startswith(("ANSI", "ARCH")))
    sheets = draw_schedules(model, paper, load_style("drafted"))
    for sheet in sheets:
        boxes = shapely.box(*np.array([text_box(text) for text in sheet.content.flattened().texts]).T)
        assert shapely.box(*paper.drawing_area).covers(boxes).all()
        assert shapely.union_all(boxes).area == pytest.approx(shapely.area(boxes).sum())
    assert sheets[0].title == "Window, door and room schedules"
    assert any(text.text.startswith("Quantity") for text in sheets[-1].content.texts)


def test_each_type_is_drawn_at_its_own_size(model):
    types = type_elevations(model, load_style("drafted"), False).types
    assert sorted(number for each in types for number in each.members) == sorted(model.openings)
    for each in types:
        assert shapely.total_bounds(each.lines) == pytest.approx((0, 0, *each.metres), abs=0.002)


def test_the_legend_has_only_what_the_drawings_use():
    plain, hatched = DisplayList(), DisplayList(legend={"Brick": Swatch(Infill(0.5), Pen(0.1))})
    hatched.stroke(Layer.BURIED, Pen(0.2), [(0, 0), (1, 1)])
    assert legend_tables([legend_entries(plain)]) == []
    names = [[row.cells[1] for row in table.rows] for table in legend_tables([*map(legend_entries, (plain, hatched))])]
    assert names == [["Brick"], ["Below ground"]]


def test_in_the_perspective_the_near_corner_is_the_tallest(model):
    perspective = cover_perspective(model, load_style("drafted"))
    boxes = shapely.bounds([*perspective.outlines, *perspective.lines])
    outline = shapely.multilinestrings(np.append(perspective.outlines, perspective.lines)[boxes[:, 1] < boxes[:, 3]])
    left, top, right, bottom = outline.bounds  # without the horizon
    places = np.linspace(left + 0.01, right - 0.01, 21)
    heights = [outline.convex_hull.intersection(shapely.LineString([(x, top), (x, bottom)])).length for x in places]
    assert 0 < np.argmax(heights) < 20 and max(heights[0], heights[-1]) < 0.92 * max(heights)


def test_courses_in_the_perspective_follow_the_style_and_keep_off_the_glass():
    house = read([Path(__file__).parents[2] / "examples" / "house.ifc"])
    drafted, solid = (cover_perspective(house, load_style(name)) for name in ("drafted", "solid"))
    assert len(drafted.courses) > 20 and not len(solid.courses)
    glass = shapely.multipolygons(min(drafted.tones, key=lambda toned: toned[0])[1])
    assert not shapely.intersects(drafted.courses, glass.buffer(-0.03)).any()


@pytest.mark.parametrize(
    ("ifc_class", "shape"),
    [
        ("IfcSlab", box(0, 0, -0.2, 6, 4, 0)),
        ("IfcWindow", box(0, 0, 1, 1, 0.1, 2)),
        ("IfcWall", box(0, 0, -9, 9, 1, -6)),
    ],
)
def test_a_model_of_one_element_gets_a_set_on_the_smallest_paper(tmp_path, ifc_class, shape):
    ifc = Ifc()
    ifc.storey("Ground", 0)
    ifc.add(ifc_class, "alone", shape)
    result = built(ifc, tmp_path, paper="A4")
    with pymupdf.open(result.path / "sheets.pdf") as document:
        assert "Sheet index" in document[0].get_text()
        assert any("Window schedule" in page.get_text() for page in document) == (ifc_class == "IfcWindow")

import subprocess
import sys

import ezdxf
import numpy as np
import pymupdf
import pytest
import shapely
from built import SVG, Built, built
from drafted import label_boxes
from ifc_models import Ifc, box, one_room, pose
from PIL import Image

from ifc2sheets.sheets.display import DisplayList, Layer, Text
from ifc2sheets.sheets.lettering import text_box
from ifc2sheets.sheets.paper import ISO
from ifc2sheets.sheets.writers.pdf import PdfContent

NAMES = ["Küche", "厨房", "غرفة نوم", "Кухня", "חדר", "रसोई", "</text><script>", "=1+1", r"\P%%d^J (a)"]
GIVEAWAYS = {
    "section-marks",
    "elevation-marks",
    "grid-bubbles",
    "door-and-window-numbers",
    "north-arrow",
    "title-block",
}


@pytest.fixture(scope="module")
def rooms(tmp_path_factory):
    """Nine rooms with names in many scripts, and a grid."""
    ifc = Ifc()
    ifc.storey("一层 الأرضي", 0)
    for k, name in enumerate(NAMES):
        ifc.room(str(k), pose(6 * (k % 3), 4 * (k // 3)), space=name)
    lines = {"A": [(0.1, -1), (0.1, 13)], "B": [(12, -1), (12, 13)], "1": [(-1, 4), (19, 4)]}
    axes = [ifc.new("IfcGridAxis", name, ifc.polyline(ends), True) for name, ends in lines.items()]
    ifc.add("IfcGrid", "grid", UAxes=axes[:2], VAxes=axes[2:])
    return built(ifc, tmp_path_factory.mktemp("rooms"), dxf=True)


def test_another_process_writes_the_same_bytes(rooms, tmp_path):
    model = rooms.path.parent / "model.ifc"
    subprocess.run([sys.executable, "-m", "ifc2sheets", "build", model, "--dxf", "-o", tmp_path / "again"], check=True)
    assert (tmp_path / "again" / "lock.json").read_text() == (rooms.path / "lock.json").read_text()


def test_names_stay_text_in_the_svg(rooms):
    assert set(NAMES) <= set(rooms.texts(rooms.plans[0], "room-names"))
    assert not list(rooms.svg(rooms.plans[0]).iter(f"{SVG}script"))


def test_names_in_any_script_have_their_letters_in_the_pdf_and_ink_on_the_image(rooms):
    with pymupdf.open(rooms.path / "sheets.pdf") as document:
        text = document[1].get_text()
        assert all(glyph > 0 for page in document for span in page.get_texttrace() for _, glyph, *_ in span["chars"])
    assert all(name in text for name in ("Küche", "厨房", "Кухня", *NAMES[6:]))
    plan = rooms.drawings[rooms.plans[0]]
    images = [np.asarray(Image.open(rooms.path / name)) for name in (plan.image, plan.image_no_text)]
    y, x = np.nonzero(images[0] != images[1])
    for name in NAMES:
        region = shapely.geometry.shape(rooms.target(plan.drawing_id, name).geometry.model_dump())
        assert np.ptp(y[shapely.contains_xy(region, x, y)]) > 30, name  # two rows: the name and the area


@pytest.mark.parametrize("words", ["Кухня", "厨房", "غرفة نوم"])
def test_text_in_any_script_stands_where_its_box_is(words):
    content = DisplayList()
    for column, align in enumerate(("start", "middle", "end")):
        content.texts += [Text(Layer.ROOMS, words, 30 + 50 * column, y, 5, align, upward=y > 50) for y in (20, 70)]
    y, x = np.nonzero(PdfContent(content).images(1600, 1000, 10)[0] < 128)
    boxes = [shapely.box(*text_box(text)).buffer(0.8) for text in content.texts]
    inside = np.array([shapely.contains_xy(room, x / 10, y / 10) for room in boxes])
    assert inside.any(0).all() and inside.sum(1).min() > 300


def test_the_pdf_has_true_scale_bookmarks_and_layers(rooms):
    plan = rooms.building.drawings[0]
    with pymupdf.open(rooms.path / "sheets.pdf") as document:
        for drawing in rooms.building.drawings:
            assert any(drawing.title in title and page == drawing.page for _, title, page in document.get_toc())
            assert document[drawing.page - 1].get_label() == drawing.sheet
        assert {"Cut fill", "Dimensions", "Door swings", "Grid lines"} < {
            layer["name"] for layer in document.get_ocgs().values()
        }
        assert tuple(np.multiply(document[0].rect[2:], 25.4 / 72).round(2)) in ISO.values()
        (fill,) = (path["rect"] for path in document[plan.page - 1].get_drawings() if path["layer"] == "Cut fill")
        assert not any(page.get_images() for page in document)
    assert np.multiply((fill.width, fill.height), 25.4 / 72 * plan.scale) == pytest.approx((18_000, 12_000), abs=2)


def test_each_line_of_the_building_has_its_components_id(rooms):
    assert rooms.lines("elevation-south", name="window1").bounds == pytest.approx((7, 0.9, 8.5, 2.1), abs=0.002)
    ids = {component.entity_id for component in rooms.building.components}
    for layer in ("cut-lines", "glazing", "door-swings"):
        assert {path.get("data-entity-id") for path in rooms.layers(rooms.plans[0])[layer].iter(f"{SVG}path")} <= ids


def test_grid_lines_are_on_plans_and_across_the_views_that_see_them_end_on(rooms):
    assert sorted(rooms.texts(rooms.plans[0], "grid-bubbles")) == ["1", "11900", "A", "B"]
    assert rooms.inked(rooms.plans[0], (12, 0), (12, 12), "grid-lines") == 1
    assert [rooms.texts(f"elevation-{side}", "grid-bubbles") for side in ("south", "east")] == [
        ["A", "B", "11900"],
        ["1"],
    ]


def test_the_dxf_passes_its_audit_at_full_size_with_layers_ids_and_plain_text(rooms):
    for name in rooms.drawings:
        auditor = ezdxf.readfile(rooms.path / "sheets" / f"{name}.dxf").audit()
        assert not auditor.errors and not auditor.fixes
    document = ezdxf.readfile(rooms.path / "sheets" / f"{rooms.plans[0]}.dxf")
    assert document.units == ezdxf.units.MM
    glazing, window = document.query('LWPOLYLINE[layer=="A-GLAZ"]'), rooms.component("window0").entity_id
    points = [p for line in glazing if line.get_xdata("IFC2SHEETS")[0].value == window for p in line.get_points("xy")]
    assert np.ptp(points, axis=0) == pytest.approx((1500, 100), abs=0.5)
    layers = {line.get_xdata("IFC2SHEETS")[0].value: line.dxf.layer for line in document.modelspace() if line.xdata}
    assert {layers[each.entity_id] for each in rooms.building.components if each.category == "wall"} == {"A-WALL"}
    assert {each.dxf.layer for each in document.modelspace().query("DIMENSION")} == {"A-ANNO-DIMS", "S-GRID-IDEN"}
    texts = {text.dxf.text for text in document.query("TEXT")}
    assert set(NAMES[:-1]) | {r"\U+005CP%%%%%%d^ J (a)"} <= texts


def assert_labels_are_clear(result):
    for drawing in result.drawings:
        labels = list(label_boxes(result, drawing))
        index = shapely.STRtree([label.buffer(-0.3) for _, _, label in labels])
        pairs = index.query(index.geometries, "intersects").T
        assert not [(drawing, labels[a][1], labels[b][1]) for a, b in pairs if a < b]
        anchors = [shapely.Point(t.anchor) for t in result.targets if t.strict and t.drawing_id == drawing]
        assert not index.query(np.array(anchors, object), "intersects").size, drawing


def test_labels_overlap_neither_each_other_nor_a_strict_anchor(rooms, house):
    assert_labels_are_clear(rooms)
    assert_labels_are_clear(Built(house))


@pytest.mark.parametrize("name", ["nibs-office", "rwth-digitalhub", "od-lantern-hollow-revit", "bimwhale-tall"])
def test_labels_are_clear_on_real_models(sample, name):
    assert_labels_are_clear(Built(sample(name)))


def test_the_question_image_has_no_ink_but_that_of_harmless_layers(rooms):
    assert set(rooms.layers(rooms.plans[0])) > GIVEAWAYS
    for name in (rooms.plans[0], "elevation-south"):
        harmless = set(rooms.layers(name)) - GIVEAWAYS - {"scale-bar"}
        for image, with_text in ((rooms.drawings[name].image, True), (rooms.drawings[name].image_no_text, False)):
            y, x = np.nonzero(np.asarray(Image.open(rooms.path / image)) < 128)
            boxes = [label for layer, _, label in label_boxes(rooms, name) if layer in harmless and with_text]
            allowed = shapely.union_all(
                [rooms.in_metres(name, shapely.union_all(boxes)).buffer(0.06), rooms.lines(name, *harmless).buffer(0.3)]
            )
            dark = shapely.get_coordinates(rooms.in_metres(name, shapely.multipoints(np.column_stack([x, y])[::7])))
            assert shapely.contains_xy(allowed, *dark.T).all(), image


def test_a_rooms_name_keeps_off_the_treads_where_there_is_a_clear_place(tmp_path):
    ifc = one_room(space="Stair hall and lobby")
    ifc.add("IfcStair", "stair", *(box(1.1 + 0.3 * k, 0.2, 0, 1.4 + 0.3 * k, 3.8, 0.07 * k + 0.1) for k in range(15)))
    result = built(ifc, tmp_path)
    boxes = [label for layer, _, label in label_boxes(result, "plan-ground") if layer == "room-names"]
    assert boxes and result.in_metres("plan-ground", shapely.union_all(boxes)).disjoint(result.lines("plan-ground"))

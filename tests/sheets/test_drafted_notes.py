"""Dimensions, heights, slopes, notes and marks, and what a question may show of them."""

import numpy as np
import pytest
import shapely
from built import SVG, built
from drafted import label_boxes
from ifc_models import Ifc, box, one_room, pose
from PIL import Image

from ifc2sheets.sheets.layers import ON_QUESTION_IMAGE
from ifc2sheets.sheets.style import CAP_HEIGHT

PLAN, SOUTH = "plan-ground", "elevation-south"


def figures(result, drawing, within):
    """Return the outer dimensions' figures in an area of the world, from left to right."""
    found = [
        (result.in_metres(drawing, label).centroid, text)
        for layer, text, label in label_boxes(result, drawing)
        if layer == "dimensions"
    ]
    return [text for point, text in sorted(found, key=lambda pair: pair[0].x) if within.contains(point)]


def test_outer_strings_measure_the_outer_openings_alone(drafted):
    assert figures(drafted, PLAN, shapely.box(0, -1.1, 10, -0.6)) == ["1000", "1500", "4500", "1000", "2000"]
    assert figures(drafted, PLAN, shapely.box(-3, 0, 0, 7)) == ["7000"]


def test_witness_lines_reach_past_the_eaves_toward_their_jambs(drafted):
    assert drafted.inked(PLAN, (2.5, -1), (2.5, -0.25), "dimensions") == 1
    assert drafted.lines(PLAN, "dimensions").distance(shapely.box(0, 0, 10, 7)) > 0.1


@pytest.fixture(scope="module")
def stepped(tmp_path_factory):
    """Two rooms in an L, one of them under an upper storey, and a terrace."""
    ifc = Ifc()
    ifc.storey("Ground", 0)
    ifc.room().room(" back", pose(6, 4))
    ifc.add("IfcSlab", "terrace", box(0, -1.6, -0.2, 12, 0, -0.05))
    ifc.storey("Upper", 3)
    ifc.room(" upper", pose(z=3))
    return built(ifc, tmp_path_factory.mktemp("stepped"), scale=50, sections=("x=3",), auto_sections=False)


def test_a_facade_that_is_set_back_has_its_own_string(stepped):
    assert figures(stepped, PLAN, shapely.box(6.2, 3, 12, 4)) == ["1000", "1500", "3500"]
    assert figures(stepped, PLAN, shapely.box(6.2, -3, 12, 0)) == ["6000"]


def test_strings_hug_their_own_storey(stepped):
    left, bottom, right, top = stepped.lines("plan-upper", "dimensions").bounds
    assert left > -2 and bottom > -2 and right < 8 and top < 7


def test_marks_keep_off_a_terrace(stepped):
    marks = stepped.lines(PLAN, "elevation-marks")
    assert marks.length and marks.disjoint(stepped.lines(PLAN))


def test_rooms_are_measured_from_wall_to_wall(drafted):
    assert sorted(drafted.texts(PLAN, "interior-dimensions")) == ["100", *["300"] * 4, "4600", "4700", "6400"]


def test_sills_heads_and_floors_have_their_heights(drafted):
    assert sorted(drafted.texts(SOUTH, "heights")) == ["1200", "1200", "900", "900", "Eaves +3.050"]
    assert [drafted.texts(plan, "heights") for plan in ("plan-cellar", PLAN)] == [["-2.600"], ["±0.000"]]
    assert drafted.texts(SOUTH, "levels") == ["Cellar", "-2.600", "Ground", "±0.000", "Top of roof", "+5.100"]


def test_a_roof_has_its_slope_where_it_shows_true(drafted):
    assert [drafted.texts(name, "roof-slopes") for name in ("plan-roof", "elevation-east", SOUTH)] == [["14°"]] * 3
    assert drafted.texts("elevation-north", "roof-slopes") == []  # it falls away from there


def test_an_elevation_marks_the_section_that_crosses_it(drafted):
    assert drafted.inked(SOUTH, (1.75, 5.2), (1.75, 5.4), "section-marks") == 1
    assert "section-marks" not in drafted.layers("elevation-east")


def test_each_leader_ends_on_the_material_that_its_note_names(drafted):
    notes = {text: label for layer, text, label in label_boxes(drafted, SOUTH) if layer == "material-notes"}
    leaders = [line for line in drafted.lines(SOUTH, "material-notes").geoms if len(line.coords) == 3]
    assert set(notes) == {"BRICK WALL", "TILED ROOF"}
    for text, name in (("BRICK WALL", "Ground south"), ("TILED ROOF", "roof")):
        leader = min(leaders, key=drafted.in_metres(SOUTH, notes[text]).distance)
        assert drafted.region(SOUTH, name).contains(shapely.Point(leader.coords[0]))
    assert {"100 ZIEGEL", "80 MINERAL WOOL", "120 BÉTON ARMÉ"} < set(drafted.texts("section-a", "material-notes"))


def test_capitals_are_large_enough_to_read(drafted):
    sizes = [float(text.get("font-size")) for name in drafted.drawings for text in drafted.svg(name).iter(f"{SVG}text")]
    assert min(sizes) / 100 * CAP_HEIGHT >= 1.8 - 1e-9


def test_no_label_meets_another_and_no_line_strikes_through_a_rooms_name(drafted, stepped):
    for result in (drafted, stepped):
        for name in result.drawings:
            layers, texts, labels = zip(*label_boxes(result, name), strict=True)
            labels = shapely.buffer(labels, -0.3)
            pairs = shapely.STRtree(labels).query(labels, "intersects").T
            assert not [(name, texts[a], texts[b]) for a, b in pairs if a < b]
            lines = result.lines_in_pixels(name, *set(result.layers(name)) - {"title-block"})
            assert not shapely.intersects(lines, labels[np.array(layers) == "room-names"]).any(), name


def test_a_question_image_is_the_same_wherever_the_sections_cut(tmp_path):
    results = [
        built(one_room(), tmp_path / name, sections=(place,), auto_sections=False)
        for name, place in (("first", "x=1.75"), ("second", "y=2"))
    ]
    for name in (PLAN, SOUTH):
        assert len({(result.path / result.drawings[name].image).read_bytes() for result in results}) == 1


def test_a_question_image_has_no_tag_height_slope_note_or_mark(drafted):
    shown = {layer.value.lower().replace(" ", "-") for layer in ON_QUESTION_IMAGE}
    withheld = set()
    for name, drawing in drafted.drawings.items():
        images = [np.asarray(Image.open(drafted.path / path)) for path in (drawing.image, drawing.image_no_text)]
        y, x = np.nonzero(images[0] != images[1])
        labels = list(label_boxes(drafted, name))
        allowed = shapely.union_all([label for layer, _, label in labels if layer in shown]).buffer(2)
        assert shapely.contains_xy(allowed, x, y).all(), name
        withheld |= {layer for layer, _, _ in labels} - shown
    assert withheld > {"door-and-window-numbers", "heights", "roof-slopes", "material-notes", "section-marks"}

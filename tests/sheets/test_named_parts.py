"""What the sheets name: heights, parts, fixtures, a stair's figures, and the sashes that open."""

import numpy as np
import pytest
from built import built
from drafted import greys, sloping
from ifc_models import Ifc, box, pose

SOUTH, PLAN = "elevation-south", "plan-ground"


def sashed_window(ifc, wall, name, x, panels):
    """Add a window of 1 × 1 m, of which the model does not say that it has glass."""
    shapes = box(x, -0.1, 1, x + 1, 0.4, 2), box(x, 0.1, 1, x + 1, 0.14, 2)
    window = ifc.fill(wall, "IfcWindow", name, *shapes)
    sets = [ifc.root("IfcWindowPanelProperties", OperationType=kind, PanelPosition=place) for kind, place in panels]
    kind = ifc.root("IfcWindowType", Name=name, HasPropertySets=sets)
    ifc.root("IfcRelDefinesByType", RelatedObjects=[window], RelatingType=kind)


@pytest.fixture(scope="module")
def cottage(tmp_path_factory):
    """Its roof rises at 1 in 2 from eaves at 5.2 m to a ridge at 7.2 m, and its chimney to 8.2 m."""
    ifc = Ifc()
    ifc.add("IfcGeographicElement", "terrain", box(-20, -20, -4, 30, 27, -0.6), PredefinedType="TERRAIN")
    for storey, z in (("Upper", 2.7), ("Ground", 0)):
        ifc.storey(storey, z)
        ifc.add("IfcSlab", "floor", box(0, 0, z - 0.2, 9, 7, z))
        ifc.add("IfcSpace", storey, box(0.3, 0.3, z, 8.7, 6.7, z + 2.5))
        for x0, y0, x1, y1 in ((0, 6.7, 9, 7), (0, 0.3, 0.3, 6.7), (8.7, 0.3, 9, 6.7), (0, 0, 9, 0.3)):
            south = ifc.add("IfcWall", "wall", box(x0, y0, z, x1, y1, z + 2.5))
    sashed_window(ifc, south, "side", 1, [("SIDEHUNGLEFTHAND", "MIDDLE")])
    sashed_window(ifc, south, "top", 3, [("TOPHUNG", "MIDDLE")])
    sashed_window(ifc, south, "unmatched", 5, [("SIDEHUNGLEFTHAND", "LEFT"), ("FIXEDCASEMENT", "RIGHT")])
    ifc.add("IfcStair", "stair", *(box(2 + k * 0.25, 5.7, 0, 2.25 + k * 0.25, 6.7, 0.18 * (k + 1)) for k in range(14)))
    ifc.add("IfcSanitaryTerminal", "model 7", box(8, 1, 0, 8.7, 1.4, 0.4), PredefinedType="TOILETPAN")
    ifc.add("IfcFurniture", "Bath cabinet", box(7, 3, 0, 8.7, 3.6, 0.9))
    ifc.add("IfcChimney", "flue", box(6, 2, 5.2, 6.6, 2.6, 8.2))
    ifc.add("IfcColumn", "prop", box(8, -0.45, -0.6, 8.15, -0.3, 5))
    for at in (pose(0, -0.5), pose(9, 7.5, 0, 180)):
        ifc.add("IfcSlab", "roof", sloping(box(0, 0, 5, 9, 4, 5.2), 0.5), at=at, PredefinedType="ROOF")
    ifc.storey("Collar", 6.3)
    return built(ifc, tmp_path_factory.mktemp("cottage"), sections=("x=7.6", "y=3.2"), auto_sections=False)


def test_ridge_eaves_grade_and_the_authors_level_are_named_and_the_top_is_the_chimneys(cottage):
    assert {"Ridge +7.200", "Eaves +5.200", "Grade -0.600", "Collar +6.300"} <= set(cottage.texts(SOUTH, "heights"))
    assert cottage.texts(SOUTH, "levels")[-2:] == ["Top of chimney", "+8.200"]


def test_a_section_has_the_clear_height_under_a_flat_ceiling_and_none_under_the_slope(cottage):
    for section in ("section-a", "section-b"):  # the second runs along the roof, whose underside then looks flat
        assert [text for text in cottage.texts(section, "heights") if text.isdigit()] == ["2500"]


def test_parts_and_fixtures_have_plain_names_and_a_stair_its_figures(cottage):
    assert set(cottage.texts(SOUTH, "material-notes")) == {"ROOF", "CHIMNEY", "POST"}
    assert cottage.texts(PLAN, "material-notes") == ["15 RISERS OF 180", "GOING 250", "WC", "POST"]


def test_a_roof_that_faces_the_viewer_has_an_arrow_with_its_slope(cottage):
    assert cottage.texts(SOUTH, "roof-slopes") == ["26.6°"]


def test_a_hinge_mark_points_to_the_hinges_and_is_left_out_where_the_panes_do_not_match(cottage):
    points = sorted(line.coords[1] for line in cottage.lines(SOUTH, "hinge-marks").geoms)
    assert np.array(points) == pytest.approx(np.array([(1, 1.5), (3.5, 2)]), abs=0.02)


def test_every_window_has_one_tone_and_no_hinge_mark_on_the_question_image(cottage):
    for x in (1, 3, 5):
        assert (greys(cottage, SOUTH, (x + 0.1, 0, 1.1), (x + 0.9, 0, 1.9)) == 221).all()

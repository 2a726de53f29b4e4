"""What the sheets measure: the building and not its site, floors and not voids, planes and not facets."""

import math
import random

import numpy as np
import pytest
import shapely
from built import built, loaded, named
from drafted import sloping
from ifc_models import Ifc, Prism, box, moved, one_room, pose

from ifc2sheets.gni.building.framing import at_largest_scale
from ifc2sheets.gni.building.measures import measure
from ifc2sheets.model.floors.ramps import is_ramp
from ifc2sheets.model.floors.stairs import outline_of, ramp_steps, stair_steps, treads, walking_line

PLAN = "plan-ground"


def along_x(outline, start, end):
    """Return a solid whose section, as (y, z), runs along x."""
    return moved(Prism(outline, start, end), np.array([[0, 0, 1, 0], [1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 1.0]]))


def figures(result, drawing):
    return set(result.texts(drawing, "dimensions"))


def test_strings_measure_the_house_and_not_its_garden_walls_or_its_paving(tmp_path):
    ifc = one_room()
    ifc.add("IfcWall", "garden wall", box(6, 0, 0, 11, 0.2, 1.8))
    ifc.add("IfcSlab", "paving", box(-2, -1, -0.3, 12, 6, -0.2))
    ifc.represent(ifc.named["west"], ifc.shape(box(0, 0.2, 0, 0.2, 11, 2.8)))  # it runs on past the house
    result = built(ifc, tmp_path, auto_sections=False)
    assert max(map(int, figures(result, PLAN))) == 6000
    assert figures(result, "plan-roof") == {"6000", "4000"}


def test_an_attic_is_measured_at_its_floor_and_not_where_the_cut_meets_the_roof(tmp_path):
    ifc = Ifc()
    ifc.storey("Ground", 0)
    ifc.add("IfcSlab", "floor", box(0, 0, -0.2, 6, 8, 0))
    gable = shapely.Polygon([(0, 0), (8, 0), (8, 0.5), (4, 3.5), (0, 0.5)])
    for x in (0, 5.8):
        ifc.add("IfcWall", f"gable {x}", along_x(gable, x, x + 0.2))
    for y in (0, 7.8):
        ifc.add("IfcWall", f"knee wall {y}", box(0.2, y, 0, 5.8, y + 0.2, 0.5))
    roof = shapely.Polygon([(0, 0.5), (4, 3.5), (8, 0.5), (8, 0.8), (4, 3.8), (0, 0.8)])
    ifc.add("IfcRoof", "roof", along_x(roof, 0, 6))
    ifc.add("IfcSpace", "Attic", along_x(gable & shapely.box(0.2, 0, 7.8, 4), 0.2, 5.8))
    result = built(ifc, tmp_path, auto_sections=False)
    assert figures(result, PLAN) == {"6000", "8000"}
    assert result.texts(PLAN, "interior-dimensions") == ["5600", "200", "200"]
    assert set(result.texts("plan-roof", "roof-slopes")) == {"36.9°"}


@pytest.mark.parametrize(("length", "width"), [(40, 6), (8, 14)])
def test_a_garden_wall_is_cropped_only_where_it_would_set_the_scale(tmp_path, length, width):
    ifc = one_room()
    ifc.add("IfcWall", "garden wall", box(6, 0, 0, 6 + length, 0.2, 1.8))
    assert at_largest_scale(loaded(ifc, tmp_path), imperial=False).extent[1, 0] == width


@pytest.mark.parametrize("ifc_class", ["IfcBuildingElementProxy", "IfcWall"])
def test_a_wide_shaft_does_not_set_the_height_of_one_floor(tmp_path, ifc_class):
    ifc = one_room()
    ifc.add(ifc_class, "shaft", box(2, 1, -10, 5, 1.3, 70))
    assert np.ptp(loaded(ifc, tmp_path).extent[:, 2]) == pytest.approx(3.2)


def test_all_elevations_have_one_ground_where_the_terrain_ends_at_some_facades(tmp_path):
    ifc = one_room()
    ifc.add("IfcGeographicElement", "terrain", box(0, 4, -2, 6, 9, -0.6), PredefinedType="TERRAIN")
    result = built(ifc, tmp_path, auto_sections=False)
    for name in ("north", "east", "south", "west"):
        drawing = f"elevation-{name}"
        heights = shapely.get_coordinates(result.lines_in_pixels(drawing, "ground-line"))[:, 1]
        assert heights == pytest.approx(result.pixels(drawing, (0, 0, -0.6))[0, 1], abs=1), name


def test_storeys_that_share_a_plan_each_have_their_own_level(tmp_path):
    ifc = one_room()
    ifc.storey("Annex", 0.4)
    result = built(ifc.room("2", pose(6, 0, 0.4), space="Study"), tmp_path, auto_sections=False)
    assert result.texts("elevation-south", "levels")[:4] == ["Ground", "±0.000", "Annex", "+0.400"]


def test_a_split_level_names_each_room_on_its_own_plan_only(tmp_path):
    ifc = one_room()
    ifc.storey("Half up", 1.4)
    result = built(ifc.room("2", pose(6, 0, 1.4), space="Study"), tmp_path, auto_sections=False)
    rooms = [[name for name in ("Kitchen", "Study") if result.target(plan, name)] for plan in result.plans]
    assert rooms == [["Kitchen"], ["Study"]]


def test_a_floors_level_is_not_written_in_a_void(tmp_path):
    ifc = one_room()
    ifc.represent(ifc.named["floor"], ifc.shape(box(0, 0, -0.2, 2.2, 4, 0)))
    result = built(ifc, tmp_path, auto_sections=False)
    assert result.texts(PLAN, "heights") == ["±0.000"]
    assert result.lines(PLAN, "heights").bounds[2] < 2.2


def test_a_curved_roof_has_no_slopes(tmp_path):
    ifc = one_room()
    arc = np.array([(2 + 4 * math.sin(turn), 4 * math.cos(turn)) for turn in np.linspace(-0.6, 0.6, 11)])
    ifc.add("IfcRoof", "vault", along_x(shapely.Polygon([*arc, *(arc[::-1] + np.array([0, 0.2]))]), 0, 6))
    result = built(ifc, tmp_path, auto_sections=False)
    assert not any(result.texts(drawing, "roof-slopes") for drawing in result.drawings)
    assert result.building.measures.slopes == []


def winding(count, turn, rise=0.18):
    """Return treads round a newel at the origin, which fill a square of 2 m."""
    ends = [(9 * math.cos(turn * k), 9 * math.sin(turn * k)) for k in range(count + 1)]
    outlines = [shapely.Polygon([(0, 0), *ends[k : k + 2]]) & shapely.box(-1, -1, 1, 1) for k in range(count)]
    return [Prism(outline, rise * k + rise - 0.05, rise * k + rise) for k, outline in enumerate(outlines)]


@pytest.mark.parametrize("seed", range(4))
def test_the_walking_line_keeps_its_distance_from_the_newel_on_winders(seed):
    rng = random.Random(seed)
    turn, at = math.radians(rng.choice([22.5, 30, -30])), pose(degrees=rng.uniform(0, 360))
    faces = treads(
        np.concatenate([vertices[faces] for vertices, faces in (moved(each, at) for each in winding(10, turn))])
    )
    steps = stair_steps([outline_of(each) for each in faces], [each[0, 0, 2] for each in faces])
    assert np.hypot(*walking_line(steps)[:, :2].T) == pytest.approx(0.5, abs=0.04)


def test_the_way_down_a_long_spiral_goes_on_until_the_stair_hides_it(tmp_path):
    ifc = Ifc()
    ifc.storey("Ground", 0)
    ifc.room(roof=False).add("IfcStair", "spiral", *winding(16, math.radians(30), 3 / 16), at=pose(3, 2))
    ifc.storey("Upper", 3)
    ifc.room("2", pose(z=3)).hole(ifc.named["floor2"], box(2, 1, 2.7, 4, 3, 3.1))
    line = built(ifc, tmp_path, auto_sections=False).lines("plan-upper", "stair-arrows").geoms[0]
    assert 0.85 < line.length / math.pi < 1


@pytest.mark.parametrize("ifc_class", ["IfcRamp", "IfcSlab"])
def test_a_ramp_has_an_arrow_and_its_slope(tmp_path, ifc_class):
    ifc = one_room()
    ifc.add(ifc_class, "ramp", sloping(box(4, 0, -0.1, 5.2, 4, 0), -0.08), at=pose(0, 4))
    ifc.add("IfcSlab", "paving", sloping(box(0, 0, -0.1, 3, 4, 0), -0.02), at=pose(0, 4))
    ifc.add("IfcSlab", "lean-to", sloping(box(6, 0, 0.5, 8, 4, 0.6), 0.1))
    result = built(ifc, tmp_path, auto_sections=False)
    assert result.texts(PLAN, "stair-arrows") == ["DN", "8%"]
    assert result.lines(PLAN, "stair-arrows").geoms[0].bounds == pytest.approx((4.6, 4.2, 4.6, 7.8), abs=0.05)


def test_the_way_up_a_ramp_turns_on_its_landing():
    first, second = sloping(box(0, 0, -0.1, 1, 5, 0), 0.1), sloping(box(1.2, 0, 0.9, 2.2, 5, 1), -0.1)
    shapes = [moved(shape, pose()) for shape in (first, second, box(0, 5, 0.4, 2.2, 6, 0.5))]
    steps, slope = ramp_steps(np.concatenate([vertices[faces] for vertices, faces in shapes]))
    line = shapely.LineString(walking_line(steps)[:, :2]).simplify(0.01)
    assert slope == pytest.approx(0.1)
    assert np.array(line.coords) == pytest.approx(np.array([(0.5, 0.25), (0.5, 5.5), (1.7, 5.5), (1.7, 0.25)]), abs=0.3)


@pytest.mark.parametrize(("stated", "is_given"), [(8, True), (9, True), (12, False)])
def test_a_riser_is_withheld_where_the_file_states_another_number_of_them(tmp_path, stated, is_given):
    ifc = one_room()
    steps = [box(1 + 0.3 * k, 2, 0, 1.3 + 0.3 * k, 3, 0.17 * (k + 1)) for k in range(8)]
    ifc.add("IfcStairFlight", "stair", *steps, NumberOfRisers=stated)
    model = loaded(ifc, tmp_path)
    assert (named(model.drawn, "stair").entity_id in measure(model).risers) == is_given
    assert any("8 treads, but the file states 12 risers" in warning for warning in model.warnings) != is_given


def test_each_figure_at_a_window_is_its_scheduled_size_however_near_the_next_stop_lies(tmp_path):
    ifc = one_room()
    arch = moved(Prism(shapely.Polygon([(4, 0.8), (5.2, 0.8), (4.6, 2)]), -0.3, 0.1), np.eye(4)[[0, 2, 1, 3]])
    arch = moved(arch, pose(0, 0.2))  # narrower where the plan cuts it
    ifc.fill(ifc.named["south"], "IfcWindow", "gabled", arch)
    ifc.fill(ifc.named["south"], "IfcWindow", "close by", box(2.53, 0, 0.9, 3.43, 0.2, 2.1))
    ifc.fill(ifc.named["west"], "IfcWindow", "low", box(0, 1, 0.03, 0.2, 2.1, 2.03))
    result = built(ifc, tmp_path, auto_sections=False)
    assert {"1500", "900", "1200", "1100"} <= figures(result, PLAN)
    assert "2000" in result.texts("elevation-west", "heights")


@pytest.mark.parametrize(("floors", "is_one"), [([-3, 0], True), ([0], False)])
def test_a_slope_below_the_ground_is_a_ramp_only_if_there_is_a_floor_to_go_down_to(floors, is_one):
    vertices, faces = moved(sloping(box(0, 0, -2.2, 3, 8, -2), 0.15), pose())
    assert is_ramp(vertices[faces], np.array(floors), ground=0) == is_one


def test_a_thin_finish_is_marked_as_such_where_it_differs_from_the_level_line(tmp_path):
    ifc = one_room()
    ifc.add("IfcCovering", "carpet", box(0.2, 0.2, 0, 5.8, 3.8, 0.01), PredefinedType="FLOORING")
    result = built(ifc, tmp_path, auto_sections=False)
    assert result.texts(PLAN, "heights") == ["+0.010 FFL"]
    assert "±0.000" in result.texts("elevation-south", "levels")

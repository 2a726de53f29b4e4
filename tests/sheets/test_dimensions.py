"""Dimensions that a builder can use, read back from the DXF with the points that each of them measures."""

from collections import Counter
from typing import NamedTuple

import ezdxf
import numpy as np
import pytest
import shapely
from built import built
from ifc_models import Ifc, box, one_room, pose

from ifc2sheets.sheets.lettering import figure_text

PLAN = "plan-ground"


class Measured(NamedTuple):
    figure: str
    line: shapely.LineString  # in metres
    angle: float


def measured(result):
    found, origin = [], np.array(result.building.world_to_frame)[:2, 3]
    for each in ezdxf.readfile(result.path / "sheets" / f"{PLAN}.dxf").modelspace().query("DIMENSION"):
        way = np.array([np.cos(np.radians(each.dxf.angle)), np.sin(np.radians(each.dxf.angle))])
        on_line, *points = (np.array(each.dxf.get(f"defpoint{k}"))[:2] / 1000 - origin for k in ("", 2, 3))
        line = shapely.LineString([on_line + way * ((point - on_line) @ way) for point in points])
        figure = "".join(text.dxf.text for text in each.get_geometry_block().query("TEXT"))
        found.append(Measured(figure, line, round(each.dxf.angle, 1)))
    return found


def read_along(dimensions, area):
    """Return the figures of the level dimensions in an area, from left to right."""
    inside = [each for each in dimensions if each.angle == 0 and area.contains(each.line.centroid)]
    return [each.figure for each in sorted(inside, key=lambda each: each.line.centroid.x)]


@pytest.fixture(scope="module")
def house(tmp_path_factory):
    """Three rooms in a row with a stair and a post, a porch, a wing that is turned by 30°, and a grid.

    The windows at its west end are meant to be opposite each other, but one is 0.9 mm off.
    """
    ifc = Ifc()
    ifc.storey("Ground", 0)
    ifc.add("IfcSlab", "floor", box(0, 0, -0.2, 15, 7, 0))
    for y, x in ((0, 0.3991), (6.7, 0.4)):
        wall = ifc.add("IfcWall", f"long {y}", box(0, y, 0, 15, y + 0.3, 2.8))
        ifc.fill(wall, "IfcWindow", f"window {y}", box(x, y, 0.9, x + 1.199, y + 0.3, 2.1))
    for start, end in ((0, 0.3), (4, 4.115), (9, 9.24), (14.7, 15)):
        ifc.add("IfcWall", f"cross {start}", box(start, 0.3, 0, end, 6.7, 2.8))
    for start, end in ((0.3, 4), (4.115, 9), (9.24, 14.7)):
        ifc.add("IfcSpace", f"room {start}", box(start, 0.3, 0, end, 6.7, 2.8))
    ifc.add("IfcSlab", "roof", box(0, 0, 2.8, 15, 7, 3), PredefinedType="ROOF")
    steps = (box(5 + k / 4, 5.2, 0, 5.25 + k / 4, 6.7, 0.17 * (k + 1)) for k in range(5))
    ifc.add("IfcStair", "stair", *steps)
    ifc.add("IfcColumn", "post", box(11, 0.5, 0, 11.3, 1.4, 2.8))
    for y in (-0.9, -1.5, -2.1):
        ifc.add("IfcColumn", f"porch post {y}", box(7, y, 0, 7.3, y + 0.3, 2.8))
    ifc.room(" wing", pose(20, 1, 0, 30), space="Studio")
    lines = {"1": [(0.15, -1), (0.15, 8)], "2": [(4.05, -1), (4.05, 8)], "3": [(9.1, -1), (9.1, 8)]}
    lines |= {"A": [(-1, 0.15), (16, 0.15)], "B": [(-1, 6.85), (16, 6.85)]}
    axes = [ifc.new("IfcGridAxis", name, ifc.polyline(ends), True) for name, ends in lines.items()]
    ifc.add("IfcGrid", "grid", UAxes=axes[:3], VAxes=axes[3:])
    return built(ifc, tmp_path_factory.mktemp("house"), auto_sections=False, dxf=True)


@pytest.fixture(scope="module")
def dimensions(house):
    return measured(house)


def test_each_figure_is_its_length_to_the_millimetre(dimensions):
    assert all(abs(int(each.figure) - each.line.length * 1000) < 1.05 for each in dimensions)


def test_one_chain_gives_every_room_and_wall_in_a_row(dimensions):
    inside = shapely.box(0, 0.3, 15, 6.7)
    assert read_along(dimensions, inside) == ["300", "3700", "115", "4885", "240", "5460", "300"]
    assert (
        len({round(each.line.bounds[1], 3) for each in dimensions if each.angle == 0 and inside.covers(each.line)}) == 1
    )


def test_a_turned_wing_is_measured_along_its_own_walls(dimensions):
    along, across = (Counter(each.figure for each in dimensions if each.angle == angle) for angle in (30, 120))
    assert along == Counter(["1000", "1500", "3500", "6000", "4000", "1000", "1000", "200", "5600", "200"])
    assert {"3600", "200", "4000"} == set(across)


def test_grid_spacings_are_on_the_sheets_only(house):
    def spacings(drawing):
        return sorted(text for text in house.texts(drawing, "grid-bubbles") if len(text) > 1)

    assert [spacings(PLAN), spacings("elevation-south")] == [["3900", "5050", "6700"], ["3900", "5050"]]
    assert "3900" not in house.texts(PLAN, "dimensions")


def test_no_side_and_no_chain_has_a_segment_twice(dimensions):
    def place(line):
        return 0 if shapely.box(0, 0, 15, 7).contains(line.centroid) else 1 if line.centroid.y > 3.5 else -1

    spans = Counter((place(line), *np.round(line.bounds[::2], 3)) for _, line, angle in dimensions if angle == 0)
    assert len(spans) > 15 and set(spans.values()) == {1}


def test_no_string_runs_through_a_stair_or_a_post(dimensions):
    barred = shapely.union_all([shapely.box(5, 5.2, 6.25, 6.7), shapely.box(11, 0.5, 11.3, 1.4)])
    barred |= shapely.box(7, -2.1, 7.3, -0.6)
    assert not [each for each in dimensions if each.line.intersects(barred)]


def test_like_piers_read_alike_and_a_window_keeps_its_scheduled_width(dimensions):
    for side in (shapely.box(0, -9, 1.5, 0), shapely.box(0, 7, 1.5, 16)):
        assert read_along(dimensions, side) == ["400", "1199"]


def test_a_facade_on_a_court_has_its_own_string(tmp_path):
    ifc = one_room()
    ifc.room(" across the court", pose(0, 8), door="absent")
    result = built(ifc, tmp_path, auto_sections=False, dxf=True)
    dimensions = measured(result)
    assert read_along(dimensions, shapely.box(0, 6, 6, 8)) == ["1000", "1500", "3500"]
    assert read_along(dimensions, shapely.box(0, 4, 6, 6)) == ["4000", "1000", "1000"]


def test_a_figure_under_a_foot_has_only_its_inches():
    assert [figure_text(inches * 0.0254, True) for inches in (4.5, 0.75, 14)] == ['4 1/2"', '3/4"', "1'-2\""]

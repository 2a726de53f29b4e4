"""Meshes are checked against the model: each opening is open, and each item of a body is there."""

import math

import numpy as np
import pytest
import shapely
from built import loaded, named
from hypothesis import given, settings
from hypothesis import strategies as st
from ifc_models import Ifc, Prism, Solid, box, moved, one_room, pose, solid

from ifc2sheets.model.meshing.booleans import cut_openings
from ifc2sheets.model.meshing.items import ItemMesh
from ifc2sheets.projection.mesh import area_vectors

MESHERS = pytest.mark.parametrize("mesher", ["auto", "ifcopenshell"])
WALL = 6 * 0.2 * 2.8 - 1.5 * 0.2 * 1.2  # cubic metres in the south wall, less its window
UPRIGHT = np.array([[1, 0, 0, 0], [0, 0, -1, 0.3], [0, 1, 0, 0], [0, 0, 0, 1.0]])  # a prism through that wall


def volume_of(triangles):
    return abs(np.vdot(area_vectors(triangles), triangles[:, 0])) / 3


def volume(model, name):
    return volume_of(model.triangles(model.drawn.index(named(model.drawn, name))))


def block(ifc, x, y, z, *size):
    return ifc.new("IfcBlock", ifc.axes(pose(x, y, z)), *map(float, size))


@MESHERS
@pytest.mark.parametrize("short_by", [0, 1e-5, 0.001, 0.004])
def test_an_opening_that_ends_at_or_just_before_the_walls_face_goes_through(tmp_path, mesher, short_by):
    ifc = one_room()
    ifc.hole(ifc.named["south"], box(3, short_by, 1, 4, 0.2 - short_by, 2))
    assert volume(loaded(ifc, tmp_path, mesher=mesher), "south") == pytest.approx(WALL - 0.2, abs=1e-4)


def test_a_niche_stays_a_niche(tmp_path):
    ifc = one_room()
    ifc.hole(ifc.named["south"], box(3, 0.03, 1, 4, 0.2, 2))
    assert volume(loaded(ifc, tmp_path), "south") == pytest.approx(WALL - 0.17, abs=1e-4)


def test_walls_of_one_shape_keep_their_own_openings(tmp_path):
    ifc, widths = one_room(), (1, 2, 1)
    for number, width in enumerate(widths):
        at = pose(0, 0, 3 + 3 * number)
        wall = ifc.add("IfcWall", f"wall {number}", box(0, 0, 0, 6, 0.2, 3), at=at)
        ifc.hole(wall, box(1, -1, 1, 1 + width, 1, 2), at=at)
    model = loaded(ifc, tmp_path)
    volumes = [volume(model, f"wall {number}") for number in range(len(widths))]
    assert volumes == pytest.approx([(18 - width) * 0.2 for width in widths], abs=1e-4)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.floats(0, 360), st.floats(-0.004, 0.005), st.floats(-0.004, 0.005), st.floats(0.05, 0.6))
def test_no_skin_is_left_in_a_wall_at_any_angle(degrees, front, back, thickness):
    wall, opening = box(0, 0, 0, 4, thickness, 3), box(1, front, 1, 2, thickness - back, 2)
    wall, opening = (ItemMesh(*moved(shape, pose(7, 3, 0, degrees)), True) for shape in (wall, opening))
    cut = cut_openings(wall, [opening])
    assert volume_of(cut.vertices[cut.faces]) == pytest.approx(11 * thickness, abs=1e-5)


@MESHERS
@pytest.mark.parametrize(("kind", "area"), [("trapezium", 0.75), ("block", 1), ("difference", 0.75)])
def test_an_opening_of_any_shape_is_cut(tmp_path, mesher, kind, area):
    ifc = one_room()
    opening = ifc.hole(ifc.named["south"], box(0, 0, 0, 1, 1, 1))
    whole = block(ifc, 3, -0.1, 1, 1, 0.4, 1)
    if kind == "trapezium":
        centre = ifc.new("IfcAxis2Placement2D", ifc.point((3.5, 1.5)))
        profile = ifc.new("IfcTrapeziumProfileDef", "AREA", None, centre, 1.0, 0.5, 1.0, 0.25)
        item = ifc.new("IfcExtrudedAreaSolid", profile, ifc.axes(UPRIGHT), ifc.direction((0, 0, 1)), 0.4)
    elif kind == "block":
        item = ifc.new("IfcCsgSolid", whole)
    else:
        corner = block(ifc, 3.5, -1, 1.5, 1, 2, 1)
        item = ifc.new("IfcCsgSolid", ifc.new("IfcBooleanResult", "DIFFERENCE", whole, corner))
    ifc.set_items(opening, item)
    model = loaded(ifc, tmp_path, mesher=mesher)
    assert volume(model, "south") == pytest.approx(WALL - 0.2 * area, abs=1e-4)
    assert not model.doubts


@MESHERS
@pytest.mark.parametrize("given_as", ["opening", "inner shell"])
def test_a_cavity_is_kept(tmp_path, mesher, given_as):
    ifc, cavity = one_room(form="brep"), box(5.85, 1, 1, 5.95, 3, 2)
    if given_as == "opening":
        ifc.hole(ifc.named["east"], cavity)
    else:
        outer = ifc.named["east"].Representation.Representations[0].Items[0].Outer
        ifc.set_items(ifc.named["east"], ifc.new("IfcFacetedBrepWithVoids", outer, [ifc.item(cavity, pose()).Outer]))
    assert volume(loaded(ifc, tmp_path, mesher=mesher), "east") == pytest.approx(0.2 * 3.6 * 2.8 - 0.2, abs=1e-4)


@MESHERS
def test_a_reference_opening_cuts_nothing(tmp_path, mesher):
    ifc = one_room()
    opening = ifc.hole(ifc.named["south"], box(3, -1, 1, 4, 1, 2))
    opening.Representation.Representations[0].RepresentationIdentifier = "Reference"
    assert volume(loaded(ifc, tmp_path, mesher=mesher), "south") == pytest.approx(WALL, abs=1e-4)


@MESHERS
@pytest.mark.parametrize(
    ("primitive", "sizes", "expected"),
    [
        ("IfcBlock", (1.0, 0.5, 2.0), 1),
        ("IfcRectangularPyramid", (1.0, 0.5, 2.0), 1 / 3),
        ("IfcRightCircularCone", (2.0, 0.5), math.pi / 6),
        ("IfcRightCircularCylinder", (2.0, 0.5), math.pi / 2),
        ("IfcSphere", (0.5,), math.pi / 6),
    ],
)
def test_every_item_of_a_body_is_meshed(tmp_path, mesher, primitive, sizes, expected):
    ifc = one_room()
    shape = ifc.new("IfcCsgSolid", ifc.new(primitive, ifc.axes(pose(2, 2, 0.5)), *sizes))
    ifc.set_items(ifc.add("IfcColumn", "thing"), ifc.item(box(4, 1, 0, 5, 2, 1), pose()), shape)
    assert volume(loaded(ifc, tmp_path, mesher=mesher), "thing") == pytest.approx(1 + expected, rel=0.005)


def test_a_lost_item_is_reported_and_its_element_is_never_strict(tmp_path):
    ifc = one_room()
    flat = ifc.item(Prism(shapely.box(3, 1, 4, 2), 0, 1), pose())
    flat.Depth = 0.0
    ifc.set_items(ifc.add("IfcColumn", "thing"), ifc.item(box(4, 1, 0, 5, 2, 1), pose()), flat)
    model = loaded(ifc, tmp_path)
    assert list(model.doubts.values()) == [f"doubtful: its item #{flat.id()} cannot be meshed"]
    assert f"#{flat.id()}" in model.warnings[0]


def test_an_opening_in_a_wall_that_is_no_solid_is_cut_or_the_wall_is_doubted(tmp_path):
    ifc, (vertices, faces) = Ifc(form="tessellation"), solid(box(0, 0, 0, 6, 0.2, 2.8))
    wall = ifc.add("IfcWall", "wall", Solid(vertices, faces[vertices[faces, 2].min(1) < 1]))  # it has no top
    ifc.hole(wall, box(1, -0.1, 1, 2, 0.3, 2))
    model = loaded(ifc, tmp_path)
    faces = shapely.union_all(shapely.make_valid(shapely.polygons(model.triangles(0)[:, :, ::2])))
    assert faces.contains(shapely.Point(1.5, 1.5)) == bool(model.doubts)

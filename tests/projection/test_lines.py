import numpy as np
import pytest
import shapely
from ifc_models import Prism, Solid, box, moved, pose, solid
from scenes import draw, front, ink, part, plan


def same_lines(projection, *paths):
    drawn, wanted = ink(projection), shapely.union_all([shapely.LineString(path) for path in paths])
    assert (drawn ^ (drawn & wanted.buffer(0.003))).length < 0.02 or shapely.hausdorff_distance(drawn, wanted) < 0.003
    assert (wanted - drawn.buffer(0.003)).length < 0.02
    assert drawn.length == pytest.approx(wanted.length, abs=0.03)  # nothing is drawn twice


def rectangle(*bounds):
    return shapely.box(*bounds).exterior.coords


@pytest.mark.parametrize("radius", [0.1, 0.3, 4])
@pytest.mark.parametrize("welded", [True, False])
def test_a_48_sided_column_shows_its_outline_alone(radius, welded):
    vertices, faces = solid(Prism(shapely.Point(5, 5).buffer(radius, quad_segs=12), 0, 3))
    if not welded:
        vertices, faces = vertices[faces].reshape(-1, 3), np.arange(faces.size).reshape(-1, 3)
    same_lines(draw(front(), part(Solid(vertices, faces))), rectangle(5 - radius, 0, 5 + radius, 3))


def test_an_octagonal_column_keeps_its_corners():
    octagon = Prism(shapely.Point(5, 5).buffer(1, quad_segs=2), 0, 3)
    corners = ([(x, 0), (x, 3)] for x in (5 - 0.5**0.5, 5, 5 + 0.5**0.5))
    same_lines(draw(front(), part(octagon)), rectangle(4, 0, 6, 3), *corners)


def test_a_beam_that_enters_a_wall_aslant_has_a_line_where_they_meet():
    beam = moved(box(-3, 0, 1, 0.3, 0.2, 1.4), pose(3, 0, 0, 45))
    projection = draw(front(), part(box(0, 0, 0, 6, 0.6, 3)), part(beam))
    assert ink(projection).buffer(0.002).contains(shapely.LineString([(3, 1), (3, 1.4)]))
    assert ink(projection).intersection(shapely.box(3.01, 0.9, 5, 1.5)).is_empty


def test_a_chimney_through_a_roof_has_a_line_where_they_meet():
    vertices, faces = solid(box(0, 0, 0, 8, 4, 0.2))
    roof = Solid(vertices + np.outer(vertices[:, 1], (0, 0, 1)), faces)
    projection = draw(front(), part(roof), part(box(3, 2, 1, 4, 3, 6)))
    roof_lines = [(0, 0.2), (8, 0.2)], [(3, 4.2), (0, 4.2), (0, 0), (8, 0), (8, 4.2), (4, 4.2)]
    same_lines(projection, rectangle(3, 2.2, 4, 6), *roof_lines)


@pytest.mark.parametrize("overlap", [0, 0.1])
def test_flush_walls_and_slabs_have_no_seams_but_regions_of_their_own(overlap):
    boxes = box(0, 0, 0, 3 + overlap, 0.2, 3), box(3, 0, 0, 6, 0.2, 3), box(0, 0, 3 - overlap, 6, 4, 3.2)
    projection = draw(front(), *map(part, boxes), seam_group=0)
    same_lines(projection, rectangle(0, 0, 6, 3.2))
    assert projection.shown.component.tolist() == [0, 1, 2]


def test_flush_things_of_no_one_kind_keep_their_joint():
    projection = draw(front(), part(box(0, 0, 0, 3, 1, 3)), part(box(3, 0, 0, 6, 1, 3)))
    same_lines(projection, rectangle(0, 0, 6, 3), [(3, 0), (3, 3)])


@pytest.mark.parametrize("start", [0.2, 0.1, 0])
def test_walls_that_meet_in_plan_have_one_outline(start):
    projection = draw(plan(1.2), part(box(0, 0, 0, 6, 0.2, 3)), part(box(0, start, 0, 0.2, 4, 3)), seam_group=0)
    same_lines(projection, [(0, 0), (6, 0), (6, 0.2), (0.2, 0.2), (0.2, 4), (0, 4), (0, 0)])
    assert shapely.area(projection.shown.region) / 40**2 == pytest.approx([1.2, 0.76])


def test_a_line_ends_exactly_where_it_goes_behind_something():
    projection = draw(front(), part(box(0, 0, 0, 2.013, 1, 2.013)), part(box(1, 3, 1, 4, 4, 4)))
    same_lines(projection, rectangle(0, 0, 2.013, 2.013), [(2.013, 1), (4, 1), (4, 4), (1, 4), (1, 2.013)])


def test_what_lies_beyond_the_views_depth_neither_shows_nor_counts():
    projection = draw(plan(1.2, far=2), part(box(0, 0, -3, 2, 2, -2)), part(box(3, 3, 0, 4, 4, 1)))
    assert projection.shown.component.tolist() == [1]
    same_lines(projection, rectangle(3, 3, 4, 4))


def test_a_cropped_element_is_measured_whole():
    shown = draw(front(), part(box(10, 0, 0, 18, 1, 2))).shown
    assert (shown.cropped[0], shown.fraction[0]) == (True, pytest.approx(0.25, abs=0.01))

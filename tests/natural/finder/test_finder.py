"""The shipped networks, on drawings in a style that they were not trained on."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import shapely
from PIL import Image

from benchmarks.finder import built_drawings, scanned
from ifc2sheets import InputError
from ifc2sheets.natural.finder import find, maps
from ifc2sheets.natural.finder.votes import count_votes


@pytest.fixture(scope="module")
def drawings(house):
    return list(built_drawings(house.path))


@pytest.fixture
def plan(drawings):
    return next((drawing, rooms) for drawing, rooms in drawings if drawing.kind == "plan")


def counted(drawing):
    found = find(drawing.grey, drawing.pixels_per_metre, drawing.kind).openings
    return drawing.count([(opening.category, opening.polygon) for opening in found])


@pytest.mark.parametrize("spoil", [replace, scanned], ids=["clean", "scanned"])
@pytest.mark.parametrize("kind", ["plan", "elevation", "section"])
def test_it_finds_the_windows_and_doors_of_the_example_house(drawings, kind, spoil):
    total = sum((counted(spoil(drawing)) for drawing, _ in drawings if drawing.kind == kind), Counter())
    least = 0.6 if kind == "section" else 0.85  # cut openings are often missed
    assert total["wanted"] >= 5 and total["right_word"] >= least * max(total["wanted"], total["found"]), total


def test_it_finds_the_rooms_of_a_plan_and_the_walls_between_them(plan):
    drawing, rooms = plan
    found = find(drawing.grey, drawing.pixels_per_metre, "plan")
    for room in rooms:
        assert max((room & each.polygon).area / (room | each.polygon).area for each in found.rooms) > 0.8
        assert (room & found.walls).area < 0.1 * room.area
    assert all(found.walls.contains(gap.centroid) for _, gap in drawing.wanted)


def test_shapes_are_in_the_pixels_that_were_given_and_turn_with_the_plan(plan):
    drawing, _ = plan
    image = Image.fromarray(drawing.grey)
    large = image.resize((image.width * 3, image.height * 3), Image.Resampling.BICUBIC)
    turned = large.rotate(30, Image.Resampling.BICUBIC, fillcolor=255)
    found = find(np.asarray(turned), drawing.pixels_per_metre * 3, "plan").openings
    overlaps = []
    for _, gap in drawing.wanted:
        gap = shapely.affinity.scale(gap, 3, 3, origin=(0, 0))
        gap = shapely.affinity.rotate(gap, -30, origin=(large.width / 2, large.height / 2))
        overlaps.append(max((gap & each.polygon).area / (gap | each.polygon).area for each in found))
    assert np.median(overlaps) > 0.7


def test_tiles_give_what_the_whole_picture_gives(plan, monkeypatch):
    whole = maps.read_maps(plan[0].grey, "plan")
    monkeypatch.setattr(maps, "TILE", 320)
    tiled = maps.read_maps(plan[0].grey, "plan")
    assert ((whole.opening > 0.5) != (tiled.opening > 0.5)).sum() < 0.02 * (whole.opening > 0.5).sum()


def test_votes_part_two_windows_that_touch():
    opening, reach = np.zeros((32, 64), np.float32), np.ones((4, 16, 32), np.float32)
    y, x = (np.indices((16, 32)) + 0.5) * maps.CELL
    boxes = [(8, 8, 48, 56), (48, 8, 96, 56)]
    for left, top, right, bottom in boxes:
        opening[top // 2 : bottom // 2, left // 2 : right // 2] = 1
        inside = (left < x) & (x < right)
        reach[:, inside] = np.stack([x - left, y - top, right - x, bottom - y])[:, inside] + maps.BOX_MARGIN
    found = count_votes(maps.FinderMaps(opening, opening * 0, opening, opening, reach), may_turn=False)
    assert np.allclose(sorted(each.polygon.bounds for each in found), boxes)
    assert [(each.is_door, round(each.confidence, 2)) for each in found] == [(False, 1), (False, 1)]


@pytest.mark.parametrize("kind", ["plan", "section"])
@pytest.mark.parametrize(("size", "grey"), [((0, 0), 255), ((1, 900), 255), ((300, 300), 255), ((300, 300), 0)])
def test_a_picture_of_nothing_has_no_openings_and_no_rooms(kind, size, grey):
    found = find(np.full(size, grey, np.uint8), 100, kind)
    assert found.openings == [] and found.rooms == [] and found.walls.is_valid


def test_a_scale_that_makes_a_drawing_vast_is_refused():
    with pytest.raises(InputError, match="1,000 by 500 m"):
        find(np.full((500, 1000), 255, np.uint8), 1, "plan")


def test_the_weights_stay_under_five_megabytes():
    sizes = [path.stat().st_size for path in maps.SHIPPED.glob("*.onnx")]
    assert len(sizes) == 2 and sum(sizes) < 5e6

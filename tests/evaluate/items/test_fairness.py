"""A careful reader can answer every item: marks are unambiguous, and wrong answers differ visibly."""

import gc
import random
from collections import Counter

import numpy as np
import pytest
import shapely
from made_sets import grouped, make, rewrite, targets_of
from PIL import Image

from ifc2sheets import InputError
from ifc2sheets.evaluate import make_items, supply
from ifc2sheets.evaluate.items.families.cuts import Cut, is_plainly_false
from ifc2sheets.evaluate.items.families.lines import section_or_facade_line
from ifc2sheets.evaluate.items.families.registration import section_registration
from ifc2sheets.evaluate.items.families.symmetry import twin_facades
from ifc2sheets.evaluate.items.framing import QuestionDesign
from ifc2sheets.evaluate.items.sampling import QuestionSample
from ifc2sheets.evaluate.items.sources import SourceBuilding, SourceDrawing
from ifc2sheets.evaluate.items.suite_list import SUITES
from ifc2sheets.records import Building, BuildingFolder, Target, Visibility


def questions_of(folder, suite, **design):
    sample = QuestionSample([SourceBuilding(folder)], 10_000, "0", False, design=QuestionDesign(**design))
    SUITES[suite].fill(sample)
    return [cells[0] for block in sample.blocks for cells in block]


def shape_of(geometry):
    return shapely.from_geojson(geometry.model_dump_json())


def test_a_ring_is_centred_on_its_element_fits_it_and_reaches_no_neighbour(house, house_set):
    _, rows = house_set("matching-control")
    radii = set()
    for _, answer in rows:
        for recipe, target in zip(answer.recipes, targets_of(house, answer), strict=True):
            (ring,) = (mark for mark in recipe.marks if mark.type == "ring")
            centre = shape_of(target.opening).centroid if target.opening else shapely.Point(target.anchor)
            assert ring.centre == pytest.approx(recipe.frame.to_image(centre.coords[0]), abs=0.1)
            assert ring.radius < shapely.minimum_bounding_radius(shape_of(target.opening or target.geometry)) + 25
            for other in house.targets:
                is_neighbour = other is not target and other.drawing_id == target.drawing_id
                if is_neighbour and {other.category, target.category} <= {"window", "door"} and other.strict:
                    assert centre.distance(shape_of(other.opening or other.geometry)) > ring.radius
            radii.add(ring.radius)
    assert max(radii) > 1.25 * min(radii)


def hut(*extras, width=600):
    """Return a square hut with a window in the middle of its north and south walls, at 100 pixels a metre."""
    views = {"north": (0, 1), "south": (0, -1)}
    view = {"world_to_pixel": [(100, 0, 0, 0), (0, 100, 0, 0), (0, 0, 1, 0)]}
    drawings = [
        {"drawing_id": name, "kind": "elevation" if name in views else name, "storey": "1" if name == "plan" else None}
        | {"image": "image.png", "image_no_text": None, "width": 1000, "height": 1000, "view": view}
        for name in ("plan", "section", *views)
    ]

    def target(drawing, entity, kind, geometry, **fields):
        place = {"geometry": shapely.geometry.mapping(geometry), "anchor": geometry.centroid.coords[0]}
        ids = {"target_id": f"{drawing}/{entity}", "building_id": "hut", "drawing_id": drawing, "entity_id": entity}
        return Target(kind=kind, origin="ifc", **ids, **place, **fields)

    def element(drawing, entity, category, box, cut=True):
        visibility = {"fraction": 1, "strict": True, "cut": cut and drawing == "plan"}
        geometry = shapely.box(*box) if isinstance(box, tuple) else box
        return target(drawing, entity, "element", geometry, category=category, visibility=visibility)

    targets = [
        element("plan", "walls", "wall", shapely.box(200, 200, 800, 800) - shapely.box(220, 220, 780, 780)),
        target("plan", "section", "section_cut", shapely.LineString([(200, 400), (800, 400)]), direction=(0, 1)),
    ]
    for (name, looks), y in zip(views.items(), (200, 800), strict=True):
        targets += [
            target("plan", name, "facade", shapely.LineString([(200, y), (800, y)]), direction=looks),
            element("plan", f"window-{name}", "window", (450, y - 10, 550, y + 10)),
            element(name, f"window-{name}", "window", (450, 500, 550, 600)),
            element(name, "walls", "wall", (500 - width / 2, 400, 500 + width / 2, 700)),
        ]
    targets += [element(*extra) for extra in extras]
    source = {"kind": "ifc", "files": []}
    return Building(building_id="hut", source=source, drawings=drawings, components=[]), targets


def folder_of(tmp_path, building, targets):
    Image.new("L", (1000, 1000), 255).save(tmp_path / "image.png")
    return BuildingFolder(tmp_path, building, targets)


def source_of(tmp_path, building, targets):
    return SourceBuilding(folder_of(tmp_path, building, targets))


PORCH = [("plan", "post", "column", (300, 880, 320, 900)), ("south", "post", "column", (300, 450, 320, 700))]
BAY = [("plan", "bay", "wall", (600, 790, 700, 880))]
INNER_POST = [("plan", "post", "column", (300, 500, 320, 520))]


@pytest.mark.parametrize(("extras", "twins"), [([], 2), (INNER_POST, 2), (PORCH, 0), (BAY, 0)])
def test_facades_with_the_same_windows_are_twins_unless_something_outside_tells_them_apart(tmp_path, extras, twins):
    assert len(twin_facades(source_of(tmp_path, *hut(*extras)).plans[0])) == twins


@pytest.mark.parametrize(
    ("drawing", "reason", "twins"),
    [("plan", None, 0), ("plan", "walled", 2), ("south", "buried", 2), ("south", "doubtful", 2)],
)
def test_a_window_that_a_reader_may_miss_does_not_tell_two_facades_apart(tmp_path, drawing, reason, twins):
    extra = [("plan", "extra", "window", (250, 790, 330, 810)), ("south", "extra", "window", (250, 500, 330, 600))]
    building, targets = hut(*extra)
    (window,) = (target for target in targets if target.target_id == f"{drawing}/extra")
    window.visibility.strict, window.visibility.reason = reason is None, reason
    assert len(twin_facades(source_of(tmp_path, building, targets).plans[0])) == twins


@pytest.mark.parametrize(("width", "asked"), [(600, 2), (800, 0)])
def test_a_facade_is_sought_only_where_it_spans_what_its_elevation_shows(tmp_path, width, asked):
    targets = section_or_facade_line(source_of(tmp_path, *hut(*PORCH, width=width)), random.Random(0), QuestionDesign())
    assert sum(target.question.note == "facade" for target in targets) == asked


def test_a_false_cut_must_cross_other_walls_even_if_the_reader_is_a_little_off(tmp_path):
    plan = source_of(tmp_path, *hut(("plan", "partition", "wall", (350, 600, 370, 780)))).plans[0]
    true_cut = Cut.of(plan.lines["section"])
    false_cuts = {
        "same walls": true_cut.moved(100),
        "clips an end": true_cut.moved(201),
        "through": true_cut.moved(300),
    }
    assert [name for name, cut in false_cuts.items() if is_plainly_false(cut, true_cut)] == ["through"]
    assert not is_plainly_false(true_cut.reversed(), true_cut)


def with_cuts(building, targets, *heights):
    """Give a hut more sections that look down the plan, as its first does from 400."""
    for y in heights:
        building.drawings.append(building.drawings[1].model_copy(update={"drawing_id": f"section-{y}"}))
        line = targets[1].model_copy(deep=True, update={"target_id": f"plan/{y}", "entity_id": f"section-{y}"})
        line.anchor, line.geometry.coordinates = (500, y), ((200, y), (800, y))
        targets.append(line)
    return building, targets


PARTITION = ("plan", "partition", "wall", (350, 600, 370, 780))


@pytest.mark.parametrize(("y", "groups"), [(700, 1), (500, 0), (150, 0)], ids=["other walls", "same walls", "outside"])
def test_two_real_sections_are_crossed_only_if_they_plainly_cut_other_walls(tmp_path, y, groups):
    source = source_of(tmp_path, *with_cuts(*hut(PARTITION), y))
    found = list(section_registration(source, random.Random(0), QuestionDesign()))
    assert len(found) == groups
    for group in found:
        asked = {(plan.marks[0].ends[0][1], view.sheet.id, q.answer) for q in group for plan, view in [q.figures]}
        assert asked == {
            (400, "section", "yes"),
            (700, "section", "no"),
            (700, "section-700", "yes"),
            (400, "section-700", "no"),
        }


def test_a_section_has_one_partner_so_that_no_true_cut_recurs(tmp_path):
    other_partition = ("plan", "other partition", "wall", (650, 220, 670, 330))
    source = source_of(tmp_path, *with_cuts(*hut(PARTITION, other_partition), 280, 700))
    assert len(list(section_registration(source, random.Random(0), QuestionDesign()))) == 1


def test_the_candidates_for_a_cut_are_real_cuts_and_each_is_the_answer_once(house):
    cuts = [
        target
        for target in section_or_facade_line(SourceBuilding(house), random.Random(0), QuestionDesign())
        if target.question.note == "section_cut"
    ]
    assert cuts
    for target in cuts:
        plan = target.question.figures[-1].sheet
        on_this_plan = [other for other in cuts if other.question.figures[-1].sheet is plan]
        assert sorted(other.right_candidate for other in on_this_plan) == list(range(target.candidate_count))
        for other in on_this_plan:
            line = shapely.LineString(target.question.figures[-1].marks[other.right_candidate].ends)
            assert line.buffer(1).contains(other.question.targets[0].shape)


def test_a_ring_goes_on_the_middle_of_an_opening_and_panels_are_asked_about(tmp_path):
    building, targets = hut(*PORCH)
    for target in targets:
        target.category = "panel" if target.category == "window" else target.category
        if target.target_id == "plan/window-north":
            target.opening, target.anchor = target.geometry, (455, 195)
    questions = questions_of(folder_of(tmp_path, building, targets), "matching-control", negatives="aligned")
    assert {question.figures[0].marks[0].centre for question in questions} == {(500, 200), (500, 800)}
    assert len(questions) == 4 and "curtain-wall panel" in questions[0].prompt


def test_a_supplementary_elevation_is_matched_but_is_no_side_of_the_plan(tmp_path):
    building, targets = hut(*PORCH)
    building.drawings[-1].supplementary = True
    questions = questions_of(folder_of(tmp_path, building, targets), "categorical")
    shown = {(question.family, question.figures[-1].sheet.id) for question in questions}
    assert shown == {("elevation_direction", "north"), ("element_matching", "north"), ("element_matching", "south")}


@pytest.mark.parametrize("suite", ["categorical", "grounding"])
def test_no_question_uses_a_doubtful_target_of_any_kind(house, house_copy, suite):
    def doubt_every_other(folder):
        for target in folder.targets[::2]:
            target.visibility = Visibility(fraction=1, strict=True, reason="doubtful: other evidence contradicts it")

    def kinds_in_doubt(folder):
        used = {target.target.target_id for question in questions_of(folder, suite) for target in question.targets}
        return {target.kind for target in folder.targets[::2] if target.target_id in used}

    assert {"element", "room", "facade"} <= kinds_in_doubt(house)
    assert kinds_in_doubt(rewrite(house_copy, doubt_every_other)) == set()


def test_a_room_that_is_alone_on_its_storey_is_not_asked_about(house, house_copy):
    def keep_one_room_upstairs(folder):
        upstairs = [target for target in folder.targets if target.kind == "room" and target.lettered == "Bedroom"]
        plan = next(target.drawing_id for target in upstairs if target.drawing_id.startswith("plan"))
        for target in list(folder.targets):
            if target.kind == "room" and target.drawing_id == plan and target not in upstairs:
                folder.targets.remove(target)

    def rooms_asked(folder):
        return {question.targets[0].target.lettered for question in questions_of(folder, "probe")}

    assert "Bedroom" in rooms_asked(house)
    assert "Bedroom" not in rooms_asked(rewrite(house_copy, keep_one_room_upstairs))


def test_counting_items_keeps_no_building_in_memory(house):
    def drawings_held():
        gc.collect()
        return sum(type(each) is SourceDrawing for each in gc.get_objects())

    before = drawings_held()
    assert sum(supply(house.path).values()) > 0 and drawings_held() == before


def test_twin_facades_are_never_asked_about(sample, tmp_path):
    duplex = sample("duplex-apartment")
    assert supply(duplex.path)["elevation_direction"] == 0
    item_set = make_items(duplex.path, tmp_path / "set", "matching-control", count=18)
    assert "elevation" not in (item_set.path / "answers.jsonl").read_text("utf-8")


def test_a_fragment_of_a_building_is_left_out(sample, tmp_path):
    with pytest.raises(InputError, match="only a fragment"):
        make_items(sample("od-lantern-hollow-no-storeys").path, tmp_path / "set", "categorical")


def test_a_large_building_gives_200_aligned_items_that_differ_only_in_the_facade(sample, tmp_path):
    institute = sample("ac20-institute-var-2")
    _, rows = make(institute.path, tmp_path / "set", "matching-control", negatives="aligned")
    assert Counter((answer.answer, answer.negative) for _, answer in rows) == {
        ("yes", "aligned"): 100,
        ("no", "aligned"): 100,
    }
    sizes = {drawing.drawing_id: (drawing.width, drawing.height) for drawing in institute.building.drawings}
    for (_, first), (_, second) in grouped(rows, lambda _, answer: answer.pair_id):
        (on_plan, ringed), (on_plan_too, other) = targets_of(institute, first), targets_of(institute, second)
        places = [np.divide(target.anchor, sizes[target.drawing_id]) for target in (ringed, other)]
        assert on_plan is on_plan_too and ringed.drawing_id != other.drawing_id
        assert (np.abs(places[0] - places[1]) <= (0.02, 0.05)).all()


def test_mixed_negatives_are_aligned_first_but_keep_some_ordinary_ones(sample):
    questions = questions_of(sample("ac20-institute-var-2"), "matching-control")[:200]
    assert 0.12 <= np.mean([question.negative == "ordinary" for question in questions]) <= 0.2
    assert {question.targets[0].category for question in questions} <= {"window", "door"}

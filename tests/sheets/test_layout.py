"""Scales, paper and the places of drawings, text and tables, with no model."""

import random
import re
from dataclasses import replace
from itertools import combinations

import pytest
import shapely

from ifc2sheets import InputError
from ifc2sheets.gni import BuildOptions
from ifc2sheets.model.names import opening_tags, real_name, sheet_title
from ifc2sheets.sheets.display import DisplayList
from ifc2sheets.sheets.fitting.choosing import plan_set
from ifc2sheets.sheets.layout.placing import sheet_margins
from ifc2sheets.sheets.layout.set_plan import DrawingExtent
from ifc2sheets.sheets.layout.tables import SheetTable, TableColumn, TableRow, column_height, draw_column, flow_tables
from ifc2sheets.sheets.layout.title_block import ProjectDetails, SheetLabel, draw_title_block
from ifc2sheets.sheets.lettering import CAP_HEIGHT, SMALLEST_SIZE, text_box
from ifc2sheets.sheets.paper import ORIENTATIONS, PAPER_SIZES, Paper, parse_paper, parse_scale, scale_text
from ifc2sheets.sheets.style_files import load_style


def drawings_of(length, depth, height, storeys=2):
    sizes = [("plan", (length, depth))] * (storeys + 1)
    sizes += [("elevation", (length, height)), ("elevation", (depth, height))] * 2
    sizes += [("section", (length, height)), ("section", (depth, height))]
    return [
        DrawingExtent(f"{kind}-{number}", kind, f"{kind} {number}", size, sheet_margins(kind))
        for number, (kind, size) in enumerate(sizes)
    ]


def assert_apart_and_inside(boxes, area):
    shapes = [shapely.box(*box).buffer(-0.01) for box in boxes]
    assert shapely.box(*area).covers(shapes).all()
    assert not [(first, second) for first, second in combinations(shapes, 2) if first.intersects(second)]


@pytest.mark.parametrize(
    ("scale", "spellings"),
    [
        (100, ["1:100", " 1 : 100 ", "1/100", "100", 100, 100.0, "M 1:100", "1\uff1a100"]),
        (1000, ["1:1000", "1:1,000", "1:1.000"]),
        (48, ["1/4in", "1/4", '1/4" = 1\'-0"', "1/4\u201d=1\u2019", "1:48"]),
        (240, ["1\" = 20'", "1in=20ft"]),
    ],
)
def test_scales_are_read_as_people_type_them(scale, spellings):
    assert {parse_scale(spelling) for spelling in spellings} == {scale}
    assert parse_scale(scale_text(scale, imperial=True)) == scale


def test_paper_is_read_as_people_type_it():
    assert [parse_paper(name) for name in ("a3", "DIN A3", "arch-d", "A2 Portrait", "tabloid")] == [
        ("A3", None),
        ("A3", None),
        ("ARCH D", None),
        ("A2", "portrait"),
        ("ANSI B", None),
    ]
    assert BuildOptions(paper="a3", scale="1/100", title=" Hall\n") == BuildOptions(paper="A3", scale=100, title="Hall")


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("scale", "large", "is not a scale"),
        ("scale", "1/0in", "is not a scale"),
        ("scale", "1:0", "from 1:10 to 1:2000"),
        ("scale", "1:5000", "from 1:10 to 1:2000"),
        ("section_scale", "1:5", "from 1:10 to 1:2000"),
        ("paper", "B5", "is not a paper size"),
        ("title", "x" * 121, "has room for 120"),
    ],
)
def test_a_sheet_option_that_cannot_be_used_is_named(option, value, cause):
    with pytest.raises(InputError, match=cause):
        BuildOptions(**{option: value})


def at(scale):
    return dict.fromkeys(("plan", "elevation", "section"), scale)


@pytest.mark.parametrize("seed", range(60))
def test_each_drawing_or_its_parts_have_places_of_their_own_inside_the_frame(seed):
    rng = random.Random(seed)
    drawings = drawings_of(*(2 * 150 ** rng.random() for _ in range(3)), storeys=rng.randint(0, 12))
    longest = max(max(drawing.metres) for drawing in drawings)
    given = [(), (None, "A2"), ({"section": 200},), (at(int(longest) + 10), "A1")][seed // 2 % 4]
    plan = plan_set(drawings, bool(seed % 2), *given)
    assert len({sheet.number for sheet in plan.sheets}) == len(plan.sheets)
    for sheet in plan.sheets:
        assert_apart_and_inside(filter(None, [*sheet.places.values(), sheet.panel]), plan.paper.drawing_area)
        assert all((place.width, place.height) == pytest.approx(pane.size) for pane, place in sheet.places.items())
    for drawing in drawings:
        panes = [pane for pane, _ in plan.panes_of(drawing.drawing_id)]
        width, height = (length * plan.paper_for(drawing.kind).per_metre for length in drawing.metres)
        assert [pane.number for pane in panes] == list(range(1, len(panes) + 1))
        assert_apart_and_inside([pane.window for pane in panes], (0, 0, width, height))
        assert sum(pane.window.area for pane in panes) == pytest.approx(width * height)


@pytest.mark.parametrize(
    ("size", "imperial", "paper", "scales"),
    [
        ((9, 8, 9), False, "A3", [50, 50, 50]),
        ((13, 10.5, 7), False, "A3", [75, 50, 50]),
        ((10, 7, 17), False, "A3", [50, 100, 100]),
        ((10, 7.5, 9), True, "ARCH B", [48, 48, 48]),
        ((52, 38, 16), False, "A1", [100, 100, 100]),
    ],
)
def test_paper_and_scales_are_chosen_together_to_fill_the_sheets(size, imperial, paper, scales):
    plan = plan_set(drawings_of(*size), imperial)
    assert (plan.paper.name, list(plan.scales.values())) == (paper, scales)
    for sheet in plan.sheets:
        assert sum(place.area for place in sheet.places.values()) > 0.5 * sheet.area.area


def test_elevations_and_sections_share_sheets_where_they_fit():
    plan = plan_set(drawings_of(20, 12, 6), False, at(100), "A1")
    assert [(sheet.number, len(sheet.places)) for sheet in plan.sheets] == [("A1.1", 3), ("A2.1", 6)]


def test_given_only_the_paper_the_plans_are_as_large_as_fits():
    assert [plan_set(drawings_of(20, 14, 6), False, paper=name).paper.scale for name in ("A3", "A1")] == [100, 50]


def test_small_elevations_do_not_shrink_the_plans():
    assert plan_set(drawings_of(52, 38, 16), False, {"elevation": 500}).scales["plan"] == 100


def test_a_drawing_is_split_only_where_no_paper_would_hold_it():
    def parts(*size, **given):
        plan = plan_set(drawings_of(*size), False, **given)
        return plan.paper.scale, len(plan.panes_of("plan-0")), len(plan.panes_of("elevation-3"))

    assert parts(45, 30, 9, scales=at(50)) == (50, 1, 1)
    assert parts(80, 30, 9, scales=at(50)) == (50, 2, 2)
    assert parts(45, 30, 9, scales={"plan": 50}, paper="A1-landscape") == (50, 4, 1)
    assert parts(300, 100, 12) == (200, 2, 1)  # at 1:500 its rooms could not be read


@pytest.mark.parametrize(("imperial", "scale", "paper"), [(False, 20, "A3"), (True, 24, "ARCH B")])
def test_what_a_refusal_says_would_fit_does_fit(imperial, scale, paper):
    drawings = drawings_of(50, 30, 9)
    with pytest.raises(InputError, match=f"does not fit on {paper}.*past the limit of 24") as refusal:
        plan_set(drawings, imperial, at(scale), paper)
    remedies = re.search(r"24\. (.*) would fit", str(refusal.value))[1].split(" or ")
    assert len(remedies) == 2
    for other_scale, other_paper in (remedy.split(" on ") for remedy in remedies):
        assert plan_set(drawings, imperial, at(parse_scale(other_scale)), other_paper).paper.name == other_paper


@pytest.mark.parametrize("orientation", ORIENTATIONS)
@pytest.mark.parametrize("name", PAPER_SIZES)
def test_the_longest_texts_stay_apart_inside_the_title_block(name, orientation):
    paper, content = Paper.named(name, orientation, 100, False), DisplayList()
    words = "Wide Words "
    details = ProjectDetails(words * 11, "model.ifc, " * 40, words * 40, words * 7, "厨" * 80, words * 3, "W" * 30)
    details = replace(details, address=words * 11, revision_notes=(words * 11,) * 30)
    label = SheetLabel("A1.10", words * 20, paper.scale_text, paper.name)
    draw_title_block(content, details, label, paper.frame, paper.title_block, paper.enlargement)
    assert_apart_and_inside(map(text_box, content.texts), paper.title_block)
    assert min(text.size for text in content.texts) >= SMALLEST_SIZE


@pytest.mark.parametrize("orientation", ORIENTATIONS)
def test_an_address_and_the_latest_revision_are_given_whole(orientation):
    paper, content = Paper.named("A3", orientation, 100, False), DisplayList()
    address, note = "12 Mill Lane, Upper Slaughter, Gloucestershire GL54 2JD", "B 2031-03-02 North windows revised"
    details = ProjectDetails("Mill", "mill.ifc", "", "Town", "Studio", "May", "B", ("A First issue", note), address)
    label = SheetLabel("A1.1", "Plan", paper.scale_text, paper.name)
    draw_title_block(content, details, label, paper.frame, paper.title_block, paper.enlargement)
    words = " ".join(text.text for text in content.texts)
    assert address in words and note in words and "A First issue" in words


def test_lettering_grows_where_there_is_room_unless_the_style_gives_one_size(tmp_path):
    (tmp_path / "style.toml").write_text("[lettering]\nroom = 2")
    style = load_style(tmp_path / "style.toml")
    papers = [Paper.named(name, "landscape", scale, False) for name, scale in (("A3", 200), ("A1", 100), ("A3", 50))]
    grown = [style.with_room(paper.roominess).lettering for paper in papers]
    assert [each.dimension * CAP_HEIGHT for each in grown] == pytest.approx([2, 2.2, 2.4], abs=0.01)
    assert [each.room * CAP_HEIGHT for each in grown] == pytest.approx([2, 2, 2])


@pytest.mark.parametrize("seed", range(10))
def test_a_table_that_is_broken_into_columns_keeps_each_row_once(seed):
    rng = random.Random(seed)
    rows = [TableRow((f"row{number}", "word " * rng.randint(0, 12))) for number in range(rng.randint(1, 60))]
    for place in range(0, len(rows), 9):
        rows.insert(place, TableRow((f"Storey {place}",), "group"))
    table = SheetTable("Schedule", [TableColumn("Tag"), TableColumn("Description")], rows)
    width, height, tags = rng.uniform(14, 40), rng.uniform(25, 60), []
    for parts in flow_tables([table], width, height, keep_whole=False):
        content = DisplayList()
        draw_column(content, parts, 0, 0, 1)
        assert column_height(parts) <= height
        assert_apart_and_inside(map(text_box, content.texts), (0, 0, width, height))
        assert [text.text for text in content.texts[1:3]] == ["Tag", "Description"]
        assert content.texts[3].text.startswith("Storey")
        tags += [text.text for text in content.texts if text.text.startswith("row")]
    assert tags == [row.cells[0] for row in rows if row.role == "entry"]


@pytest.mark.parametrize(
    ("marks", "tags"),
    [
        ([None, None, None], ["W1", "W2", "D1"]),
        (["F07", None, "101A"], ["F07", "W1", "101A"]),
        ([None, "w1", None], ["W2", "w1", "D1"]),
        (["A", "A", "a long mark"], ["W1", "W2", "D1"]),
        (["1", "2", "1"], ["W1", "W2", "D1"]),
        (["7", "3", "7"], ["W7", "W3", "D7"]),
    ],
)
def test_a_tag_is_the_authors_mark_where_that_is_short_and_unique(marks, tags):
    assert opening_tags(["window", "window", "door"], marks) == tags


@pytest.mark.parametrize(
    ("names", "title"),
    [
        (["Project Number", "0001", "Town_Hall"], "Town Hall"),
        (["Default Project", "Gebäude"], "Old Mill 2"),
        (["3a7f09c2-11de-4a5b-9c1d-0f6e2b8d4c77"], "Old Mill 2"),
    ],
)
def test_the_title_is_a_real_name_or_else_the_files(names, title):
    assert sheet_title(real_name(names), "old-mill_2") == title

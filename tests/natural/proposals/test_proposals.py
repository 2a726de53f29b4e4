"""`pages --propose`, from a drawing set to its records."""

import json
import re
import shutil
from collections import Counter
from dataclasses import replace

import drafted_set as drafted
import pymupdf
import pytest
import shapely
from annotating import on_page, saved
from drafted_set import area, bungalow, window_in_view

from benchmarks import proposals as benchmark
from benchmarks.found_openings import REFERENCES
from benchmarks.proposals_on_builds import reference_of
from ifc2sheets.evaluate.items.sources import SourceBuilding
from ifc2sheets.gni import BuildOptions, build
from ifc2sheets.natural import ImportOptions, import_drawings, write_pages, write_proposals
from ifc2sheets.natural.proposals import proposer
from ifc2sheets.natural.sources import open_sheets
from ifc2sheets.records import read_building
from ifc2sheets.review import BuildingReview

DPI = 72  # so that a pixel is a point
NEAR = 1.5  # points


def propose(folder, document, pages=None):
    pdf = saved(document, folder / "set.pdf")
    write_pages(pdf, folder / "pages", pages, DPI)
    return write_proposals(pdf, folder / "pages")


def imported(folder, annotations="pages", output="out"):
    return import_drawings(folder / "set.pdf", folder / annotations, folder / output, ImportOptions(dpi=DPI))


def labelme_file(folder, page):
    return folder / "pages" / f"page-{page:03}.json"


def shapes_on(folder, page):
    """Return the bounds of each shape on a page, by its label."""
    path = labelme_file(folder, page)
    shapes = json.loads(path.read_text())["shapes"] if path.exists() else []
    return {shape["label"]: shapely.MultiPoint(shape["points"]).bounds for shape in shapes}


def label_at(folder, page, place):
    (label,) = (
        label for label, bounds in shapes_on(folder, page).items() if bounds == pytest.approx(tuple(place), abs=NEAR)
    )
    return label


def edit(folder, page, change):
    """Save a page as LabelMe would, with its shapes changed."""
    content = json.loads(labelme_file(folder, page).read_text())
    content["shapes"] = change(content["shapes"])
    labelme_file(folder, page).write_text(json.dumps(content))


def rectangle(label, place):
    return {"label": label, "shape_type": "rectangle", "points": [list(place.tl), list(place.br)]}


def south_windows(folder):
    return [label_at(folder, 1, area(left, 8 - drafted.WALL, right, 8)) for left, right in drafted.SOUTH_WINDOWS]


def north_windows(folder):
    return [label_at(folder, 1, area(left, 0, right, drafted.WALL)) for left, right in drafted.NORTH_WINDOWS]


def windows_in_view(folder, page, spans):
    return [label_at(folder, page, window_in_view(*span)) for span in spans]


def rotated(document):
    """Return a copy whose pages are stored sideways and shown upright, as many plotters save them."""
    copy = pymupdf.open()
    for page in document:
        stored = copy.new_page(-1, page.rect.height, page.rect.width)
        stored.show_pdf_page(stored.rect, document, page.number, rotate=90)
        stored.set_rotation(90)
    return copy


@pytest.mark.parametrize("store", [lambda document: document, rotated])
def test_a_set_goes_from_its_pdf_to_records_with_no_shape_drawn(tmp_path, store):
    proposals = propose(tmp_path, store(bungalow()))
    drawings, lines = {"plan": 1, "elevation": 2, "section": 1}, {"cut": 1, "look": 1, "facade": 2}
    assert proposals.counts == drawings | lines | {"window": 12, "door": 1, "room": 4}
    assert windows_in_view(tmp_path, 2, drafted.SOUTH_WINDOWS) == south_windows(tmp_path)
    assert windows_in_view(tmp_path, 3, drafted.from_behind(drafted.NORTH_WINDOWS)) == north_windows(tmp_path)
    assert windows_in_view(tmp_path, 4, drafted.NORTH_WINDOWS) == north_windows(tmp_path)
    assert label_at(tmp_path, 1, area(0.3, 0.3, 5, 7.7)) == "room Kitchen"
    assert shapes_on(tmp_path, 5) == {}

    folder = imported(tmp_path)
    assert {(target.origin, target.doubtful) for target in folder.targets} == {("proposed", False)}
    lines = {
        target.entity_id: (on_page(folder, target).bounds, tuple(target.direction))
        for target in folder.targets
        if target.direction
    }
    assert lines == {
        name: (pytest.approx(tuple(area(0, y, 12, y)), abs=NEAR), pytest.approx((0, looks), abs=1e-3))
        for name, y, looks in (("section-a", drafted.CUT, -1), ("elevation-south", 8, -1), ("elevation-north", 0, 1))
    }


def test_the_side_comes_from_the_grid_and_never_from_the_title(tmp_path):
    propose(tmp_path, bungalow(north_title="EAST ELEVATION"), "1,3")
    assert label_at(tmp_path, 1, area(0, 0, 12, 0)) == "facade east"


def test_edges_and_openings_tie_the_views_to_a_plan_that_has_no_marks_and_no_grid(tmp_path):
    proposals = propose(tmp_path, bungalow(has_marks=False, has_grid=False, north_title="EAST ELEVATION"), "1-4")
    assert label_at(tmp_path, 1, area(0, 8, 12, 8)) == "facade south"
    assert label_at(tmp_path, 1, area(0, 0, 12, 0)) == "facade east"
    assert windows_in_view(tmp_path, 2, drafted.SOUTH_WINDOWS) == south_windows(tmp_path)
    assert windows_in_view(tmp_path, 3, drafted.from_behind(drafted.NORTH_WINDOWS)) == north_windows(tmp_path)
    (warning,) = proposals.warnings
    assert "section A" in warning and "Draw its cut" in warning


def line(label, start, end):
    return {"label": label, "shape_type": "line", "points": [list(drafted.at(*start)), list(drafted.at(*end))]}


def test_a_cut_that_a_person_draws_gets_its_look_and_its_windows(tmp_path):
    propose(tmp_path, bungalow(has_marks=False, has_grid=False), "1,4")
    edit(tmp_path, 1, lambda shapes: [*shapes, line("cut A", (0, drafted.CUT), (12, drafted.CUT))])
    write_proposals(tmp_path / "set.pdf", tmp_path / "pages")
    (cut,) = (target for target in imported(tmp_path).targets if target.kind == "section_cut")
    assert cut.direction == pytest.approx((0, -1), abs=1e-3)
    assert windows_in_view(tmp_path, 4, drafted.NORTH_WINDOWS) == north_windows(tmp_path)


@pytest.mark.parametrize("side", [8, 0])
def test_where_two_sides_are_alike_the_facade_is_asked_for_and_then_names_the_windows(tmp_path, monkeypatch, side):
    monkeypatch.setattr(drafted, "NORTH_WINDOWS", drafted.from_behind(drafted.SOUTH_WINDOWS)[::-1])
    (warning,) = propose(tmp_path, bungalow(has_marks=False, has_grid=False), "1-2").warnings
    assert "Draw its facade" in warning and "facade south" not in shapes_on(tmp_path, 1)
    assert {label.rstrip("0123456789") for label in shapes_on(tmp_path, 2)} == {"elevation south", "window unpaired "}
    edit(tmp_path, 1, lambda shapes: [*shapes, line("facade south", (0, side), (12, side))])
    assert write_proposals(tmp_path / "set.pdf", tmp_path / "pages").warnings == []
    _, *named = sorted(shapes_on(tmp_path, 2).items(), key=lambda shape: shape[1])
    assert [label for label, _ in named] == (south_windows(tmp_path) if side else north_windows(tmp_path)[::-1])
    assert {target.origin for target in imported(tmp_path).targets if target.category == "window"} == {"proposed"}


@pytest.mark.parametrize(
    ("titles", "rows"), [(("GROUND", "FIRST"), (0, 1)), (("FIRST", "GROUND"), (1, 0)), (("RED", "BLUE"), None)]
)
def test_like_storeys_are_paired_in_the_order_of_their_names_or_not_at_all(tmp_path, titles, rows):
    document = pymupdf.open()
    for title in titles:
        drafted.plan(document, has_marks=False, title=f"{title} FLOOR PLAN")
    drafted.elevation(document, "A2.0", "SOUTH ELEVATION", drafted.SOUTH_WINDOWS, drafted.GRID, storeys=2)
    propose(tmp_path, document)
    named = {label: bounds for label, bounds in shapes_on(tmp_path, 3).items() if label.startswith("window W")}
    assert len(named) == (6 if rows else 0)
    for page, row in enumerate(rows or (), 1):
        sills = [bounds[3] for label, bounds in named.items() if label in shapes_on(tmp_path, page)]
        assert sills == pytest.approx([window_in_view(0, 1, row).y1] * 3, abs=NEAR)


def test_a_crop_leaves_out_the_title_the_marks_and_the_title_block(tmp_path):
    propose(tmp_path, bungalow(), "1-2")
    for page, label, building in (
        (1, "plan ground floor", area(0, 0, 12, 8)),
        (2, "elevation south", area(0, 1.3, 12, 7)),
    ):
        crop = pymupdf.Rect(shapes_on(tmp_path, page)[label])
        assert crop.contains(building) and area(-1.1, -1.1, 13.1, 9.1).contains(crop)


@pytest.mark.parametrize("step", [(380, 0), (0, 260)])
def test_two_drawings_that_level_or_grid_lines_join_get_a_crop_each(tmp_path, step):
    document = pymupdf.open()
    page = document.new_page(-1, *drafted.PAGE)
    walls = [pymupdf.Rect(40 + x, 90 + y, 340 + x, 210 + y) for x, y in ((0, 0), step)]
    for wall, side in zip(walls, ("SOUTH", "NORTH"), strict=True):
        page.draw_rect(wall, width=0.6)
        page.draw_line((wall.x0, wall.y0 + 30), (wall.x1, wall.y0 + 30), width=0.3)
        page.insert_text((wall.x0 + 30, wall.y1 + 25), f"{side} ELEVATION", fontsize=11)
        page.insert_text((wall.x0 + 30, wall.y1 + 38), drafted.SCALE_NOTE, fontsize=7)
    page.draw_rect(walls[0] | walls[1], width=0.2)
    propose(tmp_path, document)
    crops = [pymupdf.Rect(shapes_on(tmp_path, 1)[f"elevation {side}"]) for side in ("south", "north")]
    assert [[crop.contains(wall) for wall in walls] for crop in crops] == [[True, False], [False, True]]


@pytest.mark.parametrize(
    ("title", "scale", "label"), [("Begane grond", "1:100", "plan begane grond"), ("", " ", "plan ground floor")]
)
def test_a_title_in_another_language_or_in_small_letters_gives_a_crop(tmp_path, title, scale, label):
    document = without_text(bungalow(has_marks=False, has_grid=False), "GROUND FLOOR PLAN", drafted.SCALE_NOTE)
    document[0].insert_text((220, 415), title or "Ground floor plan", fontsize=7)
    document[0].insert_text((220, 424), scale, fontsize=7)
    propose(tmp_path, document, "1")
    assert pymupdf.Rect(shapes_on(tmp_path, 1)[label]).contains(area(0, 0, 12, 8))


def test_a_second_run_keeps_corrections_and_only_they_count_as_manual(tmp_path, cli):
    propose(tmp_path, bungalow(), "1-2")
    moved, deleted, _ = south_windows(tmp_path)

    def correct(shapes):
        next(shape for shape in shapes if shape["label"] == moved)["points"][0][0] -= 1
        return [shape for shape in shapes if shape["label"] != deleted]

    edit(tmp_path, 2, correct)
    edit(tmp_path, 1, lambda shapes: json.loads(json.dumps(shapes).replace("room Kitchen", "room Galley")))
    before = [labelme_file(tmp_path, page).read_bytes() for page in (1, 2)]
    result = cli("pages", tmp_path / "set.pdf", "-o", tmp_path / "pages", "--pages", "1-2", "--dpi", DPI, "--propose")
    assert "nothing new" in result.output
    assert [labelme_file(tmp_path, page).read_bytes() for page in (1, 2)] == before

    folder = imported(tmp_path)
    again = imported(tmp_path, "out/manifest.json", "again")
    for targets in (folder.targets, again.targets):
        manual = {(target.drawing_id, target.entity_id) for target in targets if target.origin == "manual"}
        assert manual == {("elevation-south", moved.lower().replace(" ", ":")), ("plan-ground-floor", "room:galley")}


def nudged(*labels):
    def change(shapes):
        for shape in (shape for shape in shapes if shape["label"] in labels):
            shape["points"][0][0] -= 1
        return shapes

    return change


def usable(folder):
    """Return the drawings that questions may show, each with the things that they may mark."""
    sheets = SourceBuilding(read_building(folder / "out")).sheets
    things = {name: sheet.elements | sheet.rooms | sheet.lines for name, sheet in sheets.items()}
    return {name: {key for key, thing in found.items() if thing.allowed} for name, found in things.items()}


def test_a_proposal_counts_only_once_it_is_changed_or_accepted_and_only_as_it_was_accepted(tmp_path, cli):
    propose(tmp_path, bungalow(), "1,2,4")
    arguments = "import", tmp_path / "set.pdf", tmp_path / "pages", "-o", tmp_path / "out", "--dpi", DPI
    summary = cli(*arguments).stdout
    assert "accepted: 1 door, 10 windows, 4 rooms, 1 section cut, 1 facade, 3 drawings" in summary
    assert f"ifc2sheets review {tmp_path / 'out'}" in summary and usable(tmp_path) == {}
    assert cli("items", tmp_path / "out", "--suite", "grounding", "-o", tmp_path / "items").exit_code == 1

    window = south_windows(tmp_path)[0]
    entity_id = window.lower().replace(" ", ":")
    edit(tmp_path, 1, nudged("facade south", window))
    imported(tmp_path)
    assert usable(tmp_path) == {"plan-ground-floor": {entity_id}}, "only proposed rooms tell the facade's side"
    edit(tmp_path, 1, nudged("cut A"))
    imported(tmp_path)
    assert "section-a" not in usable(tmp_path)["plan-ground-floor"], "its look is still a proposal"
    assert SourceBuilding(read_building(tmp_path / "out")).components[entity_id].rooms is None

    BuildingReview(tmp_path / "out").decide("accept", "building", "a")
    assert "Left out" not in cli(*arguments).stdout and len(usable(tmp_path)) == 3
    assert SourceBuilding(read_building(tmp_path / "out")).components[entity_id].rooms == ["room:kitchen"]

    edit(tmp_path, 1, nudged("look A"))
    edit(tmp_path, 2, nudged("elevation south"))  # which moves all that lies in it
    (cut,) = (target for target in imported(tmp_path).targets if target.kind == "section_cut")
    assert cut.origin == "manual" and usable(tmp_path)["elevation-south"] == set()


def test_label_studios_predictions_come_back_as_the_same_records(tmp_path):
    propose(tmp_path, bungalow(), "1-2")
    tasks = json.loads((tmp_path / "pages" / "label-studio-tasks.json").read_text())
    for task in tasks:
        task["annotations"] = task.pop("predictions")
    (tmp_path / "export.json").write_text(json.dumps(tasks))
    from_labelme, from_label_studio = (imported(tmp_path, name).targets for name in ("pages", "export.json"))
    assert len(from_labelme) > 10 and from_label_studio == from_labelme


def test_a_scale_note_may_have_a_remark_and_a_heading_that_mentions_a_section_is_no_title(tmp_path, monkeypatch):
    monkeypatch.setattr(drafted, "SCALE_NOTE", "Scale 1:100. Plan cut at 1200 mm")
    document = bungalow()
    drafted.sheet(document, "A0.0", "MATERIALS IN SECTION", "Concrete").draw_rect(area(0, 0, 8, 8))
    for row in range(4):
        document[-1].insert_text((400, 520 + 10 * row), "Timber", fontsize=7)
    propose(tmp_path, document, "1,6")
    assert {"plan ground floor", "room Kitchen"} <= shapes_on(tmp_path, 1).keys() and shapes_on(tmp_path, 6) == {}


def test_a_second_plan_of_one_storey_gives_nothing_a_second_name(tmp_path):
    document = bungalow()
    drafted.plan(document, number="A1.1", title="GROUND FLOOR DIMENSION PLAN")
    propose(tmp_path, document, "1,2,6")
    assert sorted(shapes_on(tmp_path, 6)) == ["facade south", "plan ground floor dimension"]
    assert windows_in_view(tmp_path, 2, drafted.SOUTH_WINDOWS) == south_windows(tmp_path)


def test_a_wide_window_in_a_corner_closes_its_room(tmp_path, monkeypatch):
    monkeypatch.setattr(drafted, "NORTH_WINDOWS", [(2.0, 3.2), (9.0, 12 - drafted.WALL)])
    propose(tmp_path, bungalow(), "1")
    assert len(north_windows(tmp_path)) == 2
    assert label_at(tmp_path, 1, area(5.15, 0.3, 11.7, 7.7)) == "room Bedroom"


def test_a_cut_through_a_gap_that_is_not_understood_is_not_cut_short(tmp_path):
    """The east wall is missing, so the cut would end at the partition."""
    document = bungalow()
    document[0].add_redact_annot(area(11.6, -0.1, 12.1, 8.1), fill=False)
    document[0].apply_redactions(graphics=pymupdf.PDF_REDACT_LINE_ART_REMOVE_IF_COVERED)
    counts = propose(tmp_path, document, "1,4").counts
    assert (counts["section"], counts["room"], counts.get("cut")) == (1, 2, None)


@pytest.mark.parametrize(("rotation", "page", "why"), [(90, "1", "does not stand upright"), (0, "5", "no title")])
def test_a_set_that_gets_no_proposal_says_why(tmp_path, rotation, page, why):
    document = bungalow()
    document[0].set_rotation(rotation)
    proposals = propose(tmp_path, document, page)
    (warning,) = proposals.warnings
    assert proposals.counts == {} and why in warning


def without_text(document, *texts):
    page = document[0]
    for place in (place for text in texts for place in page.search_for(text)):
        page.add_redact_annot(place, fill=False)
    page.apply_redactions(graphics=pymupdf.PDF_REDACT_LINE_ART_NONE)
    return document


def test_a_plan_with_no_scale_says_so_and_takes_it_from_the_option_or_a_bar(tmp_path):
    document = without_text(bungalow(), drafted.SCALE_NOTE)
    (warning,) = propose(tmp_path, document, "1").warnings
    assert "--scale" in warning
    assert write_proposals(tmp_path / "set.pdf", tmp_path / "pages", scale=100).warnings == []
    assert len(south_windows(tmp_path)) == 3
    for metres, text in ((0, "0"), (1, "1"), (2, "2"), (5, "5 m")):
        drafted.centred(document[0], drafted.at(8 + metres, 13.5), text)
    (tmp_path / "bar").mkdir()
    proposals = propose(tmp_path / "bar", document, "1")
    assert (proposals.counts["window"], proposals.warnings) == (5, [])


def test_a_room_with_no_name_is_proposed(tmp_path):
    propose(tmp_path, without_text(bungalow(), "KITCHEN"), "1")
    assert label_at(tmp_path, 1, area(0.3, 0.3, 5, 7.7)) == "room Unnamed"


def test_a_title_block_and_a_perspective_are_no_sections_and_an_untitled_elevation_is_found(samples):
    sheets = open_sheets([samples / "more" / "drawings" / "od-schultz-barber-house.pdf"])
    proposed = proposer.propose(sheets, [4, 9], [], [])
    crops = [shape.text for shape in proposed.new if benchmark.word_of(shape) not in ("window", "door")]
    assert sorted(crops) == ["elevation A202", "elevation east", "section 1/A305"]
    assert "no plan to tie it to" in proposed.reasons[-1]


def farmhouse(samples, folder, store):
    """Return the counts and the reasons for a real plan and its front, once `store` has saved them anew."""
    document = pymupdf.open(samples / "drawings" / "american-farmhouse.pdf")
    document.select([5, 11])
    reference, counts = benchmark.Reference.read(REFERENCES / "american-farmhouse.json"), benchmark.Counts(Counter)
    reference.shapes = [replace(shape, page=shape.page // 6) for shape in reference.shapes if shape.page in (6, 12)]
    proposed = proposer.propose(open_sheets([store(saved(document, folder / "set.pdf"))]), [1, 2], [], [])
    reference.count(proposed.new, counts)
    return counts, proposed.reasons


def as_scan(pdf):
    (pdf.parent / "scan").mkdir()
    return benchmark.scanned(pdf, pdf.parent / "scan")


def test_a_real_plan_and_its_elevation_are_paired_rightly(samples, tmp_path):
    counts, _ = farmhouse(samples, tmp_path, lambda pdf: pdf)
    assert counts["openings on plans"]["right"] == 11 and counts["openings in elevations"]["right"] == 6
    assert counts[benchmark.NAMES]["right"] == counts[benchmark.NAMES]["proposed"] == 3


def test_a_scan_gets_its_crops_kinds_and_openings_and_its_doors_tell_the_scale(samples, tmp_path):
    counts, reasons = farmhouse(samples, tmp_path, as_scan)
    assert counts["crops"]["right"] == counts["crops"]["proposed"] == 2
    assert counts["openings on plans"]["right"] >= 8 and counts["openings in elevations"]["right"] == 6
    assert counts[benchmark.NAMES]["right"] == counts[benchmark.NAMES]["proposed"]
    assert int(re.search(r"about 1:(\d+)", reasons[0])[1]) == pytest.approx(48, rel=0.25)


@pytest.mark.parametrize("pages", [[5], [5, 7]], ids=["a plan", "with the larger roof plan"])
def test_the_doors_correct_the_scale_note_of_a_reduced_print(samples, tmp_path, pages):
    source, half = pymupdf.open(samples / "drawings" / "american-farmhouse.pdf"), pymupdf.open()
    for number in pages:
        page = half.new_page(-1, *(source[number].rect.br / 2))
        page.show_pdf_page(page.rect, source, number)
    proposals = propose(tmp_path, half)
    assert float(re.search(r"The doors are ([\d.]+) times", proposals.warnings[0])[1]) == pytest.approx(0.5, abs=0.11)
    assert proposals.counts["window"] == 5


@pytest.mark.parametrize("name", ["ELEV", "OPEN PLAN", "3D", "RAMP\n1:20"])
def test_a_rooms_name_is_not_taken_for_a_title(tmp_path, name):
    document = bungalow()
    document[0].insert_text(drafted.at(7, 5.5), name, fontsize=11)
    proposals = propose(tmp_path, document)
    assert "plan ground floor" in shapes_on(tmp_path, 1) and proposals.counts["elevation"] == 2


def test_a_plan_plotted_in_hairlines_has_its_facades_at_its_walls(samples, tmp_path):
    def in_hairlines(pdf):
        with pymupdf.open(pdf) as document:
            for page in document:
                page.clean_contents()
                for stream in page.get_contents():
                    document.update_stream(stream, re.sub(rb"[\d.]+ w\b", b"0 w", document.xref_stream(stream)))
            document.save(tmp_path / "thin.pdf")
        return tmp_path / "thin.pdf"

    counts, _ = farmhouse(samples, tmp_path, in_hairlines)
    assert counts["cuts and facades"]["right"] == counts["cuts and facades"]["proposed"] == 1


def test_the_tags_over_windows_are_not_taken_for_transoms(samples, tmp_path):
    folder = build(
        samples / "models" / "ac20-institute-var-2.ifc", tmp_path / "built", BuildOptions(storeys=("Keller",))
    )
    page = next(drawing.page for drawing in folder.building.drawings if drawing.drawing_id == "elevation-south")
    proposed = proposer.propose(open_sheets([folder.path / "sheets.pdf"]), [page], [], []).new
    reference_of(folder).count(proposed, counts := benchmark.Counts(Counter))
    assert counts["openings in elevations"]["proposed"] == counts["openings in elevations"]["right"] > 100


@pytest.mark.parametrize(
    ("ends", "why"),
    [
        (("facade", 0, 5.8, 12, 5.8), "inside the building"),
        (("cut", 0, 5, 3, 5), "spans only"),
        (("cut", 0, 5, 12, 5), None),
    ],
)
def test_the_import_doubts_a_line_that_misses_the_walls_of_a_scan(tmp_path, ends, why):
    pdf = as_scan(saved(bungalow(has_marks=False, has_grid=False), tmp_path / "vector.pdf"))
    write_pages(shutil.copy(pdf, tmp_path / "set.pdf"), tmp_path / "pages", "1,4", DPI)
    word, *places = ends
    on_plan = [
        rectangle("plan ground", area(-1, -1, 13, 9)),
        line(f"{word} A", places[:2], places[2:]),
        line("look A", (1, 7), (1, 6)),
    ]
    view = [rectangle(f"{'section' if word == 'cut' else 'elevation'} A", area(-1, 3, 13, 8))]
    for page, shapes in ((1, on_plan), (4, view)):
        image = {"imagePath": f"page-{page:03}.png", "imageWidth": drafted.PAGE[0], "imageHeight": drafted.PAGE[1]}
        labelme_file(tmp_path, page).write_text(json.dumps({"shapes": shapes, **image}))
    folder = imported(tmp_path)
    assert [target.doubtful for target in folder.targets] == [bool(why)]
    assert not why or any(why in warning for warning in folder.building.warnings)


def test_a_file_of_the_users_in_the_way_is_left_alone(tmp_path, cli):
    propose(tmp_path, bungalow(), "5")
    labelme_file(tmp_path, 1).write_text('{"notes": "mine"}')
    result = cli("pages", tmp_path / "set.pdf", "-o", tmp_path / "pages", "--pages", "1", "--propose")
    assert result.exit_code == 1 and "page-001.json" in result.output
    assert labelme_file(tmp_path, 1).read_text() == '{"notes": "mine"}'

"""From the titles on a sheet to labels."""

import pytest

from ifc2sheets.natural.proposals.survey.names import label_of, storey_rank
from ifc2sheets.natural.proposals.survey.scales import scale_note
from ifc2sheets.natural.proposals.survey.titles import Title
from ifc2sheets.rectangles import Rectangle


@pytest.mark.parametrize(
    ("title", "scale", "label"),
    [
        ("FIRST FLOOR PLAN", 48, "plan first floor"),
        ("Level 2", 100, "plan level 2"),
        ("LOFT PLAN", 48, "plan loft"),
        ("REAR ELEV.", 48, "elevation rear"),
        ("TYPICAL FLOOR PLAN", 96, "plan typical floor"),
        ("TYPICAL UNIT PLAN", 48, None),
        ("MAIN FLOOR PLAN & DOOR SCHEDULE", 48, "plan main floor"),
        ("Section C and east elevation", 100, "section C"),
        ("Grundriss Erdgeschoss", 100, "plan erdgeschoss"),
        ("Plan: 1st Floor, cut at 4'-3 1/4\"", 96, "plan 1st floor"),
        ("FRONT ELEVATION (SOUTH)", 48, "elevation south"),
        ("Section B-B", 50, "section B"),
        ("KITCHEN ELEVATION", 48, None),
        ("WALL SECTION", 48, None),
        ("Section 3", 10, None),
        ("SITE PLAN", 200, None),
        ("REFLECTED CEILING PLAN", 48, None),
    ],
)
def test_only_drawings_of_the_whole_building_get_a_label(title, scale, label):
    found = label_of(Title(title, Rectangle(0, 0, 1, 1), scale), "")
    assert (found and str(found)) == label


@pytest.mark.parametrize(
    ("name", "rank"),
    [("level -1", -1), ("L2", 2), ("3rd floor", 3), ("ground floor 2/A1.3", 0), ("A1.2", None), ("main floor", None)],
)
def test_a_sheets_number_is_not_a_storeys(name, rank):
    assert storey_rank(name) == rank


@pytest.mark.parametrize(
    ("note", "length", "scale"),
    [
        ("1:50 @ A3 / 1:25 @ A1", 1191, 50),
        ("1:50 @ A3 / 1:25 @ A1", 2384, 25),
        ("Scale 1:50 @ A1", 1191, 100),
        ("1:50 @ A3 / 1:25 @ A1", 2592, None),
        ('1/4" = 1\'-0"', 2592, 48),
        ('1½" = 1\'-0"', 2592, 8),
    ],
)
def test_a_scale_note_is_read_for_the_size_of_its_page(note, length, scale):
    assert scale_note(note, Rectangle(0, 0, length, 0.7 * length)) == (scale, "")


@pytest.mark.parametrize(
    "note",
    [
        '¼" = 1\'-0"',
        "1\u20444″ = 1′-0″",
        "1/4'' = 1'-0''",
        "1/4 = 1'-0\"",
        "Scale: 1/4 in. = 1 ft",
        "SCALE 1/4”=1\u2019",
    ],
)
def test_a_scale_is_read_however_it_is_typed(note):
    assert scale_note(note, Rectangle(0, 0, 2592, 1728)) == (48, "")


@pytest.mark.parametrize(("text", "scale"), [("Éch. 1/50", 50), ("Sheet 1/50", None), ("Riser 2 = 1'", None)])
def test_only_a_scales_word_makes_a_fraction_a_scale(text, scale):
    assert scale_note(text, Rectangle(0, 0, 2592, 1728))[0] == scale

"""A set as an office issues it: its words, its title block, and the names that it gives."""

import re

import numpy as np
import pymupdf
import pytest
from built import built
from drafted import drafted_house, greys
from PIL import Image, ImageDraw

from ifc2sheets.errors import InputError
from ifc2sheets.evaluate.items.images.contact_sheets import CAPTION_HEIGHT, _write_caption
from ifc2sheets.gni import BuildOptions
from ifc2sheets.model.names import sheet_title, storey_numbers, storey_title
from ifc2sheets.review.cards import ContactPage
from ifc2sheets.sheets.materials import material_kind
from ifc2sheets.sheets.style_files import load_style

STYLE = """language = "de"
[words]
"Roof plan" = "Dach von oben"
[layers]
shadows = true
[surfaces]
wall = { tone = 0.6 }
"""
NOTES = tuple(f"{letter} 2031-05-01 Änderung" for letter in "ABCDEFG")


@pytest.fixture(scope="module")
def issued(tmp_path_factory):
    folder = tmp_path_factory.mktemp("issued")
    (folder / "style.toml").write_text(STYLE)
    logo = Image.new("RGBA", (90, 60))
    logo.paste((120, 120, 120, 255), (10, 10, 70, 30))
    logo.save(folder / "logo.png")
    options = {"address": "Mühlweg 3", "logo": folder / "logo.png", "revision_notes": NOTES, "storeys": ("Ground",)}
    return built(
        drafted_house(), folder, style=folder / "style.toml", sections=("x=1.75",), auto_sections=False, **options
    )


def page_texts(result):
    with pymupdf.open(result.path / "sheets.pdf") as document:
        return [page.get_text() for page in document]


def test_a_german_set_shares_no_word_with_the_english_one_but_the_models_own(issued, drafted):
    german, english = (
        set(re.findall(r"[^\W\d]{3,}", " ".join(page_texts(each)).lower())) for each in (issued, drafted)
    )
    own = "model ifc cellar ground study hall window high front inner door ziegel mineral wool béton armé tuiles timber"
    assert german & english <= {
        *own.split(),
        "left",
        "right",
        "test",
        "name",
        "plan",
        "west",
    }  # the last three are German too
    assert "Dach von oben" in page_texts(issued)[0]
    assert issued.drawings["plan-roof"].title == "Roof plan"  # the records are the same in every style


def test_the_title_block_has_the_address_the_logo_and_the_latest_revisions(issued):
    cover, *others = page_texts(issued)
    assert all(note in cover for note in NOTES)
    assert all("Mühlweg 3" in text and NOTES[-1] in text and NOTES[0] not in text for text in others)
    with pymupdf.open(issued.path / "sheets.pdf") as document:
        fills = (each for each in document[1].get_drawings() if each["fill"] and each["layer"] == "Title block")
        (logo,) = (each["rect"] for each in fills if abs(each["fill"][0] - 0.5) < 0.01)
    assert logo.width / logo.height == pytest.approx(3, rel=0.01)
    assert issued.building.options["logo"] == "logo.png"


def test_only_the_storeys_that_are_drawn_are_scheduled(issued, drafted):
    whole, part = ([text for text in page_texts(each) if "\nA5." not in text][-1] for each in (drafted, issued))
    assert "Cellar window" in whole
    assert "Ground window" in part and "Cellar" not in part


def test_drafted_can_have_shadows_and_a_tone_on_walls_of_no_known_material(issued, drafted):
    assert "shadows" in issued.layers("elevation-south") and "shadows" not in drafted.layers("elevation-south")
    wall = "elevation-east", (10, 3, 0.5), (10, 4, 1)
    assert (greys(issued, *wall) == 153).all() and (greys(drafted, *wall) == 255).all()


@pytest.mark.parametrize(
    ("words", "message"),
    [('"Roofplan" = "Dach"', "nearest phrase is 'Roof plan'"), ('"Section {}" = "Schnitt"', "as often as")],
)
def test_a_wrong_phrase_is_named(tmp_path, words, message):
    (tmp_path / "style.toml").write_text(f"[words]\n{words}")
    with pytest.raises(InputError, match=message):
        load_style(tmp_path / "style.toml")


def test_a_phrase_with_a_gap_leaves_longer_phrases_and_the_users_text_alone(tmp_path):
    (tmp_path / "style.toml").write_text('[words]\n"section {}" = "Coupe {}"\n"Plan: {}" = "Plan du {}"')
    words = load_style(tmp_path / "style.toml").words
    assert [*map(words, ("Section A", "Section mark", "Plan: {0}"))] == ["Coupe A", "Section mark", "Plan du {0}"]


def test_a_logo_that_cannot_be_used_is_refused(tmp_path):
    (tmp_path / "text.png").write_text("no picture")
    Image.new("L", (9, 9), 255).save(tmp_path / "white.png")
    for name in ("text.png", "white.png", "missing.png"):
        with pytest.raises(InputError, match=f"The logo .*{name}"):
            BuildOptions(logo=tmp_path / name)


def test_titles_have_no_machine_names():
    assert [sheet_title(None, stem) for stem in ("od-lake-house", "rwth-e3d", "inn-at-sea")] == [
        "OD Lake House",
        "RWTH E3D",
        "Inn At Sea",
    ]
    names = {"0": "Level 0", "Floor Plan_1st Floor": "1st Floor", "Plant room": "Plant room", "Plan": "Plan"}
    assert {name: storey_title(name) for name in names} == names


@pytest.mark.parametrize(
    ("names", "heights", "numbers"),
    [
        (["Basement", "1st Floor", "2nd Floor"], [-3, 0, 3], "0 1 2"),
        (["Keller", "Erdgeschoss", "1. OG", "Dach"], [0, 3, 6, 9], "B1 0 1 2"),
        (["Level -1", "Level 0", "Level 3"], [-3, 0, 9], "B1 0 3"),
        (["B01", "E00", "E01"], [-3, 0, 3], "B1 0 1"),
        (["+0.00", "+2.70", "5400"], [0, 2.7, 5.4], "0 1 2"),
    ],
)
def test_rooms_are_numbered_as_their_storeys_are(names, heights, numbers):
    assert storey_numbers(names, heights) == numbers.split()


def test_russian_materials_have_their_kinds():
    names = "Кирпич керамический", "Железобетон", "Газобетон", "Минеральная вата", "Сайдинг", "Металлочерепица", "Сталь"
    assert [*map(material_kind, names)] == ["brick", "concrete", "block", "insulation", "siding", "tile", "metal"]


def test_a_contact_sheets_caption_has_a_letter_of_its_own_for_each_character():
    def ink(text):
        image = Image.new("L", (60, CAPTION_HEIGHT), 255)
        _write_caption(ImageDraw.Draw(image), text)
        assert np.asarray(image).min() < 128
        return image.tobytes()

    assert len({ink(text) for text in "³ЖЩ居室مل"}) == 7


def test_the_reviews_pdf_writes_arabic_from_the_right():
    def inked(text):
        with pymupdf.open() as document:
            page = ContactPage(document, "")
            page.write(20, 50, text, 30, 500)
            page.close()
            pixmap = page.page.get_pixmap(colorspace=pymupdf.csGRAY, clip=(0, 0, 300, 80))
        ink = np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, -1) < 128
        return ink[:, ink.any(0)]

    ink = inked("\u0627\u062f\u062f\u062f")  # only its first letter is tall
    assert np.nonzero(ink)[1][0] > 0.75 * ink.shape[1]

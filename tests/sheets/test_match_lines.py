"""Drawings that are split over sheets, and kinds of drawing at scales of their own."""

import io

import numpy as np
import pymupdf
import pytest
from built import built
from drafted import drafted_house
from PIL import Image


@pytest.fixture(scope="module")
def split(tmp_path_factory):
    options = {"scale": 25, "section_scale": 100, "paper": "A3-landscape", "dxf": True, "storeys": ("Ground",)}
    return built(
        drafted_house(), tmp_path_factory.mktemp("split"), sections=("x=1.75",), auto_sections=False, **options
    )


@pytest.fixture(scope="module")
def pages(split):
    with pymupdf.open(split.path / "sheets.pdf") as document:
        yield list(document)


def test_each_kind_has_its_scale_and_only_what_does_not_fit_is_split(split, pages):
    plan, section = split.drawings["plan-ground"], split.drawings["section-a"]
    assert (plan.scale, plan.crop, [part.sheet for part in plan.parts]) == (25, None, ["A1.1", "A1.2", "A1.3", "A1.4"])
    assert (section.scale, section.parts) == (100, []) and section.crop
    assert "Scale 1:100" in pages[section.page - 1].get_text() and "1:25, 1:100 on A3" in pages[0].get_text()


def test_the_parts_show_all_of_the_image_where_their_records_say(split, pages):
    for name in ("plan-ground", "elevation-south"):
        drawing = split.drawings[name]
        image, covered = Image.open(split.path / drawing.image_no_text), np.zeros((drawing.height, drawing.width), bool)
        for part in drawing.parts:
            page = pages[part.page - 1]
            assert page.get_label() == part.sheet and page.rect.contains(part.crop)
            shown = Image.open(io.BytesIO(page.get_pixmap(clip=part.crop, dpi=150, colorspace="gray").tobytes()))
            on_page = np.asarray(shown.resize((150, 150), Image.Resampling.BOX))
            wanted = np.asarray(image.resize((150, 150), Image.Resampling.BOX, part.pixels))
            assert (on_page[wanted < 200] < 235).mean() > 0.97
            left, top, right, bottom = map(round, part.pixels)
            covered[top:bottom, left:right] = True
        assert covered.all()


def test_a_match_line_names_the_sheet_beyond_it(split, pages):
    first, *_, last = (pages[part.page - 1] for part in split.drawings["plan-ground"].parts)
    (right,), (below,) = (first.search_for(f"MATCH LINE, SEE {number}") for number in ("A1.2", "A1.3"))
    assert right.x0 > below.x1 and below.y0 > right.y1 and not first.search_for("SEE A1.4")
    assert "Plan: Ground (4/4)" in last.get_text() and last.search_for("SEE A1.2") and last.search_for("SEE A1.3")


def test_every_part_of_an_elevation_names_the_levels(split, pages):
    parts = split.drawings["elevation-south"].parts
    later = [part for part in parts if part.pixels[0] > 0]
    assert later and "±0.000" in "".join(pages[part.page - 1].get_text() for part in later)


def test_the_svg_stays_whole_and_the_question_image_has_no_match_line(split):
    drawing = split.drawings["plan-ground"]
    pieces = split.lines_in_pixels("plan-ground", "match-lines").geoms
    assert len({tuple(np.ptp(piece.coords, axis=0) > 1) for piece in pieces}) == 2  # one across, and one down
    assert float(split.svg("plan-ground").get("width").removesuffix("mm")) > 420
    assert b"Match lines" not in np.load(split.path / drawing.lines)["layers"]

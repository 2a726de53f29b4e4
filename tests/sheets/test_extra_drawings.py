"""The site plan, the wall section, the enlarged plans and stepped sections, and the marks that point to them."""

import re

import numpy as np
import pymupdf
import pytest
import shapely
from built import SVG, built, loaded
from drafted import WALL_LAYERS, drafted_house, sloping
from ifc_models import box, one_room

from ifc2sheets.errors import InputError
from ifc2sheets.gni import BuildOptions
from ifc2sheets.gni.building.cut_planes import place_sections
from ifc2sheets.gni.building.options import parse_section
from ifc2sheets.gni.building.views import stepped_sections
from ifc2sheets.rectangles import Rectangle
from ifc2sheets.sheets.details.contours import contours
from ifc2sheets.sheets.details.wall_places import WallPlace, bands_of
from ifc2sheets.sheets.display import ON_QUESTION_IMAGE, Layer

STEPPED = "1.75,-1:1.75,4:7.5,4:7.5,8"  # through the south windows, and then through the east rooms
OPTIONS = {"scale": 100, "paper": "A2", "sections": ("x=1.75", STEPPED), "auto_sections": False}
EXTRAS = {"site-plan", "wall-section", "enlarged-plan-1", "enlarged-plan-2", "section-b"}


def house():
    """Return the drafted house with a stair, a WC and a tree, on ground that rises to the north at 1 in 20."""
    ifc = drafted_house()
    ifc.represent(ifc.named["terrain"], ifc.shape(sloping(box(-20, -20, -4, 30, 27, -0.25), 0.05)))
    steps = [box(5.5 + 0.25 * k, 5.7, -2.6, 5.75 + 0.25 * k, 6.6, -2.4 + 0.2 * k) for k in range(12)]
    ifc.add("IfcStair", "stair", *steps)
    ifc.add("IfcSanitaryTerminal", "pan", box(0.3, 1.3, 0, 1, 1.7, 0.4), PredefinedType="TOILETPAN")
    ifc.add("IfcGeographicElement", "oak", box(18, 10, 0, 24, 16, 9))
    return ifc


@pytest.fixture(scope="module")
def issued(tmp_path_factory):
    return built(house(), tmp_path_factory.mktemp("issued"), dxf=True, **OPTIONS)


def lines_on(result, drawing, layer, scale):
    """Return a layer's lines in metres, with y down."""
    paths = (path.get("d") for path in result.layers(drawing)[layer].iter(f"{SVG}path"))
    runs = [np.array(re.findall(r"-?\d+", run), float) for path in paths for run in path.split("M")[1:]]
    return [shapely.LineString(run.reshape(-1, 2) * scale / 1e5) for run in runs]


def test_the_extra_drawings_are_on_the_sheets_only_and_change_no_other_byte(issued, tmp_path):
    for suffix in ("svg", "dxf"):
        assert {path.stem for path in issued.path.glob(f"sheets/*.{suffix}")} == EXTRAS | issued.drawings.keys()
    with pytest.raises(InputError, match="on the sheets only"):
        built(house(), tmp_path, sheets=False, **OPTIONS)
    bare = built(house(), tmp_path, sheets=False, **OPTIONS | {"sections": ("x=1.75",)})
    files = [path.relative_to(bare.path) for path in bare.path.glob("*/*")]
    assert len(files) == 4 * len(issued.drawings) and not EXTRAS & issued.drawings.keys()
    assert all((bare.path / name).read_bytes() == (issued.path / name).read_bytes() for name in files)
    assert bare.targets == issued.targets and bare.building.drawings == issued.building.drawings
    assert Layer.CALLOUTS not in ON_QUESTION_IMAGE


def test_each_callout_names_the_sheet_and_the_number_of_its_detail(issued):
    with pymupdf.open(issued.path / "sheets.pdf") as document:
        pages = {page.get_label(): page.get_text() for page in document}
    for parent, title in (
        ("section-a", "Wall section"),
        ("plan-cellar", "Enlarged plan: Stair, Cellar"),
        ("plan-ground", "Enlarged plan: Study, Ground"),
    ):
        number, sheet = issued.texts(parent, "callouts")
        assert f"{number}\n{title}\n" in pages[sheet] and title in " ".join(pages["A0.1"].split())


def test_each_contour_lies_where_the_ground_has_its_height(issued):
    texts = issued.layers("site-plan")["contours"].iter(f"{SVG}text")
    labels = {text.text: float(text.get("y")) * 200 / 1e5 for text in texts if "FFL" not in text.text}
    # Nine contours, and spot levels at two heights each on the building and on the terrain.
    assert labels.pop("Contours every 0.25 m, on the model's terrain.") and len(labels) == 9 + 4
    lines = lines_on(issued, "site-plan", "contours", 200)
    south = max(line.bounds[3] for line in lines)  # the terrain's edge, at y = -20
    level = {round(south - line.bounds[1] - 20, 1) for line in lines if line.bounds[1] == line.bounds[3]}
    assert level - {-20, 27} == set(range(-15, 26, 5))
    for text, baseline in labels.items():
        assert float(text.lstrip("±")) == pytest.approx(-0.25 + 0.05 * (south - baseline - 20), abs=0.02)
    assert issued.texts("site-plan", "dimensions") == ["10000", "7000"]
    assert any(
        np.ptp(np.reshape(line.bounds, (2, 2)), axis=0) == pytest.approx(6, abs=0.05)
        for line in lines_on(issued, "site-plan", "seen-lines", 200)
    )


@pytest.mark.parametrize("seed", range(3))
def test_contours_of_any_plane_have_their_heights(seed):
    random = np.random.default_rng(seed)
    points, slope = random.uniform(0, 50, (40, 2)), random.uniform(-0.3, 0.3, 2)
    corners = shapely.get_coordinates(shapely.delaunay_triangles(shapely.multipoints(points))).reshape(-1, 4, 2)[:, :3]
    levels = np.linspace(*np.quantile(points @ slope, (0.1, 0.9)), 5)
    found = contours(np.dstack([corners, corners @ slope]), levels)
    assert [len(lines) for lines in found.values()] == [1] * 5
    for index, lines in found.items():
        assert shapely.get_coordinates(lines) @ slope == pytest.approx(levels[index], abs=1e-3)


def test_the_wall_section_lists_the_layers_from_the_outside_in_and_gives_true_heights(issued):
    notes = issued.texts("wall-section", "material-notes")
    layers = [text for name, size in WALL_LAYERS.items() for text in (name.upper(), f"{size * 1000:.0f}")]
    assert notes[notes.index("WALL") + 1 :][:6] == layers and notes.index("TUILES") < notes.index("TIMBER")
    assert {"Ground ±0.000", "Sill +0.900", "Head +2.100", "Sill -1.700"} <= set(issued.texts("wall-section", "levels"))
    assert {"300", "1200", "900"} <= set(issued.texts("wall-section", "dimensions"))
    assert "Scale 1:20" in issued.texts("wall-section", "title-block")


@pytest.mark.parametrize("room", [40, 20, 12, 7, 4])
def test_a_high_wall_is_broken_to_fit_and_keeps_its_foot_its_top_and_its_ground_floor(room):
    floors = [27.0 - 3 * storey for storey in range(10)]
    place = WallPlace(None, 1, Rectangle(0, -1, 2, 30.5), np.array([(y, y + 0.3) for y in (*floors, 30)]))
    bands = np.array(bands_of(place, floors, room, 0.1))
    assert np.ptp(bands, axis=1).sum() + 0.1 * (len(bands) - 1) == pytest.approx(min(room, 31.5), abs=0.8)
    assert (np.diff(bands.ravel()) > 0).all() and bands.ravel()[[0, -1]].tolist() == [-1, 30.5]
    shown = [y for y in floors if ((bands[:, 0] < y) & (y + 0.3 < bands[:, 1])).any()]
    assert 27 in shown and (len(shown) == 10) == (room > 9)


def test_enlarged_plans_number_the_treads_and_measure_flights_and_fixtures(issued):
    notes = issued.texts("enlarged-plan-1", "material-notes")
    assert notes[:5] == list("12345") and "13 RISERS OF 200" in notes
    assert {"900", "3000"} <= set(issued.texts("enlarged-plan-1", "dimensions"))
    assert {"4700", "6400", "1200", "1500"} <= set(issued.texts("enlarged-plan-2", "dimensions"))


def test_a_stepped_section_shows_each_run_in_its_own_stretch(issued):
    rooms = issued.layers("section-b")["room-names"].iter(f"{SVG}text")
    assert [text.text for text in sorted(rooms, key=lambda text: float(text.get("x")))] == ["Study"] * 2 + ["Hall"] * 2
    cut = {path.get("data-entity-id") for path in issued.layers("section-b")["cut-lines"].iter(f"{SVG}path")}
    is_cut = [issued.component(name).entity_id in cut for name in ("stair", "beam", "front door", "Ground south")]
    assert is_cut == [True, False, False, True]
    marks = issued.lines("plan-ground", "section-marks").buffer(0.01)
    assert marks.covers(shapely.MultiPoint([(1.75, -1.5), (1.75, 3.9), (4, 4), (7.5, 4.1), (7.5, 8.5)]))
    assert issued.texts("plan-ground", "section-marks").count("B") == 2


@pytest.mark.parametrize(
    ("text", "ahead", "steps"),
    [
        ("0,2:5,2:5,6:10,6", (0, 1), [(5, 6)]),
        ("(10,6) to (5,6) to (5,2) to (0,2)", (0, -1), [(5, 2)]),
        ("1,1:4,3:9,2", (0, 1), [(2.5, 3), (6.5, 2)]),
        ("0,0:3,4:-1,7:2,11", (-0.8, 0.6), [(-1, 7)]),
        ("0,2:4,2:4,2:10,2", (0, 1), []),
    ],
)
def test_a_section_through_points_steps_between_them(text, ahead, steps):
    line = parse_section(text)
    assert line.ahead == pytest.approx(ahead) and np.ravel(line.steps) == pytest.approx(np.ravel(steps))


@pytest.mark.parametrize(
    ("text", "message"),
    [("0,2:5,2:5,3:1,3", "turns back"), ("0,2:3,2:3,9:6,9", "A part of the section"), ("0,2:3,2:4", "not a section")],
)
def test_a_stepped_section_that_cannot_be_drawn_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        stepped_sections(loaded(one_room(), tmp_path), BuildOptions(sections=(text,)), [])


def test_a_plain_model_gets_no_extra_drawing_and_six_sections_have_one_mark_each(tmp_path):
    sections = ("x=1", "x=2.5", "x=4", "x=5", "y=1", "y=3")
    result = built(one_room(), tmp_path, sections=sections, auto_sections=False)
    assert {path.stem for path in result.path.glob("sheets/*")} == result.drawings.keys()
    texts = result.texts("plan-ground", "section-marks")
    assert sorted(text for text in texts if len(text) == 1) == sorted("ABCDEF" * 2) and len(texts) == 18


def test_no_stair_draws_a_section_into_a_wall(tmp_path):
    ifc = one_room()
    ifc.add("IfcStair", "stair", *(box(1 + k / 4, 1.6, 0.6 + k / 5, 1.25 + k / 4, 2.4, 0.8 + k / 5) for k in range(10)))
    ifc.add("IfcWall", "support", box(1, 1.6, 0, 2.2, 2.4, 0.6))
    long_section = place_sections(loaded(ifc, tmp_path))[0]
    assert not 1.6 < abs(long_section.depth) < 2.4

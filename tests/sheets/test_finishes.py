"""Floors' patterns, the tone of glass, the tags of all openings, and the words for materials, storeys and rooms."""

import numpy as np
import pymupdf
import pytest
import shapely
from built import built
from drafted import give_layers, greys
from ifc_models import Ifc, box, pose

from ifc2sheets.sheets.materials import floor_kind, material_title

PLAN, SOUTH = "plan-0", "elevation-south"


def frame(x, y, bars):
    """Return the bars of a window of 1 × 1 m, with nothing between them."""
    uprights = [box(x + at, y, 1, x + at + 0.05, y + 0.06, 2) for at in np.linspace(0, 0.95, bars)]
    return [*uprights, *(box(x, y, z, x + 1, y + 0.06, z + 0.05) for z in (1, 1.95))]


@pytest.fixture(scope="module")
def lodge(tmp_path_factory):
    """One storey named "0", in German. It has no spaces, a tiled floor with a cupboard on it, and a timber deck."""
    ifc, folder = Ifc(), tmp_path_factory.mktemp("lodge")
    ifc.storey("0", 0)
    ifc.room(space=None)
    give_layers(ifc, ifc.named["floor"], {"Ceramic Tile": 0.02, "Concrete": 0.18}, "AXIS3")
    ifc.add("IfcSlab", "Timber deck", box(0, -2, -0.2, 6, 0, -0.05))
    ifc.add("IfcSlab", "yard", box(6, 0, -0.2, 8, 4, -0.05))
    ifc.add("IfcFurniture", "cupboard", box(4.8, 0.2, 0, 5.8, 1.2, 0.9))
    ifc.add("IfcChimney", "flue", box(2, 2, 3, 2.6, 2.6, 4.5))
    ifc.add("IfcCovering", "cap", box(1.95, 1.95, 4.5, 2.65, 2.65, 4.6))
    south = ifc.named["south"]
    ifc.hole(south, box(3, -0.1, 1, 4, 0.3, 2))
    ifc.add("IfcWindow", "unglazed", *frame(3, 0.05, 3))
    ifc.hole(ifc.named["north"], box(1, 3.7, 1, 2, 4.1, 2))
    pane, film = box(1.05, 3.85, 1.05, 1.95, 3.87, 1.95), box(1.05, 3.88, 1.05, 1.95, 3.89, 1.95)
    ifc.glaze(ifc.add("IfcWindow", "covered", pane, *frame(1, 3.85, 2), film))
    ifc.fill(ifc.named["west"], "IfcWindow", "high", box(0, 1, 2.2, 0.2, 2, 2.6))
    ifc.hole(south, box(4.5, -0.1, 0, 5.5, 0.3, 2.1))
    ifc.door("garden door", "SINGLE_SWING_LEFT", box(0, 0, 0, 1, 0.05, 2.1), at=pose(5.5, 0.1, 0, 180))
    (folder / "style.toml").write_text('language = "de"')
    return built(ifc, folder, style=folder / "style.toml", sections=("x=1.75",), auto_sections=False, fixed_cut=True)


def test_tiles_and_decks_have_their_patterns_and_bare_slabs_and_furniture_none(lodge):
    lines = shapely.get_parts(lodge.lines(PLAN, "surface-patterns"))

    def directions(*area):
        runs = [np.ptp(line.coords, axis=0) for line in lines[shapely.intersects(lines, shapely.box(*area))]]
        return {"xy"[int(run.argmax())] for run in runs}

    assert [directions(1, 1, 3, 3), directions(1, -1.8, 3, -0.2)] == [{"x", "y"}, {"y"}]
    assert not directions(6.1, 0.1, 7.9, 3.9) and not directions(4.9, 0.3, 5.7, 1.1)
    assert {"FLIESENBODEN", "HOLZDECK"} <= set(lodge.texts(PLAN, "material-notes"))


def test_an_empty_sash_has_the_tone_of_glass_and_its_bars_none(lodge):
    assert (greys(lodge, SOUTH, (3.1, 0, 1.1), (3.4, 0, 1.9)) == 221).all()
    assert (greys(lodge, SOUTH, (1.2, 0, 1.1), (2.3, 0, 1.9)) == 221).all()
    assert greys(lodge, SOUTH, (3.2, 0, 1.02), (3.3, 0, 1.03)).max() > 221


def test_a_pane_keeps_its_tone_under_an_unmarked_copy_of_itself(lodge):
    assert (greys(lodge, "elevation-north", (1.1, 4, 1.1), (1.9, 4, 1.9)) == 221).all()


def test_a_high_window_has_its_tag_on_the_plan_and_a_cut_one_in_the_section(lodge):
    tags = {each.tag for each in lodge.building.components if each.tag}
    assert len(tags) == 6 and set(lodge.texts(PLAN, "door-and-window-numbers")) == tags
    assert lodge.component("window").tag in lodge.texts("section-a", "door-and-window-numbers")


def test_a_doors_mark_points_to_the_hinge_that_the_plan_shows(lodge):
    (mark,) = lodge.lines(SOUTH, "hinge-marks").geoms
    leaf = lodge.lines(PLAN, "door-swings", name="garden door").geoms[0]
    assert mark.coords[1][0] == pytest.approx(leaf.centroid.x, abs=0.05) == pytest.approx(5.5, abs=0.05)


def test_our_own_names_and_the_points_of_the_compass_are_in_the_sets_language(lodge):
    assert lodge.texts(SOUTH, "levels") == ["Ebene 0", "±0.000", "OK Schornstein", "+4.600"]
    assert lodge.texts(PLAN, "room-names")[0] == "Raum 0.01" == lodge.target(PLAN, "Room 0.01").lettered
    assert {text for text in lodge.texts(PLAN, "elevation-marks") if len(text) == 1} == set("NOSW")
    with pymupdf.open(lodge.path / "sheets.pdf") as document:
        text = "".join(page.get_text() for page in document)
    assert "Grundriss: Ebene 0" in text and "Room" not in text and "Level" not in text


def test_a_materials_title_has_no_class_code_or_look_of_its_library():
    titles = {
        "Wood - Sheathing - plywood": "plywood",
        "Insulation / Thermal Barriers - Rigid insulation": "Rigid insulation",
        "Misc. Air Layers - Air Space": "Air Space",
        "Metal - Stud Layer": "Metal Stud",
        "Concrete, Cast-in-Place gray": "Concrete, Cast-in-Place",
        "Steel, Paint Finish, Dark Gray, Matte": "Steel, Paint Finish",
        "Render Material 165-145-82": "Render",
        "Faserzementplatte (Maker - natura)": "Faserzementplatte",
        "Beton, Stahlbeton C25/30": "Stahlbeton C25/30",
        "S355": "S355",
    }
    assert {name: material_title(name) for name in titles} == titles


def test_only_a_finish_gives_a_floor_its_pattern():
    finishes = "Belag, Parkett", "Wood - Flooring", "Fliesen", "Concrete pavers"
    assert [*map(floor_kind, finishes)] == ["floor_boards", "floor_boards", "floor_tiles", "paving"]
    assert not any(map(floor_kind, ("Plywood, Sheathing", "Wood - Dimensional Lumber", "Carpet tile", "Metal deck")))

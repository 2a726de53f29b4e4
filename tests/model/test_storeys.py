import pytest
from built import built, loaded
from ifc_models import Ifc, box, one_room, pose


def floors(model):
    return {level.name: round(level.z + model.frame.origin[2], 3) for level in model.levels}


@pytest.mark.parametrize("schema", ["IFC2X3", "IFC4"])
@pytest.mark.parametrize("elevation", [10.64, None, 175.64, 0.0, 3.0])
def test_the_floor_is_where_the_geometry_is_whatever_the_elevation_says(tmp_path, schema, elevation):
    ifc = Ifc(schema, world=pose(z=165))
    ifc.storey("Third", 10.64, Elevation=elevation)
    assert floors(loaded(ifc.room(at=pose(z=10.64)), tmp_path)) == {"Third": 175.64}


def test_the_plan_cuts_above_the_real_floor_when_the_storey_is_misplaced(tmp_path):
    ifc = Ifc(world=pose(z=165))
    ifc.storey("Third", 0, Elevation=None)
    result = built(ifc.room(at=pose(z=10.64)), tmp_path)
    assert result.cut_z("plan-third") == pytest.approx(176.84)


@pytest.mark.parametrize("space", ["Room", None])
@pytest.mark.parametrize("door", ["absent", None])
def test_without_storeys_plans_are_inferred_from_the_floors(tmp_path, space, door):
    ifc = Ifc()
    for k in range(3):
        ifc.room(str(k), pose(z=3 * k), space=space, door=door, roof=k == 2)
    model = loaded(ifc, tmp_path)
    assert floors(model) == {"Floor 1": 0, "Floor 2": 3, "Floor 3": 6}
    assert any("inferred from the floors" in warning for warning in model.warnings)


def test_datums_get_no_plan(tmp_path):
    ifc = one_room()
    for name, z in (("Footing", -1.2), ("Sill", 0.9), ("Plate", 2.8), ("Ridge", 5), ("Sea", -100)):
        ifc.storey(name, z)
    model = loaded(ifc, tmp_path)
    assert floors(model) == {"Ground": 0}
    assert "No plan for Footing, Sill, Plate, Ridge, Sea" in model.warnings[0]


def test_a_storey_that_holds_two_floors_gives_two_plans(tmp_path):
    ifc = Ifc()
    ifc.storey("All", 0)
    ifc.room("0", roof=False).room("1", pose(z=3))
    assert floors(loaded(ifc, tmp_path)) == {"All": 0, "Floor 2": 3}


def test_a_roof_within_its_parapet_is_no_storey(tmp_path):
    ifc = one_room()
    ifc.storey("Roof", 3)
    for k, y in enumerate((0, 3.8)):
        ifc.add("IfcWall", f"parapet {k}", box(0, y, 3, 6, y + 0.2, 4.3))
    assert floors(loaded(ifc, tmp_path)) == {"Ground": 0}


def test_storeys_of_one_name_or_of_no_latin_letter_get_drawings_of_their_own(tmp_path):
    ifc = Ifc()
    for k, name in enumerate(["Roof", "Level", "Level", "一层"]):
        ifc.storey(name, 3 * k)
        ifc.room(str(k), pose(z=3 * k), roof=k == 3)
    assert built(ifc, tmp_path).plans == ["plan-roof-1", "plan-level", "plan-level-2", "plan-storey-4"]


def test_a_split_level_has_every_room_and_door_on_some_plan(tmp_path):
    ifc = one_room()
    ifc.storey("Half up", 1.5)
    result = built(ifc.room("2", pose(6, 0, 1.5), space="Study"), tmp_path)
    for name in ("Kitchen", "Study", "door", "door2"):
        assert any(result.target(plan, name) for plan in result.plans), name

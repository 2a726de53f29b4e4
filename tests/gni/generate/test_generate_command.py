"""The command, the recipe, and designs that users write."""

import json
import os
import subprocess
import sys
from pathlib import Path

import ifcopenshell
import pytest

from ifc2sheets import InputError
from ifc2sheets.gni.generate import draw_design, generate, load_recipe, read_design, write_design
from ifc2sheets.records import verify

DOCS = (Path(__file__).parents[3] / "docs" / "guides/generate.md").read_text("utf-8")


def block(language):
    return next(each for each in DOCS.split("```")[1::2] if each.startswith(language)).removeprefix(language)


def test_a_building_is_the_same_whatever_the_count_and_the_process(cli, tmp_path):
    assert cli("generate", "--count", 2, "--seed", 5, "--kind", "house", "-o", tmp_path / "two").exit_code == 0
    command = [
        sys.executable,
        "-m",
        "ifc2sheets",
        "generate",
        "--count=1",
        "--seed=5",
        "--kind=house",
        "-o",
        tmp_path / "one",
    ]
    subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": "1"}, check=True, capture_output=True)
    for name in ("house-5-0000.ifc", "house-5-0000.design.json"):
        assert (tmp_path / "one" / name).read_bytes() == (tmp_path / "two" / name).read_bytes()
    first, second = (json.loads(path.read_bytes()) for path in sorted((tmp_path / "two").glob("*.design.json")))
    assert [room["area"] for room in first["rooms"]] != [room["area"] for room in second["rooms"]]
    assert not verify(tmp_path / "two")
    again = write_design(read_design(tmp_path / "one" / "house-5-0000.design.json"), tmp_path / "again.ifc")
    assert again.read_bytes() == (tmp_path / "one" / "house-5-0000.ifc").read_bytes()


def test_workers_write_the_same_buildings_in_order(tmp_path, monkeypatch):
    alone = generate(2, tmp_path / "alone", seed=5, kind="house")
    monkeypatch.setattr("ifc2sheets.gni.generate.batch.FEWEST_FOR_WORKERS", 2)
    monkeypatch.setattr("ifc2sheets.gni.generate.batch.BATCH", 1)
    shared = generate(2, tmp_path / "shared", seed=5, kind="house")
    assert [path.read_bytes() for path in shared] == [path.read_bytes() for path in alone]


def test_a_folder_of_the_users_is_left_alone(cli, tmp_path):
    (tmp_path / "mine.ifc").write_text("mine")
    result = cli("generate", "--count", 1, "-o", tmp_path)
    assert result.exit_code == 1 and [path.name for path in tmp_path.iterdir()] == ["mine.ifc"]


def test_the_printed_recipe_changes_nothing(cli, tmp_path):
    (tmp_path / "recipe.toml").write_text(cli("generate", "--print-recipe").stdout, "utf-8-sig", newline="\r\n")
    assert load_recipe(tmp_path / "recipe.toml") == load_recipe()


def test_the_recipe_of_the_docs_is_obeyed(tmp_path):
    (tmp_path / "recipe.toml").write_text(block("toml"), "utf-8")
    design = draw_design(recipe=load_recipe(tmp_path / "recipe.toml"))
    assert (design.kind, design.language, design.features["roof"], design.dialect.ifc) == (
        "house",
        "de",
        "hipped",
        "IFC2X3",
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[house\n", "line 1"),
        ("[houses]\nbay = 1", "did you mean house"),
        ("[house]\nbasment = 1", "did you mean basement"),
        ("[house]\nbasement = 25", "house.basement must be a chance"),
        ("[all]\nstorey_height = [2800, 3000]", "all.storey_height must be [low, high], between"),
        ("[all]\nroof = { flat = 0 }", "not all of them 0"),
        ("[all]\nroof = { dome = 1 }", "dome is no choice"),
        ("[rooms.bedroom]\nfurniture = ['piano']", "piano is no furniture"),
        ("[rooms.sauna]\nwidth = 2", "rooms.sauna.area"),
        ("[build_ups]\nbrick = [['straw', 0.3, 0.4]]", "straw is no material"),
        ("kinds = { house = 1 }\n[rooms.wc]\narea = [300, 400]\n[rooms.bathroom]\nwidth = 30", "no sound building"),
    ],
)
def test_a_wrong_recipe_is_named_in_one_line(cli, tmp_path, monkeypatch, text, cause):
    monkeypatch.setattr("ifc2sheets.gni.generate.designing.designer.MOST_BRIEFS", 1)
    (tmp_path / "recipe.toml").write_text(text)
    result = cli("generate", "--count", 1, "--recipe", tmp_path / "recipe.toml", "-o", tmp_path / "out")
    assert result.exit_code == 1 and cause in result.stderr.splitlines()[-1]
    assert not (tmp_path / "out").exists()


@pytest.fixture
def cabin(tmp_path, monkeypatch):
    """The names that the docs' own design defines."""
    monkeypatch.chdir(tmp_path)
    exec(block("python"), names := {})
    return names


def test_the_design_of_the_docs_is_built_as_meant(cabin):
    assert cabin["faults"] == [] and cabin["cabin"].rooms[0].area == pytest.approx(5.8 * 3.8)
    design = cabin["cabin"]
    for habits in ([], ["latin_1"]):
        design.rooms[0].name, design.dialect.habits = "Übung \\ l'été '); § ç 客厅 🏠", habits
        model = ifcopenshell.open(write_design(design, "named.ifc"))
        assert model.by_type("IfcSpace")[0].LongName == design.rooms[0].name
    text = Path("named.design.json").read_text("utf-8")
    for old, new, cause in (
        ('"host":"south"', '"host":"east wing"', "no wall or roof"),
        ('"sill":0.9', '"sill":9', "does not fit"),
    ):
        Path("wrong.json").write_text(text.replace(old, new), "utf-8")
        with pytest.raises(InputError, match=cause):
            read_design("wrong.json")

import json
import subprocess
import sys
from pathlib import Path

import pytest
from ifc_models import one_room

from ifc2sheets import InputError
from ifc2sheets.folders.replacing import staged
from ifc2sheets.gni import build
from ifc2sheets.records import read_building, verify
from ifc2sheets.records.lock import sha256


@pytest.fixture
def model(tmp_path):
    return one_room().write(tmp_path / "room.ifc")


def test_the_folder_reads_back_as_the_build_returned_it(house):
    assert read_building(house.path) == house
    assert verify(house.path) == []


def test_verify_names_each_changed_missing_and_added_file(house_copy, cli):
    for outside_the_lock in ("reviews/first.jsonl", "__pycache__/task.pyc"):
        (house_copy / outside_the_lock).parent.mkdir()
        (house_copy / outside_the_lock).write_text("{}")
    assert cli("verify", house_copy).exit_code == 0
    (house_copy / "targets.jsonl").write_text("")
    (house_copy / "sheets.pdf").unlink()
    (house_copy / "images" / "extra.png").write_text("")
    result = cli("verify", house_copy)
    names = {"added": "images/extra.png", "missing": "sheets.pdf", "changed": "targets.jsonl"}
    assert result.stdout.splitlines() == [f"{state}: {house_copy / name}" for state, name in names.items()]
    assert result.exit_code == 1


@pytest.mark.parametrize(("name", "read"), [("building.json", read_building), ("lock.json", verify)])
def test_a_newer_format_is_refused_by_name(house_copy, name, read):
    (house_copy / name).write_text('{"format": 2}')
    with pytest.raises(InputError, match=f"{name} has format 2.*upgrade"):
        read(house_copy)


def test_a_path_that_leaves_the_folder_is_refused(house_copy):
    building = json.loads((house_copy / "building.json").read_bytes())
    building["drawings"][0]["image"] = "../other.png"
    (house_copy / "building.json").write_text(json.dumps(building))
    with pytest.raises(InputError, match="inside the folder"):
        read_building(house_copy)


def test_an_interrupted_build_leaves_the_old_folder_whole(house, house_copy, model):
    def interrupt(step, done, total):
        if step == "Drawing" and done >= 2:  # two may end at once
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build(model, house_copy, progress=interrupt)
    assert sorted(path.name for path in house_copy.parent.iterdir()) == ["house", "room.ifc"]
    dying = "import os, sys; from ifc2sheets.gni import build\n"
    dying += "build(*sys.argv[1:], progress=lambda step, done, total: step == 'Drawing' and done >= 2 and os._exit(9))"
    assert subprocess.run([sys.executable, "-c", dying, model, house_copy], check=False).returncode == 9
    assert verify(house_copy) == [] and sha256(house_copy / "lock.json") == sha256(house.path / "lock.json")


def test_a_rebuild_carries_reviews_over_and_drops_old_drawings(house_copy, model):
    (house_copy / "reviews").mkdir()
    (house_copy / "reviews" / "first.jsonl").write_text("kept")
    build(model, house_copy)
    assert (house_copy / "reviews" / "first.jsonl").read_text() == "kept"
    assert verify(house_copy) == [] and not (house_copy / "images" / "plan-upper-floor.png").exists()


@pytest.mark.parametrize("name", ["thesis.txt", "lock.json", "building.json"])
def test_a_foreign_folder_is_never_overwritten(tmp_path, model, cli, name):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / name).write_text("{}")
    for output in (tmp_path / "mine", tmp_path / "mine" / name, tmp_path / "mine" / name / "below"):
        assert cli("build", model, "-o", output).exit_code == 1
    assert [(path.name, path.read_text()) for path in (tmp_path / "mine").iterdir()] == [(name, "{}")]


def test_edited_files_are_set_aside_by_a_rebuild(model, tmp_path, cli):
    folder = build(model, tmp_path / "out").path
    for number in (1, 2):
        annotated = (folder / "sheets.pdf").read_bytes() + b"% note " * number
        (folder / "sheets.pdf").write_bytes(annotated)
        result = cli("build", model, "-o", folder)
        place = folder / "edited-files" / str(number)
        assert f"sheets.pdf is set aside in {place}" in " ".join(result.stderr.split())
        assert [path.read_bytes() for path in place.iterdir()] == [annotated] and verify(folder) == []
    assert "set aside" not in cli("build", model, "-o", folder).stderr
    assert sorted(path.name for path in (folder / "edited-files").iterdir()) == ["1", "2"]


def test_a_file_that_windows_holds_open_is_named_and_the_folder_stays(house_copy, monkeypatch):
    rename, held = Path.rename, (house_copy / "sheets.pdf").resolve()

    def as_on_windows(path, target):
        if held.is_relative_to(path):
            raise PermissionError(13, "Access is denied", str(path))
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", as_on_windows)
    with pytest.raises(InputError, match=r"sheets\.pdf is open in another program"), staged(house_copy, "building"):
        pass
    assert verify(house_copy) == []

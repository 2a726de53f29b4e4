"""Meshing starts while the file is still being described."""

import subprocess
import sys
from pathlib import Path

import pytest

from ifc2sheets.model.intake import sources
from ifc2sheets.model.load import load
from ifc2sheets.runtime.isolation import stop_workers

HOUSE = Path(__file__).parents[2] / "examples" / "house.ifc"

IN_A_WORKER = """
import sys
from pathlib import Path
from ifc2sheets.model.contents import items_to_mesh
from ifc2sheets.model.intake import head_start, native
path, mesh = Path(sys.argv[1]), native.items_with_ifclite
contents = head_start.describe_and_start_meshing(path, "house", frozenset())
items = [(item.step, item.form == "shell") for item in items_to_mesh(contents.solids)]
native.items_with_ifclite = None  # so it cannot start again
meshes = head_start.items_with_ifclite(path, items, contents.free_id)
assert len(meshes) == len(items) > 10 and meshes == mesh(path, items, contents.free_id)
"""


def first_pass():
    (source,) = sources.open_sources([HOUSE])
    try:
        contents, meshes = source.first_pass()
        return list(contents.products), meshes
    finally:
        source.close()


def test_the_meshes_that_were_begun_are_the_ones_that_are_asked_for():
    subprocess.run([sys.executable, "-c", IN_A_WORKER, HOUSE], check=True, timeout=120)


def test_a_crash_in_that_time_is_not_blamed_on_the_parser(monkeypatch, tmp_path):
    expected = first_pass()
    (tmp_path / "crashing.py").write_text("import os\ndef describe(*_): os.abort()\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sources, "DESCRIBE_AND_START_MESHING", "crashing:describe")
    stop_workers()  # an idle one would not find the module
    assert first_pass() == expected


@pytest.mark.parametrize("largest_at_once", [0, 1e9])
def test_a_large_file_reads_as_a_small_one_and_its_worker_is_not_kept(monkeypatch, largest_at_once):
    expected = load(sources.open_sources([HOUSE]))
    monkeypatch.setattr(sources, "LARGE_FILE", 0)
    monkeypatch.setattr(sources, "LARGEST_FILE_AT_ONCE", largest_at_once)
    (source,) = sources.open_sources([HOUSE])
    model = load([source])
    assert source.takes_turns == (not largest_at_once)
    assert model.drawn == expected.drawn
    assert (model.scene.mesh.vertices == expected.scene.mesh.vertices).all()
    assert source._worker.resident_bytes() == 0


def test_a_worker_is_replaced_once_its_files_add_up(monkeypatch):
    monkeypatch.setattr(sources, "MOST_BYTES_A_WORKER", 2.5 * HOUSE.stat().st_size)
    stop_workers()
    are_kept = []
    for _ in range(4):
        load(opened := sources.open_sources([HOUSE]))
        are_kept.append(opened[0]._worker.resident_bytes() > 0)
    assert are_kept == [True, True, False, True]

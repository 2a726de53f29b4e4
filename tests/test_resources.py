"""Too little memory or disk gets one line, and a killed command leaves nothing for long."""

import errno
import re
import resource
import subprocess
import sys
import time

import pytest
from ifc_models import one_room

from ifc2sheets.folders.replacing import updated_in_place
from ifc2sheets.folders.scratch import scratch_folder, working_folder
from ifc2sheets.runtime import progress

HOLD = """
import pathlib, sys
from ifc2sheets.folders.scratch import scratch_folder
with scratch_folder(pathlib.Path(sys.argv[1]), "set") as folder:
    (folder / "image.png").touch()
    print(folder, flush=True)
    sys.stdin.read()
"""


def build_under(limit, gigabytes, folder):
    model, amount = one_room().write(folder / "room.ifc"), round(gigabytes * 1e9)
    command = [sys.executable, "-m", "ifc2sheets", "build", model, "-o", folder / "out"]
    return subprocess.run(
        command, capture_output=True, text=True, preexec_fn=lambda: resource.setrlimit(limit, (amount, amount))
    )


@pytest.mark.parametrize(("limit", "gigabytes"), [(resource.RLIMIT_AS, 1.0), (resource.RLIMIT_DATA, 0.3)])
def test_under_a_memory_cap_one_line_names_the_least_in_which_it_builds(tmp_path, limit, gigabytes):
    refused = build_under(limit, gigabytes, tmp_path)
    line = (
        rf"Error: Not enough memory: this build needs at least (\S+) GB, and this process may use {gigabytes}0 GB\..*\n"
    )
    least = float(re.fullmatch(line, refused.stderr)[1])
    assert refused.returncode == build_under(limit, least - 0.01, tmp_path).returncode == 1
    assert [path.name for path in tmp_path.iterdir()] == ["room.ifc"]
    assert build_under(limit, least, tmp_path).returncode == 0


@pytest.mark.parametrize("writing", [working_folder, lambda path: updated_in_place(path, "corpus")])
def test_a_full_disk_is_named(tmp_path, writing):
    with pytest.raises(OSError) as caught, writing(tmp_path / "out") as folder:
        folder = folder or tmp_path / "out"
        (folder / "image.png").symlink_to("/dev/full")
        (folder / "image.png").write_bytes(b"pixels")
    assert (caught.value.filename, caught.value.strerror) == (str(tmp_path / "out"), "No space left on device")


def test_a_copy_onto_a_full_disk_does_not_blame_its_source(tmp_path):
    with pytest.raises(OSError) as caught, working_folder(tmp_path / "out") as folder:
        raise OSError(errno.ENOSPC, "No space left on device", "set/image.png", None, str(folder / "image.png"))
    assert caught.value.filename == str(tmp_path / "out")


def test_a_partial_folder_stays_while_its_owner_lives_and_goes_with_the_next_command_after(tmp_path):
    with subprocess.Popen([sys.executable, "-c", HOLD, tmp_path], stdin=-1, stdout=-1, text=True) as owner:
        partial = tmp_path / owner.stdout.readline().strip()
        with scratch_folder(tmp_path, "set"):
            assert (partial / "image.png").exists()
        owner.kill()
    (tmp_path / ".notes.partial").mkdir()  # not ours, for it has no lock
    with scratch_folder(tmp_path, "another"):
        pass
    assert [path.name for path in tmp_path.iterdir()] == [".notes.partial"]


def test_a_log_repeats_the_step_while_nothing_else_is_reported(monkeypatch, capfd):
    monkeypatch.setattr(progress, "LOG_EVERY_S", 0.01)
    printed = ""
    with progress.on_screen() as report:
        report("Drawing", 0, 11)
        for _ in range(3000):
            if (printed := printed + capfd.readouterr().err).count("\n") > 2:
                break
            time.sleep(0.01)
    assert printed.startswith("Drawing: 0/11\nDrawing: 0/11 (")

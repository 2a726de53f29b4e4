"""Compiled kernels are kept on disk, run without Numba, and never outlive the source that they were compiled from."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

import ifc2sheets
from ifc2sheets.projection.kernels import helper, kernel

KERNEL = """
from .kernels import kernel
from .tolerances import HAIR

@kernel
def hair():
    return HAIR
"""
SCRIPT = "import sys; from ifc2sheets.projection.probe import hair; print(hair(), 'numba' in sys.modules)"


@pytest.fixture
def package(tmp_path):
    source = Path(ifc2sheets.__file__).parent
    copy = shutil.copytree(source, tmp_path / "ifc2sheets", ignore=shutil.ignore_patterns("__pycache__"))
    (copy / "projection" / "probe.py").write_text(KERNEL)
    return copy


def value_and_whether_compiled(package, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"} | variables
    command = [sys.executable, "-B", "-c", SCRIPT]
    return subprocess.check_output(command, cwd=package.parent, env=environment, text=True).strip()


def test_editing_a_tolerance_compiles_the_kernels_again(package):
    assert [value_and_whether_compiled(package) for _ in range(2)] == ["0.003 True", "0.003 False"]
    tolerances = package / "projection" / "tolerances.py"
    tolerances.write_text(tolerances.read_text().replace("HAIR = 0.003", "HAIR = 0.004"))
    assert value_and_whether_compiled(package) == "0.004 True"


def test_machine_code_that_was_cut_short_is_compiled_again(package):
    value_and_whether_compiled(package)
    (kept,) = package.rglob("*.kernel")
    kept.write_bytes(kept.read_bytes()[:-100])
    assert [value_and_whether_compiled(package) for _ in range(2)] == ["0.003 True", "0.003 False"]


def test_an_install_that_cannot_be_written_keeps_its_kernels_in_the_home_folder(package, tmp_path):
    (package / "projection" / "__pycache__").touch()
    home = {"HOME": str(tmp_path / "home"), "XDG_CACHE_HOME": ""}
    assert [value_and_whether_compiled(package, **home) for _ in range(2)] == ["0.003 True", "0.003 False"]
    assert len(list((tmp_path / "home").rglob("*.kernel"))) == 1


def test_code_that_calls_a_function_which_this_process_lacks_is_not_loaded(package):
    # Numba's own library has this function, and LLVM ends a process in which it cannot find a function.
    (package / "projection" / "probe.py").write_text(
        "import math\nfrom .kernels import kernel\n"
        "@kernel\ndef doubled(number):\n    return math.ldexp(number, 1)\n"
        "def hair():\n    return doubled(0.25)\n"
    )
    assert [value_and_whether_compiled(package) for _ in range(2)] == ["0.5 True", "0.5 True"]


class Weights(NamedTuple):
    by_column: np.ndarray
    shift: tuple[float, float]
    is_negated: bool


@helper
def _weighted(table, row, column, weights):
    return table[row, column] * weights.by_column[column] + weights.shift[0] - weights.shift[1]


@kernel
def _total(table, weights, first_row):
    total = 0.0
    for row in range(first_row, table.shape[0]):
        for column in range(table.shape[1]):
            total += _weighted(table, row, column, weights)
    return -total if weights.is_negated else total, table.size


@pytest.mark.parametrize(
    "arranged",
    [np.array, np.asfortranarray, lambda table: table[::-2, ::-1], np.float32, lambda table: table[:0]],
    ids=["rows", "columns", "strided", "single precision", "empty"],
)
def test_a_kernel_gives_what_its_python_gives(arranged, tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    table = arranged(np.arange(15.0).reshape(5, 3))
    for arguments in (
        (table, Weights(np.array([1, 10, 100]), (0.5, 0.25), False), 1),
        (table, Weights(np.array([3, 2, 1]), (np.float64(2), 0.0), np.True_), np.int64(0)),
    ):
        assert _total(*arguments) == _total.__wrapped__(*arguments)


def test_a_kernel_refuses_what_it_cannot_be_passed():
    with pytest.raises(TypeError, match="cannot take a list"):
        _total([[1.0]], None, 0)


def test_an_error_in_a_kernel_is_raised(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    count_in_steps = kernel(lambda step: len(range(0, 6, step)))
    assert count_in_steps(2) == 3
    with pytest.raises(RuntimeError, match="raised an error"):
        count_in_steps(0)

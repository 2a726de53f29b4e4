"""The kernels that are loaded ahead, or compiled by a helper, are those that a build then uses."""

import subprocess
import sys
from contextlib import nullcontext
from dataclasses import astuple
from pathlib import Path

import numpy as np

from ifc2sheets.gni.building import warming
from ifc2sheets.projection.kernels import COMPILING_ALWAYS, COMPILING_ONCE
from ifc2sheets.projection.mesh import Part
from ifc2sheets.projection.welding import weld

HOUSE = Path(__file__).parents[3] / "examples" / "house.ifc"
SIGNATURES_AFTER_A_BUILD = """
import sys
from ifc2sheets.gni.builder import build
from ifc2sheets.gni.building import warming
warming.use_last_kernels()
build(*sys.argv[1:])
modules = [module for name, module in list(sys.modules.items()) if name.startswith("ifc2sheets.projection.")]
print({len(each.signatures) for module in modules for each in vars(module).values() if hasattr(each, "py_func")})
"""


def test_the_written_triangle_is_a_welded_one():
    welded = weld([Part(warming.TRIANGLE.vertices, warming.TRIANGLE.faces)])
    for written, made in zip(astuple(warming.TRIANGLE), astuple(welded), strict=True):
        np.testing.assert_array_equal(written, made, strict=True)


def test_no_kernel_is_compiled_for_two_sets_of_types(tmp_path):
    command = [sys.executable, "-c", SIGNATURES_AFTER_A_BUILD, HOUSE, tmp_path / "built"]
    assert subprocess.check_output(command, text=True).strip() == "{0, 1}"  # only dense models need one of them


def test_a_helper_shares_only_the_compiling_that_can_be_kept(monkeypatch):
    def steps(message, threads):
        done = []
        monkeypatch.setenv("IFC2SHEETS_THREADS", threads)
        monkeypatch.setattr(warming, "when_compiling", lambda notify: nullcontext(message and notify(message)))
        for name in ("start_helpers", "use_all_kernels", "use_last_kernels"):
            monkeypatch.setattr(warming, name, lambda *_, name=name: done.append(name))
        warming.load_kernels(1000)
        return done

    assert steps(COMPILING_ONCE, "2") == ["start_helpers", "use_last_kernels"]
    assert steps(COMPILING_ONCE, "1") == steps(COMPILING_ALWAYS, "2") == steps(None, "2") == ["use_all_kernels"]

"""From a file that is being read to its contents and the mesh of each product."""

from dataclasses import replace

from ...runtime.progress import Progress
from ..contents import FileContents
from ..intake.damage import find_damage, judge_links, shapes_beyond, survey_links
from ..intake.sources import IfcSource
from .assembly import ProductMesh, assemble
from .constructed import add_constructed
from .items import mesh_items
from .sizes import boxes_of, check_unit, check_unit_early, leave_out_strays
from .tested import TESTED_CLASSES


def read_file(
    source: IfcSource, progress: Progress, coloured: bool = False, uncut: bool = False
) -> tuple[FileContents, dict[int, ProductMesh]]:
    """Return what a file holds, and its meshes in world metres.

    With `coloured`, each face has its colour. With `uncut`, no opening is cut out of them.
    """
    progress(f"Reading {source.path.name}", 0, 0)
    # The survey fills the wait for the worker, unless the two would need much memory at once.
    survey = None if source.takes_turns else survey_links(source.prepared)
    contents, first_meshes = source.first_pass()
    if survey is None or contents.syntax_warnings:  # the first pass blanks the lines that cannot be parsed
        survey = survey_links(source.prepared)
    roles, rules = judge_links(source, contents.schema, survey)
    damage, damage_warnings = find_damage(source.path.name, survey, roles, rules)
    untested = shapes_beyond(TESTED_CLASSES, survey, roles)
    del survey
    if damage.faults or damage.doubts:  # few files have any, so the first pass does not wait for the check
        # The first pass blanked the lines that cannot be parsed, so only it knows of them.
        contents = replace(
            source.describe(damage), unreadable=contents.unreadable, syntax_warnings=contents.syntax_warnings
        )
    contents.warnings[:0] = source.warnings + contents.syntax_warnings + damage_warnings
    check_unit_early(str(source.path), contents, first_meshes)
    items = mesh_items(source, contents, first_meshes, untested)
    add_constructed(source, contents, items)
    products = {step: replace(each, voids=[]) for step, each in contents.products.items()} if uncut else None
    meshes = assemble(source, replace(contents, products=products) if products else contents, items, coloured, progress)
    contents.bodies, contents.solids = [], {}  # they are large, and no longer needed
    if not source.skipped:  # only the whole file tells which sizes are usual
        boxes = boxes_of(meshes)
        check_unit(str(source.path), contents, boxes)
        leave_out_strays(contents, meshes, boxes)
    return contents, meshes

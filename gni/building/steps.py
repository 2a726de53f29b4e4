"""The steps of a build, in their order: read the model, plan the views, draw them, and write the records."""

from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ifc2sheets import records
from ifc2sheets.folders.replacing import check_replaceable, staged
from ifc2sheets.model.intake.sources import IfcSource
from ifc2sheets.model.load import load
from ifc2sheets.model.model import Model
from ifc2sheets.model.names import sheet_title
from ifc2sheets.projection.kernels import when_compiling
from ifc2sheets.prose import printable
from ifc2sheets.records.building import finish_building, write_targets
from ifc2sheets.records.corrections import APPLIED, Corrections, find_corrections, write_corrections
from ifc2sheets.records.coverage import measure_coverage
from ifc2sheets.records.lock import sha256
from ifc2sheets.records.schema import Measures, Siblings
from ifc2sheets.runtime.crew import Crew
from ifc2sheets.runtime.progress import Progress
from ifc2sheets.runtime.workers import worker_count
from ifc2sheets.sheets.details.extra_sheets import ExtraSheets, plan_extras
from ifc2sheets.sheets.layout.binding import cover_page, drawing_pages, schedule_pages
from ifc2sheets.sheets.layout.logo import trace_logo
from ifc2sheets.sheets.layout.perspective import cover_perspective
from ifc2sheets.sheets.layout.title_block import ProjectDetails
from ifc2sheets.sheets.style_files import load_style, record_random_style
from ifc2sheets.sheets.writers.pdf_set import write_pdf

from .drawings import DrawingSet, FinishedDrawing
from .framing import at_largest_scale, frame_views
from .helpers import HELPER_PRELOAD, helper_count, start_helpers_early
from .measures import measure
from .options import BuildOptions
from .view_lines import section_spans
from .views import choose_views, stepped_sections
from .warming import load_kernels

TERMS = ("url", "licence", "attribution", "redistributable")  # the options that are recorded with the source
PIXELS_AT_ONCE = 400_000_000  # about 16 bytes each, over all threads
FACES_AT_ONCE = 24_000_000  # a view copies only the faces that it cuts or may show, at about 100 bytes each


class DrawnBuilding(NamedTuple):
    """A building whose drawings are written."""

    drawing_set: DrawingSet
    finished: list[FinishedDrawing]  # in the order of its views
    building: records.Building

    @property
    def targets(self) -> list[records.Target]:
        return [target for drawing in self.finished for target in drawing.targets]


def build_from_sources(
    sources: list[IfcSource],
    destination: Path,
    options: BuildOptions,
    progress: Progress,
    make_siblings: Callable[[DrawnBuilding, list[Path], Corrections, Progress], Siblings] | None = None,
) -> records.BuildingFolder:
    """Build from files that are already being read."""
    check_replaceable(destination, "building")
    with when_compiling(lambda message: progress(message, 0, 0)):
        source = source_record([each.path for each in sources], options)
        building_id = options.building_id or printable(sources[0].path.stem)
        corrections = find_corrections([each.path for each in sources], destination, building_id, options.corrections)
        file_bytes = sum(each.size for each in sources)
        load_kernels(file_bytes)  # meanwhile the worker reads on
        when_meshed = partial(start_helpers_early, file_bytes)
        model = load(sources, options.building, progress, options.renders, corrections, when_meshed)
        with staged(destination, "building") as folder:
            write_corrections(folder / APPLIED, corrections)
            drawing_set = _plan_drawings(building_id, model, source, options, folder)
            helpers = helper_count(file_bytes, len(model.scene.mesh.faces))
            drawn = draw_building(drawing_set, source, progress, helpers)
            if options.renders:
                from .pictures import write_renders

                drawn.building.pictures = write_renders(model, folder, progress)
            if make_siblings:
                drawn.building.siblings = make_siblings(drawn, [each.path for each in sources], corrections, progress)
            finish_building(folder, drawn.building)
    return records.BuildingFolder(destination, drawn.building, drawn.targets)


def draw_building(
    drawing_set: DrawingSet, source: records.Source, progress: Progress, helpers: int = 0
) -> DrawnBuilding:
    """Write a building's drawings and targets, and return its record, which is not yet written."""
    finished, measures = _draw(drawing_set, progress, helpers)
    drawn = DrawnBuilding(drawing_set, finished, _building_record(drawing_set, source, finished, measures))
    drawn.building.coverage = measure_coverage(drawn.building, drawn.targets)
    return drawn


def source_record(paths: list[Path], options: BuildOptions) -> records.Source:
    """Return the record of a building's files and their terms of use."""
    files = [records.SourceFile(name=printable(path.name), sha256=sha256(path)) for path in paths]
    terms = {name: getattr(options, name) for name in TERMS}
    if options.redistributable is None and all(map(_is_marked_redistributable, paths)):
        terms["redistributable"] = True
    return records.Source(kind="ifc", files=files, **terms)


def _is_marked_redistributable(path: Path) -> bool:
    """Tell whether a file's header says so, as that of a generated building does."""
    with path.open("rb") as file:
        return b"'Redistributable [yes]'" in file.read(1024).partition(b"FILE_NAME")[0]


def _plan_drawings(
    building_id: str, model: Model, source: records.Source, options: BuildOptions, folder: Path
) -> DrawingSet:
    """Choose the views, their scale and their paper."""
    imperial = model.imperial if options.units == "auto" else options.units == "imperial"
    model = at_largest_scale(model, imperial)
    views, plan = frame_views(model, choose_views(model, options, imperial), options, imperial)
    spans, style = section_spans(model, views), load_style(options.style, building_id)
    style = replace(style, words=replace(style.words, own_names=model.own_names))
    details = ProjectDetails(
        title=options.title or sheet_title(model.name, printable(building_id)),
        files=", ".join(file.name for file in source.files),
        terms=printable(". ".join(filter(None, (options.attribution, options.licence)))),
        client=options.client or "",
        author=options.author or "",
        date=options.date or "",
        revision=options.revision or "",
        address=options.address or "",
        revision_notes=options.revision_notes,
        logo=trace_logo(Path(options.logo)) if options.logo and options.sheets else None,
        words=style.words,
    )
    record_random_style(folder, style)
    stepped = stepped_sections(model, options, views)
    extras = plan_extras(model, views, stepped, plan, style.words) if options.sheets else ExtraSheets()
    return DrawingSet(building_id, model, options, views, spans, plan, details, folder.absolute(), style, extras)


def _draw(drawing_set: DrawingSet, progress: Progress, helpers: int) -> tuple[list[FinishedDrawing], Measures]:
    """Write every drawing's files and targets, and the PDF of them all. Meanwhile, measure the building."""
    views, folder = drawing_set.views, drawing_set.folder
    model, plan, details, style = drawing_set.model, drawing_set.plan, drawing_set.details, drawing_set.style
    has_sheets = drawing_set.options.sheets
    for name in ("images", "masks", "lines", *["sheets"] * has_sheets, *["depths"] * drawing_set.options.depth):
        (folder / name).mkdir()
    # The views that cut the building take longest. With those first, all cores end at about the same time.
    slowest_first = sorted(views, key=lambda view: view.level is None and view.kind != "section")
    pixels, faces = max(view.camera.width * view.camera.height for view in views), len(model.scene.mesh.faces)
    progress("Drawing", 0, len(views))
    hands = worker_count(min(PIXELS_AT_ONCE // pixels, FACES_AT_ONCE // (faces + 1)))
    crew = Crew(hands, min(helpers, hands - 1), HELPER_PRELOAD)
    if has_sheets:
        perspective = crew.submit(cover_perspective, model, style)  # a large model's slowest job
        schedules = crew.submit(schedule_pages, model, plan.paper, details, style, views)
    drawings = {view.drawing_id: crew.submit(drawing_set.make, view) for view in slowest_first}
    measures = crew.submit(measure, model)
    crew.work(lambda: progress("Drawing", sum(drawing.done() for drawing in drawings.values()), len(views)))
    finished = [drawings[view.drawing_id].result() for view in views]
    write_targets(folder, (target for drawing in finished for target in drawing.targets))
    if has_sheets:
        in_set = [drawing.in_set for drawing in finished if drawing.in_set]
        pages = drawing_pages(plan, details, in_set, bool(schedules.result())) | schedules.result()
        pages |= drawing_set.extra_pages(finished)
        cover = cover_page(model, plan.paper, details, in_set, pages, perspective.result())
        write_pdf(folder / "sheets.pdf", [cover, *pages.values()], plan.paper.size, details.title, details.author)
    return finished, measures.result()


def _building_record(
    drawing_set: DrawingSet, source: records.Source, finished: list[FinishedDrawing], measures: Measures
) -> records.Building:
    model = drawing_set.model
    settings = {name: value for name, value in asdict(drawing_set.options).items() if name not in TERMS}
    del settings["sheets"]  # the records are the same with them and without
    del settings["corrections"]  # the folder holds a copy of them
    settings["style"] = drawing_set.style.name  # not the path of a user's file
    settings["logo"] = settings["logo"] and printable(Path(settings["logo"]).name)
    storeys = [  # adding 0 turns -0.0 into 0.0
        records.Storey(
            name=level.name, elevation=round(level.z + model.frame.origin[2], 4) + 0, inferred=level.inferred
        )
        for level in model.levels
    ]
    return records.Building(
        building_id=drawing_set.building_id,
        name=drawing_set.options.title or model.name,
        source=source,
        drawings=[drawing.drawing for drawing in finished],
        components=model.drawn + model.left_out,
        rooms=model.rooms.records,
        storeys=storeys,
        world_to_frame=(model.frame.matrix()[:3] + 0).tolist(),
        measures=measures,
        units="imperial" if drawing_set.plan.paper.imperial else "metric",
        options={name: list(value) if isinstance(value, tuple) else value for name, value in settings.items()},
        withheld=model.withheld,
        warnings=model.warnings + [warning for drawing in finished for warning in drawing.warnings],
    )

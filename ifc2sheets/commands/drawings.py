"""The commands that work on published drawings and papers."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

from ifc2sheets.natural.importer import import_drawings
from ifc2sheets.natural.mistakes import AnnotationError
from ifc2sheets.natural.options import FigureOptions, ImportOptions, Origin
from ifc2sheets.natural.output.pages import PAGE_DPI, write_pages
from ifc2sheets.natural.output.proposals import write_proposals
from ifc2sheets.natural.papers.extractor import extract_figures

from ..errors import InputError
from ..prose import counted
from ..runtime.progress import on_screen, print_warnings

if TYPE_CHECKING:
    from ..records import BuildingFolder

PATH = click.Path(path_type=Path)


@click.command("import")
@click.argument("drawings", type=PATH, metavar="DRAWINGS.pdf")
@click.argument("annotations", nargs=-1, type=PATH, metavar="[ANNOTATIONS]...")
@click.option("-o", "--output", type=PATH, help="The folder to write.  [default: out/<drawings' name>]")
@click.option("--building-id", help="The building's id in the records.  [default: the drawings' name]")
@click.option(
    "--origin",
    type=click.Choice(get_args(Origin), case_sensitive=False),
    help="Who drew the shapes: people or a model. Unchanged proposals stay `proposed`.  [default: manual]",
)
@click.option(
    "--hide-layer",
    "hide_layers",
    multiple=True,
    metavar="NAME",
    help="Also write an image of each drawing without this PDF layer. A * stands for any letters. Can be repeated.",
)
@click.option(
    "--dpi", type=int, help="The resolution at which a PDF is rendered.  [default: 150, or more to reach 2,000 pixels]"
)
@click.option(
    "--exterior", multiple=True, type=PATH, help="A photograph of the outside, or a folder of them. Can be repeated."
)
@click.option(
    "--interior", multiple=True, type=PATH, help="A photograph of the inside, or a folder of them. Can be repeated."
)
@click.option(
    "--auto-blank/--no-auto-blank",
    default=None,
    help="Take out the titles, marks and tags that can tell an answer. If they stay, no question is made that they "
    "could answer.  [default: take them out]",
)
@click.option(
    "--checked-by-eye",
    is_flag=True,
    default=None,
    help="State that scans and drawings with outlined letters show no title, mark or tag outside your blanks.",
)
@click.option("--url", help="Where the drawings come from, for the records.")
@click.option("--licence", help="The drawings' licence, for the records.")
@click.option("--attribution", help="Who made the drawings, for the records.")
@click.option("--redistributable/--not-redistributable", default=None, help="Whether the drawings may be shared.")
def import_(drawings: Path, annotations: tuple[Path, ...], output: Path | None, **settings: Any) -> None:
    """Make a building folder from annotated drawings.

    The drawings are a PDF, or a folder of PNG or JPEG sheets. The annotations are the PDF's own markups unless
    files are named: a marked-up copy, LabelMe, Label Studio JSON, CVAT for images, or an earlier import's manifest.

    \b
    Labels:
      plan ground, section A, elevation south   a rectangle around each drawing
      window W1, door D3 in Hall, stair S1      a rectangle, polygon or point
      room Kitchen                              a polygon or rectangle
      cut A, facade south                       a line on a plan
      look A                                    a line from the viewer toward what is seen
      blank                                     a rectangle or polygon to paint white
    """
    try:
        with on_screen() as progress:
            folder = import_drawings(drawings, annotations, output, ImportOptions(**settings), progress=progress)
    except AnnotationError as error:
        if error.skipped:
            print_warnings([error.skipped])
        click.echo(str(error), err=True)
        raise InputError(f"{counted(len(error.mistakes), 'mistake')} in the annotations; nothing was written") from None
    print_warnings(folder.building.warnings)
    click.echo(_summary(folder))


def _summary(folder: "BuildingFolder") -> str:
    building = folder.building
    target_kinds = Counter(target.kind for target in folder.targets)
    drawing_kinds = Counter(drawing.kind for drawing in building.drawings)
    views = Counter(target.entity_id for target in folder.targets if target.kind == "element")
    in_several = sum(count > 1 for count in views.values())
    text_free = sum(drawing.image_no_text is not None for drawing in building.drawings)
    rows = {
        "Drawings": ", ".join(counted(count, kind) for kind, count in drawing_kinds.items()),
        "Without text": f"{text_free} of {len(building.drawings)}",
        "Elements": f"{len(views):,}, of which {in_several:,} in several drawings",
        "Rooms": f"{len(building.rooms):,}",
        "Lines": f"{counted(target_kinds['section_cut'], 'cut')}, {counted(target_kinds['facade'], 'facade')}",
    }
    if doubtful := sum(target.doubtful for target in folder.targets):
        rows["Doubtful"] = f"{counted(doubtful, 'target')}, which no question uses; see the warnings"
    rows |= _proposals_left_out(folder)
    if building.pictures:
        rows["Photographs"] = f"{len(building.pictures):,}"
    if building.source.redistributable is False:
        rows["Share only"] = str(folder.path / "manifest.json")
    rows["Check next"] = str(folder.path / "overlays")
    return _with_rows(f"Imported {building.building_id} into {folder.path}", rows)


def _proposals_left_out(folder: "BuildingFolder") -> dict[str, str]:
    from ..records.reviews import read_reviews

    reviews = read_reviews(folder)
    waiting = Counter(target.category or target.kind for target in folder.targets if reviews.waits(target))
    waiting["drawing"] = len(reviews.unused_drawings - reviews.rejected_drawings)
    if not waiting.total():
        return {}
    listed = ", ".join(counted(count, word.replace("_", " ")) for word, count in waiting.items() if count)
    return {
        "Left out": f"the proposals that nobody has changed or accepted: {listed}",
        "To accept them": f"ifc2sheets review {folder.path}",
    }


def _with_rows(first_line: str, rows: dict[str, str]) -> str:
    return "\n".join([first_line, *(f"  {heading:<15} {text}" for heading, text in rows.items() if text)])


@click.command()
@click.argument("drawings", type=PATH, metavar="DRAWINGS.pdf")
@click.option("-o", "--output", type=PATH, required=True, help="The folder to write.")
@click.option("--pages", "chosen", metavar="5-8,12", help="Write only these pages.")
@click.option("--dpi", default=PAGE_DPI, help="The resolution of the page images, in dots per inch.")
@click.option("--propose", is_flag=True, help="Also propose the crops, rooms, windows, doors and lines.")
@click.option(
    "--annotations",
    multiple=True,
    type=PATH,
    metavar="FILE",
    help="With --propose, start from this file, such as a Label Studio export, in place of the folder's LabelMe files. "
    "Can be repeated.",
)
@click.option("--scale", type=float, metavar="N", help="With --propose, 1:N for the drawings that state no scale.")
def pages(
    drawings: Path,
    output: Path,
    chosen: str | None,
    dpi: int,
    propose: bool,
    annotations: tuple[Path, ...],
    scale: float | None,
) -> None:
    """Write page images and lists of labels for an annotation tool.

    With --propose, correct the proposed shapes and then run the command again. It keeps your work, and pairs the
    windows and doors that it can now tie to a plan.
    """
    if (annotations or scale is not None) and not propose:
        raise click.UsageError(f"{'--annotations' if annotations else '--scale'} needs --propose")
    with on_screen() as progress:
        images = write_pages(drawings, output, chosen, dpi, progress=progress)
        proposals = write_proposals(drawings, output, annotations, scale=scale, progress=progress) if propose else None
    rows = {}
    if proposals:
        print_warnings(proposals.warnings)
        rows["Proposed"] = ", ".join(counted(count, word) for word, count in proposals.counts.items()) or "nothing new"
    rows["LabelMe"] = "open the folder with --labels labelme-labels.txt"
    rows["Label Studio"] = "paste label-studio-config.xml into the labeling interface's code"
    if proposals:
        rows["Label Studio"] += ", and import label-studio-tasks.json"
        rows["Its images"] = (
            f"start it with LOCAL_FILES_SERVING_ENABLED=true and LOCAL_FILES_DOCUMENT_ROOT={output.resolve().parent}, "
            f"and add {output.resolve()} to the project as a Local files storage, without syncing it"
        )
    else:
        rows["CVAT"] = "paste cvat-labels.json into the task's raw labels"
    rows["Then"] = f"ifc2sheets import {drawings} {output if proposals else 'ANNOTATIONS'}"
    click.echo(_with_rows(f"Wrote {counted(len(images), 'page')} to {output}", rows))


@click.command()
@click.argument("papers", nargs=-1, required=True, type=PATH, metavar="PAPER.pdf...")
@click.option("-o", "--output", type=PATH, required=True, help="The folder to write.")
@click.option("--url", help="Where the papers come from, for the records.")
@click.option("--licence", help="The licence of all the papers.  [default: what each paper states]")
@click.option("--attribution", help="The credit for all the papers.  [default: each paper's authors and title]")
@click.option("--redistributable/--not-redistributable", default=None, help="Whether the figures may be shared.")
def figures(papers: tuple[Path, ...], output: Path, **settings: Any) -> None:
    """Extract the figures of papers, with their captions.

    Each figure comes with the sentences that discuss it, from which `compose` writes questions. Name PDF files, or
    folders of them. A scan, or a paper with no figure, is named and skipped.
    """
    with on_screen() as progress:
        folder = extract_figures(papers, output, FigureOptions(**settings), progress=progress)
    print_warnings(folder.warnings)
    click.echo(f"Wrote {counted(len(folder.figures), 'figure')} of {counted(len(folder.papers), 'paper')} to {output}")
    figure_counts = Counter(figure.paper for figure in folder.figures)
    lead_counts = Counter(figure.paper for figure in folder.figures for _ in figure.leads)
    for name, paper in folder.papers.items():
        counts = f"{counted(figure_counts[name], 'figure')}, {counted(lead_counts[name], 'lead')}"
        click.echo(f"  {name}: {counts}, {paper.source.licence or 'licence unknown'}")

"""The commands that work on IFC-derived buildings."""

from pathlib import Path
from typing import Any

import click

from ifc2sheets.gni import builder
from ifc2sheets.gni.building.options import BuildOptions, parse_length
from ifc2sheets.gni.building.summary import summary

from ..runtime.progress import on_screen, print_warnings
from ..sheets.style import STYLE_NAMES

DEFAULT = BuildOptions()


def _choice(*names: str) -> click.Choice[str]:
    return click.Choice(names, case_sensitive=False)


def build_options(cut_height: str | None, **settings: Any) -> BuildOptions:
    """Return the options that were typed. A cut height that the user gives is never moved."""
    if cut_height is not None:
        settings |= {"cut_height": parse_length(cut_height), "fixed_cut": True}
    return BuildOptions(**settings)


@click.command()
@click.argument("models", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="MODEL.ifc...")
@click.option(
    "-o", "--output", type=click.Path(path_type=Path), help="The folder to write.  [default: out/<model name>]"
)
@click.option(
    "--cut-height",
    metavar="LENGTH",
    help="Cut every plan at this height above its floor.  [default: 1.2m, moved where that shows more windows]",
)
@click.option(
    "--storey",
    "storeys",
    multiple=True,
    metavar="NAME",
    help="Draw only this storey's plan. Can be given several times.",
)
@click.option(
    "--section",
    "sections",
    multiple=True,
    metavar="LINE",
    help="Add a section: x=4.5, x=4.5:left, y=3, y=3:down, or through two points, as in 0,2:10,6.5. "
    "More points, as in 0,2:5,2:5,6:10,6, give a stepped section, which only the sheets have. "
    "Lengths are measured on the plan from the walls' lower left corner. Can be given several times.",
)
@click.option(
    "--sections",
    "section_count",
    type=int,
    metavar="N",
    help="Spread this many sections through the building, to show its inner doors and windows.  [default: 2 or 3]",
)
@click.option(
    "--auto-sections/--no-auto-sections",
    default=DEFAULT.auto_sections,
    help="Whether to draw the sections that the build chooses, besides those of --section.",
)
@click.option("--building", metavar="NAME", help="Draw only the IfcBuilding that has this name or GlobalId.")
@click.option("--building-id", help="The building's id in the records.  [default: the model's name]")
@click.option(
    "--corrections",
    metavar="FILE|DIR",
    help="A TOML file that corrects categories, rooms and storeys, or a folder with an ID.corrections.toml for each "
    "building. Corrections beside the model, and those made on the review page, are used without this.",
)
@click.option(
    "--style",
    metavar="NAME|FILE",
    default=DEFAULT.style,
    help=f"How the drawings look: {', '.join(STYLE_NAMES)}, a TOML file with your own style, "
    "or random for another style in each building.",
)
@click.option(
    "--units",
    type=_choice("auto", "metric", "imperial"),
    default=DEFAULT.units,
    help="The units of lengths on the sheets. With auto, they are those of the model.",
)
@click.option(
    "--scale",
    metavar="SCALE",
    help="The scale of all drawings, such as 1:100 or 1/4in.  [default: chosen for each kind, to fill the sheets]",
)
@click.option("--plan-scale", metavar="SCALE", help="The scale of the plans alone.")
@click.option("--elevation-scale", metavar="SCALE", help="The scale of the elevations alone.")
@click.option("--section-scale", metavar="SCALE", help="The scale of the sections alone.")
@click.option(
    "--paper",
    metavar="SIZE",
    help="The paper size, such as A3, ARCH-D or A2-portrait.  [default: the one that the drawings fill best]",
)
@click.option("--title", help="The project's name on the sheets.  [default: the name in the model, or the file's]")
@click.option("--date", help="The date for the title block, in any form. Without it, the sheets have no date.")
@click.option("--revision", help="The revision for the title block, such as B.")
@click.option("--client", help="The client's name for the title block.")
@click.option("--author", help="Who issues the drawings, for the title block.")
@click.option("--address", help="The project's address, for the title block.")
@click.option("--logo", metavar="FILE", help="A PNG or JPEG picture for the title block. It is drawn in greys.")
@click.option(
    "--revision-note",
    "revision_notes",
    multiple=True,
    metavar="TEXT",
    help="A line of the list of revisions, such as 'B 2031-05-01 Stair moved'. Can be given several times.",
)
@click.option(
    "--sheets/--no-sheets",
    default=DEFAULT.sheets,
    help="Whether to write the PDF and SVG sheets. Without them a build is faster, with the same images and records.",
)
@click.option("--dxf", is_flag=True, help="Also write each drawing as a DXF file, for CAD programs.")
@click.option("--depth", is_flag=True, help="Also write each drawing's depth map, which `export` passes on.")
@click.option("--renders", is_flag=True, help="Also render perspectives, outside and in the main rooms.")
@click.option(
    "--edits",
    default=DEFAULT.edits,
    metavar="N",
    help="Also make this many siblings in edits/: copies of the model that each differ in one window or door.",
)
@click.option(
    "--mesher",
    type=_choice("auto", "ifcopenshell"),
    default=DEFAULT.mesher,
    help="The library that turns shapes into triangles. auto is much faster, and uses IfcOpenShell only where needed.",
)
@click.option(
    "--pixels-per-metre", default=DEFAULT.pixels_per_metre, help="The lowest resolution of the question images."
)
@click.option(
    "--min-fraction",
    default=DEFAULT.min_fraction,
    help="The share of an element that must be in view for it to be strict-visible, so that questions may use it.",
)
@click.option(
    "--min-length",
    default=DEFAULT.min_length,
    help="How many pixels long an element must be to be strict-visible.",
)
@click.option(
    "--min-inset",
    default=DEFAULT.min_inset,
    help="How many pixels inside an element its marked point must lie for it to be strict-visible.",
)
@click.option("--url", help="The web address that the model comes from, for the records.")
@click.option("--licence", help="The model's licence, for the records and the title block.")
@click.option("--attribution", help="Who made the model, for the records and the title block.")
@click.option("--redistributable/--not-redistributable", default=None, help="Whether the drawings may be shared.")
def build(models: tuple[Path, ...], output: Path | None, **settings: Any) -> None:
    """Draw a building from its IFC files, with ground truth.

    Several files are parts of one building, such as its architecture and its structure.
    """
    options = build_options(**settings)
    with on_screen() as progress:
        folder = builder.build(models, output, options, progress=progress)
    print_warnings(folder.building.warnings)
    click.echo(summary(folder))

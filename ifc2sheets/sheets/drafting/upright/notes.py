"""What the leader notes say: the parts and materials that an elevation sees, and the layers that a section cuts."""

from collections import defaultdict

import numpy as np
import shapely

from ....arrays import Shape, Shapes, groups
from ...display import Layer
from ...lettering import thickness_text
from ...materials import PLAIN, is_placeholder, legend_name, material_kind, material_title
from ...part_names import part_name, surface_name
from ..build_ups import UPRIGHT, BuildUp
from ..patterns.cut_faces import polygons_in
from ..patterns.surfaces import above_ground
from ..sheet_draft import SheetDraft
from .leaders import Note, write_note

MOST_NOTES = 6  # of materials
MOST_ROWS = 8  # a build-up with more layers gets no note
LEAST_SHARE = 0.02  # of the area of all materials; a smaller one is a trim, or is seen through a gap
PIECES_TRIED = 3  # of each material, the largest
HIGH_PARTS = ("Chimney", "Gutter", "Fascia", "Skylight")  # their notes never stand below the building
HIDDEN_KINDS = ("air", "framing", "insulation")
UP = np.array([0.0, 0.0, 1.0])

_Areas = dict[tuple[tuple[str, ...], bool], list[Shapes]]  # by a note's rows, and whether it is a roof's


def draw_notes(draft: SheetDraft, buried: Shape) -> None:
    """Write notes above the roof and below the ground, each with an upright leader to its material."""
    if not draft.style.shows(Layer.NOTES):
        return
    is_section, shown = draft.view.kind == "section", draft.projection.shown
    found = _cut_areas(draft) if is_section else _seen_areas(draft, buried)
    polygons = {key: polygons_in(np.concatenate(shapes)) for key, shapes in found.items()}
    areas = {key: shapely.area(pieces).sum() for key, pieces in polygons.items()}
    named = [key for key in areas if key[0] and areas[key] > LEAST_SHARE * sum(areas.values())]
    openings = shapely.STRtree(draft.from_pixels(shown.region[draft.model.scene.opening[shown.component]]))
    # Slender parts come first, as their leaders have few places.
    for name, shapes in () if is_section else _seen_parts(draft, buried).items():
        pieces = polygons_in(shapes)
        largest = pieces[np.argsort(-shapely.area(pieces), kind="stable")[:PIECES_TRIED]]
        if len(largest):
            write_note(draft, Note((draft.style.words(name),), largest, name in HIGH_PARTS, True), openings)
    for rows, is_roof in sorted(named, key=lambda key: -areas[key])[:MOST_NOTES]:
        pieces = polygons[rows, is_roof]
        largest = pieces[np.argsort(-shapely.area(pieces), kind="stable")[:PIECES_TRIED]]
        write_note(draft, Note(rows, largest, is_roof, is_section), openings)


def _seen_parts(draft: SheetDraft, buried: Shape) -> dict[str, Shapes]:
    """Return, on paper, what shows above the ground of each kind of part that has a plain name."""
    shown, found = draft.projection.shown, defaultdict(list)
    for number, region in zip(shown.component.tolist(), shown.region, strict=True):
        if name := part_name(draft.model, number):
            found[name].append(region)
    return {name: above_ground(draft.from_pixels(shapely.get_parts(each)), buried) for name, each in found.items()}


def _surface_rows(draft: SheetDraft, category: str, material: str) -> tuple[str, ...]:
    """Return a roof's or a wall's plain name, and under it the model's own name of its material if that says more."""
    kind = material_kind(material)
    plain = draft.style.words(surface_name(category, "tile" if category == "roof" and kind == "brick" else kind))
    if is_placeholder(material):
        return (plain,) if category == "roof" else ()
    title = _title(draft, material)
    if plain.casefold() in title.casefold():
        return (title,)
    # One word of a known kind says the same again, and what lies within a wall is not what a facade shows.
    says_more = kind not in HIDDEN_KINDS and (kind == PLAIN or " " in title)
    return (plain, title) if says_more and title.casefold() not in plain.casefold() else (plain,)


def _title(draft: SheetDraft, material: str) -> str:
    """Return a material's name in plain words. Where the file has garbled it, its kind stands for it."""
    kind = material_kind(material)
    return draft.style.words(legend_name(kind)) if "\ufffd" in material and kind != PLAIN else material_title(material)


def _seen_areas(draft: SheetDraft, buried: Shape) -> _Areas:
    model, shown, toward_viewer = draft.model, draft.projection.shown, -draft.view.camera.axes[2]
    found: _Areas = defaultdict(list)
    chosen = model.of("wall", "roof")[shown.component]
    regions = draft.from_pixels(shown.region[chosen])
    is_low = shapely.intersects(buried, regions)
    regions[is_low] = shapely.difference(regions[is_low], buried)
    for row, number in enumerate(shown.component[chosen].tolist()):
        is_roof = model.category[number] == "roof"
        parts = range(*np.searchsorted(model.scene.owner, (number, number + 1)))
        name, *others = {
            draft.build_ups[part].finish_toward(UP if is_roof else toward_viewer, UPRIGHT) for part in parts
        }
        # Of several materials, the region alone does not tell which one a leader would end on.
        is_gutter = part_name(model, number) is not None
        rows = () if is_gutter else _surface_rows(draft, str(model.category[number]), "" if others else name)
        found[rows, is_roof].append(regions[row : row + 1])
    return found


def _cut_areas(draft: SheetDraft) -> _Areas:
    model, caps = draft.model, draft.projection.caps
    found: _Areas = defaultdict(list)
    chosen = model.of("wall", "roof", "slab", "footing")[draft.projection.cap_owner]
    polygons = draft.scaled(caps.polygons[chosen])
    for part, faces in groups(caps.part[chosen]):
        is_roof = model.category[model.scene.owner[part]] == "roof"
        found[_layer_rows(draft, draft.build_ups[part]), is_roof].append(polygons[faces])
    return found


def _layer_rows(draft: SheetDraft, build_up: BuildUp) -> tuple[str, ...]:
    """Return a row for each layer, from the top down, or none where the model names no material."""
    if not build_up.layers:
        return () if is_placeholder(build_up.core) else (_title(draft, build_up.core),)
    if len(build_up.layers) > MOST_ROWS or all(map(is_placeholder, build_up.layers)):
        return ()
    rows = tuple(
        draft.style.words("Unnamed") if is_placeholder(name) else _title(draft, name) for name in build_up.layers
    )
    if build_up.thicknesses:
        rows = tuple(
            f"{thickness_text(size, draft.paper.imperial)} {row}"
            for size, row in zip(build_up.thicknesses, rows, strict=True)
        )
    return rows[::-1] if build_up.normal[2] > UPRIGHT else rows

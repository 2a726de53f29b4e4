"""The wall section: one outer wall of a section from its foot to its roof, at 1:20, with its layers named."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import shapely

from ...arrays import Shapes
from ...model.categories import INFILLS, WALLS
from ...model.heights import SAME_HEIGHT, NamedHeight
from ...model.model import Model
from ...projection.strokes import Role
from ...rectangles import Rectangle
from ..cropping import cropped, moved
from ..display import DisplayList, Layer, PlacedSymbol, Text
from ..drafting.dimensions.levels import FINISHED, MARK_WIDTH, level_mark, level_name
from ..drafting.dimensions.strings import LIFT, draw_string
from ..drafting.linework import draw_building
from ..drafting.patterns.cut_faces import draw_cut_faces
from ..drafting.sheet_draft import SheetDraft
from ..drafting.upright.earth import NO_EARTH, Earth, draw_earth, find_earth
from ..layout.view_title import VIEW_TITLE_HEIGHT
from ..lettering import CAP_HEIGHT, height_text, shortened, sill_and_head, text_box, text_width
from ..paper import Paper
from ..views import PlannedView
from .extra import Detail, Regions, focused, on_paper, rooms_within, take_over
from .layer_notes import Bands, cut_pieces, draw_layer_lines, write_layer_notes
from .wall_places import BEYOND, bands_of, find_wall

SCALE = {False: 20, True: 24}  # if imperial
DARKEST, LIGHTENED = 0.5, 0.82  # tones of cut faces; on a dark one, the layers and their dots would be lost
ALWAYS_SHOWN = {Layer.CUT_PATTERNS, Layer.NOTES}  # in any style, as the layers are what it is drawn for
# Metres.
BRIDGED = 0.6  # pieces that are nearer share a break line
LEVEL_GROUND = 0.15  # where it falls more within the picture, it has no one height
PAST_WINDOW = 0.5  # these are drawn and then cropped, so that nothing seems to end at the edge
# Millimetres on paper.
MARGIN = 7.0
BREAK_GAP = 4.0
HEIGHTS_ROOM, NOTES_ROOM, LEAST_NOTES_ROOM = 56.0, 88.0, 55.0
STRING_AT, NAMES_AT = 6.0, 14.0  # outside of the window
PAST_BREAK = 2.5
ZIGZAG = np.array([(-1.2, 0), (-0.4, 1.5), (0.4, -1.5), (1.2, 0)])


@dataclass(frozen=True, kw_only=True)
class WallSection(Detail):
    """A wall that is too high for the paper is broken where nothing changes."""

    window: Rectangle
    inward: int
    bands: Bands

    def draw(self, parent: SheetDraft, rooms: Regions) -> SheetDraft:
        model, wider = parent.model, self.window.grown(PAST_WINDOW)
        is_cut = np.zeros(len(model.drawn), bool)
        is_cut[parent.projection.cap_owner] = True
        whole = focused(parent, wider, self.paper, is_cut & ~model.of("furniture", "equipment"))
        dark = {kind: each._replace(tone=LIGHTENED) for kind, each in whole.style.cut.items() if each.tone < DARKEST}
        whole.style = replace(whole.style, cut={**whole.style.cut, **dark}, hidden=whole.style.hidden - ALWAYS_SHOWN)
        earth = NO_EARTH
        with whole.optional("the ground of the wall section"):
            earth = find_earth(whole, rooms_within(rooms, wider))
        draw_earth(whole, earth)
        draw_cut_faces(whole)
        if dark:  # its tones are not those of the other drawings
            whole.content.legend.clear()
        strokes = whole.projection.strokes  # of what lies beyond the cut, only the reveals and frames belong here
        is_beyond = ~np.isin(strokes.role, (Role.CUT, Role.CUT_LIGHT)) & ~model.of(*WALLS, *INFILLS)[strokes.owner]
        draw_building(whole, is_beyond, earth.buried)
        whole.content.keep(lambda layer: layer is not Layer.BURIED)
        draw_layer_lines(whole, pieces := list(cut_pieces(whole)))

        draft, frame = replace(whole, content=DisplayList()), on_paper(self.window, self.paper)
        draft.poche = shapely.Polygon()  # the bands have moved it
        panes = whole.scaled(whole.projection.caps.polygons[model.scene.opening[whole.projection.cap_owner]])
        solid = np.concatenate([[whole.cut_structure], panes, whole.lines_on(Layer.SEEN, Layer.OUTLINE)])
        for (top, bottom), shift in zip(self.bands.spans, self.bands.shifts, strict=True):
            band = frame._replace(top=top, bottom=bottom)
            _draw_break_lines(draft, solid, band, shift)
            take_over(draft, moved(cropped(whole.content, band), 0, shift))
        self._draw_heights(draft, frame, self._grade(whole, earth))
        inner, far = (frame.right, self.box.right) if self.inward > 0 else (frame.left, self.box.left)
        write_layer_notes(draft, whole, pieces, frame, self.bands, (inner, far - self.inward * MARGIN))
        return draft

    def _draw_heights(self, draft: SheetDraft, frame: Rectangle, grade: list[NamedHeight]) -> None:
        """Name the floors, sills and heads on the outer side, and dimension between those that no break parts."""
        model, out, size = draft.model, -self.inward, draft.style.lettering.level
        edge, zero = frame.left if out < 0 else frame.right, model.levels[0].z - model.levels[0].height
        off_datum = {level_name(draft, name) for level in model.levels for name in level.off_datum}
        stops: dict[float, list[float]] = {}
        named: list[float] = []
        for name, z in (*self._heights(draft), *grade):
            shift = self.bands.shift_at(draft.y_of(z))
            if shift is None or any(abs(z - other) < SAME_HEIGHT for other in named):
                continue
            y, figure = draft.y_of(z) + shift, height_text(z - zero, draft.paper.imperial)
            figure += f" {draft.style.words(FINISHED)}" * (name in off_datum)
            room = HEIGHTS_ROOM - NAMES_AT - MARK_WIDTH - text_width(f" {figure}", size)
            words, x = f"{shortened(name, size, room)} {figure}", edge + out * (NAMES_AT + MARK_WIDTH)
            choices = (
                Text(Layer.LEVELS, words, x, at, size, "end" if out < 0 else "start")
                for at in (y - LIFT, y + LIFT + size * CAP_HEIGHT)
            )
            if text := draft.labels.write_first_free(choices):
                end, mark = text_box(text)[0 if out < 0 else 2], level_mark(draft.style.pens.note)
                draft.content.symbols.append(PlacedSymbol(Layer.LEVELS, mark, (x - out * (MARK_WIDTH / 2 + 1), y)))
                draft.content.stroke(Layer.LEVELS, draft.style.pens.note, [(end, y), (edge + out * STRING_AT, y)])
                draft.content.stroke(
                    Layer.LEVELS,
                    draft.style.pens.grid,
                    [(edge + out * STRING_AT, y), (self._face(draft, y - shift), y)],
                )
                draft.labels.take((min(end, edge), y, max(end, edge), y))
                stops.setdefault(shift, []).extend([y] * ((name, z) not in grade))
                named.append(z)
        for ys in stops.values():
            draw_string(draft, sorted(ys), 1, edge + out * STRING_AT, 0)

    def _face(self, draft: SheetDraft, y: float) -> float:
        """Return the x on paper up to which a level's line runs: just short of the first thing that is cut."""
        level = y / draft.per_metre
        line = shapely.LineString([(self.window.left, level), (self.window.right, level)])
        met = shapely.get_coordinates(shapely.intersection(draft.projection.caps.polygons, line))[:, 0]
        outermost = self.inward * np.min(self.inward * met) if len(met) else self.window.middle[0]
        return float(outermost) * draft.per_metre - self.inward

    def _grade(self, draft: SheetDraft, earth: Earth) -> list[NamedHeight]:
        """Return the height of the terrain at the picture's outer edge, if it shows there and is about level."""
        frame = on_paper(self.window, self.paper)
        points = shapely.get_coordinates(shapely.clip_by_rect(earth.line, *frame)) / draft.per_metre
        if draft.grade is None or not draft.grade.modelled or not len(points) or np.ptp(points[:, 1]) > LEVEL_GROUND:
            return []
        y = points[(points[:, 0] * self.inward).argmin(), 1]
        return [NamedHeight(draft.style.words("Grade"), float(-y - draft.view.camera.corner[1]))]

    def _heights(self, draft: SheetDraft) -> list[NamedHeight]:
        """Return the heights that matter in the window, the most important first."""
        model, words = draft.model, draft.style.words
        heights = [NamedHeight(level_name(draft, name), z) for level in model.levels for name, z in level.floors()]
        for number, faces in draft.cut_openings.items():
            opening, (left, _, right, _) = model.openings[number], shapely.total_bounds(faces)
            if (
                opening.sill is not None
                and opening.head is not None
                and self.window.left < left < right < self.window.right
            ):
                sill, head = sill_and_head(opening.sill, opening.head, draft.paper.imperial)
                heights.append(NamedHeight(words("Head"), opening.floor + head))
                heights += [NamedHeight(words("Sill"), opening.floor + sill)] * bool(model.category[number] == "window")
        caps, top = draft.projection.caps, self.window.top + BEYOND
        is_top = np.abs(shapely.bounds(caps.polygons)[:, 1] - top) < SAME_HEIGHT
        if model.of("wall")[draft.projection.cap_owner[is_top]].any():
            heights.append(NamedHeight(words("Top of wall"), float(-top - draft.view.camera.corner[1])))
        return heights + [NamedHeight(level_name(draft, name), z) for name, z in model.roof_levels]


def _draw_break_lines(draft: SheetDraft, shapes: Shapes, band: Rectangle, shift: float) -> None:
    """Draw a line with a zigzag wherever the edge of a band runs through the building."""
    for start, end in pairwise(np.array(band.outline())):
        along, edge = (end - start) / np.hypot(*(end - start)), shapely.LineString([start, end])
        pieces = shapely.get_parts(shapely.intersection(edge, shapes[shapely.intersects(edge, shapes)]))
        joined: list[list[float]] = []
        for first, last in sorted(np.sort((shapely.bounds(pieces).reshape(-1, 2, 2) - start) @ along).tolist()):
            if joined and first - joined[-1][1] < BRIDGED * draft.per_metre:
                joined[-1][1] = max(joined[-1][1], last)
            else:
                joined.append([first, last])
        for first, last in joined:
            zigzag = ZIGZAG + np.array([(first + last) / 2, 0])
            path = np.vstack([(first - PAST_BREAK, 0), zigzag, (last + PAST_BREAK, 0)])
            axes = np.array([along, np.abs(along[::-1]) * np.sign(along.sum())])
            draft.content.stroke(Layer.CUT, draft.style.pens.note, np.add(start + path @ axes, (0, shift)))


def plan_wall_section(model: Model, views: Sequence[PlannedView], paper: Paper) -> list[WallSection]:
    """Return the wall section, if there is a wall to show and the paper has room. `paper` has the sections' scale."""
    own = replace(paper, scale=SCALE[paper.imperial])
    if own.scale >= paper.scale or (place := find_wall(model, views)) is None:
        return []
    area, frame = own.drawing_area, on_paper(place.window, own)
    room = area.height - VIEW_TITLE_HEIGHT - 2 * MARGIN - 0.01
    nearest_first = sorted(model.levels, key=lambda level: abs(level.z - model.ground.assumed))
    floors = [float(-level.z - place.section.camera.corner[1]) for level in nearest_first]
    spans = bands_of(place, floors, room / own.per_metre, BREAK_GAP / own.per_metre)
    notes = min(NOTES_ROOM, area.width - frame.width - HEIGHTS_ROOM - 2 * MARGIN - 0.01)
    if not spans or notes < LEAST_NOTES_ROOM:
        return []
    bands = Bands.closed_up([(top * own.per_metre, bottom * own.per_metre) for top, bottom in spans], BREAK_GAP)
    left, right = (HEIGHTS_ROOM, notes)[:: place.inward]
    box = Rectangle(frame.left - left, frame.top, frame.right + right, frame.bottom + bands.shifts[-1]).grown(MARGIN)
    return [
        WallSection(
            drawing_id="wall-section",
            title="Wall section",
            paper=own,
            box=box,
            parent=place.section.drawing_id,
            window=place.window,
            inward=place.inward,
            bands=bands,
        )
    ]

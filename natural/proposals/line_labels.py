"""Proposing the cuts and facades that tie the views to the plans, and saying how each view then sees each plan."""

from collections import Counter, defaultdict

import numpy as np
import shapely

from ifc2sheets.arrays import Floats

from ..annotations.labels import Label
from ..interpret.fitting import right_of, spans_along
from ..interpret.view_lines import ViewLine, find_view_lines
from ..mistakes import Findings
from .reading.drawings import SheetDrawing, drawing_named
from .tying.lines import CLICK_ERROR, facade_of, find_lines, fit_pairs
from .tying.sides import choose_look, choose_sides, is_turned
from .tying.sights import Sight, sight_of
from .worksheet import Worksheet

LOOK_START, LOOK_LENGTH = 0.12, 0.06  # of its cut or facade
LINE_OF = {"section": "cut", "elevation": "facade"}


class ViewTier:
    """A person's line counts first, then a mark or a grid, and then what the drawings show."""

    def __init__(self, worksheet: Worksheet, plans: list[SheetDrawing], views: list[SheetDrawing]) -> None:
        self.worksheet, self.views = worksheet, views
        self.plans = [plan for plan in plans if plan.pixels]
        self._looks: dict[tuple[SheetDrawing, SheetDrawing], Floats] = {}

    def tie(self) -> dict[SheetDrawing, list[Sight]]:
        """Propose the missing lines, and return for each view that has some how it sees the plans."""
        drawn = {view for _, view in self._lines()}
        for plan in self.plans:
            for marked in find_lines(
                plan, [view for view in self.views if view.kind == "section" or view not in drawn], self.views
            ):
                self._add_line(plan, marked.view, marked.ends, marked.looks)
        self._add_facades()
        self._add_looks()
        sights = defaultdict(list)
        for (plan, view), line in self._lines().items():
            if line.direction is not None and view.pixels:
                looks = plan.squared(line.direction)
                cut = float(spans_along([line.mark.geometry], looks).mean()) if view.kind == "section" else None
                sights[view].append(sight_of(plan, looks, cut))
        for view, seen in sights.items():
            if view.kind == "section":
                seen += self._sights_beyond(
                    view, [plan for plan in self.plans if all(one.plan is not plan for one in seen)]
                )
            _rescale_by_names(view, seen)
        return sights

    def _sights_beyond(self, section: SheetDrawing, plans: list[SheetDrawing]) -> list[Sight]:
        """A section shows the outside of a storey that lies wholly beyond its cut, as an elevation would."""
        sights = []
        for plan in (plan for plan in plans if not plan.building.is_empty):
            mark = next((mark for mark in plan.marks if drawing_named(mark, self.views) is section), None)
            if mark and spans_along([plan.building], mark.looks)[0, 0] > mark.middle @ mark.looks:
                sights.append(sight_of(plan, mark.looks))
        return sights

    def _lines(self) -> dict[tuple[SheetDrawing, SheetDrawing], ViewLine]:
        named = {drawing.label: drawing for drawing in (*self.plans, *self.views)}
        lines = find_view_lines(self.worksheet.crops(), Findings())
        return {
            (named[line.plan.mark.label], named[line.drawing.mark.label]): line
            for line in lines
            if line.plan.mark.label in named
        }

    def _add_line(self, plan: SheetDrawing, view: SheetDrawing, ends: Floats, looks: Floats) -> None:
        if self.worksheet.add_line(Label(LINE_OF[view.kind], view.label.name), ends, plan.page, plan.box):
            self._looks[plan, view] = looks

    def _add_facades(self) -> None:
        """Give each elevation its facade on every plan, from the side that it has on one, or that it fits."""
        sides, lines = {}, self._lines()
        for (plan, view), line in lines.items():
            if view.kind == "elevation" and not plan.building.is_empty:
                ahead = spans_along([plan.building, line.mark.geometry], line.normal).mean(axis=1) @ (1, -1)
                toward = line.normal * np.sign(ahead) if line.direction is None else line.direction
                sides[view] = self._looks.setdefault((plan, view), toward)
        sides |= choose_sides(self.plans, [view for view in self.views if view.kind == "elevation"], sides)
        for plan in (plan for plan in self.plans if not plan.building.is_empty):
            missing = {view: plan.squared(looks) for view, looks in sides.items() if (plan, view) not in lines}
            if missing and not is_turned(plan, missing):
                for view, looks in missing.items():
                    self._add_line(plan, view, facade_of(plan.building, looks), looks)

    def _add_looks(self) -> None:
        """A facade takes its side from the plan's rooms where it can. A cut always needs its look."""
        lines, uses_of_name = self._lines(), Counter(view.label.key for view in self.views)
        for view in (view for view in self.views if view.kind == "section" and view.pixels):
            own = {plan: line for (plan, other), line in lines.items() if other is view}
            if own and all(line.direction is None and (plan, view) not in self._looks for plan, line in own.items()):
                cuts = {plan: shapely.get_coordinates(line.mark.geometry) for plan, line in own.items()}
                self._looks |= {(plan, view): looks for plan, looks in choose_look(view, cuts).items()}
        for (plan, view), looks in self._looks.items():
            line = lines.get((plan, view))
            if (
                line
                and line.look is None
                and (view.kind == "section" or line.direction is None or line.direction @ looks < 0)
            ):
                start = np.array(line.mark.geometry.interpolate(LOOK_START, normalized=True).coords[0])
                ends = np.array([start, start + LOOK_LENGTH * line.mark.geometry.length * looks])
                name = str(view.label) if uses_of_name[view.label.key] > 1 else view.label.name
                self.worksheet.add_line(Label("look", name), ends, plan.page, plan.box)


def _rescale_by_names(view: SheetDrawing, sights: list[Sight]) -> None:
    """Two openings with their names from a plan tell a view's scale, where nothing else does so exactly."""
    named = {opening.label.key: opening.outline.centroid.x for opening in view.openings if opening.label}
    for sight in sights:
        assert view.metre and sight.plan.metre
        shared = [opening for opening in sight.plan.openings if opening.label and opening.label.key in named]
        places = spans_along([opening.outline for opening in shared], right_of(sight.looks)).mean(axis=1)
        pairs = np.column_stack([places / sight.plan.metre, [named[one.label.key] for one in shared if one.label]])
        error = CLICK_ERROR * view.metre
        if len(pairs) > 1 and not fit_pairs(pairs, view.metre, error) and (fit := fit_pairs(pairs, None, error)):
            if not (view.is_scale_stated and sight.plan.is_scale_stated):
                view.metre = fit[0]
            return

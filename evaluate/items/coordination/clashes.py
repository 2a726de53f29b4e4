"""The pairs of a plan and a view that disagree if only one of them comes from a certain sibling."""

from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

from ..changes import changed_ids, differs, shows_its_change
from ..families.cuts import cut_line
from ..families.symmetry import can_relate
from ..framing import QuestionDesign
from ..questions import Figure, Question, T, in_turn, introduce
from ..remembering import remembered
from ..sources import OPENINGS, PlacedTarget, SourceBuilding, SourceDrawing


class Clash(NamedTuple):
    """A sibling, with the ids of a plan and of a section or an elevation that both show its change."""

    sibling: SourceBuilding
    plan_id: str
    view_id: str

    def question(
        self, family: str, asks: str, plan_of: SourceBuilding, view_of: SourceBuilding, plan_first: bool = True
    ) -> Question:
        """Return a question that shows the plan of one version of the building, and the view of another."""
        plan, view = plan_of.sheets[self.plan_id], view_of.sheets[self.view_id]
        blue_line, about_line = cut_line(plan, view)
        figures = (Figure(plan, blue_line), Figure(view))[:: 1 if plan_first else -1]
        return Question(
            family=family,
            building_id=self.sibling.parent.id,
            prompt=f"{introduce(*(figure.sheet for figure in figures))}{about_line}{asks}",
            figures=figures,
            targets=(*self.openings_in(view), *self.openings_in(plan)),
            note=self.sibling.edit.change,
            amount=self.sibling.edit.amount,
        )

    def openings_in(self, sheet: SourceDrawing) -> list[PlacedTarget]:
        """Return what is changed, as a drawing shows it. If that lacks it, it is taken from a version that has it."""
        sheets = (sheet, self.sibling.sheets[sheet.id], self.sibling.parent.sheets[sheet.id])
        names = changed_ids(self.sibling)
        return [next(each.elements[name] for each in sheets if name in each.elements) for name in names]


def _clashes(sibling: SourceBuilding) -> list[Clash]:
    plans = [plan for plan in sibling.plans if shows_its_change(sibling, plan.id)]
    views = [view for view in sibling.of("elevation", "section") if shows_its_change(sibling, view.id)]
    return list(filter(_can_be_asked, (Clash(sibling, plan.id, view.id) for plan in plans for view in views)))


def _can_be_asked(clash: Clash) -> bool:
    versions = (clash.sibling, clash.sibling.parent)
    sheets = [version.sheets[name] for version in versions for name in (clash.plan_id, clash.view_id)]
    is_allowed = all(opening.allowed for sheet in sheets for opening in clash.openings_in(sheet))
    return is_allowed and all(_are_related(each, clash) and not _seem_to_disagree(each, clash) for each in versions)


def _seem_to_disagree(version: SourceBuilding, clash: Clash) -> bool:
    """Tell whether the view has a window of this storey that the plan passes over, which would seem missing."""
    plan, view = version.sheets[clash.plan_id], version.sheets[clash.view_id]
    faced = [each for each in view.markable.values() if each.category in OPENINGS and not each.cut]
    on_plan = [each for each in faced if each.entity_id in plan.elements and plan.elements[each.entity_id].cut]
    for opening in (each for each in faced if each not in on_plan):
        component = version.components[opening.entity_id]
        is_stacked = any(abs(each.centre[0] - opening.centre[0]) < each.size[0] / 2 for each in on_plan)
        if component.storey == plan.drawing.storey and component.sill is not None and not is_stacked:
            return True
    return False


def _are_related(version: SourceBuilding, clash: Clash) -> bool:
    """Tell whether a reader knows, in one version of the building, from where the view sees the plan."""
    plan, view = version.sheets.get(clash.plan_id), version.sheets.get(clash.view_id)
    return plan is not None and view is not None and can_relate(plan, view)


class Crossing(NamedTuple):
    """A clash, and a sibling whose own change lies on the same plan but does not show in the view."""

    clash: Clash
    partner: SourceBuilding


class SiblingSupply(NamedTuple):
    """What a building's siblings offer. Each has at most one partner, in all families and for good."""

    clashes: dict[SourceBuilding, list[Clash]]
    couples: dict[tuple[SourceBuilding, SourceBuilding], tuple[list[Crossing], list[Crossing]]]


@remembered
def sibling_supply(source: SourceBuilding) -> SiblingSupply:
    """Find the siblings' clashes, and couple the siblings."""
    source.remark("drawings that disagree need more siblings, which `build --edits N` makes")
    clashes = {sibling: _clashes(sibling) for sibling in source.siblings}

    def crossings(own: SourceBuilding, other: SourceBuilding) -> list[Crossing]:
        on_one_plan = (clash for clash in clashes[own] if shows_its_change(other, clash.plan_id))
        unseen = (clash for clash in on_one_plan if not differs(other, clash.view_id))
        return [Crossing(clash, other) for clash in unseen if _are_related(other, clash)]

    possible = {both: (crossings(*both), crossings(*both[::-1])) for both in combinations(source.siblings, 2)}
    free, couples = set(source.siblings), {}
    # Where each of the two is the changed one in some view, not even the kind of change on a plan hints at an answer.
    for both in sorted(possible, key=lambda both: -sum(map(bool, possible[both]))):
        if free.issuperset(both) and any(possible[both]):
            free.difference_update(both)
            couples[both] = possible[both]
    return SiblingSupply(clashes, couples)


def claim(design: QuestionDesign, clash: Clash, partner: SourceBuilding | None = None) -> bool:
    """Claim a sibling for crossed groups or, with no partner, for questions that say that its drawings disagree.

    Each would give answers of the other away. A blue line tells where its section is cut, so that is claimed too.
    """
    view = clash.sibling.parent.sheets[clash.view_id]
    told = [view] if view.drawing.kind == "section" else []
    if partner:
        return design.partners.claim([(clash.sibling, partner)], shown=told)
    return design.partners.claim([], shown=[clash.sibling, *told])


def two_of_each_first(lists: Iterable[list[T]]) -> list[T]:
    """Join some lists. The first two of each come before all the rest, so that a small set varies in its changes."""
    whole = list(lists)
    return [*(value for each in whole for value in each[:2]), *in_turn(each[2:] for each in whole)]

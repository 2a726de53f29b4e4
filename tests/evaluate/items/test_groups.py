"""Yes-or-no items come in crossed groups, candidates have rivals, and the audit notices each kind of leak."""

import copy
import random
from collections import defaultdict
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from made_sets import entries_in_order, grouped, make

from ifc2sheets.evaluate.items.audit import checks as audit
from ifc2sheets.evaluate.items.audit.guessers import measure_baselines
from ifc2sheets.evaluate.items.audit.repeats import Repeats
from ifc2sheets.evaluate.items.entries import entries_of
from ifc2sheets.evaluate.items.families.matching import tri_view
from ifc2sheets.evaluate.items.families.points import cross_view_point
from ifc2sheets.evaluate.items.framing import QuestionDesign, Unframed
from ifc2sheets.evaluate.items.partners import Partners
from ifc2sheets.evaluate.items.sources import SourceBuilding
from ifc2sheets.runtime.progress import silent


@pytest.fixture(scope="module")
def institute(sample):
    return SourceBuilding(sample("ac20-institute-var-2"))


@pytest.mark.parametrize("suite", ["categorical", "probe"])
def test_each_image_of_a_group_is_in_one_yes_and_one_no(house_set, suite):
    item_set, rows = house_set(suite)
    rows = [(item, answer) for item, answer in rows if item.choices == ["yes", "no"]]
    for group in grouped(rows, lambda item, answer: (item.family, answer.group_id)):
        answers = defaultdict(list)
        for item, answer in group:
            for name in item.images:
                answers[(item_set.path / name).read_bytes()].append(answer.answer)
        assert len(group) == 4 and len({item.prompt for item, _ in group}) == 1
        assert all(sorted(found) == ["no", "yes"] for found in answers.values())


def test_a_thing_in_a_view_keeps_its_partner_and_one_that_is_shown_is_never_swapped():
    partners = Partners()
    assert partners.claim([("a", "b")], shown="s") and partners.claim([("b", "a")], shown="s")
    assert not partners.claim([("c", "d"), ("a", "e")]) and not partners.claim([("s", "t")])
    assert not partners.claim([("e", "f")], shown="a") and partners.claim([("c", "e")])


def test_across_families_a_true_match_recurs_as_often_as_its_false_one_and_the_audit_would_tell(institute):
    entries = entries_in_order(institute.folder, "categorical", count=600)
    family = [entry for entry in entries if entry.item.family == "element_matching"]
    assert Repeats(entries).accuracy(family) == 0.5
    other_sample = entries_in_order(institute.folder, "matching-control", count=2000, negatives="ordinary")
    as_in_first = {(figure.sheet.id): figure.sheet for entry in entries for figure in entry.question.figures}
    for entry in other_sample:  # as if a second family had chosen its partners freely
        figures = tuple(replace(f, sheet=as_in_first.get(f.sheet.id, f.sheet)) for f in entry.question.figures)
        entries.append(entry._replace(question=replace(entry.question, figures=figures)))
    assert Repeats(entries).accuracy(family) > 0.75


def test_each_of_three_drawings_can_be_the_odd_one(institute):
    odd = set()
    for _, answer, question in entries_in_order(institute.folder, "categorical", count=400):
        if question.family == "tri_view" and answer.answer == "no":
            entities = [target.entity_id for target in question.targets]
            odd |= {number for number, entity in enumerate(entities) if entities.count(entity) == 1}
    assert odd == {0, 1, 2}


def test_the_audit_refuses_a_group_that_is_not_crossed_and_sees_answers_that_come_in_turn(house):
    entries = entries_in_order(house, "matching-control")
    assert list(audit.faults(entries)) == [] and "not in a crossed group" in next(audit.faults(entries[2:]))
    assert [guess.accuracy for guess in audit.position_guesses(entries)] == [1]


def guesses(tmp_path, questions):
    entries = [entry for block in entries_of([[[question]] for question in questions], "salt") for entry in block]
    (tmp_path / "images").mkdir(exist_ok=True)
    for name in {name for entry in entries for name in entry.item.images}:
        (tmp_path / name).touch()
    return {(guess.clue, guess.part): guess for guess in measure_baselines(tmp_path, entries, silent, has_ruler=True)}


def test_the_audit_sees_a_ring_on_another_storey_in_one_image(institute, tmp_path):
    yeses = [e.question for e in entries_in_order(institute.folder, "matching-control") if e.answer.answer == "yes"]
    rng, design, questions = random.Random(0), QuestionDesign(), []
    for yes in yeses[:60]:
        other = rng.choice([other for other in yeses if other.figures[0].sheet is not yes.figures[0].sheet])
        questions += design.framed([yes, replace(yes, figures=(yes.figures[0], other.figures[1]), answer="no")])
    assert guesses(tmp_path, questions)["one image", None].accuracy > 0.75


def test_the_audit_catches_whole_drawings_and_passes_crossed_groups(institute, tmp_path, house_set):
    options = {"count": 120, "framing": "whole", "negatives": "ordinary"}
    whole, _ = make(institute.folder.path, tmp_path / "set", "matching-control", **options)
    assert audit.beats_luck(next(guess for guess in whole.about.guesses if guess.clue == "marks"))
    found = [
        guess for guess in house_set("matching-control")[0].about.guesses if guess.clue not in ("ruler", "position")
    ]
    assert {guess.clue: guess.accuracy for guess in found} == {"marks": 0.5, "one image": 0.5, "whole set": 0.5}


def test_a_point_has_three_candidates_or_more_and_aligned_ones_line_up_alike(institute):
    targets = cross_view_point(institute, random.Random(0), QuestionDesign())
    targets = [next(targets) for _ in range(60)]
    assert min(target.candidate_count for target in targets) >= 3
    assert 40 <= sum(target.question.negative == "aligned" for target in targets) <= 50
    for target in (target for target in targets if target.question.negative == "aligned"):
        (ringed, _), plan = target.question.targets, target.question.figures[-1]
        (left, _), (right, _) = ringed.sheet.wall_box
        low, high = plan.sheet.wall_box
        places = np.array([(np.array(mark.centre) - low) / (high - low) - 0.5 for mark in plan.marks])
        along = np.abs(places[:, int(abs(plan.sheet.lines[ringed.sheet.id].target.direction[0]) > 0.5)])
        assert (np.abs(along - abs((ringed.centre[0] - left) / (right - left) - 0.5)) < 0.04).sum() >= 2


def test_the_ruler_finds_many_free_points_and_the_audit_sees_a_favoured_candidate(institute, tmp_path):
    targets = cross_view_point(institute, random.Random(0), QuestionDesign())
    targets, rng = [next(targets) for _ in range(80)], random.Random(0)
    free = guesses(tmp_path, [target.free() for target in targets])
    assert free["ruler", None].accuracy > 0.25 > 0.15 > free["marks", None].accuracy

    def leftmost(target):
        places = [mark.centre[0] for mark in target.question.figures[-1].marks[-target.candidate_count :]]
        return replace(target, right_candidate=int(np.argmin(places)))

    for asked, leaks in ((targets, False), (map(leftmost, targets), True)):
        questions = [target.among_candidates(rng.randrange(target.candidate_count), rng) for target in asked]
        found = guesses(tmp_path, questions)
        assert audit.beats_luck(found["marks", None]) == audit.beats_luck(found["one image", None]) == leaks


def test_a_group_has_one_prompt_where_a_published_plan_lacks_the_cut_of_one_section(institute):
    folder = copy.deepcopy(institute.folder)
    folder.building.source.kind = "published"
    folder.targets[:] = [target for target in folder.targets if target.entity_id != "section-a"]
    groups = list(islice(tri_view(SourceBuilding(folder), random.Random(0), Unframed()), 60))
    prompts = [{question.prompt for question in group} for group in groups]
    assert {len(found) for found in prompts} == {1} and len(set().union(*prompts)) > 1

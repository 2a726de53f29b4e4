import io
import random
import shutil
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from ifc_models import Ifc, box, pose
from item_sets import read_lines, right_replies
from PIL import Image, ImageDraw

from ifc2sheets import InputError
from ifc2sheets.evaluate import Item, make_items, read_answers, reward, score
from ifc2sheets.evaluate.items.images.tones import GROUND, SKY, SUBJECT, tones_of
from ifc2sheets.evaluate.items.images.whole_pictures import WholePicture
from ifc2sheets.evaluate.items.sampling import QuestionSample
from ifc2sheets.evaluate.items.sources import read_sources
from ifc2sheets.evaluate.items.whole_buildings.archetypes import ARCHETYPES
from ifc2sheets.evaluate.items.whole_buildings.catalogue import PictureCatalogue
from ifc2sheets.evaluate.items.whole_buildings.grouping import PictureChooser
from ifc2sheets.evaluate.items.whole_buildings.likeness import clusters, describe
from ifc2sheets.evaluate.items.whole_buildings.shortcuts import measure_shortcuts
from ifc2sheets.evaluate.items.whole_buildings.suite import whole_buildings
from ifc2sheets.export import ExportOptions, export_to
from ifc2sheets.gni import BuildOptions, build
from ifc2sheets.records import read_building, verify
from ifc2sheets.records.building import write_building
from ifc2sheets.review import BuildingReview
from ifc2sheets.runtime.progress import silent


def terrace(seed, salt=None, **settings):
    """A row of four rooms, of sizes that the seed decides. `salt` gives the same building other GlobalIds."""
    rng, ifc, tag, x = random.Random(seed), Ifc(**settings), f"{seed}{salt}", 0
    depth, height = rng.uniform(4, 9), rng.uniform(2.6, 4)
    ifc.storey(f"Ground {tag}", 0)
    for k in range(4):
        end, name = x + rng.uniform(3.5, 6), f"{tag}-{k}"
        ifc.add("IfcSpace", f"Room {name}", box(x + 0.2, 0.2, 0, end, depth - 0.2, height))
        ifc.add("IfcWall", f"party {name}", box(x, 0.2, 0, x + 0.2, depth - 0.2, height))
        for side, y in enumerate((0, depth - 0.2)):
            start = x + rng.uniform(0.5, 1.5)
            window = box(start, y, rng.uniform(0.2, 1), start + rng.uniform(0.8, 1.8), y + 0.2, 2.2)
            ifc.hole(ifc.add("IfcWall", f"wall {name}-{side}", box(x, y, 0, end, y + 0.2, height)), window)
            ifc.add("IfcWindow", f"window {name}-{side}", window)
        x = end
    ifc.add("IfcWall", f"end {tag}", box(x, 0, 0, x + 0.2, depth, height))
    ifc.add("IfcSlab", f"floor {tag}", box(0, 0, -0.2, x + 0.2, depth, 0))
    ifc.add("IfcSlab", f"roof {tag}", box(0, 0, height, x + 0.2, depth, height + 0.2))
    return ifc


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    folder = tmp_path_factory.mktemp("town")
    models = {f"b{seed}": terrace(seed) for seed in range(4)}
    models["copy"] = terrace(0, "again", unit="mm", world=pose(40, 9, 0, 90))
    models["hatched"] = terrace(9)
    for name, ifc in models.items():
        options = BuildOptions(renders=True, style="hatched" if name == "hatched" else "solid")
        build(ifc.write(folder / f"{name}.ifc"), folder / name, options)
    return folder


@pytest.fixture(scope="module")
def questions(town):
    sample = QuestionSample(read_sources([town], False), 5000, "0", False)
    whole_buildings(sample)
    return [block[0][0] for block in sample.blocks]


def test_each_archetype_has_its_pictures_and_one_true_answer(questions):
    assert {question.family for question in questions} == set(ARCHETYPES) and len(ARCHETYPES) == 11
    for question in questions:
        *given, a, b, c, d = question.pictures
        choices, archetype = dict(zip("ABCD", (a, b, c, d), strict=True)), ARCHETYPES[question.family]
        of_building = {label for label, picture in choices.items() if picture.building_id == question.building_id}
        assert of_building == ({question.answer} if given else set("ABCD") - {question.answer})
        assert {picture.building_id for picture in given} <= {question.building_id}
        assert len({picture.path for picture in question.pictures}) == len(question.pictures)
        assert len({picture.kind for picture in choices.values()}) == (4 if question.family == "odd_mixed" else 1)
        for kinds, fewest, most in archetype.references:
            assert fewest <= sum(picture.kind in kinds for picture in given) <= most


def test_a_copy_is_no_distractor_and_drawings_share_one_style(questions):
    for question in questions:
        buildings = {picture.building_id for picture in question.pictures}
        assert not {"b0", "copy"} <= buildings
        drawn = {
            picture.building_id for picture in question.pictures if picture.kind in ("plan", "section", "elevation")
        }
        assert "hatched" not in drawn or drawn == {"hatched"}
    assert any("hatched" in question.other_buildings for question in questions)


def test_the_four_choices_alone_tell_nothing(questions):
    right = defaultdict(Counter)
    for question in (question for question in questions if len(question.pictures) > 4):
        choices = [picture.path for picture in question.pictures[-4:]]
        right[question.family, frozenset(choices)][choices["ABCD".index(question.answer)]] += 1
    assert right and all(list(counts.values()) == [1] * 4 for counts in right.values())


def test_each_kind_and_each_building_is_the_odd_one_as_often_as_it_is_not(questions):
    mixed = [question for question in questions if question.family == "odd_mixed"]
    kinds = Counter(question.pictures["ABCD".index(question.answer)].kind for question in mixed)
    assert len(kinds) == 4 and len(set(kinds.values())) == 1
    for family in ("odd_mixed", "odd_view"):
        asked = [question for question in questions if question.family == family]
        odd = Counter(question.other_buildings[0] for question in asked)
        assert odd == Counter(question.building_id for question in asked)


def test_each_showing_of_a_picture_has_a_look_of_its_own(questions):
    looks = [picture.look for question in questions for picture in question.pictures]
    assert len(set(looks)) == len(looks)


def tinted_town(town, folder, origin):
    """Return four buildings whose pictures have a colour and a brightness of their own."""
    for number, tint in enumerate([(250, 90, 60), (60, 70, 130), (255, 255, 255), (200, 190, 60)]):
        building = read_building(shutil.copytree(town / f"b{number}", folder / f"b{number}"))
        for picture in building.building.pictures:
            picture.origin, pixels = origin, np.array(Image.open(building.path / picture.image))
            # A render keeps the sky and ground that all renders share, which are bluer or greener than its walls.
            tinted = pixels[..., 0] >= pixels[..., 1] if origin == "render" else np.s_[:]
            pixels[tinted] = pixels[tinted] * (np.array(tint) / 255)
            Image.fromarray(pixels).save(building.path / picture.image, compress_level=1)
        write_building(building.path, building.building, building.targets)
    return read_sources([folder], False)


def colour_scores(questions, folder, show):
    """Return the audit's figures for the colour histogram, when `show` makes each picture's image."""
    folder.mkdir()
    items = []
    for number, question in enumerate(questions):
        names = [f"{number}-{place}.jpg" for place in range(len(question.pictures))]
        for name, picture in zip(names, question.pictures, strict=True):
            show(picture).save(folder / name)
        items.append(Item(item_id=str(number), family=question.family, prompt="", images=names, answer_type="text"))
    return [guess.accuracy for guess in measure_shortcuts(folder, items, questions, silent) if guess.clue == "colours"]


@pytest.mark.parametrize("origin", ["render", "photograph"])
def test_colours_tell_buildings_apart_in_their_folders_but_not_in_items(town, tmp_path, origin):
    sources = tinted_town(town, tmp_path, origin)
    whole_buildings(sample := QuestionSample(sources, 0, "0", False, families={"views_to_view": 80, "odd_view": 80}))
    questions = [block[0][0] for block in sample.blocks]
    before = colour_scores(questions, tmp_path / "before", lambda picture: picture.unpainted().small)
    after = colour_scores(questions, tmp_path / "after", lambda picture: picture.shown()[1])
    assert len(before) == 2 and min(before) > 0.7 and max(after) <= 0.4


@pytest.mark.parametrize("wall", [(225, 220, 210), (120, 150, 100), (190, 205, 225)], ids=["white", "green", "blue"])
def test_sky_and_ground_are_found_in_a_render_and_never_in_its_walls(town, wall):
    render = Image.open(town / "b1" / "pictures" / "exterior-render-1.png")
    background = render.crop((0, 0, 1, 768)).resize(render.size)
    ImageDraw.Draw(background).rectangle((300, 200, 700, 560), fill=wall, outline=tuple(np.subtract(wall, 25)))
    tones = tones_of(background, is_exterior_render=True)
    assert tones[200:561, 300:701].max() in SUBJECT
    assert np.isin(tones[:190], SKY).all() and np.isin(tones[570:], GROUND).all()


def test_distractors_are_the_most_similar_pictures_of_other_buildings(town):
    catalogue = PictureCatalogue(read_sources([town / f"b{k}" for k in range(4)], False), None, silent)
    seed = catalogue.of("b1", "exterior")[0]
    best = [
        max(catalogue.of(name, "exterior"), key=lambda picture: catalogue.vectors[picture] @ catalogue.vectors[seed])
        for name in ("b0", "b2", "b3")
    ]
    assert set(catalogue.most_similar(seed, 3, False, bool)) == set(best)


def test_the_set_is_uniform_repeatable_and_scored_by_archetype(town, tmp_path):
    items = make_items(town, tmp_path / "set", "buildings", count=44)
    assert make_items(town, tmp_path / "again", "buildings", count=44).digest == items.digest
    assert Counter(answer.answer for answer in read_answers(items).values()) == dict.fromkeys("ABCD", 11)
    images = [Image.open(items.path / name) for item in items.items for name in item.images]
    assert {(image.format, image.size, image.mode) for image in images} == {("JPEG", (1024, 768), "RGB")}
    (run,) = score(items.path, right_replies(items.path, tmp_path / "replies.jsonl"))["runs"]
    scores = run["families"].values()
    figures = {(family["n"], family["accuracy"], family["chance"], family["valid_rate"]) for family in scores}
    assert figures == {(4, 1, 0.25, 1)} and not verify(items.path)
    export_to(items.path, "chat", tmp_path / "chat", ExportOptions(test_share=1))
    assert [reward(line["messages"], line["key"]) for line in read_lines(tmp_path / "chat" / "test.jsonl")] == [1] * 44


def test_four_distinct_buildings_are_needed(town, tmp_path):
    with pytest.raises(InputError, match="four or more"):
        make_items([town / "b0", town / "b1"], tmp_path / "set", "buildings")
    made = make_items([town / name for name in ("b0", "b1", "b2", "copy")], tmp_path / "set", "buildings")
    assert set(made.about.counts) == {"odd_view", "odd_mixed"} and "b0, copy" in made.about.notes[0]


def test_what_a_reviewer_rejected_is_never_shown(town, tmp_path):
    for name, rejected in (("b0", "building"), ("b1", "elevation-south")):
        BuildingReview(shutil.copytree(town / name, tmp_path / name)).decide("reject", rejected, "a")
    catalogue = PictureCatalogue(read_sources([tmp_path], False), None, silent)
    shown = {(picture.building_id, picture.name) for picture in catalogue.vectors}
    assert {building for building, _ in shown} == {"b1"}
    assert ("b1", "elevation-north") in shown and ("b1", "elevation-south") not in shown


def test_clusters_join_near_pictures_and_start_at_their_centre():
    angles = np.radians([0, 100, 10, 20, 104, 200])
    assert clusters(np.column_stack([np.cos(angles), np.sin(angles)])) == [[2, 0, 3], [1, 4], [5]]


def test_a_picture_shows_neither_its_sheets_margins_nor_its_files_comment(tmp_path):
    pictures = []
    for name, size, left in (("a", (900, 900), 10), ("b", (2000, 700), 1200)):
        image = Image.new("RGB", size, "white")
        ImageDraw.Draw(image).rectangle((left, 50, left + 600, 350), outline="black", width=4)
        image.save(tmp_path / f"{name}.png")
        pictures.append(WholePicture(name, name, "plan", tmp_path / f"{name}.png").shown()[0])
    image.save(tmp_path / "photo.jpg", comment="Villa")
    photograph = WholePicture("c", "c", "exterior", tmp_path / "photo.jpg").shown()[0]
    assert pictures[0] == pictures[1] and b"Villa" not in photograph
    assert Image.open(io.BytesIO(photograph)).size == (1024, 768)


def test_a_pretrained_embedding_finds_views_more_like_views_than_like_plans(town):
    pytest.importorskip("transformers", reason="needs the embedding extra")
    catalogue = PictureCatalogue(read_sources([town / "b0"], False), None, silent)
    pictures = [*catalogue.of("b0", "exterior")[:2], *catalogue.of("b0", "plan")]
    view, other_view, plan = describe(pictures, "facebook/dinov2-small", silent).values()
    assert view.shape == (384,) and view @ other_view > view @ plan


def test_the_answer_is_no_nearer_to_its_references_in_detail_than_the_other_choices():
    class Catalogue(PictureCatalogue):
        """Buildings whose views differ in detail a little less than the buildings do."""

        def __init__(self, rng):
            self._details = {
                WholePicture(str(building), str(view), "exterior", Path()): rng.gauss(plainness, 0.15)
                for building, plainness in enumerate(rng.gauss(0, 0.2) for _ in range(16))
                for view in range(8)
            }
            self._by_building = {str(k): [p for p in self._details if p.building_id == str(k)] for k in range(16)}
            self._without_window = set()

        def most_diverse(self, pictures, count, rng):
            return rng.sample(pictures, count)

        def most_similar(self, picture, count, beside_drawings, fits):
            others = {other.building_id: other for other in self._details if fits(other)}
            others.pop(picture.building_id, None)
            return rng.sample(list(others.values()), min(count, len(others)))

    rng = random.Random(0)
    catalogue = Catalogue(rng)
    chooser = PictureChooser(catalogue, ARCHETYPES["views_to_view"], list(catalogue._by_building), rng)
    ranks = [catalogue.detail_ranks(*chosen) for chosen in islice(chooser.questions(), 80)]
    assert len(ranks) == 80 and np.mean(ranks, axis=0).max() < 0.29


def test_a_family_that_can_be_guessed_leaves_nothing_behind(town, tmp_path, monkeypatch):
    def leaking(folder, items, questions, progress):
        guesses = measure_shortcuts(folder, items, questions, progress)
        return [guess.model_copy(update={"accuracy": 1.1 * (guess.family == "odd_view")}) for guess in guesses]

    monkeypatch.setattr("ifc2sheets.evaluate.items.whole_buildings.shortcuts.measure_shortcuts", leaking)
    made = make_items(town, tmp_path / "set", "buildings", families={"odd_view": 4, "odd_mixed": 4})
    assert made.about.counts == {"odd_mixed": 4} and {guess.family for guess in made.about.guesses} == {"odd_mixed"}
    assert any(note.startswith("odd_view is left out") for note in made.about.notes) and not verify(made.path)
    files = {path.relative_to(made.path).as_posix() for path in made.path.glob("*/*")}
    assert files == {"contact-sheets/odd_mixed-01.jpg", *(name for item in made.items for name in item.images)}


@pytest.mark.parametrize("suite", ["categorical", "short-answer", "buildings"])
def test_buildings_that_were_put_away_give_the_same_set(town, tmp_path, monkeypatch, suite):
    held = make_items(town, tmp_path / "held", suite, count=4)
    for module in ("sources", "whole_buildings.catalogue"):
        monkeypatch.setattr(f"ifc2sheets.evaluate.items.{module}.MOST_HELD", 0)
    assert not any("folder" in vars(source) for source in read_sources([town], False))
    again = make_items(town, tmp_path / "again", suite, count=4)
    assert (again.digest, again.about) == (held.digest, held.about)

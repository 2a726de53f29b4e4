"""The finder's training pictures, which need no PyTorch, and its command."""

from itertools import islice

import numpy as np
import pytest

from ifc2sheets.natural.finder import find
from ifc2sheets.natural.finder.maps import CELL, FINE, read_maps
from ifc2sheets.runtime.progress import silent
from ifc2sheets.workflows.finder import retraining
from ifc2sheets.workflows.finder.batches import batches, painter
from ifc2sheets.workflows.finder.luck import Luck

KINDS = {"plans": "plan", "views": "elevation"}


@pytest.fixture(scope="module", params=KINDS)
def network(request):
    return request.param


@pytest.fixture(scope="module")
def paint(network):
    return painter(network, 77, 2, silent)


def test_one_seed_paints_one_picture(paint):
    first, again, other = (paint(Luck(seed)).grey for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_after_mirroring_and_cropping_the_labels_lie_on_what_is_drawn(network, paint):
    shared = either = 0
    for batch in islice(batches(paint, Luck(0), may_turn=network == "plans"), 3):
        for ink, maps, reach, weight in zip(*batch, strict=True):
            seen = read_maps((255 * (1 - ink[0])).astype(np.uint8), KINDS[network])
            shared += ((seen.opening > 0.5) & (maps[0] > 0.5)).sum()
            either += ((seen.opening > 0.5) | (maps[0] > 0.5)).sum()
            # The middle of each cell's box is a part of an opening, where the crop holds it.
            cells = np.argwhere(weight > 0)
            middles = (cells + 0.5) * CELL + (reach[weight > 0][:, [3, 2]] - reach[weight > 0][:, [1, 0]]) / 2
            middles = middles[((middles > 0) & (middles < ink.shape[1])).all(1)].astype(int) // FINE
            assert maps[0][tuple(middles.T)].all()
    assert shared > 0.6 * either > 0


def test_without_pytorch_the_command_says_what_to_install(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(retraining, "find_spec", lambda name: None)
    result = cli("train-finder", "-o", tmp_path / "weights")
    assert result.exit_code == 1 and "[training]" in result.output and not (tmp_path / "weights").exists()


def test_one_seed_trains_the_same_weights_and_they_can_be_used(cli, tmp_path):
    pytest.importorskip("torch")
    pytest.importorskip("onnx")
    for name in "ab":
        assert cli("train-finder", "--only", "views", "--steps", "2", "-o", tmp_path / name).exit_code == 0
    assert (tmp_path / "a" / "views.onnx").read_bytes() == (tmp_path / "b" / "views.onnx").read_bytes()
    assert find(np.full((70, 100), 255, np.uint8), 32, "section", weights=tmp_path / "a").walls.is_valid

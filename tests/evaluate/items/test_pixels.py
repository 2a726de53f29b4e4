import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from ifc2sheets.evaluate.items.images.painting import Painter
from ifc2sheets.evaluate.items.images.pixels import WHITE, as_png
from ifc2sheets.evaluate.items.images.scanning import as_scanned
from ifc2sheets.evaluate.recipes import ImageFrame, ImageRecipe, RingMark
from ifc2sheets.evaluate.running.shrinking import file_to_send

WIDTH, HEIGHT = 90, 150
PLACINGS = st.tuples(
    st.sampled_from([150, 170]),
    st.integers(150, 330),
    st.integers(0, 3),
    st.tuples(st.sampled_from([0, 11]), st.integers(0, 140)),
    st.integers(0, 300),
)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(PLACINGS, min_size=2, max_size=8))
def test_images_of_one_painter_each_show_their_own_drawing_and_marks(tmp_path_factory, placings):
    greys = np.random.default_rng(0).integers(0, WHITE, (HEIGHT, WIDTH), np.uint8)
    Image.fromarray(greys * 17).save(path := tmp_path_factory.getbasetemp() / "noise.png")
    painter = Painter()
    for width, height, turns, (left, top), ring_y in placings:
        frame = ImageFrame(width=width, height=height, drawing_size=(WIDTH, HEIGHT), turns=turns, offset=(left, top))
        marks = [RingMark(centre=(60, ring_y), radius=9)]
        recipe = ImageRecipe(drawing_id="d", kind="plan", rendering="text", frame=frame, marks=marks)
        pixels = np.asarray(Image.open(io.BytesIO(as_png(painter.paint(recipe, path)))))
        expected = np.pad(np.rot90(greys, turns), ((top, height), (left, width)), constant_values=WHITE)
        assert np.array_equal(pixels & WHITE, expected[:height, :width])
        assert np.array_equal(pixels > WHITE, Painter().paint(recipe, None) > WHITE)


def test_a_marked_image_is_shrunk_once_and_as_it_would_be_in_full_colour(tmp_path, monkeypatch):
    Image.linear_gradient("L").resize((400, 300)).save(drawing := tmp_path / "drawing.png")
    frame, ring = ImageFrame(width=400, height=300, drawing_size=(400, 300)), RingMark(centre=(200, 240), radius=40)
    recipe, path = ImageRecipe(drawing_id="d", kind="plan", rendering="text", frame=frame, marks=[ring]), tmp_path / "i"
    path.write_bytes(as_png(Painter().paint(recipe, drawing)))
    sent = file_to_send(path, (300, 225), "PNG")
    ours = np.asarray(Image.open(io.BytesIO(sent)).convert("RGB"), int)
    usual = np.asarray(Image.open(path).convert("RGB").resize((300, 225), Image.Resampling.LANCZOS), int)
    with monkeypatch.context() as patch:
        patch.delattr(Image, "open")
        assert np.abs(ours - usual).mean() < 2 and file_to_send(path, (300, 225), "PNG") == sent
    assert np.abs(np.argwhere(ours[..., 0] > ours[..., 1] + 50).mean(0) + 0.5 - (180, 150)).max() < 1
    path.write_bytes(as_png(Painter().paint(recipe, None)))
    assert file_to_send(path, (300, 225), "PNG") != sent


@pytest.mark.parametrize("shape", [(1, 1), (70, 300), (1300, 3100)])
def test_a_scan_blurs_each_line_in_its_own_place(shape):
    blank, (row, column) = np.full(shape, WHITE, np.uint8), (shape[0] * 9 // 10, shape[1] // 3)
    crossed = blank.copy()
    crossed[row] = crossed[:, column] = 0
    paper = as_scanned(blank)
    darker = paper.astype(int) - as_scanned(crossed)
    assert paper.max() <= WHITE and darker.min() >= 0
    for axis, place in ((1, row), (0, column)):
        profile = darker.mean(axis) - darker.mean(axis).min() * (len(darker) > 1)
        near = np.arange(max(place - 9, 0), min(place + 10, len(profile)))
        assert profile.argmax() == place and abs(np.average(near, weights=profile[near]) - place) < 0.1

import numpy as np
import pytest
import shapely

from ifc2sheets.sheets.cropping import cropped, joined, moved
from ifc2sheets.sheets.display import Arc, Dimension, DisplayList, Layer, Pen, Text

PEN = Pen(0.2)


def scribble(seed):
    random, content = np.random.default_rng(seed), DisplayList()
    for number in range(20):
        content.stroke(Layer.SEEN, PEN, random.uniform(0, 100, (4, 2)), entity=f"e{number}")
        content.fill(Layer.TONES, 0.5, random.uniform(0, 100, (3, 2)))
        content.arcs.append(Arc(Layer.SWINGS, PEN, tuple(random.uniform(20, 80, 2)), 9.0, 0.0, 1.5))
        content.texts.append(Text(Layer.ROOMS, "Hall", *random.uniform(5, 95, 2), 3.0))
    return content


def amounts(content):
    flat = content.flattened()
    length = sum(shapely.length(batch.lines).sum() for batch in flat.lines)
    return length, sum(shapely.area(fill.polygons).sum() for fill in flat.fills), len(flat.texts)


@pytest.mark.parametrize("seed", range(3))
def test_two_halves_hold_the_whole_drawing_once(seed):
    content = scribble(seed)
    left, right = cropped(content, (0, 0, 43, 100)), cropped(content, (43, 0, 100, 100))
    assert amounts(joined(left, right)) == pytest.approx(amounts(content))
    assert max(shapely.bounds(batch.lines)[:, 2].max() for batch in left.flattened().lines) <= 43
    assert all(len(batch.entities) == len(batch.lines) for batch in left.lines)
    assert 0 < len(left.arcs) + len(right.arcs) < len(content.arcs)


def test_a_dimension_is_kept_whole_or_not_at_all_and_moves_with_its_figure():
    ends = np.array([(10.0, 5.0), (30.0, 5.0)])
    figure = Text(Layer.DIMENSIONS, "1000", 20, 4, 2.5)
    content = DisplayList(dimensions=[Dimension(Layer.DIMENSIONS, PEN, PEN, ends, ends, figure)])
    assert not cropped(content, (0, 0, 25, 10))
    (kept,) = cropped(moved(content, -8, 1), (0, 0, 25, 10)).dimensions
    assert (kept.ends.tolist(), kept.figure.x, kept.figure.y) == ([[2, 6], [22, 6]], 12, 5)

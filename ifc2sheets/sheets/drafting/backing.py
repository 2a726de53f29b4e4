"""White boxes behind the texts that a line or a pattern would strike through."""

import numpy as np
import shapely

from ..display import ON_QUESTION_IMAGE, DisplayList, Layer, Text, arc_lines
from ..lettering import text_box

# These texts stand inside a symbol of their own.
IN_SYMBOLS = (Layer.NUMBERS, Layer.BUBBLES, Layer.SECTION_MARKS, Layer.ELEVATION_MARKS)


def back_crossed_texts(content: DisplayList) -> None:
    """Put a white box behind each text that lies on a line or a hatch of the question image."""
    figures = [dimension.figure for dimension in content.dimensions if dimension.figure]
    texts = [
        text for text in content.texts + figures if text.layer not in IN_SYMBOLS and not (text.backed or text.tilt)
    ]
    if not texts:
        return
    lines = [batch.lines for batch in content.lines + arc_lines(content.arcs) if batch.layer in ON_QUESTION_IMAGE]
    strings = [each.ends for each in content.dimensions if each.layer in ON_QUESTION_IMAGE]
    lines.append(shapely.linestrings(np.reshape(strings, (-1, 2, 2))))
    drawn = shapely.STRtree(np.concatenate([[], *lines, *(hatch.polygons for hatch in content.hatches)]))
    boxes = shapely.box(*np.array([text_box(text) for text in texts]).T)
    crossed = {id(texts[index]) for index in set(drawn.query(boxes, "intersects")[0].tolist())}

    def backed(text: Text) -> Text:
        return text._replace(backed=True) if id(text) in crossed else text

    content.texts[:] = map(backed, content.texts)
    content.dimensions[:] = [
        each._replace(figure=backed(each.figure)) if each.figure and id(each.figure) in crossed else each
        for each in content.dimensions
    ]

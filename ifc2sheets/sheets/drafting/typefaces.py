"""Setting a finished drawing's texts in its style's typeface."""

from ..display import DisplayList, Layer, Text
from ..lettering import is_western, text_width
from ..style import Habits

NAMES = (Layer.ROOMS, Layer.LEVELS)  # the layers that may be in capitals


def set_typeface(content: DisplayList, habits: Habits) -> None:
    """Fit each text into the room that it took in the plain typeface, so that no typeface moves or drops a label."""
    if habits.typeface == "sans" and not habits.capitals:
        return

    def restyled(text: Text) -> Text:
        has_unit = "²" in text.text
        words = text.text.upper() if habits.capitals and text.layer in NAMES and not has_unit else text.text
        if text.width or not is_western(words) or (words, habits.typeface) == (text.text, text.typeface):
            return text
        return text._replace(text=words, typeface=habits.typeface, width=text_width(text.text, text.size, text.bold))

    content.texts[:] = map(restyled, content.texts)
    content.dimensions[:] = [
        each._replace(figure=restyled(each.figure)) if each.figure else each for each in content.dimensions
    ]

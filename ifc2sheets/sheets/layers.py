"""The layers of a drawing, and which of them a question may show."""

from enum import Enum


class Layer(Enum):
    """The layers in painting order. The value is the layer's name in PDF and SVG."""

    __hash__ = object.__hash__  # Enum's own runs in Python, and every text and line is looked up by its layer

    TONES = "Surface tones"
    SHADOWS = "Shadows"
    GLASS = "Glass"
    SURFACES = "Surface patterns"
    EARTH = "Earth"
    CUT_FILL = "Cut fill"
    CUT_PATTERNS = "Cut patterns"
    GRID = "Grid lines"
    BURIED = "Below ground"
    DISTANT = "Distant lines"
    SEEN = "Seen lines"
    GLAZING = "Glazing"
    OUTLINE = "Outlines"
    CUT = "Cut lines"
    OVERHEAD = "Overhead"
    SWINGS = "Door swings"
    STAIRS = "Stair arrows"
    GROUND = "Ground line"
    LEVELS = "Levels"
    DIMENSIONS = "Dimensions"
    INTERIOR_DIMENSIONS = "Interior dimensions"
    ROOMS = "Room names"
    NUMBERS = "Door and window numbers"
    CONTOURS = "Contours"
    HINGES = "Hinge marks"
    HEIGHTS = "Heights"
    SLOPES = "Roof slopes"
    NOTES = "Material notes"
    BUBBLES = "Grid bubbles"
    SECTION_MARKS = "Section marks"
    ELEVATION_MARKS = "Elevation marks"
    MATCH_LINES = "Match lines"
    CALLOUTS = "Callouts"
    NORTH = "North arrow"
    SCALE_BAR = "Scale bar"
    TITLE = "Title block"


# Any later layer could answer a question, or tell which views belong together.
ON_QUESTION_IMAGE = list(Layer)[: list(Layer).index(Layer.NUMBERS)]

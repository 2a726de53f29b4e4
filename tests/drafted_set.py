"""A small vector drawing set as an architect would publish it, with the places of all that it shows.

The bungalow is 12 m by 8 m, at 1:100. Places on a plan are in metres from its top left corner.
"""

import itertools

import numpy as np
import pymupdf

METRE = 72 / 25.4 * 10  # points
SCALE_NOTE = "SCALE 1:100"
PAGE = 840, 595
ORIGIN = np.array([220, 160])
GROUND = 7  # metres under the origin, in a section or an elevation
WALL = 0.3
SOUTH_WINDOWS = [(1.0, 2.2), (3.0, 4.6), (8.5, 9.7)]
NORTH_WINDOWS = [(2.0, 3.2), (9.0, 11.0)]
PARTITION, DOORWAY = (5.0, 5.15), (2.0, 2.9)
SILL, HEAD, EAVES = 0.9, 2.1, 3.0
CUT = 5.0
GRID = {"A": 0.15, "B": 5.075, "C": 11.85}


def at(x, y):
    """Return a place in a drawing as points on its page."""
    return pymupdf.Point(*(ORIGIN + np.multiply((x, y), METRE)))


def area(left, top, right, bottom):
    return pymupdf.Rect(at(left, top), at(right, bottom))


def window_in_view(left, right, storey=0):
    floor = GROUND - storey * EAVES
    return area(left, floor - HEAD, right, floor - SILL)


def centred(page, middle, text, size=7):
    page.insert_text(
        middle + pymupdf.Point(-pymupdf.get_text_length(text, fontsize=size) / 2, size / 3), text, fontsize=size
    )


def wall(page, *edges):
    page.draw_rect(area(*edges), fill=(0, 0, 0), width=1.2)


def glazing(page, left, right, top):
    for y in (top, top + WALL / 2, top + WALL):
        page.draw_line(at(left, y), at(right, y), width=0.3)


def bubble(page, middle, *texts, looks=None):
    if looks:
        ahead, side = pymupdf.Point(looks) * 19, pymupdf.Point(looks[::-1]) * 17
        page.draw_polyline([middle - side, middle + ahead, middle + side], fill=(0, 0, 0), closePath=True, width=0.3)
    page.draw_circle(middle, 12, fill=(1, 1, 1), width=0.3)
    for text, rise in zip(texts, (-4, 4) if len(texts) == 2 else (0,), strict=True):
        centred(page, middle + pymupdf.Point(0, rise), text)


def sheet(document, number, title, scale=None):
    page = document.new_page(-1, *PAGE)
    page.draw_rect((15, 15, 825, 580), width=0.3)
    page.draw_line((740, 15), (740, 580), width=0.3)
    page.insert_text((755, 560), number, fontsize=20)
    page.insert_text((160, 520), title, fontsize=11)
    page.insert_text((160, 533), scale or SCALE_NOTE, fontsize=7)
    return page


def grid(page, places, bottom):
    for name, x in places.items():
        page.draw_line(at(x, -1.5) + pymupdf.Point(0, 12), at(x, bottom), width=0.2, dashes="[6 3] 0")
        bubble(page, at(x, -1.5), name)


def plan(document, has_marks=True, has_grid=True, number="A1.0", title="GROUND FLOOR PLAN"):
    page = sheet(document, number, title)
    for top, windows in ((0, NORTH_WINDOWS), (8 - WALL, SOUTH_WINDOWS)):
        for left, right in np.reshape([0, *np.ravel(windows), 12], (-1, 2)):
            wall(page, left, top, right, top + WALL)
        for left, right in windows:
            glazing(page, left, right, top)
    for left in (0, 12 - WALL):
        wall(page, left, 0, left + WALL, 8)
    wall(page, PARTITION[0], 0, PARTITION[1], DOORWAY[0])
    wall(page, PARTITION[0], DOORWAY[1], PARTITION[1], 8)
    page.draw_sector(at(PARTITION[1], DOORWAY[0]), at(PARTITION[1], DOORWAY[1]), 90, width=0.3, fullSector=False)
    centred(page, at(2.5, 4), "KITCHEN")
    centred(page, at(8.5, 4), "BEDROOM")
    if has_marks:
        for x, end in ((-2, 0), (14, 12)):
            page.draw_line(at(x, CUT), at(end, CUT), width=0.3)
            bubble(page, at(x, CUT), "1", "A3.0", looks=(0, -1))
        bubble(page, at(7, 10), "1", "A2.0", looks=(0, -1))
    if has_grid:
        grid(page, GRID, 8.5)


def elevation(document, number, title, windows, grid_places, storeys=1):
    page = sheet(document, number, title)
    eaves = GROUND - storeys * EAVES
    page.draw_rect(area(0, eaves, 12, GROUND), width=0.6)
    page.draw_polyline([at(0, eaves), at(6, eaves - 3 / storeys), at(12, eaves)], width=0.6)
    for (left, right), storey in itertools.product(windows, range(storeys)):
        page.draw_rect(window_in_view(left, right, storey), width=0.3)
    grid(page, grid_places, GROUND)


def section(document):
    page = sheet(document, "A3.0", "SECTION A")
    for left, right in ((0, WALL), PARTITION, (12 - WALL, 12)):
        wall(page, left, GROUND - EAVES, right, GROUND)
    for top in (GROUND - EAVES, GROUND):
        wall(page, 0, top, 12, top + WALL)
    for left, right in NORTH_WINDOWS:
        page.draw_rect(window_in_view(left, right), width=0.3)
    centred(page, at(4, GROUND - 1.5), "KITCHEN")
    centred(page, at(7, GROUND - 1.5), "BEDROOM")


def from_behind(windows):
    return [(12 - right, 12 - left) for left, right in windows]


def bungalow(has_marks=True, has_grid=True, north_title="NORTH ELEVATION"):
    """Return a plan, the south and the north elevation, a section and a detail. No mark names the north elevation."""
    document, places = pymupdf.open(), GRID if has_grid else {}
    plan(document, has_marks, has_grid)
    elevation(document, "A2.0", "SOUTH ELEVATION", SOUTH_WINDOWS, places)
    elevation(document, "A2.1", north_title, from_behind(NORTH_WINDOWS), {name: 12 - x for name, x in places.items()})
    section(document)
    sheet(document, "A4.0", "SECTION THROUGH THE EAVES", "SCALE 1:10").draw_rect(area(0, 0, 8, 8))
    return document

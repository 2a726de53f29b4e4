"""Each opening's place in its wall and its size, checked against what the file states."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np

from ...arrays import Floats, Words
from ...projection.mesh import area_vectors, lengths
from ...projection.project import Scene
from ...records.schema import Withheld
from ..categories import WALLS
from ..components import FoundComponent
from ..contents import Product
from ..floors.surfaces import Floors
from ..frame import BuildingFrame
from .facing import AJAR, DEEPEST_FRAME, aligned_with_hole, body_box, box_facing
from .holes import OFF_THE_WALL, OUTWARD, WIDEST_JOINT, hole_in_walls, is_reveal, leaf_plane
from .nearby import BoxedTriangles, box_around
from .opening import Opening
from .sizes import (
    FITTING_JOINT,
    SAME,
    Witnesses,
    as_meant,
    filled_place,
    is_same_size,
    named_sizes,
    sized_spans,
    sloping_size,
)

SCREENS = ("curtain_wall", "panel", "plate", "member")
BOX_FACES = 12
HOSTS_REMEMBERED = 64  # openings come in the order of their places, so neighbours share walls
BEFORE_DOOR = 0.45  # metres, which is past its wall
DEEPEST_FOOT = 0.35  # metres by which a door's hole or frame may start below the finished floor


def measure_openings(
    drawn: list[FoundComponent],
    scene: Scene,
    category: Words,
    frame: BuildingFrame,
    floors: Floors,
    hole_of: Callable[[FoundComponent], Floats | None],
) -> tuple[dict[int, Opening], list[Withheld]]:
    """Return each window, door and panel, and the sizes that are in doubt.

    `hole_of` gives the triangles of the IfcOpeningElement that a component fills.
    """
    hosts = {(each.record.file, void): k for k, each in enumerate(drawn) for void in each.product.voids}
    walls = BoxedTriangles.of_parts(scene.mesh, scene.parts_of(category == "wall"))
    screens = cache(lambda: BoxedTriangles.of_parts(scene.mesh, scene.parts_of(np.isin(category, SCREENS))))
    triangles_of = lru_cache(HOSTS_REMEMBERED)(lambda host: BoxedTriangles.as_one(drawn[host].triangles()))
    openings, withheld = {}, []
    # What is stated of one holds for others of its type and shape, of which nothing is stated.
    stated_of_type: dict[tuple[str | None, float, float], Product] = {}
    for number in sorted(np.flatnonzero(scene.opening).tolist(), key=lambda k: not drawn[k].product.stated.sizes):
        component = drawn[number]
        product, triangles = component.product, component.triangles()
        along = None if product.placement is None else frame.axes @ product.placement[:3, 0]
        width = next((size[0] for size in product.stated.sizes), 0)
        body = body_box(triangles, (along, width) if width and along is not None else None, product.category == "door")
        host = hosts.get((component.record.file, product.fills or 0))
        hole = None if host is None else hole_of(component)
        if hole is not None and not _touches(hole, triangles):
            hole = None
        if host is not None and hole is not None and drawn[host].category in WALLS and not _is_square(body, hole):
            body = aligned_with_hole(body, triangles, hole, triangles_of(host))
        if component.category == "panel":
            openings[number] = body
            continue
        if body.upright:
            opening = _in_its_wall(body, triangles, hole, walls, product)
            if hole is None and opening.hole is None and body.depth > DEEPEST_FRAME:
                opening = _turned_to_fit(triangles, (walls, screens()), product) or opening
            if opening.size is None:
                opening = _from_the_floor(opening, floors, product)
            like = product.type_name, round(body.width, 3), round(body.height, 3)
            if product.stated.sizes and opening.size:
                stated_of_type.setdefault(like, product)
            elif not product.stated.sizes and product.type_name and like in stated_of_type:
                as_its_like = _in_its_wall(body, triangles, hole, walls, stated_of_type[like])
                opening = as_its_like if as_its_like.size and not opening.ajar else opening
        else:
            assert body.size
            opening = replace(body, size=sloping_size(body.size, product.stated.sizes))
        openings[number] = opening
        if opening.size is None:
            withheld.append(_contradiction(component, opening, body))
    return dict(sorted(openings.items())), withheld


def _ways_faced(walls: BoxedTriangles, triangles: Floats) -> Floats:
    """Return the two level directions in which the most of the walls around these triangles face."""
    vectors = area_vectors(walls.near(box_around(triangles) + 2 * WIDEST_JOINT * OUTWARD)) * (1, 1, 0)
    areas = lengths(vectors)
    angles = (np.arctan2(vectors[:, 1], vectors[:, 0]) % np.pi).round(3)
    _, way = np.unique(angles, return_inverse=True)
    faces = [np.where(way == k, areas, 0).argmax() for k in np.argsort(-np.bincount(way, areas))[:2]]
    return np.array([vectors[face] / areas[face] for face in faces if areas[face]])


def _touches(hole: Floats, triangles: Floats) -> bool:
    """Tell whether a hole is where its filling is. Some files link a window to another one's hole."""
    (low, high), (own_low, own_high) = box_around(hole), box_around(triangles)
    return bool(((low < own_high + OFF_THE_WALL) & (high > own_low - OFF_THE_WALL)).all())


def _is_square(body: Opening, hole: Floats) -> bool:
    """Tell whether a body is as wide as its hole and square to it, as nearly all are."""
    local = hole.reshape(-1, 3) @ body.axes.T
    low, high = box_around(local)
    on_faces = np.minimum(local[:, 1] - low[1], high[1] - local[:, 1]) < (1 - AJAR) * body.width
    is_as_wide = abs(high[0] - low[0] - body.width) < WIDEST_JOINT
    return bool(body.upright and body.depth < min(body.width, DEEPEST_FRAME) and on_faces.all() and is_as_wide)


def _in_its_wall(
    body: Opening, triangles: Floats, declared: Floats | None, walls: BoxedTriangles, product: Product
) -> Opening:
    axes = body.axes

    def local(points: Floats) -> Floats:
        result: Floats = ((points.reshape(-1, 3) - body.centre) @ axes.T).reshape(points.shape)
        return result

    own, box = local(triangles), OUTWARD * (body.width / 2, body.depth / 2, body.height / 2)
    hole, is_deep = np.full((2, 3), np.nan), body.ajar or body.depth > DEEPEST_FRAME
    if declared is not None:
        hole = box_around(local(declared))
        if body.ajar:
            box[:, 0] = hole[:, 0]
        # A side that lies far from the body is that of a hole which several windows share.
        is_own = is_reveal((hole - (box[0] + box[1]) / 2) * OUTWARD, (box[1] - box[0]) / 2, DEEPEST_FOOT)
        hole = np.where(is_own, hole, np.nan)
        hole[:, 1] = np.nan
    clear, box_depth = hole, box[:, 1]
    has_no_trim = declared is not None and len(declared) == BOX_FACES and np.abs(hole - box)[:, ::2].max() < SAME
    if is_deep or not has_no_trim:
        plane, half = leaf_plane(own) if is_deep else 0.0, (box[1] - box[0]) @ np.abs(axes) / 2
        in_frame = (box[0] + box[1]) / 2 @ axes + body.centre + (half + 2 * WIDEST_JOINT) * OUTWARD
        measured = hole_in_walls(walls.turned(in_frame, body.centre, axes, box + WIDEST_JOINT * OUTWARD), box, plane)
        clear = np.array([np.fmax(hole[0], measured[0]), np.fmin(hole[1], measured[1])])  # a rebate narrows it
        hole, box_depth = (
            np.where(np.isnan(hole), measured, hole),
            _depth_in_wall(box[:, 1], measured[:, 1], plane, is_deep),
        )
    place = filled_place(box, hole)
    place[:, 1] = box_depth
    middle, (width, depth, height) = (place[0] + place[1]) / 2, (place[1] - place[0]).tolist()
    sizes = as_meant(product.stated.sizes, (width, height))
    if sizes:  # a name may bear out the model where an attribute has gone stale, but is no statement on its own
        sizes += [size for size in named_sizes(product.type_name or "") if is_same_size(size, (width, height))]
    across, up = sized_spans(Witnesses(own, box, hole, clear, place), sizes)
    is_unknown = np.isnan(clear)
    is_hole_known = not (is_unknown[0, 0] or is_unknown[1, 0] or is_unknown[1, 2])
    hole_width, _, hole_height = np.subtract(*np.where(is_unknown, box, clear)[::-1]).tolist()
    return replace(
        body,
        centre=body.centre + middle @ axes,
        width=width,
        depth=depth,
        height=height,
        size=(across[1] - across[0], up[1] - up[0]) if across and up else None,
        corner=np.array([(across or place[:, 0])[0] - middle[0], (up or place[:, 2])[0] - middle[2]]),
        hole=(hole_width, hole_height) if is_hole_known else None,
    )


def _from_the_floor(opening: Opening, floors: Floors, product: Product) -> Opening:
    """Return an opening with its size above the finished floor, if that is what the file states or its name gives."""
    places = opening.centre[:2] + np.outer((-1, 1), opening.across) * (opening.depth / 2 + BEFORE_DOOR)
    for floor in floors.under(places, opening.bottom + DEEPEST_FOOT).tolist():
        for size in (*product.stated.sizes, *named_sizes(product.type_name or "")):
            if floor > opening.bottom and is_same_size(size, (opening.width, opening.top - floor)):
                return replace(opening, size=size, corner=np.array([-size[0] / 2, floor - opening.centre[2]]))
    return opening


def _turned_to_fit(triangles: Floats, choices: tuple[BoxedTriangles, ...], product: Product) -> Opening | None:
    """Return a body turned as the wall is whose hole it fits. An open or revolving leaf tells nothing of that."""
    for walls in choices:
        for way in _ways_faced(walls, triangles):
            opening = _in_its_wall(box_facing(triangles.reshape(-1, 3), way), triangles, None, walls, product)
            if opening.hole:
                return replace(opening, ajar=True)
    return None


def _depth_in_wall(body: Floats, wall: Floats, plane: float, is_deep: bool) -> Floats:
    """Return the stretch across its wall that a body fills."""
    if np.isnan(wall[0]):
        return np.clip((plane - OFF_THE_WALL, plane + OFF_THE_WALL), *body) if is_deep else body
    within: Floats = body.clip(*wall)
    return wall if is_deep else within if within[1] - within[0] > FITTING_JOINT else body


def _contradiction(component: FoundComponent, opening: Opening, body: Opening) -> Withheld:
    """Say why a size is withheld. Where no hole bears out the body either, the opening itself is in doubt."""
    assert body.size
    measured = (opening.width, opening.height) if opening.upright else body.size
    stated, modelled = (
        " × ".join(f"{length:.3f}" for length in size) for size in (component.product.stated.sizes[0], measured)
    )
    reason = f"the file states {stated} m, but it is modelled as {modelled} m"
    if opening.hole is None or np.abs(np.subtract(opening.hole, measured)).max() > WIDEST_JOINT:
        component.withhold("doubtful", reason)
    return Withheld(subject=component.record.entity_id, value="size", reason=reason)

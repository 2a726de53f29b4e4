"""Choosing the drawings of a building: plans, elevations and sections, each with its camera."""

import math
import re
import string
import unicodedata
from dataclasses import replace

import numpy as np
import shapely

from ifc2sheets.arrays import Bools, Floats
from ifc2sheets.errors import InputError
from ifc2sheets.model.model import Model
from ifc2sheets.model.names import storey_title
from ifc2sheets.model.openings.gaps import cut_walls
from ifc2sheets.projection.camera import DOWNWARD, Camera, horizontal_axes
from ifc2sheets.projection.tolerances import HAIR
from ifc2sheets.sheets.lettering import length_text
from ifc2sheets.sheets.views import PlannedView

from .cut_planes import SectionPlane, clear_of_faces, place_sections
from .extra_views import MAIN_DIRECTIONS, choose_extra_views
from .options import USUAL_CUT_HEIGHT, BuildOptions, parse_section
from .plan_heights import PlanHeight, choose_plan_heights
from .spread_sections import spread_sections

STAND_OFF = 0.1  # metres from the building to the plane of an elevation or roof plan
# A plan looks deep enough for the stair going down and for lower roofs, but not for the floor below.
ABOVE_FLOOR_BELOW, BELOW_LOWEST_FLOOR = 0.25, 1.5
FLOOR_NEAR_LEVEL, WALL_TOP_ABOVE_FLOOR = 0.3, 0.05  # metres
LEAST_FLOORED_SHARE = 0.1  # of a storey's rooms; under less, the floor is missing, and not just open to below
LONGEST_SLUG = 40
COMPASS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")
SECTION_LETTERS = string.ascii_uppercase


def choose_views(model: Model, options: BuildOptions, imperial: bool) -> list[PlannedView]:
    """Return the plans, elevations and sections in the order of their sheets. Their cameras have no image yet."""
    planes = _chosen_sections(model, options.section_count) if options.auto_sections else []
    planes += [_users_section(model, text) for text in options.sections if not parse_section(text).steps]
    if len(planes) > len(SECTION_LETTERS):
        raise InputError(f"{len(planes)} sections are past the limit of {len(SECTION_LETTERS)}")
    extra = choose_extra_views(model, planes)
    courts = extra.sections if options.auto_sections else []
    return [*_plans(model, options, imperial), *_elevations(model, extra.elevations), *_sections(model, planes, courts)]


def _chosen_sections(model: Model, count: int | None) -> list[SectionPlane]:
    if count is None:
        return place_sections(model)
    if len(planes := spread_sections(model, count)) < count:
        model.warnings.append(
            f"There are {len(planes)} sections, not {count}: any other would run in a wall, or repeat one of these"
        )
    return planes


def _all_but(model: Model, *categories: str) -> Bools:
    """Return the other components; all of them, where the model has nothing else."""
    others = ~model.of(*categories)
    return others if others.any() else ~others


def _slug(name: str) -> str:
    plain = unicodedata.normalize("NFKD", name.casefold()).encode("ascii", "ignore").decode()
    return re.sub("[^a-z0-9]+", "-", re.sub(r"(?<![a-z0-9])-(?=\d)", "minus ", plain))[:LONGEST_SLUG].strip("-")


def _wanted_levels(model: Model, storeys: tuple[str, ...]) -> set[int]:
    wanted: set[int] = set()
    for storey in storeys:
        name = " ".join(storey.split()).casefold()
        found = {k for k, level in enumerate(model.levels) if name == level.name.casefold()} or {
            k for k, level in enumerate(model.levels) if name in map(str.casefold, level.storey_names)
        }
        if not found:
            names = ", ".join(level.name for level in model.levels)
            raise InputError(f"No storey with a plan is named {storey!r}; choose from: {names}")
        wanted |= found
    return wanted or set(range(len(model.levels)))


def _plans(model: Model, options: BuildOptions, imperial: bool) -> list[PlannedView]:
    wanted, built = _wanted_levels(model, options.storeys), _all_but(model, "landscape")
    fixed = options.fixed_cut or options.cut_height != USUAL_CUT_HEIGHT
    views, taken = [], {"roof"}
    for plan in choose_plan_heights(model, options.cut_height, fixed):
        level = model.levels[plan.level]
        slug = _slug(next(iter(level.storey_names[:-1]), level.name)) or f"storey-{plan.level + 1}"
        slug += f"-at-{round(plan.height * 1000)}" if plan.is_second else ""
        while slug in taken:
            slug += f"-{plan.level + 1}"
        taken.add(slug)
        if plan.level not in wanted:
            continue
        camera = _plan_camera(model, plan)
        if -camera.corner[2] > model.extent[1, 2] and options.cut_height > USUAL_CUT_HEIGHT:
            raise InputError(f"A plan {options.cut_height:g} m above {level.name} cuts nothing; lower --cut-height")
        title = f"Plan: {storey_title(level.name)}"
        if plan.height != options.cut_height:
            title += f", cut at {length_text(plan.height, imperial)}{'' if imperial else ' mm'}"
        shown = built & ~_under_missing_floor(model, plan.level)
        view = PlannedView(f"plan-{slug}", "plan", title, camera, shown, plan.level, supplementary=plan.is_second)
        views.append(replace(view, wall_cut=cut_walls(model, -camera.corner[2])))
    top = max(model.extent[1, 2], model.bounds[built, 1, 2].max(initial=0))
    return [*views, PlannedView("plan-roof", "plan", "Roof plan", Camera.at_depth(DOWNWARD, -top - STAND_OFF), built)]


def _under_missing_floor(model: Model, number: int) -> Bools:
    """Tell what an upper plan would show only because the model has no floor there, as when that is in another file."""
    level, (bottoms, tops) = model.levels[number], model.bounds[:, :, 2].T
    areas = np.ptp(model.bounds[:, :, :2], axis=1).prod(1)
    is_floor = model.of("slab", "covering", "proxy") & (np.abs(tops - level.z) < FLOOR_NEAR_LEVEL + level.drop)
    room_area = shapely.area(model.rooms.footprints[model.rooms.level == number]).sum()
    if number == 0 or areas[is_floor].sum() >= LEAST_FLOORED_SHARE * room_area:
        return np.zeros(len(areas), bool)
    floor = level.z - level.drop
    is_below: Bools = (tops < floor + WALL_TOP_ABOVE_FLOOR) & (bottoms < floor - FLOOR_NEAR_LEVEL)
    return is_below & ~model.of("stair", "ramp", "railing", "roof", "slab")


def _plan_camera(model: Model, plan: PlanHeight) -> Camera:
    level = model.levels[plan.level]
    depth = clear_of_faces(model, DOWNWARD[2], -level.z - plan.height)
    bottom = (
        model.levels[plan.level - 1].z + ABOVE_FLOOR_BELOW + HAIR if plan.level else level.z - BELOW_LOWEST_FLOOR - HAIR
    )
    return replace(Camera.at_depth(DOWNWARD, depth), far=round(-depth - min(bottom, level.z - level.drop - 0.1), 4))


def _elevations(model: Model, wings: list[Floats]) -> list[PlannedView]:
    """Return the four main elevations, clockwise from the north, and then one for each direction of view in `wings`."""
    northmost = int((MAIN_DIRECTIONS @ model.north).round(6).argmax())
    named = [(COMPASS[2 * k], -MAIN_DIRECTIONS[(northmost + k) % 4] + 0) for k in range(4)]
    views = [_elevation(model, name, f"{name.capitalize()} elevation", ahead, name[0].upper()) for name, ahead in named]
    for number, ahead in enumerate(sorted(wings, key=lambda ahead: _bearing(model, -ahead)), 1):
        point = COMPASS[round(_bearing(model, -ahead) / 45) % 8]
        view = _elevation(model, f"wing-{number}", f"Wing elevation {number}, {point} side", ahead, str(number))
        views.append(replace(view, supplementary=True))
    return views


def _bearing(model: Model, direction: Floats) -> float:
    """Return the degrees clockwise from north."""
    (north_x, north_y), (x, y) = model.north, direction
    return round(math.degrees(math.atan2(x * north_y - y * north_x, x * north_x + y * north_y)), 3) % 360


def _elevation(model: Model, name: str, title: str, ahead: Floats, letter: str) -> PlannedView:
    axes = horizontal_axes(tuple(ahead))
    site = model.scene.mesh.points(model.scene.parts_of(model.cropped))  # it stands clear of a garden wall too
    camera = Camera.at_depth(axes, (site @ axes[2]).min(initial=model.box_along(axes)[0, 2]) - STAND_OFF)
    included = _all_but(model, "furniture", "landscape")
    return PlannedView(f"elevation-{name}", "elevation", title, camera, included, letter=letter)


def _users_section(model: Model, text: str) -> SectionPlane:
    """Return the plane of a straight --section."""
    line = parse_section(text)
    return SectionPlane(np.array(line.ahead), float(_users_points(model, text)[0] @ line.ahead))


def _users_points(model: Model, text: str) -> Floats:
    """Return a point on each run of a --section, which is measured from the walls' lower left corner."""
    walls, line = model.bounds[model.of("wall")], parse_section(text)
    origin = walls[:, 0, :2].min(0) if len(walls) else np.zeros(2)
    points: Floats = origin + np.array([line.point, *line.steps])
    (first, _, near), (last, _, far) = model.box_along(axes := horizontal_axes(line.ahead))
    starts = points[1:] @ axes[0, :2]
    points = points.compress((np.append(starts, np.inf) > first) & (np.append(-np.inf, starts) < last), axis=0)
    if not all(near < depth < far for depth in points @ line.ahead):
        (left, bottom), (right, top) = model.extent[:, :2] - origin + 0
        raise InputError(
            f"{'A part of the' if line.steps else 'The'} section {text!r} misses the building, which runs "
            f"from {left:.2f} to {right:.2f} m in x, and from {bottom:.2f} to {top:.2f} m in y"
        )
    return points


def stepped_sections(model: Model, options: BuildOptions, views: list[PlannedView]) -> list[PlannedView]:
    """Return the stepped sections, with the letters that these views leave. Their cameras have no image yet."""
    texts = [text for text in options.sections if parse_section(text).steps]
    letters, stepped = SECTION_LETTERS[sum(view.kind == "section" for view in views) :], []
    if len(texts) > len(letters):
        raise InputError(f"With the stepped ones, the sections are past the limit of {len(SECTION_LETTERS)}")
    for text, letter in zip(texts, letters, strict=False):
        points, axes = _users_points(model, text), horizontal_axes(parse_section(text).ahead)
        depths = np.array([clear_of_faces(model, axes[2], depth) for depth in (points @ axes[2, :2]).tolist()])
        steps = (points + np.outer(depths - points @ axes[2, :2], axes[2, :2]))[1:]
        name, title, camera = (
            f"section-{letter.lower()}",
            f"Section {letter}, stepped",
            Camera.at_depth(axes, depths[0]),
        )
        included = _all_but(model, "landscape")
        stepped.append(
            PlannedView(name, "section", title, camera, included, letter=letter, supplementary=True, steps=steps)
        )
    return stepped


def _sections(model: Model, planes: list[SectionPlane], courts: list[SectionPlane]) -> list[PlannedView]:
    views, included = [], _all_but(model, "landscape")
    for number, (plane, letter) in enumerate(zip(planes + courts, SECTION_LETTERS, strict=False)):
        axes = horizontal_axes(tuple(plane.ahead))
        camera = Camera.at_depth(axes, clear_of_faces(model, axes[2], plane.depth))
        is_court = number >= len(planes)
        title = f"Section {letter}, with inner facade" if is_court else f"Section {letter}"
        name = f"section-{letter.lower()}"
        views.append(PlannedView(name, "section", title, camera, included, letter=letter, supplementary=is_court))
    return views

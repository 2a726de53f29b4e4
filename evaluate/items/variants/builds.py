"""Finding the building folders whose drawings a variant is painted on."""

import functools
from pathlib import Path

from ifc2sheets.errors import InputError
from ifc2sheets.folders.opening import open_folder
from ifc2sheets.records import read_building
from ifc2sheets.records.lock import LOCK, sha256

from ...sets import BuildingOrigin
from ..sources import SourceBuilding, geometry_hash


def matching_builds(origins: list[BuildingOrigin], folders: list[Path], advice: str) -> dict[str, SourceBuilding]:
    """Return, by its id in the set, a build of each building that has the same views and targets as the set's own.

    Raises InputError, which ends with the advice, if one has none: its marks would lie on the wrong things.
    """
    locked = {sha256(folder / LOCK): folder for folder in folders if (folder / LOCK).is_file()}

    @functools.cache
    def name_and_hash(folder: Path) -> tuple[str, str]:
        build = read_building(folder)
        return build.building.building_id, geometry_hash(build)

    def search(origin: BuildingOrigin) -> Path:
        named = [folder for folder in folders if name_and_hash(folder)[0] == origin.building_id]
        if fitting := [folder for folder in (*folders, *named) if name_and_hash(folder)[1] == origin.geometry_sha256]:
            return fitting[-1]
        if named:
            raise InputError(
                f"{named[0]} has other drawings or targets than the set was made from; "
                "build it from the same files, with the same release and no other option changed but --style"
            )
        raise InputError(f"No build of {origin.building_id} was found; {advice}")

    found = {}
    for origin in origins:
        own = locked.get(origin.lock_sha256 or "")
        build = read_building(own) if own else None
        if not build or geometry_hash(build) != origin.geometry_sha256:
            build = read_building(search(origin))
        open_folder(build.path)
        found[origin.building_id] = SourceBuilding(build)
    return found

"""Writing a building's renders, and their records."""

from pathlib import Path
from typing import Literal

import numpy as np
from PIL import Image

from ifc2sheets.model.model import Model
from ifc2sheets.records.schema import Picture, Viewpoint
from ifc2sheets.renders.camera import HEIGHT, WIDTH, PerspectiveCamera
from ifc2sheets.renders.exteriors import exterior_cameras
from ifc2sheets.renders.interiors import interior_views
from ifc2sheets.renders.picture import render
from ifc2sheets.renders.scene import build_scene
from ifc2sheets.runtime.progress import Progress
from ifc2sheets.runtime.workers import thread_pool

MOST_THREADS = 6  # each holds about 110 MB, whatever the model


def write_renders(model: Model, folder: Path, progress: Progress) -> list[Picture]:
    """Render a model that was loaded with its colours into the folder's `pictures`."""
    progress("Choosing viewpoints", 0, 0)
    scene = build_scene(model)
    (folder / "pictures").mkdir()

    def write(camera: PerspectiveCamera, number: int, room: str | None = None) -> Picture:
        picture = _record(model, camera, number, room)
        Image.fromarray(render(scene, camera, indoors=room is not None)).save(folder / picture.image, compress_level=3)
        return picture

    with thread_pool(MOST_THREADS) as pool:
        interiors = pool.submit(interior_views, model, scene)  # this is mostly Python, so the other cores render
        pictures = [pool.submit(write, camera, k) for k, camera in enumerate(exterior_cameras(model, scene), 1)]
        for number, view in enumerate(interiors.result(), 1):
            pictures.append(pool.submit(write, view.camera, number, model.rooms.records[view.room].entity_id))
        for done, picture in enumerate(pictures):
            progress("Rendering", done, len(pictures))
            picture.result()
        progress("Rendering", len(pictures), len(pictures))
    return [picture.result() for picture in pictures]


def _record(model: Model, camera: PerspectiveCamera, number: int, room: str | None) -> Picture:
    toward = camera.rays(1, 1)[0, 0] @ model.frame.axes
    eye = (camera.eye + model.frame.origin) @ model.frame.axes
    viewpoint = Viewpoint(  # adding 0 turns -0.0 into 0.0
        eye=tuple((eye.round(4) + 0).tolist()),
        toward=tuple(((toward / np.linalg.norm(toward)).round(6) + 0).tolist()),
        field_of_view=camera.field_of_view,
    )
    role: Literal["exterior", "interior"] = "exterior" if room is None else "interior"
    picture_id = f"{role}-render-{number}"
    return Picture(
        picture_id=picture_id,
        role=role,
        origin="render",
        image=f"pictures/{picture_id}.png",
        width=WIDTH,
        height=HEIGHT,
        room=room,
        viewpoint=viewpoint,
    )

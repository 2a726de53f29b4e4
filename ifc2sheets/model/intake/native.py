"""The two native meshers. These functions run in a worker process, because a bad entity can crash or hang either."""

import io
import mmap
from pathlib import Path
from typing import NamedTuple

# ifclite-geom keeps single precision. Further than this from its centre, that is coarser than our grid of vertices.
SINGLE_PRECISION_REACH = 2048.0
BLOCK_BYTES = 100_000


class RawMesh(NamedTuple):
    """A mesher's result, as it leaves the worker."""

    vertices: bytes  # float64 metres, three for each vertex
    faces: bytes  # int32, three for each triangle
    centre: tuple[float, ...] | None = None  # the point that ifclite-geom measured from


def items_with_ifclite(path: Path, items: list[tuple[int, bool]], free_id: int) -> dict[int, RawMesh]:
    """Mesh representation items in their own coordinates. Each comes with whether it is only a shell.

    ifclite-geom meshes only products, so each item gets a product of its own, with ids from `free_id` on.
    """
    lines, item_of = [], {}
    for number, (step, is_shell) in enumerate(items):
        solid, shape, definition, product = range(free_id + 4 * number, free_id + 4 * number + 4)
        if is_shell:
            lines.append(f"#{solid}=IFCFACETEDBREP(#{step});\n")
        lines.append(
            f"#{shape}=IFCSHAPEREPRESENTATION($,'Body','Brep',(#{solid if is_shell else step}));\n"
            f"#{definition}=IFCPRODUCTDEFINITIONSHAPE($,$,(#{shape}));\n"
            f"#{product}=IFCBUILDINGELEMENTPROXY('',$,$,$,$,$,#{definition},$,$);\n"
        )
        item_of[product] = step
    text = io.BytesIO()  # filled block by block, as each whole copy of a large file takes long
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        start, end = 0, content.rfind(b"ENDSEC") % len(content)  # or the last byte
        while start < end:
            block = content[start : content.find(b";", start + BLOCK_BYTES, end) + 1 or end]
            # It would measure from where the file's own products stand, which may be far from the items.
            # No relation concerns the new products, and reading them takes time.
            start += text.write(block.replace(b"IFCLOCALPLACEMENT", b"IFCLOCALPLACEMENX").replace(b"IFCREL", b"IFCREX"))
        text.write("".join(lines).encode() + content[end:])
    return {item_of[product]: mesh for product, mesh in _with_ifclite(text.getvalue(), set(item_of)).items()}


def products_with_ifclite(path: Path, steps: list[int]) -> dict[int, RawMesh]:
    """Mesh whole products in world coordinates, with their openings cut by ifclite-geom itself."""
    return _with_ifclite(path.read_bytes(), set(steps))


def _with_ifclite(text: bytes, steps: set[int]) -> dict[int, RawMesh]:
    import ifclite_geom

    try:
        result = ifclite_geom.geometry_data_buffers(text, ids=steps)
    except RuntimeError:
        return {}
    centre = tuple(result["rtc_offset"])
    return {step: RawMesh(mesh["vertices"], mesh["faces"], centre) for step, mesh in result["elements"].items()}


def items_with_opencascade(path: Path, items: list[tuple[int, bool]], free_id: int) -> dict[int, RawMesh]:
    """Mesh representation items in their own coordinates with IfcOpenShell's OpenCASCADE kernel."""
    import ifcopenshell.geom

    model, settings = ifcopenshell.open(path, ".ifc", lazy=True), ifcopenshell.geom.settings()
    settings.set("no-normals", True)
    meshes = {}
    for step, _ in items:
        try:
            shape = ifcopenshell.geom.create_shape(settings, model.by_id(step))
        except RuntimeError:
            continue
        meshes[step] = RawMesh(shape.verts_buffer, shape.faces_buffer)
    return meshes

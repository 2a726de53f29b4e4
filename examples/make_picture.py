"""Write the README's picture: three sheets and a render of the example house."""

import subprocess
import sys
import tempfile
from pathlib import Path

import pymupdf
from PIL import Image, ImageOps

from ifc2sheets.records import read_building

HERE = Path(__file__).parent
TILE, GAP = (1000, 707), 12

with tempfile.TemporaryDirectory() as work:
    subprocess.run(
        [sys.executable, "-m", "ifc2sheets", "build", HERE / "house.ifc", "--renders", "-o", work], check=True
    )
    folder = read_building(work)
    pages = {drawing.drawing_id: drawing.page or 0 for drawing in folder.building.drawings}
    with pymupdf.open(folder.path / "sheets.pdf") as pdf:
        names = ("plan-ground-floor", "section-b", "elevation-south")
        tiles = [pdf[pages[name] - 1].get_pixmap(dpi=150).pil_image() for name in names]
    tiles.append(ImageOps.fit(Image.open(folder.path / folder.building.pictures[0].image).convert("RGB"), TILE))

picture = Image.new("RGB", (2 * TILE[0] + GAP, 2 * TILE[1] + GAP), "white")
for k, tile in enumerate(tiles):
    fitted = ImageOps.pad(tile, TILE, Image.Resampling.LANCZOS, color="white")
    picture.paste(fitted, (k % 2 * (TILE[0] + GAP), k // 2 * (TILE[1] + GAP)))
picture.save(HERE.parent / "docs" / "house.png", optimize=True)

"""The DXF writer: the drawing at full size in model space, and its sheet in paper space."""

import io
import threading
from pathlib import Path

import ezdxf
import numpy as np
from ezdxf.document import Drawing as DxfDocument

from ..display import Layer, Sheet
from .cad_layers import CadLayers
from .dxf_entities import TEXT_STYLE, EntityWriter
from .dxf_polylines import APPLICATION, Polylines

PAPER_LAYERS = (Layer.TITLE, Layer.SCALE_BAR, Layer.NORTH)
VIEWPORT_LAYER = "A-ANNO-NPLT"
MM_PER_INCH = 25.4
_OPTIONS = threading.Lock()  # ezdxf's options are global


def write_dxf(path: Path, sheet: Sheet, origin: tuple[float, float], imperial: bool, layers: CadLayers) -> None:
    """Write a sheet in millimetres or, if imperial, in inches.

    `origin` is the point of the display list that becomes (0, 0) in model space.
    """
    with _OPTIONS:
        previous = ezdxf.options.write_fixed_meta_data_for_testing
        ezdxf.options.write_fixed_meta_data_for_testing = True  # this leaves out the clock time and random ids
        try:
            stream, polylines = io.StringIO(), Polylines()
            _document(sheet, origin, imperial, layers, polylines).write(stream)
        finally:
            ezdxf.options.write_fixed_meta_data_for_testing = previous
    path.write_bytes(polylines.put_into(stream.getvalue()).encode())


def _document(
    sheet: Sheet, origin: tuple[float, float], imperial: bool, layers: CadLayers, polylines: Polylines
) -> DxfDocument:
    document = ezdxf.new("R2013", units=ezdxf.units.IN if imperial else ezdxf.units.MM)
    document.header["$LWDISPLAY"] = 1
    document.header["$PSLTSCALE"] = 0  # dashes have their lengths at full size, in the viewport too
    document.header["$LUNITS"] = 4 if imperial else 2  # architectural or decimal
    document.appids.add(APPLICATION)
    document.styles.add(TEXT_STYLE, font="arial.ttf")
    per_mm = 1 / MM_PER_INCH if imperial else 1.0
    (width, height), (left, top) = sheet.size, np.negative(sheet.corner)

    model = EntityWriter(document.modelspace(), origin, per_mm * sheet.scale, imperial, layers, polylines)
    model.write(sheet.content.where(lambda layer: layer not in PAPER_LAYERS))
    (centre,) = model.points(np.array([(left + width / 2, top + height / 2)]))
    document.set_modelspace_vport(height * model.factor, centre)

    document.layouts.rename("Layout1", sheet.number)
    layout, size = document.paperspace(sheet.number), (width * per_mm, height * per_mm)
    layout.page_setup(size, margins=(0, 0, 0, 0), units="inch" if imperial else "mm", scale=(1, 1))
    layout.dxf.layout_flags = 0  # the layout's own PSLTSCALE
    document.layers.add(VIEWPORT_LAYER, plot=False)
    viewport = layout.add_viewport((size[0] / 2, size[1] / 2), size, centre, height * model.factor)
    viewport.dxf.layer = VIEWPORT_LAYER
    paper = EntityWriter(layout, (left, top + height), per_mm, imperial, layers, polylines)
    paper.write(sheet.content.where(lambda layer: layer in PAPER_LAYERS))

    document.classes.add_required_classes(document.dxfversion)
    document.classes.classes = dict(sorted(document.classes.classes.items()))  # ezdxf adds them in a set's order
    return document

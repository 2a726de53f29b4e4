"""The network, which is a small U-Net, with what it is taught and how it is stored."""

import io
import warnings
from itertools import pairwise

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

from ifc2sheets.natural.finder.maps import BOX_MARGIN, CELL, FINE, MAP_COUNT

WIDTHS = (16, 32, 64, 96, 128)  # of the levels, from a half of the picture's resolution to a 32nd
USUAL_REACH = 16.0  # pixels from a cell to the side of its box


def _layer(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Residual(nn.Module):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        super().__init__()
        self.layer = _layer(width, width)

    def forward(self, features: Tensor) -> Tensor:
        return features + self.layer(features)


class FinderNetwork(nn.Module):  # type: ignore[misc]
    """From ink, 0 to 1, to the logits of the fine maps and each cell's distances to the sides of its opening's box."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Conv2d(2, WIDTHS[0], 4, 2, 1)
        steps = list(pairwise(WIDTHS))
        self.down = nn.ModuleList(
            nn.Sequential(_layer(fine, coarse, 3, 2), *(_Residual(coarse) for _ in range(depth)))
            for (fine, coarse), depth in zip(steps, (2, 2, 2, 2), strict=True)
        )
        self.narrow = nn.ModuleList(_layer(coarse, fine, 1) for fine, coarse in steps[1:])
        self.up = nn.ModuleList(_layer(fine, fine) for fine, _ in steps[1:])
        self.head = nn.Conv2d(WIDTHS[1], MAP_COUNT * (CELL // FINE) ** 2 + 4, 1)

    def forward(self, ink: Tensor) -> tuple[Tensor, Tensor]:
        both = torch.cat([ink, ink.sqrt()], 1)  # the root brings out hairlines
        features, levels = self.stem(both.contiguous(memory_format=torch.channels_last)).relu_(), []
        for down in self.down:
            levels.append(features := down(features))
        for level in reversed(range(len(self.up))):
            features = self.up[level](
                levels[level] + functional.interpolate(self.narrow[level](features), scale_factor=2.0)
            )
        output = self.head(features).float()
        maps = functional.pixel_shuffle(output[:, 4:].contiguous(), CELL // FINE)
        return maps, output[:, :4].clamp(-4, 4).exp() * USUAL_REACH


def loss_of(network: FinderNetwork, ink: Tensor, maps: Tensor, reach: Tensor, weight: Tensor) -> Tensor:
    """Return the losses of the openings, their categories, the walls and rooms, and the boxes.

    `weight` is above zero in the cells of openings, and larger in those of small ones.
    """
    with torch.autocast("cpu", torch.bfloat16):
        logits, found = network(ink)
    errors, opening = functional.binary_cross_entropy_with_logits(logits, maps, reduction="none"), maps[:, 0]
    chance = logits[:, 0].sigmoid()
    overlap = 1 - (2 * (chance * opening).sum() + 1) / (chance.sum() + opening.sum() + 1)
    category = (errors[:, 1] * opening).sum() / (opening.sum() + 1)
    cells = weight > 0
    found, wanted = found.permute(0, 2, 3, 1)[cells], reach[cells] + BOX_MARGIN

    def area(sides: Tensor) -> Tensor:
        return (sides[:, 0] + sides[:, 2]) * (sides[:, 1] + sides[:, 3])

    shared = area(torch.minimum(found, wanted))
    misfit = -(shared / (area(found) + area(wanted) - shared)).log()
    boxes = (misfit * weight[cells]).sum() / (weight.sum() + 1e-6)
    # A door in a thin wall has few pixels, and must count as much as any other opening.
    share = functional.interpolate(weight[:, None], scale_factor=CELL // FINE)[:, 0] * opening
    openings = 5 * errors[:, 0].mean() + overlap + 0.2 * (errors[:, 0] * share).sum() / (share.sum() + 1e-6)
    return torch.stack([openings, 0.4 * category, errors[:, 2].mean() + 0.3 * errors[:, 3].mean(), boxes])


def onnx_of(network: FinderNetwork) -> bytes:
    """Return the network for pictures of any size, with its kernels in half precision."""
    sides = {2: "height", 3: "width"}
    # The newer exporter would need more packages.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        torch.onnx.export(
            network.eval(),
            (torch.zeros(1, 1, 64, 64),),
            stored := io.BytesIO(),
            input_names=["ink"],
            output_names=["maps", "reach"],
            dynamic_axes={"ink": sides},
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(stored.getvalue())
    for kernel in model.graph.initializer:
        if len(kernel.dims) == 4:
            name, values = kernel.name, onnx.numpy_helper.to_array(kernel).astype(np.float16)
            kernel.CopyFrom(onnx.numpy_helper.from_array(values, f"{name}.half"))
            model.graph.node.insert(0, onnx.helper.make_node("Cast", [kernel.name], [name], to=onnx.TensorProto.FLOAT))
    for output in model.graph.output:
        for side, name in sides.items():
            output.type.tensor_type.shape.dim[side].dim_param = f"{output.name} {name}"
    return bytes(model.SerializeToString())

"""The training loop."""

from collections.abc import Iterator

import torch

from ifc2sheets.runtime.progress import Progress

from .batches import Batch
from .network import FinderNetwork, loss_of

LEARNING_RATE, WEIGHT_DECAY = 0.004, 0.05
WARM_STEPS, COOLING_SHARE = 60, 0.6  # the rate rises, holds, and falls to nothing over this last share of the steps
MOST_GRADIENT = 3.0


def train_network(supply: Iterator[Batch], seed: int, steps: int, name: str, progress: Progress) -> FinderNetwork:
    """Train a new network on one thread, which makes the result the same whatever the number of cores."""
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    network: FinderNetwork = FinderNetwork().to(memory_format=torch.channels_last)
    hidden = [
        each for key, each in network.named_parameters() if each.ndim == 4 and not key.startswith(("stem", "head"))
    ]
    others = [each for each in network.parameters() if all(each is not kernel for kernel in hidden)]
    # Muon takes matrices. These share their memory with the kernels.
    matrices = [kernel.detach().permute(0, 2, 3, 1).view(len(kernel), -1) for kernel in hidden]
    optimisers = [
        torch.optim.Muon(matrices, LEARNING_RATE, WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, LEARNING_RATE, weight_decay=0, fused=True),
    ]
    for step in range(steps):
        progress(f"Training on {name}", step, steps)
        network.zero_grad()
        loss_of(network, *map(torch.from_numpy, next(supply))).sum().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), MOST_GRADIENT)
        for matrix, kernel in zip(matrices, hidden, strict=True):
            matrix.grad = kernel.grad.permute(0, 2, 3, 1).reshape(matrix.shape)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(
                1, (step + 1) / WARM_STEPS, (1 - step / steps) / COOLING_SHARE
            )
            optimiser.step()
    return network

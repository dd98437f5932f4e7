"""Muon (Jordan et al., 2024): momentum, with each matrix's update orthogonalized.

PyTorch's own takes one matrix at a time and always in bfloat16, which on a CPU costs more than
the network's forward and backward passes.
"""

from collections import defaultdict
from collections.abc import Sequence

import torch
from torch import Tensor

from .device import IMITATION_DTYPE

ADAM_UPDATE_RMS = 0.2  # scaling to it lets Muon share Adam's learning rate


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Sequence[Tensor], momentum: float, weight_decay: float) -> None:
        super().__init__(matrices, {"lr": 0, "momentum": momentum, "weight_decay": weight_decay})
        self._matrices_by_shape = defaultdict(list)
        for matrix in matrices:
            self._matrices_by_shape[matrix.shape].append(matrix)
        for shape, group in self._matrices_by_shape.items():
            self.state[group[0]]["momentum"] = group[0].new_zeros(len(group), *shape)

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        options = self.param_groups[0]
        for shape, matrices in self._matrices_by_shape.items():
            gradients = torch.stack([matrix.grad for matrix in matrices])  # type: ignore[misc]
            momentum = self.state[matrices[0]]["momentum"].lerp_(gradients, 1 - options["momentum"])
            updates = _orthogonalize(gradients.lerp_(momentum, options["momentum"]))
            updates *= ADAM_UPDATE_RMS * max(shape) ** 0.5
            updates += options["weight_decay"] * torch.stack(matrices)
            torch._foreach_sub_(matrices, updates.unbind(), alpha=options["lr"])


def _orthogonalize(matrices: Tensor) -> Tensor:
    """Five Newton-Schulz iterations, which move every singular value towards one."""
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonalize(matrices.mT).mT.contiguous()
    norms: Tensor = torch.linalg.matrix_norm(matrices, keepdim=True)
    x = (matrices / (norms + 1e-12)).to(IMITATION_DTYPE)
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(
            x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445
        )
    return x.float()

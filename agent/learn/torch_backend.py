"""The network's operations in PyTorch."""

from collections.abc import Mapping

import torch
from torch import Tensor
from torch.nn import functional


class TorchBackend:
    """Each layer computes in its matrix's dtype, so a head can stay in float32.

    Tensors are [view, y, x, channel]; the convolutions get them as channels-last views.
    """

    def __init__(self, matrices: Mapping[str, Tensor]) -> None:
        self._matrices = matrices

    def normalize_bytes(self, x: Tensor) -> Tensor:
        return x * self._matrices["stem"].new_full((), 1 / 256)  # converts and scales in one pass

    def apply_linear(self, layer: str, x: Tensor) -> Tensor:
        matrix = self._matrices[layer]
        return functional.linear(x.to(matrix.dtype), matrix)

    def apply_relu(self, x: Tensor) -> Tensor:
        return x.relu()

    def apply_convolution(self, layer: str, x: Tensor) -> Tensor:
        kernel = _reshape_kernel(self._matrices[layer], 3)
        return torch.conv2d(x.relu().movedim(3, 1), kernel, padding=1).movedim(1, 3)

    def apply_downsample(self, layer: str, x: Tensor) -> Tensor:
        kernel = _reshape_kernel(self._matrices[layer], 2)
        return torch.conv2d(x.movedim(3, 1), kernel, stride=2).movedim(1, 3)

    def apply_upsample(self, layer: str, x: Tensor) -> Tensor:
        kernel = _reshape_kernel(self._matrices[layer].T.contiguous(), 2)
        return torch.conv_transpose2d(x.movedim(3, 1), kernel, stride=2).movedim(1, 3)

    def apply_global_pool(self, x: Tensor) -> Tensor:
        return x.relu().mean((1, 2), dtype=torch.float32)

    def add_residual(self, x: Tensor, residual: Tensor) -> Tensor:
        return x + residual

    def add_bias(self, x: Tensor, bias: Tensor) -> Tensor:
        return x + bias[:, None, None]


def _reshape_kernel(matrix: Tensor, kernel_size: int) -> Tensor:
    return matrix.reshape(len(matrix), kernel_size, kernel_size, -1).movedim(3, 1)

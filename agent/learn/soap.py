"""SOAP (Vyas et al., 2024): Adam in the eigenbasis of each matrix's gradient covariances."""

from collections import defaultdict

import torch
from torch import Tensor

from .model import Tensors, TorchModel

DAMPING = 1e-4  # relative to a matrix's mean variance


class Soap:
    """Shapes are static, so a CUDA graph can hold a step. It is Adam until `update_bases`."""

    def __init__(
        self, model: TorchModel, betas: tuple[float, float], covariance_decay: float
    ) -> None:
        self._model, self._betas, self._covariance_decay = model, betas, covariance_decay
        self._names_by_shape = defaultdict(list)
        for name, shape in model.shapes.items():
            self._names_by_shape[shape].append(name)
        self._groups: list[Tensors] = []
        for (rows, columns), names in self._names_by_shape.items():
            zeros = model.parameters.new_zeros(len(names), rows, columns)
            group = {"momentum": zeros, "variance": zeros.clone()}
            for side, width in enumerate((rows, columns)):
                identity = torch.eye(width, device=zeros.device).repeat(len(names), 1, 1)
                group[f"basis{side}"], group[f"covariance{side}"] = identity, 0 * identity
            self._groups.append(group)
        self._beta_powers = model.parameters.new_ones(2)  # for the bias correction
        self._has_bases = torch.tensor(False)

    def get_state(self) -> Tensors:
        """The live tensors. Copying into them restores a state."""
        state = {"beta_powers": self._beta_powers, "has_bases": self._has_bases}
        for index, group in enumerate(self._groups):
            state |= {f"{key}.{index}": tensor for key, tensor in group.items()}
        return state

    def compute_direction(self, flat_gradient: Tensor) -> Tensor:
        beta1, beta2 = self._betas
        self._beta_powers[0].mul_(beta1)
        self._beta_powers[1].mul_(beta2)
        gradients, directions = self._model.split(flat_gradient), dict[str, Tensor]()
        for names, group in zip(self._names_by_shape.values(), self._groups, strict=True):
            gradient = torch.stack([gradients[name] for name in names])
            left, right = group["basis0"], group["basis1"]
            group["momentum"].lerp_(gradient, 1 - beta1)
            variance = group["variance"].lerp_((left.mT @ gradient @ right).square(), 1 - beta2)
            damping = DAMPING * variance.mean((1, 2), keepdim=True) + 1e-24
            rotated = left.mT @ group["momentum"] @ right * (variance + damping).rsqrt()
            directions.update(zip(names, left @ rotated @ right.mT, strict=True))
            group["covariance0"].baddbmm_(gradient, gradient.mT, beta=self._covariance_decay)
            group["covariance1"].baddbmm_(gradient.mT, gradient, beta=self._covariance_decay)
        correction = (1 - self._beta_powers[1]).sqrt() / (1 - self._beta_powers[0])
        return torch.cat([directions[name].flatten() for name in gradients]) * correction

    def update_bases(self) -> None:
        """An eigendecomposition on the first call, and then one power iteration."""
        for group in self._groups:
            for side in range(2):
                covariance, basis = group[f"covariance{side}"], group[f"basis{side}"]
                scale = covariance.diagonal(dim1=1, dim2=2).mean(1)[:, None, None] + 1e-30
                covariance = covariance / scale
                covariance.diagonal(dim1=1, dim2=2).add_(DAMPING)
                if not self._has_bases:
                    basis.copy_(torch.linalg.eigh(covariance.double())[1].flip(2))
                    continue
                product = covariance @ basis
                order = (basis * product).sum(1).argsort(1, descending=True)
                variance_order = order[:, None, :] if side else order[:, :, None]
                group["variance"].copy_(group["variance"].take_along_dim(variance_order, 1 + side))
                # One matrix at a time: the batched CUDA kernel is meant for small ones.
                for index, matrix in enumerate(product.take_along_dim(order[:, None, :], 2)):
                    basis[index] = torch.linalg.qr(matrix)[0]
            if not self._has_bases:  # the moments were of the identity basis
                group["variance"].zero_()
                group["momentum"].zero_()
                self._beta_powers.fill_(1)
        self._has_bases.fill_(True)

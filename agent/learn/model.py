"""The network in PyTorch, on one flat parameter vector."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ..policy.nn.model import Model
from ..policy.nn.model_config import ModelConfig, get_weight_shapes
from ..policy.nn.network import Network
from ..policy.nn.weights import Weights
from .device import DEVICE
from .torch_backend import TorchBackend

ILLEGAL_LOGIT = -1e15  # far below any logit of valid weights; -inf would give a NaN entropy

type Tensors = dict[str, Tensor]


class ModelOutput(NamedTuple):
    log_probs: Tensor  # by [view, actor, action]
    values: Tensor  # by [view, (value, win logit)]

    def get_log_probs(self, actions: Tensor) -> Tensor:
        return self.log_probs.gather(-1, actions.long()[..., None])[..., 0]

    def compute_value_losses(self, returns: Tensor, results: Tensor) -> Tensor:
        """By view. `results` are expected results, from -1 to 1."""
        win_losses = functional.binary_cross_entropy_with_logits(
            self.values[:, 1], ((1 + results) / 2).clamp(0, 1), reduction="none"
        )
        return (self.values[:, 0] - returns).square() + win_losses / 2


class TorchModel:
    """`parameters` is float32. The layers compute on a copy in `dtype`, which `commit` updates."""

    def __init__(self, weights: Weights, dtype: torch.dtype) -> None:
        self.config, self._calibration = weights.config, weights.calibration
        self.shapes = get_weight_shapes(weights.config)
        flat = np.concatenate([weights.matrices[name].ravel() for name in self.shapes])
        self.parameters = torch.tensor(flat, dtype=torch.float32, device=DEVICE)
        self._compute_parameters = self.parameters.to(dtype)
        self._native_model: Model | None = None

    def commit(self) -> None:
        """Call it after changing `parameters`."""
        self._compute_parameters.copy_(self.parameters)
        self._native_model = None

    def load(self, parameters: Tensor) -> None:
        self.parameters.copy_(parameters)
        self.commit()

    def split(self, flat: Tensor) -> Tensors:
        """Views of a vector that is laid out like `parameters`, by layer."""
        parts = flat.split([rows * columns for rows, columns in self.shapes.values()])  # type: ignore[no-untyped-call]
        return {
            name: part.view(shape)
            for (name, shape), part in zip(self.shapes.items(), parts, strict=True)
        }

    def export(self, parameters: Tensor | None = None) -> Weights:
        flat = (self.parameters if parameters is None else parameters).to("cpu", copy=True)
        matrices = {name: matrix.numpy() for name, matrix in self.split(flat).items()}
        return Weights(self.config, matrices, self._calibration)

    def get_matrices(self) -> Tensors:
        """Leaf tensors for `forward`. The value head stays in float32."""
        exact, compute = self.split(self.parameters), self.split(self._compute_parameters)
        return {
            name: (exact if name.startswith("value_head") else compute)[name].detach()
            for name in self.shapes
        }

    def forward(
        self, observations: Mapping[str, Tensor], matrices: Tensors | None = None
    ) -> ModelOutput:
        network = Network(self.config, TorchBackend(matrices or self.get_matrices()))
        levels = network.encode(observations["spatial_features"], observations["global_features"])
        features = network.decode(levels).flatten(1, 2)
        cells = observations["actor_cells"].long()[..., None].expand(-1, -1, features.shape[2])
        logits = network.apply_policy_head(features.gather(1, cells))
        return ModelOutput(_normalize(logits, observations), network.apply_value_head(levels))

    def predict(self, observations: Mapping[str, Tensor]) -> ModelOutput:
        """`forward` without gradients. On a CPU the native kernels are several times faster."""
        if DEVICE.type != "cpu":
            return self.forward(observations)
        self._native_model = model = self._native_model or Model(self.export())
        is_actor = get_actor_mask(observations)
        actor_logits, values = model.forward(
            observations["spatial_features"].numpy(),
            observations["global_features"].numpy(),
            observations["actor_cells"][is_actor].numpy(),
            np.cumulative_sum(is_actor.sum(1).numpy(), dtype=np.int32, include_initial=True),
        )
        logits = torch.zeros(observations["action_mask"].shape)
        logits[is_actor] = torch.from_numpy(actor_logits)
        return ModelOutput(_normalize(logits, observations), torch.from_numpy(values))


def get_actor_mask(observations: Mapping[str, Tensor]) -> Tensor:
    """By [view, row]: whether the row is an actor and not padding."""
    rows = torch.arange(observations["actor_cells"].shape[-1], device=DEVICE)
    return rows < observations["actor_count"][..., None]


def compute_flat_gradient(loss: Tensor, matrices: Tensors) -> Tensor:
    gradients = torch.autograd.grad(loss, list(matrices.values()))
    return torch.cat([gradient.flatten().float() for gradient in gradients])


def create_random_weights(config: ModelConfig, seed: int) -> Weights:
    """Residual branches and heads start near zero, which stands in for normalization."""
    rng, matrices = np.random.default_rng(seed), {}
    for name, shape in get_weight_shapes(config).items():
        is_input = name in ("stem", "global_features")
        gain = 0.1 if name.endswith((".out", ".global_pool")) else 2 if is_input else 1
        matrices[name] = rng.normal(0, gain / shape[1] ** 0.5, shape).astype(np.float32)
    return Weights(config, matrices)


def _normalize(logits: Tensor, observations: Mapping[str, Tensor]) -> Tensor:
    return torch.where(observations["action_mask"], logits.float(), ILLEGAL_LOGIT).log_softmax(-1)

"""The layer graph: a three-level U-Net over the board from one team's perspective."""

from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from .model_config import GLOBAL_POOL_STAGE, LEVEL_COUNT, ModelConfig

Tensor = TypeVar("Tensor")


class Backend(Protocol[Tensor]):
    """The graph's operations. A spatial tensor is [view, y, x, channel].

    `layer` names a matrix of `get_weight_shapes`, which the back end holds.
    """

    def normalize_bytes(self, x: Tensor) -> Tensor:
        """Divides the encoder's uint8 features by 256."""

    def apply_linear(self, layer: str, x: Tensor) -> Tensor:
        """A matrix product along the last axis."""

    def apply_relu(self, x: Tensor) -> Tensor: ...

    def apply_convolution(self, layer: str, x: Tensor) -> Tensor:
        """A ReLU, then a 3×3 convolution padded with zeros."""

    def apply_downsample(self, layer: str, x: Tensor) -> Tensor:
        """A 2×2 convolution with stride 2."""

    def apply_upsample(self, layer: str, x: Tensor) -> Tensor:
        """A transposed 2×2 convolution with stride 2."""

    def apply_global_pool(self, x: Tensor) -> Tensor:
        """A ReLU, then the mean over the cells: [view, channel]."""

    def add_residual(self, x: Tensor, residual: Tensor) -> Tensor: ...

    def add_bias(self, x: Tensor, bias: Tensor) -> Tensor:
        """Adds `bias` [view, channel] to every cell."""


@dataclass(frozen=True)
class Network(Generic[Tensor]):
    config: ModelConfig
    backend: Backend[Tensor]

    def encode(self, spatial_features: Tensor, global_features: Tensor) -> list[Tensor]:
        """The features at each level, from the uint8 inputs."""
        backend = self.backend
        context = backend.apply_linear("global_features", backend.normalize_bytes(global_features))
        context = backend.apply_relu(context)
        levels: list[Tensor] = []
        for level in range(LEVEL_COUNT):
            bias = backend.apply_linear(f"context{level}", context)
            if level:
                x = backend.apply_downsample(f"downsample{level}", levels[-1])
            else:
                x = backend.apply_linear("stem", backend.normalize_bytes(spatial_features))
            levels.append(self._apply_stage(f"down{level}", backend.add_bias(x, bias)))
        return levels

    def decode(self, levels: list[Tensor]) -> Tensor:
        """The features of each cell, from the result of `encode`."""
        x = levels[-1]
        for level in reversed(range(LEVEL_COUNT - 1)):
            x = self.backend.apply_upsample(f"upsample{level + 1}", x)
            x = self._apply_stage(f"up{level}", self.backend.add_residual(x, levels[level]))
        return x

    def apply_policy_head(self, actor_features: Tensor) -> Tensor:
        """From cells of `decode`: the logits of the unit actions, then of the city tile actions."""
        return self._apply_head("policy_head", actor_features)

    def apply_value_head(self, levels: list[Tensor]) -> Tensor:
        """From the result of `encode`: [view, (value, win logit)]."""
        return self._apply_head("value_head", self.backend.apply_global_pool(levels[-1]))

    def _apply_stage(self, stage: str, x: Tensor) -> Tensor:
        backend = self.backend
        for block in self.config.get_block_names(stage):
            inner = backend.apply_convolution(f"{block}.in", x)
            if stage == GLOBAL_POOL_STAGE:
                pooled = backend.apply_global_pool(inner)
                inner = backend.add_bias(
                    inner, backend.apply_linear(f"{block}.global_pool", pooled)
                )
            x = backend.add_residual(backend.apply_convolution(f"{block}.out", inner), x)
        return x

    def _apply_head(self, head: str, x: Tensor) -> Tensor:
        hidden = self.backend.apply_relu(self.backend.apply_linear(f"{head}.in", x))
        return self.backend.apply_linear(f"{head}.out", hidden)

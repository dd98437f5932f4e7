"""Runs the network on arrays."""

from functools import cache, lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from ...core.inference import KERNELS
from .compiler import compile_network
from .weights import Weights, decode_weights


class Model:
    """A view's result depends on neither the kernel nor the other views."""

    def __init__(self, weights: Weights, kernel: str = KERNELS[-1]) -> None:
        self.calibration = weights.calibration
        self._kernel = kernel
        self._get_program = cache(partial(compile_network, weights.config, weights.matrices))

    def forward(
        self,
        spatial_features: NDArray[np.uint8],
        global_features: NDArray[np.uint8],
        actor_cells: NDArray[np.int32],
        actor_offsets: NDArray[np.int32],
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Returns the logits [actor, action] and the values [view, (value, win logit)].

        The features, [view, y, x, channel] and [view, feature], are C-contiguous and in each
        view's perspective and symmetry. View i has the actors on the cells
        `actor_cells[actor_offsets[i] : actor_offsets[i + 1]]`. Without actors only the encoder
        runs, at about half the cost.
        """
        logits, values, _ = self._get_program(spatial_features.shape[1]).run(
            spatial_features, global_features, actor_cells, actor_offsets, self._kernel
        )
        return logits, values


@lru_cache(maxsize=4)
def load_model(weights: bytes) -> Model:
    """Raises InputError unless `weights` is a valid weights file."""
    return Model(decode_weights(weights))

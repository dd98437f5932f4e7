"""Quantizes a layer's weights for the inference kernels."""

import numpy as np
from numpy.typing import NDArray

def quantize_weights(
    blocks: NDArray[np.float32],
    transform: NDArray[np.float32],
    input_bounds: NDArray[np.int32],
    weights: NDArray[np.int16],
    scales: NDArray[np.float32],
) -> None:
    """Applies `transform` [term, tap] to `blocks` [block, tap, input, 16 outputs].

    Writes `weights` [block, term, input pair, output, 2] and `scales` [block, term, output]. Each
    scale is the smallest at which inputs up to `input_bounds[term]` cannot overflow an int32 sum.
    """

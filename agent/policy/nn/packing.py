"""Converts a layer's matrix to the int16 panels of the inference kernels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.inference import WIDTH_MULTIPLE, allocate_huge_pages
from ...core.quantization import quantize_weights

INT16_MAX = 32767
# A smaller limit on the inputs leaves more of the int32 sums to the weights.
LINEAR_INPUT_LIMIT = 8191

# By tile size: the input and the kernel transform of Winograd's F(tile_size, 3), for one axis
# (Lavin and Gray, 2015).
INPUT_TRANSFORMS = {
    3: [
        [2, -1, -2, 1, 0],
        [0, -2, -1, 1, 0],
        [0, 2, -3, 1, 0],
        [0, -1, 0, 1, 0],
        [0, 2, -1, -2, 1],
    ],
    4: [
        [4, 0, -5, 0, 1, 0],
        [0, -4, -4, 1, 1, 0],
        [0, 4, -4, -1, 1, 0],
        [0, -2, -1, 2, 1, 0],
        [0, 2, -1, -2, 1, 0],
        [0, 4, 0, -5, 0, 1],
    ],
}
KERNEL_TRANSFORMS = {
    3: np.array([[3, 0, 0], [-3, -3, -3], [-1, 1, -1], [1, 2, 4], [0, 0, 6]]) / 6,
    4: np.array([[6, 0, 0], [-4, -4, -4], [-4, 4, -4], [1, 2, 4], [1, -2, 4], [0, 0, 24]]) / 24,
}


class PackedLayer(NamedTuple):
    """No input within `input_limit` can overflow the transformed input or the sums."""

    weights: NDArray[np.int16]
    scales: NDArray[np.float32]
    input_limit: int


def pack_linear(matrix: NDArray[np.float32]) -> PackedLayer:
    padded = np.pad(matrix, ((0, -len(matrix) % WIDTH_MULTIPLE), (0, 0)))
    return _pack_terms(padded[:, None], np.ones((1, 1)), np.ones(1, int), LINEAR_INPUT_LIMIT)


def pack_convolution(matrix: NDArray[np.float32], tile_size: int) -> PackedLayer:
    input_transform = np.kron(INPUT_TRANSFORMS[tile_size], INPUT_TRANSFORMS[tile_size])
    # The inputs are not negative, so coefficients of opposite signs cannot add up.
    gains = np.maximum(input_transform.clip(min=0).sum(1), -input_transform.clip(max=0).sum(1))
    # The kernels order the terms by [x, y].
    taps = matrix.reshape(len(matrix), 3, 3, -1).swapaxes(1, 2).reshape(len(matrix), 9, -1)
    transform = np.kron(KERNEL_TRANSFORMS[tile_size], KERNEL_TRANSFORMS[tile_size])
    return _pack_terms(taps, transform, gains, INT16_MAX // int(gains.max()))


def consolidate_layers(layers: Sequence[PackedLayer]) -> list[PackedLayer]:
    """Copies the layers into one allocation. Every array's size is a multiple of a cache line."""
    arrays = [array.view(np.uint8) for layer in layers for array in (layer.weights, layer.scales)]
    ends = np.cumsum([len(array) for array in arrays])
    copies = np.split(np.concatenate(arrays, out=allocate_huge_pages(ends[-1])), ends[:-1])
    return [
        PackedLayer(weights.view(np.int16), scales.view(np.float32), layer.input_limit)
        for layer, weights, scales in zip(layers, copies[::2], copies[1::2], strict=True)
    ]


def _pack_terms(
    taps: NDArray[np.float32],
    transform: NDArray[np.floating],
    gains: NDArray[np.integer],
    input_limit: int,
) -> PackedLayer:
    output_width, tap_count, depth = taps.shape
    blocks = np.moveaxis(taps.reshape(-1, WIDTH_MULTIPLE, tap_count, depth), 1, 3)
    scales = np.empty(output_width * len(transform), np.float32)
    weights = np.empty(len(scales) * depth, np.int16)
    quantize_weights(
        np.ascontiguousarray(blocks),
        transform.astype(np.float32),
        (gains * input_limit).astype(np.int32),
        weights,
        scales,
    )
    return PackedLayer(weights, scales, input_limit)

import numpy as np
import pytest

from lamplighter.policy.nn.packing import INPUT_TRANSFORMS, pack_convolution, pack_linear

DISTRIBUTIONS = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "constant": lambda rng, shape: np.full(shape, 1000),
    "sparse": lambda rng, shape: rng.normal(size=shape) * (rng.random(shape) < 0.01),
    "tiny": lambda rng, shape: rng.normal(size=shape) * 1e-7,
}


def make_matrix(distribution, *shape):
    return DISTRIBUTIONS[distribution](np.random.default_rng(0), shape).astype(np.float32)


@pytest.mark.parametrize("distribution", DISTRIBUTIONS)
@pytest.mark.parametrize("depth", [16, 40, 1024])
def test_a_linear_layer_keeps_its_values_and_cannot_overflow(distribution, depth):
    matrix = make_matrix(distribution, 32, depth)
    weights, scales, input_limit = pack_linear(matrix)
    weights = weights.reshape(2, depth // 2, 16, 2).swapaxes(1, 2).reshape(32, depth)
    assert (np.abs(weights * scales[:, None] - matrix) <= 0.51 * scales[:, None]).all()
    assert np.abs(weights.astype(np.int64)).sum(1).max() * input_limit < 2**31


@pytest.mark.parametrize("distribution", DISTRIBUTIONS)
@pytest.mark.parametrize("width", [16, 256])
@pytest.mark.parametrize("tile_size", [3, 4])
def test_a_convolution_cannot_overflow(distribution, width, tile_size):
    weights, _, input_limit = pack_convolution(
        make_matrix(distribution, width, 9 * width), tile_size
    )
    transform = np.kron(INPUT_TRANSFORMS[tile_size], INPUT_TRANSFORMS[tile_size])
    extreme_patches = np.concatenate([transform > 0, transform < 0]) * input_limit
    term_bounds = np.abs(extreme_patches @ transform.T).max(0)
    assert term_bounds.max() < 2**15
    weights = weights.reshape(width // 16, len(transform), width // 2, 16, 2).astype(np.int64)
    assert (np.abs(weights).sum((2, 4)) * term_bounds[:, None]).max() < 2**31

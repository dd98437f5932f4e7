import hashlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import torch

from lamplighter import read_replay
from lamplighter.core.inference import KERNELS
from lamplighter.core.views import encode_views
from lamplighter.policy.nn.model import Model
from lamplighter.policy.nn.model_config import ModelConfig, get_weight_shapes
from lamplighter.policy.nn.weights import Weights, decode_weights
from lamplighter.policy.strategy import load_strategy
from tests.policy.nn.reference import ReferenceModel, convert_inputs
from tests.policy.nn.samples import make_random_inputs, make_random_weights, select_view
from tests.replay.samples import get_fixture_path

SIZES = (12, 16, 24, 32)
CONFIGS = {
    "default": ModelConfig(),
    "narrow": ModelConfig((16, 48, 32), (2, 0, 1, 1, 1), 16),
    "wide": ModelConfig((256, 256, 256), (0, 0, 1, 0, 0), 256),
    "blockless": ModelConfig((32, 16, 16), (0, 0, 0, 0, 0), 48),
}
ACTOR_COUNTS = (3, 0, 60, 1, 0, 0, 0, 7, 0, 2, 1, 1, 5)  # more views than any group has
EXPECTED_OUTPUT_HASH = "40a4975ecb5027f7"  # changes only with the arithmetic


@cache
def get_weights(name):
    return make_random_weights(CONFIGS[name])


def compute_errors(weights, inputs, kernel=KERNELS[-1]):
    """Of the logits and of the values, with PyTorch's results."""
    torch.set_num_threads(1)
    expected = [x.numpy() for x in ReferenceModel(weights)(*convert_inputs(*inputs))]
    actual = Model(weights, kernel).forward(*inputs)
    return [(a - b, b) for a, b in zip(actual, expected, strict=True)]


def compute_rms(array):
    return np.sqrt(np.mean(np.square(array, dtype=np.float64)))


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("name", CONFIGS)
def test_random_weights_agree_with_pytorch(name, size):
    inputs = make_random_inputs(size, (40, 0, 5, 20))
    for error, expected in compute_errors(get_weights(name), inputs):
        assert np.abs(error).max() < 0.03 * compute_rms(expected)


def test_the_shipped_weights_agree_with_pytorch_on_a_real_game():
    games = list(read_replay(get_fixture_path("cli")).states())[::5]
    inputs = tuple(map(np.array, encode_views((game, 0, 0) for game in games)))
    weights = decode_weights(load_strategy("lamplighter").weights)
    (logit_error, _), (value_error, _) = compute_errors(weights, inputs)
    assert compute_rms(logit_error) < 0.05
    assert compute_rms(value_error) < 0.02


@pytest.mark.parametrize("name", ["default", "wide"])
def test_sums_of_one_sign_on_saturated_inputs_do_not_overflow(name):
    matrices = {
        layer: np.full(shape, 1 / shape[1], np.float32)
        for layer, shape in get_weight_shapes(CONFIGS[name]).items()
    }
    spatial_features, global_features, *actors = make_random_inputs(12, (20,))
    inputs = spatial_features | 255, global_features | 255, *actors
    for error, expected in compute_errors(Weights(CONFIGS[name], matrices), inputs):
        assert np.abs(error / expected).max() < 0.005


@pytest.mark.parametrize("factor", [0, 1e-6, 1e5])
def test_the_quantization_follows_the_scale_of_the_activations(factor):
    weights = get_weights("narrow")
    scaled = {name: weights.matrices[name] * factor for name in ("stem", "global_features")}
    weights = replace(weights, matrices=weights.matrices | scaled)
    for error, expected in compute_errors(weights, make_random_inputs(12, (20, 20))):
        assert np.abs(error).max() <= 0.03 * compute_rms(expected)


@pytest.mark.parametrize("kernel", KERNELS[1:])
@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("name", CONFIGS)
def test_each_kernel_gives_the_bits_of_the_portable_one(name, size, kernel):
    inputs = make_random_inputs(size, ACTOR_COUNTS[: 13 if size == 12 else 4])
    expected = Model(get_weights(name), "portable").forward(*inputs)
    actual = Model(get_weights(name), kernel).forward(*inputs)
    assert [x.tobytes() for x in actual] == [x.tobytes() for x in expected]


@pytest.mark.parametrize("kernel", KERNELS)
def test_a_relu_removes_inputs_far_below_the_range_of_int16(kernel):
    weights = make_random_weights(CONFIGS["narrow"])
    for name in ("stem", "context0"):
        weights.matrices[name][0] = -500 * np.abs(weights.matrices[name][0])
    weights.matrices["policy_head.in"][:, 0] = 0
    weights.matrices["downsample1"][:] = 0
    (error, expected), _ = compute_errors(weights, make_random_inputs(12, (40,)), kernel)
    assert compute_rms(error) < 0.1 * compute_rms(expected)


@pytest.mark.parametrize("kernel", KERNELS)
def test_every_machine_gives_the_same_bits(kernel):
    """The weights and inputs come from a hash, since NumPy's generators may change."""

    def generate_bytes(name, *shape):
        content = hashlib.shake_128(name.encode()).digest(int(np.prod(shape)))
        return np.frombuffer(content, np.uint8).reshape(shape)

    matrices = {
        name: generate_bytes(name, *shape).view(np.int8).astype(np.float32) / 2048
        for name, shape in get_weight_shapes(ModelConfig()).items()
    }
    outputs = Model(Weights(ModelConfig(), matrices), kernel).forward(
        generate_bytes("spatial", 2, 12, 12, 40),
        generate_bytes("global", 2, 72),
        np.int32([0, 77, 143]),
        np.int32([0, 1, 3]),
    )
    assert (
        hashlib.sha256(b"".join(x.tobytes() for x in outputs)).hexdigest()[:16]
        == EXPECTED_OUTPUT_HASH
    )


@pytest.mark.parametrize("size", SIZES)
def test_a_view_does_not_depend_on_its_batch(size):
    model, inputs = Model(get_weights("narrow")), make_random_inputs(size, ACTOR_COUNTS)
    results = [model.forward(*select_view(inputs, view)) for view in range(len(ACTOR_COUNTS))]
    expected = tuple(map(np.concatenate, zip(*results, strict=True)))
    np.testing.assert_equal(model.forward(*inputs), expected)


@pytest.mark.parametrize("size", SIZES)
def test_the_skipped_cells_do_not_affect_the_actors(size):
    model, (*features, cells, offsets) = (
        Model(get_weights("default")),
        make_random_inputs(size, [3]),
    )
    cells[:2] = 0, size**2 - 1
    logits, _ = model.forward(*features, cells, offsets)
    model.forward(*make_random_inputs(size, [size**2], seed=1))  # overwrites the workspace
    np.testing.assert_equal(model.forward(*features, cells, offsets)[0], logits)
    every_cell = np.arange(size**2, dtype=np.int32)
    dense_logits = model.forward(*features, every_cell, np.int32([0, size**2]))[0][cells]
    assert np.abs(logits - dense_logits).max() < 0.03 * compute_rms(dense_logits)


def test_without_actors_the_values_are_the_same():
    model = Model(get_weights("narrow"))
    *features, cells, offsets = make_random_inputs(16, (2, 3))
    logits, values = model.forward(*features, cells[:0], offsets * 0)
    assert logits.shape == (0, 15)
    np.testing.assert_equal(values, model.forward(*features, cells, offsets)[1])


def test_an_empty_batch_gives_empty_results():
    logits, values = Model(get_weights("narrow")).forward(*make_random_inputs(12, ()))
    assert (logits.shape, values.shape) == ((0, 15), (0, 2))


def test_threads_share_a_model():
    model = Model(get_weights("narrow"))
    batches = [make_random_inputs(24, ACTOR_COUNTS, seed) for seed in range(8)]
    expected = [model.forward(*inputs) for inputs in batches]
    with ThreadPoolExecutor(4) as executor:
        actual = list(executor.map(lambda inputs: model.forward(*inputs), batches))
    np.testing.assert_equal(actual, expected)


@pytest.mark.parametrize(
    ("index", "argument", "message"),
    [
        (0, np.zeros((2, 20, 20, 40), np.uint8), r"size must be one of \(12, 16, 24, 32\), not 20"),
        (0, np.zeros((2, 12, 16, 40), np.uint8), r"\(2, 12, 12, 40\), not \(2, 12, 16, 40\)"),
        (0, np.zeros((2, 12, 12, 40), np.float32), "dtype mismatch"),
        (0, np.zeros((2, 12, 12, 80), np.uint8)[..., ::2], "not C-contiguous"),
        (1, np.zeros((1, 72), np.uint8), r"global_features must have shape \(2, 72\)"),
        (2, np.int32([0, 1, 144]), "actor_cells must be from 0 to 143, not 144"),
        (2, np.int32([0, -1, 2]), "actor_cells must be from 0 to 143, not -1"),
        (3, np.int32([0, 3]), r"actor_offsets must have shape \(3,\)"),
        (3, np.int32([0, 4, 3]), "actor_offsets must ascend from 0 to 3"),
        (3, np.int32([0, 1, 2]), "actor_offsets must ascend from 0 to 3"),
        (3, np.int32([-1, 1, 3]), "actor_offsets must ascend from 0 to 3"),
    ],
)
def test_an_invalid_argument_is_rejected(index, argument, message):
    inputs = list(make_random_inputs(12, (1, 2)))
    inputs[index] = argument
    with pytest.raises(ValueError, match=message):
        Model(get_weights("blockless")).forward(*inputs)

import json
from pathlib import Path

import numpy as np

from lamplighter.core.constants import GLOBAL_FEATURE_COUNT, SPATIAL_CHANNEL_COUNT
from lamplighter.policy.nn.model_config import get_weight_shapes
from lamplighter.policy.nn.weights import Weights

FORMAT_1_SHAPES_FILE = Path(__file__).parents[2] / "data/release-0.5.0/weight-shapes.json"


def make_random_weights(config, seed=0):
    """The values are exact in half precision."""
    rng = np.random.default_rng(seed)
    matrices = {
        name: rng.normal(0, shape[1] ** -0.5, shape).astype(np.float16).astype(np.float32)
        for name, shape in get_weight_shapes(config).items()
    }
    return Weights(config, matrices)


def convert_to_format_1(matrices):
    """Release 0.5.0 lists its layers in the order of `get_weight_shapes`."""
    names = json.loads(FORMAT_1_SHAPES_FILE.read_text())
    return dict(zip(names, matrices.values(), strict=True))


def make_random_inputs(size, actor_counts, seed=0):
    """The arguments of `Model.forward`, with one view for each of `actor_counts`."""
    rng = np.random.default_rng(seed)
    shape = (len(actor_counts), size, size, SPATIAL_CHANNEL_COUNT)
    return (
        rng.integers(256, size=shape, dtype=np.uint8) * (rng.random(shape) < 0.2),
        rng.integers(256, size=(len(actor_counts), GLOBAL_FEATURE_COUNT), dtype=np.uint8),
        rng.integers(size**2, size=sum(actor_counts), dtype=np.int32),
        np.cumsum([0, *actor_counts], dtype=np.int32),
    )


def select_view(inputs, view):
    spatial_features, global_features, cells, offsets = inputs
    start, end = offsets[view : view + 2]
    return (
        spatial_features[view : view + 1],
        global_features[view : view + 1],
        cells[start:end],
        np.int32([0, end - start]),
    )

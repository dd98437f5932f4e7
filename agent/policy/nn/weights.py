"""The weights file: a NumPy .npz of a config, a calibration and half-precision matrices."""

import io
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ...core.constants import GLOBAL_FEATURE_COUNT, SPATIAL_CHANNEL_COUNT
from ...core.inference import KERNELS
from ...errors import InputError
from .calibration import Calibration
from .compiler import compile_network
from .model_config import ModelConfig, get_weight_shapes

FORMAT_VERSION = 2
MAX_UNPACKED_BYTES = 64 << 20
MAX_WEIGHT = 1000  # trained weights are below 10
# Trained networks reach about 100. Training overflows float32 from about 1e10.
MAX_ACTIVATION = 1e7

FORMAT_1_CONFIG = ModelConfig(widths=(48, 64, 128), block_counts=(1, 2, 3, 2, 1), head_width=128)
_FORMAT_1_TERMS = {
    "numbers": "global_features",
    "shrink": "downsample",
    "grow": "upsample",
    "survey": "global_pool",
    "policy": "policy_head",
    "outlook": "value_head",
}

Matrix = TypeVar("Matrix")


@dataclass(frozen=True, eq=False)
class Weights:
    config: ModelConfig
    matrices: dict[str, NDArray[np.float32]]  # as in `get_weight_shapes`
    calibration: Calibration = field(default_factory=Calibration)


def encode_weights(weights: Weights) -> bytes:
    """Raises InputError rather than return a file that `decode_weights` would reject."""
    with np.errstate(over="ignore"):  # validation reports the overflow
        matrices = {name: matrix.astype(np.float16) for name, matrix in weights.matrices.items()}
    metadata = {"version": FORMAT_VERSION, **asdict(weights.config), **asdict(weights.calibration)}
    buffer = io.BytesIO()
    np.savez(buffer, **metadata, **matrices)  # type: ignore[arg-type]
    decode_weights(buffer.getvalue())
    return buffer.getvalue()


def decode_weights(content: bytes) -> Weights:
    """Reads format 1 or 2, without pickle. Raises InputError unless the values are usable."""
    try:
        with np.lib.npyio.NpzFile(io.BytesIO(content), allow_pickle=False) as archive:
            assert archive.zip is not None
            if sum(member.file_size for member in archive.zip.infolist()) > MAX_UNPACKED_BYTES:
                raise ValueError(f"they unpack to more than {MAX_UNPACKED_BYTES >> 20} MiB")
            weights = _read_archive(archive)
        _validate_weights(weights)
    except Exception as error:  # zipfile, its codecs and NumPy raise a dozen types for a bad file
        raise InputError(f"cannot use these weights: {error}") from None
    return weights


def migrate_matrices(matrices: Mapping[str, Matrix]) -> dict[str, Matrix]:
    """Renames the layers of format 1, in their order. Their config is FORMAT_1_CONFIG."""
    return {
        re.sub("[a-z_]+", lambda term: _FORMAT_1_TERMS.get(term[0], term[0]), name): matrix
        for name, matrix in matrices.items()
    }


def _read_archive(archive: Mapping[str, NDArray[Any]]) -> Weights:
    version = archive["version"].item()
    keys = {key: key for key in archive}
    if version == 1:
        config, calibration, keys = FORMAT_1_CONFIG, Calibration(), migrate_matrices(keys)
    elif version == FORMAT_VERSION:
        config = ModelConfig(**_read_fields(archive, ModelConfig))
        calibration = Calibration(**_read_fields(archive, Calibration))
    else:
        raise ValueError(f"this release reads versions 1 to {FORMAT_VERSION}, not {version!r}")
    with np.errstate(over="ignore"):  # validation reports the overflow
        matrices = {
            name: archive[keys.get(name, name)].astype(np.float32, casting="same_kind")
            for name in get_weight_shapes(config)
        }
    return Weights(config, matrices, calibration)


def _read_fields(archive: Mapping[str, NDArray[Any]], record_type: type) -> dict[str, Any]:
    values = {}
    for name in (record_field.name for record_field in fields(record_type)):
        array = archive[name]
        if array.dtype.kind not in "iuf" or array.ndim > 1 or array.size > 16:
            raise ValueError(f"{name} has dtype {array.dtype} and shape {array.shape}")
        values[name] = tuple(array.tolist()) if array.ndim else array.item()
    return values


def _validate_weights(weights: Weights) -> None:
    for name, shape in get_weight_shapes(weights.config).items():
        matrix = weights.matrices[name]
        if matrix.shape != shape or not np.isfinite(magnitude := np.abs(matrix).max()):
            raise ValueError(f"{name} is not a finite {shape} matrix")
        if magnitude > MAX_WEIGHT:
            raise ValueError(
                f"{name} has a value of magnitude {magnitude:g}, above the limit of {MAX_WEIGHT}"
            )
    if not _compute_max_activation(weights) <= MAX_ACTIVATION:  # also true of NaN
        raise ValueError(
            f"their scale is too large (activations exceed {MAX_ACTIVATION:g} on a test input)"
        )


def _compute_max_activation(weights: Weights) -> float:
    """The largest magnitude in a forward pass over small boards, from sparse to saturated.

    Moderate weights can overflow, since the layers' gains multiply. An analytic bound on that
    product is too loose: it would reject trained networks.
    """
    rng = np.random.default_rng(0)
    densities = np.array([0.05, 0.3, 1])

    def generate_input(*shape: int) -> NDArray[np.uint8]:
        size = (*shape, len(densities))
        values = rng.integers(256, size=size) * (rng.random(size) < densities)
        return np.ascontiguousarray(np.moveaxis(values, -1, 0), np.uint8)

    size = 12
    logits, values, max_range = compile_network(weights.config, weights.matrices, size).run(
        generate_input(size, size, SPATIAL_CHANNEL_COUNT),
        generate_input(GLOBAL_FEATURE_COUNT),
        np.tile(np.arange(size**2, dtype=np.int32), len(densities)),
        np.arange(len(densities) + 1, dtype=np.int32) * size**2,
        KERNELS[-1],
    )
    return float(np.max([max_range, np.abs(logits).max(), np.abs(values).max()]))

"""The checkpoint file, and its migration from format 1."""

import io
from pathlib import Path
from typing import Any, NotRequired, TypedDict

import torch

from ..errors import InputError
from ..files import write_atomically
from ..policy.nn.weights import FORMAT_1_CONFIG, Weights, encode_weights, migrate_matrices
from .config import Overrides
from .device import DEVICE

FORMAT_VERSION = 2


class LegacyInputs(TypedDict):
    """All that format 1 records of its run's inputs."""

    arguments_hash: str
    is_self_play: bool


class Checkpoint(TypedDict):
    version: int
    elapsed_seconds: float
    position_count: int
    weights: bytes  # the content of the run's weights file
    config: Overrides
    state: dict[str, Any]  # the trainer's; empty after a migration
    input_hashes: NotRequired[dict[str, str]]
    previous_weights_hash: NotRequired[str | None]  # of the weights file when this was written
    legacy_inputs: NotRequired[LegacyInputs]  # format 1 has this instead of the two above


def load_checkpoint(path: Path) -> Checkpoint:
    try:
        content = torch.load(path, DEVICE, weights_only=True)
        checkpoint = content if "version" in content else _migrate_format_1(content)
        if checkpoint["version"] != FORMAT_VERSION:
            raise InputError(
                f"this release reads versions 1 to {FORMAT_VERSION}, not {checkpoint['version']!r}"
            )
        if not checkpoint.keys() >= Checkpoint.__required_keys__:
            raise KeyError(list(checkpoint))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except Exception as error:  # PyTorch raises a dozen types for a damaged file
        raise InputError(f"{path} is not a checkpoint; choose another --out") from error
    return checkpoint


def save_checkpoint(path: Path, checkpoint: Checkpoint) -> None:
    buffer = io.BytesIO()
    torch.save(checkpoint, buffer)
    write_atomically(path, buffer.getvalue())


def _migrate_format_1(content: dict[str, Any]) -> Checkpoint:
    matrices = {name: matrix.detach().cpu().numpy() for name, matrix in content["weights"].items()}
    checkpoint = Checkpoint(
        version=FORMAT_VERSION,
        elapsed_seconds=content["spent"],
        position_count=content["positions"],
        weights=encode_weights(Weights(FORMAT_1_CONFIG, migrate_matrices(matrices))),
        config={},
        state={},
    )
    if "input_hashes" in content:  # release 0.6.0 added these two keys
        checkpoint["input_hashes"] = content["input_hashes"]
        checkpoint["previous_weights_hash"] = content["previous_weights_hash"]
    else:
        checkpoint["legacy_inputs"] = LegacyInputs(
            arguments_hash=content["recipe"], is_self_play=len(content["optimizers"]) == 1
        )
    return checkpoint

"""Runs the operations that `policy.nn.compiler` traces, in int16 and without the GIL."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

WIDTH_MULTIPLE: int  # of a layer's channels
MAX_WIDTH: int
KERNELS: tuple[str, ...]  # those that this processor supports, slowest first; all give equal bits

class Opcode(IntEnum):
    LINEAR = ...
    BYTE_LINEAR = ...  # reads the uint8 features
    DOWNSAMPLE = ...
    UPSAMPLE = ...
    CONVOLUTION_3 = ...  # the digit is Winograd's tile size
    CONVOLUTION_4 = ...
    GLOBAL_POOL = ...
    ADDITION = ...

class AddendType(IntEnum):
    NO_ADDEND = ...
    BIAS_ADDEND = ...
    RESIDUAL_ADDEND = ...

def allocate_huge_pages(byte_count: int) -> NDArray[np.uint8]:
    """Uninitialized memory that starts on a huge page."""

class Stage:
    """Operations that run on up to `capacity` items at once. Their offsets are not checked."""

    def __init__(self, operations: Sequence[Any], output_width: int, capacity: int) -> None: ...

class Program:
    """The network for one map size. Threads may share it."""

    def __init__(
        self, size: int, encoder: Stage, decoder: Stage, policy_head: Stage, float_count: int
    ) -> None: ...
    def run(
        self,
        spatial_features: NDArray[np.uint8],
        global_features: NDArray[np.uint8],
        actor_cells: NDArray[np.int32],
        actor_offsets: NDArray[np.int32],
        kernel_name: str,
    ) -> tuple[NDArray[np.float32], NDArray[np.float32], float]:
        """The results of `Model.forward`, and the largest magnitude that a layer quantized."""

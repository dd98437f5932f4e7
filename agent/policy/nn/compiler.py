"""Compiles the layer graph for one map size, by tracing it into a list of operations."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...core.constants import ACTION_COUNT, GLOBAL_FEATURE_COUNT, SPATIAL_CHANNEL_COUNT
from ...core.inference import AddendType, Opcode, Program, Stage
from .model_config import VALUE_COUNT, ModelConfig
from .network import Network
from .packing import PackedLayer, consolidate_layers, pack_convolution, pack_linear

# By map size: the views that pass through a layer together. More of them share each load of the
# weights, and fewer fit in the cache.
GROUP_SIZES = {12: 6, 16: 6, 24: 3, 32: 3}
ACTOR_GROUP_SIZE = 48


@dataclass(eq=False)
class Tensor:
    size: int  # 1 for a vector
    width: int
    is_uint8: bool = False
    relu_input: "Tensor | None" = None  # the consumer applies the ReLU to this tensor
    offset: int = 0  # in the workspace's floats


@dataclass
class Operation:
    opcode: Opcode
    input: Tensor
    output: Tensor
    layer: PackedLayer | None = None
    has_relu: bool = False
    addend: Tensor | None = None
    addend_type: AddendType = AddendType.NO_ADDEND


class TracingBackend:
    """Records the operations, fusing each ReLU with its consumer and each sum with its producer."""

    def __init__(self, matrices: Mapping[str, NDArray[np.float32]]) -> None:
        self._matrices = matrices
        self._operations: list[Operation] = []

    def pop_operations(self) -> list[Operation]:
        operations, self._operations = self._operations, []
        return operations

    def normalize_bytes(self, x: Tensor) -> Tensor:
        return Tensor(x.size, x.width, is_uint8=True)

    def apply_linear(self, layer: str, x: Tensor) -> Tensor:
        packed = pack_linear(self._matrices[layer])
        opcode = Opcode.BYTE_LINEAR if x.is_uint8 else Opcode.LINEAR
        return self._record_operation(opcode, x, Tensor(x.size, len(packed.scales)), packed)

    def apply_relu(self, x: Tensor) -> Tensor:
        return Tensor(x.size, x.width, relu_input=x)

    def apply_convolution(self, layer: str, x: Tensor) -> Tensor:
        opcode, tile_size = (Opcode.CONVOLUTION_3, 3) if x.size % 4 else (Opcode.CONVOLUTION_4, 4)
        packed = pack_convolution(self._matrices[layer], tile_size)
        return self._record_operation(opcode, x, Tensor(x.size, x.width), packed)

    def apply_downsample(self, layer: str, x: Tensor) -> Tensor:
        matrix = self._matrices[layer]
        output = Tensor(x.size // 2, len(matrix))
        return self._record_operation(Opcode.DOWNSAMPLE, x, output, pack_linear(matrix))

    def apply_upsample(self, layer: str, x: Tensor) -> Tensor:
        matrix = self._matrices[layer]
        output = Tensor(2 * x.size, len(matrix) // 4)
        return self._record_operation(Opcode.UPSAMPLE, x, output, pack_linear(matrix))

    def apply_global_pool(self, x: Tensor) -> Tensor:
        return self._record_operation(Opcode.GLOBAL_POOL, x, Tensor(1, x.width))

    def add_residual(self, x: Tensor, residual: Tensor) -> Tensor:
        return self._record_sum(x, residual, AddendType.RESIDUAL_ADDEND)

    def add_bias(self, x: Tensor, bias: Tensor) -> Tensor:
        return self._record_sum(x, bias, AddendType.BIAS_ADDEND)

    def _record_operation(
        self, opcode: Opcode, x: Tensor, output: Tensor, layer: PackedLayer | None = None
    ) -> Tensor:
        has_relu = x.relu_input is not None
        self._operations.append(Operation(opcode, x.relu_input or x, output, layer, has_relu))
        return output

    def _record_sum(self, x: Tensor, addend: Tensor, addend_type: AddendType) -> Tensor:
        if self._operations[-1].output is not x or self._operations[-1].addend:
            self._record_operation(Opcode.ADDITION, x, x)
        operation = self._operations[-1]
        operation.output = Tensor(x.size, x.width)
        operation.addend, operation.addend_type = addend, addend_type
        return operation.output


def trace_network(
    config: ModelConfig, matrices: Mapping[str, NDArray[np.float32]], size: int
) -> tuple[list[Operation], list[Operation], list[Operation]]:
    """The operations of the encoder with the value head, of the decoder and of the policy head."""
    backend = TracingBackend(matrices)
    network = Network(config, backend)
    levels = network.encode(Tensor(size, SPATIAL_CHANNEL_COUNT), Tensor(1, GLOBAL_FEATURE_COUNT))
    network.apply_value_head(levels)
    encoder = backend.pop_operations()
    features = network.decode(levels)
    decoder = backend.pop_operations()
    network.apply_policy_head(Tensor(1, features.width))
    return encoder, decoder, backend.pop_operations()


def compile_network(
    config: ModelConfig, matrices: Mapping[str, NDArray[np.float32]], size: int
) -> Program:
    if size not in GROUP_SIZES:
        raise ValueError(f"size must be one of {tuple(GROUP_SIZES)}, not {size}")
    encoder, decoder, policy_head = trace_network(config, matrices, size)
    _consolidate_weights(encoder + decoder + policy_head)
    group_size, actor_features = GROUP_SIZES[size], policy_head[0].input
    actor_features.offset = _allocate_tensors(encoder + decoder, group_size, start=0)
    start = actor_features.offset + ACTOR_GROUP_SIZE * actor_features.width
    float_count = _allocate_tensors(policy_head, ACTOR_GROUP_SIZE, start)
    return Program(
        size,
        Stage(encoder, VALUE_COUNT, group_size),
        Stage(decoder, actor_features.width, group_size),
        Stage(policy_head, ACTION_COUNT, ACTOR_GROUP_SIZE),
        float_count,
    )


def _consolidate_weights(operations: Sequence[Operation]) -> None:
    layers = iter(consolidate_layers([x.layer for x in operations if x.layer]))
    for operation in operations:
        operation.layer = operation.layer and next(layers)


def _allocate_tensors(operations: Sequence[Operation], item_count: int, start: int) -> int:
    """Sets each output's offset, reusing those of dead tensors. Returns the end offset."""
    last_consumers = {
        x: operation for operation in operations for x in (operation.input, operation.addend)
    }
    free_offsets: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    live_tensors: set[Tensor] = set()

    def release_tensor(x: Tensor | None, operation: Operation) -> None:
        if x in live_tensors and last_consumers[x] is operation:
            live_tensors.remove(x)
            free_offsets[x.size, x.width].append(x.offset)

    end = start
    for operation in operations:
        output = operation.output
        # An output may overwrite its residual, which keeps the sum in the cache.
        if operation.addend is not operation.input:
            release_tensor(operation.addend, operation)
        if offsets := free_offsets[output.size, output.width]:
            output.offset = offsets.pop()
        else:
            output.offset = end
            end += item_count * output.size**2 * output.width
        live_tensors.add(output)
        release_tensor(operation.input, operation)
    return end

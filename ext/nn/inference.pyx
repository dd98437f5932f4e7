"""Runs a compiled network. inference.pyi documents it."""

import numpy as np

from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.stdint cimport int32_t
from libc.string cimport memcpy, memset

from nn.features cimport GLOBAL_FEATURES, SPATIAL_CHANNELS

include "kernels.pxi"

cdef enum:
    HUGE_PAGE_BYTES = 2 << 20
    MAX_GROUP_SIZE = 12
    MAX_DECODER_LENGTH = 40  # in operations

WIDTH_MULTIPLE = BLOCK_WIDTH
MAX_WIDTH = MAX_LAYER_WIDTH
assert <int>GLOBAL_FEATURES % DEPTH_MULTIPLE == <int>SPATIAL_CHANNELS % DEPTH_MULTIPLE == 0

cdef Kernel kernels[MAX_KERNEL_COUNT]
cdef int kernel_count = find_kernels(kernels)
KERNELS = tuple([kernels[i].name.decode() for i in range(kernel_count)])


def allocate_huge_pages(Py_ssize_t byte_count):
    # NumPy asks Linux for huge pages from 4 MiB. They make the forward pass 5-10% faster.
    buffer = np.empty((byte_count // HUGE_PAGE_BYTES + 2) * HUGE_PAGE_BYTES, np.uint8)
    start = -buffer.ctypes.data % HUGE_PAGE_BYTES
    return buffer[start:start + byte_count]


cdef class Stage:
    cdef Operation* operations
    cdef int operation_count, input, output, output_width, capacity
    cdef object layers  # keeps the weights alive

    def __cinit__(self, operations, int output_width, int capacity):
        self.input = operations[0].input.offset
        self.output = operations[len(operations) - 1].output.offset
        self.output_width, self.capacity = output_width, capacity
        self.layers = [source.layer for source in operations]
        self.operations = <Operation*>PyMem_Calloc(len(operations), sizeof(Operation))
        if not self.operations:
            raise MemoryError
        for source in operations:
            self.operations[self.operation_count] = convert_operation(source)
            self.operation_count += 1

    def __dealloc__(self):
        PyMem_Free(self.operations)

    cdef void run(self, const Kernel* kernel, Batch* batch) noexcept nogil:
        cdef int i
        batch.input_masks = batch.output_masks = NULL
        for i in range(self.operation_count):
            kernel.run_operation(&self.operations[i], batch)

    cdef void run_sparse(
        self, const Kernel* kernel, Batch* batch, const int32_t* cells, const int32_t* offsets,
        int size,
    ) noexcept nogil:
        """Computes only the receptive field of `cells`. Each operation must feed the next."""
        cdef uint32_t masks[MAX_DECODER_LENGTH + 1][MAX_GROUP_SIZE * MAX_MAP_SIZE]
        cdef uint32_t* rows
        cdef int i, view, actor
        for view in range(batch.item_count):
            rows = &masks[self.operation_count][view * MAX_MAP_SIZE]
            memset(rows, 0, size * sizeof(uint32_t))
            for actor in range(offsets[view], offsets[view + 1]):
                rows[cells[actor] // size] |= <uint32_t>1 << cells[actor] % size
            for i in reversed(range(self.operation_count)):
                fill_input_mask(&self.operations[i], rows, &masks[i][view * MAX_MAP_SIZE])
                rows = &masks[i][view * MAX_MAP_SIZE]
        for i in range(self.operation_count):
            batch.input_masks, batch.output_masks = masks[i], masks[i + 1]
            kernel.run_operation(&self.operations[i], batch)

    cdef void copy_output(self, const Batch* batch, float* output, Py_ssize_t start) noexcept nogil:
        """A head's output is padded to one block."""
        cdef int item
        for item in range(batch.item_count):
            memcpy(
                output + (start + item) * self.output_width,
                batch.tensors + self.output + item * BLOCK_WIDTH,
                self.output_width * sizeof(float),
            )


cdef void fill_input_mask(
    const Operation* operation, const uint32_t* output_rows, uint32_t* input_rows
) noexcept nogil:
    """Marks the cells that the marked outputs of an upsampling or a convolution read."""
    cdef int x, y, size = operation.input_size
    cdef uint32_t row
    for y in range(size):
        if operation.opcode == UPSAMPLE:
            row, input_rows[y] = output_rows[2 * y] | output_rows[2 * y + 1], 0
            for x in range(size):
                input_rows[y] |= (row >> 2 * x & 3 != 0) << x
        else:
            row = output_rows[max(y - 1, 0)] | output_rows[y] | output_rows[min(y + 1, size - 1)]
            input_rows[y] = (row << 1 | row | row >> 1) & get_row_mask(NULL, 0, y, size)


cdef Operation convert_operation(source) except *:
    cdef Operation operation
    cdef const int16_t[::1] weights
    cdef const float[::1] scales
    memset(&operation, 0, sizeof(operation))
    operation.opcode, operation.addend_type = source.opcode, source.addend_type
    operation.has_relu = source.has_relu
    operation.input, operation.output = source.input.offset, source.output.offset
    operation.addend = (source.addend or source.output).offset
    operation.input_size, operation.input_width = source.input.size, source.input.width
    operation.output_width = source.output.width
    if source.layer:
        weights, scales, operation.input_limit = source.layer
        operation.weights, operation.scales = &weights[0], &scales[0]
    return operation


cdef class Program:
    cdef Stage encoder, decoder, policy_head
    cdef int size
    cdef Py_ssize_t workspace_bytes
    cdef list idle_workspaces  # a call takes one, so threads can share the program

    def __init__(
        self, int size, Stage encoder not None, Stage decoder not None, Stage policy_head not None,
        Py_ssize_t float_count,
    ):
        if encoder.capacity > MAX_GROUP_SIZE:
            raise ValueError(f"capacity must be at most {MAX_GROUP_SIZE}, not {encoder.capacity}")
        if decoder.operation_count > MAX_DECODER_LENGTH:
            raise ValueError(
                f"decoder must have at most {MAX_DECODER_LENGTH} operations, "
                f"not {decoder.operation_count}"
            )
        self.size, self.encoder, self.decoder = size, encoder, decoder
        self.policy_head = policy_head
        self.workspace_bytes = float_count * sizeof(float) + sizeof(Scratch)
        self.idle_workspaces = []

    def run(
        self,
        const uint8_t[:, :, :, ::1] spatial_features not None,
        const uint8_t[:, ::1] global_features not None,
        const int32_t[::1] actor_cells not None,
        const int32_t[::1] actor_offsets not None,
        kernel_name,
    ):
        if kernel_name not in KERNELS:
            raise ValueError(f"kernel must be one of {KERNELS}, not {kernel_name!r}")
        cdef const Kernel* kernel = &kernels[KERNELS.index(kernel_name)]
        cdef Py_ssize_t start, view_count = spatial_features.shape[0]
        validate_shape(
            "spatial_features", spatial_features.shape,
            (view_count, self.size, self.size, SPATIAL_CHANNELS),
        )
        validate_shape("global_features", global_features.shape, (view_count, GLOBAL_FEATURES))
        validate_shape("actor_offsets", actor_offsets.shape, (view_count + 1,))
        validate_actors(actor_cells, actor_offsets, self.size * self.size)

        logits = np.empty((actor_cells.shape[0], self.policy_head.output_width), np.float32)
        values = np.empty((view_count, self.encoder.output_width), np.float32)
        cdef float[:, ::1] logit_view = logits, value_view = values
        try:
            workspace = self.idle_workspaces.pop()
        except IndexError:
            workspace = allocate_huge_pages(self.workspace_bytes)
        cdef uint8_t[::1] memory = workspace
        cdef Batch batch
        batch.tensors, batch.max_range = <float*>&memory[0], 0
        batch.scratch = <Scratch*>&memory[self.workspace_bytes - sizeof(Scratch)]
        with nogil:
            start = 0
            while start < view_count:
                batch.item_count = min(self.encoder.capacity, view_count - start)
                batch.bytes[0] = &global_features[start, 0]
                batch.bytes[1] = &spatial_features[start, 0, 0, 0]
                self.encoder.run(kernel, &batch)
                self.encoder.copy_output(&batch, &value_view[0, 0], start)
                if actor_offsets[start + batch.item_count] > actor_offsets[start]:
                    self.run_policy(
                        kernel, &batch, &actor_cells[0], &actor_offsets[start], &logit_view[0, 0]
                    )
                start += self.encoder.capacity
        self.idle_workspaces.append(workspace)
        return logits, values, batch.max_range

    cdef void run_policy(
        self, const Kernel* kernel, Batch* batch, const int32_t* cells, const int32_t* offsets,
        float* logits,
    ) noexcept nogil:
        cdef int view, view_count = batch.item_count, size = self.size
        cdef int width = self.decoder.output_width
        cdef Py_ssize_t actor
        self.decoder.run_sparse(kernel, batch, cells, offsets, size)

        cdef const float* features = batch.tensors + self.decoder.output
        cdef float* rows = batch.tensors + self.policy_head.input
        cdef int row_count = 0
        for view in range(view_count):
            for actor in range(offsets[view], offsets[view + 1]):
                memcpy(
                    rows + row_count * width,
                    features + (view * size * size + cells[actor]) * width,
                    width * sizeof(float),
                )
                row_count += 1
                if row_count == self.policy_head.capacity or actor + 1 == offsets[view_count]:
                    batch.item_count, row_count = row_count, 0
                    self.policy_head.run(kernel, batch)
                    self.policy_head.copy_output(batch, logits, actor + 1 - batch.item_count)


cdef validate_shape(name, const Py_ssize_t* lengths, tuple expected):
    actual = tuple([lengths[axis] for axis in range(len(expected))])
    if actual != expected:
        raise ValueError(f"{name} must have shape {expected}, not {actual}")


cdef validate_actors(const int32_t[::1] cells, const int32_t[::1] offsets, int cell_count):
    cdef Py_ssize_t i, view_count = offsets.shape[0] - 1
    cdef bint is_valid = offsets[0] == 0 and offsets[view_count] == cells.shape[0]
    for i in range(view_count):
        is_valid &= offsets[i] <= offsets[i + 1]
    if not is_valid:
        raise ValueError(
            f"actor_offsets must ascend from 0 to {cells.shape[0]}, not {np.asarray(offsets)}"
        )
    for i in range(cells.shape[0]):
        if not 0 <= cells[i] < cell_count:
            raise ValueError(f"actor_cells must be from 0 to {cell_count - 1}, not {cells[i]}")

"""Distances on a grid. paths.pyi documents them."""

import numpy as np

from cpython.buffer cimport (
    PyBUF_ND, PyBUF_STRIDES, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer,
)
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint8_t

from analysis.grid cimport run_bfs
from engine.state cimport CENTER, EAST, NORTH, SOUTH, WEST

cdef int MAX_GRID_CELLS = 1 << 24  # the largest integer that float32 counts exactly
cdef object asarray = np.asarray, empty = np.empty
cdef object ARRAY = np.ndarray, BOOL = np.dtype(bool), FLOAT = np.dtype("f4")


def distance(origin, target):
    (x, y), (target_x, target_y) = origin, target
    return abs(target_x - x) + abs(target_y - y)


def direction(origin, target):
    (x, y), (target_x, target_y) = origin, target
    dx, dy = target_x - x, target_y - y
    if abs(dx) > abs(dy):
        return EAST if dx > 0 else WEST
    return SOUTH if dy > 0 else NORTH if dy < 0 else CENTER


def distance_field(sources, blocked=None, *, bint touch=False):
    cdef Py_buffer source_buffer, blocked_buffer, output_buffer
    _acquire_mask(sources, &source_buffer, "sources")
    try:
        shape = source_buffer.shape[0], source_buffer.shape[1]
        _acquire_mask(
            np.zeros(shape, bool) if blocked is None else blocked, &blocked_buffer, "blocked"
        )
        try:
            if (
                blocked_buffer.shape[0] != source_buffer.shape[0]
                or blocked_buffer.shape[1] != source_buffer.shape[1]
            ):
                raise ValueError(f"blocked must have the same shape as sources, {shape}")
            distances = empty(shape, FLOAT)
            PyObject_GetBuffer(distances, &output_buffer, PyBUF_WRITABLE)
            PyBuffer_Release(&output_buffer)  # `distances` keeps the memory alive
            _fill_distances(
                <float*>output_buffer.buf, &source_buffer, <const uint8_t*>blocked_buffer.buf, touch
            )
            return distances
        finally:
            PyBuffer_Release(&blocked_buffer)
    finally:
        PyBuffer_Release(&source_buffer)


cdef int _acquire_mask(grid, Py_buffer* buffer, str name) except -1:
    """Acquires a raw buffer: a typed memoryview takes longer than searching a small map."""
    mask = grid if type(grid) is ARRAY else asarray(grid)
    if mask.dtype == BOOL:
        PyObject_GetBuffer(mask, buffer, PyBUF_STRIDES)
        is_valid = buffer.ndim == 2 and 0 < buffer.len <= MAX_GRID_CELLS
        if is_valid and buffer.strides[1] == 1 and buffer.strides[0] == buffer.shape[1]:
            return 0
        PyBuffer_Release(buffer)
        if is_valid:
            return PyObject_GetBuffer(mask.copy(), buffer, PyBUF_ND)
    raise ValueError(
        f"{name} must be a grid of 1 to {MAX_GRID_CELLS} booleans by [y, x],"
        f" not {mask.dtype} of shape {mask.shape}"
    )


cdef int _fill_distances(
    float* distances, const Py_buffer* source_buffer, const uint8_t* blocked, bint touch
) except -1:
    cdef int cell
    cdef int32_t* queue = <int32_t*>PyMem_Malloc((source_buffer.len + 1) * sizeof(int32_t))
    if queue == NULL:
        raise MemoryError
    run_bfs(
        distances, <const uint8_t*>source_buffer.buf, blocked, source_buffer.shape[1],
        source_buffer.shape[0], queue
    )
    PyMem_Free(queue)
    for cell in range(0 if touch else source_buffer.len):
        distances[cell] = INFINITY if blocked[cell] * distances[cell] > 0 else distances[cell]
    return 0

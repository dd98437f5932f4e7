# The arrays of an observation dictionary, for loops that release the GIL.

from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport int32_t, uint8_t

from engine.state cimport State
from nn.actors cimport ACTION_COUNT, Actor, write_actor_rows, write_padding_rows
from nn.features cimport (
    GLOBAL_FEATURES, SPATIAL_CHANNELS, copy_spatial_features, encode_global_features,
)


cdef enum:
    MAX_CACHED_BYTES = 4 << 20  # larger outputs would only evict the games' states

cdef struct ObservationBuffers:
    int max_actors
    bint bypass_cache  # then each writing thread must call `fence_streams`
    uint8_t* spatial_features
    uint8_t* global_features
    int32_t* actor_cells
    uint8_t* action_mask
    int32_t* actor_count


cdef inline void* get_writable_data(array) except NULL:
    """The pointer is valid while the caller holds `array`."""
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_C_CONTIGUOUS | PyBUF_WRITABLE)
    PyBuffer_Release(&view)
    return view.buf


cdef inline dict allocate_observations(
    ObservationBuffers* buffers, tuple shape, int size, int max_actors, allocate
):
    """Returns arrays with the leading dimensions `shape`, and points `buffers` at them."""
    cdef dict arrays = {
        "spatial_features": allocate((*shape, size, size, SPATIAL_CHANNELS), "uint8"),
        "global_features": allocate((*shape, GLOBAL_FEATURES), "uint8"),
        "actor_cells": allocate((*shape, max_actors), "int32"),
        "action_mask": allocate((*shape, max_actors, ACTION_COUNT), "bool"),
        "actor_count": allocate(shape, "int32"),
    }
    arrays["actor_count"][...] = max_actors  # so that the first write pads every row
    buffers.max_actors = max_actors
    buffers.spatial_features = <uint8_t*>get_writable_data(arrays["spatial_features"])
    buffers.global_features = <uint8_t*>get_writable_data(arrays["global_features"])
    buffers.actor_cells = <int32_t*>get_writable_data(arrays["actor_cells"])
    buffers.action_mask = <uint8_t*>get_writable_data(arrays["action_mask"])
    buffers.actor_count = <int32_t*>get_writable_data(arrays["actor_count"])
    buffers.bypass_cache = (
        arrays["spatial_features"].nbytes > MAX_CACHED_BYTES
        and <size_t>buffers.spatial_features % 16 == 0
    )
    return arrays


cdef inline void write_observation(
    const ObservationBuffers* buffers, Py_ssize_t index, const State* state, int team, int symmetry,
    const uint8_t* spatial_features, const Actor* actors, int actor_count,
) noexcept nogil:
    """`spatial_features` is the result of `encode_spatial_features`, which both teams share."""
    cdef int size = state.size
    cdef int32_t* cells = buffers.actor_cells + index * buffers.max_actors
    cdef uint8_t* action_mask = buffers.action_mask + index * buffers.max_actors * ACTION_COUNT
    copy_spatial_features(
        spatial_features, size, team, symmetry,
        buffers.spatial_features + index * size * size * SPATIAL_CHANNELS, buffers.bypass_cache,
    )
    encode_global_features(state, team, buffers.global_features + index * GLOBAL_FEATURES)
    write_actor_rows(actors, actor_count, size, symmetry, cells, action_mask)
    write_padding_rows(
        actor_count, min(buffers.actor_count[index], buffers.max_actors), size, cells, action_mask
    )
    buffers.actor_count[index] = actor_count

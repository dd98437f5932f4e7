# Pointers to array data, valid while the caller holds the array. Acquiring a typed memoryview
# takes longer than most of the planner's loops.

from cpython.buffer cimport PyBUF_FORMAT, PyBUF_ND, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport strchr


cdef inline float* get_float_data(array, Py_ssize_t count) except NULL:
    return <float*>_get_data(array, count, b"f", sizeof(float))


cdef inline int64_t* get_int_data(array, Py_ssize_t count) except NULL:
    return <int64_t*>_get_data(array, count, b"lq", sizeof(int64_t))


cdef inline uint8_t* get_bool_data(array, Py_ssize_t count) except NULL:
    return <uint8_t*>_get_data(array, count, b"?", 1)


cdef inline const int64_t* get_index_data(
    array, Py_ssize_t count, int minimum, int limit
) except NULL:
    """Returns the data of `array`, after checking that `minimum` <= value < `limit`."""
    cdef const int64_t* values = get_int_data(array, count)
    cdef Py_ssize_t i
    for i in range(count):
        if not minimum <= values[i] < limit:
            raise ValueError(f"{values[i]} is not between {minimum} and {limit - 1}")
    return values


cdef inline void* _get_data(
    array, Py_ssize_t count, const char* formats, int item_size
) except NULL:
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_ND | PyBUF_FORMAT)
    cdef bint is_compatible = strchr(formats, view.format[0]) != NULL and view.itemsize == item_size
    cdef void* data = view.buf if is_compatible and view.len == count * item_size else NULL
    PyBuffer_Release(&view)
    if data == NULL:
        raise ValueError(f"expected {count} values of type {chr(formats[0])!r}, not {array!r}")
    return data

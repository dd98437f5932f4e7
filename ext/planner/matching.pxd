# The maximum-weight matching behind task allocation and move selection.

from cpython.bytes cimport PyBytes_AsString, PyBytes_FromStringAndSize
from libc.math cimport INFINITY
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t
from libc.string cimport memset

from engine.arrays cimport get_int_data
from engine.state cimport MAX_CELLS, MAX_UNITS, NONE


cdef enum:
    MAX_SLOTS = 2 * MAX_CELLS

cdef struct Options:
    Py_ssize_t count
    const int64_t* units
    const int64_t* slots  # at most one unit gets each slot other than NONE
    const float* values


cdef inline int match_options(int unit_count, Options options, int64_t* indices) except -1:
    """Fills `indices` with one option per unit, maximizing the sum of their values."""
    if not _pick_unique_maxima(unit_count, options, indices):
        _solve_assignment(unit_count, options, indices)
    return 0


cdef inline bint _pick_unique_maxima(int unit_count, Options options, int64_t* indices) noexcept:
    """Returns whether each unit has a single best option, and those share no slot."""
    cdef float maxima[MAX_UNITS]
    cdef uint8_t is_taken[MAX_SLOTS]
    cdef Py_ssize_t i
    cdef int unit
    for unit in range(unit_count):
        maxima[unit], indices[unit] = -INFINITY, NONE
    for i in range(options.count):
        unit = options.units[i]
        if options.values[i] >= maxima[unit]:
            indices[unit] = i if options.values[i] > maxima[unit] else NONE
            maxima[unit] = options.values[i]
    memset(is_taken, 0, MAX_SLOTS)
    for unit in range(unit_count):
        if indices[unit] == NONE:
            return False
        if options.slots[indices[unit]] != NONE:
            if is_taken[options.slots[indices[unit]]]:
                return False
            is_taken[options.slots[indices[unit]]] = True
    return True


cdef inline int _solve_assignment(int unit_count, Options options, int64_t* indices) except -1:
    """The cost matrix has a column per unit, for its options without a slot, and one per slot."""
    import numpy  # a header has no module-level imports
    import scipy.optimize

    cdef float fallback_values[MAX_UNITS]  # by unit: the best value that needs no slot
    cdef int16_t slot_columns[MAX_SLOTS]
    cdef Py_ssize_t i, entry, unit, slot, column_count = unit_count
    for unit in range(unit_count):
        fallback_values[unit] = -INFINITY
    memset(slot_columns, NONE, sizeof(slot_columns))
    for i in range(options.count):
        unit = options.units[i]
        if options.slots[i] == NONE and options.values[i] > fallback_values[unit]:
            fallback_values[unit] = options.values[i]
    for i in range(options.count):
        slot = options.slots[i]
        if (
            slot != NONE and options.values[i] > fallback_values[options.units[i]]
            and slot_columns[slot] == NONE
        ):
            slot_columns[slot] = column_count
            column_count += 1

    cost_buffer = PyBytes_FromStringAndSize(NULL, unit_count * column_count * sizeof(double))
    index_buffer = PyBytes_FromStringAndSize(NULL, unit_count * column_count * sizeof(int32_t))
    cdef double* costs = <double*>PyBytes_AsString(cost_buffer)
    cdef int32_t* option_indices = <int32_t*>PyBytes_AsString(index_buffer)
    for entry in range(unit_count * column_count):
        costs[entry] = INFINITY
    for i in range(options.count):
        unit, slot = options.units[i], options.slots[i]
        if slot == NONE or options.values[i] > fallback_values[unit]:
            entry = unit * column_count + (unit if slot == NONE else slot_columns[slot])
            if -options.values[i] < costs[entry]:
                costs[entry], option_indices[entry] = -options.values[i], i

    cost_matrix = numpy.ndarray((unit_count, column_count), float, cost_buffer)
    column_array = scipy.optimize.linear_sum_assignment(cost_matrix)[1]
    cdef const int64_t* columns = get_int_data(column_array, unit_count)
    for unit in range(unit_count):
        indices[unit] = option_indices[unit * column_count + columns[unit]]
    return 0

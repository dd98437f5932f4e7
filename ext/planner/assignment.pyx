"""Filters bids and assigns them to units. assignment.pyi documents it."""

import numpy as np
import scipy.optimize  # no-cython-lint: takes 0.5 s, which must not fall within a later turn

from libc.math cimport INFINITY
from libc.stdint cimport int64_t

from engine.arrays cimport get_float_data, get_index_data, get_int_data
from engine.state cimport MAX_UNITS, NONE
from planner.matching cimport MAX_SLOTS, Options, match_options


def filter_bids(list bids):
    cdef Py_ssize_t i, count, row = 0, max_rows = sum([len(bid[1].unit) for bid in bids])
    int_table, float_table = np.empty((4, max_rows), np.int64), np.empty((3, max_rows), np.float32)
    cdef int64_t* int_data = get_int_data(int_table, 4 * max_rows)
    cdef float* float_data = get_float_data(float_table, 3 * max_rows)
    cdef const int64_t* unit
    cdef const int64_t* cell
    cdef const int64_t* slot
    cdef const float* value
    cdef const float* duration
    cdef const float* stranded
    cdef int task_type
    for task_type, arrivals, values, durations, slots in bids:
        count = len(arrivals.unit)
        unit, cell = get_int_data(arrivals.unit, count), get_int_data(arrivals.cell, count)
        slot = NULL if slots is None else get_int_data(slots, count)
        value = get_float_data(values, count)
        duration = get_float_data(durations, count)
        stranded = get_float_data(arrivals.stranded, count)
        for i in range(count):
            int_data[row] = task_type
            int_data[max_rows + row] = unit[i]
            int_data[2 * max_rows + row] = cell[i]
            int_data[3 * max_rows + row] = NONE if slot == NULL else slot[i]
            float_data[row] = value[i]
            float_data[max_rows + row] = duration[i]
            float_data[2 * max_rows + row] = stranded[i]
            row += value[i] > 0 and duration[i] < INFINITY
    return (*int_table[:, :row], *float_table[:, :row])


def solve_matching(int unit_count, units, slots, values):
    if not 0 <= unit_count <= MAX_UNITS:
        raise ValueError(f"unit_count must be between 0 and {MAX_UNITS}, not {unit_count}")
    values = np.ascontiguousarray(values, np.float32)
    cdef Options options
    options.count = len(values)
    options.units = get_index_data(units, options.count, 0, unit_count)
    options.slots = get_index_data(slots, options.count, NONE, MAX_SLOTS)
    options.values = get_float_data(values, options.count)
    indices = np.empty(unit_count, np.int64)
    match_options(unit_count, options, get_int_data(indices, unit_count))
    return indices

"""A team's units as a struct of arrays. unit_arrays.pyi documents it."""

from collections import namedtuple

import numpy as np

from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memset

from engine.arrays cimport get_bool_data, get_float_data, get_int_data
from engine.orders cimport can_act
from engine.state cimport (
    NONE, WOOD, State, Unit, get_cargo_fuel, get_cargo_total, get_state, validate_team,
)

UnitArrays = namedtuple("UnitArrays", ["id", "cell", "load", "wood", "fuel", "ready", "occupant"])


def get_unit_arrays(game, int team):
    cdef State* state = get_state(game)
    cdef int i, unit_count = state.teams[validate_team(team)].unit_count
    cdef int cell_count = state.size * state.size
    ints, floats = np.empty((2, unit_count), np.int64), np.empty((3, unit_count), np.float32)
    ready, occupant = np.empty(unit_count, bool), np.empty(cell_count, np.int64)
    cdef int64_t* int_data = get_int_data(ints, 2 * unit_count)
    cdef int64_t* occupant_data = get_int_data(occupant, cell_count)
    cdef float* float_data = get_float_data(floats, 3 * unit_count)
    cdef uint8_t* ready_data = get_bool_data(ready, unit_count)
    cdef const Unit* unit
    memset(occupant_data, NONE, cell_count * sizeof(int64_t))
    for i in reversed(range(unit_count)):
        unit = &state.units[team][i]
        int_data[i], int_data[unit_count + i] = unit.id, unit.cell
        float_data[i], float_data[unit_count + i] = get_cargo_total(unit), unit.cargo[WOOD]
        float_data[2 * unit_count + i] = get_cargo_fuel(unit)
        ready_data[i], occupant_data[unit.cell] = can_act(unit), i
    return UnitArrays(ints[0], ints[1], floats[0], floats[1], floats[2], ready, occupant)

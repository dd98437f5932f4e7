# Cancels the moves that would leave two units on one cell outside a city.

from libc.stdint cimport int16_t, uint8_t
from libc.string cimport memset

from engine.orders cimport MOVE, NO_ORDER, Orders, UnitOrder
from engine.state cimport CENTER, MAX_CELLS, MAX_UNITS, NONE, State, Unit


cdef inline void cancel_collisions(const State* state, Orders* orders) noexcept nogil:
    cdef uint8_t occupancy[MAX_CELLS]  # units ending on each cell, saturating at 2
    cdef const Unit* movers[2 * MAX_UNITS]
    cdef UnitOrder* moves[2 * MAX_UNITS]
    cdef const Unit* unit
    cdef UnitOrder* order
    cdef int team, i, move_count = 0
    cdef int16_t cell
    cdef bint is_moving, converged = False

    memset(occupancy, 0, state.size * state.size)
    for team in range(2):
        for i in range(state.teams[team].unit_count):
            unit = &state.units[team][i]
            order = &orders.units[team][i]
            is_moving = (order.kind == MOVE) & (order.detail != CENTER)
            cell = unit.cell + is_moving * (order.target - unit.cell)
            _add_occupant(state, occupancy, cell)
            movers[move_count] = unit
            moves[move_count] = order
            move_count += is_moving

    # A unit whose move is cancelled occupies its own cell, which may cancel another move.
    while not converged:
        converged = True
        for i in range(move_count):
            if moves[i].kind == MOVE and occupancy[moves[i].target] > 1:
                moves[i].kind = NO_ORDER
                _add_occupant(state, occupancy, movers[i].cell)
                orders.blocked[orders.blocked_count] = movers[i].id
                orders.blocked_count += 1
                converged = False


cdef inline void _add_occupant(const State* state, uint8_t* occupancy, int cell) noexcept nogil:
    occupancy[cell] += (state.cells[cell].owner == NONE) & (occupancy[cell] < 2)

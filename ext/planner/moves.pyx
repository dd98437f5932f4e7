"""The safety of each unit's next move. moves.pyi documents it."""

import numpy as np

from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memset

from analysis.forecast cimport count_affordable_nights, count_nights_until, forecast_harvest
from engine.orders cimport can_act
from engine.state cimport (
    DAY_TURNS, GAME_TURNS, MAX_CELLS, NONE, WORKER, State, Unit, get_action_cooldown,
    get_cargo_fuel, get_cycle_turn, get_state, is_night, validate_team,
)
from nn.action_space cimport BUILD, STAY, get_end_cell


def get_unsafe_move_mask(game, int team):
    cdef State* state = get_state(game)
    cdef int i, action, cell, unit_count = state.teams[validate_team(team)].unit_count
    cdef const Unit* unit
    cdef uint8_t occupied[MAX_CELLS]
    cdef int64_t max_fuel[MAX_CELLS]
    memset(occupied, 0, sizeof(occupied))
    for i in range(state.teams[1 - team].unit_count):
        unit = &state.units[1 - team][i]
        occupied[unit.cell] |= not can_act(unit)
    _compute_max_city_fuel(state, team, max_fuel)

    table = np.empty((unit_count, BUILD), bool)
    cdef uint8_t[:, ::1] unsafe = table
    for i in range(unit_count):
        unit = &state.units[team][i]
        for action in range(BUILD):
            cell = get_end_cell(state, unit, action)
            unsafe[i, action] = (
                cell == NONE or state.cells[cell].owner == 1 - team
                or (action != STAY and occupied[cell]) or _is_fatal(state, unit, cell, max_fuel)
            )
    return table


cdef void _compute_max_city_fuel(const State* state, int team, int64_t* fuel) noexcept:
    """Fills `fuel` by city, assuming that every adjacent unit enters, deposits and mines."""
    cdef const Unit* unit
    cdef int i, action, cell
    for i in range(state.city_count):
        fuel[i] = state.cities[i].fuel
    for i in range(state.teams[team].unit_count if is_night(state.turn) else 0):
        unit = &state.units[team][i]
        for action in range(BUILD):
            cell = get_end_cell(state, unit, action)
            if cell != NONE and state.cells[cell].owner == team:
                fuel[state.cells[cell].city] += (
                    get_cargo_fuel(unit) + forecast_harvest(state, team, cell, 1).fuel
                )


cdef bint _is_fatal(const State* state, const Unit* unit, int cell, const int64_t* fuel) noexcept:
    cdef int cooldown_turns = 1, city = state.cells[cell].city
    if get_cycle_turn(state.turn) < DAY_TURNS - 1:
        return False
    if city != NONE:
        return is_night(state.turn) and fuel[city] < state.cities[city].upkeep
    if cell != unit.cell and not state.cells[cell].road:
        cooldown_turns = get_action_cooldown(WORKER, state.turn)
    cdef int nights = count_nights_until(state, min(state.turn + cooldown_turns, GAME_TURNS))
    return (
        count_affordable_nights(unit.kind, unit.cargo) < nights
        and not forecast_harvest(state, unit.team, cell, 1).fuel
    )

"""Forecasts for units that arrive at a target cell. arrivals.pyi documents them."""

from collections import namedtuple

import numpy as np

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memset

from analysis.forecast cimport count_nights_between, forecast_harvest, get_depletion_turn
from engine.arrays cimport get_bool_data, get_float_data, get_index_data, get_int_data
from engine.state cimport (
    CYCLE_TURNS, DAY_TURNS, GAME_TURNS, MAX_CELLS, MAX_UNITS, NONE, TILE_COST, WORKER, City, State,
    get_cycle_turn, get_state, get_unit_upkeep, validate_team,
)

DeliveryForecast = namedtuple(
    "DeliveryForecast", ["city", "on_time", "committed_fuel", "available_fuel"]
)


cdef struct ArrivalColumns:
    # Pointers into the arrays of a `routes.Stops`.
    int count
    const int64_t* unit
    const int64_t* cell
    const float* turns
    const float* load
    const float* fuel

cdef struct Delivery:
    int unit
    int cell
    int city
    float arrival_turns
    float fuel


cdef ArrivalColumns _get_columns(const State* state, int team, arrivals) except *:
    cdef int count = len(arrivals.unit), unit_count = state.teams[validate_team(team)].unit_count
    return ArrivalColumns(
        count, get_index_data(arrivals.unit, count, 0, unit_count),
        get_index_data(arrivals.cell, count, 0, state.size * state.size),
        get_float_data(arrivals.turns, count),
        get_float_data(arrivals.load, count), get_float_data(arrivals.fuel, count),
    )


def forecast_build_turns(game, int team, arrivals, int max_stay_turns, int last_build_turn):
    cdef State* state = get_state(game)
    cdef ArrivalColumns columns = _get_columns(state, team, arrivals)
    result = np.empty(columns.count, np.float32)
    cdef float* turns = get_float_data(result, columns.count)
    cdef int i, harvest_rate, missing, turn, cycle_turn
    for i in range(columns.count):
        harvest_rate = forecast_harvest(state, team, columns.cell[i], 1).resource_amount
        missing = TILE_COST - <int>columns.load[i]
        turns[i] = INFINITY
        if missing > 0 and (
            not harvest_rate or missing
            > forecast_harvest(state, team, columns.cell[i], max_stay_turns).resource_amount
        ):
            continue
        turn = (
            state.turn + <int>columns.turns[i]
            + ((missing + harvest_rate - 1) // harvest_rate if missing > 0 else 0)
        )
        cycle_turn = get_cycle_turn(turn)
        # Outside a city, night upkeep consumes cargo: the worker is full again on cycle turn 1.
        if cycle_turn > DAY_TURNS:
            turn += CYCLE_TURNS + 1 - cycle_turn if harvest_rate else GAME_TURNS
        if turn <= last_build_turn:
            turns[i] = turn - state.turn
    return result


def predict_starvation(
    game, int team, arrivals, departure_turns, safe_cell_distance, float max_safe_distance
):
    cdef State* state = get_state(game)
    cdef ArrivalColumns columns = _get_columns(state, team, arrivals)
    cdef const float* departures = get_float_data(departure_turns, columns.count)
    cdef const float* distances = get_float_data(safe_cell_distance, state.size * state.size)
    result = np.zeros(columns.count, bool)
    cdef uint8_t* starving = get_bool_data(result, columns.count)
    cdef float affordable_nights
    cdef int i, end
    for i in range(columns.count):
        if departures[i] > columns.turns[i] and distances[columns.cell[i]] > max_safe_distance:
            affordable_nights = (
                columns.load[i] if columns.fuel[i] > columns.load[i]
                else columns.load[i] / get_unit_upkeep(WORKER)
            )
            end = state.turn + <int>min(departures[i], GAME_TURNS)
            starving[i] = (
                count_nights_between(state.turn + <int>columns.turns[i], end) > affordable_nights
                and not forecast_harvest(state, team, columns.cell[i], 1).fuel
            )
    return result


def forecast_deliveries(
    game, int team, arrivals, targets, stays_to_mine, int max_stay_turns, int grace_turns
):
    cdef State* state = get_state(game)
    cdef ArrivalColumns columns = _get_columns(state, team, arrivals)
    result = DeliveryForecast(
        np.empty(columns.count, np.int64), np.empty(columns.count, bool),
        np.empty(columns.count, np.float32), np.zeros(state.city_count, np.float32),
    )
    cdef int64_t* city = get_int_data(result.city, columns.count)
    cdef uint8_t* on_time = get_bool_data(result.on_time, columns.count)
    cdef float* committed_fuel = get_float_data(result.committed_fuel, columns.count)
    cdef float* available_fuel = get_float_data(result.available_fuel, state.city_count)
    cdef const int64_t* target = get_int_data(targets, state.teams[team].unit_count)
    cdef const uint8_t* will_mine = get_bool_data(stays_to_mine, state.teams[team].unit_count)
    cdef const City* target_city
    cdef Delivery deliveries[MAX_UNITS]
    cdef int i, depletion_turn, fuel, first = 0, delivery_count = 0

    for i in range(columns.count):
        city[i] = state.cells[columns.cell[i]].city
        if city[i] == NONE:
            raise ValueError(f"cell {columns.cell[i]} is not a city tile")
        target_city = &state.cities[city[i]]
        depletion_turn = get_depletion_turn(state.turn, target_city.fuel, target_city.upkeep)
        on_time[i] = state.turn + columns.turns[i] <= min(depletion_turn + grace_turns, GAME_TURNS)
        if target[columns.unit[i]] == columns.cell[i] and delivery_count < MAX_UNITS:
            fuel = forecast_harvest(
                state, team, columns.cell[i], max(max_stay_turns - <int>columns.turns[i], 0)
            ).fuel
            deliveries[delivery_count] = Delivery(
                columns.unit[i], columns.cell[i], city[i], columns.turns[i],
                columns.fuel[i] + fuel * will_mine[columns.unit[i]]
            )
            delivery_count += 1

    for i in range(1, columns.count + 1):
        if i == columns.count or columns.unit[i] != columns.unit[first]:
            _add_max_deliveries(state, &columns, first, i, city, on_time, available_fuel)
            _sum_committed_fuel(
                state, &columns, first, i, city, deliveries, delivery_count, committed_fuel
            )
            first = i
    for i in range(state.size * state.size):
        if state.cells[i].owner == team:
            available_fuel[state.cells[i].city] += (
                forecast_harvest(state, team, i, max_stay_turns).fuel
            )
    return result


cdef void _add_max_deliveries(
    const State* state, const ArrivalColumns* columns, int first, int end, const int64_t* city,
    const uint8_t* on_time, float* totals,
) noexcept:
    """Adds to `totals`, by city, the largest on-time delivery in one unit's rows [first, end)."""
    cdef float max_fuel[MAX_CELLS]
    cdef int i
    memset(max_fuel, 0, state.city_count * sizeof(float))
    for i in range(first, end):
        if on_time[i] and columns.fuel[i] > max_fuel[city[i]]:
            totals[city[i]] += columns.fuel[i] - max_fuel[city[i]]
            max_fuel[city[i]] = columns.fuel[i]


cdef void _sum_committed_fuel(
    const State* state, const ArrivalColumns* columns, int first, int end, const int64_t* city,
    const Delivery* deliveries, int delivery_count, float* committed_fuel,
) noexcept:
    """For one unit's rows [first, end), sums the deliveries that arrive before that unit could."""
    cdef float totals[MAX_CELLS]
    cdef float turns_to[MAX_CELLS]  # initialized only for the deliveries' cells
    cdef const Delivery* own = NULL
    cdef bint is_earlier
    cdef int i
    memset(totals, 0, state.city_count * sizeof(float))
    for i in range(delivery_count):
        turns_to[deliveries[i].cell] = INFINITY
        if deliveries[i].unit == columns.unit[first]:
            own = &deliveries[i]
    for i in range(first, end):
        turns_to[columns.cell[i]] = columns.turns[i]
    for i in range(delivery_count):
        is_earlier = deliveries[i].arrival_turns <= turns_to[deliveries[i].cell]
        # Deliveries to one city need a strict order, or two units would rely on each other.
        if own != NULL and own.city == deliveries[i].city:
            is_earlier = (
                deliveries[i].arrival_turns < own.arrival_turns
                or (deliveries[i].arrival_turns == own.arrival_turns and &deliveries[i] < own)
            )
        totals[deliveries[i].city] += is_earlier * deliveries[i].fuel
    for i in range(first, end):
        committed_fuel[i] = totals[city[i]]

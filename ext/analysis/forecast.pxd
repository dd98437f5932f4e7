# Forecasts of mining yield and city fuel, assuming that no unit acts.

from libc.stdint cimport int16_t
from libc.string cimport memset

from engine.state cimport (
    CENTER, CYCLE_TURNS, DAY_TURNS, GAME_TURNS, NIGHT_TURNS, RESOURCE_COUNT, City, State,
    count_nights_before, get_cycle_index, get_dx, get_dy, get_fuel_value, get_mining_rate,
    get_required_research, get_resource_directions, get_unit_upkeep,
)


cdef inline int forecast_resource(
    const State* state, int cell, int resource, int turns
) noexcept nogil:
    """Returns the amount that one worker mines from `cell` in `turns`, ignoring regrowth."""
    cdef int direction, amount = 0
    cdef int directions = get_resource_directions(&state.cells[cell], resource)
    if directions:
        for direction in range(CENTER + 1):
            if directions >> direction & 1:
                amount += min(
                    state.cells[cell + get_dy(direction) * state.size + get_dx(direction)].amount,
                    get_mining_rate(resource) * turns,
                )
    return amount


cdef struct Harvest:
    int mined[RESOURCE_COUNT]
    int resource_amount
    int fuel


cdef inline Harvest forecast_harvest(
    const State* state, int team, int cell, int turns
) noexcept nogil:
    """Returns `forecast_resource` for every resource that `team` has researched."""
    cdef Harvest harvest
    cdef int resource
    memset(&harvest, 0, sizeof(harvest))
    for resource in range(RESOURCE_COUNT if state.cells[cell].reach else 0):
        if state.teams[team].research >= get_required_research(resource):
            harvest.mined[resource] = forecast_resource(state, cell, resource, turns)
            harvest.resource_amount += harvest.mined[resource]
            harvest.fuel += harvest.mined[resource] * get_fuel_value(resource)
    return harvest


cdef inline int count_affordable_nights(int kind, const int16_t* cargo) noexcept nogil:
    """Returns the number of night turns for which `cargo` pays a unit's upkeep."""
    cdef int resource, nights = 0
    for resource in range(RESOURCE_COUNT):
        nights += cargo[resource] // ((get_unit_upkeep(kind) - 1) // get_fuel_value(resource) + 1)
    return nights


cdef inline int get_next_day_start(int turn) noexcept nogil:
    return min((get_cycle_index(turn) + 1) * CYCLE_TURNS, GAME_TURNS)


cdef inline int count_nights_between(int start, int stop) noexcept nogil:
    """Returns the number of night turns in [`start`, `stop`), clamped to the game's length."""
    start, stop = min(max(start, 0), GAME_TURNS), min(max(stop, 0), GAME_TURNS)
    return max(count_nights_before(stop) - count_nights_before(start), 0)


cdef inline int count_nights_until(const State* state, int turn) noexcept nogil:
    return count_nights_between(state.turn, turn)


cdef inline int get_fuel_deficit(const State* state, const City* city, int turn) noexcept nogil:
    """Returns the additional fuel that `city` needs to survive until `turn`."""
    return max(city.upkeep * count_nights_until(state, turn) - city.fuel, 0)


cdef inline int get_depletion_turn(int turn, int fuel, int upkeep) noexcept nogil:
    """Returns the first night turn on which `fuel` cannot pay `upkeep`, or GAME_TURNS."""
    cdef int night = count_nights_before(turn) + min(fuel // max(upkeep, 1), GAME_TURNS)
    return min(night // NIGHT_TURNS * CYCLE_TURNS + DAY_TURNS + night % NIGHT_TURNS, GAME_TURNS)

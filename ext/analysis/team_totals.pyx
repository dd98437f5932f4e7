"""Each team's totals over a sequence of states. team_totals.pyi documents them."""

import numpy as np

from libc.stdint cimport int64_t
from libc.string cimport memset

from engine.state cimport (
    NONE, RESOURCE_COUNT, WORKER, City, State, Unit, get_state, is_night,
)


cdef struct TeamTotals:
    int64_t turn, team, night, city_tiles, cities, workers, carts, research
    int64_t city_fuel, city_upkeep, fuel_gathered, fuel_wasted
    int64_t cargo[RESOURCE_COUNT]
    int64_t map_resources[RESOURCE_COUNT]


cdef object TEAM_TOTALS_DTYPE = np.dtype([
    (name, "i8") for name in (
        "turn", "team", "night", "city_tiles", "cities", "workers", "carts", "research",
        "city_fuel", "city_upkeep", "fuel_gathered", "fuel_wasted",
        "cargo_wood", "cargo_coal", "cargo_uranium", "map_wood", "map_coal", "map_uranium",
    )
])


def compute_team_totals(games):
    cdef TeamTotals totals[2]
    records = bytearray()
    for game in games:
        _write_totals(totals, get_state(game))
        records += (<char*>totals)[:sizeof(totals)]
    return np.frombuffer(records, TEAM_TOTALS_DTYPE)


cdef void _write_totals(TeamTotals* totals, const State* state) noexcept nogil:
    cdef int i, team, resource
    cdef const City* city
    cdef const Unit* unit
    memset(totals, 0, sizeof(TeamTotals))
    totals[0].turn, totals[0].night = state.turn, is_night(state.turn)
    for i in range(state.size * state.size):
        if state.cells[i].resource != NONE:
            totals[0].map_resources[state.cells[i].resource] += state.cells[i].amount
    totals[1] = totals[0]
    for team in range(2):
        totals[team].team = team
        totals[team].city_tiles = state.teams[team].tile_count
        totals[team].research = state.teams[team].research
        totals[team].fuel_gathered = state.teams[team].fuel_gathered
        totals[team].fuel_wasted = state.teams[team].fuel_wasted
        for i in range(state.teams[team].unit_count):
            unit = &state.units[team][i]
            totals[team].workers += unit.kind == WORKER
            totals[team].carts += unit.kind != WORKER
            for resource in range(RESOURCE_COUNT):
                totals[team].cargo[resource] += unit.cargo[resource]
    for i in range(state.city_count):
        city = &state.cities[i]
        totals[city.team].cities += 1
        totals[city.team].city_fuel += city.fuel
        totals[city.team].city_upkeep += city.upkeep

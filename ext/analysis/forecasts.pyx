"""Forecasts of mining and of fuel. forecasts.pyi documents them."""

from collections import namedtuple

import numpy as np

from analysis.forecast cimport (
    Harvest, count_nights_between, forecast_harvest, forecast_resource, get_depletion_turn,
    get_fuel_deficit, get_next_day_start,
)
from engine.state cimport (
    GAME_TURNS, NEIGHBOUR_DISCOUNT, NONE, RESOURCE_COUNT, TILE_UPKEEP, City, State, get_cell_index,
    get_dx, get_dy, get_state, validate_team,
)

CityFuel = namedtuple("CityFuel", ["dark_turn", "short_tonight", "short_to_end"], module=__name__)
Takings = namedtuple("Takings", ["by_resource", "pieces", "fuel"], module=__name__)
NewTile = namedtuple("NewTile", ["neighbours", "tiles", "fuel", "upkeep"], module=__name__)


def night_turns(int start, int stop):
    return count_nights_between(start, stop)


def mining_yield(game, int turns=1):
    return takings(game, 0, turns).by_resource.reshape(RESOURCE_COUNT, game.size, game.size)


def takings(game, int team, int turns):
    cdef State* state = get_state(game)
    cdef int cell, resource
    cdef Harvest harvest
    validate_team(team)
    if not 0 <= turns <= GAME_TURNS:
        raise ValueError(f"turns must be between 0 and {GAME_TURNS}, not {turns}")
    table = np.zeros((RESOURCE_COUNT + 2, state.size * state.size), np.float32)
    cdef float[:, ::1] values = table
    for cell in range(state.size * state.size):
        if state.cells[cell].reach:
            for resource in range(RESOURCE_COUNT):
                values[resource, cell] = forecast_resource(state, cell, resource, turns)
            harvest = forecast_harvest(state, team, cell, turns)
            values[RESOURCE_COUNT, cell] = harvest.resource_amount
            values[RESOURCE_COUNT + 1, cell] = harvest.fuel
    return Takings(table[:RESOURCE_COUNT], table[RESOURCE_COUNT], table[RESOURCE_COUNT + 1])


def city_fuel(game):
    cdef State* state = get_state(game)
    table = np.empty((3, state.city_count), np.float32)
    cdef float[:, ::1] columns = table
    cdef int i
    cdef const City* city
    for i in range(state.city_count):
        city = &state.cities[i]
        columns[0, i] = get_depletion_turn(state.turn, city.fuel, city.upkeep)
        columns[1, i] = get_fuel_deficit(state, city, get_next_day_start(state.turn))
        columns[2, i] = get_fuel_deficit(state, city, GAME_TURNS)
    return CityFuel(table[0], table[1], table[2])


def new_tile(game, int team):
    cdef State* state = get_state(game)
    validate_team(team)
    table = np.zeros((4, state.size, state.size), np.float32)
    cdef float[:, :, ::1] values = table
    cdef int adjacent_cities[4]
    cdef int x, y, direction, neighbour, city, first_index, neighbour_count
    for y in range(state.size):
        for x in range(state.size):
            neighbour_count = 0
            for direction in range(4):
                neighbour = get_cell_index(state.size, x + get_dx(direction), y + get_dy(direction))
                if neighbour == NONE or state.cells[neighbour].owner != team:
                    continue
                city = adjacent_cities[neighbour_count] = state.cells[neighbour].city
                first_index = 0
                while adjacent_cities[first_index] != city:
                    first_index += 1
                if first_index == neighbour_count:
                    values[1, y, x] += state.cities[city].tiles
                    values[2, y, x] += state.cities[city].fuel
                    values[3, y, x] += state.cities[city].upkeep
                neighbour_count += 1
            values[0, y, x] = neighbour_count
            values[1, y, x] += 1
            values[3, y, x] += TILE_UPKEEP - 2 * NEIGHBOUR_DISCOUNT * neighbour_count
    return NewTile(table[0], table[1], table[2], table[3])

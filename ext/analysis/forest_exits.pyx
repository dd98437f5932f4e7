"""Exits through which wood can leave a forest as cargo. forest_exits.pyi documents them."""

from collections import namedtuple

import numpy as np

from libc.stdint cimport int16_t, uint8_t
from libc.string cimport memset

from engine.state cimport (
    MAX_CELLS, NONE, TILE_COST, WOOD, State, get_cell_index, get_dx, get_dy, get_neighbour,
    get_resource_directions, get_state, validate_team,
)

ForestExits = namedtuple("ForestExits", ["transfer_tiles", "inside", "outside", "enclosed_wood"])

cdef enum:
    BLOCKED, FREE, TRANSFER_TILE


cdef struct Balance:
    float wood_loads
    float build_sites

cdef struct DepthFirstSearch:
    # State of Hopcroft and Tarjan's articulation point algorithm.
    int size
    int count
    uint8_t kind[MAX_CELLS]
    int16_t cells[MAX_CELLS]  # in preorder
    int16_t preorder[MAX_CELLS]  # by cell, from 1; 0 if unvisited
    int16_t low_link[MAX_CELLS]  # the lowest preorder number adjacent to the cell's subtree
    Balance subtree[MAX_CELLS]
    Balance separated[MAX_CELLS]  # the subtrees that removing the cell disconnects
    float separated_excess[MAX_CELLS]  # the sum of their excesses


def find_forest_exits(game, int team, float growth_factor):
    cdef State* state = get_state(game)
    cdef int i, cell, count = state.size * state.size
    table, enclosed_array = np.zeros((3, count), bool), np.zeros(count, np.float32)
    cdef uint8_t[:, ::1] masks = table
    cdef float[::1] enclosed_wood = enclosed_array
    cdef DepthFirstSearch search
    memset(&search, 0, sizeof(search))
    search.size = state.size
    _find_transfer_tiles(state, validate_team(team), &masks[0, 0], &masks[1, 0], &masks[2, 0])
    for cell in range(count):
        if state.cells[cell].owner == NONE:
            search.kind[cell], search.subtree[cell].build_sites = FREE, 1
        elif masks[0, cell]:
            search.kind[cell] = TRANSFER_TILE
        if state.cells[cell].resource == WOOD:
            search.subtree[cell].wood_loads = growth_factor * state.cells[cell].amount / TILE_COST
    for i in range(state.teams[team].unit_count):
        cell = state.units[team][i].cell
        search.subtree[cell].wood_loads += <float>state.units[team][i].cargo[WOOD] / TILE_COST
    for cell in range(count):
        if search.kind[cell] == FREE and not search.preorder[cell]:
            _measure_region(&search, cell, &enclosed_wood[0])
    return ForestExits(table[0], table[1], table[2], enclosed_array)


cdef void _find_transfer_tiles(
    const State* state, int team, uint8_t* transfer_tiles, uint8_t* inside, uint8_t* outside
) noexcept:
    cdef int16_t sides[2][4]  # a tile's free neighbours, indexed by whether wood is minable there
    cdef int counts[2]
    cdef int i, cell, neighbour, has_wood
    for cell in range(state.size * state.size):
        if state.cells[cell].owner != team:
            continue
        counts[0] = counts[1] = 0
        for i in range(4):
            neighbour = get_neighbour(state.size, cell, i)
            if neighbour != NONE and state.cells[neighbour].owner == NONE:
                has_wood = get_resource_directions(&state.cells[neighbour], WOOD) != 0
                sides[has_wood][counts[has_wood]] = neighbour
                counts[has_wood] += 1
        if counts[0] and counts[1]:
            transfer_tiles[cell] = True
            for i in range(counts[0]):
                outside[sides[0][i]] = True
            for i in range(counts[1]):
                inside[sides[1][i]] = True


cdef void _measure_region(DepthFirstSearch* search, int root, float* enclosed_wood) noexcept:
    cdef int cell, first = search.count
    _visit_cell(search, root)
    cdef Balance remainder, region = search.subtree[root]
    region.build_sites -= 1
    for cell in search.cells[first:search.count]:
        if search.kind[cell] == FREE:
            remainder.wood_loads = region.wood_loads - search.separated[cell].wood_loads
            remainder.build_sites = region.build_sites - search.separated[cell].build_sites
            enclosed_wood[cell] = max(
                search.separated_excess[cell] + _get_excess(remainder) - _get_excess(region), 0
            )


cdef void _visit_cell(DepthFirstSearch* search, int cell) noexcept:
    cdef int direction, neighbour, x = cell % search.size, y = cell // search.size
    search.cells[search.count] = cell
    search.count += 1
    search.preorder[cell] = search.low_link[cell] = search.count
    for direction in range(4):
        neighbour = get_cell_index(search.size, x + get_dx(direction), y + get_dy(direction))
        if neighbour == NONE or search.kind[neighbour] == BLOCKED:
            continue
        if search.kind[neighbour] == search.kind[cell] == TRANSFER_TILE:
            continue
        if search.preorder[neighbour]:
            search.low_link[cell] = min(search.low_link[cell], search.preorder[neighbour])
            continue
        _visit_cell(search, neighbour)
        search.low_link[cell] = min(search.low_link[cell], search.low_link[neighbour])
        _add_balance(&search.subtree[cell], search.subtree[neighbour])
        if search.low_link[neighbour] >= search.preorder[cell]:
            _add_balance(&search.separated[cell], search.subtree[neighbour])
            search.separated_excess[cell] += _get_excess(search.subtree[neighbour])


cdef inline void _add_balance(Balance* total, Balance addend) noexcept:
    total.wood_loads += addend.wood_loads
    total.build_sites += addend.build_sites


cdef inline float _get_excess(Balance total) noexcept:
    return max(total.wood_loads - total.build_sites, 0)

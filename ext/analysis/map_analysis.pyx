"""Resource clusters and cell occupancy. map_analysis.pyi documents them."""

from collections import namedtuple

import numpy as np

from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t
from libc.string cimport memset

from analysis.grid cimport run_bfs
from engine.state cimport (
    CENTER, MAX_CELLS, MAX_SIZE, NONE, RESOURCE_COUNT, State, get_cell_index, get_dx, get_dy,
    get_neighbour, get_state, validate_team,
)

ResourceClusters = namedtuple(
    "ResourceClusters", ["nearest", "distance", "resource", "amount", "cell_count"]
)
Occupancy = namedtuple("Occupancy", ["own", "opponent", "vacant", "opponent_distance"])


def compute_occupancy(game, int team):
    cdef State* state = get_state(game)
    cdef int i, cell, owner, count = state.size * state.size, opponent = 1 - validate_team(team)
    table, result = np.empty((3, count), bool), np.empty(count, np.float32)
    cdef uint8_t[:, ::1] masks = table
    cdef float[::1] distances = result
    cdef uint8_t sources[MAX_CELLS]
    cdef uint8_t obstacles[MAX_CELLS]
    cdef int32_t queue[MAX_CELLS + 1]
    for cell in range(count):
        owner = state.cells[cell].owner
        masks[0, cell] = obstacles[cell] = owner == team
        masks[1, cell] = sources[cell] = owner == opponent
        masks[2, cell] = owner == NONE
    for i in range(state.teams[opponent].unit_count):
        sources[state.units[opponent][i].cell] = True
        masks[2, state.units[opponent][i].cell] = False
    for i in range(state.teams[team].unit_count):
        obstacles[state.units[team][i].cell] = True
    run_bfs(&distances[0], sources, obstacles, state.size, state.size, queue)
    return Occupancy(table[0], table[1], table[2], result)


def find_resource_clusters(game):
    cdef State* state = get_state(game)
    cdef int size = state.size
    table = np.empty((5, size * size), np.int64)
    cdef int64_t[:, ::1] columns = table
    cdef int64_t* nearest = &columns[0, 0]
    cdef int16_t queue[MAX_CELLS]
    cdef int resource, seed, cell, x, y, other, direction, head, tail = 0, count = 0
    for cell in range(size * size):
        nearest[cell], columns[1, cell] = NONE, MAX_CELLS
    for resource in range(RESOURCE_COUNT):
        for seed in range(size * size):
            if state.cells[seed].resource == resource and nearest[seed] == NONE:
                nearest[seed], queue[tail] = count, seed
                head, tail = tail, _flood_fill(state, nearest, queue, tail)
                columns[2, count], columns[3, count], columns[4, count] = resource, 0, tail - head
                for cell in queue[head:tail]:
                    columns[1, cell] = 0
                    columns[3, count] += state.cells[cell].amount
                count += 1
    head = 0
    while head < tail:
        cell = queue[head]
        head += 1
        x, y = cell % size, cell // size
        for direction in range(4):
            other = get_cell_index(size, x + get_dx(direction), y + get_dy(direction))
            if other != NONE and nearest[other] == NONE:
                nearest[other], columns[1, other] = nearest[cell], columns[1, cell] + 1
                queue[tail] = other
                tail += 1
    return ResourceClusters(
        table[0], table[1], table[2, :count], table[3, :count], table[4, :count]
    )


cdef int _flood_fill(const State* state, int64_t* labels, int16_t* queue, int head) noexcept:
    """Labels and enqueues the cluster of the cell at `head`. Returns the new queue tail."""
    cdef int cell, other, dx, dy, size = state.size, tail = head + 1
    while head < tail:
        cell = queue[head]
        head += 1
        for dy in range(-1, 2):
            for dx in range(-1, 2):
                other = get_cell_index(size, cell % size + dx, cell // size + dy)
                if (
                    other != NONE and labels[other] == NONE
                    and state.cells[other].resource == state.cells[cell].resource
                ):
                    labels[other], queue[tail] = labels[cell], other
                    tail += 1
    return tail


def compute_neighbourhood_mean(
    int size, const int64_t[::1] cells not None, const float[::1] values not None
):
    if not 0 < size <= MAX_SIZE or values.shape[0] != cells.shape[0]:
        raise ValueError(f"expected one value per cell and a size from 1 to {MAX_SIZE}, not {size}")
    result = np.zeros(size * size, np.float32)
    cdef float[::1] means = result
    cdef int counts[MAX_CELLS]
    cdef int i, direction, cell
    memset(counts, 0, sizeof(counts))
    for i in range(cells.shape[0]):
        if not 0 <= cells[i] < size * size:
            raise ValueError(f"there is no cell {cells[i]} on a map of size {size}")
        for direction in range(CENTER + 1):
            cell = get_neighbour(size, cells[i], direction)
            if cell != NONE:
                counts[cell] += 1
                means[cell] += (values[i] - means[cell]) / counts[cell]
    return result

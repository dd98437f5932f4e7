# Breadth-first search on a rectangular grid with row-major cell indices.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint8_t


cdef inline void run_bfs(
    float* distances, const uint8_t* sources, const uint8_t* blocked, int width, int height,
    int32_t* queue,
) noexcept nogil:
    """Fills `distances` from `sources`. A `blocked` cell gets a distance but is not expanded."""
    cdef int cell, x, head = 0, tail = 0, cell_count = width * height
    cdef float next_distance
    for cell in range(cell_count):
        distances[cell] = INFINITY
        if sources[cell]:
            distances[cell] = 0
            queue[tail] = cell
            tail += 1
    while head < tail:
        cell = queue[head]
        head += 1
        next_distance = distances[cell] + 1
        x = <unsigned>cell % <unsigned>width
        if cell >= width:
            tail += _visit_cell(distances, blocked, cell - width, next_distance, queue + tail)
        if x + 1 < width:
            tail += _visit_cell(distances, blocked, cell + 1, next_distance, queue + tail)
        if cell + width < cell_count:
            tail += _visit_cell(distances, blocked, cell + width, next_distance, queue + tail)
        if x:
            tail += _visit_cell(distances, blocked, cell - 1, next_distance, queue + tail)


cdef inline bint _visit_cell(
    float* distances, const uint8_t* blocked, int cell, float distance, int32_t* queue_end
) noexcept nogil:
    if distances[cell] <= distance:
        return False
    distances[cell] = distance
    queue_end[0] = cell
    return not blocked[cell]

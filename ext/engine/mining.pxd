# Mining: workers request resources from adjacent cells, and each cell divides its amount.

from libc.stdint cimport int16_t
from libc.string cimport memset

from engine.state cimport (
    MAX_CELLS, MAX_UNITS, NONE, RESOURCE_COUNT, WORKER, State, Unit, get_dx, get_dy, get_free_space,
    get_fuel_value, get_mining_rate, get_required_research, get_resource_directions,
    remove_resource,
)


cdef extern from *:
    int find_lowest_bit "__builtin_ctz"(unsigned) nogil


cdef struct Request:
    Unit* worker
    int16_t amount
    int16_t previous  # the previous request to the same tile; 0 ends the list

cdef struct Requests:
    int count
    int tile_count
    int16_t list_heads[MAX_CELLS]  # by cell
    int16_t tiles[MAX_CELLS + 1]
    Request items[1 + 5 * 2 * MAX_UNITS]


cdef inline void mine_resources(State* state) noexcept nogil:
    cdef Requests requests
    cdef Unit* miners[RESOURCE_COUNT][2 * MAX_UNITS + 1]
    cdef int[RESOURCE_COUNT] counts = [0, 0, 0]
    cdef Unit* unit
    cdef int resource, team, i, researched_mask, directions
    for team in range(2):
        researched_mask = 0
        for resource in range(RESOURCE_COUNT):
            researched_mask |= (
                (state.teams[team].research >= get_required_research(resource)) * 31 << 5 * resource
            )
        for i in range(state.teams[team].unit_count):
            unit = &state.units[team][i]
            directions = state.cells[unit.cell].reach & researched_mask * (unit.kind == WORKER)
            for resource in range(RESOURCE_COUNT):
                miners[resource][counts[resource]] = unit
                counts[resource] += directions >> 5 * resource & 31 != 0

    memset(requests.list_heads, 0, state.size * state.size * sizeof(int16_t))
    for resource in reversed(range(RESOURCE_COUNT)):
        requests.count = requests.tile_count = 0
        for i in range(counts[resource]):
            _add_requests(state, &requests, miners[resource][i], resource)
        for i in range(requests.tile_count):
            _serve_requests(state, &requests, requests.tiles[i], resource)


cdef inline int count_directions(int directions) noexcept nogil:
    return (
        (directions & 1) + (directions >> 1 & 1) + (directions >> 2 & 1) + (directions >> 3 & 1)
        + (directions >> 4)
    )


cdef inline void _add_requests(
    State* state, Requests* requests, Unit* unit, int resource
) noexcept nogil:
    cdef int directions = get_resource_directions(&state.cells[unit.cell], resource)
    cdef int direction, cell, source_count = count_directions(directions)
    cdef int amount = get_mining_rate(resource)
    if get_free_space(unit) < amount * source_count:
        amount = (get_free_space(unit) + source_count - 1) // source_count
    cdef bint in_city = state.cells[unit.cell].owner != NONE
    while directions:
        direction = find_lowest_bit(directions)
        directions &= directions - 1
        cell = unit.cell + get_dy(direction) * state.size + get_dx(direction)
        if in_city and _has_duplicate(requests, cell, unit.cell, amount):
            continue
        requests.tiles[requests.tile_count] = cell
        requests.tile_count += requests.list_heads[cell] == 0
        requests.count += 1
        requests.items[requests.count] = Request(unit, amount, requests.list_heads[cell])
        requests.list_heads[cell] = requests.count


cdef inline bint _has_duplicate(
    const Requests* requests, int cell, int origin, int amount
) noexcept nogil:
    """Identical requests from one city tile count as one."""
    cdef int i = requests.list_heads[cell]
    while i:
        if requests.items[i].worker.cell == origin and requests.items[i].amount == amount:
            return True
        i = requests.items[i].previous
    return False


cdef inline void _serve_requests(
    State* state, Requests* requests, int cell, int resource
) noexcept nogil:
    cdef int head = requests.list_heads[cell], i = head, requested = 0, request_count = 0
    cdef int max_share = get_mining_rate(resource), remaining = state.cells[cell].amount
    requests.list_heads[cell] = 0
    while i:
        requested += requests.items[i].amount
        request_count += 1
        i = requests.items[i].previous
    if remaining - requested >= request_count:
        remaining -= requested
    elif requested:
        max_share = _divide_evenly(requests, head, request_count, &remaining)

    i = head
    while i:
        _credit_resource(
            state, requests.items[i].worker, resource, min(requests.items[i].amount, max_share)
        )
        i = requests.items[i].previous
    state.cells[cell].amount = remaining
    if remaining == 0:
        remove_resource(state, cell)


cdef inline int _divide_evenly(
    const Requests* requests, int head, int request_count, int* remaining
) noexcept nogil:
    """Divides `remaining` in equal rounds, and returns the largest share of any request."""
    cdef int i, min_request, increment, max_share = 0, satisfied = -1
    while request_count and remaining[0]:
        min_request = 1 << 15
        i = head
        while i:
            if requests.items[i].amount > satisfied:
                min_request = min(min_request, requests.items[i].amount)
            i = requests.items[i].previous
        increment = min(min_request - max_share, remaining[0] // request_count)
        max_share += increment
        remaining[0] -= increment * request_count
        if remaining[0] < request_count:
            remaining[0] = 0  # an indivisible remainder is discarded
        satisfied = max_share
        request_count = 0
        i = head
        while i:
            request_count += requests.items[i].amount > satisfied
            i = requests.items[i].previous
    return max_share


cdef inline void _credit_resource(
    State* state, Unit* worker, int resource, int amount
) noexcept nogil:
    cdef int stored = amount, city = state.cells[worker.cell].city
    if city == NONE:
        stored = min(amount, get_free_space(worker))
        worker.cargo[resource] += stored
    else:
        state.cities[city].fuel += amount * get_fuel_value(resource)
    state.teams[worker.team].fuel_gathered += amount * get_fuel_value(resource)
    state.teams[worker.team].fuel_wasted += (amount - stored) * get_fuel_value(resource)

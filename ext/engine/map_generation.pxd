# The official map generator: scatter resources on one half, cluster them, mirror, add spawns.

from libc.stdint cimport int8_t, int16_t, uint8_t, uint32_t
from libc.string cimport memset

from engine.mining cimport find_lowest_bit
from engine.seedrandom cimport Rng, draw_integer, draw_uniform, seed_random
from engine.state cimport (
    COAL, MAX_CELLS, MAX_SIZE, NONE, RESOURCE_COUNT, URANIUM, WOOD, WORKER, State, add_resource,
    add_unit, build_tile, clear_state, get_cell_index,
)


cdef enum:
    FORCE_RANGE = 5
    SPAWN_WOOD = 800

cdef struct Deposit:
    int16_t amount  # 0 for an empty cell
    int8_t resource

cdef struct MapBuilder:
    Rng rng
    int size
    int half_width
    int half_height
    Deposit cells[MAX_CELLS]
    double force[2 * FORCE_RANGE][2 * FORCE_RANGE][2]


cdef inline void generate_map(State* state, const char* key, int length, int size) noexcept nogil:
    """`key` is "gen_<seed>". If `size` is 0, the seed determines the size."""
    cdef MapBuilder builder
    cdef int[4] sizes = [12, 16, 24, 32]
    cdef int cell, default_size
    seed_random(&builder.rng, key, length)
    default_size = sizes[draw_integer(&builder.rng, 4)]
    builder.size = builder.half_width = builder.half_height = size if size else default_size
    if draw_uniform(&builder.rng) < 0.5:
        builder.half_width //= 2
    else:
        builder.half_height //= 2
    _tabulate_forces(&builder)

    _generate_resources(&builder)
    while not _has_enough_resources(&builder):
        _generate_resources(&builder)

    clear_state(state, builder.size, 0)
    for cell in range(builder.size * builder.size):
        if builder.cells[cell].amount:
            add_resource(state, cell, builder.cells[cell].resource, builder.cells[cell].amount)
    _add_spawns(state, &builder)


cdef inline int _get_ring_dx(int i) noexcept nogil:
    """Returns the x offset of neighbour `i` of 8, clockwise from the south."""
    return (i % 8 >= 5) - (1 <= i % 8 <= 3)


cdef inline int _get_ring_dy(int i) noexcept nogil:
    return _get_ring_dx(i + 6)


cdef inline int _mirror_cell(const MapBuilder* builder, int x, int y) noexcept nogil:
    if builder.half_width < builder.size:
        return get_cell_index(builder.size, builder.size - 1 - x, y)
    return get_cell_index(builder.size, x, builder.size - 1 - y)


cdef inline void _generate_resources(MapBuilder* builder) noexcept nogil:
    cdef int x, y, _
    memset(builder.cells, 0, builder.size * builder.size * sizeof(Deposit))
    _scatter_resource(builder, WOOD, density=0.21, density_range=0.01, death_limit=2, birth_limit=4)
    _scatter_resource(builder, COAL, density=0.11, density_range=0.02, death_limit=2, birth_limit=4)
    _scatter_resource(
        builder, URANIUM, density=0.055, density_range=0.04, death_limit=1, birth_limit=6
    )
    for _ in range(10):
        _apply_forces(builder)
    _perturb_deposits(builder)
    for y in range(builder.half_height):
        for x in range(builder.half_width):
            builder.cells[_mirror_cell(builder, x, y)] = builder.cells[y * builder.size + x]


cdef inline Deposit _sample_deposit(Rng* rng, int resource) noexcept nogil:
    if resource == WOOD:
        return Deposit(300 + draw_integer(rng, 100), WOOD)
    if resource == COAL:
        return Deposit(350 + draw_integer(rng, 75), COAL)
    return Deposit(300 + draw_integer(rng, 50), URANIUM)


cdef inline void _scatter_resource(
    MapBuilder* builder, int resource, double density, double density_range, int death_limit,
    int birth_limit
) noexcept nogil:
    """Samples cells, then smooths them in place with two cellular automaton iterations."""
    cdef uint8_t alive[MAX_SIZE][MAX_SIZE]
    cdef int x, y, i, neighbour_count, _
    density = density - density_range / 2 + density_range * draw_uniform(&builder.rng)
    for y in range(builder.half_height):
        for x in range(builder.half_width):
            alive[y][x] = draw_uniform(&builder.rng) < density
    for _ in range(2):
        for y in range(1, builder.half_height - 1):
            for x in range(1, builder.half_width - 1):
                neighbour_count = 0
                for i in range(8):
                    neighbour_count += alive[y + _get_ring_dy(i)][x + _get_ring_dx(i)]
                alive[y][x] = (
                    neighbour_count >= death_limit if alive[y][x] else neighbour_count > birth_limit
                )
    for y in range(builder.half_height):
        for x in range(builder.half_width):
            if alive[y][x]:
                builder.cells[y * builder.size + x] = _sample_deposit(&builder.rng, resource)


cdef inline void _tabulate_forces(MapBuilder* builder) noexcept nogil:
    cdef int x, y, axis, offset, distance
    cdef double ratio
    for y in range(-FORCE_RANGE, FORCE_RANGE):
        for x in range(-FORCE_RANGE, FORCE_RANGE):
            distance = max(max(x, -x) + max(y, -y), 1)
            for axis in range(2):
                offset = y if axis else x
                ratio = <double>offset / distance
                builder.force[y + FORCE_RANGE][x + FORCE_RANGE][axis] = (
                    ratio * ratio * _get_sign(offset)
                )


cdef inline int _get_sign(double value) noexcept nogil:
    return (value > 0) - (value < 0)


cdef inline void _apply_forces(MapBuilder* builder) noexcept nogil:
    """Moves each deposit one cell towards the same resource type and away from other types."""
    cdef Deposit moved[MAX_CELLS]
    cdef uint32_t rows[MAX_SIZE]
    cdef uint32_t row
    cdef int x, y, cell, size = builder.size
    memset(moved, 0, size * size * sizeof(Deposit))
    for y in range(size):
        row = 0
        for x in range(size):
            row |= <uint32_t>(builder.cells[y * size + x].amount != 0) << x
        rows[y] = row
    for y in range(size):
        row = rows[y]
        while row:
            x = find_lowest_bit(row)
            row &= row - 1
            cell = _get_force_target(builder, rows, x, y)
            moved[y * size + x if moved[cell].amount else cell] = builder.cells[y * size + x]
    for cell in range(size * size):
        builder.cells[cell] = moved[cell]


cdef inline int _get_force_target(
    const MapBuilder* builder, const uint32_t* rows, int x, int y
) noexcept nogil:
    # The sign of a rounded sum decides, so the terms must be added in exactly this order.
    cdef double force_x = 0, force_y = 0, attraction
    cdef const double* force
    cdef int other_x, other_y, size = builder.size, left = max(x - FORCE_RANGE, 0)
    cdef int resource = builder.cells[y * size + x].resource
    cdef uint32_t row
    for other_y in range(max(y - FORCE_RANGE, 0), min(y + FORCE_RANGE, size)):
        row = rows[other_y] >> left & (1u << x + FORCE_RANGE - left) - 1
        while row:
            other_x = left + find_lowest_bit(row)
            row &= row - 1
            attraction = 2 * (builder.cells[other_y * size + other_x].resource == resource) - 1
            force = builder.force[other_y - y + FORCE_RANGE][other_x - x + FORCE_RANGE]
            force_x += attraction * force[0]
            force_y += attraction * force[1]
    x = min(max(x + _get_sign(force_x), 0), size - 1)
    y = min(max(y + _get_sign(force_y), 0), size - 1)
    return y * size + x


cdef inline void _perturb_deposits(MapBuilder* builder) noexcept nogil:
    cdef int x, y, i, neighbour_x, neighbour_y
    cdef Deposit deposit
    for y in range(builder.half_height):
        for x in range(builder.half_width):
            deposit = builder.cells[y * builder.size + x]
            for i in range(8 if deposit.amount else 0):
                neighbour_x = x + _get_ring_dx(i)
                neighbour_y = y + _get_ring_dy(i)
                # Width and height are swapped here, as they are in the official engine.
                if 0 <= neighbour_x < builder.half_height and 0 <= neighbour_y < builder.half_width:
                    if draw_uniform(&builder.rng) < 0.05:
                        if deposit.resource != URANIUM:
                            draw_uniform(&builder.rng)  # the engine draws for uranium first
                        builder.cells[neighbour_y * builder.size + neighbour_x] = _sample_deposit(
                            &builder.rng, deposit.resource
                        )


cdef inline bint _has_enough_resources(const MapBuilder* builder) noexcept nogil:
    cdef int[RESOURCE_COUNT] totals = [0, 0, 0]
    cdef int cell
    for cell in range(builder.size * builder.size):
        if builder.cells[cell].amount:
            totals[builder.cells[cell].resource] += builder.cells[cell].amount
    return totals[WOOD] >= 2000 and totals[COAL] >= 1500 and totals[URANIUM] >= 300


cdef inline void _add_spawns(State* state, MapBuilder* builder) noexcept nogil:
    cdef int x, y, team, cell, start, i, wood_count = 0
    while True:
        x = draw_integer(&builder.rng, builder.half_width - 1) + 1
        y = draw_integer(&builder.rng, builder.half_height - 1) + 1
        if state.cells[y * state.size + x].resource == NONE:
            break
    for team in range(2):
        cell = _mirror_cell(builder, x, y) if team else y * state.size + x
        add_unit(state, team, WORKER, cell)
        build_tile(state, team, cell)

    start = draw_integer(&builder.rng, 8)
    for i in range(start, start + 7):
        wood_count += _add_spawn_wood(
            state, get_cell_index(state.size, x + _get_ring_dx(i), y + _get_ring_dy(i))
        )
        wood_count += _add_spawn_wood(
            state, _mirror_cell(builder, x + _get_ring_dx(i), y + _get_ring_dy(i))
        )
        if wood_count == 6:
            break


cdef inline bint _add_spawn_wood(State* state, int cell) noexcept nogil:
    if cell == NONE or state.cells[cell].resource != NONE or state.cells[cell].owner != NONE:
        return False
    add_resource(state, cell, WOOD, SPAWN_WOOD)
    return True

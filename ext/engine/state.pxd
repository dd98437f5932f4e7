# The game state as one flat struct, and the mutations that preserve its invariants.

from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.stdint cimport int8_t, int16_t, int32_t, uint8_t, uint16_t
from libc.string cimport memcpy, memmove, memset


cdef enum:
    MAX_SIZE = 32
    MAX_CELLS = MAX_SIZE * MAX_SIZE
    MAX_UNITS = MAX_CELLS  # per team: the unit cap is the city tile count
    NONE = -1

    GAME_TURNS = 360
    DAY_TURNS = 30
    NIGHT_TURNS = 10
    CYCLE_TURNS = DAY_TURNS + NIGHT_TURNS

    TILE_COST = 100
    TILE_UPKEEP = 23
    NEIGHBOUR_DISCOUNT = 5
    TILE_COOLDOWN = 10
    MAX_ROAD = 6
    MAX_WOOD = 500

cdef enum:
    WOOD, COAL, URANIUM, RESOURCE_COUNT

cdef enum:
    WORKER, CART

cdef enum:
    NORTH, EAST, SOUTH, WEST, CENTER


cdef struct Cell:
    float road
    int16_t amount
    int16_t city  # index into State.cities, or NONE
    int16_t next_tile  # the next cell of that city, or NONE
    int16_t ready_turn  # the first turn on which the city tile may act
    uint16_t reach  # bit 5 * resource + direction: that resource can be mined from here
    int8_t resource  # NONE once depleted
    int8_t owner  # the city tile's team, or NONE

cdef struct Unit:
    int32_t id
    float cooldown
    int16_t cargo[RESOURCE_COUNT]
    int16_t cell  # y * size + x
    uint8_t x
    uint8_t y
    uint8_t kind
    uint8_t team

cdef struct City:
    int32_t id
    int32_t fuel
    int32_t upkeep
    int16_t tiles
    int16_t first_tile
    int16_t last_tile
    int16_t team

cdef struct Team:
    int32_t research
    int32_t unit_count
    int32_t tile_count
    int32_t fuel_gathered
    int32_t fuel_wasted

cdef struct State:
    int32_t size
    int32_t turn
    int32_t last_unit_id
    int32_t last_city_id
    int32_t city_count
    int32_t wood_cell_count
    Team teams[2]
    Cell cells[MAX_CELLS]
    Unit units[2][MAX_UNITS]  # oldest first, so ids ascend
    City cities[MAX_CELLS]  # oldest first
    int16_t wood_cells[MAX_CELLS]  # every cell that has held wood


cdef inline State* get_state(game) except NULL:
    """Returns the State owned by a Game, for use by other extension modules."""
    return <State*>PyCapsule_GetPointer(game._state, b"lamplighter.State")


cdef inline int validate_team(int team) except -1:
    if team != 0 and team != 1:
        raise ValueError(f"team must be 0 or 1, not {team}")
    return team


cdef inline int get_fuel_value(int resource) noexcept nogil:
    return 1 if resource == WOOD else 10 if resource == COAL else 40


cdef inline int get_mining_rate(int resource) noexcept nogil:
    return 20 if resource == WOOD else 5 if resource == COAL else 2


cdef inline int get_required_research(int resource) noexcept nogil:
    return 0 if resource == WOOD else 50 if resource == COAL else 200


cdef inline int get_capacity(int kind) noexcept nogil:
    return 100 if kind == WORKER else 2000


cdef inline int get_unit_upkeep(int kind) noexcept nogil:
    return 4 if kind == WORKER else 10


cdef inline int get_cycle_turn(int turn) noexcept nogil:
    return turn % CYCLE_TURNS


cdef inline int get_cycle_index(int turn) noexcept nogil:
    return turn // CYCLE_TURNS


cdef inline bint is_night(int turn) noexcept nogil:
    return get_cycle_turn(turn) >= DAY_TURNS


cdef inline int get_action_cooldown(int kind, int turn) noexcept nogil:
    return (2 if kind == WORKER else 3) * (2 if is_night(turn) else 1)


cdef inline int count_nights_before(int turn) noexcept nogil:
    """Returns the number of night turns before `turn`."""
    return get_cycle_index(turn) * NIGHT_TURNS + max(get_cycle_turn(turn) - DAY_TURNS, 0)


cdef inline int get_cargo_total(const Unit* unit) noexcept nogil:
    return unit.cargo[WOOD] + unit.cargo[COAL] + unit.cargo[URANIUM]


cdef inline int get_free_space(const Unit* unit) noexcept nogil:
    return get_capacity(unit.kind) - get_cargo_total(unit)


cdef inline int get_cargo_fuel(const Unit* unit) noexcept nogil:
    cdef int resource, fuel = 0
    for resource in range(RESOURCE_COUNT):
        fuel += unit.cargo[resource] * get_fuel_value(resource)
    return fuel


cdef inline int get_dx(int direction) noexcept nogil:
    return (direction == EAST) - (direction == WEST)


cdef inline int get_dy(int direction) noexcept nogil:
    return (direction == SOUTH) - (direction == NORTH)


cdef inline int get_cell_index(int size, int x, int y) noexcept nogil:
    """Returns the index of cell (`x`, `y`), or NONE if it is out of bounds."""
    return y * size + x if <unsigned>x < <unsigned>size and <unsigned>y < <unsigned>size else NONE


cdef inline int get_neighbour(int size, int cell, int direction) noexcept nogil:
    return get_cell_index(size, cell % size + get_dx(direction), cell // size + get_dy(direction))


cdef inline int get_destination(const State* state, const Unit* unit, int direction) noexcept nogil:
    return get_cell_index(state.size, unit.x + get_dx(direction), unit.y + get_dy(direction))


cdef inline int get_resource_directions(const Cell* cell, int resource) noexcept nogil:
    """Returns a bit mask of the directions in which `resource` can be mined from `cell`."""
    return cell.reach >> 5 * resource & 31


cdef inline bint is_terminal(const State* state) noexcept nogil:
    return (
        state.turn >= GAME_TURNS
        or state.teams[0].unit_count + state.teams[0].tile_count == 0
        or state.teams[1].unit_count + state.teams[1].tile_count == 0
    )


cdef inline int get_leader(const State* state) noexcept nogil:
    """Returns the team that would win if the game ended now, or NONE for a draw."""
    cdef int lead = state.teams[0].tile_count - state.teams[1].tile_count
    if lead == 0:
        lead = state.teams[0].unit_count - state.teams[1].unit_count
    return NONE if lead == 0 else 0 if lead > 0 else 1


cdef inline void clear_state(State* state, int size, int turn) noexcept nogil:
    cdef int cell
    memset(state, 0, <char*>state.cells - <char*>state)
    state.size = size
    state.turn = turn
    for cell in range(size * size):
        state.cells[cell] = Cell(
            road=0, amount=0, city=NONE, next_tile=NONE, ready_turn=0, reach=0,
            resource=NONE, owner=NONE,
        )


cdef inline void copy_state(State* target, const State* source) noexcept nogil:
    """Copies only the part of each array that is in use."""
    cdef int team
    memcpy(target, source, <char*>(source.cells + source.size * source.size) - <char*>source)
    for team in range(2):
        memcpy(target.units[team], source.units[team], source.teams[team].unit_count * sizeof(Unit))
    memcpy(target.cities, source.cities, source.city_count * sizeof(City))
    memcpy(target.wood_cells, source.wood_cells, source.wood_cell_count * sizeof(int16_t))


cdef inline void _toggle_resource_bits(State* state, int cell) noexcept nogil:
    cdef int direction, neighbour, reverse_direction
    for direction in range(CENTER + 1):
        neighbour = get_neighbour(state.size, cell, direction)
        if neighbour != NONE:
            reverse_direction = CENTER if direction == CENTER else direction ^ 2
            state.cells[neighbour].reach ^= 1 << 5 * state.cells[cell].resource + reverse_direction


cdef inline void add_resource(State* state, int cell, int resource, int amount) noexcept nogil:
    state.cells[cell].resource = resource
    state.cells[cell].amount = amount
    _toggle_resource_bits(state, cell)
    if resource == WOOD:
        state.wood_cells[state.wood_cell_count] = cell
        state.wood_cell_count += 1


cdef inline void remove_resource(State* state, int cell) noexcept nogil:
    _toggle_resource_bits(state, cell)
    state.cells[cell].resource = NONE
    state.cells[cell].amount = 0


cdef inline Unit* add_unit(State* state, int team, int kind, int cell) noexcept nogil:
    cdef Unit* unit = &state.units[team][state.teams[team].unit_count]
    state.teams[team].unit_count += 1
    state.last_unit_id += 1
    memset(unit, 0, sizeof(Unit))
    unit.id = state.last_unit_id
    unit.team = team
    unit.kind = kind
    unit.cell = cell
    unit.x = cell % state.size
    unit.y = cell // state.size
    return unit


cdef inline int add_city(State* state, int team) noexcept nogil:
    state.last_city_id += 1
    state.cities[state.city_count] = City(
        id=state.last_city_id, fuel=0, upkeep=0, tiles=0, first_tile=NONE, last_tile=NONE,
        team=team,
    )
    state.city_count += 1
    return state.city_count - 1


cdef inline void _link_tile(State* state, int index, int cell) noexcept nogil:
    cdef City* city = &state.cities[index]
    if city.tiles:
        state.cells[city.last_tile].next_tile = cell
    else:
        city.first_tile = cell
    city.last_tile = cell
    city.tiles += 1
    state.cells[cell].city = index
    state.cells[cell].next_tile = NONE


cdef inline void add_tile(State* state, int index, int cell) noexcept nogil:
    """Appends `cell` to the city at `index`. The caller must update the city's upkeep."""
    _link_tile(state, index, cell)
    state.cells[cell].owner = state.cities[index].team
    state.cells[cell].road = MAX_ROAD
    state.cells[cell].ready_turn = 0
    state.teams[state.cities[index].team].tile_count += 1


cdef inline void _remove_city(State* state, int index) noexcept nogil:
    cdef int later_index, cell
    state.city_count -= 1
    memmove(
        &state.cities[index], &state.cities[index] + 1, (state.city_count - index) * sizeof(City)
    )
    for later_index in range(index, state.city_count):
        cell = state.cities[later_index].first_tile
        while cell != NONE:
            state.cells[cell].city = later_index
            cell = state.cells[cell].next_tile


cdef inline void _merge_cities(State* state, int target, int source) noexcept nogil:
    cdef int next_cell, cell = state.cities[source].first_tile
    while cell != NONE:
        next_cell = state.cells[cell].next_tile
        _link_tile(state, target, cell)
        cell = next_cell
    state.cities[target].fuel += state.cities[source].fuel
    state.cities[target].upkeep += state.cities[source].upkeep
    _remove_city(state, source)


cdef inline void build_tile(State* state, int team, int cell) noexcept nogil:
    """Adds a tile to the first adjacent city, and merges other adjacent cities into that city."""
    cdef int adjacent_tiles[4]
    cdef int direction, neighbour, index, i, count = 0
    for direction in range(4):
        neighbour = get_neighbour(state.size, cell, direction)
        if neighbour != NONE and state.cells[neighbour].owner == team:
            adjacent_tiles[count] = neighbour
            count += 1
    index = state.cells[adjacent_tiles[0]].city if count else add_city(state, team)
    add_tile(state, index, cell)
    state.cities[index].upkeep += TILE_UPKEEP - 2 * NEIGHBOUR_DISCOUNT * count
    for i in range(1, count):
        if state.cells[adjacent_tiles[i]].city != state.cells[cell].city:
            _merge_cities(state, state.cells[cell].city, state.cells[adjacent_tiles[i]].city)


cdef inline void destroy_city(State* state, int index) noexcept nogil:
    cdef City* city = &state.cities[index]
    cdef Cell* tile
    cdef int cell = city.first_tile
    while cell != NONE:
        tile = &state.cells[cell]
        cell = tile.next_tile
        tile.owner = tile.city = tile.next_tile = NONE
        tile.road = tile.ready_turn = 0
    state.teams[city.team].tile_count -= city.tiles
    _remove_city(state, index)

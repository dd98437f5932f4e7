# Both teams' validated orders for one turn, and the rules that decide which orders are legal.

from libc.stdint cimport int16_t, int32_t, uint8_t, uint16_t
from libc.string cimport memset

from engine.state cimport (
    MAX_CELLS, MAX_UNITS, NONE, TILE_COST, Cell, State, Unit, get_cargo_total, get_destination,
)


cdef enum:
    INDEX_CACHE_SIZE = 2048

cdef enum:
    NO_ORDER, MOVE, BUILD_CITY, TRANSFER, PILLAGE

cdef enum:
    TILE_WAIT, TILE_RESEARCH, TILE_WORKER, TILE_CART, TILE_ACTIONS

cdef enum ValidationResult:
    LEGAL
    MALFORMED
    NO_SUCH_UNIT
    NO_SUCH_TILE
    ON_COOLDOWN
    ALREADY_ORDERED
    OFF_MAP
    OPPONENT_TILE
    CELL_OCCUPIED
    INSUFFICIENT_CARGO
    UNIT_CAP
    NO_SUCH_RECEIVER
    NOT_ADJACENT

cdef struct UnitOrder:
    uint8_t kind
    uint8_t detail  # a move's direction, or a transfer's resource
    int16_t target  # a move's cell, or the index of a transfer's receiver
    int16_t amount

cdef struct Orders:
    int32_t spawn_counts[2]
    int32_t tile_count
    int32_t blocked_count
    UnitOrder units[2][MAX_UNITS]
    uint16_t index_cache[INDEX_CACHE_SIZE]  # by id modulo the size; entries may be stale
    uint8_t tiles[MAX_CELLS]  # by cell
    int16_t tile_cells[MAX_CELLS]  # cells that have an order
    int32_t blocked[2 * MAX_UNITS]  # ids of the units whose move a collision cancelled


cdef inline void clear_orders(Orders* orders, const State* state) noexcept nogil:
    cdef int team, i
    orders.tile_count = orders.blocked_count = 0
    memset(orders.tiles, TILE_WAIT, state.size * state.size)
    for team in range(2):
        orders.spawn_counts[team] = 0
        memset(orders.units[team], NO_ORDER, state.teams[team].unit_count * sizeof(UnitOrder))
        for i in range(state.teams[team].unit_count):
            orders.index_cache[state.units[team][i].id & INDEX_CACHE_SIZE - 1] = i


cdef inline int find_unit(
    const Orders* orders, const State* state, int team, int id
) noexcept nogil:
    """Returns the index of the unit of `team` with `id`, or NONE."""
    cdef int i = orders.index_cache[id & INDEX_CACHE_SIZE - 1]
    if i < state.teams[team].unit_count and state.units[team][i].id == id:
        return i
    for i in range(state.teams[team].unit_count):
        if state.units[team][i].id == id:
            return i
    return NONE


cdef inline bint can_act(const Unit* unit) noexcept nogil:
    return unit.cooldown < 1


cdef inline ValidationResult validate_move(
    const State* state, const Unit* unit, int direction
) noexcept nogil:
    cdef int cell = get_destination(state, unit, direction)
    if cell == NONE:
        return OFF_MAP
    return OPPONENT_TILE if state.cells[cell].owner == 1 - unit.team else LEGAL


cdef inline ValidationResult validate_build(const State* state, const Unit* unit) noexcept nogil:
    cdef const Cell* cell = &state.cells[unit.cell]
    if cell.owner != NONE or cell.resource != NONE:
        return CELL_OCCUPIED
    return INSUFFICIENT_CARGO if get_cargo_total(unit) < TILE_COST else LEGAL


cdef inline ValidationResult _validate_transfer(
    const State* state, const Unit* unit, int receiver
) noexcept nogil:
    if receiver == NONE or &state.units[unit.team][receiver] == unit:
        return NO_SUCH_RECEIVER
    cdef const Unit* other = &state.units[unit.team][receiver]
    cdef int dx = other.x - unit.x, dy = other.y - unit.y
    return LEGAL if dx * dx + dy * dy <= 1 else NOT_ADJACENT


cdef inline ValidationResult add_unit_order(
    Orders* orders, const State* state, int team, int index, UnitOrder order
) noexcept nogil:
    if index == NONE:
        return NO_SUCH_UNIT
    cdef const Unit* unit = &state.units[team][index]
    cdef ValidationResult result = LEGAL
    if not can_act(unit):
        return ON_COOLDOWN
    if orders.units[team][index].kind != NO_ORDER:
        return ALREADY_ORDERED
    if order.kind == MOVE:
        result = validate_move(state, unit, order.detail)
        order.target = get_destination(state, unit, order.detail)
    elif order.kind == BUILD_CITY:
        result = validate_build(state, unit)
    elif order.kind == TRANSFER:
        result = _validate_transfer(state, unit, order.target)
    if result == LEGAL:
        orders.units[team][index] = order
    return result


cdef inline bint can_tile_act(const State* state, int cell) noexcept nogil:
    return state.cells[cell].ready_turn <= state.turn


cdef inline int count_free_slots(const State* state, int team) noexcept nogil:
    """Returns the number of units that `team` can spawn before it reaches the unit cap."""
    return max(state.teams[team].tile_count - state.teams[team].unit_count, 0)


cdef inline int get_legal_tile_actions(
    const State* state, int team, int spawn_count
) noexcept nogil:
    """Returns a bit per legal action of an actionable tile, after `spawn_count` spawn orders."""
    cdef int mask = 1 << TILE_WAIT | 1 << TILE_RESEARCH
    if spawn_count < count_free_slots(state, team):
        mask |= 1 << TILE_WORKER | 1 << TILE_CART
    return mask


cdef inline ValidationResult add_tile_order(
    Orders* orders, const State* state, int team, int cell, int action
) noexcept nogil:
    if cell == NONE or state.cells[cell].owner != team:
        return NO_SUCH_TILE
    if not can_tile_act(state, cell):
        return ON_COOLDOWN
    if orders.tiles[cell] != TILE_WAIT:
        return ALREADY_ORDERED
    if not get_legal_tile_actions(state, team, orders.spawn_counts[team]) >> action & 1:
        return UNIT_CAP
    orders.spawn_counts[team] += action != TILE_RESEARCH
    orders.tiles[cell] = action
    orders.tile_cells[orders.tile_count] = cell
    orders.tile_count += 1
    return LEGAL

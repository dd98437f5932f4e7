# The action space: action masks, and the conversions between actions and engine orders.

from libc.stdint cimport int16_t, uint8_t

from engine.orders cimport (
    BUILD_CITY, LEGAL, MOVE, NO_ORDER, PILLAGE, TILE_CART, TILE_RESEARCH, TRANSFER, UnitOrder,
    can_act, can_tile_act, get_legal_tile_actions, validate_build, validate_move,
)
from engine.state cimport (
    CENTER, NONE, RESOURCE_COUNT, URANIUM, WORKER, State, Unit, get_cargo_total, get_destination,
    get_free_space, get_fuel_value, get_required_research,
)


cdef enum:
    STAY = 0
    FIRST_MOVE = 1  # plus a direction
    BUILD = 5
    FIRST_TRANSFER = 6  # plus a direction
    PILLAGE_ROAD = 10
    UNIT_ACTIONS = 11


cdef inline int get_end_cell(const State* state, const Unit* unit, int action) noexcept nogil:
    """Returns the cell after STAY or a move, or NONE if that is off the map."""
    return unit.cell if action == STAY else get_destination(state, unit, action - FIRST_MOVE)


cdef inline int find_actionable_tiles(const State* state, int team, int16_t* cells) noexcept nogil:
    """Fills `cells` in ascending order, and returns their count."""
    cdef int cell, tile_count = 0
    for cell in range(state.size * state.size):
        if state.cells[cell].owner == team and can_tile_act(state, cell):
            cells[tile_count] = cell
            tile_count += 1
    return tile_count


cdef inline void find_receivers(const State* state, int team, int16_t* receivers) noexcept nogil:
    """Fills `receivers` by cell: the index of the unit with the most free space, or NONE."""
    cdef const Unit* units = state.units[team]
    cdef int i, best
    for i in range(state.size * state.size):
        receivers[i] = NONE
    for i in range(state.teams[team].unit_count):
        best = receivers[units[i].cell]
        if get_free_space(&units[i]) > (0 if best == NONE else get_free_space(&units[best])):
            receivers[units[i].cell] = i


cdef inline void fill_unit_action_mask(
    const State* state, const Unit* unit, const int16_t* receivers, uint8_t* mask
) noexcept nogil:
    """Sets `mask` for the actions that are legal and have an effect. STAY is always set."""
    cdef bint is_ready = can_act(unit), is_ready_worker = is_ready and unit.kind == WORKER
    cdef int direction, cell
    mask[STAY] = True
    for direction in range(4):
        cell = get_destination(state, unit, direction)
        mask[FIRST_MOVE + direction] = is_ready and validate_move(state, unit, direction) == LEGAL
        mask[FIRST_TRANSFER + direction] = (
            is_ready and get_cargo_total(unit) > 0 and cell != NONE and receivers[cell] != NONE
        )
    mask[BUILD] = is_ready_worker and validate_build(state, unit) == LEGAL
    mask[PILLAGE_ROAD] = (
        is_ready_worker and state.cells[unit.cell].road > 0 and state.cells[unit.cell].owner == NONE
    )


cdef inline int get_tile_action_bits(const State* state, int team, bint pruned) noexcept nogil:
    """Returns a bit per legal tile action. `pruned` clears those that the network never takes."""
    cdef int mask = get_legal_tile_actions(state, team, 0)
    if pruned:
        mask &= ~(1 << TILE_CART)
        if state.teams[team].research >= get_required_research(URANIUM):
            mask &= ~(1 << TILE_RESEARCH)
    return mask


cdef inline int encode_unit_order(
    const State* state, const Unit* unit, UnitOrder order
) noexcept nogil:
    """Returns the action closest to the validated `order`. The caller applies the action mask."""
    cdef int direction
    if order.kind == MOVE and order.detail != CENTER:
        return FIRST_MOVE + order.detail
    if order.kind == TRANSFER:
        for direction in range(4):
            if get_destination(state, unit, direction) == state.units[unit.team][order.target].cell:
                return FIRST_TRANSFER + direction
    return BUILD if order.kind == BUILD_CITY else PILLAGE_ROAD if order.kind == PILLAGE else STAY


cdef inline UnitOrder decode_unit_action(
    const State* state, const Unit* unit, const int16_t* receivers, int action
) noexcept nogil:
    """Returns the order for `action`. A transfer sends all of the resource with the most fuel."""
    cdef int resource, cell, best_resource = 0
    if FIRST_MOVE <= action < BUILD:
        return UnitOrder(MOVE, action - FIRST_MOVE, 0, 0)
    if FIRST_TRANSFER <= action < PILLAGE_ROAD:
        for resource in range(RESOURCE_COUNT):
            if (
                unit.cargo[resource] * get_fuel_value(resource)
                > unit.cargo[best_resource] * get_fuel_value(best_resource)
            ):
                best_resource = resource
        cell = get_destination(state, unit, action - FIRST_TRANSFER)
        return UnitOrder(
            TRANSFER, best_resource, NONE if cell == NONE else receivers[cell],
            unit.cargo[best_resource]
        )
    if action == BUILD:
        return UnitOrder(BUILD_CITY, 0, 0, 0)
    return UnitOrder(PILLAGE if action == PILLAGE_ROAD else NO_ORDER, 0, 0, 0)

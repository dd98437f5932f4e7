# One turn of Lux AI Season 1, version 3.1.

from libc.string cimport memset

from engine.collisions cimport cancel_collisions
from engine.mining cimport mine_resources
from engine.orders cimport (
    BUILD_CITY, MOVE, NO_ORDER, PILLAGE, TILE_CART, TILE_RESEARCH, TILE_WORKER, TRANSFER, Orders,
    UnitOrder,
)
from engine.state cimport (
    CART, CENTER, MAX_ROAD, MAX_WOOD, NONE, RESOURCE_COUNT, TILE_COOLDOWN, WORKER, Cell, City,
    State, Unit, add_unit, build_tile, destroy_city, get_action_cooldown, get_cargo_fuel,
    get_cargo_total, get_dx, get_dy, get_free_space, get_fuel_value, get_unit_upkeep, is_night,
)


cdef inline void play_turn(State* state, Orders* orders) noexcept nogil:
    cdef int team, i
    cancel_collisions(state, orders)
    _execute_tile_orders(state, orders)
    for team in range(2):
        for i in range(state.teams[team].unit_count):
            _execute_unit_order(state, &state.units[team][i], &orders.units[team][i])
    mine_resources(state)
    for team in range(2):
        for i in range(state.teams[team].unit_count):
            _deposit_cargo(state, &state.units[team][i])
    if is_night(state.turn):
        _pay_city_upkeep(state)
        for team in range(2):
            _pay_unit_upkeep(state, team)
    for i in range(state.wood_cell_count):
        state.cells[state.wood_cells[i]].amount = regrow_wood(
            state.cells[state.wood_cells[i]].amount
        )
    for team in range(2):
        for i in range(state.teams[team].unit_count):
            _reduce_cooldown(state, &state.units[team][i])
    state.turn += 1


cdef inline int regrow_wood(int wood) noexcept nogil:
    """Adds 2.5%, rounded up. Below MAX_WOOD this equals the official double arithmetic."""
    return max(wood, min(wood + <int>(<unsigned>(wood + 39) // 40u), MAX_WOOD))


cdef inline void _execute_tile_orders(State* state, Orders* orders) noexcept nogil:
    cdef int i, cell, team
    for i in range(orders.tile_count):
        cell = orders.tile_cells[i]
        state.cells[cell].ready_turn = state.turn + TILE_COOLDOWN
        state.teams[state.cells[cell].owner].research += orders.tiles[cell] == TILE_RESEARCH
    if orders.spawn_counts[0] + orders.spawn_counts[1] == 0:
        return
    # New units are numbered in the order of cities and their tiles, not of the commands.
    for i in range(state.city_count):
        team = state.cities[i].team
        cell = state.cities[i].first_tile
        while cell != NONE:
            if orders.tiles[cell] == TILE_WORKER or orders.tiles[cell] == TILE_CART:
                orders.units[team][state.teams[team].unit_count].kind = NO_ORDER
                add_unit(state, team, CART if orders.tiles[cell] == TILE_CART else WORKER, cell)
            cell = state.cells[cell].next_tile


cdef inline void _execute_unit_order(
    State* state, Unit* unit, const UnitOrder* order
) noexcept nogil:
    cdef Cell* cell = &state.cells[unit.cell]
    cdef bint acted = True
    if order.kind == MOVE and order.detail != CENTER:
        unit.cell = order.target
        unit.x += get_dx(order.detail)
        unit.y += get_dy(order.detail)
    elif order.kind == TRANSFER:
        _transfer_cargo(unit, &state.units[unit.team][order.target], order.detail, order.amount)
    elif order.kind == BUILD_CITY and unit.kind == WORKER:
        build_tile(state, unit.team, unit.cell)
        memset(unit.cargo, 0, sizeof(unit.cargo))  # TILE_COST equals a worker's capacity
    elif order.kind == PILLAGE and unit.kind == WORKER:
        if cell.owner == NONE:
            cell.road = max(cell.road - 0.5, 0)
    else:
        acted = False
    if acted:
        unit.cooldown += get_action_cooldown(unit.kind, state.turn)
    if unit.kind == CART:
        cell = &state.cells[unit.cell]
        cell.road = min(cell.road + 0.75, MAX_ROAD)


cdef inline void _transfer_cargo(
    Unit* sender, Unit* receiver, int resource, int amount
) noexcept nogil:
    amount = min(amount, sender.cargo[resource], get_free_space(receiver))
    sender.cargo[resource] -= amount
    receiver.cargo[resource] += amount


cdef inline void _deposit_cargo(State* state, Unit* unit) noexcept nogil:
    if (get_cargo_total(unit) > 0) & (state.cells[unit.cell].owner == unit.team):
        state.cities[state.cells[unit.cell].city].fuel += get_cargo_fuel(unit)
        memset(unit.cargo, 0, sizeof(unit.cargo))


cdef inline void _pay_city_upkeep(State* state) noexcept nogil:
    cdef City* city
    cdef int i
    for i in reversed(range(state.city_count)):
        city = &state.cities[i]
        if city.fuel >= city.upkeep:
            city.fuel -= city.upkeep
        else:
            state.teams[city.team].fuel_wasted += city.fuel
            destroy_city(state, i)


cdef inline void _pay_unit_upkeep(State* state, int team) noexcept nogil:
    cdef Unit* unit
    cdef int i, survivor_count = 0
    for i in range(state.teams[team].unit_count):
        unit = &state.units[team][i]
        if state.cells[unit.cell].owner != NONE or pay_upkeep_from_cargo(unit):
            state.units[team][survivor_count] = unit[0]
            survivor_count += 1
    state.teams[team].unit_count = survivor_count


cdef inline bint pay_upkeep_from_cargo(Unit* unit) noexcept nogil:
    """Pays one night turn's upkeep in whole resources, wood first. Returns False on a deficit."""
    cdef int resource, consumed, deficit = get_unit_upkeep(unit.kind)
    for resource in range(RESOURCE_COUNT):
        consumed = min(unit.cargo[resource], (deficit - 1) // get_fuel_value(resource) + 1)
        unit.cargo[resource] -= consumed
        deficit -= consumed * get_fuel_value(resource)
        if deficit <= 0:
            return True
    return False


cdef inline void _reduce_cooldown(const State* state, Unit* unit) noexcept nogil:
    # Integer quarters make the clamp branchless.
    cdef int quarters = <int>((unit.cooldown - state.cells[unit.cell].road) * 4) - 4
    unit.cooldown = max(quarters, 0) * <float>0.25

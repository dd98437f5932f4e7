# Single-unit shortest paths, simulated turn by turn with cooldown, mining and night upkeep.

from libc.stdint cimport int16_t, int32_t, uint8_t
from libc.string cimport memset

from analysis.forecast cimport (
    Harvest, count_affordable_nights, forecast_harvest, get_depletion_turn, get_next_day_start,
)
from analysis.grid cimport run_bfs
from engine.rules cimport pay_upkeep_from_cargo
from engine.state cimport (
    CART, CENTER, COAL, CYCLE_TURNS, DAY_TURNS, GAME_TURNS, MAX_CELLS, MAX_ROAD, NIGHT_TURNS, NONE,
    RESOURCE_COUNT, URANIUM, WOOD, WORKER, City, State, Unit, get_action_cooldown, get_capacity,
    get_cell_index, get_cycle_turn, get_dx, get_dy, get_fuel_value, is_night,
)


cdef enum:
    MAX_DELAY = 100
    MAX_COST = 2 * GAME_TURNS


cdef struct CellInfo:
    int16_t neighbours[4]  # NONE out of bounds and on opponent tiles
    Harvest harvest  # per turn
    int16_t city  # index of the team's city, or NONE
    int16_t delay
    int16_t safe_distance  # steps to a cell on which a worker survives the night
    bint is_plain  # no city tile, minable resource or road
    float road
    float harvest_penalty  # per unit of wood mined here

cdef struct SearchContext:
    const State* state
    int next_day_start
    int fast_path_limit  # a worker's step that starts before this turn ends by day
    float cargo_loss_cost  # turns per resource deposited in a city en route
    float penalty_cost  # turns per unit of harvest penalty
    float tie_break_weight  # resources of cargo that one unit of penalty offsets
    CellInfo cells[MAX_CELLS]

cdef struct SearchNode:
    # A unit's state on a cell, once its cooldown has expired.
    int16_t turn
    int16_t cost  # turns, plus the cargo loss and harvest penalty costs
    int16_t steps
    int16_t cargo[RESOURCE_COUNT]  # on a city tile: the cargo before the deposit
    int16_t previous
    int16_t next_in_bucket
    uint8_t first_step
    uint8_t first_steps  # one bit per direction of equal cost
    float cooldown
    float penalty  # accumulated harvest penalty
    float road  # road level, which a cart raises while it waits

cdef struct SearchTree:
    int node_count
    int16_t cells[MAX_CELLS]  # in order of expansion
    int16_t parent_costs[MAX_CELLS]  # by cell: the parent's cost, or NONE if unreached
    SearchNode nodes[MAX_CELLS]  # by cell


cdef inline void init_search_context(
    SearchContext* context, const State* state, int team, int safe_turns, int safe_fuel
) noexcept nogil:
    """A cell outside a city is safe if it yields `safe_fuel` within `safe_turns`."""
    cdef uint8_t safe_cells[MAX_CELLS]
    cdef uint8_t obstacles[MAX_CELLS]
    cdef float distances[MAX_CELLS]
    cdef int32_t queue[MAX_CELLS + 1]
    cdef int x, y, cell, direction, neighbour
    cdef CellInfo* info
    context.state = state
    context.next_day_start = get_next_day_start(state.turn)
    context.fast_path_limit = context.next_day_start - NIGHT_TURNS - 1
    for y in range(state.size):
        for x in range(state.size):
            cell = y * state.size + x
            info = &context.cells[cell]
            memset(info, 0, sizeof(CellInfo))
            for direction in range(4):
                neighbour = get_cell_index(state.size, x + get_dx(direction), y + get_dy(direction))
                if neighbour != NONE and state.cells[neighbour].owner == 1 - team:
                    neighbour = NONE
                info.neighbours[direction] = neighbour
            info.harvest = forecast_harvest(state, team, cell, 1)
            info.city = state.cells[cell].city if state.cells[cell].owner == team else NONE
            info.road = state.cells[cell].road
            info.is_plain = info.harvest.fuel == 0 and info.road == 0 and info.city == NONE
            obstacles[cell] = state.cells[cell].owner == 1 - team
            if info.city == NONE:
                safe_cells[cell] = (
                    forecast_harvest(state, team, cell, safe_turns).fuel >= safe_fuel
                    and not obstacles[cell]
                )
            else:
                safe_cells[cell] = (
                    _get_city_depletion_turn(context, info.city, 0) >= context.next_day_start
                )
    run_bfs(distances, safe_cells, obstacles, state.size, state.size, queue)
    for cell in range(state.size * state.size):
        context.cells[cell].safe_distance = <int>min(distances[cell], MAX_CELLS)


cdef inline void run_dijkstra(
    const SearchContext* context, const Unit* unit, int max_steps, SearchTree* tree
) noexcept nogil:
    """Uses a bucket queue. An edge's cost depends on its target, so the first parent is final."""
    cdef int16_t queue[MAX_COST]  # by cost: the head of the bucket's linked list
    cdef int cell, direction, cost, queued_count = 1
    cdef SearchNode current = SearchNode(
        turn=context.state.turn, cost=0, steps=0, cargo=unit.cargo, previous=NONE,
        next_in_bucket=NONE, first_step=CENTER, first_steps=0, cooldown=unit.cooldown, penalty=0,
        road=context.cells[unit.cell].road,
    )
    memset(queue, NONE, sizeof(queue))
    memset(tree.parent_costs, NONE, context.state.size * context.state.size * sizeof(int16_t))
    tree.node_count = 0
    while current.cooldown >= 1:
        if not _simulate_turn(context, &context.cells[unit.cell], unit.kind, &current):
            return
    current.penalty = 0  # mining during the initial cooldown is independent of the route
    tree.nodes[unit.cell] = current
    tree.parent_costs[unit.cell] = MAX_COST
    queue[0] = unit.cell

    for cost in range(MAX_COST):
        cell = queue[cost]
        while cell != NONE:
            tree.cells[tree.node_count] = cell
            tree.node_count += 1
            current = tree.nodes[cell]
            if context.cells[cell].city != NONE:
                memset(current.cargo, 0, sizeof(current.cargo))
            for direction in range(4 if current.steps < max_steps else 0):
                if cost == 0:
                    current.first_step, current.first_steps = direction, 1 << direction
                queued_count += _relax_edge(
                    context, unit.kind, tree, queue, &current, cell, direction
                )
            cell = current.next_in_bucket
        if queued_count == tree.node_count:
            return


cdef inline bint _relax_edge(
    const SearchContext* context, int kind, SearchTree* tree, int16_t* queue,
    const SearchNode* current, int cell, int direction,
) noexcept nogil:
    """Returns whether a new cell was queued. `_get_tie_break_value` decides between equal costs."""
    cdef int neighbour = context.cells[cell].neighbours[direction]
    if neighbour == NONE:
        return False
    cdef SearchNode* existing = &tree.nodes[neighbour]
    cdef bint is_tie = tree.parent_costs[neighbour] == current.cost
    if is_tie:
        existing.first_steps |= current.first_steps
        if (
            _get_tie_break_value(context, current)
            <= _get_tie_break_value(context, &tree.nodes[existing.previous])
        ):
            return False
    elif tree.parent_costs[neighbour] != NONE:
        return False

    cdef SearchNode successor = current[0]
    if (
        not _enter_cell(context, &context.cells[neighbour], kind, &successor)
        or successor.cost >= MAX_COST
    ):
        return False
    successor.previous = cell
    successor.steps += 1
    if is_tie:
        successor.cost, successor.next_in_bucket = existing.cost, existing.next_in_bucket
        successor.first_steps = existing.first_steps
    else:
        successor.next_in_bucket, queue[successor.cost] = queue[successor.cost], neighbour
        tree.parent_costs[neighbour] = current.cost
    existing[0] = successor
    return not is_tie


cdef inline bint is_stranded(
    const SearchContext* context, const CellInfo* info, int kind, const SearchNode* node
) noexcept nogil:
    """Returns whether the unit would run out of fuel between `node` and the nearest safe cell."""
    if info.safe_distance <= 1:
        return False
    cdef int affordable_nights = 0, cycle_turn = get_cycle_turn(node.turn)
    cdef int turns_per_step = get_action_cooldown(kind, 0)
    cdef int night_travel_turns = (
        turns_per_step * (info.safe_distance - 1) - max(DAY_TURNS - cycle_turn, 0)
    )
    if night_travel_turns <= 0:
        return False
    if info.city == NONE:
        affordable_nights = count_affordable_nights(kind, node.cargo)
    elif (
        _get_city_depletion_turn(context, info.city, get_node_fuel(node)) >= context.next_day_start
    ):
        return False
    return (
        affordable_nights < min(2 * night_travel_turns, min(NIGHT_TURNS, CYCLE_TURNS - cycle_turn))
    )


cdef inline int get_node_cargo(const SearchNode* node) noexcept nogil:
    return node.cargo[WOOD] + node.cargo[COAL] + node.cargo[URANIUM]


cdef inline float _get_tie_break_value(
    const SearchContext* context, const SearchNode* node
) noexcept nogil:
    return get_node_cargo(node) - context.tie_break_weight * node.penalty


cdef inline int get_node_fuel(const SearchNode* node) noexcept nogil:
    return (
        node.cargo[WOOD] + node.cargo[COAL] * get_fuel_value(COAL)
        + node.cargo[URANIUM] * get_fuel_value(URANIUM)
    )


cdef inline int _get_city_depletion_turn(
    const SearchContext* context, int index, int extra_fuel
) noexcept nogil:
    cdef const City* city = &context.state.cities[index]
    return get_depletion_turn(context.state.turn, city.fuel + extra_fuel, city.upkeep)


cdef inline bint _enter_cell(
    const SearchContext* context, const CellInfo* info, int kind, SearchNode* node
) noexcept nogil:
    """Simulates a move and its cooldown. Returns False if the unit dies or the game ends."""
    cdef int start = node.turn
    if start >= GAME_TURNS:
        return False
    if info.is_plain and not info.delay and kind == WORKER and start < context.fast_path_limit:
        node.turn += get_action_cooldown(WORKER, 0)
        node.cost += get_action_cooldown(WORKER, 0)
        return True
    cdef float penalty = node.penalty
    node.road = info.road
    node.cooldown += get_action_cooldown(kind, start)
    while node.cooldown >= 1 or node.turn <= start + info.delay:
        if not _simulate_turn(context, info, kind, node):
            return False
    node.cost += (
        node.turn - start + <int>min(MAX_DELAY, context.penalty_cost * (node.penalty - penalty))
    )
    if info.city != NONE:
        node.cost += <int>(context.cargo_loss_cost * get_node_cargo(node))
    return True


cdef inline bint _simulate_turn(
    const SearchContext* context, const CellInfo* info, int kind, SearchNode* node
) noexcept nogil:
    cdef int resource, free_space, mined_amount = 0, turn = node.turn
    node.turn += 1
    if kind == CART:
        node.road = min(node.road + 0.75, MAX_ROAD)
    node.cooldown = max(node.cooldown - node.road - 1, 0)
    if info.city != NONE:
        node.penalty += info.harvest_penalty * info.harvest.mined[WOOD] * (kind == WORKER)
        # Only the next night is forecast: the city may be refuelled before later ones.
        if not is_night(turn) or turn >= context.next_day_start:
            return True
        return turn < _get_city_depletion_turn(
            context, info.city, get_node_fuel(node) + info.harvest.fuel * (kind == WORKER)
        )
    if info.harvest.fuel and kind == WORKER:
        free_space = get_capacity(kind) - get_node_cargo(node)
        for resource in reversed(range(RESOURCE_COUNT)):
            mined_amount = min(free_space, info.harvest.mined[resource])
            node.cargo[resource] += mined_amount
            free_space -= mined_amount
        node.penalty += info.harvest_penalty * mined_amount  # wood is mined last
    return not is_night(turn) or turn >= GAME_TURNS or _pay_upkeep(node, kind)


cdef inline bint _pay_upkeep(SearchNode* node, int kind) noexcept nogil:
    cdef Unit unit
    unit.kind, unit.cargo = kind, node.cargo
    cdef bint alive = pay_upkeep_from_cargo(&unit)
    node.cargo = unit.cargo
    return alive

# A team's actors, which are the units and city tiles that have a choice of action, as array rows.

from libc.stdint cimport int16_t, int32_t, uint8_t, uint16_t

from engine.orders cimport (
    LEGAL, TILE_ACTIONS, TILE_WAIT, Orders, add_tile_order, add_unit_order, can_act, can_tile_act,
)
from engine.state cimport MAX_CELLS, MAX_UNITS, NONE, State
from nn.action_space cimport (
    STAY, UNIT_ACTIONS, decode_unit_action, encode_unit_order, fill_unit_action_mask,
    find_receivers, get_tile_action_bits,
)
from nn.symmetry cimport transform_action, transform_cell


cdef enum:
    ACTION_COUNT = UNIT_ACTIONS + TILE_ACTIONS  # the unit actions, then the city tile actions
    MAX_ACTORS = MAX_UNITS + MAX_CELLS
    WAIT = UNIT_ACTIONS + TILE_WAIT

cdef struct Actor:
    int16_t cell
    int16_t unit  # an index into State.units[team], or NONE for a city tile
    uint16_t legal_actions  # a bit per action


cdef inline int list_actors(
    const State* state, int team, bint pruned, Actor* actors, int max_count
) noexcept nogil:
    """Fills `actors` with the units and then the city tiles, and returns their count."""
    cdef int16_t receivers[MAX_CELLS]
    cdef uint8_t is_legal[UNIT_ACTIONS]
    cdef int i, action, cell, bits, count = 0
    find_receivers(state, team, receivers)
    for i in range(state.teams[team].unit_count):
        if can_act(&state.units[team][i]) and count < max_count:
            fill_unit_action_mask(state, &state.units[team][i], receivers, is_legal)
            bits = 0
            for action in range(UNIT_ACTIONS):
                bits |= is_legal[action] << action
            actors[count] = Actor(state.units[team][i].cell, i, bits)
            count += bits != 1 << STAY
    bits = get_tile_action_bits(state, team, pruned) << UNIT_ACTIONS
    for i in range(0 if bits == 1 << WAIT else state.city_count):
        cell = state.cities[i].first_tile if state.cities[i].team == team else NONE
        while cell != NONE and count < max_count:
            actors[count] = Actor(cell, NONE, bits)
            count += can_tile_act(state, cell)
            cell = state.cells[cell].next_tile
    return count


cdef inline void write_actor_rows(
    const Actor* actors, int count, int size, int symmetry, int32_t* cells, uint8_t* action_mask
) noexcept nogil:
    cdef int row, action
    cdef int targets[ACTION_COUNT]
    for action in range(ACTION_COUNT):
        targets[action] = transform_action(symmetry, action)
    for row in range(count):
        cells[row] = transform_cell(
            symmetry, size, actors[row].cell % size, actors[row].cell // size
        )
        for action in range(ACTION_COUNT):
            action_mask[targets[action]] = actors[row].legal_actions >> action & 1
        action_mask += ACTION_COUNT


cdef inline void write_padding_rows(
    int start, int stop, int size, int32_t* cells, uint8_t* action_mask
) noexcept nogil:
    """A padding row allows only STAY, so that a masked softmax over it is finite."""
    cdef int row, action
    for row in range(start, stop):
        # Distinct cells keep the atomic additions in the gradient of a gather from colliding.
        cells[row] = row % (size * size)
        for action in range(ACTION_COUNT):
            action_mask[row * ACTION_COUNT + action] = action == STAY


cdef inline int get_idle_action(const Actor* actor) noexcept nogil:
    return WAIT if actor.unit == NONE else STAY


cdef inline int add_actor_orders(
    Orders* orders, const State* state, int team, const Actor* actors, int count, uint8_t* actions
) noexcept nogil:
    """Adds the order for each action. Makes the illegal ones idle, and returns their count."""
    cdef int16_t receivers[MAX_CELLS]
    cdef const Actor* actor
    cdef int row, action, illegal_count = 0
    cdef bint is_legal
    find_receivers(state, team, receivers)
    for row in range(count):
        actor, action = &actors[row], actions[row]
        if action == get_idle_action(actor):
            continue
        is_legal = action < ACTION_COUNT and actor.legal_actions >> action & 1
        if is_legal and actor.unit == NONE:  # fails at the unit cap, which the tiles share
            is_legal = (
                add_tile_order(orders, state, team, actor.cell, action - UNIT_ACTIONS) == LEGAL
            )
        elif is_legal:
            add_unit_order(
                orders, state, team, actor.unit,
                decode_unit_action(state, &state.units[team][actor.unit], receivers, action),
            )
        if not is_legal:
            actions[row] = get_idle_action(actor)
            illegal_count += 1
    return illegal_count


cdef inline int get_actor_action(
    const Orders* orders, const State* state, int team, const Actor* actor
) noexcept nogil:
    """Returns the legal action that is closest to the order of `actor`."""
    cdef int action, unit = actor.unit
    if unit == NONE:
        action = UNIT_ACTIONS + orders.tiles[actor.cell]
    else:
        action = encode_unit_order(state, &state.units[team][unit], orders.units[team][unit])
    return action if actor.legal_actions >> action & 1 else get_idle_action(actor)

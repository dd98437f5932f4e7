"""Typed actions: masks, stepping, and conversion to and from text. See actions.pyi."""

from collections import namedtuple

import numpy as np

from libc.stdint cimport int16_t, int64_t, uint8_t

from engine.arrays cimport get_bool_data, get_int_data
from engine.orders cimport (
    LEGAL, NO_ORDER, TILE_ACTIONS, TILE_WAIT, TRANSFER, Orders, UnitOrder, add_tile_order,
    add_unit_order, clear_orders, count_free_slots,
)
from engine.rules cimport play_turn
from engine.state cimport (
    MAX_CELLS, MAX_UNITS, NONE, State, Unit, get_state, is_terminal, validate_team,
)
from nn.action_space cimport (
    STAY, UNIT_ACTIONS, decode_unit_action, encode_unit_order, fill_unit_action_mask,
    find_actionable_tiles, find_receivers, get_tile_action_bits,
)
from protocol.command_parser cimport read_commands, to_command_list
from protocol.command_writer cimport format_tile_order, format_unit_order

JointAction = namedtuple("JointAction", ["units", "tiles"], module=__name__)

cdef object ARRAY = np.ndarray, INT64 = np.dtype(np.int64)


cdef struct DecodedAction:
    int tile_count
    int16_t tile_cells[MAX_CELLS]
    uint8_t tile_actions[MAX_CELLS]
    UnitOrder unit_orders[MAX_UNITS]


def get_unit_action_mask(game, int team):
    cdef State* state = get_state(game)
    cdef int16_t receivers[MAX_CELLS]
    cdef int i, unit_count = state.teams[validate_team(team)].unit_count
    mask = np.empty((unit_count, UNIT_ACTIONS), bool)
    cdef uint8_t* rows = get_bool_data(mask, unit_count * UNIT_ACTIONS)
    find_receivers(state, team, receivers)
    for i in range(unit_count):
        fill_unit_action_mask(state, &state.units[team][i], receivers, rows + i * UNIT_ACTIONS)
    return mask


def get_tile_action_mask(game, int team, *, bint pruned=False):
    cdef State* state = get_state(game)
    cdef int16_t cells[MAX_CELLS]
    cdef int i, tile_count = find_actionable_tiles(state, validate_team(team), cells)
    cdef int bits = get_tile_action_bits(state, team, pruned)
    mask = np.empty((tile_count, TILE_ACTIONS), bool)
    cdef uint8_t* data = get_bool_data(mask, tile_count * TILE_ACTIONS)
    for i in range(tile_count * TILE_ACTIONS):
        data[i] = bits >> i % TILE_ACTIONS & 1
    return mask


def get_actionable_tiles(game, int team):
    cdef int16_t cells[MAX_CELLS]
    cdef int i, tile_count = find_actionable_tiles(get_state(game), validate_team(team), cells)
    result = np.empty(tile_count, INT64)
    cdef int64_t* data = get_int_data(result, tile_count)
    for i in range(tile_count):
        data[i] = cells[i]
    return result


def count_free_unit_slots(game, int team):
    return count_free_slots(get_state(game), validate_team(team))


def create_idle_action(game, int team):
    cdef State* state = get_state(game)
    cdef int16_t cells[MAX_CELLS]
    cdef int tile_count = find_actionable_tiles(state, validate_team(team), cells)
    # STAY and TILE_WAIT are both 0.
    return JointAction(np.zeros(state.teams[team].unit_count, INT64), np.zeros(tile_count, INT64))


def step_game(game, action0, action1):
    cdef State* state = get_state(game)
    if is_terminal(state):
        raise ValueError(f"the game ended on turn {state.turn}")
    cdef Orders orders
    cdef list rejections = []
    clear_orders(&orders, state)
    add_orders(&orders, state, 0, action0, rejections)
    add_orders(&orders, state, 1, action1, rejections)
    play_turn(state, &orders)
    game._record_step(rejections, (<char*>orders.blocked)[:orders.blocked_count * sizeof(int)])


def format_commands(game, int team, action):
    cdef State* state = get_state(game)
    cdef DecodedAction decoded
    cdef list commands = []
    cdef int i
    decode_joint_action(state, validate_team(team), action, &decoded)
    for i in range(state.teams[team].unit_count):
        if decoded.unit_orders[i].kind != NO_ORDER:
            commands.append(format_unit_order(state, &state.units[team][i], decoded.unit_orders[i]))
    for i in range(decoded.tile_count):
        if decoded.tile_actions[i] != TILE_WAIT:
            commands.append(
                format_tile_order(state, decoded.tile_cells[i], decoded.tile_actions[i])
            )
    return commands


def parse_commands(game, int team, commands):
    cdef State* state = get_state(game)
    cdef Orders orders
    cdef int16_t cells[MAX_CELLS]
    cdef int16_t receivers[MAX_CELLS]
    cdef uint8_t mask[UNIT_ACTIONS]
    cdef const Unit* unit
    # Iterating `commands` can run Python code, so it must finish before the state is read.
    commands = to_command_list(commands)
    cdef int i, action, unit_count = state.teams[validate_team(team)].unit_count
    cdef int tile_count = find_actionable_tiles(state, team, cells)
    units, tiles = np.empty(unit_count, INT64), np.empty(tile_count, INT64)
    cdef int64_t* unit_actions = get_int_data(units, unit_count)
    cdef int64_t* tile_actions = get_int_data(tiles, tile_count)
    clear_orders(&orders, state)
    read_commands(&orders, state, team, commands)
    find_receivers(state, team, receivers)
    for i in range(unit_count):
        unit = &state.units[team][i]
        fill_unit_action_mask(state, unit, receivers, mask)
        action = encode_unit_order(state, unit, orders.units[team][i])
        unit_actions[i] = action if mask[action] else STAY
    for i in range(tile_count):
        tile_actions[i] = orders.tiles[cells[i]]
    return JointAction(units, tiles)


cdef int copy_actions(array, int count, int limit, str actor, uint8_t* output) except -1:
    """Copies `array` to `output`, after checking that it has `count` actions below `limit`."""
    if type(array) is not ARRAY or array.dtype.kind not in "iu":
        raise TypeError(f"the {actor} actions must be an integer array, not {array!r}")
    if array.shape != (count,):
        raise ValueError(f"expected {count} {actor} actions, not an array of shape {array.shape}")
    array = np.ascontiguousarray(array, INT64)
    cdef const int64_t* actions = get_int_data(array, count)
    cdef int i
    for i in range(count):
        if not 0 <= actions[i] < limit:
            raise ValueError(f"{actions[i]} is not a {actor} action")
        output[i] = actions[i]
    return 0


cdef int decode_joint_action(
    const State* state, int team, action, DecodedAction* decoded
) except -1:
    cdef int16_t receivers[MAX_CELLS]
    cdef uint8_t unit_actions[MAX_UNITS]
    cdef const Unit* unit
    units, tiles = action.units, action.tiles
    cdef int i, unit_count = state.teams[team].unit_count
    decoded.tile_count = find_actionable_tiles(state, team, decoded.tile_cells)
    copy_actions(units, unit_count, UNIT_ACTIONS, "unit", unit_actions)
    copy_actions(tiles, decoded.tile_count, TILE_ACTIONS, "tile", decoded.tile_actions)
    find_receivers(state, team, receivers)
    for i in range(unit_count):
        unit = &state.units[team][i]
        decoded.unit_orders[i] = decode_unit_action(state, unit, receivers, unit_actions[i])
        if decoded.unit_orders[i].kind == TRANSFER and decoded.unit_orders[i].target == NONE:
            raise ValueError(f"u_{unit.id} has no receiver for transfer action {unit_actions[i]}")
    return 0


cdef int add_orders(
    Orders* orders, const State* state, int team, action, list rejections
) except -1:
    """Appends (team, command, ValidationResult) to `rejections` for each illegal order."""
    cdef DecodedAction decoded
    cdef UnitOrder order
    cdef int i, cell, tile_action, result
    decode_joint_action(state, team, action, &decoded)
    for i in range(state.teams[team].unit_count):
        order = decoded.unit_orders[i]
        if order.kind != NO_ORDER:
            result = add_unit_order(orders, state, team, i, order)
            if result != LEGAL:
                command = format_unit_order(state, &state.units[team][i], order)
                rejections.append((team, command, result))
    for i in range(decoded.tile_count):
        cell, tile_action = decoded.tile_cells[i], decoded.tile_actions[i]
        if tile_action != TILE_WAIT:
            result = add_tile_order(orders, state, team, cell, tile_action)
            if result != LEGAL:
                rejections.append((team, format_tile_order(state, cell, tile_action), result))
    return 0

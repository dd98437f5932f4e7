"""Converts games to observations, and actor actions to and from commands. See the stub."""

from collections import namedtuple

import numpy as np

from libc.stdint cimport int32_t, uint8_t

from engine.orders cimport NO_ORDER, Orders, clear_orders
from engine.state cimport MAX_CELLS, NONE, State, get_state, validate_team
from nn.action_space cimport UNIT_ACTIONS
from nn.actors cimport (
    ACTION_COUNT, MAX_ACTORS, Actor, add_actor_orders, get_actor_action, list_actors,
)
from nn.byte_vectors cimport fence_streams
from nn.features cimport SPATIAL_CHANNELS, encode_spatial_features
from nn.observation_buffers cimport (
    ObservationBuffers, allocate_observations, get_writable_data, write_observation,
)
from nn.statistics cimport STATISTIC_COUNT, write_statistics
from nn.symmetry cimport transform_action, validate_symmetry
from protocol.command_parser cimport read_commands, to_command_list
from protocol.command_writer cimport format_tile_order, format_unit_order

Statistics = namedtuple(
    "Statistics", ["tile_count", "unit_count", "research", "fuel_gathered"], module=__name__
)


def get_max_actors(int size, max_actors):
    if max_actors is None:
        return size * size
    if not 1 <= max_actors <= MAX_ACTORS:
        raise ValueError(f"max_actors must be between 1 and {MAX_ACTORS}, not {max_actors!r}")
    return max_actors


def encode_observation(game, team, *, max_actors=None, prune_actions=False):
    arrays = encode_observation_batch(
        [game], [team], max_actors=max_actors, prune_actions=prune_actions
    )
    return {name: array[0, ...] for name, array in arrays.items()}


def encode_observation_batch(
    games, teams, *, int symmetry=0, max_actors=None, bint prune_actions=False
):
    cdef ObservationBuffers buffers
    cdef uint8_t features[MAX_CELLS * SPATIAL_CHANNELS]
    cdef Actor actors[MAX_ACTORS]
    cdef const State* state
    cdef Py_ssize_t index
    cdef int team, actor_count
    games = tuple(games)
    if not games:
        raise ValueError("games must not be empty")
    validate_symmetry(symmetry)
    cdef int size = get_state(games[0]).size
    arrays = allocate_observations(
        &buffers, (len(games),), size, get_max_actors(size, max_actors), np.empty
    )
    for index, (game, team) in enumerate(zip(games, teams, strict=True)):
        state = get_state(game)
        if state.size != size:
            raise ValueError(f"games must have one size, not both {size} and {state.size}")
        validate_team(team)
        with nogil:
            encode_spatial_features(state, features)
            actor_count = list_actors(state, team, prune_actions, actors, buffers.max_actors)
            write_observation(&buffers, index, state, team, symmetry, features, actors, actor_count)
    fence_streams()
    return arrays


def actions_to_commands(game, int team, actions, *, bint prune_actions=False):
    cdef const State* state = get_state(game)
    cdef Actor actors[MAX_ACTORS]
    cdef Orders orders
    cdef list commands = []
    cdef int row, unit
    actions = np.asarray(actions)
    if actions.dtype.kind not in "iu":
        raise TypeError(f"actions must have an integer dtype, not {actions.dtype}")
    if actions.ndim != 1:
        raise ValueError(f"actions must have the shape (max_actors,), not {actions.shape}")
    actions = np.minimum(actions.astype(np.uint64), ACTION_COUNT).astype(np.uint8)
    cdef uint8_t* values = <uint8_t*>get_writable_data(actions)
    cdef int count = list_actors(
        state, validate_team(team), prune_actions, actors, min(len(actions), MAX_ACTORS)
    )
    clear_orders(&orders, state)
    add_actor_orders(&orders, state, team, actors, count, values)
    for row in range(count):
        unit = actors[row].unit
        if unit == NONE and orders.tiles[actors[row].cell]:
            commands.append(format_tile_order(state, actors[row].cell, values[row] - UNIT_ACTIONS))
        elif unit != NONE and orders.units[team][unit].kind != NO_ORDER:
            commands.append(
                format_unit_order(state, &state.units[team][unit], orders.units[team][unit])
            )
    return commands


def commands_to_actions(game, int team, commands, *, bint prune_actions=False):
    cdef Actor actors[MAX_ACTORS]
    cdef Orders orders
    commands = to_command_list(commands)  # may run Python code, so it precedes reading the state
    cdef const State* state = get_state(game)
    cdef int row, count = list_actors(state, validate_team(team), prune_actions, actors, MAX_ACTORS)
    actions = np.empty(count, np.uint8)
    cdef uint8_t* values = <uint8_t*>get_writable_data(actions)
    clear_orders(&orders, state)
    read_commands(&orders, state, team, commands)
    for row in range(count):
        values[row] = get_actor_action(&orders, state, team, &actors[row])
    return actions


def get_action_permutation(int symmetry):
    validate_symmetry(symmetry)
    return np.array([transform_action(symmetry, action) for action in range(ACTION_COUNT)])


def get_statistics(games):
    games = tuple(games)
    cdef Py_ssize_t index, game_count = len(games)
    array = np.empty((STATISTIC_COUNT, 2, game_count), np.int32)
    cdef int32_t* values = <int32_t*>get_writable_data(array)
    for index in range(game_count):
        write_statistics(get_state(games[index]), values + index, game_count)
    return Statistics(*array)

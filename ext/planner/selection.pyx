"""Selects a joint action from logits. selection.pyi documents it."""

import numpy as np

from libc.stdint cimport int16_t, int64_t, uint64_t

from engine.arrays cimport get_float_data, get_index_data, get_int_data
from engine.orders cimport TILE_ACTIONS
from engine.state cimport MAX_CELLS, State, get_state, validate_team
from nn.action_space cimport UNIT_ACTIONS, find_actionable_tiles
from planner.action_selection cimport add_gumbel_noise, select_tile_actions, select_unit_actions

from .actions import JointAction

cdef object FLOAT32 = np.dtype(np.float32), INT64 = np.dtype(np.int64)


def select_joint_action(game, int team, logits, *, float temperature=0, uint64_t seed=0):
    unit_array, tile_array = [np.array(array, FLOAT32, order="C") for array in logits]
    cdef State* state = get_state(game)
    cdef int16_t cells[MAX_CELLS]
    cdef int unit_count = state.teams[validate_team(team)].unit_count
    cdef int tile_count = find_actionable_tiles(state, team, cells)
    cdef float* unit_logits = get_float_data(unit_array, unit_count * UNIT_ACTIONS)
    cdef float* tile_logits = get_float_data(tile_array, tile_count * TILE_ACTIONS)
    units, tiles = np.empty(unit_count, INT64), np.empty(tile_count, INT64)
    if temperature:
        add_gumbel_noise(state, team, seed, temperature, unit_logits)
    select_unit_actions(state, team, unit_logits, get_int_data(units, unit_count))
    select_tile_actions(state, team, tile_count, tile_logits, get_int_data(tiles, tile_count))
    return JointAction(units, tiles)


def sum_logits(logits, action, float min_logit):
    cdef double total = 0
    cdef const float* values
    cdef const int64_t* actions
    cdef Py_ssize_t i, actor_count, action_count
    for actor_logits, actor_actions in zip(logits, action):
        actor_logits = np.ascontiguousarray(actor_logits, FLOAT32)
        actor_count, action_count = actor_logits.shape
        values = get_float_data(actor_logits, actor_count * action_count)
        actions = get_index_data(actor_actions, actor_count, 0, action_count)
        for i in range(actor_count):
            total += max(values[i * action_count + actions[i]], min_logit)
    return total

"""Steps one game per candidate action with the network's logits. rollouts.pyi documents it."""

import numpy as np

from libc.math cimport INFINITY
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcmp, memset

from engine.arrays cimport get_float_data
from engine.orders cimport (
    NO_ORDER, TILE_ACTIONS, TILE_WAIT, Orders, UnitOrder, add_tile_order, add_unit_order, can_act,
    clear_orders,
)
from engine.rules cimport play_turn
from engine.state cimport (
    MAX_CELLS, MAX_UNITS, NONE, Cell, City, State, Unit, get_cell_index, get_leader, get_state,
    is_terminal, validate_team,
)
from nn.action_space cimport (
    STAY, UNIT_ACTIONS, decode_unit_action, find_actionable_tiles, find_receivers,
)
from nn.actors cimport ACTION_COUNT, MAX_ACTORS
from nn.symmetry cimport validate_symmetry
from nn.view_codec cimport View, decode_view_logits, encode_view_arrays, find_actor_cells
from planner.action_selection cimport (
    add_gumbel_noise, mix_hash, select_tile_actions, select_unit_actions,
)

from .actions import step_game
from .views import ViewBatch


cdef struct Rollout:
    State* state
    int views[2]  # by team: an index of the encoded views, or NONE
    uint64_t opponent_key


cdef class RolloutBatch:
    cdef list games  # keeps the states alive
    cdef bytearray rollout_buffer, view_buffer
    cdef Rollout* rollouts
    cdef View* views
    cdef int rollout_count, view_count, actor_count, team, symmetry, opponent_radius
    cdef bint has_policy
    cdef float stay_penalty, temperature
    cdef uint64_t seed

    def __cinit__(
        self, game, int team, actions, reply, *, int symmetry, int opponent_radius,
        float stay_penalty, float temperature, uint64_t seed,
    ):
        self.team, self.symmetry = validate_team(team), validate_symmetry(symmetry)
        self.opponent_radius, self.stay_penalty = opponent_radius, stay_penalty
        self.temperature, self.seed = temperature, seed
        self.games = []
        for action in actions:
            next_game = game.copy()
            step_game(next_game, reply if team else action, action if team else reply)
            self.games.append(next_game)
        self.rollout_count, self.view_count = len(self.games), NONE
        self.rollout_buffer = bytearray(self.rollout_count * sizeof(Rollout))
        self.view_buffer = bytearray(2 * self.rollout_count * sizeof(View))
        self.rollouts = <Rollout*><char*>self.rollout_buffer
        self.views = <View*><char*>self.view_buffer
        cdef int i
        for i in range(self.rollout_count):
            self.rollouts[i].state = get_state(self.games[i])

    def encode_views(self, *, bint has_policy):
        cdef Rollout* rollout
        cdef int i, duplicate
        self.view_count, self.has_policy = 0, has_policy
        for i in range(self.rollout_count):
            rollout = &self.rollouts[i]
            rollout.views[0] = rollout.views[1] = NONE
            duplicate = self.find_duplicate(i)
            if duplicate != NONE:
                rollout.views = self.rollouts[duplicate].views
                rollout.opponent_key = self.rollouts[duplicate].opponent_key
            elif not is_terminal(rollout.state):
                rollout.views[self.team] = self.append_view(rollout.state, self.team)
                if has_policy:
                    rollout.views[1 - self.team] = self.find_opponent_view(i)
        if not self.view_count:
            return None
        batch = ViewBatch(*encode_view_arrays(self.views, self.view_count, has_policy))
        self.actor_count = len(batch.actor_cells)
        return batch

    def get_values(self, view_values):
        cdef const float* source = NULL
        if self.view_count == NONE:
            raise ValueError("get_values needs a call of encode_views on this turn")
        if self.view_count:
            source = get_float_data(view_values, 2 * self.view_count)
        result = np.empty((self.rollout_count, 2), np.float32)
        cdef float* values = get_float_data(result, 2 * self.rollout_count)
        cdef int i, view, leader
        for i in range(self.rollout_count):
            view, leader = self.rollouts[i].views[self.team], get_leader(self.rollouts[i].state)
            if view != NONE:
                values[0], values[1] = source[2 * view], source[2 * view + 1]
            elif leader == NONE:
                values[0] = values[1] = 0
            else:
                values[0] = 1 if leader == self.team else -1
                values[1] = values[0] * INFINITY
            values += 2
        return result

    def step(self, logits):
        if self.view_count <= 0 or not self.has_policy:
            raise ValueError("step needs the views of this turn, with has_policy")
        cdef const float* rows = get_float_data(logits, self.actor_count * ACTION_COUNT)
        cdef Orders orders
        cdef Rollout* rollout
        cdef int i, team
        self.view_count = NONE
        for i in range(self.rollout_count):
            rollout = &self.rollouts[i]
            if rollout.views[self.team] != NONE:
                clear_orders(&orders, rollout.state)
                for team in range(2):
                    if rollout.views[team] != NONE:
                        self.add_orders(
                            &orders, rollout.state, team,
                            rows + self.views[rollout.views[team]].first_actor * ACTION_COUNT,
                        )
                play_turn(rollout.state, &orders)

    cdef int append_view(self, const State* state, int team) noexcept:
        self.views[self.view_count] = View(state, team, self.symmetry, 0)
        self.view_count += 1
        return self.view_count - 1

    cdef int find_duplicate(self, int index) noexcept:
        """Returns the first earlier rollout with the same position, or NONE."""
        cdef int i
        for i in range(index):
            if is_same_position(self.rollouts[i].state, self.rollouts[index].state):
                return i
        return NONE

    cdef int find_opponent_view(self, int index) noexcept:
        """Returns NONE without actors, or the view of an earlier rollout with the same key."""
        cdef Rollout* rollout = &self.rollouts[index]
        cdef int32_t cells[MAX_ACTORS]
        cdef int i, opponent = 1 - self.team
        cdef int actor_count = find_actor_cells(View(rollout.state, opponent, 0, 0), cells)
        if not actor_count:
            return NONE
        rollout.opponent_key = hash_surroundings(rollout.state, opponent, self.opponent_radius)
        for i in range(actor_count):
            rollout.opponent_key = mix_hash(rollout.opponent_key, cells[i])
        for i in range(index):
            if (
                self.rollouts[i].views[opponent] != NONE
                and self.rollouts[i].opponent_key == rollout.opponent_key
            ):
                return self.rollouts[i].views[opponent]
        return self.append_view(rollout.state, opponent)

    cdef int add_orders(
        self, Orders* orders, const State* state, int team, const float* rows
    ) except -1:
        cdef float unit_logits[MAX_UNITS * UNIT_ACTIONS]
        cdef float tile_logits[MAX_CELLS * TILE_ACTIONS]
        cdef int64_t actions[MAX_CELLS]
        cdef int16_t cells[MAX_CELLS]
        cdef int16_t receivers[MAX_CELLS]
        cdef UnitOrder order
        cdef int i, tile_count = find_actionable_tiles(state, team, cells)
        decode_view_logits(
            View(state, team, self.symmetry, 0), rows, tile_count, unit_logits, tile_logits
        )
        for i in range(state.teams[team].unit_count):
            unit_logits[i * UNIT_ACTIONS + STAY] -= self.stay_penalty
        if self.temperature:
            add_gumbel_noise(state, team, self.seed, self.temperature, unit_logits)
        select_unit_actions(state, team, unit_logits, actions)
        find_receivers(state, team, receivers)
        for i in range(state.teams[team].unit_count):
            order = decode_unit_action(state, &state.units[team][i], receivers, actions[i])
            if order.kind != NO_ORDER:
                add_unit_order(orders, state, team, i, order)
        select_tile_actions(state, team, tile_count, tile_logits, actions)
        for i in range(tile_count):
            if actions[i] != TILE_WAIT:
                add_tile_order(orders, state, team, cells[i], actions[i])
        return 0


cdef bint is_same_position(const State* first, const State* second) noexcept:
    cdef int team
    for team in range(2):
        if (
            first.teams[team].research != second.teams[team].research
            or first.teams[team].unit_count != second.teams[team].unit_count
            or memcmp(
                first.units[team], second.units[team], first.teams[team].unit_count * sizeof(Unit)
            )
        ):
            return False
    return (
        first.turn == second.turn and first.city_count == second.city_count
        and not memcmp(first.cities, second.cities, first.city_count * sizeof(City))
        and not memcmp(first.cells, second.cells, first.size * first.size * sizeof(Cell))
    )


cdef uint64_t hash_surroundings(const State* state, int team, int radius) noexcept:
    """Hashes the units of `team`, and the tiles and other units within `radius` of a ready one."""
    cdef uint8_t is_near[MAX_CELLS]
    cdef const Unit* unit
    cdef int i, dx, dy, cell
    cdef uint64_t key = 0
    memset(is_near, False, sizeof(is_near))
    for i in range(state.teams[team].unit_count):
        unit = &state.units[team][i]
        key = mix_hash(key, 2 * unit.cell + can_act(unit))
        if not can_act(unit):
            continue
        for dy in range(-radius, radius + 1):
            for dx in range(abs(dy) - radius, radius - abs(dy) + 1):
                cell = get_cell_index(state.size, unit.x + dx, unit.y + dy)
                if cell != NONE:
                    is_near[cell] = True
    for i in range(state.teams[1 - team].unit_count):
        if is_near[state.units[1 - team][i].cell]:
            key = mix_hash(key, 2 * MAX_CELLS + state.units[1 - team][i].cell)
    for cell in range(state.size * state.size):
        if is_near[cell] and state.cells[cell].owner != NONE:
            key = mix_hash(key, (3 + state.cells[cell].owner) * MAX_CELLS + cell)
    return key

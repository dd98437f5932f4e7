# From one team's logits to a legal joint action in which no two of its moves collide.

from libc.math cimport INFINITY, log
from libc.stdint cimport int16_t, int64_t, uint8_t, uint64_t
from libc.string cimport memset

from engine.orders cimport (
    TILE_ACTIONS, TILE_CART, TILE_RESEARCH, TILE_WAIT, TILE_WORKER, count_free_slots,
)
from engine.state cimport MAX_CELLS, MAX_UNITS, NONE, State, Unit
from nn.action_space cimport (
    BUILD, STAY, UNIT_ACTIONS, fill_unit_action_mask, find_receivers, get_end_cell,
)
from planner.matching cimport Options, match_options


cdef enum:
    MIN_LOGIT = -10000  # a floor for staying and waiting, so that every actor has an action


cdef inline int select_unit_actions(
    const State* state, int team, const float* logits, int64_t* actions
) except -1:
    """Matches units to the cells on which they end the turn. `logits` is by [unit, action]."""
    cdef int i, action, stationary_action, cell, count = 0
    cdef int unit_count = state.teams[team].unit_count
    cdef const Unit* unit
    cdef int16_t receivers[MAX_CELLS]
    cdef int16_t occupancy[MAX_CELLS]
    cdef uint8_t mask[UNIT_ACTIONS]
    cdef int64_t units[MAX_UNITS * BUILD]
    cdef int64_t slots[MAX_UNITS * BUILD]
    cdef float values[MAX_UNITS * BUILD]
    cdef uint8_t option_actions[MAX_UNITS * BUILD]
    cdef bint is_shared
    find_receivers(state, team, receivers)
    memset(occupancy, 0, sizeof(occupancy))
    for i in range(unit_count):
        occupancy[state.units[team][i].cell] += 1

    for i in range(unit_count):
        unit = &state.units[team][i]
        fill_unit_action_mask(state, unit, receivers, mask)
        stationary_action = STAY
        for action in range(BUILD, UNIT_ACTIONS):
            if mask[action] and logits[action] > logits[stationary_action]:
                stationary_action = action
        for action in range(BUILD):
            if not mask[action] or (action != STAY and logits[action] == -INFINITY):
                continue
            # Units stack on city tiles. Any other cell with several units accepts no more.
            cell = get_end_cell(state, unit, action)
            is_shared = state.cells[cell].owner == team
            if action == STAY or is_shared or occupancy[cell] <= 1:
                units[count] = i
                slots[count] = NONE if is_shared or occupancy[cell] > 1 else cell
                option_actions[count] = stationary_action if action == STAY else action
                values[count] = logits[option_actions[count]]
                if action == STAY:
                    values[count] = max(values[count], <float>MIN_LOGIT)
                count += 1
        logits += UNIT_ACTIONS

    match_options(unit_count, Options(count, &units[0], &slots[0], &values[0]), actions)
    for i in range(unit_count):
        actions[i] = option_actions[actions[i]]
    return 0


cdef inline void select_tile_actions(
    const State* state, int team, int tile_count, const float* logits, int64_t* actions
) noexcept nogil:
    """The free unit slots go to the tiles that gain most from building a unit."""
    cdef float gains[MAX_CELLS]
    cdef uint8_t spawn_actions[MAX_CELLS]
    cdef int i, best
    for i in range(tile_count):
        actions[i] = TILE_RESEARCH if logits[TILE_RESEARCH] > logits[TILE_WAIT] else TILE_WAIT
        spawn_actions[i] = TILE_CART if logits[TILE_CART] > logits[TILE_WORKER] else TILE_WORKER
        gains[i] = logits[spawn_actions[i]] - max(logits[actions[i]], <float>MIN_LOGIT)
        logits += TILE_ACTIONS
    for _ in range(min(count_free_slots(state, team), tile_count)):
        best = 0
        for i in range(tile_count):
            if gains[i] > gains[best]:
                best = i
        if not gains[best] > 0:
            break
        actions[best], gains[best] = spawn_actions[best], 0


cdef inline uint64_t mix_hash(uint64_t key, uint64_t value) noexcept nogil:
    """One step of SplitMix64."""
    key += (value + 1) * 0x9E3779B97F4A7C15ULL
    key = (key ^ key >> 30) * 0xBF58476D1CE4E5B9ULL
    key = (key ^ key >> 27) * 0x94D049BB133111EBULL
    return key ^ key >> 31


cdef inline void add_gumbel_noise(
    const State* state, int team, uint64_t seed, float scale, float* logits
) noexcept nogil:
    """The noise depends only on `seed`, the turn, the unit's id and the action.

    Games that differ elsewhere therefore get common random numbers.
    """
    cdef int i, action
    cdef uint64_t key
    cdef double uniform
    for i in range(state.teams[team].unit_count):
        key = mix_hash(mix_hash(seed, state.turn), state.units[team][i].id)
        for action in range(UNIT_ACTIONS):
            if logits[action] > -INFINITY:
                uniform = ((mix_hash(key, action) >> 32) + 0.5) / 4294967296.0
                # Rounding to float hides any difference between libm versions.
                logits[action] -= scale * <float>log(-log(uniform))
        logits += UNIT_ACTIONS

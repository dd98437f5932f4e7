"""Steps, resets and observes many games without the GIL. game_vector.pyi documents it."""

import numpy as np

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.stdio cimport snprintf
from libc.stdlib cimport calloc, free, malloc, realloc
from libc.string cimport memset

from engine.map_generation cimport generate_map
from engine.mining cimport find_lowest_bit
from engine.orders cimport TILE_RESEARCH, Orders, clear_orders, count_free_slots
from engine.rules cimport play_turn
from engine.state cimport (
    GAME_TURNS, MAX_CELLS, NONE, State, copy_state, get_leader, get_state, is_terminal,
)
from nn.action_space cimport UNIT_ACTIONS
from nn.actors cimport ACTION_COUNT, Actor, add_actor_orders, list_actors
from nn.byte_vectors cimport fence_streams
from nn.features cimport SPATIAL_CHANNELS, encode_spatial_features
from nn.observation_buffers cimport (
    ObservationBuffers, allocate_observations, get_writable_data, write_observation,
)
from nn.statistics cimport STATISTIC_COUNT, write_statistics
from nn.symmetry cimport SYMMETRY_COUNT, invert_symmetry, transform_action
from planner.action_selection cimport mix_hash

from .game import Game

cdef extern from *:
    """
    #define fetch_and_add(counter, value) __atomic_fetch_add(counter, value, __ATOMIC_RELAXED)
    #define count_bits __builtin_popcount
    """
    int fetch_and_add(int* counter, int value) noexcept nogil
    int count_bits(unsigned value) noexcept nogil

cdef enum:
    CHUNK_SIZE = 16  # games that a thread takes at a time: one cache line of each int32 output
    FIRST_SEED = 1_000_000_000  # keeps training clear of the seeds that people test on

cdef enum:
    RESET, STEP, SAMPLE

globals().update(FIRST_SEED=FIRST_SEED, RESET=RESET, STEP=STEP, SAMPLE=SAMPLE)

cdef struct ActionLog:
    int64_t seed  # NONE before the first game
    int turn_count
    int length
    int capacity
    uint8_t* actions  # of each turn's actors, team 0's first

cdef struct Slot:
    uint64_t map_rng
    uint64_t action_rng
    int symmetry
    int actor_counts[2]
    Actor* actors[2]
    ActionLog log
    ActionLog previous_log
    State state


cdef class GameVector:
    cdef readonly dict observations, outputs
    cdef Slot* slots
    cdef ObservationBuffers buffers
    cdef Py_ssize_t game_count
    cdef int size, operation, next_game
    cdef bint random_symmetry, prune_actions, is_out_of_memory
    cdef tuple arrays  # keeps the buffers alive, whatever happens to the dictionaries
    cdef uint8_t* sampled_actions
    cdef uint8_t* terminated
    cdef uint8_t* truncated
    cdef float* results
    cdef int32_t* turns
    cdef int32_t* illegal_counts
    cdef int32_t* previous_statistics
    cdef int32_t* statistics
    cdef const uint8_t[:, :, :, :] action_bytes

    def __cinit__(
        self, int game_count, int size, int max_actors, bint random_symmetry, bint prune_actions,
        allocate,
    ):
        cdef Slot* slot
        cdef int game, capacity = GAME_TURNS * 4 * size  # enough for most games
        self.size, self.random_symmetry, self.prune_actions = size, random_symmetry, prune_actions
        shape = 2, game_count
        self.observations = allocate_observations(&self.buffers, shape, size, max_actors, allocate)
        self.outputs = outputs = {
            "sampled_actions": np.zeros((*shape, max_actors), np.uint8),
            "terminated": np.zeros(game_count, bool),
            "truncated": np.zeros(game_count, bool),
            "result": np.zeros(shape, np.float32),
            "turn": np.zeros(game_count, np.int32),
            "illegal_action_count": np.zeros(shape, np.int32),
            "previous_statistics": np.zeros((STATISTIC_COUNT, *shape), np.int32),
            "statistics": np.zeros((STATISTIC_COUNT, *shape), np.int32),
        }
        self.arrays = *self.observations.values(), *outputs.values()
        self.sampled_actions = <uint8_t*>get_writable_data(outputs["sampled_actions"])
        self.terminated = <uint8_t*>get_writable_data(outputs["terminated"])
        self.truncated = <uint8_t*>get_writable_data(outputs["truncated"])
        self.results = <float*>get_writable_data(outputs["result"])
        self.turns = <int32_t*>get_writable_data(outputs["turn"])
        self.illegal_counts = <int32_t*>get_writable_data(outputs["illegal_action_count"])
        self.previous_statistics = <int32_t*>get_writable_data(outputs["previous_statistics"])
        self.statistics = <int32_t*>get_writable_data(outputs["statistics"])

        self.slots = <Slot*>calloc(game_count, sizeof(Slot))
        if self.slots == NULL:
            raise MemoryError(f"cannot allocate {game_count} games")
        self.game_count = game_count
        for game in range(game_count):
            slot = &self.slots[game]
            slot.actors[0] = <Actor*>malloc(2 * max_actors * sizeof(Actor))
            slot.actors[1] = slot.actors[0] + max_actors
            slot.log = ActionLog(NONE, 0, 0, capacity, <uint8_t*>malloc(capacity))
            slot.previous_log = ActionLog(NONE, 0, 0, capacity, <uint8_t*>malloc(capacity))
            if not (slot.actors[0] and slot.log.actions and slot.previous_log.actions):
                raise MemoryError(f"cannot allocate {game_count} games")

    def __dealloc__(self):
        cdef Py_ssize_t game
        for game in range(self.game_count):
            free(self.slots[game].actors[0])
            free(self.slots[game].log.actions)
            free(self.slots[game].previous_log.actions)
        free(self.slots)

    def seed(self, const uint64_t[:, :] states):
        cdef Py_ssize_t game
        assert states.shape[0] == self.game_count and states.shape[1] == 2
        for game in range(self.game_count):
            self.slots[game].map_rng, self.slots[game].action_rng = states[game, 0], states[game, 1]

    def prepare(self, int operation, actions=None):
        self.operation, self.next_game = operation, 0
        if operation == STEP:
            assert actions.shape == (2, self.game_count, self.buffers.max_actors)
            # A view of the bytes reads any integer dtype and any strides without a copy.
            little_endian = actions.astype(actions.dtype.newbyteorder("<"), copy=False)
            self.action_bytes = little_endian[..., None].view(np.uint8)

    def run(self):
        cdef Py_ssize_t start, game
        with nogil:
            while True:
                start = fetch_and_add(&self.next_game, CHUNK_SIZE)
                if start >= self.game_count:
                    break
                for game in range(start, min(start + CHUNK_SIZE, self.game_count)):
                    if self.operation == SAMPLE:
                        self.sample_actions(game)
                        continue
                    if self.operation == RESET or self.step_game(game):
                        self.reset_game(game)
                    self.observe_game(game)
            fence_streams()
        if self.is_out_of_memory:
            raise MemoryError("cannot extend a game's action log")

    def get_game(self, Py_ssize_t index):
        cdef const Slot* slot = self.get_slot(index)
        game = Game(slot.log.seed, self.size)
        copy_state(get_state(game), &slot.state)
        return game

    def get_action_log(self, Py_ssize_t index, bint previous):
        cdef const Slot* slot = self.get_slot(index)
        cdef const ActionLog* log = &slot.previous_log if previous else &slot.log
        if log.seed == NONE:
            raise ValueError(f"no game has ended at index {index}")
        return log.seed, log.turn_count, log.actions[:log.length]

    cdef const Slot* get_slot(self, Py_ssize_t index) except NULL:
        if not 0 <= index < self.game_count:
            raise IndexError(f"index must be between 0 and {self.game_count - 1}, not {index}")
        return &self.slots[index]

    cdef void reset_game(self, Py_ssize_t game) noexcept nogil:
        cdef Slot* slot = &self.slots[game]
        cdef char key[32]
        cdef uint64_t bits = draw_bits(&slot.map_rng)
        cdef int seed = FIRST_SEED + bits // SYMMETRY_COUNT % FIRST_SEED
        slot.symmetry = bits % SYMMETRY_COUNT if self.random_symmetry else 0
        slot.log, slot.previous_log = slot.previous_log, slot.log
        slot.log.seed, slot.log.turn_count, slot.log.length = seed, 0, 0
        generate_map(&slot.state, key, snprintf(key, sizeof(key), "gen_%d", seed), self.size)

    cdef bint step_game(self, Py_ssize_t game) noexcept nogil:
        """Returns whether the game has ended."""
        cdef Slot* slot = &self.slots[game]
        cdef State* state = &slot.state
        cdef Orders orders
        cdef int team, leader
        write_statistics(state, self.previous_statistics + game, self.game_count)
        for team in range(2):
            self.illegal_counts[team * self.game_count + game] = 0
        if not reserve_log(&slot.log, slot.actor_counts[0] + slot.actor_counts[1]):
            self.is_out_of_memory = True
        elif not self.truncated[game]:
            clear_orders(&orders, state)
            for team in range(2):
                self.add_orders(&orders, game, team)
            play_turn(state, &orders)
            slot.log.turn_count += 1
        write_statistics(state, self.statistics + game, self.game_count)
        self.terminated[game] = is_terminal(state)
        leader = get_leader(state) if is_terminal(state) else NONE
        for team in range(2):
            self.results[team * self.game_count + game] = (leader == team) - (leader == 1 - team)
        return self.terminated[game] or self.truncated[game]

    cdef void add_orders(self, Orders* orders, Py_ssize_t game, int team) noexcept nogil:
        cdef Slot* slot = &self.slots[game]
        cdef uint8_t* actions = slot.log.actions + slot.log.length
        cdef int row, byte, action, inverse = invert_symmetry(slot.symmetry)
        for row in range(slot.actor_counts[team]):
            action = self.action_bytes[team, game, row, 0]
            for byte in range(1, self.action_bytes.shape[3]):
                action = ACTION_COUNT if self.action_bytes[team, game, row, byte] else action
            actions[row] = transform_action(inverse, action)
        self.illegal_counts[team * self.game_count + game] = add_actor_orders(
            orders, &slot.state, team, slot.actors[team], slot.actor_counts[team], actions
        )
        slot.log.length += slot.actor_counts[team]

    cdef void observe_game(self, Py_ssize_t game) noexcept nogil:
        cdef Slot* slot = &self.slots[game]
        cdef uint8_t features[MAX_CELLS * SPATIAL_CHANNELS]
        cdef int team
        encode_spatial_features(&slot.state, features)
        self.turns[game] = slot.state.turn
        for team in range(2):
            slot.actor_counts[team] = list_actors(
                &slot.state, team, self.prune_actions, slot.actors[team], self.buffers.max_actors
            )
            write_observation(
                &self.buffers, team * self.game_count + game, &slot.state, team, slot.symmetry,
                features, slot.actors[team], slot.actor_counts[team],
            )

    cdef void sample_actions(self, Py_ssize_t game) noexcept nogil:
        cdef Slot* slot = &self.slots[game]
        cdef uint8_t* actions
        cdef unsigned bits
        cdef int team, row, action, free_slot_count, _
        for team in range(2):
            actions = (
                self.sampled_actions + (team * self.game_count + game) * self.buffers.max_actors
            )
            memset(actions, 0, self.buffers.max_actors)
            free_slot_count = count_free_slots(&slot.state, team)
            for row in range(slot.actor_counts[team]):
                bits = slot.actors[team][row].legal_actions
                if free_slot_count == 0:
                    bits &= (2 << UNIT_ACTIONS + TILE_RESEARCH) - 1
                for _ in range(<int>((draw_bits(&slot.action_rng) >> 32) * count_bits(bits) >> 32)):
                    bits &= bits - 1
                action = find_lowest_bit(bits)
                free_slot_count -= action > UNIT_ACTIONS + TILE_RESEARCH
                actions[row] = transform_action(slot.symmetry, action)


cdef bint reserve_log(ActionLog* log, int count) noexcept nogil:
    if log.length + count <= log.capacity:
        return True
    cdef void* actions = realloc(log.actions, 2 * log.capacity)
    if actions != NULL:
        log.actions, log.capacity = <uint8_t*>actions, 2 * log.capacity
    return actions != NULL


cdef uint64_t draw_bits(uint64_t* state) noexcept nogil:
    state[0] = mix_hash(state[0], 0)
    return state[0]

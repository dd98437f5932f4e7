"""Each unit's task on the previous turn. assignment_history.pyi documents it."""

from collections import namedtuple

import numpy as np

from libc.stdint cimport int64_t, uint8_t

from engine.arrays cimport get_bool_data, get_index_data, get_int_data
from engine.state cimport MAX_UNITS, NONE, State, Unit, get_destination, get_state, validate_team
from nn.action_space cimport BUILD, FIRST_MOVE

PreviousAssignments = namedtuple("PreviousAssignments", ["task", "target", "steps", "blocked"])


cdef struct Entry:
    int id
    int task
    int target
    int steps
    int cell
    int destination


cdef class AssignmentHistory:
    cdef Entry entries[MAX_UNITS + 1]  # by ascending id
    cdef int entry_count

    def record_assignments(self, game, int team, tasks, targets, steps, actions):
        cdef State* state = get_state(game)
        cdef int i, destination, unit_count = state.teams[validate_team(team)].unit_count
        cdef const int64_t* task = get_int_data(tasks, unit_count)
        cdef const int64_t* target = get_index_data(targets, unit_count, 0, state.size * state.size)
        cdef const int64_t* length = get_int_data(steps, unit_count)
        cdef const int64_t* action = get_int_data(actions, unit_count)
        cdef const Unit* unit
        for i in range(unit_count):
            unit, destination = &state.units[team][i], NONE
            if FIRST_MOVE <= action[i] < BUILD:
                destination = get_destination(state, unit, action[i] - FIRST_MOVE)
            self.entries[i] = Entry(unit.id, task[i], target[i], length[i], unit.cell, destination)
        self.entry_count = unit_count

    def get_previous_assignments(self, game, int team):
        cdef State* state = get_state(game)
        cdef int i, cursor = 0, unit_count = state.teams[validate_team(team)].unit_count
        cdef int cell_count = state.size * state.size
        table, mask = np.empty((3, unit_count), np.int64), np.zeros(cell_count, bool)
        cdef int64_t* columns = get_int_data(table, 3 * unit_count)
        cdef uint8_t* blocked = get_bool_data(mask, cell_count)
        cdef const Unit* unit
        cdef Entry entry
        for i in range(unit_count):
            unit = &state.units[team][i]
            while cursor < self.entry_count and self.entries[cursor].id < unit.id:
                cursor += 1
            entry = self.entries[cursor]
            if cursor == self.entry_count or entry.id != unit.id:
                entry = Entry(unit.id, 0, NONE, 0, NONE, NONE)
            columns[i], columns[unit_count + i] = entry.task, entry.target
            columns[2 * unit_count + i] = entry.steps
            if entry.cell == unit.cell and 0 <= entry.destination < cell_count:
                blocked[entry.destination] = True
        return PreviousAssignments(table[0], table[1], table[2], mask)

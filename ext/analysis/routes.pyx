"""Routes measured in turns. routes.pyi documents them."""

from collections import namedtuple

import numpy as np

from cpython.mem cimport PyMem_Free, PyMem_Malloc, PyMem_Realloc
from libc.math cimport INFINITY
from libc.stdint cimport int16_t, int64_t, uint8_t
from libc.string cimport memset

from analysis.route_search cimport (
    MAX_DELAY, SearchContext, SearchNode, SearchTree, get_node_cargo, get_node_fuel,
    init_search_context, is_stranded, run_dijkstra,
)
from engine.arrays cimport get_bool_data, get_float_data, get_int_data
from engine.state cimport (
    CENTER, GAME_TURNS, MAX_CELLS, MAX_UNITS, NONE, State, Unit, get_state, validate_team,
)

Stops = namedtuple(
    "Stops", ["unit", "cell", "turns", "load", "fuel", "paid", "stranded"], module=__name__
)
Headings = namedtuple("Headings", ["first_step", "first_steps", "steps"], module=__name__)


cdef struct Row:
    # A compact copy of a SearchNode: each turn scans thousands of rows several times.
    float penalty
    float fuel
    int16_t unit
    int16_t cell
    int16_t turns
    int16_t load
    int16_t steps
    int16_t previous
    uint8_t first_step
    uint8_t first_steps
    uint8_t stranded


cdef class Routes:
    cdef Row* rows
    cdef int16_t* offsets  # by [unit, cell]: the offset from the unit's first row, or NONE
    cdef int first_row[MAX_UNITS]
    cdef int unit_count, cell_count, row_count, row_capacity
    cdef dict tables
    cdef readonly object to_haven

    def __cinit__(
        self, game, int team, delays=None, float detour=0, max_steps=None, tolls=None,
        float toll_turns=0, *, int safe_harvest_turns=4, int safe_harvest_fuel=80,
        float tie_break_weight=100,
    ):
        cdef State* state = get_state(game)
        self.unit_count = state.teams[validate_team(team)].unit_count
        self.cell_count = state.size * state.size
        self.tables = {}
        if not 0 <= detour <= 1:
            raise ValueError(f"detour must be between 0 and 1, not {detour}")
        if not toll_turns >= 0:
            raise ValueError(f"toll_turns must be 0 or more, not {toll_turns}")
        if not 0 <= safe_harvest_turns <= GAME_TURNS:
            raise ValueError(
                f"safe_harvest_turns must be between 0 and {GAME_TURNS}, not {safe_harvest_turns}"
            )
        if not 0 <= tie_break_weight < INFINITY:
            raise ValueError(
                f"tie_break_weight must be finite and 0 or more, not {tie_break_weight}"
            )
        cdef const float[::1] cell_delays = _to_non_negative_array(
            delays, 0, self.cell_count, "delays"
        )
        cdef const float[::1] penalties = _to_non_negative_array(tolls, 0, self.cell_count, "tolls")
        cdef const float[::1] step_limits = _to_non_negative_array(
            max_steps, MAX_CELLS, self.unit_count, "max_steps"
        )
        self.offsets = <int16_t*>PyMem_Malloc(self.unit_count * self.cell_count * sizeof(int16_t))
        if self.offsets == NULL:
            raise MemoryError
        memset(self.offsets, NONE, self.unit_count * self.cell_count * sizeof(int16_t))

        cdef SearchContext context
        cdef int unit, cell
        init_search_context(&context, state, team, safe_harvest_turns, safe_harvest_fuel)
        context.cargo_loss_cost, context.penalty_cost = detour, toll_turns
        context.tie_break_weight = tie_break_weight
        self.to_haven = np.empty(self.cell_count, np.float32)
        cdef float[::1] to_haven = self.to_haven
        for cell in range(self.cell_count):
            context.cells[cell].delay = <int>min(cell_delays[cell], MAX_DELAY)
            context.cells[cell].harvest_penalty = penalties[cell]
            to_haven[cell] = context.cells[cell].safe_distance
        for unit in range(self.unit_count):
            self.search_unit(
                &context, &state.units[team][unit], unit, <int>min(step_limits[unit], MAX_CELLS)
            )

    def __dealloc__(self):
        PyMem_Free(self.rows)
        PyMem_Free(self.offsets)

    cdef int search_unit(
        self, const SearchContext* context, const Unit* unit, int index, int max_steps
    ) except -1:
        cdef SearchTree tree
        cdef const SearchNode* node
        cdef void* resized
        cdef int i, cell
        run_dijkstra(context, unit, max_steps, &tree)
        if self.row_count + tree.node_count > self.row_capacity:
            self.row_capacity = 2 * self.row_capacity + 8 * self.cell_count
            resized = PyMem_Realloc(self.rows, self.row_capacity * sizeof(Row))
            if resized == NULL:
                raise MemoryError
            self.rows = <Row*>resized
        self.first_row[index] = self.row_count
        for i in range(tree.node_count):
            cell = tree.cells[i]
            node = &tree.nodes[cell]
            self.offsets[index * self.cell_count + cell] = i
            self.rows[self.row_count + i] = Row(
                penalty=node.penalty, fuel=get_node_fuel(node), unit=index, cell=cell,
                turns=node.turn - context.state.turn, load=get_node_cargo(node), steps=node.steps,
                previous=node.previous, first_step=node.first_step, first_steps=node.first_steps,
                stranded=is_stranded(context, &context.cells[cell], unit.kind, node),
            )
        self.row_count += tree.node_count
        return 0

    def stops(self, wanted):
        cdef const uint8_t* target_mask = get_bool_data(wanted, self.cell_count)
        cdef int* row_indices = <int*>PyMem_Malloc((self.row_count + 1) * sizeof(int))
        if row_indices == NULL:
            raise MemoryError
        cdef int i, count = 0
        for i in range(self.row_count):
            row_indices[count] = i
            count += target_mask[self.rows[i].cell] != 0
        try:
            return self.build_columns(row_indices, count)
        finally:
            PyMem_Free(row_indices)

    cdef build_columns(self, const int* row_indices, int count):
        int_table, float_table = np.empty((2, count), np.int64), np.empty((5, count), np.float32)
        cdef int64_t* int_data = get_int_data(int_table, 2 * count)
        cdef float* float_data = get_float_data(float_table, 5 * count)
        cdef const Row* row
        cdef int i
        for i in range(count):
            row = &self.rows[row_indices[i]]
            int_data[i], int_data[count + i] = row.unit, row.cell
            float_data[i] = row.turns
            float_data[count + i] = row.load
            float_data[2 * count + i] = row.fuel
            float_data[3 * count + i], float_data[4 * count + i] = row.penalty, row.stranded
        return tuple.__new__(Stops, (
            int_table[0], int_table[1],
            float_table[0], float_table[1], float_table[2], float_table[3], float_table[4],
        ))

    def turns_to(self, const int64_t[:] cells not None):
        table = np.empty((self.unit_count, cells.shape[0]), np.float32)
        cdef float[:, ::1] turns = table
        cdef const Row* row
        cdef Py_ssize_t unit, i
        for unit in range(self.unit_count):
            for i in range(cells.shape[0]):
                row = self.find_row(unit, cells[i])
                turns[unit, i] = INFINITY if row == NULL else row.turns
        return table

    def headings(self, const int64_t[:] targets not None):
        if targets.shape[0] != self.unit_count:
            raise ValueError(f"got {targets.shape[0]} targets for {self.unit_count} units")
        table = np.zeros((3, self.unit_count), np.int64)
        cdef int64_t[:, ::1] columns = table
        cdef const Row* row
        cdef int unit
        for unit in range(self.unit_count):
            row = self.find_row(unit, targets[unit])
            columns[0, unit] = CENTER if row == NULL else row.first_step
            if row != NULL:
                columns[1, unit], columns[2, unit] = row.first_steps, row.steps
        return Headings(table[0], table[1], table[2])

    def path(self, int64_t unit, int64_t cell):
        if not 0 <= unit < self.unit_count:
            raise ValueError(f"there is no unit {unit} among {self.unit_count}")
        cdef list path = []
        cdef const Row* row = self.find_row(unit, cell)
        while row != NULL:
            path.append(row.cell)
            if row.previous == NONE:
                break
            row = self.find_row(unit, row.previous)
        return path[::-1]

    @property
    def turns(self):
        return self.get_table("turns", INFINITY)

    @property
    def load(self):
        return self.get_table("load", 0)

    cdef get_table(self, str field, float fill_value):
        if field not in self.tables:
            stops = self.stops(np.ones(self.cell_count, bool))
            self.tables[field] = np.full((self.unit_count, self.cell_count), fill_value, np.float32)
            self.tables[field][stops.unit, stops.cell] = getattr(stops, field)
        return self.tables[field]

    cdef const Row* find_row(self, int unit, int64_t cell) except? NULL:
        if not 0 <= cell < self.cell_count:
            raise ValueError(f"there is no cell {cell} among {self.cell_count}")
        cdef int offset = self.offsets[unit * self.cell_count + cell]
        return NULL if offset == NONE else &self.rows[self.first_row[unit] + offset]


cdef const float[::1] _to_non_negative_array(values, float default, int count, str name):
    cdef const float[::1] array = (
        np.full(count, default, np.float32) if values is None
        else np.asarray(values, np.float32).ravel()
    )
    cdef int i
    if array.shape[0] != count:
        raise ValueError(f"expected {count} {name}, not {array.shape[0]}")
    for i in range(count):
        if not array[i] >= 0:
            raise ValueError(f"{name} must be 0 or more, not {array[i]}")
    return array

"""The engine as a Python object. game.pyi documents it."""

import copyreg
from collections import namedtuple
from operator import index as as_integer

import numpy as np

from cpython.bytes cimport PyBytes_AsString, PyBytes_FromStringAndSize
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.pycapsule cimport PyCapsule_New
from libc.string cimport memcpy

cimport engine.orders as validation
from engine.map_generation cimport generate_map
from engine.orders cimport LEGAL, Orders, clear_orders
from engine.records cimport (
    CellRecord, CityRecord, UnitRecord, write_cell_records, write_city_records, write_unit_records,
)
from engine.rules cimport play_turn
from engine.state cimport (
    GAME_TURNS, NONE, City, State, Unit, clear_state, copy_state, get_leader, is_night, is_terminal,
    validate_team,
)
from protocol.command_parser cimport read_command, to_command_list
from protocol.observation_reader cimport read_observation
from protocol.observation_writer cimport write_observation

SIZES = (12, 16, 24, 32)

Dropped = namedtuple("Dropped", ["team", "command", "reason"], module=__name__)

cdef dict REJECTION_REASONS = {
    validation.MALFORMED: "not a valid command",
    validation.NO_SUCH_UNIT: "the team has no such unit",
    validation.NO_SUCH_TILE: "the team has no city tile there",
    validation.ON_COOLDOWN: "still cooling down",
    validation.ALREADY_ORDERED: "already has a command this turn",
    validation.OFF_MAP: "leads off the map",
    validation.OPPONENT_TILE: "leads onto an enemy city tile",
    validation.CELL_OCCUPIED: "the cell holds a resource or a city tile",
    validation.INSUFFICIENT_CARGO: "a city tile costs 100 resources",
    validation.UNIT_CAP: "the team has as many units as city tiles",
    validation.NO_SUCH_RECEIVER: "the receiver is not another unit of the team",
    validation.NOT_ADJACENT: "the receiver is not adjacent",
}

# These mirror the structs in records.pxd.
cdef object CELL_DTYPE = np.dtype(
    [("resource", "i8"), ("amount", "i8"), ("road", "f8"), ("owner", "i8"), ("city", "i8"),
     ("ready_turn", "i8")]
)
cdef list UNIT_FIELDS = [
    ("id", "i8"), ("kind", "i8"), ("team", "i8"), ("x", "i8"), ("y", "i8"), ("cell", "i8"),
    ("cooldown", "f8"),
]
cdef object UNIT_DTYPE = np.dtype([*UNIT_FIELDS, ("cargo", "i8", 3)])
cdef object FLAT_UNIT_DTYPE = np.dtype(
    [*UNIT_FIELDS, ("wood", "i8"), ("coal", "i8"), ("uranium", "i8")]
)
cdef object CITY_DTYPE = np.dtype(
    [("id", "i8"), ("team", "i8"), ("fuel", "i8"), ("upkeep", "i8"), ("tiles", "i8")]
)
assert CELL_DTYPE.itemsize == sizeof(CellRecord)
assert UNIT_DTYPE.itemsize == FLAT_UNIT_DTYPE.itemsize == sizeof(UnitRecord)
assert CITY_DTYPE.itemsize == sizeof(CityRecord)

cdef object ndarray = np.ndarray
cdef int PICKLE_VERSION = 1  # of the layout of State


cpdef int validate_size(size) except -1:
    if size not in SIZES:
        raise ValueError(f"size must be 12, 16, 24 or 32, not {size!r}")
    return size


cdef list get_used_ranges(State* state):
    """The offset and the length, in bytes, of each part of `state` that is in use."""
    cdef char* base = <char*>state
    return [
        (0, <char*>&state.cells[state.size * state.size] - base),
        (<char*>state.units[0] - base, state.teams[0].unit_count * sizeof(Unit)),
        (<char*>state.units[1] - base, state.teams[1].unit_count * sizeof(Unit)),
        (<char*>state.cities - base, state.city_count * sizeof(City)),
        (<char*>state.wood_cells - base, state.wood_cell_count * sizeof(state.wood_cells[0])),
    ]


cdef class Game:
    cdef State* state
    cdef readonly object _state, seed
    cdef readonly tuple dropped
    cdef bytes blocked_ids  # a copy of Orders.blocked, decoded on demand
    cdef bytes cell_records  # cached by turn, since only a step changes the state
    cdef int cell_records_turn

    def __cinit__(self):
        self.state = <State*>PyMem_Malloc(sizeof(State))
        if self.state == NULL:
            raise MemoryError
        clear_state(self.state, 0, 0)
        self._state = PyCapsule_New(self.state, b"lamplighter.State", NULL)
        self.dropped, self.blocked_ids = (), b""

    def __dealloc__(self):
        PyMem_Free(self.state)

    def __init__(self, seed, size=None):
        self.seed, self.cell_records = as_integer(seed), None
        cdef bytes key = b"gen_%d" % self.seed
        generate_map(self.state, key, len(key), 0 if size is None else validate_size(size))

    @staticmethod
    def from_observation(lines, size, turn):
        if not 0 <= turn <= GAME_TURNS:
            raise ValueError(f"turn must be between 0 and {GAME_TURNS}, not {turn!r}")
        cdef Game game = Game.__new__(Game)
        clear_state(game.state, validate_size(size), turn)
        read_observation(game.state, lines.splitlines() if isinstance(lines, str) else lines)
        return game

    def copy(self):
        cdef Game game = Game.__new__(Game)
        copy_state(game.state, self.state)
        game.seed, game.dropped, game.blocked_ids = self.seed, self.dropped, self.blocked_ids
        return game

    def __copy__(self):
        return self.copy()

    def __deepcopy__(self, memo):
        return self.copy()

    def __getstate__(self):
        cdef const char* data = <char*>self.state
        parts = [data[start : start + length] for start, length in get_used_ranges(self.state)]
        return PICKLE_VERSION, parts, self.seed, self.dropped, self.blocked_ids

    def __setstate__(self, pickled):
        cdef bytes part
        cdef Py_ssize_t start
        if pickled[0] != PICKLE_VERSION:
            raise ValueError(f"the Game has pickle version {pickled[0]}, not {PICKLE_VERSION}")
        _, parts, self.seed, self.dropped, self.blocked_ids = pickled
        for (start, _), part in zip(get_used_ranges(self.state), parts, strict=True):
            if start + len(part) > <Py_ssize_t>sizeof(State):
                raise ValueError(f"the pickled state has a part of {len(part)} bytes, too many")
            memcpy(<char*>self.state + start, <char*>part, len(part))

    def __reduce__(self):
        return copyreg.__newobj__, (Game,), self.__getstate__()

    def step(self, commands0, commands1):
        if is_terminal(self.state):
            raise ValueError(f"the game ended on turn {self.state.turn}")
        cdef Orders orders
        clear_orders(&orders, self.state)
        dropped = self.read_commands(&orders, 0, commands0, None)
        dropped = self.read_commands(&orders, 1, commands1, dropped)
        play_turn(self.state, &orders)
        self.dropped = () if dropped is None else tuple(dropped)
        self.blocked_ids = (<char*>orders.blocked)[:orders.blocked_count * sizeof(int)]

    def _record_step(self, list rejections, bytes blocked_ids):
        """Sets `dropped` and `blocked` after `actions.step_game` has advanced the state."""
        self.dropped = tuple([
            Dropped(team, command, REJECTION_REASONS[code]) for team, command, code in rejections
        ])
        self.blocked_ids = blocked_ids

    cdef list read_commands(self, Orders* orders, int team, commands, list dropped):
        """Appends rejected commands to `dropped`, which is None while it would be empty."""
        cdef int result
        for command in to_command_list(commands):
            result = read_command(orders, self.state, team, command)
            if result != LEGAL:
                dropped = [] if dropped is None else dropped
                dropped.append(Dropped(team, command, REJECTION_REASONS[result]))
        return dropped

    @property
    def blocked(self):
        return tuple(memoryview(self.blocked_ids).cast("i"))

    def observation_text(self):
        return write_observation(self.state)

    def observation(self):
        return write_observation(self.state).splitlines()

    @property
    def cells(self):
        cdef int size = self.state.size
        if self.cell_records is None or self.cell_records_turn != self.state.turn:
            buffer = PyBytes_FromStringAndSize(NULL, size * size * sizeof(CellRecord))
            write_cell_records(<CellRecord*>PyBytes_AsString(buffer), self.state.cells, size * size)
            self.cell_records, self.cell_records_turn = buffer, self.state.turn
        return ndarray((size, size), CELL_DTYPE, self.cell_records)

    def units(self, int team):
        cdef int count = self.state.teams[validate_team(team)].unit_count
        buffer = PyBytes_FromStringAndSize(NULL, count * sizeof(UnitRecord))
        write_unit_records(<UnitRecord*>PyBytes_AsString(buffer), self.state.units[team], count)
        return ndarray(count, UNIT_DTYPE, buffer)

    def get_unit_table(self):
        return np.concatenate([self.units(0), self.units(1)]).view(FLAT_UNIT_DTYPE)

    @property
    def cities(self):
        cdef int count = self.state.city_count
        buffer = PyBytes_FromStringAndSize(NULL, count * sizeof(CityRecord))
        write_city_records(<CityRecord*>PyBytes_AsString(buffer), self.state.cities, count)
        return ndarray(count, CITY_DTYPE, buffer)

    @property
    def size(self):
        return self.state.size

    @property
    def turn(self):
        return self.state.turn

    @property
    def night(self):
        return is_night(self.state.turn)

    @property
    def over(self):
        return is_terminal(self.state)

    @property
    def leader(self):
        cdef int team = get_leader(self.state)
        return None if team == NONE else team

    @property
    def winner(self):
        return self.leader if is_terminal(self.state) else None

    @property
    def research(self):
        return self.state.teams[0].research, self.state.teams[1].research

    @property
    def tile_counts(self):
        return self.state.teams[0].tile_count, self.state.teams[1].tile_count

    @property
    def unit_counts(self):
        return self.state.teams[0].unit_count, self.state.teams[1].unit_count

    @property
    def last_ids(self):
        return self.state.last_unit_id, self.state.last_city_id

    @property
    def fuel_gathered(self):
        return self.state.teams[0].fuel_gathered, self.state.teams[1].fuel_gathered

    @property
    def fuel_wasted(self):
        return self.state.teams[0].fuel_wasted, self.state.teams[1].fuel_wasted

    def __repr__(self):
        return (
            f"<Game seed={self.seed} size={self.size} turn={self.turn} tiles={self.tile_counts}>"
        )

# Serializes a State as the official engine's observation lines.

from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.string cimport memcpy, strlen

from engine.state cimport COAL, NONE, RESOURCE_COUNT, WOOD, Cell, City, State, Unit


cdef enum:
    MAX_LINE_LENGTH = 64


cdef inline str write_observation(const State* state):
    cdef int line_count = (
        3 + state.teams[0].unit_count + state.teams[1].unit_count + 4 * state.size * state.size
    )
    cdef char* start = <char*>PyMem_Malloc(line_count * MAX_LINE_LENGTH)
    if start == NULL:
        raise MemoryError
    cdef char* cursor = _write_research(start, state)
    cursor = _write_resources(cursor, state)
    cursor = _write_units(cursor, state)
    cursor = _write_cities(cursor, state)
    cursor = _write_roads(cursor, state)
    cursor = _write_text(cursor, b"D_DONE\n")
    try:
        return start[:cursor - start].decode("ascii")
    finally:
        PyMem_Free(start)


cdef inline char* _write_research(char* cursor, const State* state) noexcept nogil:
    cdef int team
    for team in range(2):
        cursor = _write_field(
            _write_field(_write_text(cursor, b"rp"), team), state.teams[team].research
        )
        cursor = _write_text(cursor, b"\n")
    return cursor


cdef inline char* _write_resources(char* cursor, const State* state) noexcept nogil:
    cdef const Cell* cell
    cdef int x, y
    for x in range(state.size):
        for y in range(state.size):
            cell = &state.cells[y * state.size + x]
            if cell.resource != NONE:
                cursor = _write_text(_write_text(cursor, b"r "), get_resource_name(cell.resource))
                cursor = _write_text(
                    _write_field(_write_field(_write_field(cursor, x), y), cell.amount), b"\n"
                )
    return cursor


cdef inline char* _write_units(char* cursor, const State* state) noexcept nogil:
    cdef const Unit* unit
    cdef int team, i, resource
    for team in range(2):
        for i in range(state.teams[team].unit_count):
            unit = &state.units[team][i]
            cursor = _write_field(_write_field(_write_text(cursor, b"u"), unit.kind), team)
            cursor = _write_digits(_write_text(cursor, b" u_"), unit.id)
            cursor = _write_quarters(
                _write_field(_write_field(cursor, unit.x), unit.y), unit.cooldown
            )
            for resource in range(RESOURCE_COUNT):
                cursor = _write_field(cursor, unit.cargo[resource])
            cursor = _write_text(cursor, b"\n")
    return cursor


cdef inline char* _write_cities(char* cursor, const State* state) noexcept nogil:
    cdef const City* city
    cdef int i, cell
    for i in range(state.city_count):
        city = &state.cities[i]
        cursor = _write_city_id(_write_text(cursor, b"c"), city)
        cursor = _write_text(_write_field(_write_field(cursor, city.fuel), city.upkeep), b"\n")
    for i in range(state.city_count):
        cell = state.cities[i].first_tile
        while cell != NONE:
            cursor = _write_city_id(_write_text(cursor, b"ct"), &state.cities[i])
            cursor = _write_field(_write_field(cursor, cell % state.size), cell // state.size)
            cursor = _write_text(
                _write_field(cursor, max(state.cells[cell].ready_turn - state.turn, 0)), b"\n"
            )
            cell = state.cells[cell].next_tile
    return cursor


cdef inline char* _write_roads(char* cursor, const State* state) noexcept nogil:
    cdef int cell
    for cell in range(state.size * state.size):
        if state.cells[cell].road:
            cursor = _write_field(
                _write_field(_write_text(cursor, b"ccd"), cell % state.size), cell // state.size
            )
            cursor = _write_text(_write_quarters(cursor, state.cells[cell].road), b"\n")
    return cursor


cdef inline const char* get_resource_name(int resource) noexcept nogil:
    if resource == WOOD:
        return b"wood"
    if resource == COAL:
        return b"coal"
    return b"uranium"


cdef inline char* _write_city_id(char* cursor, const City* city) noexcept nogil:
    return _write_digits(_write_text(_write_field(cursor, city.team), b" c_"), city.id)


cdef inline char* _write_text(char* cursor, const char* text) noexcept nogil:
    memcpy(cursor, text, strlen(text))
    return cursor + strlen(text)


cdef inline char* _write_digits(char* cursor, unsigned value) noexcept nogil:
    cdef unsigned quotient = value
    cdef int i, length = 1
    while quotient >= 10:
        quotient //= 10u
        length += 1
    for i in reversed(range(length)):
        cursor[i] = c"0" + value % 10u
        value //= 10u
    return cursor + length


cdef inline char* _write_field(char* cursor, unsigned value) noexcept nogil:
    return _write_digits(_write_text(cursor, b" "), value)


cdef inline char* _write_quarters(char* cursor, float value) noexcept nogil:
    """Writes `value`, a multiple of 0.25, without trailing zeros."""
    cdef int hundredths = <int>(value * 4) % 4 * 25
    cursor = _write_field(cursor, <unsigned>value)
    if hundredths:
        cursor = _write_digits(_write_text(cursor, b"."), 5 if hundredths == 50 else hundredths)
    return cursor

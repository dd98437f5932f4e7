# Parses the official engine's observation lines into a State. Every number is range-checked.

from engine.state cimport (
    CART, MAX_ROAD, MAX_UNITS, NONE, RESOURCE_COUNT, TILE_COOLDOWN, State, Unit, add_city,
    add_resource, add_tile, add_unit, get_capacity, get_free_space,
)
from protocol.observation_writer cimport get_resource_name


cdef enum:
    MAX_AMOUNT = 30000
    MAX_COUNT = 100000000  # for ids, research and total fuel: low enough that no game overflows
    MAX_COOLDOWN = 100


cdef inline int read_observation(State* state, lines) except -1:
    """Fills `state`, which must be cleared, from `lines`."""
    cdef dict city_indices = {}
    cdef int i, fuel = 0
    for line in lines:
        try:
            _read_line(state, line.split(), city_indices)
        except ValueError as error:
            raise ValueError(f"cannot read the observation line {line!r}: {error}") from None
    for i in range(state.city_count):
        fuel += state.cities[i].fuel
        if state.cities[i].tiles == 0:
            raise ValueError(f"the observation lists no tile of city c_{state.cities[i].id}")
        if fuel > MAX_COUNT:
            raise ValueError(f"the observation's cities hold more than {MAX_COUNT} fuel")
    return 0


cdef inline int _read_line(State* state, list tokens, dict city_indices) except -1:
    if not tokens or tokens == ["D_DONE"]:
        return 0
    kind, count = tokens[0], len(tokens)
    if kind == "r" and count == 5:
        _read_resource(state, tokens)
    elif kind == "u" and count == 10:
        _read_unit(state, tokens)
    elif kind == "c" and count == 5:
        _read_city(state, tokens, city_indices)
    elif kind == "ct" and count == 6:
        _read_tile(state, tokens, city_indices)
    elif kind == "ccd" and count == 4:
        state.cells[_parse_cell(state, tokens[1], tokens[2])].road = _parse_quarters(
            tokens[3], MAX_ROAD
        )
    elif kind == "rp" and count == 3:
        state.teams[_parse_int(tokens[1], 1)].research = _parse_int(tokens[2], MAX_COUNT)
    else:
        raise ValueError("no such line in the protocol")
    return 0


cdef inline int _read_resource(State* state, list tokens) except -1:
    cdef int resource, cell = _parse_empty_cell(state, tokens[2], tokens[3])
    cdef int amount = _parse_int(tokens[4], MAX_AMOUNT)
    for resource in range(RESOURCE_COUNT):
        if tokens[1] == get_resource_name(resource).decode("ascii"):
            if amount:
                add_resource(state, cell, resource, amount)
            return 0
    raise ValueError(f"{tokens[1]!r} is not a resource")


cdef inline int _read_unit(State* state, list tokens) except -1:
    cdef int kind = _parse_int(tokens[1], CART), team = _parse_int(tokens[2], 1)
    cdef int resource, id = _parse_id(tokens[3], "u_"), last_id = max(id, state.last_unit_id)
    cdef int count = state.teams[team].unit_count
    if count == MAX_UNITS:
        raise ValueError(f"a team has at most {MAX_UNITS} units")
    if count and state.units[team][count - 1].id >= id:
        raise ValueError("a team's units must be listed by strictly ascending id")
    cdef Unit* unit = add_unit(state, team, kind, _parse_cell(state, tokens[4], tokens[5]))
    unit.id = id
    state.last_unit_id = last_id
    unit.cooldown = _parse_quarters(tokens[6], MAX_COOLDOWN)
    for resource in range(RESOURCE_COUNT):
        unit.cargo[resource] = _parse_int(tokens[7 + resource], get_capacity(kind))
    if get_free_space(unit) < 0:
        raise ValueError(f"the unit's cargo must be at most {get_capacity(kind)}")
    return 0


cdef inline int _read_city(State* state, list tokens, dict city_indices) except -1:
    cdef int id = _parse_id(tokens[2], "c_"), last_id = max(id, state.last_city_id)
    if tokens[2] in city_indices:
        raise ValueError("the city is listed twice")
    if state.city_count == state.size * state.size:
        raise ValueError("more cities than cells")
    cdef int index = add_city(state, _parse_int(tokens[1], 1))
    city_indices[tokens[2]] = index
    state.last_city_id = last_id
    state.cities[index].id = id
    state.cities[index].fuel = _parse_int(tokens[3], MAX_COUNT)
    state.cities[index].upkeep = _parse_int(tokens[4], MAX_AMOUNT)
    return 0


cdef inline int _read_tile(State* state, list tokens, dict city_indices) except -1:
    cdef int index = city_indices.get(tokens[2], NONE)
    cdef int cell = _parse_empty_cell(state, tokens[3], tokens[4])
    if index == NONE or state.cities[index].team != _parse_int(tokens[1], 1):
        raise ValueError(f"team {tokens[1]} has no such city: {tokens[2]}")
    add_tile(state, index, cell)
    state.cells[cell].ready_turn = state.turn + _parse_int(tokens[5], TILE_COOLDOWN)
    return 0


cdef inline int _parse_int(str token, int maximum) except -1:
    value = int(token)
    if not 0 <= value <= maximum:
        raise ValueError(f"{token} is not between 0 and {maximum}")
    return value


cdef inline float _parse_quarters(str token, int maximum) except -1:
    cdef double value = float(token)
    if not 0 <= value <= maximum or value * 4 != <int>(value * 4):
        raise ValueError(f"{token} is not a multiple of 0.25 between 0 and {maximum}")
    return abs(value)


cdef inline int _parse_id(str token, str prefix) except -1:
    if not token.startswith(prefix) or token[2:3] == "0":
        raise ValueError(f"{token!r} is not an id like {prefix}1")
    return _parse_int(token[2:], MAX_COUNT)


cdef inline int _parse_cell(const State* state, str x, str y) except -1:
    return _parse_int(y, state.size - 1) * state.size + _parse_int(x, state.size - 1)


cdef inline int _parse_empty_cell(const State* state, str x, str y) except -1:
    cdef int cell = _parse_cell(state, x, y)
    if state.cells[cell].resource != NONE or state.cells[cell].owner != NONE:
        raise ValueError("the cell already holds a resource or a city tile")
    return cell

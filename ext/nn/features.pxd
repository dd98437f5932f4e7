# The network's input features, as bytes. Stored weights depend on every channel and offset.

from libc.math cimport sqrtf
from libc.stdint cimport uint8_t
from libc.string cimport memcpy, memset

from analysis.forecast cimport (
    count_affordable_nights, count_nights_until, get_fuel_deficit, get_next_day_start,
)
from engine.mining cimport count_directions
from engine.orders cimport can_act
from engine.state cimport (
    COAL, CYCLE_TURNS, GAME_TURNS, MAX_CELLS, MAX_ROAD, MAX_SIZE, NONE, RESOURCE_COUNT,
    TILE_COOLDOWN, TILE_COST, URANIUM, WOOD, Cell, City, State, Unit, get_cargo_fuel,
    get_cargo_total, get_cycle_index, get_cycle_turn, get_fuel_value, get_mining_rate,
    get_required_research, get_resource_directions, is_night,
)
from nn.byte_vectors cimport propagate_row, stream_bytes
from nn.symmetry cimport invert_symmetry, transform_cell


cdef enum:  # map channels
    AMOUNT = 0  # plus a resource
    RESOURCE_PROXIMITY = 3  # plus a resource
    HAS_RESOURCE = 6
    ROAD, ON_MAP, CENTRALITY, MAP_CHANNELS

cdef enum:  # team channels, repeated for team 0 and team 1
    UNITS, UNIT_READY, UNIT_COOLDOWN, CARGO, CARGO_FULL, CARGO_WOOD, CARGO_FUEL
    SURVIVES_NIGHT, UNIT_PROXIMITY
    TILE, TILE_WAIT_TURNS, NIGHTS_OF_FUEL, NEXT_NIGHT_DEFICIT, TOTAL_DEFICIT, YIELD
    TEAM_CHANNELS

cdef enum:
    SPATIAL_CHANNELS = MAP_CHANNELS + 2 * TEAM_CHANNELS
    PROXIMITY_DECAY = 12  # per cell of distance
    MAX_YIELD = 255  # fuel per turn
    YIELD_STEP = 10  # divides every resource's fuel per turn
    MAX_YIELD_STEPS = MAX_YIELD // YIELD_STEP + 1
    CYCLE_COUNT = GAME_TURNS // CYCLE_TURNS
    GLOBAL_FEATURES = CYCLE_TURNS + CYCLE_COUNT + 23


cdef inline uint8_t _quantize(float value, float maximum) noexcept nogil:
    return <uint8_t>(min(max(value, 0), maximum) * (255 / maximum) + 0.5)


cdef inline uint8_t _quantize_sqrt(float value, float maximum) noexcept nogil:
    """Quantizes on a square root scale, which gives small values more resolution."""
    return _quantize(sqrtf(max(value, 0) / maximum), 1)


cdef inline uint8_t _quantize_count(int count, int maximum) noexcept nogil:
    """Equals `_quantize_sqrt` for a count that is not negative, and has no branch."""
    return <uint8_t>(sqrtf(<float>min(count, maximum) / maximum) * <double>255 + 0.5)


cdef inline void encode_spatial_features(const State* state, uint8_t* features) noexcept nogil:
    """Fills `features`, indexed by [y, x, channel], from the perspective of team 0."""
    cdef int i, team, size = state.size
    memset(features, 0, size * size * SPATIAL_CHANNELS)
    _encode_cells(state, features)
    for i in range(state.city_count):
        _encode_city(state, &state.cities[i], features)
    for team in range(2):
        for i in range(state.teams[team].unit_count):
            _encode_unit(state, &state.units[team][i], features)
    _propagate_proximities(size, features, 1)
    _propagate_proximities(size, features + (size * size - 1) * SPATIAL_CHANNELS, -1)


cdef inline void copy_spatial_features(
    const uint8_t* source, int size, int team, int symmetry, uint8_t* target, bint bypass_cache
) noexcept nogil:
    """Copies the result of `encode_spatial_features` into a team's perspective and a symmetry."""
    cdef uint8_t row_buffer[MAX_SIZE * SPATIAL_CHANNELS]
    cdef int y, _, inverse = invert_symmetry(symmetry), row_bytes = size * SPATIAL_CHANNELS
    cdef Py_ssize_t stride = SPATIAL_CHANNELS * (
        transform_cell(inverse, size, 1, 0) - transform_cell(inverse, size, 0, 0)
    )
    cdef Py_ssize_t own_end = MAP_CHANNELS + (1 + team) * TEAM_CHANNELS
    cdef Py_ssize_t opponent_end = MAP_CHANNELS + (2 - team) * TEAM_CHANNELS
    cdef const uint8_t* cell
    cdef uint8_t* channels
    if team == 0 and symmetry == 0 and bypass_cache:
        stream_bytes(target, source, size * row_bytes)
        return
    for y in range(size):
        cell = source + transform_cell(inverse, size, 0, y) * SPATIAL_CHANNELS
        channels = &row_buffer[0] if bypass_cache else target
        for _ in range(size):
            # Overlapping copies of 16 bytes are single instructions.
            memcpy(channels + SPATIAL_CHANNELS - 16, cell + opponent_end - 16, 16)
            memcpy(channels + SPATIAL_CHANNELS - TEAM_CHANNELS - 16, cell + own_end - 16, 16)
            memcpy(channels, cell, MAP_CHANNELS)
            channels += SPATIAL_CHANNELS
            cell += stride
        if bypass_cache:
            stream_bytes(target, row_buffer, row_bytes)
        target += row_bytes


cdef inline void _encode_cells(const State* state, uint8_t* features) noexcept nogil:
    # Listing the cells first avoids a mispredicted branch for each one.
    cdef short resource_cells[MAX_CELLS]
    cdef short mining_cells[MAX_CELLS]
    cdef Py_ssize_t i, index = 0, resource_count = 0, mining_count = 0
    cdef int x, y, size = state.size
    cdef const Cell* cell = &state.cells[0]
    cdef uint8_t* channels = features
    for y in range(size):
        for x in range(size):
            channels[ON_MAP] = 255
            channels[CENTRALITY] = 8 * (min(x, size - 1 - x) + min(y, size - 1 - y))
            if cell.road > 0 and cell.owner == NONE:
                channels[ROAD] = _quantize(cell.road, MAX_ROAD)
            resource_cells[resource_count] = mining_cells[mining_count] = index
            resource_count += cell.resource != NONE
            mining_count += cell.reach != 0
            index += 1
            cell += 1
            channels += SPATIAL_CHANNELS
    for i in range(resource_count):
        cell = &state.cells[resource_cells[i]]
        channels = features + resource_cells[i] * SPATIAL_CHANNELS
        channels[HAS_RESOURCE] = channels[RESOURCE_PROXIMITY + cell.resource] = 255
        channels[AMOUNT + cell.resource] = _quantize_count(
            cell.amount, 425 + (800 - 425) * (cell.resource == WOOD)
        )
    _encode_yields(state, mining_cells, mining_count, features)


cdef inline void _encode_yields(
    const State* state, const short* cells, int cell_count, uint8_t* features
) noexcept nogil:
    cdef uint8_t quantized[MAX_YIELD_STEPS + 1]
    cdef uint8_t direction_counts[32]
    cdef int steps[2][RESOURCE_COUNT]  # per source cell
    cdef int counts[RESOURCE_COUNT]
    cdef int i, team, resource, total
    for i in range(MAX_YIELD_STEPS + 1):
        quantized[i] = _quantize_count(i * YIELD_STEP, MAX_YIELD)
    for i in range(32):
        direction_counts[i] = count_directions(i)
    for team in range(2):
        for resource in range(RESOURCE_COUNT):
            steps[team][resource] = (
                (state.teams[team].research >= get_required_research(resource))
                * get_mining_rate(resource) * get_fuel_value(resource) // YIELD_STEP
            )
    for i in range(cell_count):
        for resource in range(RESOURCE_COUNT):
            counts[resource] = direction_counts[
                get_resource_directions(&state.cells[cells[i]], resource)
            ]
        for team in range(2):
            total = 0
            for resource in range(RESOURCE_COUNT):
                total += counts[resource] * steps[team][resource]
            features[cells[i] * SPATIAL_CHANNELS + MAP_CHANNELS + team * TEAM_CHANNELS + YIELD] = (
                quantized[min(total, MAX_YIELD_STEPS)]
            )


cdef inline void _encode_city(
    const State* state, const City* city, uint8_t* features
) noexcept nogil:
    cdef uint8_t nights = _quantize_sqrt(<float>city.fuel / max(city.upkeep, 1), 40)
    cdef uint8_t next_night_deficit = _quantize_deficit(
        get_fuel_deficit(state, city, get_next_day_start(state.turn)), 2000
    )
    cdef uint8_t total_deficit = _quantize_deficit(get_fuel_deficit(state, city, GAME_TURNS), 8000)
    cdef uint8_t* channels
    cdef int cell = city.first_tile
    while cell != NONE:
        channels = features + cell * SPATIAL_CHANNELS + MAP_CHANNELS + city.team * TEAM_CHANNELS
        channels[TILE] = 255
        channels[TILE_WAIT_TURNS] = _quantize_sqrt(
            state.cells[cell].ready_turn - state.turn, TILE_COOLDOWN
        )
        channels[NIGHTS_OF_FUEL] = nights
        channels[NEXT_NIGHT_DEFICIT] = next_night_deficit
        channels[TOTAL_DEFICIT] = total_deficit
        cell = state.cells[cell].next_tile


cdef inline uint8_t _quantize_deficit(int fuel, int maximum) noexcept nogil:
    """Discontinuous at zero, because any deficit destroys the whole city."""
    return 0 if fuel <= 0 else 64 + _quantize_sqrt(fuel, maximum) * 3 // 4


cdef inline void _encode_unit(
    const State* state, const Unit* unit, uint8_t* features
) noexcept nogil:
    cdef uint8_t* channels = (
        features + unit.cell * SPATIAL_CHANNELS + MAP_CHANNELS + unit.team * TEAM_CHANNELS
    )
    cdef int nights = count_affordable_nights(unit.kind, unit.cargo)
    channels[UNITS] = min(max(channels[UNITS], 95) + 32, 255)
    channels[UNIT_READY] = max(channels[UNIT_READY], 255 * can_act(unit))
    channels[UNIT_COOLDOWN] = _quantize(unit.cooldown, 3)
    channels[CARGO] = _quantize(get_cargo_total(unit), TILE_COST)
    channels[CARGO_FULL] = 255 * (get_cargo_total(unit) >= TILE_COST)
    channels[CARGO_WOOD] = _quantize(unit.cargo[WOOD], TILE_COST)
    channels[CARGO_FUEL] = _quantize_sqrt(get_cargo_fuel(unit), 4000)
    channels[SURVIVES_NIGHT] = (
        255 * (nights >= count_nights_until(state, get_next_day_start(state.turn)))
    )
    channels[UNIT_PROXIMITY] = 255


cdef inline void _propagate_proximities(int size, uint8_t* corner, int sign) noexcept nogil:
    """One raster pass of a Manhattan distance transform, over all proximity channels at once."""
    cdef uint8_t decays[SPATIAL_CHANNELS]
    cdef int team, y, stride = sign * SPATIAL_CHANNELS
    cdef uint8_t* row
    memset(decays, 255, SPATIAL_CHANNELS)  # leaves the other channels unchanged
    memset(decays + RESOURCE_PROXIMITY, PROXIMITY_DECAY, RESOURCE_COUNT)
    for team in range(2):
        decays[MAP_CHANNELS + team * TEAM_CHANNELS + UNIT_PROXIMITY] = PROXIMITY_DECAY
    for y in range(size):
        row = corner + y * size * stride
        # These two ranges of 16 channels hold all five.
        propagate_row(
            row, row - size * stride if y else row, size, stride, decays, RESOURCE_PROXIMITY,
            SPATIAL_CHANNELS - 16,
        )


cdef inline void encode_global_features(
    const State* state, int team, uint8_t* features
) noexcept nogil:
    """Fills `features` from the perspective of `team`. The last feature is the style flag."""
    cdef int i, encoded_team, wood = 0
    cdef int lead = state.teams[team].tile_count - state.teams[1 - team].tile_count
    for i in range(state.wood_cell_count):
        wood += state.cells[state.wood_cells[i]].amount
    memset(features, 0, GLOBAL_FEATURES)
    features[get_cycle_turn(state.turn)] = 255
    features[CYCLE_TURNS + min(get_cycle_index(state.turn), CYCLE_COUNT - 1)] = 255
    features += CYCLE_TURNS + CYCLE_COUNT
    for i in range(2):
        encoded_team = team ^ i
        features[0] = _quantize(state.teams[encoded_team].research, get_required_research(COAL))
        features[1] = _quantize(state.teams[encoded_team].research, get_required_research(URANIUM))
        features[2] = 255 * (state.teams[encoded_team].research >= get_required_research(COAL))
        features[3] = 255 * (state.teams[encoded_team].research >= get_required_research(URANIUM))
        features[4] = _quantize_sqrt(state.teams[encoded_team].tile_count, 200)
        features[5] = _quantize_sqrt(state.teams[encoded_team].unit_count, 200)
        features[6] = _quantize_sqrt(
            state.teams[encoded_team].tile_count - state.teams[encoded_team].unit_count, 16
        )
        features[7] = _quantize_sqrt(-lead if i else lead, 50)
        features += 8
    features[0] = _quantize(state.turn, GAME_TURNS)
    features[1] = _quantize(get_cycle_turn(state.turn), CYCLE_TURNS)
    features[2] = 255 * is_night(state.turn)
    features[3] = _quantize(state.size, MAX_SIZE)
    features[4] = _quantize_sqrt(wood, 40000)
    features[5] = _quantize_sqrt(
        state.teams[team].unit_count - state.teams[1 - team].unit_count + 8, 16
    )
    features[6] = 255

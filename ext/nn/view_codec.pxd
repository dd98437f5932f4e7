# A view is a state from one team's perspective, under one symmetry. These functions convert views
# to the network's inputs, and its outputs back to logits by unit and tile.

from cpython.bytes cimport PyBytes_AsString, PyBytes_FromStringAndSize
from libc.math cimport INFINITY
from libc.stdint cimport int16_t, int32_t, uint8_t

from engine.orders cimport TILE_ACTIONS, TILE_WAIT, can_act
from engine.state cimport MAX_CELLS, State, Unit
from nn.action_space cimport (
    STAY, UNIT_ACTIONS, fill_unit_action_mask, find_actionable_tiles, find_receivers,
    get_tile_action_bits,
)
from nn.actors cimport ACTION_COUNT
from nn.features cimport (
    GLOBAL_FEATURES, SPATIAL_CHANNELS, copy_spatial_features, encode_global_features,
    encode_spatial_features,
)
from nn.symmetry cimport transform_action, transform_cell


cdef struct View:
    const State* state
    int team
    int symmetry
    int first_actor  # its first row of the logits


cdef inline int find_actor_cells(View view, int32_t* cells) noexcept nogil:
    """Fills `cells` for the units, then the tiles, that have a choice. Returns their count."""
    cdef const State* state = view.state
    cdef const Unit* unit
    cdef int16_t tiles[MAX_CELLS]
    cdef int i, count = 0, size = state.size
    for i in range(state.teams[view.team].unit_count):
        unit = &state.units[view.team][i]
        if can_act(unit):
            cells[count] = transform_cell(view.symmetry, size, unit.x, unit.y)
            count += 1
    if get_tile_action_bits(state, view.team, True) != 1 << TILE_WAIT:
        for i in range(find_actionable_tiles(state, view.team, tiles)):
            cells[count] = transform_cell(view.symmetry, size, tiles[i] % size, tiles[i] // size)
            count += 1
    return count


cdef inline tuple encode_view_arrays(View* views, int view_count, bint has_policy):
    """Returns the arguments of `Model.forward`, and sets each view's `first_actor`."""
    import numpy  # a header has no module-level imports

    cdef int i, max_actor_count = 0, size = views[0].state.size
    cdef Py_ssize_t view_bytes = size * size * SPATIAL_CHANNELS
    for i in range(view_count):
        max_actor_count += (
            views[i].state.teams[views[i].team].unit_count
            + views[i].state.teams[views[i].team].tile_count
        )
    spatial_buffer = PyBytes_FromStringAndSize(NULL, view_count * view_bytes)
    global_buffer = PyBytes_FromStringAndSize(NULL, view_count * GLOBAL_FEATURES)
    cell_buffer = PyBytes_FromStringAndSize(NULL, max_actor_count * sizeof(int32_t))
    offset_buffer = PyBytes_FromStringAndSize(NULL, (view_count + 1) * sizeof(int32_t))
    cdef uint8_t* spatial_features = <uint8_t*>PyBytes_AsString(spatial_buffer)
    cdef uint8_t* global_features = <uint8_t*>PyBytes_AsString(global_buffer)
    cdef int32_t* cells = <int32_t*>PyBytes_AsString(cell_buffer)
    cdef int32_t* offsets = <int32_t*>PyBytes_AsString(offset_buffer)
    cdef uint8_t features[MAX_CELLS * SPATIAL_CHANNELS]
    offsets[0] = 0
    for i in range(view_count):
        if i == 0 or views[i].state != views[i - 1].state:
            encode_spatial_features(views[i].state, features)
        copy_spatial_features(
            features, size, views[i].team, views[i].symmetry, spatial_features + i * view_bytes,
            bypass_cache=False,
        )
        encode_global_features(views[i].state, views[i].team, global_features + i * GLOBAL_FEATURES)
        views[i].first_actor = offsets[i + 1] = offsets[i]
        if has_policy:
            offsets[i + 1] += find_actor_cells(views[i], cells + offsets[i])
    return (
        numpy.ndarray((view_count, size, size, SPATIAL_CHANNELS), numpy.uint8, spatial_buffer),
        numpy.ndarray((view_count, GLOBAL_FEATURES), numpy.uint8, global_buffer),
        numpy.ndarray(offsets[view_count], numpy.int32, cell_buffer),
        numpy.ndarray(view_count + 1, numpy.int32, offset_buffer),
    )


cdef inline void decode_view_logits(
    View view, const float* rows, int tile_count, float* unit_logits, float* tile_logits
) noexcept nogil:
    """Masks `rows`, the network's logits for `find_actor_cells`, as in training."""
    cdef const State* state = view.state
    cdef const Unit* unit
    cdef int16_t receivers[MAX_CELLS]
    cdef uint8_t mask[UNIT_ACTIONS]
    cdef int i, action, tile_bits = get_tile_action_bits(state, view.team, True)
    find_receivers(state, view.team, receivers)
    for i in range(state.teams[view.team].unit_count):
        unit = &state.units[view.team][i]
        for action in range(UNIT_ACTIONS):
            unit_logits[action] = 0 if action == STAY else -INFINITY
        if can_act(unit):
            fill_unit_action_mask(state, unit, receivers, mask)
            for action in range(UNIT_ACTIONS):
                if mask[action]:
                    unit_logits[action] = rows[transform_action(view.symmetry, action)]
            rows += ACTION_COUNT
        unit_logits += UNIT_ACTIONS
    for i in range(tile_count):
        for action in range(TILE_ACTIONS):
            tile_logits[action] = 0 if action == TILE_WAIT else -INFINITY
            if tile_bits != 1 << TILE_WAIT and tile_bits >> action & 1:
                tile_logits[action] = rows[i * ACTION_COUNT + UNIT_ACTIONS + action]
        tile_logits += TILE_ACTIONS

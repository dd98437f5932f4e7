"""Encodes views for the network, and decodes its logits. views.pyi documents it."""

from collections import namedtuple

import numpy as np

from libc.stdint cimport int16_t, int32_t

from engine.arrays cimport get_float_data
from engine.orders cimport TILE_ACTIONS
from engine.state cimport MAX_CELLS, get_state, validate_team
from nn.action_space cimport UNIT_ACTIONS, find_actionable_tiles
from nn.actors cimport ACTION_COUNT, MAX_ACTORS
from nn.symmetry cimport validate_symmetry
from nn.view_codec cimport View, decode_view_logits, encode_view_arrays, find_actor_cells

ViewBatch = namedtuple(
    "ViewBatch", ["spatial_features", "global_features", "actor_cells", "actor_offsets"],
    module=__name__,
)


def encode_views(requests):
    cdef list views = [tuple(request) for request in requests]  # keeps the states alive
    if not views:
        raise ValueError("requests must not be empty")
    cdef bytearray buffer = bytearray(len(views) * sizeof(View))
    cdef View* data = <View*><char*>buffer
    cdef int i
    for i, (game, team, symmetry) in enumerate(views):
        data[i] = create_view(game, team, symmetry)
        if data[i].state.size != data[0].state.size:
            raise ValueError(f"games must have one size, not {data[0].state.size} and {game.size}")
    return ViewBatch(*encode_view_arrays(data, len(views), True))


def decode_logits(game, int team, int symmetry, logits):
    cdef View view = create_view(game, team, symmetry)
    cdef int32_t actor_cells[MAX_ACTORS]
    cdef int16_t tile_cells[MAX_CELLS]
    cdef int unit_count = view.state.teams[team].unit_count
    cdef int tile_count = find_actionable_tiles(view.state, team, tile_cells)
    units = np.empty((unit_count, UNIT_ACTIONS), np.float32)
    tiles = np.empty((tile_count, TILE_ACTIONS), np.float32)
    decode_view_logits(
        view, get_float_data(logits, find_actor_cells(view, actor_cells) * ACTION_COUNT),
        tile_count, get_float_data(units, unit_count * UNIT_ACTIONS),
        get_float_data(tiles, tile_count * TILE_ACTIONS),
    )
    return units, tiles


cdef View create_view(game, int team, int symmetry) except *:
    return View(get_state(game), validate_team(team), validate_symmetry(symmetry), 0)

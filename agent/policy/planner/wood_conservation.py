"""The harvest penalty on wood.

Wood regrows in proportion to its amount, so a forest that the opponent cannot reach is conserved
until the last day. A forest that it can reach is harvested first.
"""

import numpy as np

from ...core import constants as c
from ...core.game import Game
from ...core.map_analysis import compute_neighbourhood_mean
from ..arrays import Floats, clamp
from ..config.settings import Forestry

RAMP_UP_TURNS = 40


def compute_harvest_penalty(
    game: Game, team: int, opponent_distance: Floats, forestry: Forestry
) -> Floats:
    """By cell: the cost of mining one wood there, in city tiles. Negative near the opponent."""
    ramp_up = (game.turn - forestry.first_turn) / RAMP_UP_TURNS
    ramp_down = (forestry.last_turn - game.turn) / forestry.felling_turns
    is_enabled = forestry.enabled and game.tile_counts[team] > 0
    schedule = max(min(ramp_up, ramp_down, 1), 0) * is_enabled

    cells = game.cells.ravel()
    wood_cells = (cells["resource"] == c.WOOD).nonzero()[0]
    amounts = cells["amount"][wood_cells].astype(np.float32)
    depletion = clamp((forestry.reserve - amounts) / forestry.margin)
    safety = clamp((opponent_distance[wood_cells] - 1) / forestry.safe_steps)
    penalty = schedule * forestry.toll * depletion * safety - forestry.plunder * (1 - safety)
    return compute_neighbourhood_mean(
        game.size, wood_cells, np.asarray(penalty / c.TILE_COST, np.float32)
    )

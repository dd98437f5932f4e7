"""The safety of each unit's next move."""

import numpy as np
from numpy.typing import NDArray

from .game import Game

def get_unsafe_move_mask(game: Game, team: int) -> NDArray[np.bool_]:
    """By [unit, stay or move]: the cell is blocked, or the unit dies there before it can act.

    The map's edge, an opponent's city tile and an opponent's unit on cooldown block a move.
    """

"""Exits through which wood can leave a forest as cargo, which a city tile converts to fuel."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .game import Game

class ForestExits(NamedTuple):
    """By cell."""

    transfer_tiles: NDArray[np.bool_]  # the team's tiles adjacent to both `inside` and `outside`
    inside: NDArray[np.bool_]  # free neighbours of a transfer tile from which wood can be mined
    outside: NDArray[np.bool_]  # its other free neighbours
    enclosed_wood: NDArray[np.float32]  # full cargoes that a tile here cuts off from build sites

def find_forest_exits(game: Game, team: int, growth_factor: float) -> ForestExits:
    """Cargo crosses free cells and transfer tiles. Unmined wood is scaled by `growth_factor`."""

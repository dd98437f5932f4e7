"""A team's units as a struct of arrays, in the order of `Game.units`."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .game import Game

class UnitArrays(NamedTuple):
    """By unit, except for `occupant`."""

    id: NDArray[np.int64]
    cell: NDArray[np.int64]
    load: NDArray[np.float32]  # total cargo
    wood: NDArray[np.float32]
    fuel: NDArray[np.float32]  # fuel value of the cargo
    ready: NDArray[np.bool_]  # not on cooldown
    occupant: NDArray[np.int64]  # by cell: the lowest index of a unit there, or -1

def get_unit_arrays(game: Game, team: int) -> UnitArrays: ...

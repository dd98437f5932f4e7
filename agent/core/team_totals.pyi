"""Each team's totals over a sequence of states."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from .game import Game

def compute_team_totals(games: Iterable[Game]) -> NDArray[np.void]:
    """Returns a record for team 0 and one for team 1 of each game, all fields int64.

    The fields are turn, team, night, city_tiles, cities, workers, carts, research, city_fuel,
    city_upkeep, fuel_gathered, fuel_wasted, and for each resource cargo_NAME and map_NAME.
    """

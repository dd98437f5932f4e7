"""Resource clusters and cell occupancy. A cell's index is y * size + x."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .game import Game

class ResourceClusters(NamedTuple):
    """The 8-connected components of each resource type."""

    nearest: NDArray[np.int64]  # by cell, wood first on a tie; -1 if there is no cluster
    distance: NDArray[np.int64]  # by cell: steps to the nearest cluster
    resource: NDArray[np.int64]  # by cluster, ascending
    amount: NDArray[np.int64]  # by cluster
    cell_count: NDArray[np.int64]  # by cluster

class Occupancy(NamedTuple):
    """By cell."""

    own: NDArray[np.bool_]  # the team's city tiles
    opponent: NDArray[np.bool_]  # the opponent's city tiles
    vacant: NDArray[np.bool_]  # no city tile and no opponent unit
    opponent_distance: NDArray[np.float32]  # steps, with the team's tiles and units as obstacles

def find_resource_clusters(game: Game) -> ResourceClusters: ...
def compute_occupancy(game: Game, team: int) -> Occupancy: ...
def compute_neighbourhood_mean(
    size: int, cells: NDArray[np.int64], values: NDArray[np.float32]
) -> NDArray[np.float32]:
    """By cell: the mean of the `values` given for it and its four neighbours, or 0 for none."""

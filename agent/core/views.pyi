"""Encodes views for the network, and decodes its logits.

A view is a game from one team's perspective, under one of the board's eight symmetries. Its actors
are the units, then the city tiles, that can choose an action.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .game import Game

class ViewBatch(NamedTuple):
    """The arguments of `Model.forward`. The arrays are read-only."""

    spatial_features: NDArray[np.uint8]
    global_features: NDArray[np.uint8]
    actor_cells: NDArray[np.int32]
    actor_offsets: NDArray[np.int32]

def encode_views(requests: Iterable[tuple[Game, int, int]]) -> ViewBatch:
    """Each request is a game, a team and a symmetry. All games must have one size."""

def decode_logits(
    game: Game, team: int, symmetry: int, logits: NDArray[np.float32]
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """From one view's logits by [actor, action] to those of all units and actionable tiles.

    An action outside the training mask gets -inf.
    """

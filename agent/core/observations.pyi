"""Converts games to observations, and actor actions to and from commands.

An actor is a unit or city tile that has a choice of action. A team's actors are its units, oldest
first, and then its city tiles. Those beyond `max_actors`, by default one per cell, are idle.
`prune_actions` leaves out carts, and research once uranium is unlocked.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .game import Game

# spatial_features, global_features, actor_cells, action_mask and actor_count
_Observation: TypeAlias = dict[str, NDArray[Any]]

class Statistics(NamedTuple):
    """Totals by [team, game]."""

    tile_count: NDArray[np.int32]
    unit_count: NDArray[np.int32]
    research: NDArray[np.int32]
    fuel_gathered: NDArray[np.int32]

def get_max_actors(size: int, max_actors: int | None) -> int:
    """Validates `max_actors`, or returns its default for a map size."""

def encode_observation(
    game: Game, team: int, *, max_actors: int | None = None, prune_actions: bool = False
) -> _Observation:
    """Returns the observation that the environments give `team` in this state."""

def encode_observation_batch(
    games: Iterable[Game],
    teams: Iterable[int],
    *,
    symmetry: int = 0,
    max_actors: int | None = None,
    prune_actions: bool = False,
) -> _Observation:
    """Returns the stacked observations of games of one size, under one of eight symmetries."""

def actions_to_commands(
    game: Game, team: int, actions: ArrayLike, *, prune_actions: bool = False
) -> list[str]:
    """Returns the commands for one action per actor row. An illegal action produces none."""

def commands_to_actions(
    game: Game, team: int, commands: Iterable[str], *, prune_actions: bool = False
) -> NDArray[np.uint8]:
    """Returns the closest legal action of each actor. A transfer keeps only its direction."""

def get_action_permutation(symmetry: int) -> NDArray[np.int64]:
    """By original action: the same action on the transformed board."""

def get_statistics(games: Iterable[Game]) -> Statistics: ...

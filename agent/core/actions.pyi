"""Typed actions: masks, stepping, and conversion to and from command text.

A unit's actions are STAY, FIRST_MOVE + direction, BUILD, FIRST_TRANSFER + direction and PILLAGE.
A transfer sends all of the resource with the most fuel to the neighbour with the most free space.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .game import Game

class JointAction(NamedTuple):
    """One team's actions for one turn. Its indices are valid only for that turn's state."""

    units: NDArray[np.int64]  # by index in `Game.units(team)`
    tiles: NDArray[np.int64]  # by index in `get_actionable_tiles(game, team)`

def get_unit_action_mask(game: Game, team: int) -> NDArray[np.bool_]:
    """By [unit, action]: whether the action is legal and has an effect. STAY is always set."""

def get_tile_action_mask(game: Game, team: int, *, pruned: bool = False) -> NDArray[np.bool_]:
    """By [actionable tile, action]: whether the engine accepts the action on its own.

    All tiles together can spawn at most `count_free_unit_slots` units. `pruned` gives the
    network's mask, as in training: no carts, and no research once uranium is unlocked.
    """

def get_actionable_tiles(game: Game, team: int) -> NDArray[np.int64]:
    """Returns the cells of the team's city tiles that are not on cooldown, in ascending order."""

def count_free_unit_slots(game: Game, team: int) -> int:
    """Returns the number of units that `team` can spawn this turn, at least 0."""

def create_idle_action(game: Game, team: int) -> JointAction:
    """Returns the action in which every unit stays and every city tile waits."""

def step_game(game: Game, action0: JointAction, action1: JointAction) -> None:
    """Plays one turn, as `Game.step` does with `format_commands` of each team's action.

    Sets `game.dropped` and `game.blocked` too. If it raises, `game` is unchanged.
    """

def format_commands(game: Game, team: int, action: JointAction) -> list[str]:
    """Returns the unit commands, then the tile commands. STAY and TILE_WAIT produce none.

    Raises ValueError for a wrong length, an unknown action or a transfer without a receiver.
    """

def parse_commands(game: Game, team: int, commands: Iterable[str]) -> JointAction:
    """Returns the action that `commands` express. An actor without a legal command is idle.

    A transfer keeps only its direction, and a transfer within one cell becomes STAY.
    """

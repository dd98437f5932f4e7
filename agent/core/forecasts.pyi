"""Forecasts of mining and of fuel, assuming that no unit acts."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .game import Game

class CityFuel(NamedTuple):
    """By city, in the order of `Game.cities`, if no more fuel arrives."""

    dark_turn: NDArray[np.float32]  # the turn on which it runs out of fuel, or 360 if never
    short_tonight: NDArray[np.float32]  # fuel deficit for the current or the next night
    short_to_end: NDArray[np.float32]  # fuel deficit until the end of the game

class NewTile(NamedTuple):
    """By [y, x]: the city that a tile built there would be part of."""

    neighbours: NDArray[np.float32]  # the number of the team's tiles adjacent to the cell
    tiles: NDArray[np.float32]
    fuel: NDArray[np.float32]
    upkeep: NDArray[np.float32]

class Takings(NamedTuple):
    """The amount that a single worker with unlimited cargo space mines from each cell."""

    by_resource: NDArray[np.float32]  # [resource, cell], regardless of research
    pieces: NDArray[np.float32]  # by cell: total amount of the researched resources
    fuel: NDArray[np.float32]

def night_turns(start: int, stop: int) -> int:
    """Returns the number of night turns in [`start`, `stop`), clamped to the game's length."""

def mining_yield(game: Game, turns: int = 1) -> NDArray[np.float32]:
    """By [resource, y, x]: the amount that a single worker on the cell mines in `turns`.

    Assumes full research, unlimited cargo space and no regrowth.
    """

def takings(game: Game, team: int, turns: int) -> Takings: ...
def city_fuel(game: Game) -> CityFuel: ...
def new_tile(game: Game, team: int) -> NewTile: ...

"""Array types and lookup tables. A cell's index is y * size + x."""

from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.constants import BUILD, FIRST_MOVE, RESEARCH_NEEDED
from ..core.game import Game

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

MOVE_ACTIONS = slice(FIRST_MOVE, BUILD)


class ActionLogits(NamedTuple):
    """One team's logits for one turn. -inf excludes an action."""

    units: Floats  # by [unit of `Game.units`, action]
    tiles: Floats  # by [tile of `get_actionable_tiles`, action]

    def copy(self) -> "ActionLogits":
        return ActionLogits(self.units.copy(), self.tiles.copy())


@cache
def get_destinations(size: int) -> Ints:
    """By [cell, action]: the cell after staying or moving. A move off the map stays."""
    y, x = np.divmod(np.arange(size * size)[:, None], size)
    dx, dy = np.array([0, 0, 1, 0, -1]), np.array([0, -1, 0, 1, 0])
    destinations = np.asarray((y + dy).clip(0, size - 1) * size + (x + dx).clip(0, size - 1))
    destinations.setflags(write=False)
    return destinations


@cache
def get_distances(size: int) -> NDArray[np.int8]:
    """By [cell, cell]: the Manhattan distance."""
    y, x = np.array(np.divmod(np.arange(size * size), size), np.int8)
    distances = np.asarray(abs(x[:, None] - x) + abs(y[:, None] - y))
    distances.setflags(write=False)
    return distances


def count_researched_resources(game: Game, team: int) -> int:
    """`team` can mine the resources whose index is below the result."""
    return sum(game.research[team] >= required for required in RESEARCH_NEEDED)


def clamp(values: Floats, low: float = 0.0, high: float = 1.0) -> Floats:
    """Equivalent to np.clip, which is several times slower on small arrays."""
    return np.asarray(np.minimum(np.maximum(values, low), high))


def compute_power(values: Floats, exponent: float) -> Floats:
    """Computes in float64, since NumPy's float32 result depends on the processor."""
    powers = np.power(values, values.dtype.type(exponent), dtype=np.float64)
    return np.asarray(powers, values.dtype)


def freeze_arrays(values: Iterable[object]) -> None:
    """Makes the arrays among `values` read-only, including those in nested tuples."""
    for value in values:
        if type(value) is np.ndarray:
            value.setflags(write=False)
        elif isinstance(value, tuple):
            freeze_arrays(value)

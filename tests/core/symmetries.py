"""The board's symmetries in NumPy, as a reference for the core's."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from lamplighter.core.constants import (
    ACTION_COUNT,
    EAST,
    FIRST_MOVE,
    FIRST_TRANSFER,
    NORTH,
    SOUTH,
    WEST,
)


@cache
def get_inverse_cell_permutation(symmetry: int, size: int) -> NDArray[np.int64]:
    """By transformed cell: the original cell."""
    cells = np.arange(size * size).reshape(size, size)
    return np.rot90(cells.T if symmetry >= 4 else cells, symmetry).flatten()


@cache
def get_cell_permutation(symmetry: int, size: int) -> NDArray[np.int64]:
    """By original cell: the transformed cell."""
    return np.argsort(get_inverse_cell_permutation(symmetry, size))


@cache
def get_action_permutation(symmetry: int) -> NDArray[np.int64]:
    """By original action: the transformed action."""
    directions = {1: NORTH, 5: EAST, 7: SOUTH, 3: WEST}  # by cell, from the centre of a 3×3 board
    actions = np.arange(ACTION_COUNT)
    for cell, direction in directions.items():
        transformed = directions[int(get_cell_permutation(symmetry, 3)[cell])]
        for first_action in (FIRST_MOVE, FIRST_TRANSFER):
            actions[first_action + direction] = first_action + transformed
    return actions

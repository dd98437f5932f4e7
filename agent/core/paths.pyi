"""Distances on a grid, in steps."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

def distance(origin: tuple[int, int], target: tuple[int, int]) -> int:
    """The Manhattan distance between two points (x, y)."""

def direction(origin: tuple[int, int], target: tuple[int, int]) -> int:
    """The step along the longer axis, north or south on a tie, or CENTER on the target."""

def distance_field(
    sources: ArrayLike, blocked: ArrayLike | None = None, *, touch: bool = False
) -> NDArray[np.float32]:
    """By [y, x]: the distance from the nearest source, avoiding blocked cells, or infinity.

    Both arguments are boolean grids of one shape. A source counts even if it is blocked.
    With `touch`, a path may end on a blocked cell.
    """

"""Filters bids and assigns them to units."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .routes import Stops

_Ints = NDArray[np.int64]
_Floats = NDArray[np.float32]

def filter_bids(
    bids: list[tuple[int, Stops, _Floats, _Floats, _Ints | None]],
) -> tuple[_Ints, _Ints, _Ints, _Ints, _Floats, _Floats, _Floats]:
    """Concatenates `bids`, each a tuple (task type, arrivals, values, durations, slots).

    Returns the columns task type, unit, cell, slot, value, duration and stranded, for the rows
    with a positive value and a finite duration.
    """

def solve_matching(
    unit_count: int, units: _Ints, slots: _Ints, values: NDArray[np.floating[Any]]
) -> _Ints:
    """Picks one option per unit, maximizing the sum of `values`, and returns their indices.

    Option i belongs to `units[i]`. No two picked options share a slot, which is below 2048, other
    than -1.
    """

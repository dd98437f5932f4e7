"""Each unit's task on the previous turn."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .game import Game

_Ints = NDArray[np.int64]

class PreviousAssignments(NamedTuple):
    """By unit, except for `blocked`. A new unit has task 0 and target -1."""

    task: _Ints
    target: _Ints
    steps: _Ints  # to the target
    blocked: NDArray[np.bool_]  # by cell: the recorded move of a unit that has not moved led here

class AssignmentHistory:
    """Tracks assignments by unit id, because spawns and deaths change unit indices."""

    def record_assignments(
        self, game: Game, team: int, tasks: _Ints, targets: _Ints, steps: _Ints, actions: _Ints
    ) -> None:
        """Replaces the history. `actions` are the unit actions from which `blocked` is derived."""

    def get_previous_assignments(self, game: Game, team: int) -> PreviousAssignments:
        """Returns the history in the order of `game.units(team)`, without changing it."""

"""Routes measured in turns. A cell is y * size + x, and a unit an index into `Game.units`."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .game import Game

class Stops(NamedTuple):
    """Columns, with a row for each pair of a unit and a cell that it can reach."""

    unit: NDArray[np.int64]
    cell: NDArray[np.int64]
    turns: NDArray[np.float32]  # turns until it is on the cell with no cooldown
    load: NDArray[np.float32]  # cargo on arrival; on a city tile, before the deposit
    fuel: NDArray[np.float32]  # fuel value of that cargo
    paid: NDArray[np.float32]  # accumulated harvest penalty (`tolls`) along the route
    stranded: NDArray[np.float32]  # 1 if it would then run out of fuel before a safe cell

class Headings(NamedTuple):
    """By unit: how its route starts."""

    first_step: NDArray[np.int64]  # a direction; CENTER if it is there, or cannot get there
    first_steps: NDArray[np.int64]  # one bit for each direction of equal cost
    steps: NDArray[np.int64]  # the route's length

class Routes:
    """The shortest route from each of a team's units to each cell.

    A route starts as soon as the unit can act and never waits. It simulates cooldowns, roads,
    night upkeep, mining and deposits in the team's cities, and includes only cells on which the
    unit survives. It avoids opponent city tiles and ignores other units.
    """

    def __init__(
        self,
        game: Game,
        team: int,
        delays: ArrayLike | None = None,
        detour: float = 0,
        max_steps: ArrayLike | None = None,
        tolls: ArrayLike | None = None,
        toll_turns: float = 0,
        *,
        safe_harvest_turns: int = 4,
        safe_harvest_fuel: int = 80,
        tie_break_weight: float = 100,
    ) -> None:
        """`delays`, by cell, are the expected extra turns to enter it, at most 100.

        `detour`, from 0 to 1, is the cost in turns of each resource deposited in a city en route.
        `max_steps`, by unit, limits the search radius.
        `tolls`, by cell, are a penalty per unit of wood mined there.
        `toll_turns` is the cost in turns of one unit of that penalty.
        A cell is safe if it yields `safe_harvest_fuel` within `safe_harvest_turns`.
        Routes of equal cost are ranked by cargo minus `tie_break_weight` times the penalty.
        """

    def stops(self, wanted: NDArray[np.bool_]) -> Stops:
        """Returns a row for each unit and each reachable cell in the mask `wanted`."""

    def path(self, unit: int, cell: int) -> list[int]:
        """Returns the cells from the unit's position to `cell`, or [] if it is unreachable."""

    def headings(self, targets: NDArray[np.int64]) -> Headings:
        """Returns the first moves towards `targets`, which has one cell per unit."""

    def turns_to(self, cells: NDArray[np.int64]) -> NDArray[np.float32]:
        """Returns the columns of `turns` for `cells`."""

    @property
    def turns(self) -> NDArray[np.float32]:
        """By [unit, cell]: turns until it is on the cell with no cooldown, or infinity."""

    @property
    def load(self) -> NDArray[np.float32]:
        """By [unit, cell]: as in `Stops`."""

    @property
    def to_haven(self) -> NDArray[np.float32]:
        """By cell: steps to a safe cell, or to a city with fuel for the next night."""

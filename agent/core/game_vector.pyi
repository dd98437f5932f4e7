"""The games of `lamplighter.env.VectorEnv`, which validates the arguments and owns the threads."""

from collections.abc import Callable
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from .game import Game

FIRST_SEED: Final[int]  # map seeds are from FIRST_SEED up to twice that

# Operations
RESET: Final[int]
STEP: Final[int]  # resets the games that end, and those with outputs["truncated"] set
SAMPLE: Final[int]  # fills outputs["sampled_actions"]

class GameVector:
    def __init__(
        self,
        game_count: int,
        size: int,
        max_actors: int,
        random_symmetry: bool,
        prune_actions: bool,
        allocate: Callable[[tuple[int, ...], str], NDArray[Any]],
    ) -> None: ...
    @property
    def observations(self) -> dict[str, NDArray[Any]]: ...
    @property
    def outputs(self) -> dict[str, NDArray[Any]]: ...
    def seed(self, states: NDArray[np.uint64]) -> None:
        """`states` is indexed by [game, (maps, sampled actions)]."""

    def prepare(self, operation: int, actions: NDArray[np.integer] | None = None) -> None: ...
    def run(self) -> None:
        """Applies the prepared operation to games until none is left. Threads may share it."""

    def get_game(self, index: int) -> Game: ...
    def get_action_log(self, index: int, previous: bool) -> tuple[int, int, bytes]:
        """Returns the seed, the turn count, and every actor's action in the order of play."""

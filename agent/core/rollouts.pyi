"""Steps one game per candidate action with the network's logits."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from .actions import JointAction
from .game import Game
from .views import ViewBatch

class RolloutBatch:
    """Each turn is `encode_views`, the network, `get_values` and `step`."""

    def __init__(
        self,
        game: Game,
        team: int,
        actions: Iterable[JointAction],
        reply: JointAction,
        *,
        symmetry: int,
        opponent_radius: int,
        stay_penalty: float,
        temperature: float,
        seed: int,
    ) -> None:
        """Plays each of `actions` for `team` against `reply`, on a copy of `game`.

        Equal games share their views. Others share the opponent's while they agree within
        `opponent_radius` of its units that can act.
        `temperature` and `seed` are those of `select_joint_action`.
        """

    def encode_views(self, *, has_policy: bool) -> ViewBatch | None:
        """Returns None if every game is over. Without `has_policy`, the views have no actors."""

    def get_values(self, view_values: NDArray[np.float32] | None) -> NDArray[np.float32]:
        """From the network's values by view to `team`'s by [game, (value, win logit)].

        A won game has 1 and infinity, a lost one their negatives, and a drawn one zeros.
        """

    def step(self, logits: NDArray[np.float32]) -> None:
        """Plays one turn of each unfinished game, with the network's logits for both teams."""

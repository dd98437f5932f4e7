"""Selects a joint action from logits."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .actions import JointAction
from .game import Game

_Logits = tuple[NDArray[np.floating[Any]], NDArray[np.floating[Any]]]

def select_joint_action(
    game: Game, team: int, logits: _Logits, *, temperature: float = 0, seed: int = 0
) -> JointAction:
    """Returns the legal, collision-free joint action with the highest sum of logits.

    `logits` holds the units' and the actionable tiles', by [actor, action]. -inf excludes an
    action, but an actor without any other stays or waits. A positive `temperature` samples the
    units' actions, with Gumbel noise that depends only on `seed`, the turn and the unit's id.
    """

def sum_logits(logits: _Logits, action: JointAction, min_logit: float) -> float:
    """Returns the sum of each actor's logit for `action`, each at least `min_logit`."""

"""Rewards, as functions of arrays indexed by [team, game]."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core.game import Game
from ..core.observations import Statistics, get_statistics
from ..scoring import compute_result

RESULT_WEIGHT = 0.5
UNIT_WEIGHT = 0.25  # relative to a city tile
TILE_PSEUDO_COUNT = 4  # keeps a lead of one tile in the opening from counting as decisive


class Transition(NamedTuple):
    """One turn of each game. `current` is the state before any reset."""

    previous: Statistics
    current: Statistics
    result: NDArray[np.float32]  # by [team, game]: 1 for a win, -1 for a loss, else 0
    terminated: NDArray[np.bool_]  # by game


type RewardFunction = Callable[[Transition], ArrayLike]


def compute_result_reward(transition: Transition) -> NDArray[np.float32]:
    return transition.result


def compute_share_reward(transition: Transition, discount: float = 0.997) -> NDArray[np.float32]:
    """The lead in tiles and units on each turn, and the lead in tiles and the result at the end.

    It is zero-sum, and its discounted return is between -1.5 and 1.5. Unlike the result alone, it
    has a gradient in games that are already won or lost.
    """
    _, current, result, terminated = transition
    holdings = current.tile_count + np.where(terminated, 0, UNIT_WEIGHT) * current.unit_count
    share = (holdings - holdings[::-1]) / (holdings.sum(0) + TILE_PSEUDO_COUNT)
    rewards = np.where(terminated, share + RESULT_WEIGHT * result, (1 - discount) * share)
    return np.asarray(rewards, np.float32)


def compute_rewards(function: RewardFunction, transition: Transition) -> NDArray[np.float32]:
    """Calls a user's `function`, and validates the shape of its result."""
    rewards = np.asarray(function(transition), np.float32)
    if rewards.shape != transition.result.shape:
        raise ValueError(
            f"reward_function must return the shape {transition.result.shape}, "
            f"by [team, game], not {rewards.shape}"
        )
    return rewards


def get_transitions(states: Sequence[Game]) -> Transition:
    """The turns between successive `states` of one game, indexed by [team, turn]."""
    statistics = get_statistics(states)
    winners = [game.winner for game in states[1:]]
    result = [[compute_result(winner, team) for winner in winners] for team in (0, 1)]
    return Transition(
        Statistics(*(array[:, :-1] for array in statistics)),
        Statistics(*(array[:, 1:] for array in statistics)),
        np.array(result, np.float32),
        np.array([game.over for game in states[1:]], bool),
    )

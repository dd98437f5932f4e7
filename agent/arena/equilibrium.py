"""Solves for the mixed strategy over openings that maximizes the worst-case score."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linprog

from ..policy.config.settings import OPENINGS
from ..policy.strategy import Strategy
from .bot_spec import BotSpec
from .fault_filter import FaultFilter
from .match_runner import ProgressCallback

Scores = NDArray[np.float64]


class PayoffMatrix(NamedTuple):
    """The openings' scores on one map size, against each other and then against other bots."""

    size: int
    opponent_names: list[str]
    scores: Scores  # by [opening, opponent]
    weights: Scores  # the maximin mixed strategy, by opening

    @property
    def mixed_strategy_scores(self) -> Scores:
        return np.asarray(self.weights @ self.scores)


def measure_payoff_matrix(
    arena: FaultFilter,
    strategy: Strategy,
    opponents: Sequence[BotSpec],
    size: int,
    game_count: int,
    seed: int,
    on_progress: ProgressCallback | None = None,
) -> PayoffMatrix:
    """Each pair of openings plays one match, since their scores sum to 1."""
    opening_count = len(OPENINGS)
    pure_strategies = [
        apply_opening_weights(strategy, size, weights) for weights in np.eye(opening_count)
    ]
    bots = [
        *(replace(bot, name=name) for bot, name in zip(pure_strategies, OPENINGS, strict=True)),
        *opponents,
    ]
    index_pairs = [
        *combinations(range(opening_count), 2),
        *product(range(opening_count), range(opening_count, len(bots))),
    ]
    pairings = [(bots[row], bots[column]) for row, column in index_pairs]
    matches = arena.run_matches(pairings, game_count, seed=seed, size=size, on_progress=on_progress)
    scores = np.full((len(bots), len(bots)), 0.5)
    for (row, column), match in zip(index_pairs, matches, strict=True):
        scores[row, column], scores[column, row] = match.score, 1 - match.score
    return PayoffMatrix(
        size,
        [bot.name for bot in bots],
        scores[:opening_count],
        solve_maximin(scores[:opening_count]),
    )


def solve_maximin(scores: Scores) -> Scores:
    """The row weights that maximize the minimum score over the columns."""
    # The standard linear program for a zero-sum game. Adding 1 makes every payoff positive.
    row_count, column_count = scores.shape
    weights = np.asarray(linprog(np.ones(row_count), -(1 + scores.T), -np.ones(column_count)).x)
    return np.asarray(weights / weights.sum())


def apply_opening_weights(strategy: Strategy, size: int, weights: Scores) -> Strategy:
    rounded = dict(zip(OPENINGS, np.abs(weights).round(3).tolist(), strict=True))
    return strategy.changed({f"{name}.weight_{size}": weight for name, weight in rounded.items()})

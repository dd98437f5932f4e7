"""Predicts the opponent's unit actions: the network's policy, calibrated on observed actions.

Predictions are binned by action type, by probability, and by whether they repeat the unit's
previous action. Each bin is scaled by the ratio of its observed count to its expected count.
"""

from typing import NamedTuple

import numpy as np

from ...core import constants as c
from ...core.game import Game
from ..arrays import Floats, Ints, get_destinations
from ..nn.evaluator import log_softmax

# A transfer, a pillage and a blocked move cannot be inferred reliably, so they count as staying.
OBSERVABLE_ACTION_COUNT = c.BUILD + 1
OBSERVED_ACTIONS = np.where(np.arange(c.UNIT_ACTIONS) <= c.BUILD, np.arange(c.UNIT_ACTIONS), c.STAY)
ACTION_TYPES = np.array([0, 1, 1, 1, 1, 2])  # by observable action: stay, move, build
PROBABILITY_EDGES = np.array([0.003, 0.03, 0.2, 0.6, 0.95])
BIN_COUNT = 3 * (len(PROBABILITY_EDGES) + 1) * 2
MIN_PROBABILITY = 0.001  # the network assigns almost 0 to actions that it never takes itself
PRIOR_COUNT = 1.0  # each bin's initial observed and expected count


class _Prediction(NamedTuple):
    """The uncalibrated prediction for the units that could act."""

    game: Game
    units: Ints
    probabilities: Floats  # by [unit, observable action]
    bins: Ints


class OpponentModel:
    """`log_probs` is the network's policy for `team`, by [unit, action]."""

    def __init__(self, team: int, calibrates: bool = True) -> None:
        self._team, self._calibrates = team, calibrates
        self._observed_counts, self._expected_counts = np.full((2, BIN_COUNT), PRIOR_COUNT)
        self._previous_actions: dict[int, int] = {}  # by unit id
        self._prediction: _Prediction | None = None

    def observe(self, game: Game, log_probs: Floats) -> None:
        """Updates the calibration, if the last call was for the previous turn."""
        if not self._calibrates:
            return
        if self._prediction and self._prediction.game.turn == game.turn - 1:
            self._update_counts(self._prediction, game)
        probabilities, bins = self._assign_bins(game, apply_probability_floor(log_probs))
        ready = np.flatnonzero(game.units(self._team)["cooldown"] < 1)
        self._prediction = _Prediction(game.copy(), ready, probabilities[ready], bins[ready])

    def predict_actions(self, game: Game, log_probs: Floats) -> Floats:
        """The calibrated log-probabilities. Does not change the model."""
        if not self._calibrates:
            return log_probs
        logits = apply_probability_floor(log_probs)
        _, bins = self._assign_bins(game, logits)
        corrections = np.log(self._observed_counts / self._expected_counts)
        return log_softmax(logits + corrections[bins[:, OBSERVED_ACTIONS]])

    def _assign_bins(self, game: Game, logits: Floats) -> tuple[Floats, Ints]:
        """By [unit, observable action]: the probability and its calibration bin."""
        probabilities = compute_observable_probabilities(log_softmax(logits))
        unit_ids = game.units(self._team)["id"].tolist()
        previous = np.array([self._previous_actions.get(i, c.NONE) for i in unit_ids], int)
        bins = 3 * np.searchsorted(PROBABILITY_EDGES, probabilities) + ACTION_TYPES
        return probabilities, 2 * bins + (previous[:, None] == np.arange(OBSERVABLE_ACTION_COUNT))

    def _update_counts(self, prediction: _Prediction, game: Game) -> None:
        actions = infer_actions(prediction.game, game, self._team)[prediction.units]
        is_known = actions != c.NONE
        bins, actions = prediction.bins[is_known], actions[is_known]
        probabilities = prediction.probabilities[is_known]
        observed_bins = bins[np.arange(len(actions)), actions]
        self._expected_counts += np.bincount(bins.ravel(), probabilities.ravel(), BIN_COUNT)
        self._observed_counts += np.bincount(observed_bins, minlength=BIN_COUNT)
        unit_ids = prediction.game.units(self._team)["id"][prediction.units[is_known]]
        self._previous_actions.update(zip(unit_ids.tolist(), actions.tolist(), strict=True))


def apply_probability_floor(log_probs: Floats) -> Floats:
    """Raises each legal action's probability to at least MIN_PROBABILITY, without normalizing."""
    return np.where(np.isfinite(log_probs), log_probs.clip(np.log(MIN_PROBABILITY)), -np.inf)


def compute_observable_probabilities(log_probs: Floats) -> Floats:
    """From log-probabilities by [unit, action] to probabilities by [unit, observable action]."""
    one_hot = OBSERVED_ACTIONS[:, None] == np.arange(OBSERVABLE_ACTION_COUNT)
    return np.asarray(np.exp(log_probs) @ one_hot)


def infer_actions(before: Game, after: Game, team: int) -> Ints:
    """By unit of `before`: its observable action in one turn, or -1 if it no longer exists."""
    units, next_units = before.units(team), after.units(team)
    next_cells = np.full(len(units), c.NONE)
    survivors = next_units[np.isin(next_units["id"], units["id"])]
    next_cells[np.isin(units["id"], next_units["id"])] = survivors["cell"]
    moves = (get_destinations(before.size)[units["cell"]] == next_cells[:, None]).argmax(axis=1)
    is_new_tile = (before.cells["owner"] != team) & (after.cells["owner"] == team)
    has_built = (moves == c.STAY) & is_new_tile.ravel()[units["cell"]]
    return np.asarray(np.where(next_cells == c.NONE, c.NONE, np.where(has_built, c.BUILD, moves)))


def compute_collision_probabilities(game: Game, team: int, opponent_log_probs: Floats) -> Floats:
    """By [unit of `team`, direction]: the probability that an opponent unit ends the turn there."""
    destinations = get_destinations(game.size)
    probabilities = compute_observable_probabilities(opponent_log_probs)
    probabilities[:, c.STAY] += probabilities[:, c.BUILD]
    vacancy = np.ones(game.size**2)
    opponent_destinations = destinations[game.units(1 - team)["cell"]]
    np.multiply.at(vacancy, opponent_destinations, 1 - probabilities[:, : c.BUILD])
    return 1 - vacancy[destinations[game.units(team)["cell"], c.FIRST_MOVE :]]

"""Evaluates positions with the network."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ...core.game import Game
from ...core.views import ViewBatch, decode_logits, encode_views
from ..arrays import Floats
from .calibration import Calibration
from .model import load_model


class EvaluationRequest(NamedTuple):
    """A position from one team's perspective, under one of the board's symmetries."""

    game: Game
    team: int
    symmetry: int = 0


class Evaluation(NamedTuple):
    unit_log_probs: Floats  # by [unit of `Game.units`, action]
    tile_logits: Floats  # by [tile of `get_actionable_tiles`, action]
    win_logit: float
    utility: float  # from about -1 to 1


class Evaluator(Protocol):
    """The search's interface to the network. Subclass it and implement `evaluate_views`."""

    calibration: Calibration = Calibration()

    def evaluate_views(self, views: ViewBatch) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Returns the logits [actor, action] and the values [view, (value, win logit)]."""

    def evaluate(self, requests: Sequence[EvaluationRequest]) -> list[Evaluation]:
        """All `requests` must have the same map size."""
        views = encode_views(requests)
        logits, values = self.evaluate_views(views)
        offsets, win_logits = views.actor_offsets.tolist(), values[:, 1].tolist()
        evaluations = []
        for view, utility in enumerate(compute_utilities(values).tolist()):
            units, tiles = decode_logits(*requests[view], logits[offsets[view] : offsets[view + 1]])
            evaluations.append(Evaluation(log_softmax(units), tiles, win_logits[view], utility))
        return evaluations

    def compute_win_probability(self, own: Evaluation, opponent: Evaluation) -> float:
        """Combines both perspectives, so that the two teams' probabilities sum to 1."""
        return self.calibration.compute_probability((own.win_logit - opponent.win_logit) / 2)


class NetworkEvaluator(Evaluator):
    def __init__(self, weights: bytes) -> None:
        self._model = load_model(weights)
        self.calibration = self._model.calibration

    def evaluate_views(self, views: ViewBatch) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        return self._model.forward(*views)


def average_evaluations(evaluations: Sequence[Evaluation]) -> Evaluation:
    """The mean of several evaluations of the same position."""
    if len(evaluations) == 1:
        return evaluations[0]
    units, tiles, win_logit, utility = (
        sum(field[1:], field[0]) / len(field) for field in zip(*evaluations, strict=True)
    )
    return Evaluation(log_softmax(units), tiles, win_logit, utility)


# These two compute in float64, where the differences between processors are too small to matter.


def compute_utilities(values: Floats) -> Floats:
    """From [..., (value, win logit)] to the mean of the value and the expected result."""
    return np.asarray((values[..., 0] + np.tanh(values[..., 1] / 2, dtype=np.float64)) / 2)


def log_softmax(logits: Floats) -> Floats:
    return np.asarray(logits - np.logaddexp.reduce(logits, 1, np.float64, keepdims=True))

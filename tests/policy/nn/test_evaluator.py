import numpy as np
import pytest

from lamplighter import Game
from lamplighter.policy.nn.evaluator import EvaluationRequest, NetworkEvaluator
from lamplighter.policy.strategy import load_strategy


@pytest.mark.parametrize(
    ("research", "unit_lines", "expected"),
    [
        (0, [], [True, True, True, False]),
        (200, [], [True, False, True, False]),
        (0, ["u 0 0 u_1 1 1 0 0 0 0"], [True, True, False, False]),
    ],
)
def test_tile_logits_are_masked_as_in_training(research, unit_lines, expected):
    """The actions are wait, research, worker and cart."""
    lines = [f"rp 0 {research}", *unit_lines, "c 0 c_1 0 23", "ct 0 c_1 1 1 0"]
    request = EvaluationRequest(Game.from_observation(lines, 12, 5), team=0, symmetry=0)
    (evaluation,) = NetworkEvaluator(load_strategy("lamplighter").weights).evaluate([request])
    assert np.isfinite(evaluation.tile_logits).tolist() == [expected]

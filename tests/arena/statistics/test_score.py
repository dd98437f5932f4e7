import math

import pytest

from lamplighter.arena.statistics.elo import elo_to_score, score_to_elo
from lamplighter.arena.statistics.score import ScoreStatistics
from tests.arena.statistics.simulations import (
    CORRELATION_MODELS,
    measure_score_coverage,
)


def test_elo_and_score():
    assert score_to_elo(0.75) == pytest.approx(190.85, abs=0.01)
    assert elo_to_score(score_to_elo(0.3)) == pytest.approx(0.3)
    assert (score_to_elo(0), score_to_elo(0.5), score_to_elo(1)) == (-math.inf, 0, math.inf)


def test_wins_and_losses_get_the_agresti_coull_interval():
    assert ScoreStatistics(100, 81, 81).interval == pytest.approx((0.7214, 0.8757), abs=1e-4)
    assert ScoreStatistics(10, 10, 10).interval == pytest.approx((0.6791, 1), abs=1e-4)


@pytest.mark.parametrize("model", CORRELATION_MODELS)
@pytest.mark.parametrize("seeds", [5, 50])
def test_interval_coverage(model, seeds):
    assert measure_score_coverage(model, seeds, run_count=2000) >= 0.94

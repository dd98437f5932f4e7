import pytest

from lamplighter.arena.statistics.elo import elo_to_score
from lamplighter.arena.statistics.ratings import compute_ratings
from tests.arena.statistics.simulations import (
    measure_rating_coverage,
)


def test_rating_interval_coverage():
    assert (
        measure_rating_coverage("both games alike", bot_count=5, seed_count=10, run_count=300)
        >= 0.945
    )


def test_ratings_recover_exact_scores_and_stay_finite_for_a_sweep():
    elos = 100, 20, -120
    exact = {(i, j): [elo_to_score(elos[i] - elos[j])] * 5000 for i, j in ((0, 1), (0, 2), (1, 2))}
    assert [rating.elo for rating in compute_ratings(3, exact)] == pytest.approx(elos, abs=0.5)
    winner, loser = compute_ratings(2, {(0, 1): [1.0] * 10})
    assert 0 < winner.elo - winner.half_width < winner.elo == pytest.approx(-loser.elo)

"""Simulated matches with known true scores, for measuring the statistics' error rates."""

from itertools import combinations

import numpy as np

from lamplighter.arena.statistics.elo import elo_to_score
from lamplighter.arena.statistics.ratings import compute_ratings
from lamplighter.arena.statistics.score import ScoreStatistics
from lamplighter.arena.statistics.sprt import Sprt

# The probability that both games of a seed are won by the same bot, and by the same team index.
CORRELATION_MODELS = {
    "independent games": (0.0, 0.0),
    "both games alike": (1.0, 0.0),
    "the seat often decides": (0.0, 0.7),
}


def sample_scores(rng: np.random.Generator, score: float, model: str, count: int) -> np.ndarray:
    same_winner_rate, same_team_rate = CORRELATION_MODELS[model]
    split_rate = same_team_rate * 2 * min(score, 1 - score)
    wins = rng.random((2, count)) < (score - split_rate / 2) / (1 - split_rate)
    samples = np.where(rng.random(count) < same_winner_rate, wins[0], wins.mean(axis=0))
    return np.where(rng.random(count) < split_rate, 0.5, samples)


def measure_score_coverage(model: str, seed_count: int, run_count: int) -> float:
    """The coverage probability of the interval, over true scores from 2% to 98%."""
    rng, covered_count = np.random.default_rng(1), 0
    for score in np.linspace(0.02, 0.98, run_count):
        samples = sample_scores(rng, score, model, seed_count)
        low, high = ScoreStatistics(seed_count, samples.sum(), samples @ samples).interval
        covered_count += low <= score <= high
    return covered_count / run_count


def measure_acceptance_rate(
    model: str, sprt: Sprt, elo: float, run_count: int
) -> tuple[float, float]:
    """The SPRT's acceptance rate for a bot that gains `elo`, and its mean game count."""
    rng, accepted, games = np.random.default_rng(2), 0, 0
    # Vectorized over the undecided runs.
    statistics = ScoreStatistics(0, np.zeros(run_count), np.zeros(run_count))
    while undecided := len(statistics.total):
        statistics.add(sample_scores(rng, elo_to_score(elo), model, undecided))
        llr, (lower, upper) = sprt.compute_llr(statistics), sprt.bounds
        accepted += np.sum(llr >= upper)
        games += 2 * undecided
        is_undecided = (lower < llr) & (llr < upper)
        statistics = ScoreStatistics(
            statistics.count,
            statistics.total[is_undecided],
            statistics.sum_of_squares[is_undecided],
        )
    return accepted / run_count, games / run_count


def measure_rating_coverage(model: str, bot_count: int, seed_count: int, run_count: int) -> float:
    rng, covered_count = np.random.default_rng(3), 0
    for elos in rng.normal(0, 150, (run_count, bot_count)):
        samples = {
            (i, j): sample_scores(rng, elo_to_score(elos[i] - elos[j]), model, seed_count)
            for i, j in combinations(range(bot_count), 2)
        }
        ratings = zip(compute_ratings(bot_count, samples), elos - elos.mean(), strict=True)
        covered_count += sum(
            abs(rating.elo - true_elo) <= rating.half_width for rating, true_elo in ratings
        )
    return covered_count / (run_count * bot_count)

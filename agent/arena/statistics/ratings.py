"""Elo ratings for a round robin: a Bradley–Terry fit with robust confidence intervals."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from .score import PSEUDO_COUNT

ELO_PER_LOGIT = 400 / math.log(10)


class Rating(NamedTuple):
    elo: float  # relative to the mean of all bots
    half_width: float  # of the 95% confidence interval


def compute_ratings(
    bot_count: int, samples: Mapping[tuple[int, int], Sequence[float]]
) -> list[Rating]:
    """`samples[i, j]` holds bot i's scores against bot j, by seed. All pairings share seeds."""
    design = np.zeros((len(samples), bot_count))
    for row, pairing in enumerate(samples):
        design[row, pairing] = 1, -1
    scores = np.array(list(samples.values()))  # by [pairing, seed]
    seed_count = scores.shape[1]
    # Each bot gets the pseudo-count of one match in total, which keeps the ratings finite.
    pseudo_count = PSEUDO_COUNT / (bot_count - 1)
    sample_count = seed_count + 2 * pseudo_count
    observed = (scores.sum(axis=1) + pseudo_count) / sample_count

    strengths = np.zeros(bot_count)
    for _ in range(100):  # Newton's method
        expected = 1 / (1 + np.exp(-design @ strengths))
        inverse_hessian = np.linalg.pinv(
            design.T * (expected * (1 - expected)) @ design, hermitian=True
        )
        step = inverse_hessian @ design.T @ (observed - expected)
        strengths += step / max(np.abs(step).max(), 1)
        if np.abs(step).max() < 1e-9:
            break

    # A sandwich estimator clustered by seed, since a map correlates all of a bot's pairings.
    residuals = design.T @ (scores - observed[:, None])
    prior_covariance = design.T * (pseudo_count * (observed**2 + (1 - observed) ** 2)) @ design
    covariance = residuals @ residuals.T * seed_count / max(seed_count - 1, 1) + prior_covariance
    standard_errors = (
        np.sqrt(np.diag(inverse_hessian @ covariance @ inverse_hessian)) / sample_count
    )
    half_widths = stdtrit(seed_count + 2 * PSEUDO_COUNT - 1, 0.975) * standard_errors
    return [
        Rating(float(ELO_PER_LOGIT * strength), float(ELO_PER_LOGIT * half_width))
        for strength, half_width in zip(strengths, half_widths, strict=True)
    ]

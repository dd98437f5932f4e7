"""Converts between an expected score and an Elo difference."""

import math


def score_to_elo(score: float) -> float:
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))


def elo_to_score(elo: float) -> float:
    return 1 / (1 + math.pow(10, -elo / 400))

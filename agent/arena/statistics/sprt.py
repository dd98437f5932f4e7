"""The sequential probability ratio test (SPRT)."""

import math
from dataclasses import dataclass
from typing import Literal

from ...errors import InputError
from .elo import elo_to_score
from .score import ScoreStatistics

Decision = Literal["accepted", "rejected"]


@dataclass(frozen=True)
class Sprt:
    """Wald's sequential probability ratio test of an Elo gain of `elo1` against `elo0`.

    It accepts a bot at `elo0` with probability `alpha`, and rejects one at `elo1` with `beta`.
    """

    elo0: float = 0.0
    elo1: float = 30.0
    alpha: float = 0.05
    beta: float = 0.05

    def __post_init__(self) -> None:
        if not -2000 <= self.elo0 < self.elo1 <= 2000:
            raise InputError(
                "elo0 must be below elo1, and both within 2000 of zero, "
                f"not {self.elo0:g} and {self.elo1:g}"
            )
        if not (0 < self.alpha < 0.5 and 0 < self.beta < 0.5):
            raise InputError(
                f"alpha and beta must be between 0 and 0.5, not {self.alpha} and {self.beta}"
            )

    @property
    def bounds(self) -> tuple[float, float]:
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    def compute_llr(self, statistics: ScoreStatistics) -> float:
        """The log-likelihood ratio, to first order, for normal samples of unknown variance."""
        low, high = elo_to_score(self.elo0), elo_to_score(self.elo1)
        offset = statistics.score - (low + high) / 2
        _, variance = statistics.compute_moments()
        return statistics.count * (high - low) * offset / (variance + offset**2)

    def get_decision(self, statistics: ScoreStatistics) -> Decision | None:
        llr, (lower, upper) = self.compute_llr(statistics), self.bounds
        return "accepted" if llr >= upper else "rejected" if llr <= lower else None

"""The mean score of a match and its confidence interval.

A sample is the mean of one seed's two games, since those are strongly correlated.
"""

import math
from dataclasses import dataclass

Z_95 = 1.959964  # the standard normal quantile for a two-sided 95% interval

# The Agresti–Coull correction adds this many wins and as many losses, which keeps the interval
# wide for few or one-sided samples.
PSEUDO_COUNT = Z_95**2 / 2


@dataclass
class ScoreStatistics:
    """Sufficient statistics of samples between 0 and 1."""

    count: int = 0
    total: float = 0.0
    sum_of_squares: float = 0.0

    def add(self, sample: float) -> None:
        self.count += 1
        self.total += sample
        self.sum_of_squares += sample**2

    @property
    def score(self) -> float:
        return self.total / self.count if self.count else 0.5

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% confidence interval of the score."""
        mean, variance = self.compute_moments()
        half_width = Z_95 * math.sqrt(variance / (self.count + 2 * PSEUDO_COUNT))
        return max(mean - half_width, 0.0), min(mean + half_width, 1.0)

    def compute_moments(self) -> tuple[float, float]:
        """The mean and the variance of the samples, including the pseudo-counts."""
        count = self.count + 2 * PSEUDO_COUNT
        mean = (self.total + PSEUDO_COUNT) / count
        return mean, (self.sum_of_squares + PSEUDO_COUNT) / count - mean**2

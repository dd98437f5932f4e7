"""Scales a search down to its deadline, so that it ends with fewer rollouts instead of none."""

from dataclasses import dataclass

from .budget import MIN_EVALUATIONS


@dataclass
class SearchPacer:
    """Measures this machine's search speed over one game. Work is in network evaluations."""

    work: float = 0.0
    seconds: float = 0.0

    def limit_budget(self, budget: float, available_seconds: float) -> float:
        """`budget` itself, unless it would take longer than `available_seconds`."""
        if available_seconds <= 0:
            return 0
        if not self.seconds:
            return budget
        # The lower bound keeps measurements coming after a stall has spoilt the estimate.
        return min(budget, max(available_seconds * self.work / self.seconds, MIN_EVALUATIONS))

    def record_search(self, work: float, seconds: float) -> None:
        if work:
            self.work += work
            self.seconds += seconds

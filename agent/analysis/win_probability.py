"""The win probability that a turn's explanations imply."""

from ..explanation import Explanation
from ..replay.model import Pair


def compute_win_probability(explanations: Pair[Explanation | None]) -> float | None:
    """Returns team 0's probability: the mean of the teams' estimates, or None without any."""
    estimates = [
        abs(team - explanation["win_chance"])
        for team, explanation in enumerate(explanations)
        if explanation and "win_chance" in explanation
    ]
    return sum(estimates) / len(estimates) if estimates else None

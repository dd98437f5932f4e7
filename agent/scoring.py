"""A game's result as a number."""


def compute_score(winner: int | None, team: int) -> float:
    """1 for a win of `team`, 0 for a loss and 0.5 for a draw."""
    return 0.5 if winner is None else float(winner == team)


def compute_result(winner: int | None, team: int) -> float:
    """1 for a win of `team`, -1 for a loss and 0 for a draw."""
    return 2 * compute_score(winner, team) - 1

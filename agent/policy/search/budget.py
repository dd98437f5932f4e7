"""How many network evaluations a turn may use."""

from math import cosh

from ...core.game import Game
from ...core.phase import is_last_cycle
from ..config.settings import Lookahead

# By map size, at `think = 1`, in the opening of an even game. Each takes about the same time.
DEFAULT_BUDGETS = {12: 160, 16: 96, 24: 48, 32: 28}
SYMMETRY_CELLS_PER_TURN = 2000  # likewise, on any turn
MIN_EVALUATIONS = 14  # a smaller budget is rounded to this or to 0
MIDGAME_FRACTION = 0.3  # a search gains about this fraction of what it does in the opening


def compute_evaluation_budget(game: Game, win_logit: float, settings: Lookahead) -> float:
    """Highest in an even game, in the opening and in the last cycle."""
    is_midgame = game.turn >= settings.opening_turns and not is_last_cycle(game.turn)
    budget = settings.think * DEFAULT_BUDGETS[game.size]
    budget *= _compute_outcome_uncertainty(win_logit) * (MIDGAME_FRACTION if is_midgame else 1)
    return max(budget, MIN_EVALUATIONS) if budget >= MIN_EVALUATIONS / 2 else 0


def compute_symmetry_cell_budget(win_logit: float, settings: Lookahead) -> float:
    """Extra cells for the root's symmetry ensemble, which reduces the variance of its logits."""
    return settings.think * SYMMETRY_CELLS_PER_TURN * _compute_outcome_uncertainty(win_logit)


def _compute_outcome_uncertainty(win_logit: float) -> float:
    """4p(1 - p), where p is the win probability."""
    return cosh(min(abs(win_logit), 50) / 2) ** -2

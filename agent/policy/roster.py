"""The factory that creates a strategy's bot."""

from .baseline import Baseline
from .bot import Bot
from .hybrid_bot import HybridBot
from .idle import Idle
from .planner.controllers import BUILT_IN_CONTROLLERS
from .planner_bot import PlannerBot
from .strategy import Strategy


def make_bot(strategy: Strategy, team: int, seed: int, *, explain: bool = False) -> Bot:
    """A bot for `team` in one game. Its play is a function of its observations and `seed`.

    `explain` keeps the opponent model calibrated for `Bot.explain`, even if play does not use it.
    """
    if strategy.base == "idle":
        return Idle(team)
    if strategy.base == "baseline":
        return Baseline(team)
    user_controllers = [source.create_controller() for source in strategy.controllers]
    controllers = [*BUILT_IN_CONTROLLERS, *user_controllers]
    if strategy.weights is None:
        return PlannerBot(team, strategy.settings, controllers, seed)
    return HybridBot(team, strategy.settings, controllers, seed, strategy.weights, explain)

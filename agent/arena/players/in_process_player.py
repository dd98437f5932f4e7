"""The player for built-in bots and strategy files."""

from time import monotonic

from ...core.game import Game
from ...errors import InputError
from ...explanation import Explanation
from ...policy.bot import compute_deadline
from ...policy.strategy import Strategy
from ..time_control import Clock
from .player import Player
lazy from ...policy.roster import make_bot


class InProcessPlayer(Player):
    """Runs a strategy in this process. Its exceptions are our bugs, so they propagate."""

    def __init__(
        self, strategy: Strategy, team: int, seed: int, clock: Clock, explain: bool
    ) -> None:
        super().__init__(clock)
        try:
            self.bot = make_bot(strategy, team, seed, explain=explain)
        except InputError as error:  # the weights, which loading a strategy does not decode
            # `input_files` ends with the weights, if the strategy has its own, and the controllers.
            files = strategy.input_files[: len(strategy.input_files) - len(strategy.controllers)]
            raise InputError(f"{files[-1] if files else strategy.name}: {error}") from None

    def _compute_commands(self, game: Game, timeout: float) -> list[str]:
        return self.bot.act(game, compute_deadline(monotonic(), self.clock.turn))

    def explain(self) -> Explanation | None:
        return self.bot.explain()

"""The bot that sends no commands."""

from math import inf

from ..core.actions import JointAction, create_idle_action
from ..core.game import Game


class Idle:
    def __init__(self, team: int = 0) -> None:
        self._team = team
        self._last_action: JointAction | None = None

    @property
    def last_action(self) -> JointAction | None:
        return self._last_action

    def act(self, game: Game, deadline: float = inf) -> list[str]:
        self.commit(game, create_idle_action(game, self._team))
        return []

    def commit(self, game: Game, action: JointAction) -> None:
        self._last_action = action

    def explain(self) -> None:
        return None

"""The interface of the built-in bots."""

from math import inf
from typing import Protocol

from ..core.actions import JointAction
from ..core.game import Game
from ..explanation import Explanation

SEARCH_TIME_FRACTION = 0.75  # of the turn's time limit; the rest is a margin for a loaded machine


class Bot(Protocol):
    """Plays one team in one game. It may keep state between turns, and may start at any turn."""

    @property
    def last_action(self) -> JointAction | None:
        """The action of the last `commit`, or None before the first."""

    def act(self, game: Game, deadline: float = inf) -> list[str]:
        """Selects and commits an action, and returns its commands. Does not modify `game`.

        The search stops at `deadline`, a value of `time.monotonic`.
        """

    def commit(self, game: Game, action: JointAction) -> None:
        """Records `action` as the one sent on this turn.

        If other commands are sent than those of `act`, call it again before `game` steps.
        """

    def explain(self) -> Explanation | None:
        """Explains the action that the last `act` selected. Does not change the bot's state."""


def compute_deadline(start: float, seconds: float) -> float:
    """The search deadline of a turn that began at `start` and has a limit of `seconds`."""
    return start + SEARCH_TIME_FRACTION * seconds

"""One bot in one game: the interface, and the enforcement of the time control."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from time import perf_counter

from ...core.game import Game
from ...explanation import Explanation
from ..time_control import Clock
from .errors import BotError

OutputCallback = Callable[[str], object]


class Player(ABC):
    source_directory = "."  # the bot's directory, as it appears in its log

    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self.remaining_overage = clock.overage
        self.total_seconds = 0.0  # spent in `act`
        self.max_turn_seconds = 0.0

    def act(self, game: Game) -> list[str]:
        """Returns this turn's commands. Raises BotError if the bot crashes or times out."""
        timeout = self.clock.turn + self.remaining_overage
        start = perf_counter()
        commands = self._compute_commands(game, timeout)
        elapsed = perf_counter() - start
        self.total_seconds += elapsed
        if elapsed > self.max_turn_seconds:
            self.max_turn_seconds = elapsed
        if commands is None or elapsed > timeout:
            raise BotError(f"timed out after {elapsed:.1f} s", "timeout")
        if elapsed > self.clock.turn:
            self.remaining_overage -= elapsed - self.clock.turn
        return commands

    @abstractmethod
    def _compute_commands(self, game: Game, timeout: float) -> list[str] | None:
        """Returns None on a timeout."""

    def replay_observation(self, game: Game) -> None:  # noqa: B027
        """Sends the observation of a turn of the replay prefix. Call it for each, in order."""

    def _act_untimed(self, game: Game) -> None:
        """Implements `replay_observation` for a bot that must see every turn."""
        try:
            self.act(game)
        except BotError as error:
            raise BotError(
                f"{error} while replaying turn {game.turn} of the recorded game"
            ) from None
        self.drain_log()
        self.remaining_overage = self.clock.overage
        self.total_seconds = self.max_turn_seconds = 0.0

    def set_output_callback(self, on_output: OutputCallback) -> None:  # noqa: B027
        """Sends what a bot in another process prints to `on_output`, as it arrives."""

    def explain(self) -> Explanation | None:
        return None

    def drain_log(self) -> str:
        return ""

    def close(self) -> None:  # noqa: B027
        pass

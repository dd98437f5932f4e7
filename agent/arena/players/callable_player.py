"""The player for Python callables."""

from contextlib import redirect_stderr, redirect_stdout
from io import StringIO

from ...core.game import Game
from ...hosts.kit import call_agent, create_observation
from ..time_control import Clock
from .callable_bot import CallableBotSpec
from .kaggle_fields import get_kaggle_fields
from .log_buffer import LogBuffer
from .player import Player
from .responses import parse_response


class CallablePlayer(Player):
    """Calls an agent in this process. Its exceptions propagate, with their tracebacks."""

    def __init__(self, bot: CallableBotSpec, team: int, clock: Clock) -> None:
        super().__init__(clock)
        self._name, self._agent, self._team = bot.name, bot.load_agent(), team
        self._is_on_worker = isinstance(bot.agent, bytes)
        self._log = LogBuffer()

    def _compute_commands(self, game: Game, timeout: float) -> list[str]:
        if self._is_on_worker:  # the prints of concurrent games would be unreadable
            with redirect_stdout(StringIO()) as output, redirect_stderr(output):
                commands = self._call_agent(game)
            self._log.append(output.getvalue().encode(errors="replace"))
        else:
            commands = self._call_agent(game)
        commands, stray_output = parse_response(",".join(commands), game, self._team)
        self._log.append(stray_output.encode(errors="replace"))
        return commands

    def _call_agent(self, game: Game) -> list[str]:
        fields = get_kaggle_fields(game, self._team, self.clock.turn, self.remaining_overage)
        observation = create_observation(self._team, game.turn, game.size, game.observation())
        try:
            return call_agent(self._agent, observation, fields)
        except Exception as error:
            error.add_note(
                f"{self._name} was team {self._team} on turn {game.turn}, "
                f"with seed={game.seed} and size={game.size}"
            )
            raise

    def replay_observation(self, game: Game) -> None:
        self._act_untimed(game)

    def drain_log(self) -> str:
        return self._log.drain()

"""The game loop."""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Self

from ..errors import InputError
from ..explanation import Explanation
from ..policy.strategy import Strategy
from ..replay.model import Fault, Pair, Replay
from .bot_spec import BotSpec, get_public_name
from .players.callable_bot import CallableBotSpec
from .players.error_logs import extract_exception, format_last_error
from .players.errors import BotError
from .players.external_bot import ExternalBotSpec
from .players.factory import create_player
from .players.player import Player
from .players.subprocess_player import SubprocessPlayer
from .suspension import SuspensionMonitor
from .time_control import KAGGLE_CLOCK, Clock

MAX_RESTARTS = 10  # per game, after suspensions

TurnOutputCallback = Callable[[int, int, str], object]  # team, turn, text

_NO_RESPONSE = (None, None)


def compute_bot_seeds(seed: int) -> Pair[int]:
    first_seed = 2 * seed % 2**52
    return first_seed, first_seed + 1


class GameRunner:
    """Runs a game between two bots, one turn at a time, from the end of `replay_prefix`.

    `replay` is valid between any two steps. Use it as a context manager, which stops the bots.
    `on_output` receives what external bots print after the prefix, as it arrives.
    With `use_threads`, two strategies with networks act concurrently: inference releases the GIL.
    """

    def __init__(
        self,
        bots: Pair[BotSpec],
        replay_prefix: Replay,
        bot_seed: int | None = None,
        clock: Clock = KAGGLE_CLOCK,
        explain: bool = False,
        shared_monitor: SuspensionMonitor | None = None,
        on_output: TurnOutputCallback | None = None,
        use_threads: bool = False,
    ) -> None:
        assert replay_prefix.seed is not None
        self._bots, self._clock, self._explain = bots, clock, explain
        self._on_output = on_output
        self._bot_seeds = compute_bot_seeds(replay_prefix.seed if bot_seed is None else bot_seed)
        names = get_public_name(bots[0]), get_public_name(bots[1])
        self.replay = replace(replay_prefix, teams=names, bots=names, bot_seeds=self._bot_seeds)
        self.players: list[Player] = []
        self._responses: dict[int, tuple[list[str], Explanation | None]] = {}
        self._prefix_length = len(replay_prefix.commands)
        self._restart_count = 0
        have_networks = all(isinstance(bot, Strategy) and bot.weights for bot in bots)
        self._executor = ThreadPoolExecutor(1) if use_threads and have_networks else None
        self._monitor = shared_monitor or SuspensionMonitor()
        self._owns_monitor = shared_monitor is None
        self._suspension_count = self._monitor.count_suspensions()
        try:
            self.rewind(self._prefix_length)
        except BaseException:
            self.close()
            raise

    @property
    def is_finished(self) -> bool:
        return self.game.over or bool(self.replay.faults)

    def request_commands(self, team: int) -> tuple[list[str], Explanation | None]:
        """Returns a bot's commands and explanation. Cached per turn, since bots are stateful."""
        if team not in self._responses:
            player = self.players[team]
            self._responses[team] = (
                player.act(self.game),
                player.explain() if self._explain else None,
            )
        return self._responses[team]

    def precompute_commands(self) -> None:
        """Requests the in-process bots' commands early. An external bot could block for long."""
        for team, player in enumerate(self.players):
            if not isinstance(player, SubprocessPlayer) and not self.is_finished:
                self.request_commands(team)

    def step(self, overrides: Mapping[int, list[str]] | None = None) -> None:
        """Plays one turn. For a team in `overrides`, those commands replace its bot's.

        A suspension invalidates the bots' clocks, so it restarts the game from the replay prefix.
        With `overrides`, which must not be lost, it restarts only this turn.
        """
        game, players = self.game, self.players
        commands: list[list[str]] = [[], []]
        errors: dict[int, BotError] = {}
        if overrides:  # no clock ran while waiting for the human player
            self._suspension_count = self._monitor.count_suspensions()
        executor = None if overrides else self._executor
        future = executor.submit(self.request_commands, 1) if executor else None
        for team in 0, 1:
            try:
                if overrides and team in overrides:
                    commands[team] = overrides[team]
                else:
                    response = future.result() if team and future else self.request_commands(team)
                    commands[team] = response[0]
            except BotError as error:
                errors[team] = error
        if self._needs_restart():
            self.rewind(game.turn if overrides else self._prefix_length)
            self.step(overrides)
            return
        responses, self._responses = self._responses, {}
        logs = players[0].drain_log(), players[1].drain_log()
        if errors:
            self._record_faults(errors, logs)
            return
        explanations = responses.get(0, _NO_RESPONSE)[1], responses.get(1, _NO_RESPONSE)[1]
        self.replay.record(game, (commands[0], commands[1]), explanations, logs)
        for dropped in game.dropped:
            self.illegal_command_counts[dropped.team] += 1

    def run_to_end(self) -> None:
        while not self.is_finished:
            self.step()

    def rewind(self, turn: int) -> None:
        """Truncates the game before `turn`, and restarts the players."""
        self._close_players()
        self.replay = self.replay.until(turn)
        self.game = self.replay.last_state()
        self._first_turn = turn
        self.illegal_command_counts = [0, 0]  # by team, since `turn`
        self.startup_errors: dict[int, str] = {}  # by team, for failures on `turn`
        self._responses.clear()
        try:
            for team in 0, 1:
                self._start_player(team)
        except InputError:
            if not self._needs_restart():
                raise
            self.rewind(turn)

    def check_startup(self) -> None:
        """Requests the external bots' commands early. Raises InputError if one fails."""
        for team, player in enumerate(self.players):
            if isinstance(player, SubprocessPlayer):
                try:
                    self.request_commands(team)
                except BotError as error:
                    message = self._describe_startup_error(team, error, player.drain_log())
                    raise InputError(message) from None

    def get_startup_error(self) -> str | None:
        """The error message for a bot that failed on its first turn, if any."""
        return next(iter(self.startup_errors.values()), None)

    def close(self) -> None:
        if self._executor:
            self._executor.shutdown()
        self._close_players()
        if self._owns_monitor:
            self._monitor.close()

    def _close_players(self) -> None:
        while self.players:
            self.players.pop().close()

    def _start_player(self, team: int) -> None:
        bot, turn = self._bots[team], self.game.turn
        try:
            self.players.append(
                create_player(bot, team, self._bot_seeds[team], self._clock, self._explain)
            )
            for game in islice(self.replay.simulate(), turn):
                self.players[team].replay_observation(game)
        except BotError as error:
            details = (
                format_last_error(player.drain_log(), player.source_directory)
                for player in self.players[team:]
            )
            raise InputError(f"{get_public_name(bot)} {error}{''.join(details)}") from None
        if self._on_output:
            self.players[team].set_output_callback(partial(self._report_output, team))

    def _report_output(self, team: int, text: str) -> None:
        assert self._on_output
        self._on_output(team, self.game.turn, text)

    def _needs_restart(self) -> bool:
        if (count := self._monitor.count_suspensions()) == self._suspension_count:
            return False
        self._suspension_count = count
        # A callable cannot be restarted, and it stops the heartbeat whenever it holds the GIL.
        if any(isinstance(bot, CallableBotSpec) for bot in self._bots):
            return False
        self._restart_count += 1
        if self._restart_count > MAX_RESTARTS:
            raise OSError(f"the machine was suspended or stalled {MAX_RESTARTS} times in one game")
        return True

    def _record_faults(self, errors: Mapping[int, BotError], logs: Pair[str]) -> None:
        turn = self.game.turn
        self.replay.logs[turn] = logs
        for team, error in errors.items():
            exception = extract_exception(logs[team], self.players[team].source_directory)
            cause = f"{error}: {exception}" if exception else str(error)
            self.replay.faults.append(Fault(team, turn, cause, error.kind))
            if turn == self._first_turn:
                self.startup_errors[team] = self._describe_startup_error(team, error, logs[team])

    def _describe_startup_error(self, team: int, error: BotError, log: str) -> str:
        bot = self._bots[team]
        details = format_last_error(log, self.players[team].source_directory)
        message = f"{get_public_name(bot)} failed on its first turn: it {error}{details}"
        if (
            error.exit_status == 0
            and isinstance(bot, ExternalBotSpec)
            and bot.is_python
            and not bot.is_kaggle_agent
        ):
            message += f". If it is a Kaggle agent, specify it as kaggle:{bot.source_path}"
        return message

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

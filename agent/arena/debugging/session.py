"""The turns that a debugged bot sees, and what becomes of its commands."""

from collections.abc import Callable
from typing import NamedTuple

from ...core.game import Game
from ...replay.model import Replay
from ..players.player import Player


class TurnReport(NamedTuple):
    turn: int
    commands: list[str]
    rejected: list[tuple[str, str]]  # each command with the reason
    recorded: list[str] | None  # the replay's commands, if they differ


class DebugSession:
    """Follows the commands of `replay` or, if there is an `opponent`, plays on from its end.

    Only `target_turn` is shown, and it is the last. If it is None, every turn is shown.
    """

    def __init__(
        self,
        replay: Replay,
        team: int,
        target_turn: int | None,
        opponent: Player | None,
        on_output: Callable[[int, str], object],
        on_turn: Callable[[TurnReport], object],
    ) -> None:
        assert replay.seed is not None
        self.game, self.team = Game(replay.seed, replay.size), team
        self.is_finished = False
        self.first_divergent_turn: int | None = None
        self._replay, self._target_turn, self._opponent = replay, target_turn, opponent
        self._on_output, self._on_turn = on_output, on_turn
        self._hidden_output: list[str] = []  # of the current turn

    @property
    def is_turn_shown(self) -> bool:
        return self._target_turn in (None, self.game.turn)

    def write_output(self, text: str) -> None:
        if self.is_turn_shown:
            self._on_output(self.game.turn, text)
        else:
            self._hidden_output.append(text)

    def show_hidden_output(self) -> None:
        """For a turn before the target on which the bot fails."""
        self._on_output(self.game.turn, "".join(self._hidden_output))
        self._hidden_output.clear()

    def end_turn(self, commands: list[str]) -> None:
        game, team = self.game, self.team
        is_recorded = game.turn < len(self._replay.commands)
        recorded = self._replay.commands[game.turn][team] if is_recorded else None
        if recorded is not None and sorted(recorded) == sorted(commands):
            recorded = None
        if recorded is not None and self.first_divergent_turn is None:
            self.first_divergent_turn = game.turn
        if self.is_turn_shown:
            next_state = game.copy()
            next_state.step(*(([], commands) if team else (commands, [])))
            rejected = [(dropped.command, dropped.reason) for dropped in next_state.dropped]
            self._on_turn(TurnReport(game.turn, commands, rejected, recorded))
        self._hidden_output.clear()
        if game.turn == self._target_turn or not (is_recorded or self._opponent):
            self.is_finished = True
            return
        if self._opponent:
            opponent_commands = self._opponent.act(game)
            game.step(*((opponent_commands, commands) if team else (commands, opponent_commands)))
        else:
            game.step(*self._replay.commands[game.turn])
        self.is_finished = game.over

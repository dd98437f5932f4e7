"""A strategy as an agent of kaggle-environments."""

import secrets
import traceback
from collections.abc import Mapping
from dataclasses import dataclass
from math import inf
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any

from .clock import TURN_SECONDS, EpisodeBudget
from .threads import limit_thread_count

if TYPE_CHECKING:
    from ..policy.bot import Bot

FIRST_TURN_FRACTION = 1 / 3  # the host's clock started before ours, by an unknown time


@dataclass
class _TeamState:
    budget: EpisodeBudget
    bot: "Bot | None" = None
    error_count: int = 0


class Agent:
    """One instance can play both teams and successive games. By default the seed is random."""

    def __init__(self, strategy: str | Path, seed: int | None = None) -> None:
        start_time = monotonic()
        limit_thread_count()  # before NumPy loads
        from ..policy.strategy import load_strategy

        self._strategy = load_strategy(strategy)
        self._seed = seed
        self._team_states: dict[int, _TeamState] = {}
        self._create_bot(0)  # fails early if the core or the weights do not load
        self._load_seconds = monotonic() - start_time  # hosts charge it to the first turn

    def __call__(
        self, observation: Mapping[str, Any], configuration: Mapping[str, Any] | None = None
    ) -> list[str]:
        """Returns the turn's commands.

        An exception is logged and skips the turn. It is raised if most turns so far have failed,
        which includes any exception on the first turn.
        """
        start_time, self._load_seconds = monotonic() - self._load_seconds, 0
        team = observation["player"]
        if observation["step"] == 0 or team not in self._team_states:
            self._team_states[team] = _TeamState(EpisodeBudget(start_time))
        state = self._team_states[team]
        try:
            return self._choose_commands(state, observation, configuration or {}, start_time)
        except Exception:
            state.bot = None  # its state may be inconsistent
            state.error_count += 1
            if 2 * state.error_count > state.budget.turn_count + 1:
                raise
            traceback.print_exc()
            return []
        finally:
            state.budget.record_turn(monotonic() - start_time)

    def _create_bot(self, team: int) -> "Bot":
        from ..policy.roster import make_bot

        seed = secrets.randbits(32) if self._seed is None else self._seed
        return make_bot(self._strategy, team, seed)

    def _choose_commands(
        self,
        state: _TeamState,
        observation: Mapping[str, Any],
        configuration: Mapping[str, Any],
        start_time: float,
    ) -> list[str]:
        from ..core.constants import GAME_TURNS
        from ..core.game import Game
        from ..policy.bot import compute_deadline

        turn, lines = observation["step"], observation["updates"]
        act_timeout = configuration.get("actTimeout", TURN_SECONDS)
        remaining_turns = min(configuration.get("episodeSteps", inf) - 1, GAME_TURNS) - turn
        search_seconds = state.budget.compute_search_seconds(
            start_time, remaining_turns, act_timeout, configuration.get("runTimeout", inf)
        )
        turn_deadline = compute_deadline(
            start_time, act_timeout * (1 if turn else FIRST_TURN_FRACTION)
        )
        game = Game.from_observation(lines[2:] if turn == 0 else lines, observation["width"], turn)
        state.bot = state.bot or self._create_bot(observation["player"])
        return state.bot.act(game, min(turn_deadline, start_time + search_seconds))

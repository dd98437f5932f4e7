"""The task that a worker runs: one game of a match."""

from functools import cache
from typing import Literal, NamedTuple

from ..errors import InputError
from ..replay.model import Replay
from .bot_spec import BotSpec, has_external_bot
from .game_result import GameResult
from .game_runner import GameRunner
from .replay_prefix import create_empty_replay
from .startup_check import can_start_on_other_map
from .suspension import SuspensionMonitor
from .time_control import Clock

_get_worker_monitor = cache(SuspensionMonitor)  # a thread per game would slow short games

ReplayRetention = Literal["all", "losses", "faults"]


class GameSpec(NamedTuple):
    seed: int  # of the map or, with a replay prefix, of the bots
    team_index: int  # of the match's first bot
    size: int | None
    clock: Clock
    replay_retention: ReplayRetention | None
    forfeit_on_startup_error: bool = False  # even if the bot starts on no other map


def run_game(
    spec: GameSpec, bot: BotSpec, opponent: BotSpec, replay_prefix: Replay | None
) -> tuple[GameResult, Replay | None]:
    """Returns the result, and the replay if `spec.replay_retention` selects it."""
    bots = (opponent, bot) if spec.team_index else (bot, opponent)
    replay_prefix = replay_prefix or create_empty_replay(spec.seed, spec.size)
    monitor = _get_worker_monitor()
    with GameRunner(bots, replay_prefix, spec.seed, spec.clock, shared_monitor=monitor) as runner:
        runner.run_to_end()
        first, second = runner.players
    replay = runner.replay
    for team, message in runner.startup_errors.items():
        if not (
            spec.forfeit_on_startup_error
            or can_start_on_other_map(bots[team], 1 - team, spec.clock, spec.seed, replay.size)
        ):
            raise InputError(message)
    outcome = replay.result(runner.game)
    result = GameResult(
        bot_names=replay.teams,
        seed=spec.seed,
        team_index=spec.team_index,
        size=replay.size,
        turn_count=outcome.turns,
        winner=outcome.winner,
        tile_counts=outcome.tiles,
        unit_counts=outcome.units,
        total_seconds=(round(first.total_seconds, 6), round(second.total_seconds, 6)),
        max_turn_seconds=(round(first.max_turn_seconds, 6), round(second.max_turn_seconds, 6)),
        final_state_hash=replay.fingerprints[-1],
        illegal_command_counts=(runner.illegal_command_counts[0], runner.illegal_command_counts[1]),
        faults=tuple(replay.faults),
        startup_error=runner.get_startup_error(),
        has_external_bot=has_external_bot(bots),
    )
    return result, replay if _should_keep_replay(result, spec.replay_retention) else None


def _should_keep_replay(result: GameResult, retention: ReplayRetention | None) -> bool:
    if retention is None:
        return False
    is_selected = {"all": True, "losses": result.score == 0, "faults": False}
    return is_selected[retention] or bool(result.faults)

"""Plays a bot's first turn against the idle bot, to find out whether it starts."""

from time import monotonic

from ..core.game import SIZES
from ..errors import InputError
from ..policy.strategy import load_strategy
from ..replay.model import Replay
from .bot_spec import BotSpec
from .game_runner import GameRunner
from .replay_prefix import create_empty_replay
from .time_control import Clock

MAX_PROBE_SECONDS = 5  # after this, no further map is tried


def find_startup_error(bot: BotSpec, clock: Clock, seed: int, size: int | None) -> str | None:
    """None if `bot` starts on this map or on one of another size, else its first error."""
    replay_prefix, start = create_empty_replay(seed, size), monotonic()
    error = _play_first_turn(bot, 0, replay_prefix, clock)
    is_quick = monotonic() < start + MAX_PROBE_SECONDS
    if error and is_quick and can_start_on_other_map(bot, 1, clock, seed, replay_prefix.size):
        return None
    return error


def can_start_on_other_map(
    bot: BotSpec, team: int, clock: Clock, seed: int, failed_size: int
) -> bool:
    deadline = monotonic() + MAX_PROBE_SECONDS
    return any(
        _play_first_turn(bot, team, create_empty_replay(seed + size, size), clock) is None
        for size in SIZES
        if size != failed_size and monotonic() < deadline
    )


def _play_first_turn(bot: BotSpec, team: int, replay_prefix: Replay, clock: Clock) -> str | None:
    idle = load_strategy("idle")
    try:
        with GameRunner((idle, bot) if team else (bot, idle), replay_prefix, clock=clock) as runner:
            runner.step()
    except InputError as error:
        return str(error)
    return runner.get_startup_error()

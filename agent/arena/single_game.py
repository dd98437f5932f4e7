"""`lamplighter.play`: one game in this process."""

from ..errors import InputError
from ..hosts.threads import limit_loaded_thread_pools
from ..replay.model import Replay
from .bot_spec import BotLike, load_bot_spec
from .game_runner import GameRunner
from .replay_prefix import create_empty_replay
from .time_control import KAGGLE_CLOCK, Clock


def play(
    bot: BotLike = "builtin:lamplighter",
    rival: BotLike = "builtin:lamplighter",
    *,
    seed: int = 0,
    size: int | None = None,
    bot_seed: int | None = None,
    clock: Clock = KAGGLE_CLOCK,
    explain: bool = False,
) -> Replay:
    """Plays one game, with `bot` as team 0. `explain` records built-in bots' explanations.

    A bot may be a callable, as on Kaggle. It runs in this process, and its exceptions propagate.
    """
    bots = load_bot_spec(bot), load_bot_spec(rival)
    with (
        limit_loaded_thread_pools(),
        GameRunner(
            bots, create_empty_replay(seed, size), bot_seed, clock, explain, use_threads=True
        ) as runner,
    ):
        runner.run_to_end()
    if startup_error := runner.get_startup_error():
        raise InputError(startup_error)
    return runner.replay

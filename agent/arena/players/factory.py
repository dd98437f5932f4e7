"""Creates the player for a bot specification."""

from ..bot_spec import BotSpec
from ..time_control import Clock
from .callable_bot import CallableBotSpec
from .callable_player import CallablePlayer
from .external_bot import ExternalBotSpec
from .in_process_player import InProcessPlayer
from .player import Player
from .subprocess_player import SubprocessPlayer


def create_player(bot: BotSpec, team: int, seed: int, clock: Clock, explain: bool) -> Player:
    """The caller must close the player. Raises BotError if an external bot cannot start."""
    if isinstance(bot, ExternalBotSpec):
        return SubprocessPlayer(bot, team, seed, clock)
    if isinstance(bot, CallableBotSpec):
        return CallablePlayer(bot, team, clock)
    return InProcessPlayer(bot, team, seed, clock, explain)

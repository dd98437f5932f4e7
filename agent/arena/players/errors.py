"""The exception for a bot that forfeits its game."""

from ...replay.model import FaultKind


class BotError(Exception):
    """The bot crashed, timed out or sent invalid output. The message follows the bot's name."""

    def __init__(
        self, message: str, kind: FaultKind = "crash", exit_status: int | None = None
    ) -> None:
        super().__init__(message)
        self.kind, self.exit_status = kind, exit_status

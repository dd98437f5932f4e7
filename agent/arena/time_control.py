"""The time control of a game."""

from dataclasses import dataclass

from ..errors import InputError
from ..hosts.clock import OVERAGE_SECONDS, TURN_SECONDS


@dataclass(frozen=True)
class Clock:
    """Seconds per turn, and overage seconds per game. The defaults are Kaggle's."""

    turn: float = TURN_SECONDS
    overage: float = OVERAGE_SECONDS

    def __post_init__(self) -> None:
        if not (self.turn > 0 and self.overage >= 0):
            raise InputError(
                "the turn time must be more than 0 seconds and the overage at least 0, "
                f"not {self.turn:g} and {self.overage:g}"
            )


KAGGLE_CLOCK = Clock()

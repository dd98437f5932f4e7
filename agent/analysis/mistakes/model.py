"""The result of an analysis. The field names are the keys of `analyze --json`."""

from msgspec import Struct

from ...replay.model import Pair
from ..turning_points import TurningPoint


class Change(Struct):
    """One actor's command and its replacement. None is no command."""

    unit: int | None  # None for a city tile
    x: int
    y: int
    played: str | None
    better: str | None
    task: str | None = None  # the planner's task that the unit followed, if recorded


class Finding(Struct):
    turn: int
    team: int
    kind: str
    description: str
    changes: list[Change]


class RuleMistake(Finding):
    """A mistake that the rules alone reveal."""

    turn_count: int = 1  # the consecutive turns for which a tile was idle


class Mistake(Finding):
    """A turn on which search found better commands. `played` and `better` are complete turns."""

    played: list[str]
    better: list[str]
    win_probability_loss: float
    standard_error: float


class Analysis(Struct):
    teams: Pair[str]
    analyzed_teams: list[int]
    size: int
    winner: int | None
    simulated: bool  # False for a replay from which the engine diverges
    win_probabilities: list[float]  # of team 0, by turn
    turning_points: list[TurningPoint]  # in turn order
    mistakes: list[Mistake]  # by descending loss
    rule_mistakes: list[RuleMistake]  # in turn order

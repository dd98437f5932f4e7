"""The result of one game of a match."""

from msgspec import Struct, field

from ..replay.model import Fault, Pair
from ..scoring import compute_score


class GameResult(Struct, kw_only=True, gc=False):
    """One line of the results file, whose keys are the `name` arguments. Pairs are by team."""

    version: int = 1
    key: str = ""  # a hash of the bots and of every parameter that determines the game
    bot_names: Pair[str] = field(name="bots")
    seed: int
    team_index: int = field(name="seat")  # of the match's first bot
    size: int
    turn_count: int = field(name="turns")
    winner: int | None
    tile_counts: Pair[int] = field(name="tiles")
    unit_counts: Pair[int] = field(name="units")
    total_seconds: Pair[float] = field(name="seconds")  # spent in the bots' turns
    max_turn_seconds: Pair[float] = field(name="slowest")
    final_state_hash: str = field(name="ending")
    illegal_command_counts: Pair[int] = field(name="illegal", default=(0, 0))
    faults: tuple[Fault, ...] = ()
    startup_error: str | None = field(name="false_start", default=None)
    replay_path: str | None = field(name="replay", default=None)  # relative to the results file
    has_external_bot: bool = field(name="external", default=True)  # older files lack the key

    @property
    def score(self) -> float:
        """The score of `team_index`."""
        return compute_score(self.winner, self.team_index)

    @property
    def margin(self) -> int:
        """The lead of `team_index` in city tiles."""
        return self.tile_counts[self.team_index] - self.tile_counts[1 - self.team_index]

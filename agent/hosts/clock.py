"""The official hosts' default time controls, and an agent's budget under them."""

from dataclasses import dataclass

TURN_SECONDS = 3.0  # both hosts: Kaggle's `actTimeout`, and `--maxtime` of the official CLI
OVERAGE_SECONDS = 60.0  # Kaggle only: each agent's reserve for a whole game
EPISODE_SECONDS = 1200.0  # Kaggle only: `runTimeout`, for both agents and the engine together

MIN_OPPONENT_SECONDS = 2.5  # reserved for each of the opponent's remaining turns
BASE_TURN_SECONDS = 0.2  # reserved for the engine and our own turn without search
SAFETY_FRACTION = 0.05  # of runTimeout: covers the opponent's overage
BUDGET_HORIZON_TURNS = 60  # a turn may use 1/60 of the spare time, since search gains most early


@dataclass
class EpisodeBudget:
    """One team's time accounting against `runTimeout`. Timestamps are from `time.monotonic`."""

    start_time: float
    own_seconds: float = 0.0
    turn_count: int = 0

    def compute_search_seconds(
        self, current_time: float, remaining_turns: int, act_timeout: float, run_timeout: float
    ) -> float:
        """The time that this turn may use; negative if the episode has none to spare."""
        elapsed = current_time - self.start_time
        observed = (elapsed - self.own_seconds) / max(self.turn_count, 1)
        opponent_seconds = min(max(observed, MIN_OPPONENT_SECONDS), act_timeout)
        reserved = remaining_turns * (opponent_seconds + BASE_TURN_SECONDS)
        spare = run_timeout * (1 - SAFETY_FRACTION) - elapsed - reserved
        return spare / min(max(remaining_turns, 1), BUDGET_HORIZON_TURNS)

    def record_turn(self, seconds: float) -> None:
        self.own_seconds += seconds
        self.turn_count += 1

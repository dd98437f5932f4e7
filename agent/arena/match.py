"""The results of a match so far, from the perspective of its first bot."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ..replay.model import Branch, Fault
from .game_result import GameResult
from .statistics.elo import score_to_elo
from .statistics.score import ScoreStatistics
from .statistics.sprt import Decision, Sprt


@dataclass(repr=False)
class Match:
    bot: str
    rival: str
    sprt: Sprt | None = None
    branch: Branch | None = None
    samples: list[Sequence[GameResult]] = field(default_factory=list)  # the games of each seed
    scores: list[float] = field(default_factory=list)  # by seed
    statistics: ScoreStatistics = field(default_factory=ScoreStatistics)
    wins: int = 0
    losses: int = 0
    draws: int = 0
    reused: int = 0  # games read from stored results
    distinct_games: int = 0  # games included in `statistics`
    _final_states: set[tuple[str, int, int | None]] = field(default_factory=set)

    def add_sample(self, sample: Sequence[GameResult]) -> None:
        """Adds one seed's games. With a `branch`, the statistics skip repeated final states."""
        game_scores = [result.score for result in sample]
        self.samples.append(sample)
        self.scores.append(sum(game_scores) / len(game_scores))
        final_state = sample[0].final_state_hash, sample[0].turn_count, sample[0].winner
        if not self.branch or final_state not in self._final_states:
            self._final_states.add(final_state)
            self.statistics.add(self.scores[-1])
            self.distinct_games += len(sample)
        self.wins += game_scores.count(1)
        self.losses += game_scores.count(0)
        self.draws += game_scores.count(0.5)

    @property
    def results(self) -> list[GameResult]:
        return [result for sample in self.samples for result in sample]

    @property
    def games(self) -> int:
        return self.wins + self.losses + self.draws

    @property
    def score(self) -> float:
        return self.statistics.score

    @property
    def interval(self) -> tuple[float, float]:
        return self.statistics.interval

    @property
    def elo(self) -> float:
        return score_to_elo(self.score)

    @property
    def elo_interval(self) -> tuple[float, float]:
        return score_to_elo(self.interval[0]), score_to_elo(self.interval[1])

    @property
    def verdict(self) -> Decision | None:
        """The SPRT's decision. None without an SPRT, and while it is undecided."""
        return self.sprt.get_decision(self.statistics) if self.sprt else None

    @property
    def margin(self) -> float:
        """The mean lead in city tiles."""
        return sum(result.margin for result in self.results) / self.games

    def group_by_size(self) -> dict[int, Match]:
        groups: dict[int, Match] = {}
        for sample in sorted(self.samples, key=lambda sample: sample[0].size):
            empty = Match(self.bot, self.rival, branch=self.branch)
            groups.setdefault(sample[0].size, empty).add_sample(sample)
        return groups

    def get_worst_losses(self, count: int = 5) -> list[GameResult]:
        """Sorts losses by fault first, then by the deficit in city tiles."""
        losses = [result for result in self.results if result.score == 0]
        return sorted(losses, key=lambda result: (not result.faults, result.margin))[:count]

    def get_turn_seconds(self, of_opponent: bool = False) -> tuple[float, float]:
        """The mean and the maximum time per turn."""
        results = self.results
        first_turn = self.branch.turn if self.branch else 0
        turn_count = sum(result.turn_count - first_turn + bool(result.faults) for result in results)
        return (
            sum(result.total_seconds[result.team_index ^ of_opponent] for result in results)
            / turn_count,
            max(result.max_turn_seconds[result.team_index ^ of_opponent] for result in results),
        )

    def count_illegal_commands(self, of_opponent: bool = False) -> int:
        return sum(
            result.illegal_command_counts[result.team_index ^ of_opponent]
            for result in self.results
        )

    def get_faults(self, of_opponent: bool = False) -> list[tuple[GameResult, Fault]]:
        """Each fault of the bot, or of its opponent, with its game."""
        return [
            (result, fault)
            for result in self.results
            for fault in result.faults
            if fault.team == result.team_index ^ of_opponent
        ]

    def to_dict(self) -> dict[str, Any]:
        """The summary for JSON, which has no infinity: an unbounded Elo is None."""
        elo, *elo_interval = (
            elo if math.isfinite(elo) else None for elo in (self.elo, *self.elo_interval)
        )
        return {
            "games": self.games,
            "distinct_games": self.distinct_games,
            "wins": self.wins,
            "losses": self.losses,
            "draws": self.draws,
            "score": self.score,
            "interval": self.interval,
            "elo": elo,
            "elo_interval": elo_interval,
        }

    def __repr__(self) -> str:
        low, high = self.interval
        return (
            f"<Match {self.bot} against {self.rival}: +{self.wins} -{self.losses} ={self.draws}, "
            f"{self.score:.1%} ({low:.1%} to {high:.1%})>"
        )

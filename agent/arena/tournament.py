"""A round-robin tournament, with an optional knockout stage."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

from ..errors import InputError
from .bot_spec import BotSpec
from .entries import Entry, get_playing_bots
from .match import Match
from .match_runner import Arena, ProgressCallback
from .statistics.ratings import Rating, compute_ratings

ROUND_ROBIN = "Round robin"
PLAYOFF = "Play-off at the cut"
_ROUND_NAMES = {1: "Final", 2: "Semi-finals", 4: "Quarter-finals"}


@dataclass
class Standing:
    bot: BotSpec
    rating: Rating
    points: dict[str, float] = field(default_factory=dict)  # by opponent name
    wins: int = 0
    losses: int = 0
    draws: int = 0
    fault_count: int = 0
    margin: float = 0.0  # the sum of its matches' mean leads in city tiles

    @property
    def total_points(self) -> float:
        return sum(self.points.values())

    def add_match(self, match: Match, is_rival: bool) -> None:
        wins, losses = (match.losses, match.wins) if is_rival else (match.wins, match.losses)
        self.points[match.bot if is_rival else match.rival] = wins + match.draws / 2
        self.wins += wins
        self.losses += losses
        self.draws += match.draws
        self.fault_count += len(match.get_faults(of_opponent=is_rival))
        self.margin += -match.margin if is_rival else match.margin


class KnockoutMatch(NamedTuple):
    """`match.bot` is the higher-seeded bot."""

    match: Match
    winner: str

    @property
    def tiebreak(self) -> str | None:
        if self.match.wins != self.match.losses:
            return None
        return "on city tiles" if self.match.margin else "as the higher seed"


@dataclass(frozen=True)
class TournamentResult:
    entries: Sequence[Entry]
    games_per_pairing: int
    standings: list[Standing]
    playoff: list[Standing]
    rounds: list[list[KnockoutMatch]]
    matches: list[tuple[str, Match]]  # of all stages, each with its stage's name

    @property
    def winner(self) -> str:
        return self.rounds[-1][0].winner if self.rounds else self.standings[0].bot.name

    def get_bracket_layout(self) -> list[list[KnockoutMatch]]:
        """`rounds`, reordered so that the two matches that lead to another are adjacent."""
        layout = self.rounds[-1:]
        for round_matches in reversed(self.rounds[:-1]):
            by_winner = {knockout_match.winner: knockout_match for knockout_match in round_matches}
            names = [name for match, _ in layout[0] for name in (match.bot, match.rival)]
            layout.insert(0, [by_winner[name] for name in names])
        return layout


@dataclass
class Tournament:
    """Each stage uses new map seeds."""

    arena: Arena
    games_per_pairing: int
    seed: int = 0
    size: int | None = None
    on_progress: ProgressCallback | None = None
    _matches: list[tuple[str, Match]] = field(default_factory=list, init=False)

    def run_stages(self, entries: Sequence[Entry], bracket_size: int) -> TournamentResult:
        """Plays the entries that have no error. A `bracket_size` of 0 skips the knockout."""
        standings = self.run_round_robin(get_playing_bots(entries))
        qualifiers, playoff = (
            self.select_qualifiers(standings, bracket_size) if bracket_size else ([], [])
        )
        rounds = self.run_knockout(qualifiers)
        return TournamentResult(
            entries, self.games_per_pairing, standings, playoff, rounds, self._matches
        )

    def run_round_robin(self, bots: Sequence[BotSpec], stage: str = ROUND_ROBIN) -> list[Standing]:
        """Returns the standings, sorted by points, then by city tiles, then by input order."""
        index_pairs = list(combinations(range(len(bots)), 2))
        stage_matches = self._run_stage(stage, [(bots[i], bots[j]) for i, j in index_pairs])
        matches = dict(zip(index_pairs, stage_matches, strict=True))
        ratings = compute_ratings(
            len(bots), {pair: match.scores for pair, match in matches.items()}
        )
        standings = [Standing(*pair) for pair in zip(bots, ratings, strict=True)]
        for (i, j), match in matches.items():
            standings[i].add_match(match, is_rival=False)
            standings[j].add_match(match, is_rival=True)
        return sorted(standings, key=lambda standing: (-standing.total_points, -standing.margin))

    def select_qualifiers(
        self, standings: list[Standing], bracket_size: int
    ) -> tuple[list[BotSpec], list[Standing]]:
        """Returns the qualifiers by rank, and the playoff's standings if the cutoff was tied."""
        ranking, playoff = [standing.bot for standing in standings], []
        if bracket_size < len(standings) and standings[bracket_size].total_points == (
            cutoff := standings[bracket_size - 1].total_points
        ):
            playoff = self.run_round_robin(
                [standing.bot for standing in standings if standing.total_points == cutoff], PLAYOFF
            )
            ranking = [standing.bot for standing in standings if standing.total_points > cutoff]
            ranking += [standing.bot for standing in playoff]
        return ranking[:bracket_size], playoff

    def run_knockout(self, seeded_bots: Sequence[BotSpec]) -> list[list[KnockoutMatch]]:
        """Returns the rounds. Ties are broken by city tiles, then in favour of the higher seed."""
        rounds, bracket = [], list(range(len(seeded_bots)))
        while len(bracket) > 1:
            match_count = len(bracket) // 2
            pairs = [sorted((bracket[i], bracket[-1 - i])) for i in range(match_count)]
            matches = self._run_stage(
                get_round_name(match_count),
                [(seeded_bots[high], seeded_bots[low]) for high, low in pairs],
            )
            bracket = [
                high if (match.score, match.margin) >= (0.5, 0) else low
                for (high, low), match in zip(pairs, matches, strict=True)
            ]
            rounds.append(
                [
                    KnockoutMatch(matches[i], seeded_bots[bracket[i]].name)
                    for i in range(match_count)
                ]
            )
        return rounds

    def _run_stage(self, stage: str, pairings: list[tuple[BotSpec, BotSpec]]) -> list[Match]:
        seed, self.seed = self.seed, self.seed + self.games_per_pairing // 2
        matches = self.arena.matches(
            pairings, self.games_per_pairing, seed=seed, size=self.size, watch=self.on_progress
        )
        self._matches += ((stage, match) for match in matches)
        return matches


def get_round_name(match_count: int) -> str:
    return _ROUND_NAMES.get(match_count, f"Round of {2 * match_count}")


def validate_participants(names: Sequence[str]) -> None:
    if len(names) < 2:
        raise InputError("a tournament requires at least two bots")
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"{name} is listed twice")


def get_bracket_size(bot_count: int, requested: int | None) -> int:
    """Defaults to the largest power of two that the bots fill, up to 8."""
    valid_sizes = [2**depth for depth in range(1, bot_count.bit_length())]
    if requested is not None and requested not in valid_sizes:
        choices = " or ".join(map(str, valid_sizes))
        raise InputError(
            f"a knockout of {bot_count} bots must have {choices} participants, not {requested}"
        )
    return requested or min(valid_sizes[-1], 8)

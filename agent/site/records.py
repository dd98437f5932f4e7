"""Regroups a tournament's games by bot, for the site's pages."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from ..arena.entries import Entry
from ..arena.game_result import GameResult
from ..arena.hashing import compute_hash
from ..arena.tournament import Standing, TournamentResult
from ..replay.model import Fault


class GameRecord(NamedTuple):
    """One game, from the perspective of `team`."""

    stage: str
    opponent: str  # the entry's name
    result: GameResult
    team: int

    @property
    def outcome(self) -> str:
        winner = self.result.winner
        return "draw" if winner is None else "win" if winner == self.team else "loss"

    @property
    def turn_count(self) -> int:
        """The turns on which the bot was asked for commands."""
        return self.result.turn_count + bool(self.result.faults)


class FaultRecord(NamedTuple):
    game: GameRecord
    fault: Fault


@dataclass
class BotRecord:
    entry: Entry
    standing: Standing | None  # None if it did not start
    rank: int | None
    games: list[GameRecord] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.entry.public_name

    @property
    def page_id(self) -> str:
        """Safe as a file name and in a URL, and independent of the rank."""
        words = re.findall(r"[a-z0-9]+", self.name.lower())
        return f"{'-'.join(words)[-40:].strip('-') or 'bot'}-{compute_hash(self.entry.name)[:6]}"

    @property
    def mean_turn_seconds(self) -> float:
        total_seconds = sum(game.result.total_seconds[game.team] for game in self.games)
        return total_seconds / sum(game.turn_count for game in self.games)

    @property
    def max_turn_seconds(self) -> float:
        return max(game.result.max_turn_seconds[game.team] for game in self.games)

    @property
    def illegal_command_count(self) -> int:
        return sum(game.result.illegal_command_counts[game.team] for game in self.games)

    def group_faults(self) -> list[tuple[str, list[FaultRecord]]]:
        """By cause, the most frequent first. All timeouts are one cause."""
        groups: defaultdict[str, list[FaultRecord]] = defaultdict(list)
        for game in self.games:
            for fault in game.result.faults:
                if fault.team == game.team:
                    cause = "timed out" if fault.kind == "timeout" else fault.cause
                    groups[cause].append(FaultRecord(game, fault))
        return sorted(groups.items(), key=lambda group: -len(group[1]))


def create_bot_records(result: TournamentResult) -> dict[str, BotRecord]:
    """By the entry's name, in rank order, followed by the entries that did not start."""
    entries = {entry.name: entry for entry in result.entries}
    records = {
        standing.bot.name: BotRecord(entries[standing.bot.name], standing, rank)
        for rank, standing in enumerate(result.standings, 1)
    }
    records |= {
        name: BotRecord(entry, None, None) for name, entry in entries.items() if entry.error
    }
    for stage, match in result.matches:
        for game in match.results:
            team = game.team_index
            records[match.bot].games.append(GameRecord(stage, match.rival, game, team))
            records[match.rival].games.append(GameRecord(stage, match.bot, game, 1 - team))
    return records

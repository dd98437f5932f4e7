"""The text and JSON reports of a tournament."""

import json
from collections.abc import Iterator
from pathlib import Path

from rich.table import Table

from ..arena.entries import find_identical_entries
from ..arena.match_runner import Arena
from ..arena.tournament import (
    PLAYOFF,
    ROUND_ROBIN,
    KnockoutMatch,
    Standing,
    TournamentResult,
    get_round_name,
)
from .entry_report import format_entry_error
from .match_report import format_elo, format_reuse
from .tables import create_console, create_table
from .terminal import escape_control_characters


def format_tournament_json(result: TournamentResult, arena: Arena) -> str:
    return json.dumps(
        {
            "standings": [_serialize_standing(standing) for standing in result.standings],
            "play_off": [_serialize_standing(standing) for standing in result.playoff],
            "knockout": [
                [
                    {"bot": match.bot, "rival": match.rival, "winner": winner, **match.to_dict()}
                    for match, winner in round_matches
                ]
                for round_matches in result.rounds
            ],
            "winner": result.winner,
            "not_started": [
                {"bot": entry.name, "error": entry.error} for entry in result.entries if entry.error
            ],
            "identical": [
                [entry.name for entry in group] for group in find_identical_entries(result.entries)
            ],
            "reused": arena.reused_count,
        }
    )


def _serialize_standing(standing: Standing) -> dict[str, object]:
    elo, half_width = standing.rating
    return {
        "bot": standing.bot.name,
        "points": standing.total_points,
        "against": standing.points,
        "faults": standing.fault_count,
        "elo": elo,
        "elo_interval": [elo - half_width, elo + half_width],
    }


def print_tournament(result: TournamentResult, arena: Arena, directory: Path) -> None:
    console = create_console()
    for title, stage_standings in (ROUND_ROBIN, result.standings), (PLAYOFF, result.playoff):
        if stage_standings:
            console.print(title, style="bold")
            console.print(_create_crosstable(stage_standings), soft_wrap=False)
    for round_matches in result.rounds:
        console.print(get_round_name(len(round_matches)), style="bold")
        for knockout_match in round_matches:
            console.print(f"  {escape_control_characters(_format_outcome(knockout_match))}")
    reuse = format_reuse(arena.reused_count, arena.game_count)
    for line in *_format_notes(result), reuse, f"Results: {directory}":
        console.print(escape_control_characters(line))


def _format_notes(result: TournamentResult) -> Iterator[str]:
    first_faults: dict[str, str] = {}
    for _, match in result.matches:
        for name, of_opponent in (match.bot, False), (match.rival, True):
            for game, fault in match.get_faults(of_opponent)[:1]:
                first_faults.setdefault(name, f"on seed {game.seed} it {fault.cause}")
    for standing in result.standings:
        if standing.fault_count:
            name = standing.bot.name
            yield f"Faults of {name}: {standing.fault_count}; {first_faults[name]}"
    for entry in result.entries:
        if entry.error:
            yield f"Not started: {format_entry_error(entry)}"
    for group in find_identical_entries(result.entries):
        yield f"Identical entries: {', '.join(entry.name for entry in group)}"


def _create_crosstable(standings: list[Standing]) -> Table:
    ranks = [str(index + 1) for index in range(len(standings))]
    crosstable = create_table("bot", "Elo", "95%", "points", *ranks)
    names = [standing.bot.name for standing in standings]
    for rank, name, standing in zip(ranks, names, standings, strict=True):
        crosstable.add_row(
            f"{rank}. {escape_control_characters(name)}",
            format_elo(standing.rating.elo),
            f"±{standing.rating.half_width:.0f}",
            f"{standing.total_points:g}",
            *("·" if other == name else f"{standing.points[other]:g}" for other in names),
        )
    return crosstable


def _format_outcome(knockout_match: KnockoutMatch) -> str:
    match, winner = knockout_match
    loser = match.rival if winner == match.bot else match.bot
    loser_points, winner_points = sorted(
        games + match.draws / 2 for games in (match.wins, match.losses)
    )
    tiebreak = f", {knockout_match.tiebreak}" if knockout_match.tiebreak else ""
    return f"{winner} beats {loser} {winner_points:g}–{loser_points:g}{tiebreak}"

"""The text and JSON reports of a match."""

import json
import math
from pathlib import Path

import msgspec
from rich.table import Table

from ..arena.game_result import GameResult
from ..arena.match import Match
from .tables import create_console, create_table
from .terminal import escape_control_characters


def format_elo(elo: float) -> str:
    return f"{round(elo):+}" if math.isfinite(elo) else "+∞" if elo > 0 else "-∞"


def format_reuse(reused_count: int, game_count: int) -> str:
    return f"Reused {reused_count} of {game_count} games from stored results."


def format_running_score(match: Match) -> str:
    text = f"+{match.wins} -{match.losses} ={match.draws}  {match.score:.1%}"
    if match.sprt:
        text += f"  LLR {match.sprt.compute_llr(match.statistics):.2f}"
    return f"{text}  against {match.rival}"


def format_match_json(match: Match, directory: Path) -> str:
    document = {
        "bot": match.bot,
        "rival": match.rival,
        **match.to_dict(),
        "reused": match.reused,
        "by_size": {size: group.to_dict() for size, group in match.group_by_size().items()},
        "turn_seconds": [match.get_turn_seconds()[0], match.get_turn_seconds(of_opponent=True)[0]],
        "illegal_commands": [
            match.count_illegal_commands(),
            match.count_illegal_commands(of_opponent=True),
        ],
        "results": [_serialize_result(result, directory) for result in match.results],
    }
    if match.sprt:
        decision = {"llr": match.sprt.compute_llr(match.statistics), "verdict": match.verdict}
        document["sprt"] = msgspec.to_builtins(match.sprt) | decision
    return json.dumps(document)


def _serialize_result(result: GameResult, directory: Path) -> dict[str, object]:
    return {
        "seed": result.seed,
        "seat": result.team_index,
        "size": result.size,
        "tiles": result.tile_counts,
        "winner": result.winner,
        "faults": msgspec.to_builtins(result.faults),
        "replay": result.replay_path and str(directory / result.replay_path),
    }


def print_match(match: Match, directory: Path) -> None:
    console = create_console()
    console.print(escape_control_characters(_format_headline(match)), style="bold")
    if match.branch and match.distinct_games == 1:
        console.print("All games have the same final state, so they count as one.")
    else:
        console.print(_create_score_table(match), soft_wrap=False)
        if match.branch:
            console.print(
                f"The games had {match.distinct_games} distinct final states, "
                "and the score and the intervals count each once."
            )
    reuse = format_reuse(match.reused, match.games)
    for line in (
        *_format_notes(match),
        *_format_worst_losses(match, directory),
        reuse,
        f"Results: {directory}",
        "",
    ):
        console.print(escape_control_characters(line))


def _format_headline(match: Match) -> str:
    if match.branch is None:
        seeds = match.samples[0][0].seed, match.samples[-1][0].seed
        return "{} against {}, seeds {} to {}".format(match.bot, match.rival, *seeds)
    return (
        f"From turn {match.branch.turn} of {match.branch.source}, {match.bot} (team 0) wins "
        f"{match.wins} of {match.games} games and {match.rival} (team 1) wins {match.losses}"
    )


def _create_score_table(match: Match) -> Table:
    table = create_table("map", "games", "W-L-D", "score", "95% interval", "Elo", "95% interval")
    sizes = {f"{size}×{size}": group for size, group in match.group_by_size().items()}
    for name, group in (sizes | ({"all": match} if len(sizes) > 1 else {})).items():
        table.add_row(
            name,
            str(group.games),
            f"{group.wins}-{group.losses}-{group.draws}",
            f"{group.score:.1%}",
            "{:.1%} to {:.1%}".format(*group.interval),
            format_elo(group.elo),
            " to ".join(map(format_elo, group.elo_interval)),
            style="bold" if group is match else None,
        )
    return table


def _format_notes(match: Match) -> list[str]:
    notes = []
    if sprt := match.sprt:
        conclusion = {
            "accepted": f"accepted, {match.bot} gains more than {sprt.elo0:g} Elo",
            "rejected": f"rejected, {match.bot} gains less than {sprt.elo1:g} Elo",
            None: "undecided, so it needs more "
            + ("distinct games" if match.branch else "--games"),
        }[match.verdict]
        bounds = "{:.2f} and {:.2f}".format(*sprt.bounds)
        notes.append(
            f"SPRT: {conclusion} (LLR {sprt.compute_llr(match.statistics):.2f}, bounds {bounds})."
        )
    for name, of_opponent in (match.bot, False), (match.rival, True):
        mean, maximum = (1000 * seconds for seconds in match.get_turn_seconds(of_opponent))
        note = f"{name}: {mean:.2f} ms a turn, {maximum:.0f} ms at most."
        if illegal_count := match.count_illegal_commands(of_opponent):
            note += f" Illegal commands: {illegal_count}."
        if faults := match.get_faults(of_opponent):
            result, fault = faults[0]
            note += f" Faults: {len(faults)}; on seed {result.seed} it {fault.cause}."
        notes.append(note)
    return notes


def _format_worst_losses(match: Match, directory: Path) -> list[str]:
    lines = []
    for result in match.get_worst_losses():
        outcome = (
            f"{result.tile_counts[result.team_index]}–{result.tile_counts[1 - result.team_index]}"
        )
        if result.faults:
            outcome = f"{result.faults[0].cause} on turn {result.turn_count}"
        replay = f"  {directory / result.replay_path}" if result.replay_path else ""
        lines.append(f"  seed {result.seed}, seat {result.team_index}, {outcome}{replay}")
    return ["Worst losses:", *lines] if lines else []

"""The text report of `inspect`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from rich.cells import cell_len

from ..analysis.summary import CityLoss, Summary
from ..core.phase import get_night_start
from .terminal import escape_control_characters, print_escaped

MAX_COMMAND_LENGTH = 80

Row = Sequence[object]


def print_summary(summary: Summary) -> None:
    print_escaped(summary.verdict())
    print(
        f"Seed {summary.seed}, {summary.size}×{summary.size}, {summary.turns} turns, rules ", end=""
    )
    print_escaped(summary.rules)
    if summary.branch:
        print_escaped(f"Branches from {summary.branch.source} on turn {summary.branch.turn}")
    if summary.lead_changed is not None:
        print(f"The lead last changed on turn {summary.lead_changed}")

    rows: list[Row] = [
        ("City tiles", *summary.tiles),
        ("Units", *summary.units),
        ("Coal from turn", *summary.coal),
        ("Uranium from turn", *summary.uranium),
    ]
    if summary.fuel_gathered and summary.fuel_wasted:
        rows.append(("Fuel gathered", *(f"{fuel:,}" for fuel in summary.fuel_gathered)))
        rows.append(("Fuel wasted", *(f"{fuel:,}" for fuel in summary.fuel_wasted)))
    rows.append(("Cities lost", *_format_city_losses(summary.cities_lost)))
    for night in sorted({loss.night for loss in summary.cities_lost}):
        losses = [loss for loss in summary.cities_lost if loss.night == night]
        first_turn = get_night_start(night - 1)
        rows.append((f"  night {night}, from turn {first_turn}", *_format_city_losses(losses)))
    if summary.dropped:
        rows.append(("Dropped commands", *(sum(team.values()) for team in summary.dropped)))
        rows += [
            (f"  {reason}", *(team.get(reason) for team in summary.dropped))
            for reason in sorted(summary.dropped[0] | summary.dropped[1])
        ]
    print()
    _print_table(("", *(f"{name} ({team})" for team, name in enumerate(summary.teams))), rows, 1)
    for team, examples in enumerate(summary.first_dropped or ()):
        if examples:
            print()
            print_escaped(
                f"First dropped command of each kind, for {summary.teams[team]} ({team}):"
            )
        for reason, example in examples.items():
            command = example.command[:MAX_COMMAND_LENGTH]
            print_escaped(f'  turn {example.turn}: "{command}": {reason}')


def _format_city_losses(losses: list[CityLoss]) -> Iterable[str | None]:
    for team in (0, 1):
        tiles = [loss.tiles for loss in losses if loss.team == team]
        yield f"{len(tiles)} ({sum(tiles)} tile{'s' * (sum(tiles) > 1)})" if tiles else None


def print_summary_table(summaries: list[tuple[Path, Summary]]) -> None:
    _print_table(
        ("File", "Team 0", "Team 1", "Size", "Turns", "Tiles", "Winner", "Last lead change"),
        [
            (
                file.name,
                *summary.teams,
                summary.size,
                summary.turns,
                "{}–{}".format(*summary.tiles),
                _format_winner(summary),
                summary.lead_changed,
            )
            for file, summary in summaries
        ],
        3,
    )
    totals: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for _, summary in summaries:
        for team, name in enumerate(summary.teams):
            totals[name].update(
                Games=1,
                Wins=int(summary.winner == team),
                Losses=int(summary.winner == 1 - team),
                Draws=int(summary.finished and summary.winner is None),
                Faults=sum(fault.team == team for fault in summary.faults),
                Tiles=summary.tiles[team],
                Dropped=sum(summary.dropped[team].values()) if summary.dropped else 0,
            )
    ranking = sorted(totals, key=lambda name: -totals[name]["Wins"])
    print()
    _print_table(
        ("Team", *totals[ranking[0]]), [(name, *totals[name].values()) for name in ranking], 1
    )
    outcomes = Counter(_format_winner(summary) for _, summary in summaries)
    turn_count = sum(summary.turns for _, summary in summaries)
    print(
        f"\n{len(summaries):,} games, {turn_count:,} turns. Winner: "
        + ", ".join(f"{outcome} {count:,}" for outcome, count in sorted(outcomes.items()))
    )


def _format_winner(summary: Summary) -> str:
    if summary.winner is not None:
        return f"team {summary.winner}"
    return "draw" if summary.finished else "unfinished"


def _print_table(header: Row, rows: list[Row], left_aligned_count: int) -> None:
    """Rich's Table takes seconds for thousands of rows, and truncates names."""
    table = [
        ["–" if value is None else escape_control_characters(value) for value in row]
        for row in [header, *rows]
    ]
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    table.insert(1, ["-" * width for width in widths])
    for row in table:
        cells = []
        for column, (text, width) in enumerate(zip(row, widths, strict=True)):
            padding = " " * (width - cell_len(text))
            cells.append(text + padding if column < left_aligned_count else padding + text)
        print("  ".join(cells))

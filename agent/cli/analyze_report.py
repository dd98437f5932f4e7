"""The text reports of `analyze`."""

from collections import defaultdict

from ..analysis.mistakes.model import Analysis, Mistake, RuleMistake
from ..analysis.mistakes.rules import RULE_KINDS
from ..analysis.mistakes.totals import Totals
from ..core.constants import CYCLE_TURNS
from ..viewer.events import get_display_names
from .tables import create_console, create_table
from .terminal import escape_control_characters, print_escaped

MAX_PRINTED_MISTAKES = 10


def print_analysis(analysis: Analysis) -> None:
    names, probabilities = get_display_names(analysis.teams), analysis.win_probabilities
    if not analysis.simulated:
        print("The engine diverges from this replay, so the better moves may not apply to it.\n")
    team = analysis.analyzed_teams[0]
    turns = sorted({*range(0, len(probabilities), CYCLE_TURNS), len(probabilities) - 1})
    print_escaped(f"Win probability of {names[team]}")
    print("  turn" + "".join(f"{turn:6}" for turn in turns))
    print("      " + "".join(f"{abs(team - probabilities[turn]):6.0%}" for turn in turns))

    if analysis.turning_points:
        print("\nTurning points")
    for point in analysis.turning_points:
        interval = f"turns {point.start_turn} to {point.turn}"
        print_escaped(f"  {interval}: {names[point.team]} {point.describe_change()}")

    print("\nCostliest mistakes" if analysis.mistakes else "\nSearch found no costly mistake.")
    for rank, mistake in enumerate(analysis.mistakes[:MAX_PRINTED_MISTAKES], 1):
        _print_mistake(rank, mistake, names[mistake.team])

    grouped: defaultdict[tuple[int, str], list[RuleMistake]] = defaultdict(list)
    for rule_mistake in analysis.rule_mistakes:
        grouped[rule_mistake.team, rule_mistake.kind].append(rule_mistake)
    for team in sorted({team for team, _ in grouped}):
        print()
        print_escaped(f"Rule mistakes of {names[team]}")
        for kind in RULE_KINDS:
            if group := grouped[team, kind]:
                example = f"first on turn {group[0].turn}: {group[0].description}"
                print_escaped(f"  {len(group):5} {kind:15} {example}")


def _print_mistake(rank: int, mistake: Mistake, name: str) -> None:
    loss = f"{100 * mistake.win_probability_loss:.0f} ± {100 * mistake.standard_error:.0f}"
    print_escaped(f"{rank:4}. turn {mistake.turn}, {name} loses {loss} points ({mistake.kind})")
    print_escaped(f"      {mistake.description}")
    for label, commands in (
        ("played", [change.played for change in mistake.changes]),
        ("better", [change.better for change in mistake.changes]),
    ):
        print_escaped(f"      {label}: {', '.join(filter(None, commands)) or 'no command'}")


def print_totals(totals: Totals) -> None:
    games = "game" if totals.game_count == 1 else "games"
    print(f"{totals.game_count:,} {games}. Losses are in percentage points of win probability.")
    for title, rows in {
        "kind": totals.by_kind,
        "task": totals.by_task,
        "phase": totals.by_phase,
        "map size": totals.by_size,
    }.items():
        table = create_table(title, "games", "mistakes", "loss per game", "rule mistakes")
        for key, row in rows.items():
            is_size = rows is totals.by_size
            game_count = totals.game_counts_by_size[key] if is_size else totals.game_count
            table.add_row(
                escape_control_characters(key),
                f"{game_count:,}",
                f"{row.mistake_count:,}",
                f"{100 * row.win_probability_loss / game_count:.1f}",
                f"{row.rule_mistake_count:,}",
            )
        create_console().print(table)

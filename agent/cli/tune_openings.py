"""`lamplighter tune --openings`."""

from collections.abc import Sequence
from itertools import count
from math import comb

from ..arena.bot_spec import BotSpec
from ..arena.equilibrium import PayoffMatrix, apply_opening_weights, measure_payoff_matrix
from ..arena.fault_filter import FaultFilter
from ..arena.match import Match
from ..core.game import SIZES
from ..policy.config.settings import OPENINGS
from ..policy.strategy import Strategy
from .progress import show_progress
from .tables import create_console, create_table
from .terminal import escape_control_characters


def optimize_opening_weights(
    arena: FaultFilter,
    strategy: Strategy,
    opponents: Sequence[BotSpec],
    size: int | None,
    game_count: int,
    seed: int,
) -> tuple[Strategy, list[PayoffMatrix]]:
    """Sets the maximin opening weights for `size`, or for every size if it is None."""
    sizes = SIZES if size is None else [size]
    pairing_count = comb(len(OPENINGS), 2) + len(OPENINGS) * len(opponents)
    completed_games = count(2, 2)
    with show_progress(len(sizes) * pairing_count * game_count, "games") as update_progress:

        def report_progress(match: Match) -> None:
            update_progress(next(completed_games), f"{match.bot} against {match.rival}")

        matrices = [
            measure_payoff_matrix(
                arena, strategy, opponents, map_size, game_count, seed, report_progress
            )
            for map_size in sizes
        ]
    for matrix in matrices:
        strategy = apply_opening_weights(strategy, matrix.size, matrix.weights)
    return strategy, matrices


def serialize_matrices(matrices: Sequence[PayoffMatrix]) -> dict[str, object]:
    return {"sizes": list(map(_serialize_matrix, matrices))}


def print_matrices(matrices: Sequence[PayoffMatrix]) -> None:
    console = create_console()
    for matrix in matrices:
        table = create_table(f"{matrix.size}×{matrix.size}", *OPENINGS, "the mix")
        columns = zip(
            matrix.opponent_names, *matrix.scores, matrix.mixed_strategy_scores, strict=True
        )
        for opponent_name, *scores in columns:
            table.add_row(
                f"against {escape_control_characters(opponent_name)}", *map("{:.0%}".format, scores)
            )
        table.add_row("weight", *map("{:.2f}".format, matrix.weights), style="bold")
        console.print(table, soft_wrap=False)


def _serialize_matrix(matrix: PayoffMatrix) -> dict[str, object]:
    return {
        "size": matrix.size,
        "mix": dict(zip(OPENINGS, matrix.weights.tolist(), strict=True)),
        "answers": matrix.opponent_names,
        "scores": dict(zip(OPENINGS, matrix.scores.tolist(), strict=True)),
    }

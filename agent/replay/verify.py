"""Compares a recorded game with its simulation on the engine."""

from itertools import zip_longest

from ..core.game import Game
from .model import RULES_VERSION, UNKNOWN_RULES_VERSION, Replay, compute_fingerprint


def find_mismatch(replay: Replay) -> str | None:
    """Describes why the engine cannot reproduce `replay`. Returns None if it can."""
    return find_incompatibility(replay) or find_first_mismatch(replay)


def find_incompatibility(replay: Replay) -> str | None:
    """Describes why `replay` cannot be simulated at all: other rules, or no seed."""
    if replay.rules == UNKNOWN_RULES_VERSION:
        return (
            "it has no `version`, so it was played under older rules"
            f" than the engine's {RULES_VERSION}"
        )
    if replay.rules.split(".")[:2] != RULES_VERSION.split(".")[:2]:
        return f"it was played under rules {replay.rules!r}, and the engine plays {RULES_VERSION}"
    if replay.seed is None:
        return "it has no seed"
    return None


def find_first_mismatch(replay: Replay) -> str | None:
    """Describes the first turn on which the simulation differs from the recorded data."""
    for game in replay.simulate():
        recorded = replay.observations.get(game.turn)
        if recorded is not None and recorded != game.observation():
            return _describe_line_mismatch(game, recorded)
        if game.turn < len(replay.fingerprints):
            expected, actual = replay.fingerprints[game.turn], compute_fingerprint(game)
            if expected != actual:
                return (
                    f"turn {game.turn}: the file has the fingerprint {expected!r},"
                    f" the engine {actual!r}"
                )
    return _find_result_mismatch(replay, game)


def _describe_line_mismatch(game: Game, recorded: list[str]) -> str:
    lines = enumerate(zip_longest(recorded, game.observation(), fillvalue=""), start=1)
    line_number, (recorded_line, simulated_line) = next(
        line for line in lines if line[1][0] != line[1][1]
    )
    return (
        f"turn {game.turn}, line {line_number}:"
        f" the file has {recorded_line!r}, the engine {simulated_line!r}"
    )


def _find_result_mismatch(replay: Replay, game: Game) -> str | None:
    recorded_turn_count = max(
        len(replay.commands), len(replay.fingerprints) - 1, *replay.observations
    )
    if game.turn < recorded_turn_count:
        cause = "the engine's game is over" if game.over else "the commands end"
        return f"turn {game.turn}: {cause}, but the file goes on to turn {recorded_turn_count}"
    if replay.ranks is None:
        return None
    result = replay.result(game)
    if not result.finished:
        return f"turn {game.turn}: the file's game is over, but the engine's goes on"
    first_rank, second_rank = replay.ranks
    recorded_winner = None if first_rank == second_rank else int(second_rank < first_rank)
    if recorded_winner != result.winner:
        return (
            f"turn {game.turn}: the file has {_format_outcome(recorded_winner)},"
            f" the engine {_format_outcome(result.winner)}"
        )
    return None


def _format_outcome(winner: int | None) -> str:
    return "a draw" if winner is None else f"a win for team {winner}"

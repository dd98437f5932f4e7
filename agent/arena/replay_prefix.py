"""The replay prefix from which a game starts: an empty replay, or part of a recorded game."""

from pathlib import Path

from ..core.game import SIZES, Game
from ..errors import InputError
from ..files import escape_surrogates
from ..replay.model import Replay
from ..replay.reader import read_replay


def create_empty_replay(seed: int, size: int | None = None) -> Replay:
    """The prefix for a game that starts on turn 0."""
    if size is not None and size not in SIZES:
        raise InputError(f"the size must be 12, 16, 24 or 32, not {size}")
    return Replay(seed, size or Game(seed).size, ("", ""))


def load_replay_prefix(source: Path | str, turn: int) -> Replay:
    """The recorded game in `source`, truncated before `turn`."""
    recorded = read_simulated_replay(source)
    validate_turn(recorded, turn, source)
    return recorded.create_branch(turn, escape_surrogates(Path(source).name))


def read_simulated_replay(source: Path | str) -> Replay:
    recorded = read_replay(source)
    if not recorded.simulated:
        raise InputError(f"{source} uses a different rules version, so it cannot be continued")
    return recorded


def validate_turn(recorded: Replay, turn: int, source: Path | str) -> None:
    final_state = recorded.last_state()
    last_turn = final_state.turn - 1 if final_state.over else final_state.turn
    if not 0 <= turn <= last_turn:
        raise InputError(f"{source} can be continued from turn 0 to {last_turn}, not from {turn}")

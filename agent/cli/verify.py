"""`lamplighter verify`."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from .terminal import print_escaped
lazy from ..replay.reader import parse_replay
lazy from ..replay.verify import find_first_mismatch, find_incompatibility
lazy from .replay_batch import ReplayBatch


def verify(
    files: Annotated[list[Path], typer.Argument(help="Replays, or directories of them.")],
) -> None:
    """Simulate replays on the engine, and report the first mismatch."""
    batch = ReplayBatch(files)
    mismatch_count = 0
    for file, (is_valid, message) in batch.map(_verify_file):
        print_escaped(f"{file}: {message}")
        mismatch_count += not is_valid
    raise typer.Exit(2 if batch.error_count else 1 if mismatch_count else 0)


def _verify_file(file: Path) -> tuple[bool, str]:
    replay = parse_replay(file)
    if incompatibility := find_incompatibility(replay):
        raise InputError(f"{file}: cannot be verified: {incompatibility}")
    if mismatch := find_first_mismatch(replay):
        return False, f"differs on {mismatch}"
    if state_count := len(replay.observations or replay.fingerprints):
        return True, f"ok, all {state_count} states agree"
    if replay.ranks:
        return True, "ok, the length and the winner agree (the file records no states)"
    return True, "ok, the commands play (the file records no states and no result)"

"""`lamplighter inspect`."""

from pathlib import Path
from typing import Annotated
lazy import json

import typer
lazy import msgspec

lazy from ..analysis.summary import Summary, summarize_replay
lazy from ..replay.reader import read_replay
lazy from .inspect_report import print_summary, print_summary_table
lazy from .log_output import print_fault_logs
lazy from .replay_batch import ReplayBatch


def inspect(
    files: Annotated[list[Path], typer.Argument(help="Replays, or directories of them.")],
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one line of JSON per file.")
    ] = False,
) -> None:
    """Report on one game, or tabulate many."""
    batch = ReplayBatch(files)
    if as_json:
        for file, summary in batch.map(_summarize_file):
            print(json.dumps({"file": str(file)} | msgspec.to_builtins(summary)))
    elif len(batch.files) == 1:
        for _, replay in batch.map(read_replay):
            print_summary(summarize_replay(replay))
            print_fault_logs(replay)
    elif games := list(batch.map(_summarize_file)):
        print_summary_table(games)
    raise typer.Exit(2 if batch.error_count else 0)


def _summarize_file(file: Path) -> Summary:
    return summarize_replay(read_replay(file))

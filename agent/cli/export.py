"""`lamplighter export`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

from .interrupts import interrupt_once
from .output_paths import validate_output_path
from .progress import show_progress
from .terminal import print_error, print_escaped
lazy from ..export import ExportResult, export_table
lazy from ..replay.directory import list_replay_files


def export(
    paths: Annotated[list[Path], Argument(help="Replays, or directories of them.")],
    out: Annotated[Path, Option(help="The .csv or .parquet file to write.")],
    table: Annotated[
        Literal["games", "turns", "commands"],
        Option(help="A row for each game, for each team on each turn, or for each command."),
    ] = "games",
    jobs: Annotated[
        int | None, Option(help="The number of processes.", show_default="one per core")
    ] = None,
) -> None:
    """Write a table of games, turns or commands."""
    files = [file for path in paths for file in list_replay_files(path)]
    validate_output_path(out, files)
    reported_error_count = 0

    def report_progress(result: ExportResult) -> None:
        nonlocal reported_error_count
        for error in result.errors[reported_error_count:]:
            print_error(error)
        reported_error_count = len(result.errors)
        update_progress(result.game_count + reported_error_count, f"{result.row_count:,} rows")

    # SIGTERM must also remove the temporary file.
    with interrupt_once(), show_progress(len(files), "games") as update_progress:
        result = export_table(files, table, out, jobs=jobs, on_progress=report_progress)
    rows = "row" if result.row_count == 1 else "rows"
    games = "game" if len(files) == 1 else "games"
    print_escaped(
        f"Wrote {out}: {result.row_count:,} {rows}, from {result.game_count:,} of {len(files):,}"
        f" {games}."
    )
    raise Exit(2 if result.errors else 0)

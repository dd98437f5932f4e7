"""One replay as an Arrow table of games, turns or commands. docs/exporting.md has the columns."""

from typing import Literal

lazy import pyarrow as pa  # type: ignore[import-untyped]

from ...errors import InputError
from ...extras import require_extra
from ...replay.model import Replay
lazy from . import commands, games, turns

require_extra("export", "pyarrow")

TableName = Literal["games", "turns", "commands"]


def build_table(replay: Replay, table: TableName, file: str | None = None) -> pa.Table:
    """`file` is the value of the first column, which identifies the game."""
    validate_table_name(table)
    module = {"games": games, "turns": turns, "commands": commands}[table]
    rows = pa.table(module.compute_columns(replay), module.SCHEMA)
    return rows.add_column(0, "file", pa.repeat(pa.scalar(file, pa.string()), len(rows)))


def validate_table_name(table: str) -> None:
    if table not in ("games", "turns", "commands"):
        raise InputError(f"table must be games, turns or commands, not {table!r}")

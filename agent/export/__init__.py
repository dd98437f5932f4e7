"""Exports many replays to one table file, on all cores and in constant memory."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass, field
from itertools import batched
from pathlib import Path

lazy import pyarrow as pa  # type: ignore[import-untyped]

from ..analysis.tables import TableName, build_table, validate_table_name
from ..arena.executors.local import LocalExecutor
from ..errors import InputError
from ..files import escape_surrogates, open_atomically
from ..replay.reader import read_replay
from ..suffixes import TABLE_SUFFIXES, get_format_suffix
lazy from .writers import write_csv, write_parquet

__all__ = ["ExportResult", "build_table", "export_table"]

FILES_PER_TASK = 8
MIN_FILES_PER_WORKER = 32  # fewer take less time than starting a process

# The rows of the valid files, if there are any, and the errors of the others.
type TaskResult = tuple[pa.Table | None, list[InputError]]


@dataclass
class ExportResult:
    game_count: int = 0
    row_count: int = 0
    errors: list[InputError] = field(default_factory=list)  # one for each skipped file


def export_table(
    files: Iterable[Path | str] | Path | str,
    table: TableName,
    output_path: Path | str,
    *,
    jobs: int | None = None,
    on_progress: Callable[[ExportResult], None] = lambda result: None,
) -> ExportResult:
    """Writes the rows of `files`, in order, to a .csv or .parquet file. Skips invalid replays.

    If none is valid, raises InputError and leaves `output_path` unchanged.
    """
    output_path = Path(output_path)
    suffix = get_format_suffix(output_path, TABLE_SUFFIXES)
    validate_table_name(table)
    if jobs is not None and jobs < 1:
        raise InputError(f"at least one job is required, not {jobs}")
    paths = [str(file) for file in ([files] if isinstance(files, Path | str) else files)]
    worker_count = min(jobs or os.process_cpu_count() or 1, len(paths) // MIN_FILES_PER_WORKER)
    result = ExportResult()

    def collect_tables(task_results: Iterator[TaskResult]) -> Iterator[pa.Table]:
        for index, (rows, errors) in enumerate(task_results, 1):
            result.errors += errors
            result.game_count = min(index * FILES_PER_TASK, len(paths)) - len(result.errors)
            if rows is not None:
                result.row_count += len(rows)
                yield rows
            on_progress(result)
        if not result.game_count:
            message = f"{output_path} was not written, since there is no valid replay"
            raise InputError(message) from next(iter(result.errors), None)

    with (
        closing(_run_tasks(paths, table, worker_count)) as task_results,
        open_atomically(output_path) as file,
    ):
        (write_csv if suffix == ".csv" else write_parquet)(collect_tables(task_results), file)
    return result


def _run_tasks(paths: list[str], table: TableName, worker_count: int) -> Generator[TaskResult]:
    """Yields results in order. The number of pending tasks is bounded, and so is the memory."""
    batches = batched(paths, FILES_PER_TASK, strict=False)
    if worker_count < 2:
        yield from (_build_rows(batch, table) for batch in batches)
        return
    pending: deque[Future[TaskResult]] = deque()
    with closing(LocalExecutor(worker_count)) as executor:
        for batch in batches:
            pending.append(executor.submit(_build_rows, batch, table))
            if len(pending) > 2 * worker_count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def _build_rows(paths: Iterable[str], table: TableName) -> TaskResult:
    tables, errors = [], []
    for path in paths:
        try:
            tables.append(build_table(read_replay(path), table, escape_surrogates(path)))
        except InputError as error:
            errors.append(error)
        except (pa.ArrowInvalid, OverflowError) as error:
            errors.append(InputError(f"{path}: a value does not fit its column: {error}"))
    return pa.concat_tables(tables).combine_chunks() if tables else None, errors

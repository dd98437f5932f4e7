"""Finds the mistakes in one replay or in many, on all cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import starmap
from pathlib import Path
from typing import Any

from .analysis.mistakes.model import Analysis
from .analysis.mistakes.pipeline import ProgressCallback, TaskMapper, run_analysis
from .analysis.mistakes.totals import compute_totals
from .arena.executors.local import LocalExecutor
from .errors import InputError
from .replay.model import Replay
from .replay.reader import read_replay

__all__ = ["Analysis", "analyze_files", "analyze_replay", "compute_totals"]


def analyze_replay(
    replay: Replay | Path | str,
    team: int | str | None = None,
    *,
    jobs: int | None = None,
    on_progress: ProgressCallback = lambda fraction: None,
) -> Analysis:
    """`team` is an index or a name, and None selects both. `jobs` does not affect the result."""
    if not isinstance(replay, Replay):
        replay = read_replay(replay)
    teams = [index for index, name in enumerate(replay.teams) if team in (None, index, name)]
    if not teams:
        first, second = replay.teams
        raise InputError(f"team must be 0, 1, {first!r} or {second!r}, not {team!r}")
    with _create_mapper(jobs) as map_tasks:
        return run_analysis(replay, teams, map_tasks, on_progress)


def analyze_files(
    files: Iterable[Path | str],
    team: int | str | None = None,
    *,
    jobs: int | None = None,
    on_error: Callable[[InputError], None] | None = None,
) -> Iterator[tuple[Path, Analysis]]:
    """Yields each file with its analysis, in order. With `on_error`, skips the invalid files."""
    paths = [Path(file) for file in files]
    with _create_mapper(jobs) as map_tasks:
        results = map_tasks(_analyze_file, [(path, team) for path in paths])
        for path, result in zip(paths, results, strict=True):
            if isinstance(result, Analysis):
                yield path, result
            elif on_error:
                on_error(result)
            else:
                raise result


def _analyze_file(path: Path, team: int | str | None) -> Analysis | InputError:
    try:
        replay = read_replay(path)
    except InputError as error:
        return error
    try:
        return analyze_replay(replay, team, jobs=1)
    except InputError as error:
        return InputError(f"{path}: {error}")


@contextmanager
def _create_mapper(jobs: int | None) -> Iterator[TaskMapper]:
    if (os.process_cpu_count() if jobs is None else jobs) == 1:
        yield starmap
        return

    def map_tasks(task: Callable[..., Any], arguments: list[tuple[Any, ...]]) -> Iterator[Any]:
        futures = deque(executor.submit(task, *row) for row in arguments)
        while futures:
            yield futures.popleft().result()

    with closing(LocalExecutor(jobs)) as executor:
        yield map_tasks

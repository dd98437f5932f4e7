"""Submits games to an executor, stores each as it ends, and yields them in submission order."""

from collections.abc import Iterator
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, NamedTuple

from .executors.executor import Executor
from .game_result import GameResult
from .game_task import run_game
from .result_store import GameId, ResultStore

TASKS_PER_WORKER = 2  # one running and one queued, so that no worker is idle


class GameTask(NamedTuple):
    game_id: GameId
    is_reusable: bool
    arguments: tuple[Any, ...]  # of `run_game`


def run_tasks(
    tasks: Iterator[GameTask], executor: Executor, store: ResultStore | None
) -> Iterator[tuple[GameResult, bool]]:
    """Yields each result and whether it was reused. The order is independent of worker timing."""
    stored_results = store.results if store else {}
    completed: SimpleQueue[Future[Any]] = SimpleQueue()
    running: dict[Future[Any], tuple[int, str]] = {}
    ready: dict[int, tuple[GameResult, bool]] = {}
    indexed_tasks, next_index = enumerate(tasks), 0
    while True:
        while (
            next_index not in ready
            and len(running) < TASKS_PER_WORKER * executor.get_worker_count()
        ):
            index, task = next(indexed_tasks, (None, None))
            if index is None or task is None:
                break
            if task.is_reusable and task.game_id in stored_results:
                ready[index] = stored_results[task.game_id], True
            else:
                future = executor.submit(run_game, *task.arguments)
                running[future] = index, task.game_id[0]
                future.add_done_callback(completed.put)
        if next_index in ready:
            yield ready.pop(next_index)
            next_index += 1
        elif running:
            future = completed.get()
            result, replay = future.result()
            index, result.key = running.pop(future)
            if store:
                store.add_result(result, replay)
            ready[index] = result, False
        else:
            return

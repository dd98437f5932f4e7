"""Runs games in a pool of local processes."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.context import BaseContext, SpawnContext, SpawnProcess
from multiprocessing.queues import SimpleQueue
from pathlib import Path
from types import ModuleType
from typing import Any

from ...errors import InputError
from ...hosts.threads import limit_thread_count


class LocalExecutor:
    worker_lost_error: type[Exception] = BrokenExecutor

    def __init__(self, worker_count: int | None) -> None:
        if worker_count is not None and worker_count < 1:
            raise InputError(f"at least one job is required, not {worker_count}")
        self._worker_count = worker_count or os.process_cpu_count() or 1
        context = _select_context()
        shutdown_reader, self._shutdown_writer = context.Pipe(duplex=False)
        self._free_cores: SimpleQueue[int] | None = None
        if sys.platform == "linux" and self._worker_count == len(cores := os.sched_getaffinity(0)):
            self._free_cores = context.SimpleQueue()
            for core in cores:
                self._free_cores.put(core)
        self._pool = ProcessPoolExecutor(
            self._worker_count,
            context,
            _initialize_worker,
            (shutdown_reader, self._shutdown_writer, self._free_cores),
        )
        self._pool.submit(int)  # forks now, before the caller starts any thread

    def get_worker_count(self) -> int:
        return self._worker_count

    def share_argument(self, value: Any) -> Any:
        return value

    def submit(self, task: Callable[..., Any], *arguments: Any) -> Future[Any]:
        return self._pool.submit(_run_task, task, *arguments)

    def close(self) -> None:
        with suppress(OSError):
            self._shutdown_writer.send_bytes(b"")
        self._shutdown_writer.close()
        self._pool.shutdown()
        if self._free_cores:
            self._free_cores.close()


class _SpawnProcessWithoutMain(SpawnProcess):
    """Does not run the caller's script again, which therefore needs no `__main__` guard."""

    def start(self) -> None:
        main_module, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            super().start()
        finally:
            sys.modules["__main__"] = main_module


class _SpawnContextWithoutMain(SpawnContext):
    Process = _SpawnProcessWithoutMain


def _select_context() -> BaseContext:
    """Fork starts fastest, but is safe only on Linux and in a single-threaded process."""
    if sys.platform == "linux" and len(list(Path("/proc/self/task").iterdir())) == 1:
        return multiprocessing.get_context("fork")
    return _SpawnContextWithoutMain()


_task_running = threading.Event()


def _initialize_worker(
    shutdown_reader: Connection, shutdown_writer: Connection, free_cores: SimpleQueue[int] | None
) -> None:
    for signal_number in signal.SIGINT, signal.SIGHUP:  # the parent process handles these
        signal.signal(signal_number, lambda *_: None)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    shutdown_writer.close()
    threading.Thread(target=_exit_on_shutdown, args=(shutdown_reader,), daemon=True).start()
    limit_thread_count()
    # A worker and its bots take turns, so on one core they never wait for another to wake.
    if free_cores:
        os.sched_setaffinity(0, [free_cores.get()])


def _exit_on_shutdown(shutdown_reader: Connection) -> None:
    shutdown_reader.poll(None)
    _task_running.wait(1)  # exiting while a result is being sent would hang the pool
    os._exit(0)


def _run_task(task: Callable[..., Any], *arguments: Any) -> Any:
    _task_running.set()
    try:
        return task(*arguments)
    finally:
        _task_running.clear()

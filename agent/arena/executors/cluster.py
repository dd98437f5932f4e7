"""Runs games on a Dask cluster. Bots are sent through the scheduler, so no disk is shared."""

import pickle
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache
from math import inf
from time import monotonic
from typing import Any, cast

from ...errors import InputError
from ...hosts.threads import limit_thread_count
from ..package_hash import compute_source_hash

CONNECT_TIMEOUT = 10


class ClusterExecutor:
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client, KilledWorker
            from distributed.comm.addressing import get_address_host_port
        except ImportError:
            raise InputError("--scheduler requires Dask: pip install distributed") from None
        try:
            get_address_host_port(address)  # Client is slow to reject an invalid address
            self._client: Any = cast(Any, Client)(
                address, timeout=CONNECT_TIMEOUT, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise InputError(f"there is no Dask scheduler at {address}: {error}") from None
        self._worker_count, self._last_count_time = 0, -inf
        self.worker_lost_error: type[Exception] = KilledWorker

    def get_worker_count(self) -> int:
        if monotonic() > self._last_count_time + 1:  # cached, since a query is a round trip
            self._worker_count = sum(self._client.nthreads().values())
            self._last_count_time = monotonic()
        return max(self._worker_count, 1)

    def share_argument(self, value: Any) -> Any:
        # Unlike scattered data, a task's result can be recomputed after a worker dies.
        return self._client.submit(pickle.loads, pickle.dumps(value))

    def submit(self, task: Callable[..., Any], *arguments: Any) -> Future[Any]:
        future: Future[Any] = self._client.submit(
            _run_task, compute_source_hash(), task, *arguments, pure=False
        )
        return future

    def close(self) -> None:
        self._client.close()


def _run_task(source_hash: str, task: Callable[..., Any], *arguments: Any) -> Any:
    if source_hash != compute_source_hash():
        raise InputError("a cluster worker has a different version of Lamplighter")
    _limit_thread_count_once()
    return task(*arguments)


_limit_thread_count_once = cache(limit_thread_count)

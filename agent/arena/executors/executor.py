"""The interface of the executors."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Protocol


class Executor(Protocol):
    worker_lost_error: type[Exception]  # raised for a task whose worker died

    def get_worker_count(self) -> int:
        """The number of tasks that can run concurrently."""

    def share_argument(self, value: Any) -> Any:
        """Returns a handle to pass for `value`, so that it is not serialized for every task."""

    def submit(self, task: Callable[..., Any], *arguments: Any) -> Future[Any]: ...

    def close(self) -> None:
        """Cancels the tasks in progress."""

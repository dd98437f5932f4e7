"""Applies a function to many replay files, continuing past invalid ones."""

import signal
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from ..errors import InputError
from ..replay.directory import list_replay_files
from .terminal import print_error

FILES_PER_TASK = 16


class ReplayBatch:
    """The files in `paths`, with directories expanded. `error_count` counts invalid files."""

    def __init__(self, paths: list[Path]) -> None:
        self.files = [file for path in paths for file in list_replay_files(path)]
        self.error_count = 0

    def map[T](self, function: Callable[[Path], T]) -> Iterator[tuple[Path, T]]:
        """Yields each valid file with its result, in order. A large batch runs in parallel."""
        for file, result in zip(
            self.files, self._map_files(partial(_catch_input_error, function)), strict=True
        ):
            if isinstance(result, InputError):
                print_error(result)
                self.error_count += 1
            else:
                yield file, result

    def _map_files[T](self, function: Callable[[Path], T]) -> Iterator[T]:
        if len(self.files) <= FILES_PER_TASK:
            yield from map(function, self.files)
            return
        ignore_interrupts = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)
        pool = ProcessPoolExecutor(initializer=ignore_interrupts)
        try:
            yield from pool.map(function, self.files, chunksize=FILES_PER_TASK)
        finally:
            pool.shutdown(cancel_futures=True)


def _catch_input_error[T](function: Callable[[Path], T], file: Path) -> T | InputError:
    try:
        return function(file)
    except InputError as error:
        return error

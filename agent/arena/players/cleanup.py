"""Kills a bot's processes and removes its directory, even if this process is killed first.

Run as a script, this file is the watchdog, so it imports only the standard library.
"""

import json
import os
import shutil
import signal
import sys
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from pathlib import Path


class BotResources:
    """What one bot may leave behind. Create it before the bot's process."""

    def __init__(self, directory: str) -> None:
        self.directory = directory
        self.marker_variable = f"LAMPLIGHTER_BOT_{os.urandom(8).hex()}"
        self._process_group: int | None = None
        self._older_pids = _list_pids()
        self._notify_watchdog([directory, None])

    def set_process_group(self, process_group: int) -> None:
        self._process_group = process_group
        self._notify_watchdog([self.directory, process_group])

    def release(self) -> None:
        _release(self.marker_variable, self.directory, self._process_group, self._older_pids)
        self._notify_watchdog(None)

    def _notify_watchdog(self, resources: list[object] | None) -> None:
        line = json.dumps([self.marker_variable, resources]) + "\n"
        with suppress(BrokenPipeError):  # the watchdog was killed, but `release` still works
            os.write(_start_watchdog(os.getpid()), line.encode())


def _release(
    marker_variable: str, directory: str, process_group: int | None, older_pids: Collection[str]
) -> None:
    """Descendants that left the group are found by `marker_variable`, or else by their parent."""
    for pid in _list_pids().difference(older_pids):
        with suppress(OSError):
            if marker_variable.encode() in Path(f"/proc/{pid}/environ").read_bytes():
                _kill_tree(int(pid))
    if process_group:
        with suppress(OSError):
            os.killpg(process_group, signal.SIGKILL)
    shutil.rmtree(directory, ignore_errors=True)


def _list_pids() -> set[str]:
    """Empty on a system without /proc."""
    with suppress(FileNotFoundError):
        return set(filter(str.isdecimal, os.listdir("/proc")))  # noqa: PTH208 (4 times faster)
    return set()


def _kill_tree(pid: int) -> None:
    with suppress(OSError):
        os.kill(pid, signal.SIGSTOP)  # so that it starts no more children
        for children_file in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children_file.read_text().split():
                _kill_tree(int(child))
    with suppress(OSError):
        os.kill(pid, signal.SIGKILL)


@cache
def _start_watchdog(_owner_pid: int) -> int:
    """Returns the pipe to the watchdog. Each process has its own, so a fork starts another."""
    reader, writer = os.pipe()
    os.posix_spawn(
        sys.executable,
        [sys.executable, "-I", "-S", __file__],
        os.environ,
        file_actions=[
            (os.POSIX_SPAWN_DUP2, reader, 0),
            (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
            (os.POSIX_SPAWN_DUP2, 1, 2),
        ],
        setpgroup=0,  # so that a signal to the owner's group does not reach it
    )
    os.close(reader)
    return writer


def _run_watchdog() -> None:
    """The input ends when its owner does, for whatever reason."""
    unreleased = {}
    for line in sys.stdin:
        marker_variable, resources = json.loads(line)
        unreleased[marker_variable] = resources
        if resources is None:
            del unreleased[marker_variable]
    for marker_variable, (directory, process_group) in unreleased.items():
        _release(marker_variable, directory, process_group, older_pids=())


if __name__ == "__main__":
    _run_watchdog()

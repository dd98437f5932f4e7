"""The overhead of `match` between built-in bots: time outside their turns, and memory."""

import os
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from lamplighter import Arena
from tests.arena.bots import LAMPLIGHTER, count_lines

CORE_COUNT = len(os.sched_getaffinity(0))


def measure_overhead_fraction(bot: str, games: int, size: int | None) -> float:
    """Of all cores' wall-clock time, with results and the replays of losses written to disk."""
    with tempfile.TemporaryDirectory() as directory, Arena(out=directory) as arena:
        arena.match(bot, bot, 2 * CORE_COUNT, seed=-CORE_COUNT, size=12)  # warms up every worker
        start = time.perf_counter()
        match = arena.match(bot, bot, games, size=size)
        core_seconds = CORE_COUNT * (time.perf_counter() - start)
    return 1 - sum(sum(result.total_seconds) for result in match.results) / core_seconds


def measure_peak_megabytes(games: int) -> float:
    """The resident set size of the command and its workers together."""
    peak = 0
    with tempfile.TemporaryDirectory() as directory:
        command = [*LAMPLIGHTER, "match", "idle", "idle", f"--games={games}", "--size=12"]
        parent = psutil.Popen([*command, "--out=."], cwd=directory, stdout=subprocess.DEVNULL)
        while parent.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(
                    peak, sum(process.memory_info().rss for process in (parent, *parent.children()))
                )
            time.sleep(0.1)
        assert count_lines(Path(directory, "games.jsonl")) == games
    return peak / 2**20


def main() -> None:
    print("| `match` | |\n| --- | --- |")
    for bot, games, size in ("baseline", 200, None), ("planner", 40, 12):
        fraction = measure_overhead_fraction(bot, games, size)
        print(f"| time outside thinking, {games} games of `{bot}` | {fraction:.1%} |")
    for games in 1_000, 10_000:
        print(
            f"| peak memory, {games:,} games of `idle` | {measure_peak_megabytes(games):.0f} MB |"
        )


if __name__ == "__main__":
    main()

"""Benchmarks `export` and `render`: wall-clock time, CPU time and the largest process's memory.

python -m tests.benchmarks.exporting REPLAY_DIRECTORY [--games 1000] [--only turns.csv ...]
"""

import os
import subprocess
import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from lamplighter.replay.directory import list_replay_files

SHOWCASE = Path(__file__).parents[2] / "replays/showcase.json.xz"
TABLE_OUTPUTS = ["turns.csv", "turns.parquet", "games.csv", "commands.parquet"]
IMAGE_OUTPUTS = ["showcase.png", "showcase.gif", "showcase.mp4"]
COMMAND = [sys.executable, "-c", "from lamplighter.cli.app import main; main()"]


def measure_command(arguments, output_path):
    start = perf_counter()
    process = subprocess.Popen(
        [*COMMAND, *arguments, "--out", output_path], stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0, output_path.name
    print(
        f"{output_path.name:18} {perf_counter() - start:5.1f} s,"
        f" {usage.ru_utime + usage.ru_stime:5.1f} s of CPU, {usage.ru_maxrss / 1024:4.0f} MiB RSS,"
        f" {output_path.stat().st_size / 2**20:6.1f} MiB written"
    )


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--only", nargs="+", default=TABLE_OUTPUTS + IMAGE_OUTPUTS)
    options = parser.parse_args()
    files = list_replay_files(options.directory)[: options.games]
    print(f"{len(files)} games, {os.process_cpu_count()} cores")
    with TemporaryDirectory() as directory:
        for name in options.only:
            path = Path(directory, name)
            if name in IMAGE_OUTPUTS:
                measure_command(["render", SHOWCASE], path)
            else:
                measure_command(["export", *files, "--table", path.stem], path)


if __name__ == "__main__":
    main()

"""Games per minute between external bots: `match`, the official tournament, kaggle-environments.

    python -m tests.benchmarks.arena [STARTER_KIT_DIRECTORY]

By default the bots are trivial: they read each turn and send no command. Each runner has
all cores, 16×16 maps and the same Python, and writes every replay. Rates are taken between the
first replay and the last, which leaves out every runner's start-up.
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.arena.bots import LAMPLIGHTER, OFFICIAL_COMMAND, write_bot

CORE_COUNT = len(os.sched_getaffinity(0))
RUN_SECONDS = {
    "`lamplighter match`": 8,
    "`lux-ai-2021 --tournament`": 22,
    "kaggle-environments": 22,
}

KAGGLE_SCRIPT = """
import itertools, json, pathlib, sys
from kaggle_environments import make

for seed in itertools.count(int(sys.argv[1]), int(sys.argv[2])):
    env = make("lux_ai_2021", {"seed": seed, "width": 16, "height": 16})
    assert [seat.status for seat in env.run(["a/agent.py", "b/agent.py"])[-1]] == ["DONE"] * 2
    pathlib.Path(f"replays/{seed}.json").write_text(json.dumps(env.toJSON()))
"""


def get_commands(runner: str) -> list[list[object]]:
    if runner == "kaggle-environments":
        return [
            [sys.executable, "-c", KAGGLE_SCRIPT, core, CORE_COUNT] for core in range(CORE_COUNT)
        ]
    bots = "a/main.py", "b/main.py"
    if "match" in runner:
        return [
            [*LAMPLIGHTER, "match", *bots, "--games=99998", "--size=16", "--replays=all", "--out=."]
        ]
    options = f"--maxConcurrentMatches={CORE_COUNT}", f"--python={sys.executable}"
    return [[OFFICIAL_COMMAND, "--tournament", "--width=16", "--height=16", *options, *bots]]


def measure_throughput(runner: str, kit: Path | None) -> tuple[int, float]:
    """Returns the number of finished games, and games per minute."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        directory = Path(name)
        (directory / "replays").mkdir()
        for bot in directory / "a", directory / "b":
            shutil.copytree(kit, bot) if kit else write_bot(bot)
        processes = [
            subprocess.Popen(
                list(map(str, command)), cwd=directory, stdout=subprocess.DEVNULL, process_group=0
            )
            for command in get_commands(runner)
        ]
        time.sleep(RUN_SECONDS[runner])
        for process in processes:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        end_times = sorted(path.stat().st_mtime for path in directory.glob("replays/**/*.json"))
    # Games that start together end together, so only whole batches count.
    batch_count = len(end_times) // CORE_COUNT
    if batch_count < 2:
        sys.exit(f"{runner} finished only {len(end_times)} games: is the machine busy?")
    elapsed = end_times[batch_count * CORE_COUNT - 1] - end_times[CORE_COUNT - 1]
    return len(end_times), 60 * (batch_count - 1) * CORE_COUNT / elapsed


def main() -> None:
    kit = Path(sys.argv[1]) if len(sys.argv) > 1 else None
    results = {runner: measure_throughput(runner, kit) for runner in RUN_SECONDS}
    match_rate = results["`lamplighter match`"][1]
    print(f"| two {'starter-kit' if kit else 'trivial'} bots | games | a minute | `match` is |")
    print("| --- | --- | --- | --- |")
    for runner, (games, rate) in results.items():
        print(f"| {runner} | {games} | {rate:,.0f} | {match_rate / rate:.1f}× |")


if __name__ == "__main__":
    main()

"""Benchmarks `inspect`, `view`, rendering, and the latency of a human player's turn.

python -m tests.benchmarks.replays REPLAY_DIRECTORY
"""

import json
import resource
import statistics
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

from lamplighter.arena.game_runner import GameRunner
from lamplighter.arena.replay_prefix import create_empty_replay, load_replay_prefix
from lamplighter.viewer.hints import load_hint_strategy
from lamplighter.viewer.server import Server
from lamplighter.viewer.session import Session
from tests.viewer.browser import evaluate_in_page, launch_chromium, open_page

VIEWPORT = {"width": 1440, "height": 900}
STEP_DELAYS = {"after 0.2 s of thought": 0.2, "with no pause": 0}

# Reading a pixel flushes the canvas, and reading a height forces layout.
DRAW_SCRIPT = """
board.draw();
document.getElementById("board").getContext("2d").getImageData(0, 0, 1, 1);
document.body.offsetHeight;
"""
TIME_ALL_TURNS_SCRIPT = f"""
const times = [];
for (let turn = 0; turn <= state.lastTurn; turn++) {{
  const start = performance.now();
  state.showTurn(turn, 1e-6);
  {DRAW_SCRIPT}
  times.push(performance.now() - start);
  await new Promise(requestAnimationFrame);
}}
return times;
"""
TIME_STEP_SCRIPT = f"""
const start = performance.now();
await new Promise((resolve) => {{
  const turn = state.turn;
  state.addListener(() => state.turn > turn && resolve());
  document.querySelector("[data-action=step]").click();
}});
{DRAW_SCRIPT}
return performance.now() - start;
"""


def time_command(*arguments):
    start = perf_counter()
    command = [Path(sys.executable).with_name("lamplighter"), *arguments]
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return perf_counter() - start, output


def format_latencies(times):
    p99 = statistics.quantiles(times, n=100, method="inclusive")[98]
    return (
        f"{statistics.median(times):.1f} ms median, {p99:.1f} ms at 99%, {max(times):.1f} ms worst"
    )


def measure_step_latencies(page, replay_prefix, delay_seconds):
    with (
        GameRunner(
            (load_hint_strategy(), load_hint_strategy()), replay_prefix, explain=True
        ) as runner,
        Server(Session(runner, 0), lambda: None) as server,
    ):
        open_page(page, server.url)
        times = []
        for _ in range(30):
            sleep(delay_seconds)
            times.append(evaluate_in_page(page, TIME_STEP_SCRIPT))
        return times


def main(directory):
    print("| what | result |\n| --- | --- |")
    for files in sorted(Path(directory).iterdir())[::10], [directory]:
        seconds, output = time_command("inspect", "--json", *files)
        games = [json.loads(line) for line in output.splitlines()]
        peak_megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
        usage = f"{seconds:.1f} s, {peak_megabytes:.0f} MB in a process"
        print(f"| `inspect`, {len(games):,} games | {usage} |")
    largest_game = max(games, key=lambda game: sum(game["tiles"] + game["units"]))

    with TemporaryDirectory() as output_directory, launch_chromium() as browser:
        page_path = Path(output_directory, "page.html")
        seconds, _ = time_command("view", largest_game["file"], "--out", page_path)
        actor_counts = f"{sum(largest_game['tiles'])} tiles and {sum(largest_game['units'])} units"
        print(f"| `view` of the busiest, with {actor_counts} | {seconds:.2f} s |")
        print(f"| its page | {page_path.stat().st_size / 1e6:.2f} MB |")
        page = browser.new_page(viewport=VIEWPORT)
        open_page(page, f"{page_path.as_uri()}#turn={largest_game['turns']}")
        load_ms = evaluate_in_page(page, DRAW_SCRIPT + "return performance.now()")
        print(f"| opened and drawn | {load_ms:.0f} ms |")
        draw_times = evaluate_in_page(page, TIME_ALL_TURNS_SCRIPT)
        print(f"| a turn drawn, without a GPU | {format_latencies(draw_times)} |")
        for scenario, replay_prefix in (
            ("a new 32×32 game", create_empty_replay(1, 32)),
            ("the busiest game from turn 320", load_replay_prefix(largest_game["file"], 320)),
        ):
            for delay_label, delay_seconds in STEP_DELAYS.items():
                times = format_latencies(measure_step_latencies(page, replay_prefix, delay_seconds))
                print(f"| a human's turn answered in {scenario}, {delay_label} | {times} |")


if __name__ == "__main__":
    main(sys.argv[1])

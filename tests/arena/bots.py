"""Small external bots in the starter kit's style, and process helpers."""

import subprocess
import sys
import textwrap
import time
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[2]
OFFICIAL_COMMAND = ROOT / "node_modules/.bin/lux-ai-2021"
LAMPLIGHTER = [sys.executable, "-c", "from lamplighter.cli.app import main; main()"]

KIT_MAIN = """\
import sys
from agent import agent

if __name__ == "__main__":
    class Observation(dict):
        __getattr__ = dict.get

    observation = Observation(step=0, updates=[])
    for line in sys.stdin:
        observation.updates.append(line.rstrip())
        if line == "D_DONE\\n":
            observation.setdefault("player", observation.step or int(observation.updates[0]))
            print(",".join(agent(observation, None)), "D_FINISH", sep="\\n", flush=True)
            observation.update(step=observation.step + 1, updates=[])
"""

# Seeded by all observations so far, so that one incorrect line changes the game.
RANDOM_BOT_SOURCE = """
global crc
lines = observation.updates[1:] if observation.step == 0 else observation.updates
crc = zlib.crc32("|".join(lines).encode(), crc if observation.step else observation.player)
rng = random.Random(crc)
print("thinking, hard")
commands = []
for words in map(str.split, lines):
    if words[0] == "u" and words[2] == str(observation.player):
        move = f"m {words[3]} {rng.choice('nsewccc')}"
        commands.append(f"bcity {words[3]}" if words[7] == "100" else move)
    if words[0] == "ct" and words[1] == str(observation.player):
        commands.append(f"{rng.choice(['r', 'bw'])} {words[3]} {words[4]}")
return commands
"""


def write_bot(directory: Path, body: str = "") -> Path:
    """Writes a bot that runs as a kit bot and as a Kaggle agent. `body` is its function's body."""
    directory.mkdir(parents=True, exist_ok=True)
    imports = [
        name for name in ("os", "random", "subprocess", "sys", "time", "zlib") if name in body
    ]
    (directory / "main.py").write_text(KIT_MAIN)
    (directory / "agent.py").write_text(
        "".join(f"import {name}\n" for name in imports)
        + "def agent(observation, configuration):\n"
        + textwrap.indent(textwrap.dedent(body) + "\nreturn []\n", "    ")
    )
    return directory


def run_official_cli(first: Path, second: Path, seed: int, out: Path) -> None:
    options = ["--seed", seed, "--width", 12, "--height", 12, "--python", sys.executable]
    options += ["--out", out, "--maxtime", 60_000, "--loglevel", 0]
    command = [str(argument) for argument in (OFFICIAL_COMMAND, first, second, *options)]
    subprocess.run(command, cwd=out.parent, check=True, capture_output=True)


def wait_until(condition, timeout=60):
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"the condition was false for {timeout} s"
        time.sleep(0.02)
    return value


def is_running(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def count_lines(path: Path) -> int:
    return path.read_text().count("\n") if path.exists() else 0

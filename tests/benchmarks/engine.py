"""Engine throughput compared with its peers, replaying ladder games from their seeds.

python -m tests.benchmarks.engine EPISODES

EPISODES holds ladder.tsv and ladder/. Also checks every game against its digest.
"""

import csv
import hashlib
import sys
import time
import timeit
from pathlib import Path

from kaggle_environments import make

from lamplighter import Game, read_replay
from tests.core.official import run_official

TIMING_STRIDE = 16
KAGGLE_GAME_COUNT = 12  # a subset of the timed games: each takes almost a second


def compute_digest(replay):
    lines = "".join(game.observation_text() for game in replay.simulate())
    return hashlib.sha256(lines.encode()).hexdigest()[:32]


def time_engine(replays):
    def replay_all():
        for replay in replays:
            game = Game(replay.seed)
            for first, second in replay.commands:
                game.step(first, second)

    return min(timeit.repeat(replay_all, number=1, repeat=5))


def time_kaggle(replays):
    seconds = 0
    for replay in replays:
        configuration = {"seed": replay.seed, "width": replay.size, "height": replay.size}
        env = make("lux_ai_2021", configuration=configuration | {"loglevel": 0})
        env.reset()
        start = time.perf_counter()
        for commands in replay.commands:
            env.step(list(commands))
        seconds += time.perf_counter() - start
    return seconds


def time_node(replays):
    games = [{"seed": replay.seed, "commands": replay.commands} for replay in replays]
    return run_official(games, "--time")


def main(episode_directory):
    with (episode_directory / "ladder.tsv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    timed_replays, match_count = [], 0
    for index, row in enumerate(rows):
        replay = read_replay(episode_directory / "ladder" / f"{row['episode']}.json.xz")
        match_count += compute_digest(replay) == row["digest"]
        if index % TIMING_STRIDE == 0:
            timed_replays.append(replay)
    print(f"{match_count} of {len(rows)} digests reproduced\n")

    print("| peer | games | its turns a second | ours | ratio |\n| --- | --- | --- | --- | --- |")
    kaggle_replays = timed_replays[:: len(timed_replays) // KAGGLE_GAME_COUNT][:KAGGLE_GAME_COUNT]
    for name, time_peer, replays in [
        ("`env.step`", time_kaggle, kaggle_replays),
        ("inside Node", time_node, timed_replays),
    ]:
        turns = sum(len(replay.commands) for replay in replays)
        peer_rate, engine_rate = turns / time_peer(replays), turns / time_engine(replays)
        ratio = engine_rate / peer_rate
        print(f"| {name} | {len(replays)} | {peer_rate:,.0f} | {engine_rate:,.0f} | {ratio:.0f}× |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""Prints a hash of every command in a few seeded games, for each bot that is named.

python -m tests.signature planner baseline lamplighter

A refactoring must change no signature.
"""

import hashlib
import json
import sys

from lamplighter import Clock, play

GAMES = [(1, 12), (2, 16), (3, 24), (4, 32)]  # seed and size


def compute_signature(bot, games=GAMES):
    digest = hashlib.sha256()
    for seed, size in games:
        replay = play(bot, "planner", seed=seed, size=size, clock=Clock(turn=900))
        digest.update(json.dumps(replay.commands).encode())
    return digest.hexdigest()[:16]


if __name__ == "__main__":
    for bot in sys.argv[1:]:
        print(bot, compute_signature(bot), flush=True)

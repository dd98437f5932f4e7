"""Feeds the core's parsers mutated observations and commands. `make sanitize` runs it.

python -m tests.core.fuzz SECONDS

Each accepted observation is stepped, serialized, encoded and planned for, because an invalid
state that passes the reader could overflow an array.
"""

import sys
from random import Random
from time import monotonic

from lamplighter import Game
from lamplighter.core.views import encode_views
from lamplighter.policy.roster import make_bot
from lamplighter.policy.strategy import load_strategy
from tests.core.fuzz_bot import INVALID_NUMBERS, MALFORMED_COMMANDS, FuzzBot

BOUNDARY_VALUES = [
    0,
    1,
    -1,
    11,
    12,
    31,
    32,
    100,
    101,
    255,
    1024,
    2000,
    2**15,
    2**31 - 1,
    2**31,
    2**63,
    0.25,
]
TOKENS = [
    *map(str, BOUNDARY_VALUES),
    *(f"{kind}_{value}" for kind in "uc" for value in BOUNDARY_VALUES),
]
TOKENS += [
    *INVALID_NUMBERS,
    *MALFORMED_COMMANDS,
    "r",
    "u",
    "c",
    "ct",
    "ccd",
    "rp",
    "D_DONE",
    "coal",
    "9" * 5000,
]


def generate_turns(rng):
    for size in 12, 32:
        game, bots = Game(size, size), [FuzzBot(team, rng, 0.2) for team in (0, 1)]
        while not game.over and game.turn < 170:
            commands = [bot.act(game) for bot in bots]
            yield game.copy(), commands
            game.step(*commands)


def mutate_lines(lines, rng):
    lines = list(lines) or [""]
    for _ in range(rng.choice([0, 1, 1, 1, 2, 8])):
        row = rng.randrange(len(lines))
        tokens = lines[row].split(" ")
        column, kind = rng.randrange(len(tokens)), rng.random()
        if kind < 0.45:
            tokens[column] = rng.choice(TOKENS)
        elif kind < 0.7:
            tokens[column] = rng.choice(rng.choice(lines).split(" "))
        elif kind < 0.8:
            characters = list(tokens[column] or " ")
            characters[rng.randrange(len(characters))] = chr(rng.randrange(0x300))
            tokens[column] = "".join(characters)
        elif kind < 0.87:
            tokens = tokens[:column]
        elif kind < 0.95:
            lines.insert(rng.randrange(len(lines)), lines[row])
            continue
        else:
            rng.shuffle(lines)
            continue
        lines[row] = " ".join(tokens)
    return lines


def run_fuzz_case(game, commands, rng):
    """Returns whether the reader accepted the observation."""
    size = game.size if rng.random() < 0.95 else 32
    try:
        game = Game.from_observation(mutate_lines(game.observation(), rng), size, game.turn)
    except ValueError:
        return False
    encode_views([(game, 0, 0), (game, 1, 5)])
    if rng.random() < 0.1:
        commands = [make_bot(load_strategy("planner"), team, 0).act(game) for team in (0, 1)]
    for _ in range(3):
        if not game.over:
            game.step(*(mutate_lines(team_commands, rng) for team_commands in commands))
    assert game.observation()[-1] == "D_DONE"
    return True


if __name__ == "__main__":
    rng, accepted = Random(0), []
    turns, deadline = list(generate_turns(rng)), monotonic() + float(sys.argv[1])
    while monotonic() < deadline:
        accepted.append(run_fuzz_case(*rng.choice(turns), rng))
    print(f"{len(accepted):,} observations, of which {sum(accepted):,} were accepted")
